"""Numbers as text: in full for plots and tables, and rounded for sentences."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, Self

from oddslib.analysis.results import Quantity

# Exact values that differ by less than this differ only by rounding.
SAME = 1e-12
_MOST_MARGIN_DECIMALS = 4
_MOST_DECIMALS = 12
# A sentence gives the margin of an estimate if it is more than this share of the value.
_ROUGH = 0.1


class Interval(NamedTuple):
    """An estimate or a difference, with its 95% interval. An unknown error makes both ends NaN."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, margin: float = 0) -> Self:
        return cls(value, value - margin, value + margin)

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def decided(self) -> bool:
        """Whether it excludes zero."""
        return bool(self.low > SAME or self.high < -SAME)

    @property
    def is_nothing(self) -> bool:
        return bool(abs(self.low) <= SAME and abs(self.high) <= SAME)

    def __abs__(self) -> "Interval":
        return self if self.value >= 0 else Interval(-self.value, -self.high, -self.low)

    def scaled(self, factor: float) -> "Interval":
        return Interval(*(factor * part for part in self))


def noun_of(quantity: Quantity) -> str:
    heading = quantity.heading
    return quantity.noun or (
        heading if heading[:2].isupper() else heading[:1].lower() + heading[1:]
    )


def tick(quantity: Quantity, value: float) -> str:
    """A round number on an axis."""
    number = round(value * 100**quantity.share, 9) + 0.0
    return f"{number:,.10g}".replace("-", "−") + "%" * quantity.share


def decimals_for(quantity: Quantity, values: Iterable[float]) -> int:
    """Enough for about three digits of the largest value."""
    largest = max((abs(v) for v in values if math.isfinite(v)), default=0) * 100**quantity.share
    decimals = max(2 - _magnitude(largest), int(quantity.share)) if largest else 1
    return min(decimals, 6, quantity.most_decimals)


def _magnitude(number: float) -> int:
    return math.floor(math.log10(abs(number)))


def _margin_decimals(quantity: Quantity, margin: float) -> int:
    """A margin has one digit wherever it is shown, or two if it is as large as 1.5 or 25."""
    digit, _, power = f"{margin * 100**quantity.share:.0e}".partition("e")
    has_two = digit in "12" and int(power) >= 0
    return min(has_two - int(power), _MOST_MARGIN_DECIMALS, quantity.most_decimals)


def _digits(quantity: Quantity, value: float, decimals: int) -> str:
    number = round(value * 100**quantity.share, decimals) + 0.0
    sign = "+" if quantity.signed and number else ""
    return f"{number:{sign},.{max(decimals, 0)}f}".replace("-", "−")


def figure(quantity: Quantity, value: float, decimals: int, margin: float = 0) -> str:
    """A value on a plot, with the half-width of its interval if it has one."""
    if not math.isfinite(value):
        return "no data"
    if SAME < margin < math.inf:
        decimals = _margin_decimals(quantity, margin)
    text = _digits(quantity, value, decimals) + "%" * quantity.share
    vanishes = round(value * 100, decimals) == 0 < value
    if quantity.share and not quantity.signed and vanishes and not margin > 0:
        text = f"<{10**-decimals:.{decimals}f}%"
    return f"{text} {plus_or_minus(quantity, margin)}".rstrip()


def plus_or_minus(quantity: Quantity, margin: float) -> str:
    if not SAME < margin < math.inf:
        return ""
    decimals = _margin_decimals(quantity, margin)
    # Never rounded to zero, which would read as exact.
    if not (number := round(margin * 100**quantity.share, decimals)):
        return f"±{10**-decimals:.{decimals}f}"
    return f"±{number:,.{max(decimals, 0)}f}"


def _with_unit(quantity: Quantity, digits: str) -> str:
    percent = "%" * (quantity.share and quantity.unit != "points")
    unit = quantity.unit
    if digits.lstrip("+−") == "1" and not percent:
        unit = unit.removesuffix("es" if unit.endswith("sses") else "s")
    return f"{digits}{percent} {unit}".rstrip()


def _clear_of(quantity: Quantity, distances: Iterable[float], decimals: int) -> int:
    """These decimals, or more, so that none of the distances is rounded to zero."""
    scaled = [each * 100**quantity.share for each in distances if abs(each) > SAME]
    while decimals < _MOST_DECIMALS and any(round(each, decimals) == 0 for each in scaled):
        decimals += 1
    return decimals


def about(quantity: Quantity, estimate: Interval | float) -> str:
    """An amount for a sentence, rounded as its error requires. A bare number is taken as exact.

    >>> shots = Quantity("Shots", unit="shots")
    >>> about(shots, Interval.around(69.13, 0.2)), about(shots, Interval.around(69.13, 12))
    ('about 69 shots', 'about 69 shots (give or take 12)')
    >>> about(Quantity("Equity", share=True), 0.53786)
    '53.8%'
    """
    found = estimate if isinstance(estimate, Interval) else Interval.around(float(estimate))
    if not math.isfinite(found.value):
        return "an unknown amount"
    scale, exact = 100**quantity.share, found.margin <= SAME
    value = found.value if abs(found.value) > SAME else 0
    decimals = (2 if exact else 1) - _magnitude(value * scale) if value else 0
    if exact:
        whole = not quantity.share and abs(value - round(value)) < SAME
        decimals = 0 if whole else max(decimals, 0)
    elif found.margin > 0:
        decimals = min(decimals, _margin_decimals(quantity, found.margin))
    # Rounding must not take a sure difference to zero, nor a near certainty to 100%.
    apart = [value] * found.decided + [1 - value] * bool(quantity.share and found.high < 1)
    text = _with_unit(quantity, _digits(quantity, value, _clear_of(quantity, apart, decimals)))
    if exact:
        return text
    if math.isnan(found.margin):
        return f"about {text} (error unknown)"
    if found.value == found.low == 0:
        most = _digits(quantity, found.high, -_magnitude(found.high * scale / 3))
        return f"about {text} (at most {_with_unit(quantity, most)})"
    if found.margin <= _ROUGH * abs(value):
        return f"about {text}"
    return f"about {text} (give or take {plus_or_minus(quantity, found.margin)[1:]})"


def as_difference(quantity: Quantity, signed: bool = False) -> Quantity:
    """How a difference of two amounts is written. That of two shares is in points."""
    return replace(quantity, signed=signed, unit="points" if quantity.share else quantity.unit)


def gap(quantity: Quantity, difference: Interval) -> str:
    """The size of a difference, for a sentence that gives its direction in words."""
    return about(as_difference(quantity), abs(difference))


def in_full(quantity: Quantity, found: Interval) -> tuple[str, str]:
    """A value and its interval, to as many decimals as the error allows.

    >>> in_full(Quantity("Shots", unit="shots", signed=True), Interval(1, 0.004, 1.996))
    ('+1.000 shots', '+0.004 to +1.996')
    """
    if quantity.share and abs(found.value) <= 1:
        # Two shares differ by 100 points at most, however little was sampled.
        found = Interval(found.value, max(found.low, -1), min(found.high, 1))
    margin = found.margin * 100**quantity.share
    if SAME < found.margin < math.inf:
        decimals = 0 if margin >= 5 else min(max(-_magnitude(margin), 1), quantity.most_decimals)
    else:
        decimals = decimals_for(quantity, [found.value]) if abs(found.value) > SAME else 0
    decimals = _clear_of(quantity, found[1:] if found.decided else (), decimals)
    value, low, high = (_digits(quantity, p if abs(p) > SAME else 0, decimals) for p in found)
    ends = "error unknown" if math.isnan(found.margin) else f"{low} to {high}"
    return _with_unit(quantity, value), "" if found.margin <= SAME else ends


def uncertain_gap(quantity: Quantity, difference: Interval) -> str:
    """What is known of a difference whose interval includes zero.

    >>> "The gap " + uncertain_gap(Quantity("Shots", unit="shots"), Interval(2.5, -3, 8))
    'The gap could be anywhere from −3 to +8 shots'
    """
    quantity = as_difference(quantity, signed=True)
    if math.isnan(difference.margin):
        return "has an unknown error"
    return f"could be anywhere from {in_full(quantity, difference)[1]} {quantity.unit}".rstrip()
