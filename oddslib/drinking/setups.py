"""One set-up of Bar Limit: who plays, under which house rules, and playing its games."""

import copy
import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.drinking.bar_limit import BarLimit
from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT, FIELDS
from oddslib._ext.drinking.drinkers import MAX_SHOTS, NO_TOLERANCE
from oddslib._ext.engine.betting import LIMITS
from oddslib.drinking.alcohol import NUDGE
from oddslib.drinking.beers import Beers
from oddslib.drinking.drinkers import TARGET_WORDS, Drinker, share_in_words
from oddslib.drinking.habits import HABITS, guarded_habit, read_habit
from oddslib.drinking.options import BarTable, with_defaults
from oddslib.drinking.people import player_names, seat_people
from oddslib.drinking.quantities import CAUSES
from oddslib.drinking.tactics import Tactics
from oddslib.drinking.tolerances import (
    Chances,
    counts_alcohol,
    in_words,
    tolerance_chances,
)
from oddslib.engine.games import GAMES
from oddslib.engine.rules import MAX_RAISES, Stakes, spelled
from oddslib.errors import InputError, real_number, switch, whole_number
from oddslib.montecarlo.chunks import Chunk, kernel_seed
from oddslib.strategies.registry import label, read_strategy
from oddslib.strategies.seating import Entry, Player, check_entries, runs_python, seat_players

HEAVIEST = "heaviest drinker"
_ASSUMED = ("tolerance", "bet_mistakes")
# How a player bets once their tactics say to gamble.
_GAMBLER = "maniac"

# By seat and game: the FIELDS, "shots", "win", and as "strong_shots" the alcohol that was drunk,
# in shots of the strongest beer at the table.
GamesByField = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class BarSetup:
    drinkers: Sequence[Drinker]
    beers: Beers
    limit: str
    bet: int
    round_shot: bool
    winner_shot: bool
    threshold: float
    minutes_per_hand: float
    # How many games' worth of beer one player could drink, where drink carries over.
    most_games: int = 1

    @classmethod
    def read(cls, players: Any, table: Mapping[str, Any]) -> Self:
        given = with_defaults(BarTable, table)
        drinkers = seat_people(Drinker, players, given, GAMES["holdem"].most_seats)
        setup = cls(
            drinkers,
            Beers.read(drinkers, given),
            spelled("limit", given["limit"], LIMITS),
            whole_number("bet", given["bet"], 1, MAX_SHOTS),
            switch("round_shot", given["round_shot"]),
            switch("winner_shot", given["winner_shot"]),
            real_number("threshold", given["threshold"], 0),
            real_number("minutes_per_hand", given["minutes_per_hand"], 0.01, 1440),
        )
        if HEAVIEST in setup.names:
            raise InputError(
                f"Results have rows of their own named {HEAVIEST!r}. Change the name.",
                argument="name",
            )
        for seat, drinker in enumerate(drinkers):
            Tactics.read(drinker.tactics).check_seat(seat, len(drinkers))
        check_entries(setup.entries, "holdem", setup.limit)
        setup.table()
        return setup

    def changed(self, **changes: Any) -> Self:
        """With other rules, habits or shares of the beer. The tolerances stay as they are."""
        other = dataclasses.replace(self, **changes)
        vars(other)["tolerances"] = self.tolerances
        return other

    @property
    def stacks(self) -> Sequence[int]:
        return self.beers.stacks

    @property
    def names(self) -> list[str]:
        return player_names(self.drinkers)

    @cached_property
    def entries(self) -> list[Entry]:
        return [read_strategy(drinker.strategy) for drinker in self.drinkers]

    @cached_property
    def tolerances(self) -> list[Chances]:
        return [
            tolerance_chances(each.tolerance, self.most_shots, self.beers.shots_per_unit(seat))
            for seat, each in enumerate(self.drinkers)
        ]

    @property
    def most_shots(self) -> int:
        """A tolerance beyond this is as good as none."""
        return min(sum(self.stacks) * self.most_games, NO_TOLERANCE - 1)

    @property
    def tolerance_words(self) -> list[str]:
        return [
            in_words(each.tolerance, self.tolerances[seat], self.beers.shots_per_unit(seat))
            + " besides their own rules for leaving" * _may_leave(each)
            for seat, each in enumerate(self.drinkers)
        ]

    def over_threshold(self, strong_shots: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(strong_shots * self.beers.drinks_per_shot > self.threshold + NUDGE)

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
        assumed = {name: [getattr(d, name) for d in self.drinkers] for name in _ASSUMED}
        return {
            "rules": {
                "game": "bar limit",
                "limit": self.limit,
                "bet": self.bet,
                **self.beers.record,
                "round_shot": self.round_shot,
                "winner_shot": self.winner_shot,
                "stacks": self.stacks,
            },
            "assumptions": {**assumed, "minutes_per_hand": self.minutes_per_hand},
            "limits": dict(zip(self.names, self.tolerance_words, strict=True)),
            "habits": dict(
                zip(self.names, map(_play_in_words, self.drinkers, self.entries), strict=True)
            ),
        }

    def drinker_arguments(self, seat: int) -> dict[str, Any]:
        """The arguments of a Drinker like this seat's, in a form that JSON holds."""
        own = dict(vars(self.drinkers[seat]))
        if hasattr(own["tolerance"], "cdf"):
            own["tolerance"] = self.tolerances[seat].weights()
        if own["stack"] is None:
            own["beers"] = self.beers.cans[seat]
        if len(set(self.beers.abv)) > 1:
            own["abv"] = self.beers.abv[seat]
        if len(set(self.beers.can_oz)) > 1 and own["can_ml"] is None:
            own["can_oz"] = self.beers.can_oz[seat]
        return {
            name: value for name, value in own.items() if value is not None or name == "tolerance"
        }

    def table(self) -> BarLimit:
        return self.tables([self.drinkers])[0]

    def lineup(self, seat: int, drinker: Drinker) -> list[Drinker]:
        return [*self.drinkers[:seat], drinker, *self.drinkers[seat + 1 :]]

    def tables(self, lineups: Sequence[Sequence[Drinker]]) -> list[BarLimit]:
        """A table for each way of playing the seats. Their beer and tolerances stay the same."""
        entries = [
            self.entries[seat]
            if drinker is self.drinkers[seat]
            else read_strategy(drinker.strategy)
            for lineup in lineups
            for seat, drinker in enumerate(lineup)
        ]
        # Players that are seated together share what they have worked out about the cards.
        waiting = iter(seat_players([read_strategy(_GAMBLER), *entries], "holdem")[0])
        gambler, names = next(waiting), self.names
        stakes = Stakes(self.limit, self.bet, 2 * self.bet, MAX_RAISES, False)
        seated = (
            [
                self._seated(at, names[at], each, next(waiting), gambler)
                for at, each in enumerate(lineup)
            ]
            for lineup in lineups
        )
        return [BarLimit(seats, stakes, self.round_shot, self.winner_shot) for seats in seated]

    def _seated(
        self, seat: int, name: str, drinker: Drinker, player: Player, gambler: Player
    ) -> tuple[Any, ...]:
        return (
            self.stacks[seat],
            self.tolerances[seat],
            drinker.assign_share,
            drinker.target,
            drinker.bet_mistakes * self.beers.drinks_per_shot,
            player,
            [_habit(name, habit, getattr(drinker, habit)) for habit in HABITS],
            self.beers.relative_strength(seat),
            counts_alcohol(drinker.tolerance),
            drinker.tactics and (Tactics.read(drinker.tactics).compiled(), gambler),
        )

    def play(self, chunk: Chunk) -> NDArray[np.int64]:
        """A game's cards depend on its number and the seed alone, so set-ups share them."""
        return self.table().play_games(kernel_seed(chunk.job_seed), chunk.start, chunk.size)


def by_field(rows: NDArray[np.int64]) -> GamesByField:
    games = dict(zip(FIELDS, rows.T, strict=True))
    return games | {
        "shots": np.sum([games[cause] for cause in CAUSES], axis=0),
        "strong_shots": games["alcohol_drunk"] / ALCOHOL_PER_SHOT,
        "win": games["exit"] == 0,
    }


def _may_leave(drinker: Drinker) -> bool:
    return bool(Tactics.read(drinker.tactics).leaves_early or drinker.decline or drinker.withdraw)


def _play_in_words(drinker: Drinker, entry: Entry) -> str:
    """It completes "They are assumed to"."""
    share, whom = share_in_words(drinker.assign_share), TARGET_WORDS[drinker.target]
    assigning = (
        f"assign {share} of their winnings {whom}" if drinker.assign_share else "assign nothing"
    )
    if drinker.assign or drinker.tactics:
        assigning = "follow rules of their own"
    return f"bet as “{label(entry)}” does and {assigning}"


def _habit(player: str, name: str, given: Any) -> Any:
    habit = read_habit(name, given)
    try:
        # As with strategies, one with a memory must not carry it from chunk to chunk.
        return habit and guarded_habit(player, name, copy.deepcopy(habit))
    except Exception as error:
        raise InputError(f"The {name} function of {player} cannot be copied: {error}.") from error
