"""The beer at a Bar Limit table: how much each player brings, in what cans, and how strong."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib.drinking.alcohol import ML_PER_OZ, NUDGE, UK_UNITS, checked_abv, standard_drinks
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.options import DEFAULTS
from oddslib.errors import InputError, one_each, positive_number, real_number
from oddslib.montecarlo.intervals import Floats

DEFAULT_BEERS = 6
_BY_SEAT = ("beers", "abv", "can_oz", "can_ml")


def _ounces(what: str, oz: Any, ml: Any) -> float:
    ounces = positive_number(f"{what}_oz", oz)
    if ml is None:
        return ounces
    if ounces != DEFAULTS[f"{what}_oz"]:
        raise InputError(f"Give {what}_oz or {what}_ml, not both.", argument=f"{what}_ml")
    return positive_number(f"{what}_ml", ml) / ML_PER_OZ


@dataclass(frozen=True)
class Beers:
    """The sequences are by seat."""

    shot_oz: float
    can_oz: Sequence[float]
    abv: Sequence[float]
    # Cans may hold a little more than the stack, where the rest does not fill a shot.
    cans: Sequence[float]
    stacks: Sequence[int]

    @classmethod
    def read(cls, drinkers: Sequence[Drinker], given: Mapping[str, Any]) -> Self:
        """A drinker's own beer comes before the table's, which is in the `given` arguments."""
        shot = real_number("shot_oz", _ounces("shot", given["shot_oz"], given["shot_ml"]), 0.001)
        house = (one_each(name, given[name], len(drinkers)) for name in _BY_SEAT)
        if given["beers"] is not None and all(each.beers or each.stack for each in drinkers):
            raise InputError(
                "Every player has their own beers or stack, so leave out beers.", argument="beers"
            )
        seats = []
        for drinker, beers, abv, oz, ml in zip(drinkers, *house, strict=True):
            strength, can = checked_abv(abv), _ounces("can", oz, ml)
            can = drinker.can_ml / ML_PER_OZ if drinker.can_ml else drinker.can_oz or can
            if shot > can:
                raise InputError(
                    f"A shot of {shot:.4g} oz is larger than the can of {can:.4g} oz. "
                    "Lower shot_oz, or raise can_oz."
                )
            beers = DEFAULT_BEERS if beers is None else positive_number("beers", beers)
            cans = drinker.stack * shot / can if drinker.stack else drinker.beers or beers
            shots = cans * can / shot + NUDGE
            if not 1 <= shots < MAX_SHOTS + 1:
                raise InputError(
                    f"{cans:g} beers is {shots:.4g} shots. "
                    f"A stack must be 1 to {MAX_SHOTS:,} shots.",
                    argument="beers",
                )
            own = strength if drinker.abv is None else drinker.abv
            seats.append((can, own, cans, math.floor(shots)))
        return cls(shot, *zip(*seats, strict=True))

    def with_stacks(self, stacks: Sequence[int]) -> "Beers":
        cans = [stack * self.shot_oz / oz for stack, oz in zip(stacks, self.can_oz, strict=True)]
        return Beers(self.shot_oz, self.can_oz, self.abv, tuple(cans), tuple(stacks))

    @property
    def drinks_per_shot(self) -> float:
        """The US standard drinks in a shot of the strongest beer."""
        return standard_drinks(self.shot_oz, max(self.abv))

    @property
    def mean_drinks_per_shot(self) -> float:
        strengths = [self.relative_strength(seat) for seat in range(len(self.abv))]
        return self.drinks_per_shot * float(np.average(strengths, weights=self.stacks))

    def relative_strength(self, seat: int) -> float:
        return self.abv[seat] / max(self.abv) if max(self.abv) else 1

    def shots_per_unit(self, seat: int) -> dict[str, float]:
        """Drinks and units are in shots of the strongest beer, as the game counts alcohol."""
        per_drink = 1 / self.drinks_per_shot if self.drinks_per_shot else math.inf
        return {
            "shots": 1,
            "cans": self.can_oz[seat] / self.shot_oz,
            "drinks": per_drink,
            "units": per_drink / UK_UNITS,
            "oz": 1 / self.shot_oz,
            "ml": 1 / (self.shot_oz * ML_PER_OZ),
        }

    @property
    def cans_brought(self) -> float:
        return sum(self.cans)

    @property
    def cans_per_shot(self) -> float:
        """Where cans differ, the table's totals are in cans of the mean size."""
        alike = len(set(self.can_oz)) == 1
        size = self.can_oz[0] if alike else np.average(self.can_oz, weights=self.cans)
        return self.shot_oz / float(size)

    def cans_left(self, shots_drunk: Floats) -> Floats:
        return self.cans_brought - shots_drunk * self.cans_per_shot

    @property
    def record(self) -> dict[str, Any]:
        """One value where all are alike, and otherwise one per seat."""
        can_oz, abv = (own[0] if len(set(own)) == 1 else own for own in (self.can_oz, self.abv))
        return {"can_oz": can_oz, "shot_oz": self.shot_oz, "abv": abv}
