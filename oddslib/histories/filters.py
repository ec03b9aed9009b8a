"""Choosing hands and seats by date, stakes, position, depth and kind of pot.

An analysis takes the keywords of `Wanted`, makes them into `Filters`, and asks that which
seats of each replayed hand count.
"""

import re
from collections.abc import Collection, Sequence
from datetime import date, datetime, time
from functools import lru_cache
from itertools import product
from math import inf
from typing import Annotated, Any, TypedDict, Unpack

from oddslib._ext.histories.playback import POT_TYPES
from oddslib.engine.lines import between_commas
from oddslib.errors import InputError, listed, quoted, real_number
from oddslib.histories.record import POSITIONS
from oddslib.histories.replaying import Outcome, deepest_stake
from oddslib.options import Option, with_defaults

_AMOUNT = r"[$€£]?(\d*\.?\d+)"
_STAKES = re.compile(rf"(?:([NPF]L) ?)?{_AMOUNT} ?/ ?{_AMOUNT}(?: (Shrinkage)| \w+)?", re.I)


class Wanted(TypedDict, total=False):
    since: Annotated[
        str | date | None, Option("Count only hands from this day or time on, such as 2024-03-01.")
    ]
    until: Annotated[
        str | date | None, Option("Count only hands up to the end of this day, or up to this time.")
    ]
    stakes: Annotated[
        str | Sequence[str] | None,
        Option(
            "Count only hands at these stakes, such as 0.50/1 or FL2/4.", many=True, or_one=True
        ),
    ]
    position: Annotated[
        str | Sequence[str] | None,
        Option("Count only seats in these positions, such as CO BTN.", many=True, or_one=True),
    ]
    min_depth: Annotated[
        float | None, Option("Count only effective stacks of at least this many big blinds.")
    ]
    max_depth: Annotated[
        float | None, Option("Count only effective stacks of at most this many big blinds.")
    ]
    pot_type: Annotated[
        str | Sequence[str] | None,
        Option(f"Count only these kinds of pot: {listed(POT_TYPES)}.", many=True, or_one=True),
    ]


class Filters:
    """None, or an empty set, lets everything pass."""

    def __init__(self, **wanted: Unpack[Wanted]) -> None:
        given = with_defaults(Wanted, {}, wanted)
        since, until = given["since"], given["until"]
        min_depth, max_depth = given["min_depth"], given["max_depth"]
        start = datetime.min if since is None else _moment("since", since, time.min)
        end = datetime.max if until is None else _moment("until", until, time.max)
        if start > end:
            raise InputError("until is before since, so no hand can pass.", argument="until")
        least = 0 if min_depth is None else real_number("min_depth", min_depth, 0)
        most = inf if max_depth is None else real_number("max_depth", max_depth, least)
        self.period = None if since is None and until is None else (start, end)
        self.depths = None if min_depth is None and max_depth is None else (least, most)
        # Each has its two amounts, and its limit and its game or "".
        self.stakes = frozenset(map(_stakes, _texts("stakes", given["stakes"])))
        self.positions = _names("position", given["position"], POSITIONS)
        self.pot_types = _names("pot_type", given["pot_type"], POT_TYPES)

    def seats(self, outcome: Outcome) -> Sequence[int]:
        """The seats of a hand that pass."""
        record = outcome.record
        if self.period and not (record.time and self.period[0] <= record.time <= self.period[1]):
            return ()
        if self.pot_types and outcome.playback.pot_type not in self.pot_types:
            return ()
        if self.stakes and not _is_among(record.stakes, self.stakes):
            return ()
        seats: Sequence[int] = range(len(record.players))
        if self.positions:
            seats = _seats_at(record.positions, self.positions)
        if self.depths:
            (least, most), deepest = self.depths, deepest_stake(record)
            stacks, big = record.stacks, record.big_blind
            cut = [stack if stack and stack < deepest else deepest for stack in stacks]
            seats = [seat for seat in seats if least <= cut[seat] / big <= most]
        return seats


@lru_cache(maxsize=256)
def _seats_at(positions: tuple[str, ...], wanted: frozenset[str]) -> tuple[int, ...]:
    return tuple(seat for seat, position in enumerate(positions) if position in wanted)


@lru_cache(maxsize=256)
def _is_among(name: str, wanted: frozenset[tuple[float, float, str, str]]) -> bool:
    small, big, limit, game = _stakes(name)
    return not wanted.isdisjoint(product([small], [big], [limit, ""], [game, ""]))


def _moment(name: str, given: Any, time_of_day: time) -> datetime:
    """Histories have no time zones, so one that is given is dropped."""
    text = given.isoformat() if isinstance(given, date) else given
    try:
        moment = datetime.fromisoformat(text.strip().replace("/", "-")).replace(tzinfo=None)
    except (AttributeError, ValueError):
        raise InputError(
            f"Write {name} with the year first, as 2024-03-01 or '2024-03-01 21:30', not "
            f"{quoted(given)}.",
            argument=name,
        ) from None
    return moment if ":" in text else datetime.combine(moment, time_of_day)


def _texts(name: str, given: Any) -> list[str]:
    return between_commas(given, name, f"{name} as text or a list")


def _names(name: str, given: Any, known: Collection[str]) -> frozenset[str]:
    by_letters = {each.lower().replace("-", ""): each for each in known}
    words = [word for text in _texts(name, given) for word in text.split()]
    for word in words:
        if word.lower().replace("-", "") not in by_letters:
            raise InputError(f"{name} must be {listed(known)}, not {quoted(word)}.", argument=name)
    return frozenset(by_letters[word.lower().replace("-", "")] for word in words)


def _stakes(text: str) -> tuple[float, float, str, str]:
    if not (match := _STAKES.fullmatch(text.replace(",", ""))):
        raise InputError(
            f"Write stakes as two amounts, such as 0.50/1 or FL2/4, not {quoted(text)}.",
            argument="stakes",
        )
    return float(match[2]), float(match[3]), (match[1] or "").upper(), (match[4] or "").upper()
