"""The reader for PHH, the TOML format for poker hands."""

import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

from oddslib._ext.engine.betting import LIMITS
from oddslib.engine.amounts import MAX_CHIPS
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Setup
from oddslib.errors import InputError, choice, quoted, suggestion, switch, whole_number
from oddslib.files import parsed_toml
from oddslib.histories.phh_actions import Actions, at_action, read_amount
from oddslib.histories.record import (
    CURRENCIES,
    RAISE,
    Entry,
    OtherGameError,
    Record,
    Step,
    refused,
    stakes_name,
    uncapped,
)
from oddslib.histories.site_text import SITES

VARIANTS = {"NT": "no", "FT": "fixed"}
_OTHER_GAMES = {
    "NS": "Short Deck",
    "PO": "Omaha",
    "FO/8": "Omaha Hi/Lo",
    "F7S": "7 Card Stud",
    "F7S/8": "7 Card Stud Hi/Lo",
    "FR": "Razz",
    "N2L1D": "Single Draw",
    "F2L3D": "Triple Draw",
    "FB": "Badugi",
}
# PHH has no code for Shrinkage. Ours has a version, in the field _version.
SHRINKAGE, SHRINKAGE_VERSION = "shrinkage", 1

_HEADING = re.compile(r"""^[ \t]*\[[ \t]*([\w-]+|"[^"\\\n]*"|'[^'\n]*')[ \t]*\]""", re.MULTILINE)
_FIELD = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)


def entries(text: str) -> Iterator[Entry]:
    """Hands under headings are parsed one at a time, which saves memory and confines a fault."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    headings = list(_HEADING.finditer(text))
    keys = [heading[1][1:-1] if heading[1][0] in "'\"" else heading[1] for heading in headings]
    if not headings or _FIELD.search(text, 0, headings[0].start()) or len(set(keys)) < len(keys):
        yield from _whole_file(text)
        return
    line, is_damaged = 1 + text.count("\n", 0, headings[0].start()), False
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    for done, (key, heading, end) in enumerate(zip(keys, headings, ends, strict=True)):
        part = text[heading.start() : end]
        try:
            tables = parsed_toml(part, f"the text from line {line}", Decimal)
        except InputError as error:
            if not is_damaged:
                # What looked like a heading may be inside a long string or an array.
                with suppress(InputError):
                    yield from islice(_whole_file(text), done, None)
                    return
            is_damaged = True
            yield refused(key, error)
        else:
            yield from (_entry(name, table) for name, table in tables.items())
        line += part.count("\n")


def _whole_file(text: str) -> list[Entry]:
    fields = parsed_toml(text, "the text", Decimal)
    if not fields:
        raise InputError("the text holds no hand.")
    if all(isinstance(table, dict) for table in fields.values()):
        return [_entry(key, table) for key, table in fields.items()]
    for key, table in fields.items():
        if isinstance(table, dict) and "actions" in table:
            raise InputError(
                f"the text has fields above its hand {quoted(key)}. Put every field under a "
                "[heading], one for each hand."
            )
    return [_entry(None, fields)]


def _entry(key: str | None, fields: Mapping[str, Any]) -> Entry:
    venue, number = _text(fields, "venue"), fields.get("hand")
    identity = f"{venue} {number}" if venue and number is not None else ""
    if identity and venue not in SITES.values():
        # Other venues start their numbers again at each table or session.
        play = [fields.get(name) for name in ("players", "starting_stacks", "actions")]
        identity += f" {zlib.crc32(ascii(play).encode())}"
    return Entry(key, partial(read_record, fields), identity, None if key else number)


def read_record(fields: Mapping[str, Any]) -> Record:
    game, limit = _variant(fields)
    listed_stacks = _array(fields, "starting_stacks")
    seats = whole_number("the number of players", len(listed_stacks), 2, GAMES[game].most_seats)
    stacks = [
        None if value == Decimal("inf") else read_amount(value, "starting_stacks", zero=False)
        for value in listed_stacks
    ]
    size_fields = ["small_bet", "big_bet"] if limit == "fixed" else ["min_bet"] * 2
    sizes = [read_amount(_field(fields, name), name, zero=False) for name in size_fields]
    # Heads-up, PHH lists the button's forced bets first although it sits last.
    order = -1 if seats == 2 else 1
    antes = [read_amount(value, "antes") for value in _array(fields, "antes", seats)][::order]
    blinds = [_blind(value) for value in _array(fields, "blinds_or_straddles", seats)][::order]
    actions = Actions(_array(fields, "actions"), seats, GAMES[game])
    raises = [size for verb, _, size, _, _ in actions.steps if verb == RAISE]

    amounts = {*filter(None, stacks), *sizes, *antes, *blinds, *raises}
    places = max(-int(amount.as_tuple().exponent) for amount in amounts)
    scale = 10 ** max(places, 2) if places > 0 else 1
    chips = [None if stack is None else _in_chips(stack, scale) for stack in stacks]
    ante_chips, blind_chips, (early, late) = (
        [_in_chips(amount, scale) for amount in group] for group in (antes, blinds, sizes)
    )
    trimmed = switch("ante_trimming_status", fields.get("ante_trimming_status", False))
    if trimmed:
        # The part of an ante that nobody matches goes back, like an uncalled bet.
        paid = [min(ante, stack or ante) for ante, stack in zip(ante_chips, chips, strict=True)]
        ante_chips = [min(ante, sorted(paid)[-2]) for ante in paid]
    # A post, which is negative, does not change who acts first.
    last_blind = max(range(seats), key=lambda seat: (blind_chips[seat], seat))
    setup = Setup(
        uncapped(limit, early, late),
        game,
        ante_chips,
        list(map(abs, blind_chips)),
        not trimmed,
        first_to_act=(last_blind + 1) % seats if min(blind_chips) < 0 else None,
    )
    big_blind_seat = int(seats > 2 and blind_chips[1] >= blind_chips[0])
    big_blind = max(blind_chips[big_blind_seat], 0) or early
    small_blind = max(blind_chips[1 - big_blind_seat], 0)
    named = (early, late) if limit == "fixed" else (small_blind, big_blind)
    return Record(
        setup,
        scale,
        _players(fields, seats),
        chips,
        _steps(actions, scale),
        actions.holes,
        [actions.board[: actions.board_known]],
        big_blind,
        big_blind_seat,
        stakes_name(game, limit, *named, scale),
        _currency(fields),
        site=_text(fields, "venue"),
        time=_time(fields),
        hero={f"p{seat + 1}": seat for seat in range(seats)}.get(_text(fields, "_hero")),
        known_from_deal=actions.from_deal,
        shown=actions.shown,
        mucked=actions.mucked,
        discards=actions.discards if GAMES[game].has_discards else (),
        finishing_stacks=_finishing_stacks(fields, seats),
        winnings=_numbers(fields.get("winnings"), seats),
    )


def _variant(fields: Mapping[str, Any]) -> tuple[str, str]:
    variant = _field(fields, "variant")
    if variant == SHRINKAGE:
        if (version := _field(fields, "_version")) != SHRINKAGE_VERSION:
            raise InputError(
                f"the Shrinkage hand has _version {quoted(version)}, and this oddslib reads only "
                f"{SHRINKAGE_VERSION}. Upgrade it."
            )
        return SHRINKAGE, choice("_limit", _field(fields, "_limit"), LIMITS)
    if str(variant) in _OTHER_GAMES:
        raise OtherGameError(_OTHER_GAMES[variant])
    if not isinstance(variant, str) or variant not in VARIANTS:
        raise InputError(
            f"the variant {quoted(variant)} cannot be replayed. Only 'NT' and 'FT', no-limit and "
            f"fixed-limit hold'em, and {SHRINKAGE!r} can."
        )
    # Nor has PHH a code for pot-limit hold'em.
    is_pot = variant == "NT" and fields.get("_limit") == "pot"
    return "holdem", "pot" if is_pot else VARIANTS[variant]


def _field(fields: Mapping[str, Any], name: str) -> Any:
    if name not in fields:
        near = [key for key in fields if suggestion(key, [name]) and key != "finishing_stacks"]
        hint = f" Is {quoted(near[0])} meant for it?" if near else " Add it."
        raise InputError(f"the field {name!r} is missing.{hint}")
    return fields[name]


def _array(fields: Mapping[str, Any], name: str, seats: int | None = None) -> list[Any]:
    values = _field(fields, name)
    if not isinstance(values, list):
        raise InputError(f"{name} must be an array in square brackets, not {quoted(values)}.")
    if seats and len(values) != seats:
        raise InputError(f"{name} needs a value for each of {seats} players, not {len(values)}.")
    return values


def _blind(value: Any) -> Decimal:
    if type(value) in (int, Decimal) and Decimal(value).is_signed():
        return -read_amount(Decimal(value).copy_abs(), "blinds_or_straddles")
    return read_amount(value, "blinds_or_straddles")


def _in_chips(amount: Decimal, scale: int) -> int:
    # This is exact: an amount has 21 digits at most, and a Decimal holds 28.
    chips = int(amount * scale)
    if abs(chips) > MAX_CHIPS:
        raise InputError(
            f"{quoted(amount)} is over {MAX_CHIPS:,} chips of {1 / scale:g}. Round the amounts."
        )
    return chips


def _steps(actions: Actions, scale: int) -> list[Step]:
    steps = []
    for verb, seat, size, number, text in actions.steps:
        try:
            steps.append(
                (verb, seat, _in_chips(size, scale) if verb == RAISE else size, number, text)
            )
        except InputError as error:
            raise at_action(number, text, error) from None
    return steps


def _players(fields: Mapping[str, Any], seats: int) -> list[str]:
    names = _array(fields, "players", seats) if "players" in fields else [""] * seats
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"players must be names in quotes, not {quoted(names)}.")
    return [name or f"p{number}" for number, name in enumerate(names, 1)]


def _finishing_stacks(fields: Mapping[str, Any], seats: int) -> list[float] | None:
    if "finishing_stacks" not in fields:
        return None
    values = _array(fields, "finishing_stacks", seats)
    if stacks := _numbers(values, seats):
        return stacks
    raise InputError(f"finishing_stacks must be numbers, not {quoted(values)}.")


# The fields below only describe a hand, so one that is malformed is left out and refuses nothing.


def _numbers(values: Any, seats: int) -> list[float] | None:
    """These are only reported, so a third of a pot may keep all its decimals."""
    if type(values) is not list or len(values) != seats:
        return None
    if not all(type(value) in (int, Decimal) for value in values):
        return None
    return [float(Decimal(value)) for value in values]


def _text(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name)
    return value.strip() if isinstance(value, str) else ""


def _currency(fields: Mapping[str, Any]) -> str:
    symbol = _text(fields, "currency_symbol")
    return _text(fields, "currency").upper() or CURRENCIES.get(symbol, symbol) or "chips"


def _time(fields: Mapping[str, Any]) -> datetime | None:
    try:
        day = datetime(fields["year"], fields["month"], fields["day"])
        return datetime.combine(day, fields.get("time", time()))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
