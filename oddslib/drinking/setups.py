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

from oddslib._ext.drinking.bar_limit import MAX_CARRIED, BarLimit
from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT, FIELDS
from oddslib._ext.drinking.drinkers import MAX_SHOTS, NO_TOLERANCE
from oddslib._ext.drinking.games import play_games
from oddslib._ext.engine.betting import LIMITS
from oddslib.drinking.alcohol import NUDGE
from oddslib.drinking.beers import Beers
from oddslib.drinking.drinkers import TARGET_WORDS, Drinker, share_in_words
from oddslib.drinking.habits import HABITS, guarded_habit, read_habit
from oddslib.drinking.options import DEFAULTS, BarTable
from oddslib.drinking.people import player_names, read_seat, seat_people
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
from oddslib.errors import InputError, counted, real_number, switch, whole_number
from oddslib.montecarlo.chunks import Chunk, kernel_seed
from oddslib.options import with_defaults
from oddslib.strategies.pace import chunk_limit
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
    button: int | None
    carried: int
    # How many games' worth of beer one player could drink, where drink carries over.
    most_games: int

    @classmethod
    def read(cls, players: Any, table: Mapping[str, Any], most_games: int = 1) -> Self:
        given = with_defaults(BarTable, DEFAULTS, table)
        drinkers = seat_people(Drinker, players, given, GAMES["holdem"].most_seats)
        button, names = given["button"], player_names(drinkers)
        setup = cls(
            drinkers,
            Beers.read(drinkers, given),
            spelled("limit", given["limit"], LIMITS),
            whole_number("bet", given["bet"], 1, MAX_SHOTS),
            switch("round_shot", given["round_shot"]),
            switch("winner_shot", given["winner_shot"]),
            real_number("threshold", given["threshold"], 0),
            real_number("minutes_per_hand", given["minutes_per_hand"], 0.01, 1440),
            None if button is None else read_seat("button", button, names),
            whole_number("carried", given["carried"], 0, MAX_CARRIED),
            most_games,
        )
        if HEAVIEST in names:
            raise InputError(
                f"Results have rows of their own named {HEAVIEST!r}. Change the name.",
                argument="name",
            )
        for seat, drinker in enumerate(drinkers):
            Tactics.read(drinker.tactics).check_seat(seat, len(drinkers))
        check_entries(setup.entries, "holdem", setup.limit)
        setup.table()
        return setup

    def changed(self, tolerances: Sequence[Chances] = (), **changes: Any) -> Self:
        """With other rules, habits or shares of the beer. Tolerances stay unless they are given."""
        other = dataclasses.replace(self, **changes)
        vars(other)["tolerances"] = list(tolerances) or self.tolerances
        return other

    def with_smaller_shots(self, shot_oz: float) -> Self:
        """The same amounts of beer are brought, drunk so far and people's limits."""
        factor = self.beers.shot_oz / shot_oz

        def scaled(shots: int) -> int:
            return int(shots * factor + NUDGE)

        return self.changed(
            [chances.scaled(factor) for chances in self.tolerances],
            drinkers=[dataclasses.replace(d, drunk=scaled(d.drunk)) for d in self.drinkers],
            beers=self.beers.with_shot(shot_oz),
            carried=scaled(self.carried),
        )

    @property
    def stacks(self) -> Sequence[int]:
        return self.beers.stacks

    def cans_left(self, shots_drunk: Any = 0) -> Any:
        """Of the stacks and the shots that were carried at the start."""
        return sum(self.beers.cans) + (self.carried - shots_drunk) * self.beers.cans_per_shot

    @property
    def names(self) -> list[str]:
        return player_names(self.drinkers)

    @cached_property
    def entries(self) -> list[Entry]:
        return [read_strategy(drinker.strategy) for drinker in self.drinkers]

    @cached_property
    def tolerances(self) -> list[Chances]:
        """Allowing for what each person has drunk."""
        found = []
        for seat, (drinker, name) in enumerate(zip(self.drinkers, self.names, strict=True)):
            if not (chances := self.limit_allowing(seat)):
                raise InputError(
                    f"{name} cannot have drunk {counted(drinker.drunk, 'shot')} with a limit of "
                    f"{self.tolerance_words[seat]}. Raise their tolerance, or correct drunk.",
                    argument="drunk",
                )
            found.append(chances)
        return found

    @cached_property
    def given_tolerances(self) -> list[Chances]:
        return [
            tolerance_chances(each.tolerance, self.most_shots, self.beers.shots_per_unit(seat))
            for seat, each in enumerate(self.drinkers)
        ]

    def limit_allowing(self, seat: int, shots: int = 0) -> Chances | None:
        """A seat's tolerance, given what it has drunk and that it could drink some shots more."""
        drinker, strength = self.drinkers[seat], self.beers.relative_strength
        # A limit on alcohol is in shots of the strongest beer, which any on offer are taken to be.
        before = drinker.drunk * (strength(seat) if counts_alcohol(drinker.tolerance) else 1)
        return self.given_tolerances[seat].at_least(math.ceil(before - NUDGE) + shots)

    @property
    def most_shots(self) -> int:
        """A tolerance beyond this is as good as none."""
        before = self.carried + max(drinker.drunk for drinker in self.drinkers)
        return min(before + sum(self.stacks) * self.most_games, NO_TOLERANCE - 1)

    @property
    def tolerance_words(self) -> list[str]:
        return [
            in_words(each.tolerance, self.given_tolerances[seat], self.beers.shots_per_unit(seat))
            + " besides their own rules for leaving" * _may_leave(each)
            for seat, each in enumerate(self.drinkers)
        ]

    def over_threshold(self, strong_shots: NDArray[Any]) -> NDArray[np.bool_]:
        """`strong_shots` is by seat first. What people drank before counts too."""
        before = [d.drunk * self.beers.relative_strength(s) for s, d in enumerate(self.drinkers)]
        drinks = (strong_shots.T + before).T * self.beers.drinks_per_shot
        return np.asarray(drinks > self.threshold + NUDGE)

    @property
    def people_are_alike(self) -> bool:
        """But for their names and stacks, so that equal stacks give them equal chances."""
        traits = [
            (vars(each) | dict.fromkeys(("name", "beers", "stack", "tolerance")), *own)
            for each, *own in zip(self.drinkers, self.tolerances, self.beers.abv, strict=True)
        ]
        return self.button is None and traits.count(traits[0]) == len(traits)

    @property
    def runs_python(self) -> bool:
        habits = any(getattr(drinker, name) for drinker in self.drinkers for name in HABITS)
        return habits or runs_python(self.entries)

    @property
    def games_per_chunk(self) -> int:
        # While every hand costs beer, a game's length follows the beer. Otherwise it is a walk.
        length = sum(self.stacks) ** (1 if self.round_shot or self.winner_shot else 2)
        return chunk_limit((4000 if self.runs_python else 200_000) // length, self.entries)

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
                "drunk": [drinker.drunk for drinker in self.drinkers],
                "button": self.button,
                "carried": self.carried,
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
        return self.tables([self.drinkers], self.entries)[0]

    def lineup(self, seat: int, drinker: Drinker) -> list[Drinker]:
        return [*self.drinkers[:seat], drinker, *self.drinkers[seat + 1 :]]

    def entries_of(self, lineups: Sequence[Sequence[Drinker]]) -> list[Entry]:
        return [
            self.entries[seat]
            if drinker is self.drinkers[seat]
            else read_strategy(drinker.strategy)
            for lineup in lineups
            for seat, drinker in enumerate(lineup)
        ]

    def tables(self, lineups: Sequence[Sequence[Drinker]], entries: list[Entry]) -> list[BarLimit]:
        """A table for each way of playing the seats. Their beer and tolerances stay the same."""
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
        rules = stakes, self.round_shot, self.winner_shot, self.button, self.carried
        return [BarLimit(seats, *rules) for seats in seated]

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
            drinker.drunk,
        )

    def play(self, chunk: Chunk) -> NDArray[np.int64]:
        """A game's cards depend on its number and the seed alone, so set-ups share them."""
        everyone, seed = 2 ** len(self.drinkers) - 1, kernel_seed(chunk.job_seed)
        rows: NDArray[np.int64] = play_games(
            [self.table()], everyone, seed, chunk.start, chunk.size
        )[0]
        return rows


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
