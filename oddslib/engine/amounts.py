"""Amounts as people type them, and as the engine counts them.

The engine counts whole chips. Where any amount at a table has decimals, it plays in hundredths, and
answers are given as typed. The *scale* is the number of its chips in one typed unit.
"""

import numbers
import re
from decimal import Decimal
from typing import Any, NamedTuple, Self

from oddslib.errors import InputError, quoted

MAX_CHIPS = 10**12
HUNDREDTHS = 100

_SIZE = re.compile(r"[$€£]?(\d{1,15}(?:\.\d*)?|\.\d+)? ?(bb|x|pots?|%(?: ?pot)?|)", re.ASCII)
_FRACTION = re.compile(r"([1-9])/([1-9])(?: ?pot)?")


def checked_amount(name: str, value: Any, least: float = 0) -> Any:
    """An int if it is whole, and otherwise a float of at most two decimals.

    >>> checked_amount("pot", 5.0), checked_amount("pot", 0.1 + 0.2)
    (5, 0.3)
    """
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        number: Any = value
        if number == number and least <= number <= MAX_CHIPS:
            if number == int(number):
                return int(number)
            if (hundredths := _whole(float(number) * HUNDREDTHS)) is not None:
                return hundredths / HUNDREDTHS if hundredths % 100 else hundredths // HUNDREDTHS
    raise InputError(
        f"{name} must be a number from {least:g} to {MAX_CHIPS:,} with at most two decimals, not "
        f"{quoted(value)}.",
        argument=name if name.isidentifier() else None,
    )


def _whole(number: float) -> int | None:
    return round(number) if abs(number - round(number)) <= 1e-6 + 1e-15 * number else None


def scale_for(*amounts: float) -> int:
    return HUNDREDTHS if any(_whole(amount) is None for amount in amounts) else 1


def in_chips(amount: float, scale: int) -> int:
    return round(amount * scale)


def exact_chips(amount: float, scale: int) -> int | None:
    """None if the engine has no such amount."""
    return _whole(amount * scale) if abs(amount) <= MAX_CHIPS * MAX_CHIPS else None


def as_typed(chips: Any, scale: int) -> Any:
    """A number or an array. Whole chips stay whole."""
    return chips if scale == 1 else chips / scale


def amount_text(amount: float, grouped: bool = False) -> str:
    """
    >>> amount_text(1200, grouped=True), amount_text(2.5), amount_text(3.0)
    ('1,200', '2.5', '3')
    """
    return f"{amount:{',' * grouped}.2f}".rstrip("0").rstrip(".")


class Size(NamedTuple):
    """The size of a bet or raise. Its unit is "" for chips, "bb", "x" or "pot"."""

    number: float
    unit: str = ""

    @classmethod
    def read(cls, text: str) -> Self | None:
        """
        >>> Size.read("2.5bb"), Size.read("75%")
        (Size(number=2.5, unit='bb'), Size(number=0.75, unit='pot'))
        """
        text = text.strip().lower()
        if fraction := _FRACTION.fullmatch(text):
            return cls(int(fraction[1]) / int(fraction[2]), "pot")
        match = _SIZE.fullmatch(text)
        if not match or not (match[1] or match[2] == "pot"):
            return None
        number = float(match[1] or 1) / (100 if "%" in match[2] else 1)
        return cls(number, match[2] if match[2] in ("", "bb", "x") else "pot")

    @property
    def is_relative(self) -> bool:
        """Whether it follows from the betting, and so is rounded to a legal amount."""
        return self.unit in ("pot", "x")

    def total(self, big_blind: float, price: float = 0, called_pot: float = 0) -> float:
        """The total for the round. `price` is the bet to match, and `called_pot` has the call.

        A share of the pot is on top of a call, and "3x" is three times the price.
        """
        if self.unit == "pot":
            return price + self.number * called_pot
        return self.number * {"": 1, "bb": big_blind, "x": price}[self.unit]
