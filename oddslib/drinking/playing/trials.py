"""Several ways of playing one seat, tried on the same games."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.drinking.bar_limit import EndlessGame
from oddslib._ext.drinking.trials import play_side_by_side
from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.setups import BarSetup, endless_game
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.intervals import Floats


class Scores(NamedTuple):
    """Sums over games, with one entry per play."""

    games: Floats
    wins: Floats
    shots: Floats
    shots_squared: Floats
    hands: Floats


@dataclass(frozen=True)
class PlayTrial:
    """Several ways of playing one seat. Its tally is their `Scores`."""

    setup: BarSetup
    seat: int
    variants: Sequence[Drinker]
    games: int = 0

    @property
    def tables(self) -> int:
        return len(self.variants)

    @property
    def games_per_chunk(self) -> int:
        return max(1, 8 * self.setup.games_per_chunk // (self.tables + 7))

    def outcomes(self, chunk: Chunk) -> NDArray[np.int64]:
        """The seat's win, shots, alcohol and hands, each by variant and game."""
        tables, seed = self.setup.tables(self.seat, self.variants), kernel_seed(chunk.job_seed)
        try:
            return play_side_by_side(tables, self.seat, seed, chunk.start, chunk.size)
        except EndlessGame:
            raise endless_game() from None

    def __call__(self, chunk: Chunk) -> Tally:
        wins, shots, _, hands = self.outcomes(chunk)
        sums: Tally = np.sum([np.ones_like(wins), wins, shots, shots * shots, hands], axis=-1)
        return sums
