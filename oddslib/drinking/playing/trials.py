"""Several ways of playing, tried on the same games."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from oddslib._ext.drinking.bar_limit import BarLimit
from oddslib._ext.drinking.games import play_games
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.setups import BarSetup, GamesByField, by_field
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.intervals import Estimate, Floats, chance_estimate, mean_estimate


class Scores(NamedTuple):
    """Sums over games, with an entry for each line-up and each of its seats that is scored."""

    games: Floats
    wins: Floats
    # Wins less those of the same seat in the first line-up, and the games in which they differ.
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
    """Its tally is `Scores`. A search plays its `games`, and an executor may also sample it."""

    setup: BarSetup
    seats: Sequence[int]
    lineups: Sequence[Sequence[Drinker]]
    games: int = 0

    def __post_init__(self) -> None:
        # Only the job's own thread knows the folder that a file's name is relative to.
        vars(self)["entries"] = self.setup.entries_of(self.lineups)

    @classmethod
    def of_seat(
        cls, setup: BarSetup, seat: int, variants: Sequence[Drinker], games: int = 0
    ) -> Self:
        return cls(setup, [seat], [setup.lineup(seat, each) for each in variants], games)

    @property
    def tables(self) -> int:
        return len(self.lineups)

    @property
    def chunk_range(self) -> tuple[int, int]:
        return 200, max(1, 8 * self.setup.games_per_chunk // (self.tables + 7))

    def built(self) -> list[BarLimit]:
        return self.setup.tables(self.lineups, vars(self)["entries"])

    def outcomes(self, chunk: Chunk) -> GamesByField:
        """Each field by line-up, scored seat and game."""
        tables, watched = self.built(), sum(1 << seat for seat in self.seats)
        seed = kernel_seed(chunk.job_seed)
        games = by_field(play_games(tables, watched, seed, chunk.start, chunk.size))
        games["over"] = self.setup.over_threshold(games["strong_shots"])
        return {name: each[list(self.seats)].transpose(2, 0, 1) for name, each in games.items()}

    def __call__(self, chunk: Chunk) -> Tally:
        return self.sums(self.outcomes(chunk))

    def sums(self, games: GamesByField) -> Tally:
        wins, shots, strong = games["win"].astype(float), games["shots"], games["strong_shots"]
        gains = wins - wins[0]
        parts = [np.ones_like(wins), wins, gains, gains**2, shots, shots**2, strong, strong**2]
        sums: Tally = np.sum([*parts, games["over"], games["hands"]], axis=-1)
        return sums.reshape(len(sums), -1)

    @property
    def differs(self) -> list[bool]:
        """From the first line-up. One that does not gains exactly nothing."""
        return [list(each) != list(self.lineups[0]) for each in self.lineups for _ in self.seats]

    def estimates(self, tally: Tally, games: int) -> dict[str, Estimate]:
        sums = Scores(*tally)
        drinks = mean_estimate(sums.strong_shots, sums.strong_shots_squared, games, step=1)
        return {
            "win": chance_estimate(sums.wins, games),
            "gain": mean_estimate(
                sums.gains, sums.changes, games, step=np.array(self.differs, float)
            ),
            "shots": mean_estimate(sums.shots, sums.shots_squared, games, step=1),
            "standard_drinks": drinks.scaled(self.setup.beers.drinks_per_shot),
            "over_threshold": chance_estimate(sums.over, games),
        }

    def worst_stderr(self, tally: Tally, count: int) -> float:
        found = self.estimates(tally, count)
        return float(max(found["win"].stderr.max(), found["gain"].stderr.max()))
