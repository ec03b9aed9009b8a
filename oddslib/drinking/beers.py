"""The beer at a Bar Limit table: how much each player brings, in what cans, and how strong."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib.drinking.alcohol import NUDGE, shots_per_unit, standard_drinks
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.people import kinds_of_beer, one_if_alike, ounces
from oddslib.errors import InputError, one_each, positive_number, real_number

DEFAULT_BEERS = 6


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
        shot = real_number("shot_oz", ounces("shot", given["shot_oz"], given["shot_ml"]), 0.001)
        kinds = kinds_of_beer(drinkers, given)
        house = one_each("beers", given["beers"], len(drinkers))
        if given["beers"] is not None and all(each.beers or each.stack for each in drinkers):
            raise InputError(
                "Every player has their own beers or stack, so leave out beers.", argument="beers"
            )
        seats = []
        for drinker, beers, (can, abv) in zip(drinkers, house, kinds, strict=True):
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
            seats.append((can, abv, cans, math.floor(shots)))
        return cls(shot, *zip(*seats, strict=True))

    def with_stacks(self, stacks: Sequence[int]) -> "Beers":
        cans = [stack * self.shot_oz / oz for stack, oz in zip(stacks, self.can_oz, strict=True)]
        return Beers(self.shot_oz, self.can_oz, self.abv, tuple(cans), tuple(stacks))

    def with_shot(self, shot_oz: float) -> "Beers":
        stacks = (
            int(n * oz / shot_oz + NUDGE) for n, oz in zip(self.cans, self.can_oz, strict=True)
        )
        return Beers(shot_oz, self.can_oz, self.abv, self.cans, tuple(stacks))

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
        return shots_per_unit(self.shot_oz, self.can_oz[seat], max(self.abv))

    @property
    def cans_per_shot(self) -> float:
        """Where cans differ, the table's totals are in cans of the mean size."""
        alike = len(set(self.can_oz)) == 1
        size = self.can_oz[0] if alike else np.average(self.can_oz, weights=self.cans)
        return self.shot_oz / float(size)

    @property
    def kinds(self) -> dict[tuple[float, float], list[int]]:
        """The seats that bring each size and strength of can."""
        by_seat = list(zip(self.can_oz, self.abv, strict=True))
        return {kind: [at for at, own in enumerate(by_seat) if own == kind] for kind in by_seat}

    @property
    def record(self) -> dict[str, Any]:
        can_oz, abv = one_if_alike(self.can_oz), one_if_alike(self.abv)
        return {"can_oz": can_oz, "shot_oz": self.shot_oz, "abv": abv}
