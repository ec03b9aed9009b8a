"""How much a player will drink: a number, or a distribution that is drawn for each game."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from statistics import NormalDist
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from oddslib._ext.drinking.bar_limit import NO_TOLERANCE
from oddslib.errors import InputError, is_list, positive_number, quoted, real_number, whole_number

_NUMBER = r"\s*([-+]?\d{1,9}(?:\.\d*)?)\s*"
_SPAN = re.compile(rf"{_NUMBER}(?:-|–|to|\.\.){_NUMBER}")
_NORMAL = re.compile(rf"{_NUMBER}(?:±|\+/?-){_NUMBER}")


class Distribution(Protocol):
    def cdf(self, x: float, /) -> Any: ...


Tolerance: TypeAlias = int | str | Sequence[int | None] | Mapping[Any, float] | Distribution | None


class Chances(NamedTuple):
    tolerances: list[int]  # ascending
    cumulative: list[float]


def checked_tolerance(given: Any) -> Tolerance:
    """A tolerance in the form that a result records."""
    if isinstance(given, NormalDist):
        given = f"{given.mean:f}±{given.stdev:f}"
    chances = tolerance_chances(given, 100)
    if isinstance(given, str | Mapping) or is_list(given) or hasattr(given, "cdf"):
        kept: Tolerance = given
        return kept
    return None if chances.tolerances == [NO_TOLERANCE] else chances.tolerances[0]


def tolerance_chances(given: Any, beer: int) -> Chances:
    """`beer` is all the shots at the table. A tolerance beyond that is as good as none."""
    if isinstance(given, str):
        given = _read_text(given)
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
    ordered = sorted((_shots(shots), weight) for shots, weight in pairs)
    totals = np.cumsum([0, *(weight for _, weight in ordered)])
    if not 0 < totals[-1] < math.inf:
        raise InputError(f"The tolerance {quoted(given)} gives no amount a chance.")
    return Chances([shots for shots, _ in ordered], (totals[1:] / totals[-1]).tolist())


def _shots(given: Any) -> int:
    if isinstance(given, str) and not (_SPAN.fullmatch(given) or _NORMAL.fullmatch(given)):
        given = _read_text(given)
    if given is None or (isinstance(given, float) and given == math.inf):
        return NO_TOLERANCE
    return whole_number("tolerance", given, 1, NO_TOLERANCE - 1)


def _read_text(text: str) -> Any:
    if text.strip().lower() == "none":
        return None
    if number := re.fullmatch(_NUMBER, text):
        value = float(number[1])
        return int(value) if value.is_integer() else value
    if span := _SPAN.fullmatch(text):
        low, high = sorted(_shots(end) for end in span.groups())
        return range(low, high + 1)
    if normal := _NORMAL.fullmatch(text):
        mean = real_number("A tolerance's mean", float(normal[1]), 1)
        return NormalDist(mean, positive_number("A tolerance's spread", float(normal[2])))
    raise InputError(
        f"Could not read the tolerance {quoted(text)}. Write shots as 18, an even span as 12-24, "
        "a normal distribution as 18+-4, or none."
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
