"""One hand's PHH fields, checked and turned into whole chips."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from oddslib.cards.notation import Cards, parse_cards
from oddslib.engine.games import GAMES
from oddslib.engine.rules import MAX_CHIPS, Setup, Stakes
from oddslib.errors import InputError, quoted, suggestion, switch, whole_number

# Each variant's limit, and the fields that hold its early and its late bet size.
VARIANTS = {"NT": ("no", "min_bet", "min_bet"), "FT": ("fixed", "small_bet", "big_bet")}
MAX_DECIMALS = 8
# PHH records no cap on raises, and card rooms differ.
_UNCAPPED = 2**30
_ACTION = re.compile(
    r"d (?P<board>db) (?P<dealt>.+)"
    r"|(?P<hole>d dh )?p(?P<player>\d{1,3})"
    r"(?(hole)| (?P<verb>f$|cc$|cbr(?= )|sm))(?: (?P<rest>.+))?",
    re.ASCII | re.IGNORECASE,
)
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)


class Action(NamedTuple):
    number: int
    text: str
    verb: str  # dh, db, f, cc, cbr, or sm split into show and muck
    seat: int = -1
    cards: Cards = ()
    unknown: int = 0  # how many more cards were written as ??
    amount: Decimal = Decimal(0)


@dataclass(frozen=True)
class History:
    setup: Setup
    # Chips to one unit of the file's money.
    scale: int
    stacks: Sequence[int | None]  # None where unknown
    actions: Sequence[Action]
    players: Sequence[str]
    recorded: Sequence[float] | None

    def money(self, chips: int) -> float:
        return chips if self.scale == 1 else chips / self.scale


def at_action(number: int, text: object, problem: object) -> InputError:
    return InputError(f"action {number} {quoted(text)}: {problem}")


def in_chips(amount: Decimal, scale: int) -> int:
    chips = int(Fraction(amount) * scale)
    if chips > MAX_CHIPS:
        raise InputError(
            f"{quoted(amount)} is over {MAX_CHIPS:,} chips of {1 / scale:g}. Round the amounts."
        )
    return chips


def read_history(fields: Mapping[str, Any]) -> History:
    variant = _field(fields, "variant")
    if not isinstance(variant, str) or variant not in VARIANTS:
        raise InputError(
            f"the variant {quoted(variant)} cannot be replayed. Only 'NT' and 'FT', no-limit and "
            "fixed-limit hold'em, can."
        )
    limit, *size_fields = VARIANTS[variant]
    listed_stacks = _array(fields, "starting_stacks")
    seats = whole_number("the number of players", len(listed_stacks), 2, GAMES["holdem"].most_seats)
    stacks = [_stack(value, "starting_stacks", zero=False) for value in listed_stacks]
    sizes = [_amount(_field(fields, name), name, zero=False) for name in size_fields]
    antes, blinds = (
        # Heads-up, PHH lists the button's forced bets first although it sits last.
        [_amount(value, name) for value in _array(fields, name, seats)][:: -1 if seats == 2 else 1]
        for name in ("antes", "blinds_or_straddles")
    )
    actions = _read_actions(_array(fields, "actions"), seats)

    amounts = [*filter(None, stacks), *sizes, *antes, *blinds, *(a.amount for a in actions)]
    places = max(map(_decimals, amounts))
    scale = 10 ** max(places, 2) if places else 1
    chips = [None if stack is None else in_chips(stack, scale) for stack in stacks]
    ante_chips = [in_chips(ante, scale) for ante in antes]
    trimmed = switch("ante_trimming_status", fields.get("ante_trimming_status", False))
    if trimmed:
        # The part of an ante that nobody matches goes back, like an uncalled bet.
        paid = [min(ante, stack or ante) for ante, stack in zip(ante_chips, chips, strict=True)]
        ante_chips = [min(ante, sorted(paid)[-2]) for ante in paid]
    early, late = (in_chips(size, scale) for size in sizes)
    stakes = Stakes(limit, early, late, _UNCAPPED, False)
    setup = Setup(stakes, "holdem", ante_chips, [in_chips(b, scale) for b in blinds], not trimmed)
    return History(setup, scale, chips, actions, _players(fields, seats), _recorded(fields, seats))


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


def _decimals(amount: Decimal) -> int:
    return max(0, -int(amount.normalize().as_tuple().exponent))


def _amount(value: Any, name: str, zero: bool = True) -> Decimal:
    amount = Decimal(value if type(value) in (int, Decimal) else "NaN")
    if not (amount.is_finite() and 0 <= amount <= MAX_CHIPS and (zero or amount)):
        raise InputError(
            f"{quoted(value)} in {name} must be a number {'from' if zero else 'above'} 0, "
            f"up to {MAX_CHIPS:,}."
        )
    if round(amount, MAX_DECIMALS) != amount:
        raise InputError(f"{quoted(value)} in {name} has over {MAX_DECIMALS} decimals. Round it.")
    return amount.normalize()


def _stack(value: Any, name: str, zero: bool) -> Decimal | None:
    return None if value == Decimal("inf") else _amount(value, name, zero)


def _players(fields: Mapping[str, Any], seats: int) -> list[str]:
    names = _array(fields, "players", seats) if "players" in fields else [""] * seats
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"players must be names in quotes, not {quoted(names)}.")
    return [name or f"p{number}" for number, name in enumerate(names, 1)]


def _recorded(fields: Mapping[str, Any], seats: int) -> list[float] | None:
    if "finishing_stacks" not in fields:
        return None
    values = _array(fields, "finishing_stacks", seats)
    # These are only reported, so a third of a pot may keep all its decimals.
    if not all(type(value) in (int, Decimal) for value in values):
        raise InputError(f"finishing_stacks must be numbers, not {quoted(values)}.")
    return [float(Decimal(value)) for value in values]


def _read_actions(texts: Sequence[Any], seats: int) -> list[Action]:
    actions = []
    for number, text in enumerate(texts, 1):
        try:
            if not isinstance(text, str):
                raise InputError("Write an action in quotes, such as 'p1 cc'.")
            if words := text.partition("#")[0].split():
                actions.append(_read_action(number, text, " ".join(words), seats))
        except InputError as error:
            raise at_action(number, text, error) from None
    return actions


def _read_action(number: int, text: str, words: str, seats: int) -> Action:
    match = _ACTION.fullmatch(words)
    if not match:
        raise InputError(
            "Write an action as 'd dh p1 AsKs', 'd db 7h6h2c', 'p1 f', 'p1 cc', 'p1 cbr 6' or "
            "'p1 sm AsKs'."
        )
    if match["board"]:
        return Action(number, text, "db", -1, *_cards(match["dealt"]))
    seat, verb, rest = int(match["player"]) - 1, (match["verb"] or "dh").lower(), match["rest"]
    if not 0 <= seat < seats:
        raise InputError(f"The players are p1 to p{seats}.")
    if verb == "cbr":
        amount = _amount(Decimal(rest) if _NUMBER.fullmatch(rest) else rest, "the bet", zero=False)
        return Action(number, text, verb, seat, amount=amount)
    if verb == "sm":
        verb = "show" if rest else "muck"
    return Action(number, text, verb, seat, *_cards("" if rest in (None, "-") else rest))


def _cards(text: str) -> tuple[Cards, int]:
    return parse_cards(text.replace("??", " ")), text.count("??")
