"""How much a player will drink: a number, or a distribution that is drawn for each game."""

import math
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence, Set
from statistics import NormalDist
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from oddslib._ext.drinking.drinkers import NO_TOLERANCE
from oddslib.drinking.alcohol import NUDGE
from oddslib.errors import (
    InputError,
    about,
    is_list,
    listed,
    positive_number,
    quoted,
    real_number,
    whole_number,
)

NO_LIMIT = "no limit"
USUAL_LIMIT = "3+-1 drinks"
# The keyword's default, which leaves everyone their own. Any amount would replace a sheet's column.
USUAL = "usual"
# Someone who types a smaller amount with no unit most likely means cans or drinks.
_LEAST_BARE = 8
_NUMBER = r"\s*([-+]?\d{1,9}(?:\.\d*)?)\s*"
_SPAN = re.compile(rf"{_NUMBER}(?:-|–|to|\.\.){_NUMBER}")
_NORMAL = re.compile(rf"{_NUMBER}(?:±|\+/?-){_NUMBER}")
_QUALIFIER = r"(?<![a-z])(?:us |standard |uk |fl\.? )"
_UNIT = re.compile(rf"(.*?)\s*(?:{_QUALIFIER})*([a-z]+)\s*", re.IGNORECASE | re.DOTALL)
_SPELLINGS = {
    "shots": ("shot", "shots"),
    "cans": ("can", "cans", "beer", "beers", "bottle", "bottles"),
    "drinks": ("drink", "drinks"),
    "units": ("unit", "units"),
    "oz": ("oz", "ounce", "ounces"),
    "ml": ("ml",),
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words}
# How many shots one of each unit is, for one player at one table.
ShotsPerUnit: TypeAlias = Mapping[str, float]
# Before a table is known, any shot will do that leaves every sensible amount in range.
_ANY_TABLE = {"shots": 1, "cans": 100, "drinks": 100, "units": 100, "oz": 10, "ml": 1}


class Distribution(Protocol):
    def cdf(self, x: float, /) -> Any: ...


Tolerance: TypeAlias = int | str | Sequence[int | None] | Mapping[Any, float] | Distribution | None


class Chances(NamedTuple):
    tolerances: list[int]  # ascending
    cumulative: list[float]

    @property
    def median(self) -> int:
        return self.tolerances[bisect_left(self.cumulative, 0.5)]

    def at_least(self, shots: int) -> "Chances | None":
        """Once it is known to be no less than this. None if that cannot be."""
        first = bisect_left(self.tolerances, shots)
        below = self.cumulative[first - 1] if first else 0
        if not (rest := self.cumulative[-1] - below) > 0:
            return None
        return Chances(
            self.tolerances[first:], [(c - below) / rest for c in self.cumulative[first:]]
        )

    def scaled(self, factor: float) -> "Chances":
        """The same amounts of beer, in shots that are this many times smaller."""
        shots = (min(int(each * factor + NUDGE), NO_TOLERANCE) for each in self.tolerances)
        return Chances(list(shots), self.cumulative)

    def weights(self) -> dict[int | None, float]:
        pairs = zip(self.tolerances, np.diff([0, *self.cumulative]).clip(0).tolist(), strict=True)
        return {None if shots == NO_TOLERANCE else shots: weight for shots, weight in pairs}


def checked_tolerance(given: Any) -> Any:
    """A tolerance in the form that a result records."""
    if isinstance(given, NormalDist):
        given = f"{given.mean:f}±{given.stdev:f}"
    chances = tolerance_chances(given, 1 if isinstance(given, str) else 100, _ANY_TABLE)
    if is_list(given):
        return list(given)  # People are compared, which arrays do not allow.
    if isinstance(given, str) and given.strip().lower() == "none":
        return None
    if isinstance(given, str | Mapping) or hasattr(given, "cdf"):
        return given
    return None if chances.tolerances == [NO_TOLERANCE] else chances.tolerances[0]


@about("tolerance")
def typed_tolerances(text: str) -> str | list[str]:
    """One or several, as people type them. A unit also serves the bare amounts before it.

    >>> typed_tolerances("2, 3-4 cans, none, 18 ± 4")
    ['2 cans', '3-4 cans', 'none', '18±4']
    """
    if (comma := re.search(r"\d+,\d+", text)) and not re.search(r"\d,[^\s,]+,\d", text):
        raise InputError(
            f"{quoted(comma[0])} could be one tolerance or two. Write a decimal point, or put a "
            "space after the comma."
        )
    closed = re.sub(r"(?<=\d)\s+(±|\+/?-|-|–|to|\.\.)\s+(?=\d)", r"\1", text)
    amounts: list[str] = []
    for word in re.findall(r"[^\s,;]+", re.sub(_QUALIFIER, "", closed, flags=re.IGNORECASE)):
        named = _UNIT.fullmatch(word) if len(word) < 100 else None
        if not named or named[2].lower() not in _UNITS:
            amounts.append(word)
            continue
        amounts += [named[1]] if named[1] or not amounts else []
        amounts = [each if _UNIT.fullmatch(each) else f"{each} {named[2]}" for each in amounts]
    for bare in filter(_is_unclear, amounts):
        raise InputError(
            f"The tolerance {quoted(bare)} has no unit. Write '{bare} drinks' or '{bare} cans', "
            f"or '{bare} shots' if you mean so little."
        )
    return amounts[0] if len(amounts) == 1 else amounts or text


def _is_unclear(text: str) -> bool:
    if found := _NORMAL.fullmatch(text) or re.fullmatch(_NUMBER, text):
        return 0 < float(found[1]) < _LEAST_BARE
    return bool((found := _SPAN.fullmatch(text)) and max(map(float, found.groups())) < _LEAST_BARE)


def one_or_several(given: Any) -> Any:
    """Text that lists tolerances is read as typed, also once it has been split at its commas."""
    if isinstance(given, str):
        return typed_tolerances(given) if "," in given else given
    texts = is_list(given) and all(isinstance(each, str) for each in given)
    if texts and any(map(_is_unclear, given)) and any(_split(each)[0] != each for each in given):
        return typed_tolerances(", ".join(given))
    return given


@about("tolerance")
def tolerance_chances(given: Any, beer: int, units: ShotsPerUnit) -> Chances:
    """`beer` is all the shots at the table. A tolerance beyond that is as good as none."""
    if isinstance(given, str):
        given = _read_text(given, units)
    if hasattr(given, "cdf"):
        return _rounded(given, beer)
    if callable(given) or isinstance(given, Set):
        raise InputError(
            f"Could not read the tolerance {quoted(given)}. Give a number, a list of equally "
            "likely values, a mapping of values to weights, or a distribution with a cdf."
        )
    if not isinstance(given, Mapping):
        pairs = [(each, 1.0) for each in (given if is_list(given) else [given])]
    else:
        pairs = [(k, real_number("A tolerance's weight", w, 0)) for k, w in given.items()]
    ordered = sorted((_shots(shots, units), weight) for shots, weight in pairs)
    totals = np.cumsum([0, *(weight for _, weight in ordered)])
    if not 0 < totals[-1] < math.inf:
        raise InputError(f"The tolerance {quoted(given)} gives no amount a chance.")
    return Chances([shots for shots, _ in ordered], (totals[1:] / totals[-1]).tolist())


def counts_alcohol(given: Any) -> bool:
    """Whether a tolerance limits alcohol, and not volume. It matters where beers differ."""
    if isinstance(given, Mapping) or is_list(given):
        return any(map(counts_alcohol, given))
    return isinstance(given, str) and _split(given)[1] in ("drinks", "units")


def _split(text: str) -> tuple[str, str]:
    """The amount and its unit."""
    if len(text) < 100 and (named := _UNIT.fullmatch(text)) and named[2].lower() in _UNITS:
        return named[1], _UNITS[named[2].lower()]
    return text, "shots"


def in_words(given: Any, chances: Chances, units: ShotsPerUnit) -> str:
    """A tolerance in shots and in cans, as people mistake one for the other."""
    weights = np.diff([0, *chances.cumulative])
    limited = (np.array(chances.tolerances) < NO_TOLERANCE - 1) & (weights > 0)
    read = _read_text(given, units) if isinstance(given, str) else given
    if isinstance(read, NormalDist) and read.mean < NO_TOLERANCE:
        amounts, link = [read.mean, read.stdev], " ± "
    elif weights[limited].sum() < 1e-9:
        return NO_LIMIT
    elif hasattr(read, "cdf"):
        amounts, link = [min(chances.median, np.array(chances.tolerances)[limited][-1])], ""
    else:
        amounts, link = sorted({*np.array(chances.tolerances)[limited][[0, -1]]}), " to "

    def amount_in(unit: str, noun: str) -> str:
        numbers = link.join(f"{round(amount / units[unit], 1):g}" for amount in amounts)
        return f"{numbers} {noun}{'s' * (numbers != '1')}"

    words = f"{amount_in('shots', 'shot')} ({amount_in('cans', 'can')})"
    if counts_alcohol(given):
        words = amount_in("drinks", "standard drink")
    if hasattr(read, "cdf"):
        return words if link else f"about {words}"
    return f"{words} or no limit" if weights[~limited].any() else words


def _shots(given: Any, units: ShotsPerUnit) -> int:
    if isinstance(given, str) and not isinstance(
        read := _read_text(given, units), range | NormalDist
    ):
        given = read
    if given is None or (isinstance(given, float) and given == math.inf):
        return NO_TOLERANCE
    return whole_number("tolerance", given, 1, NO_TOLERANCE - 1)


def _read_text(text: str, units: ShotsPerUnit) -> Any:
    amount, unit = _split(text)
    # No number of shots reaches a limit on alcohol if there is none in them.
    if text.strip().lower() == "none" or units[unit] == math.inf:
        return None

    def shots(number: str) -> float:
        if unit == "shots":
            return int(float(number)) if float(number).is_integer() else float(number)
        exact = positive_number("tolerance", float(number)) * units[unit] + NUDGE
        if exact < 1 and units is not _ANY_TABLE:
            raise InputError(f"The tolerance {quoted(text)} is less than one shot.")
        return max(1, math.floor(min(exact, NO_TOLERANCE - 1)))

    if number := re.fullmatch(_NUMBER, amount):
        return shots(number[1])
    if span := _SPAN.fullmatch(amount):
        low, high = sorted(_shots(shots(end), units) for end in span.groups())
        return range(low, high + 1)
    if normal := _NORMAL.fullmatch(amount):
        size = min(units[unit], NO_TOLERANCE)
        shots(normal[1])
        mean = real_number("A tolerance's mean in shots", float(normal[1]) * size, 1)
        return NormalDist(mean, positive_number("A tolerance's spread", float(normal[2])) * size)
    raise InputError(
        f"Could not read the tolerance {quoted(text)}. Write shots as 18, an even span as 12-24, "
        "a normal distribution as 18+-4, or none. The amount may end in "
        f"{listed(_SPELLINGS)}, as in '4 cans'."
    )


def _rounded(distribution: Distribution, beer: int) -> Chances:
    """To the nearest shot, and at least one."""
    cumulative: list[float] = []
    for shots in range(1, beer + 1):
        try:
            chance = float(distribution.cdf(shots + 0.5))
        except Exception as error:
            raise InputError(f"The tolerance {quoted(distribution)} failed: {error}.") from error
        if cumulative and chance < cumulative[-1] - 1e-9:
            raise InputError(f"The cdf of the tolerance {quoted(distribution)} must never fall.")
        cumulative.append(real_number("A tolerance's cdf", chance, 0, 1))
        if chance > 1 - 1e-12:
            return Chances(list(range(1, shots + 1)), cumulative)
    return Chances([*range(1, beer + 1), NO_TOLERANCE], [*cumulative, 1])
