"""Scoring the plays that a search found, on games that the search never saw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oddslib._ext.drinking.bar_state import ALCOHOL_PER_SHOT
from oddslib.drinking.playing.trials import PlayTrial
from oddslib.drinking.setups import BarSetup, by_field
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Estimate, Floats, chance_estimate, mean_estimate


@dataclass(frozen=True)
class Scoring:
    """Samples rows of plays, each against a baseline on the same games.

    Either one seat's variants are compared with the first, or every seat of two tables is
    compared with the same seat of the first table.
    """

    plays: PlayTrial | Sequence[BarSetup]

    @property
    def _setup(self) -> BarSetup:
        return self.plays.setup if isinstance(self.plays, PlayTrial) else self.plays[0]

    @property
    def chunk_range(self) -> tuple[int, int]:
        if isinstance(self.plays, PlayTrial):
            return 200, self.plays.games_per_chunk
        return 200, max(1, min(table.games_per_chunk for table in self.plays) // len(self.plays))

    def _outcomes(self, chunk: Chunk) -> Floats:
        """Wins, shots and alcohol, each by play, seat and game."""
        if isinstance(self.plays, PlayTrial):
            return self.plays.outcomes(chunk)[:3, :, None].astype(float)
        tables = [by_field(table.play(chunk)) for table in self.plays]
        found = [[each["exit"] == 0, each["shots"], each["alcohol_drunk"]] for each in tables]
        return np.array(found, float).swapaxes(0, 1)

    def __call__(self, chunk: Chunk) -> Tally:
        wins, shots, alcohol = self._outcomes(chunk)
        strong_shots = alcohol / ALCOHOL_PER_SHOT
        over = self._setup.over_threshold(strong_shots)
        parts = np.stack([wins, wins - wins[0], shots, strong_shots, over])
        sums = np.stack([parts.sum(axis=-1), (parts * parts).sum(axis=-1)], axis=1)
        return sums.reshape(len(parts), 2, -1)

    def _differs(self) -> Floats:
        """Whether each row is another play than its baseline. If not, its gain is exactly 0."""
        if isinstance(self.plays, PlayTrial):
            return np.array([each != self.plays.variants[0] for each in self.plays.variants], float)
        tables = [table != self._setup for table in self.plays]
        return np.repeat(tables, len(self._setup.drinkers)).astype(float)

    def estimates(self, tally: Tally, games: int) -> dict[str, Estimate]:
        wins, gain, shots, alcohol, over = tally
        drinks = mean_estimate(alcohol[0], alcohol[1], games, step=1)
        return {
            "win": chance_estimate(wins[0], games),
            "gain": mean_estimate(gain[0], gain[1], games, step=self._differs()),
            "shots": mean_estimate(shots[0], shots[1], games, step=1),
            "standard_drinks": drinks.scaled(self._setup.beers.drinks_per_shot),
            "over_threshold": chance_estimate(over[0], games),
        }

    def worst_stderr(self, tally: Tally, count: int) -> float:
        found = self.estimates(tally, count)
        return float(max(found["win"].stderr.max(), found["gain"].stderr.max()))
