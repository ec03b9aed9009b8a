"""Several ways of playing, tried on the same games."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from oddslib.drinking.searches import Search, Trial
from oddslib.drinking.setups import BarSetup, GamesByField, play_side_by_side
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Estimate, Floats, chance_estimate, mean_estimate

Way = TypeVar("Way")


class Scores(NamedTuple):
    """Sums over games, with an entry for each set-up and each of its seats that is scored."""

    games: Floats
    wins: Floats
    # Wins less those of the same seat in the first set-up, and the games in which they differ.
    gains: Floats
    changes: Floats
    shots: Floats
    shots_squared: Floats
    strong_shots: Floats
    strong_shots_squared: Floats
    over: Floats
    hands: Floats


@dataclass(frozen=True)
class PlayTrial:
    """Set-ups that differ only in how people play. Its tally is the `Scores` of some seats."""

    setups: Sequence[BarSetup]
    seats: Sequence[int]

    @property
    def chunk_range(self) -> tuple[int, int]:
        alone = min(setup.games_per_chunk for setup in self.setups)
        return 200, max(1, 8 * alone // (len(self.setups) + 7))

    def played(self, games: int) -> Search[Scores]:
        return Scores(*(yield Trial(self, games, len(self.setups))))

    def outcomes(self, chunk: Chunk) -> GamesByField:
        """Each field by set-up, scored seat and game."""
        games = self.setups[0].by_field(play_side_by_side(self.setups, self.seats, chunk))
        return {name: each[list(self.seats)].transpose(2, 0, 1) for name, each in games.items()}

    def __call__(self, chunk: Chunk) -> Tally:
        return self.sums(self.outcomes(chunk))

    def sums(self, games: GamesByField) -> Tally:
        wins, shots, strong = games["win"].astype(float), games["shots"], games["strong_shots"]
        gains = wins - wins[0]
        parts = [np.ones_like(wins), wins, gains, gains**2, shots, shots**2, strong, strong**2]
        sums: Tally = np.sum([*parts, games["over"], games["hands"]], axis=-1)
        return sums.reshape(len(sums), -1)

    def estimates(self, tally: Tally, games: int) -> dict[str, Estimate]:
        sums = Scores(*tally[: len(Scores._fields)])
        # A set-up that is the same as the first gains exactly nothing.
        differs = np.repeat([each != self.setups[0] for each in self.setups], len(self.seats))
        drinks = mean_estimate(sums.strong_shots, sums.strong_shots_squared, games, step=1)
        return {
            "win": chance_estimate(sums.wins, games),
            "gain": mean_estimate(sums.gains, sums.changes, games, step=differs),
            "shots": mean_estimate(sums.shots, sums.shots_squared, games, step=1),
            "standard_drinks": drinks.scaled(self.setups[0].beers.drinks_per_shot),
            "over_threshold": chance_estimate(sums.over, games),
        }

    def worst_stderr(self, tally: Tally, count: int) -> float:
        found = self.estimates(tally, count)
        return float(max(found["win"].stderr.max(), found["gain"].stderr.max()))


def race(
    ways: Sequence[Way],
    games: int,
    scores: Callable[[list[Way], int], Search[Scores]],
    values: Callable[[list[Way], Scores], Floats],
) -> Search[list[tuple[int, float]]]:
    """Rank ways of playing on the same games, dropping the worst two thirds after each round.

    `scores` plays some of them for a number of games in all. The result has each one's index and
    its gain over the first, which stays to the end.
    """
    rounds = max(1, math.ceil(math.log(len(ways) / 2, 3)))
    alive, totals = list(range(len(ways))), np.zeros((len(Scores._fields), len(ways)))
    ranking: list[tuple[int, float]] = []
    for _ in range(rounds):
        running = [ways[at] for at in alive]
        totals[:, alive] += yield from scores(running, games // rounds)
        found = values(running, Scores(*totals[:, alive]))
        latest = [(alive[n], float(found[n] - found[0])) for n in np.argsort(-found, kind="stable")]
        ranking = latest + [each for each in ranking if each[0] not in alive]
        alive = sorted({0, *(at for at, _ in latest[: math.ceil(len(alive) / 3)])})
    return ranking
