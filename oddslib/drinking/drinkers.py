"""The people at a Bar Limit table."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from oddslib._ext.barlimit import MAX_SHOTS, TARGETS
from oddslib.declaration import read_record
from oddslib.errors import (
    InputError,
    choice,
    is_list,
    one_each,
    positive_number,
    quoted,
    real_number,
    whole_number,
)
from oddslib.table.strategies import StrategyLike, read_strategy

SHOTS_PER_BEER = 12
DEFAULT_PLAYERS = 4
DEFAULT_BEERS = 6


@dataclass(frozen=True, kw_only=True)
class Drinker:
    """A Bar Limit player.

    Parameters
    ----------
    beers, stack
        What they bring, in cans or in shots. With neither, the table's `beers`.
    strategy
        How they play their cards.
    tolerance
        The most shots that they will drink, or None for no limit.
    assign_share
        How much of their winnings they assign, from 0 to 1.
    target
        Who gets those shots: "spread", "leader", "drunkest" or "self".
    name
        What results call them.

    Examples
    --------
    >>> Drinker(beers=2, tolerance=18).strategy
    'tight'
    """

    beers: float | None = None
    stack: int | None = None
    strategy: StrategyLike = "tight"
    tolerance: int | None = None
    assign_share: float = 0.5
    target: str = "spread"
    name: str | None = None

    def __post_init__(self) -> None:
        if self.beers is not None and self.stack is not None:
            raise InputError("Give a drinker beers or a stack, not both.")
        read_strategy(self.strategy)
        checked: dict[str, Any] = {
            "assign_share": real_number("assign_share", self.assign_share, 0, 1),
            "target": choice("target", self.target, TARGETS),
        }
        if self.beers is not None:
            positive_number("beers", self.beers)
        if self.stack is not None:
            checked["stack"] = whole_number("stack", self.stack, 1, MAX_SHOTS)
        if self.tolerance is not None:
            checked["tolerance"] = whole_number("tolerance", self.tolerance, 1, 10 * MAX_SHOTS)
        if not isinstance(self.name, str | None):
            raise InputError(f"name must be text, not {quoted(self.name)}.")
        for name, value in checked.items():
            object.__setattr__(self, name, value)


def shots_brought(drinker: Drinker) -> int:
    if drinker.stack is not None:
        return drinker.stack
    shots = float(drinker.beers or DEFAULT_BEERS) * SHOTS_PER_BEER + 1e-9
    if not 1 <= shots < MAX_SHOTS + 1:
        raise InputError(
            f"{drinker.beers} beers is {shots:.2f} shots. A stack must be 1 to {MAX_SHOTS:,} shots."
        )
    return math.floor(shots)


def seat_drinkers(players: Any, traits: Mapping[str, Any]) -> list[Drinker]:
    """The table, from a count or a list of drinkers, and traits given once or seat by seat."""
    traits = {name: value for name, value in traits.items() if value is not None}
    if players is None:
        players = next((len(value) for value in traits.values() if is_list(value)), DEFAULT_PLAYERS)
    if is_list(players):
        seats = whole_number("The number of players", len(players), 2, 10)
        drinkers = [read_record(Drinker, player, "a player") for player in players]
        for name in traits.keys() - {"beers"}:
            raise InputError(f"With a list of players, set {name} on each Drinker.")
        if "beers" in traits and all(d.beers or d.stack for d in drinkers):
            raise InputError("Every player has their own beers or stack, so leave out beers.")
    else:
        seats = whole_number("The number of players", players, 2, 10)
        drinkers = [Drinker()] * seats
    for name, value in traits.items():
        values = one_each(name, value, seats)
        drinkers = [
            drinker
            if name == "beers" and (drinker.beers or drinker.stack)
            else dataclasses.replace(drinker, **{name: own})
            for drinker, own in zip(drinkers, values, strict=True)
        ]
    return drinkers
