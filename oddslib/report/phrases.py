"""Estimates and their differences, as text with units and intervals."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

from oddslib.montecarlo.intervals import t_quantile
from oddslib.plots.words import Unit

Row: TypeAlias = Mapping[Any, Any]

# For each measure, its name in a sentence and what follows its numbers.
_MEASURES = {
    "bb_per_100": ("win rate", "bb/100"),
    "call_value": ("value of calling", "chips"),
    "cans_left_over": ("beer left over", "cans"),
    "difference": ("margin", "bb/100"),
    "drinks": ("drinking", "drinks"),
    "hands": ("length", "hands"),
    "hours": ("length", "hours"),
    "net": ("result", "chips"),
    "over_threshold": ("chance of passing the threshold", ""),
    "shots": ("drinking", "shots"),
    "shots_per_player": ("mean drinking", "shots"),
    "standard_drinks": ("drinking", "US standard drinks"),
    "still_in": ("chance of being still in", ""),
    "win": ("chance of winning", ""),
    # The host's measures.
    "cans brought": ("beer brought", "cans"),
    "cans opened": ("beer opened", "cans"),
    "cans left over": ("beer left over", "cans"),
    "shots drunk": ("total drunk", "shots"),
    "shots left over": ("beer left over", "shots"),
    "shots in the largest pot": ("largest pot", "shots"),
    "glasses needed": ("glassware needed", "glasses"),
    "heaviest drinker's shots": ("heaviest drinker's total", "shots"),
    "heaviest drinker's standard drinks": ("heaviest drinker's total", "US standard drinks"),
    "anyone over the threshold": ("chance that anyone passes the threshold", ""),
}
# Exact values that differ by less than this differ only by rounding.
SAME = 1e-12
_MOST_DECIMALS = 12
# Hands dealt the same cards are one sample, and no table has more seats than this.
_HANDS_A_SAMPLE = 10


class Gap(NamedTuple):
    """A difference with its interval. An unknown error makes both ends NaN."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, stderr: float, reach: float) -> Self:
        """The interval goes `reach` standard errors each way."""
        margin = reach * stderr if stderr else 0
        return cls(value, value - margin, value + margin)

    @classmethod
    def in_row(cls, row: Row, column: str = "difference") -> Self:
        parts = (row[name] for name in (column, "ci_low", "ci_high"))
        return cls(*(math.nan if part is None else float(part) for part in parts))

    @property
    def decided(self) -> bool:
        return bool(self.low > SAME or self.high < -SAME)

    @property
    def is_nothing(self) -> bool:
        return bool(abs(self.low) <= SAME and abs(self.high) <= SAME)

    def __abs__(self) -> "Gap":
        return self if self.value >= 0 else Gap(-self.value, -self.high, -self.low)


def reach_for(rows: Iterable[Row], comparisons: int = 1) -> float:
    """How many standard errors make this many intervals hold together at 95%.

    It is Student's t for the smallest sample among the rows, with Bonferroni's rule.
    """
    samples = min((_samples(row) for row in rows if row.get("method") != "exact"), default=10**9)
    return t_quantile(1 - 0.025 / max(comparisons, 1), max(int(samples), 2) - 1)


def _samples(row: Row) -> float:
    for name, each in (("games", 1), ("trials", 1), ("hands", _HANDS_A_SAMPLE)):
        if row.get(name, 0) > 0:
            return float(row[name] // each)
    return 10**9


def stderr_of(row: Row, column: str) -> float:
    return float(row.get(f"{column}_stderr", row.get("stderr", 0)))


@dataclass(frozen=True)
class Measure:
    name: str

    @property
    def noun(self) -> str:
        return _MEASURES.get(self.name, (self.name.replace("_", " "),))[0]

    def _decimals(self, gap: Gap) -> int:
        """As many as its error allows, or about three digits if it has none."""
        unit = Unit.of(self.name)
        scale = 100**unit.share
        margin = (gap.high - gap.low) / 2 * scale
        if SAME * scale < margin < math.inf:
            decimals = 0 if margin >= 5 else max(-math.floor(math.log10(margin)), 1)
        else:
            decimals = unit.decimals([gap.value]) if abs(gap.value) > SAME else 0
        # Rounding must not take a decided interval to zero, nor a near certainty to 100%.
        apart = [min(abs(gap.low), abs(gap.high))] if gap.decided else []
        apart += [1 - gap.value] if unit.share and gap.value < 1 - SAME else []
        while decimals < _MOST_DECIMALS and any(round(a * scale, decimals) == 0 for a in apart):
            decimals += 1
        return decimals

    def _text(self, gap: Gap, unit: Unit, points: bool = False, bracket: bool = True) -> str:
        decimals = self._decimals(gap)
        value, low, high = (unit.text(p if abs(p) > SAME else 0, decimals) for p in gap)
        suffix = _MEASURES.get(self.name, ("", ""))[1]
        if points and unit.share:
            value, low, high = (text.removesuffix("%") for text in (value, low, high))
            suffix = "points"
        text = f"{value} {suffix}".rstrip()
        if not bracket or gap.high - gap.low <= SAME:
            return text
        return f"{text} ({'error unknown' if math.isnan(gap.low) else f'{low} to {high}'})"

    def amount(self, value: float, error: float = 0) -> str:
        """A value alone, rounded to suit its standard error."""
        return self._text(Gap.of(value, error, 2), Unit.of(self.name), bracket=False)

    def estimate(self, row: Row, column: str | None = None) -> str:
        """A row's value, with its 95% interval unless it is exact."""
        column, unit = column or self.name, Unit.of(self.name)
        if f"{column}_stderr" not in row and "ci_low" in row:
            return self._text(Gap.in_row(row, column), unit)
        gap = Gap.of(row[column], stderr_of(row, column), reach_for([row]))
        if unit.share and not unit.signed:
            gap = Gap(gap.value, max(gap.low, 0), min(gap.high, 1))
        return self._text(gap, unit)

    def gap(self, gap: Gap, signed: bool = False) -> str:
        """A difference with its interval. Differences of shares are in points."""
        if Unit.of(self.name).share and abs(gap.value) <= 1:
            # Two shares differ by 100 points at most, however little was sampled.
            gap = Gap(gap.value, max(gap.low, -1), min(gap.high, 1))
        text = self._text(gap, Unit("", Unit.of(self.name).share, signed=True), points=True)
        return text if signed else text.replace("+", "")
