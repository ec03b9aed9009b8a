"""Measures of alcohol."""

from typing import Any

from oddslib.errors import InputError, real_number

# A US standard drink is 14 g of alcohol, which is 12 oz of 5% beer. A UK unit is 8 g.
_ALCOHOL_OZ = 0.6
UK_UNITS = 14 / 8
ML_PER_OZ = 29.5735295625
# Keeps an amount that is whole on paper from rounding the wrong way.
NUDGE = 1e-9


def checked_abv(abv: Any) -> float:
    share = real_number("abv", abv, 0, 100)
    if share > 1:
        raise InputError(
            f"abv is a share from 0 to 1. For {share:g}%, write {share / 100:g}.", argument="abv"
        )
    return share


def standard_drinks(ounces: float, abv: float) -> float:
    return ounces * abv / _ALCOHOL_OZ
