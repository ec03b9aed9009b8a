"""The beer at a table: how much each player brings, in what cans, and how strong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from oddslib._ext.drinking.drinkers import MAX_SHOTS
from oddslib.drinking.alcohol import (
    ML_PER_OZ,
    NUDGE,
    checked_abv,
    shots_per_unit,
    standard_drinks,
)
from oddslib.drinking.people import Drinker, Person
from oddslib.errors import InputError, one_each, positive_number, real_number

DEFAULT_BEERS = 6
_USUAL_OZ = {"can": 12, "shot": 1}


def _ounces(what: str, oz: Any, ml: Any) -> float:
    """The size of a can or a shot."""
    if ml is None:
        return positive_number(f"{what}_oz", _USUAL_OZ[what] if oz is None else oz)
    if oz is not None:
        raise InputError(f"Give {what}_oz or {what}_ml, not both.", argument=f"{what}_ml")
    return positive_number(f"{what}_ml", ml) / ML_PER_OZ


def kinds_of_beer(people: Sequence[Person], given: Mapping[str, Any]) -> list[tuple[float, float]]:
    """The size of each person's cans and their strength. Their own come before the table's."""
    house = (one_each(name, given[name], len(people)) for name in ("can_oz", "can_ml", "abv"))
    kinds = []
    for person, oz, ml, abv in zip(people, *house, strict=True):
        can, strength = _ounces("can", oz, ml), checked_abv("abv", abv)
        can = person.can_ml / ML_PER_OZ if person.can_ml else person.can_oz or can
        kinds.append((can, strength if person.abv is None else person.abv))
    return kinds


def one_if_alike(values: Sequence[float]) -> float | Sequence[float]:
    return values[0] if len(set(values)) == 1 else values


@dataclass(frozen=True)
class Beers:
    """What is brought to Bar Limit. The sequences are by seat."""

    shot_oz: float
    can_oz: Sequence[float]
    abv: Sequence[float]
    # Cans may hold a little more than the stack, where the rest does not fill a shot.
    cans: Sequence[float]

    @classmethod
    def read(cls, drinkers: Sequence[Drinker], given: Mapping[str, Any]) -> Self:
        shot = real_number("shot_oz", _ounces("shot", given["shot_oz"], given["shot_ml"]), 0.001)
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
            seats.append((can, abv, cans))
        return cls(shot, *zip(*seats, strict=True))

    @cached_property
    def stacks(self) -> tuple[int, ...]:
        cans = zip(self.cans, self.can_oz, strict=True)
        return tuple(int(count * oz / self.shot_oz + NUDGE) for count, oz in cans)

    def with_stacks(self, stacks: Sequence[int]) -> Self:
        cans = [stack * self.shot_oz / oz for stack, oz in zip(stacks, self.can_oz, strict=True)]
        return replace(self, cans=tuple(cans))

    @property
    def drinks_per_shot(self) -> float:
        """The US standard drinks in a shot of the strongest beer."""
        return standard_drinks(self.shot_oz, max(self.abv))

    @property
    def mean_drinks_per_shot(self) -> float:
        return self.drinks_per_shot * float(np.average(self.strengths, weights=self.stacks))

    @cached_property
    def strengths(self) -> list[float]:
        """As shares of the strongest beer's."""
        return [abv / max(self.abv) if max(self.abv) else 1 for abv in self.abv]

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
