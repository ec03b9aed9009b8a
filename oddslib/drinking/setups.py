"""One set-up of Bar Limit: who plays, under which house rules, and playing its games."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.drinking.bar_limit import MAX_CARRIED, BarLimit
from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT, FIELDS
from oddslib._ext.drinking.drinkers import MAX_SHOTS, NO_TOLERANCE
from oddslib._ext.drinking.games import play_games
from oddslib._ext.engine.betting import LIMITS
from oddslib.drinking.alcohol import NUDGE
from oddslib.drinking.assumptions import by_player
from oddslib.drinking.beers import Beers, one_if_alike
from oddslib.drinking.habits import HABITS, guarded_habit, has_habits
from oddslib.drinking.options import DEFAULTS, BarTable
from oddslib.drinking.people import TARGET_WORDS, Drinker, share_in_words
from oddslib.drinking.quantities import CAUSES
from oddslib.drinking.seating import player_names, read_seat, seat_people
from oddslib.drinking.tactics import Tactics
from oddslib.drinking.tolerances import Chances, counts_alcohol, in_words, tolerance_chances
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

# By seat and game: the FIELDS, "shots", "win", "over" the threshold, and as "strong_shots" the
# alcohol that was drunk, in shots of the strongest beer at the table.
GamesByField = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class BarSetup:
    """The sequences are by seat."""

    drinkers: Sequence[Drinker]
    # Read once, as only the job's own thread knows the folder that a file's name is relative to.
    entries: Sequence[Entry] = field(compare=False)
    beers: Beers
    # They allow for what each person has drunk. One beyond `most_shots` is as good as none.
    tolerances: Sequence[Chances]
    tolerance_words: Sequence[str]
    most_shots: int
    limit: str
    bet: int
    round_shot: bool
    winner_shot: bool
    threshold: float
    minutes_per_hand: float
    button: int | None
    carried: int
    # Where games start at the end of a hand, the arguments of `BarLimit.start_by_assigning`.
    first_offer: tuple[int, Sequence[int], bool] | None = None

    @classmethod
    def read(cls, players: Any, table: Mapping[str, Any], most_games: int = 1) -> Self:
        """`most_games` is how many games' beer one player could drink, where drink carries over."""
        given = with_defaults(BarTable, DEFAULTS, table)
        drinkers = seat_people(Drinker, players, given, GAMES["holdem"].most_seats)
        names, beers = player_names(drinkers), Beers.read(drinkers, given)
        if HEAVIEST in names:
            raise InputError(
                f"Results have rows of their own named {HEAVIEST!r}. Change the name.",
                argument="name",
            )
        carried = whole_number("carried", given["carried"], 0, MAX_CARRIED)
        before = carried + max(drinker.drunk for drinker in drinkers)
        most_shots = min(before + sum(beers.stacks) * most_games, NO_TOLERANCE - 1)
        tolerances, words = [], []
        for seat, drinker in enumerate(drinkers):
            Tactics.read(drinker.tactics).check_seat(seat, len(drinkers))
            units = beers.shots_per_unit(seat)
            chances = tolerance_chances(drinker.tolerance, most_shots, units)
            besides = " besides their own rules for leaving" * _may_leave(drinker)
            words.append(in_words(drinker.tolerance, chances, units) + besides)
            if not (possible := chances.at_least(used_of_limit(drinker, beers.strengths[seat]))):
                raise InputError(
                    f"{names[seat]} cannot have drunk {counted(drinker.drunk, 'shot')} with a "
                    f"limit of {words[seat]}. Raise their tolerance, or correct drunk.",
                    argument="drunk",
                )
            tolerances.append(possible)
        setup = cls(
            drinkers,
            [read_strategy(drinker.strategy) for drinker in drinkers],
            beers,
            tolerances,
            words,
            most_shots,
            spelled("limit", given["limit"], LIMITS),
            whole_number("bet", given["bet"], 1, MAX_SHOTS),
            switch("round_shot", given["round_shot"]),
            switch("winner_shot", given["winner_shot"]),
            real_number("threshold", given["threshold"], 0),
            real_number("minutes_per_hand", given["minutes_per_hand"], 0.01, 1440),
            None if given["button"] is None else read_seat("button", given["button"], names),
            carried,
        )
        check_entries(setup.entries, "holdem", setup.limit)
        setup.table()
        return setup

    def with_drinkers(self, by_seat: Mapping[int, Drinker]) -> Self:
        """With other ways of playing some seats. Their beer and tolerances stay the same."""
        drinkers, entries = list(self.drinkers), list(self.entries)
        for seat, drinker in by_seat.items():
            drinkers[seat], entries[seat] = drinker, read_strategy(drinker.strategy)
        return replace(self, drinkers=drinkers, entries=entries)

    def with_smaller_shots(self, shot_oz: float) -> Self:
        """What is brought, what has been drunk, limits and tactics are the same amounts of beer."""
        factor = self.beers.shot_oz / shot_oz

        def scaled(drinker: Drinker) -> Drinker:
            tactics = str(Tactics.read(drinker.tactics).scaled(factor))
            return replace(drinker, drunk=int(drinker.drunk * factor + NUDGE), tactics=tactics)

        return replace(
            self,
            drinkers=[scaled(drinker) for drinker in self.drinkers],
            beers=replace(self.beers, shot_oz=shot_oz),
            tolerances=[chances.scaled(factor) for chances in self.tolerances],
            carried=int(self.carried * factor + NUDGE),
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

    def over_threshold(self, strong_shots: NDArray[Any]) -> NDArray[np.bool_]:
        """`strong_shots` is by seat first. What people drank before counts too."""
        before = np.multiply([drinker.drunk for drinker in self.drinkers], self.beers.strengths)
        drinks = (strong_shots.T + before).T * self.beers.drinks_per_shot
        return np.asarray(drinks > self.threshold + NUDGE)

    @property
    def seats_are_alike(self) -> bool:
        """So that their chances are equal. A user's own habit may single one out."""
        unseen = dict.fromkeys(("name", "beers", "stack", "tolerance", "abv", "can_oz", "can_ml"))
        seats = zip(self.drinkers, self.tolerances, self.beers.abv, self.stacks, strict=True)
        traits = [(vars(each) | unseen, *own) for each, *own in seats]
        alike = traits.count(traits[0]) == len(traits)
        return alike and self.button is None and not has_habits(self.drinkers[0])

    @property
    def runs_python(self) -> bool:
        return any(map(has_habits, self.drinkers)) or runs_python(self.entries)

    @property
    def games_per_chunk(self) -> int:
        # While every hand costs beer, a game's length follows the beer. Otherwise it is a walk.
        length = sum(self.stacks) ** (1 if self.round_shot or self.winner_shot else 2)
        return chunk_limit((4000 if self.runs_python else 200_000) // length, self.entries)

    @property
    def record(self) -> dict[str, Any]:
        """The rules and assumptions, for a result's `attrs`."""
        assumed = {name: [getattr(d, name) for d in self.drinkers] for name in _ASSUMED}
        habits = list(map(_play_in_words, self.drinkers, self.entries))
        return {
            "rules": {
                "game": "bar limit",
                "limit": self.limit,
                "bet": self.bet,
                "can_oz": one_if_alike(self.beers.can_oz),
                "shot_oz": self.beers.shot_oz,
                "abv": one_if_alike(self.beers.abv),
                "round_shot": self.round_shot,
                "winner_shot": self.winner_shot,
                "stacks": self.stacks,
                "drunk": [drinker.drunk for drinker in self.drinkers],
                "button": self.button,
                "carried": self.carried,
            },
            "assumptions": {**assumed, "minutes_per_hand": self.minutes_per_hand},
            **by_player(self.names, limits=self.tolerance_words, habits=habits),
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
        return _tables([self])[0]

    def _table(self, players: Iterator[Player], gambler: Player) -> BarLimit:
        seats = [
            (
                self.stacks[seat],
                self.tolerances[seat],
                drinker.assign_share,
                drinker.target,
                drinker.bet_mistakes * self.beers.drinks_per_shot,
                next(players),
                [guarded_habit(name, habit, getattr(drinker, habit)) for habit in HABITS],
                self.beers.strengths[seat],
                counts_alcohol(drinker.tolerance),
                drinker.tactics and (Tactics.read(drinker.tactics).compiled(), gambler),
                drinker.drunk,
            )
            for seat, (drinker, name) in enumerate(zip(self.drinkers, self.names, strict=True))
        ]
        stakes = Stakes(self.limit, self.bet, 2 * self.bet, MAX_RAISES, False)
        table = BarLimit(
            seats, stakes, self.round_shot, self.winner_shot, self.button, self.carried
        )
        if self.first_offer:
            table.start_by_assigning(*self.first_offer)
        return table

    def play(self, chunk: Chunk) -> NDArray[np.int64]:
        """The FIELDS by game and seat."""
        rows: NDArray[np.int64] = play_side_by_side([self], range(len(self.drinkers)), chunk)[0]
        return rows

    def by_field(self, rows: NDArray[np.int64]) -> GamesByField:
        games = dict(zip(FIELDS, rows.T, strict=True))
        strong_shots = games["alcohol_drunk"] / ALCOHOL_PER_SHOT
        return games | {
            "shots": np.sum([games[cause] for cause in CAUSES], axis=0),
            "strong_shots": strong_shots,
            "over": self.over_threshold(strong_shots),
            "win": games["exit"] == 0,
        }


def _tables(setups: Sequence[BarSetup]) -> list[BarLimit]:
    # Players that are seated together share what they have worked out about the cards.
    entries = [read_strategy(_GAMBLER), *(entry for setup in setups for entry in setup.entries)]
    players = iter(seat_players(entries, "holdem")[0])
    gambler = next(players)
    return [setup._table(players, gambler) for setup in setups]


def play_side_by_side(
    setups: Sequence[BarSetup], watched: Sequence[int], chunk: Chunk
) -> NDArray[np.int64]:
    """The FIELDS by set-up, game and seat. A game stops once the `watched` seats are out.

    Its cards depend on its number and the seed alone, so all set-ups share them.
    """
    mask = sum(1 << seat for seat in watched)
    return play_games(_tables(setups), mask, kernel_seed(chunk.job_seed), chunk.start, chunk.size)


def used_of_limit(drinker: Drinker, strength: float) -> int:
    """A limit on alcohol is in shots of the strongest beer, which any on offer are taken to be."""
    return math.ceil(drinker.drunk * (strength if counts_alcohol(drinker.tolerance) else 1) - NUDGE)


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
