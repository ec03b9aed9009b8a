"""Estimates and their differences, in words."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple, Self, TypeAlias

from oddslib.errors import listed
from oddslib.plots.words import LIMITS, Unit, cell_text, shortened, with_suits

Row: TypeAlias = Mapping[Any, Any]

# For each measure, its name in a sentence and what follows its numbers.
_MEASURES = {
    "bb_per_100": ("win rate", "bb/100"),
    "call_value": ("value of calling", "chips"),
    "cans_left_over": ("beer left over", "cans"),
    "drinks": ("drinking", "drinks"),
    "equity_needed": ("equity needed", ""),
    "gain": ("gain", ""),
    "hands": ("length", "hands"),
    "hours": ("length", "hours"),
    "net": ("result", "chips"),
    "over_threshold": ("chance of passing the threshold", ""),
    "shots": ("drinking", "shots"),
    "shots_per_player": ("mean drinking", "shots"),
    "standard_drinks": ("drinking", "US standard drinks"),
    "still_in": ("chance of being still in", ""),
    "win": ("chance of winning", ""),
}
_LEADING = {
    "bb_per_100": "wins the most",
    "drinks": "drinks the most",
    "probability": "is the likeliest",
    "shots": "drinks the most",
    "win": "is the likeliest to win",
}
_OPENING = r"(A|After|Against|Calling|Drink|It|More|Now|Over|The|Throwing|Whether|Which) "
# Exact values that differ by less than this differ only by rounding.
_SAME = 1e-12


class Gap(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, stderr: float, comparisons: int = 1) -> Self:
        reach = z_for(comparisons) * stderr
        return cls(value, value - reach, value + reach)

    @property
    def decided(self) -> bool:
        return bool(self.low > _SAME or self.high < -_SAME)

    @property
    def is_nothing(self) -> bool:
        return bool(abs(self.low) <= _SAME and abs(self.high) <= _SAME)

    def __neg__(self) -> "Gap":
        return Gap(-self.value, -self.high, -self.low)


def z_for(comparisons: int) -> float:
    """Intervals this wide hold together at 95%, by Bonferroni's rule."""
    return NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1))


@dataclass(frozen=True)
class Measure:
    name: str

    @property
    def noun(self) -> str:
        return _MEASURES.get(self.name, (self.name.replace("_", " "),))[0]

    @property
    def leads(self) -> str:
        return _LEADING.get(self.name, f"has the highest {self.noun}")

    def number(self, value: float, error: float = 0) -> str:
        """With as many digits as its error allows, and about three if it has none."""
        unit = Unit.of(self.name)
        return unit.text(value, self._decimals(value, error))

    def _decimals(self, value: float, error: float) -> int:
        unit = Unit.of(self.name)
        if not 0 < error < math.inf:
            return unit.decimals([value]) + unit.share
        return min(max(-math.floor(math.log10(2 * error * 100**unit.share)), 1), 6)

    def _with_unit(self, text: str) -> str:
        return f"{text} {_MEASURES.get(self.name, ('', ''))[1]}".rstrip()

    def amount(self, value: float, error: float = 0) -> str:
        return self._with_unit(self.number(value, error))

    def estimate(self, row: Row, column: str | None = None) -> str:
        """A row's value, with its 95% interval unless it is exact."""
        column = column or self.name
        value, error = row[column], stderr_of(row, column)
        if error == 0:
            return self.amount(value)
        if math.isnan(error):
            return f"{self.amount(value)} (error unknown)"
        own = f"{column}_stderr" in row or "ci_low" not in row
        ends = Gap.of(value, error)[1:] if own else (row["ci_low"], row["ci_high"])
        if own and Unit.of(self.name).share and not Unit.of(self.name).signed:
            ends = (max(ends[0], 0), min(ends[1], 1))
        return f"{self.amount(value, error)} ({' to '.join(self.number(e, error) for e in ends)})"

    def gap(self, gap: Gap, signed: bool = False) -> str:
        """A difference with its interval. Differences of shares are in points."""
        share, error = Unit.of(self.name).share, (gap.high - gap.low) / 4
        decimals = self._decimals(gap.value, error)
        value, low, high = (
            Unit("", share, signed).text(part, decimals).removesuffix("%") for part in gap
        )
        text = f"{value} points" if share else self._with_unit(value)
        if math.isnan(error):
            return f"{text} (error unknown)"
        return f"{text} ({low} to {high})" if error else text


def stderr_of(row: Row, column: str) -> float:
    return float(row.get(f"{column}_stderr", row.get("stderr", 0)))


def name_of(row: Row, columns: Iterable[str]) -> str:
    """What a row is about: "tight", "player 2, hand 7" or "A♠K♠"."""
    parts = []
    for column in columns:
        text = shortened(with_suits(cell_text(row[column])), 60)
        if column == "measure":
            text = text.replace("_", " ")
        is_text = isinstance(row[column], str)
        parts.append(
            f"against {text}" if column == "opponent" else text if is_text else f"{column} {text}"
        )
    return ", ".join(filter(None, parts)).replace(", against", " against")


def setting_of(row: Row, swept: Iterable[str]) -> str:
    """A point of a sweep: "limit = pot and players = 4"."""
    values = []
    for name in swept:
        text = shortened(cell_text(row[name]), 60) or "none"
        values.append(
            LIMITS[text]
            if name == "limit" and text in LIMITS
            else f"{name.removeprefix('given_')} = {text}"
        )
    return listed(values, "and")


def introduced(lead: str, sentence: str) -> str:
    """A sentence after a colon. A name that starts it keeps its case."""
    if re.match(_OPENING, sentence):
        sentence = sentence[0].lower() + sentence[1:]
    return f"{lead}: {sentence}"


def some_of(names: Iterable[str], most: int = 6) -> str:
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} others"]
    return listed(shown, "and")
