"""One set-up of Bar Limit: who plays, under which house rules, and playing its games."""

import copy
import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.drinking.bar_limit import FIELDS, MAX_HANDS, MAX_SHOTS, BarLimit, EndlessGame
from oddslib._ext.engine.betting import LIMITS
from oddslib.drinking.alcohol import checked_abv, standard_drinks
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.habits import HABITS, guarded_habit, read_habit
from oddslib.drinking.seating import player_names, seat_people
from oddslib.drinking.tolerances import Chances, tolerance_chances
from oddslib.engine.games import GAMES
from oddslib.engine.rules import MAX_RAISES, Stakes, spelled
from oddslib.errors import (
    InputError,
    is_list,
    one_each,
    positive_number,
    real_number,
    switch,
    whole_number,
)
from oddslib.montecarlo.chunks import Chunk, kernel_seed
from oddslib.strategies.registry import read_strategy
from oddslib.strategies.seating import Entry, runs_python, seat_players

DEFAULT_BEERS = 6
HEAVIEST = "heaviest drinker"
CAUSES = ("round_shots", "winner_shots", "assigned_shots")
TRAITS = ("beers", "strategy", "tolerance", "assign_share", "target", "bet_mistakes", *HABITS)
_HOUSE_RULES = ("limit", "bet", "can_oz", "shot_oz", "abv", "round_shot", "winner_shot")
_ASSUMED = ("tolerance", "bet_mistakes")
# Keeps an amount that is whole on paper from rounding the wrong way.
NUDGE = 1e-9

# The FIELDS and "shots", each by seat and game.
GamesByField = dict[str, NDArray[np.int64]]


@dataclass(frozen=True)
class BarSetup:
    drinkers: Sequence[Drinker]
    limit: str
    bet: int
    can_oz: float
    shot_oz: float
    abv: float
    round_shot: bool
    winner_shot: bool
    threshold: float
    minutes_per_hand: float

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """From the arguments of `expected_shots`."""
        setup = cls(
            _seat_drinkers(given["players"], {name: given[name] for name in (*TRAITS, "name")}),
            spelled("limit", given["limit"], LIMITS),
            whole_number("bet", given["bet"], 1, MAX_SHOTS),
            positive_number("can_oz", given["can_oz"]),
            real_number("shot_oz", positive_number("shot_oz", given["shot_oz"]), 0.001),
            checked_abv(given["abv"]),
            switch("round_shot", given["round_shot"]),
            switch("winner_shot", given["winner_shot"]),
            real_number("threshold", given["threshold"], 0),
            real_number("minutes_per_hand", given["minutes_per_hand"], 0.01, 1440),
        )
        if setup.shot_oz > setup.can_oz:
            raise InputError(
                f"A shot of {setup.shot_oz:g} oz is larger than the can of {setup.can_oz:g} oz. "
                "Lower shot_oz, or raise can_oz."
            )
        if HEAVIEST in setup.names:
            raise InputError(f"Results have rows of their own named {HEAVIEST!r}. Change the name.")
        setup.table()
        return setup

    @cached_property
    def stacks(self) -> list[int]:
        return [drinker.stack or self._shots_in(drinker.beers) for drinker in self.drinkers]

    def _shots_in(self, beers: float | None) -> int:
        beers = beers or DEFAULT_BEERS
        shots = beers * self.can_oz / self.shot_oz + NUDGE
        if not 1 <= shots < MAX_SHOTS + 1:
            raise InputError(
                f"{beers:g} beers is {shots:.4g} shots. A stack must be 1 to {MAX_SHOTS:,} shots."
            )
        return math.floor(shots)

    @property
    def names(self) -> list[str]:
        return player_names(self.drinkers)

    @cached_property
    def entries(self) -> list[Entry]:
        return [read_strategy(drinker.strategy) for drinker in self.drinkers]

    @cached_property
    def _tolerances(self) -> list[Chances]:
        return [tolerance_chances(each.tolerance, sum(self.stacks)) for each in self.drinkers]

    @property
    def drinks_per_shot(self) -> float:
        return standard_drinks(self.shot_oz, self.abv)

    def over_threshold(self, shots: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(shots * self.drinks_per_shot > self.threshold + NUDGE)

    def cans(self, shots: NDArray[Any]) -> NDArray[np.float64]:
        return np.asarray(shots * (self.shot_oz / self.can_oz))

    @property
    def cans_brought(self) -> float:
        """Includes any beer too little to fill a last shot."""
        return sum(
            each.stack * self.shot_oz / self.can_oz if each.stack else each.beers or DEFAULT_BEERS
            for each in self.drinkers
        )

    @property
    def runs_python(self) -> bool:
        habits = any(getattr(drinker, name) for drinker in self.drinkers for name in HABITS)
        return habits or runs_python(self.entries)

    @property
    def games_per_chunk(self) -> int:
        # While every hand costs beer, a game's length follows the beer. Otherwise it is a walk.
        length = sum(self.stacks) ** (1 if self.round_shot or self.winner_shot else 2)
        return max(1, (4000 if self.runs_python else 200_000) // length)

    @property
    def record(self) -> dict[str, Any]:
        """The rules and assumptions, for a result's `attrs`."""
        rules = {name: getattr(self, name) for name in _HOUSE_RULES}
        assumed = {name: [getattr(d, name) for d in self.drinkers] for name in _ASSUMED}
        return {
            "rules": {"game": "bar limit", **rules, "stacks": self.stacks},
            "assumptions": {**assumed, "minutes_per_hand": self.minutes_per_hand},
        }

    def table(self) -> BarLimit:
        (players,) = seat_players(self.entries, "holdem")
        seats = [
            (
                self.stacks[seat],
                self._tolerances[seat],
                drinker.assign_share,
                drinker.target,
                drinker.bet_mistakes * self.drinks_per_shot,
                players[seat],
                [_habit(self.names[seat], name, getattr(drinker, name)) for name in HABITS],
            )
            for seat, drinker in enumerate(self.drinkers)
        ]
        stakes = Stakes(self.limit, self.bet, 2 * self.bet, MAX_RAISES, False)
        return BarLimit(seats, stakes, self.round_shot, self.winner_shot)

    def play(self, chunk: Chunk) -> NDArray[np.int64]:
        """A game's cards depend on its number and the seed alone, so set-ups share them."""
        try:
            return self.table().play_games(kernel_seed(chunk.job_seed), chunk.start, chunk.size)
        except EndlessGame:
            raise endless_game() from None


def endless_game() -> InputError:
    return InputError(
        f"A game passed the limit of {MAX_HANDS:,} hands, because so little is drunk. Turn on "
        "round_shot or winner_shot, raise the bet, or bring less beer."
    )


def by_field(rows: NDArray[np.int64]) -> GamesByField:
    games = dict(zip(FIELDS, rows.T, strict=True))
    return games | {"shots": np.sum([games[cause] for cause in CAUSES], axis=0)}


def _habit(player: str, name: str, given: Any) -> Any:
    habit = read_habit(name, given)
    try:
        # As with strategies, one with a memory must not carry it from chunk to chunk.
        return habit and guarded_habit(player, name, copy.deepcopy(habit))
    except Exception as error:
        raise InputError(f"The {name} function of {player} cannot be copied: {error}.") from error


def _seat_drinkers(players: Any, traits: dict[str, Any]) -> list[Drinker]:
    if not is_list(players) or traits["beers"] is None:
        return seat_people(Drinker, players, traits, GAMES["holdem"].most_seats)
    drinkers = seat_people(Drinker, players, traits | {"beers": None}, GAMES["holdem"].most_seats)
    if all(drinker.beers or drinker.stack for drinker in drinkers):
        raise InputError("Every player has their own beers or stack, so leave out beers.")
    return [
        drinker if drinker.beers or drinker.stack else dataclasses.replace(drinker, beers=beers)
        for drinker, beers in zip(
            drinkers, one_each("beers", traits["beers"], len(drinkers)), strict=True
        )
    ]
