"""Measures of beer and of alcohol."""

import math
from typing import Any

from oddslib.errors import InputError, real_number

# A US standard drink is 14 g of alcohol, which is 12 oz of 5% beer. A UK unit is 8 g.
_ALCOHOL_OZ = 0.6
UK_UNITS = 14 / 8
ML_PER_OZ = 29.5735295625
# Keeps an amount that is whole on paper from rounding the wrong way.
NUDGE = 1e-9


def checked_abv(name: str, given: Any) -> float:
    if isinstance(given, int | float) and 1 < given <= 100:
        raise InputError(
            f"{name} is a share from 0 to 1. For {given:g}%, write {given / 100:g}.", argument=name
        )
    return real_number(name, given, 0, 1)


def standard_drinks(ounces: float, abv: float) -> float:
    return ounces * abv / _ALCOHOL_OZ


def shots_per_unit(shot_oz: float, can_oz: float, abv: float) -> dict[str, float]:
    """How many shots make one of each unit that a tolerance may have."""
    drinks = standard_drinks(shot_oz, abv)
    in_a_shot = {"cans": shot_oz / can_oz, "drinks": drinks, "units": drinks * UK_UNITS}
    in_a_shot |= {"shots": 1, "oz": shot_oz, "ml": shot_oz * ML_PER_OZ}
    return {unit: 1 / amount if amount else math.inf for unit, amount in in_a_shot.items()}
