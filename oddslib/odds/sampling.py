"""Sampled equity, on the vector kernel."""

import math
from dataclasses import dataclass

import numpy as np

from oddslib._ext.odds import sampled
from oddslib.cards.kernel_builds import kernel_build
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Floats, share_stderr
from oddslib.odds.dealing import Dealing, plan_dealing
from oddslib.odds.games import AnySpot
from oddslib.odds.shares import worth_sums

_LEAST_FOR_SHARED_DEALS = 500_000
# By the cards to come: about how much of a share's variance is the board's, for one that is the
# deal's. The best number of boards is the root of this times a deal's cost in boards.
_BOARD_VARIANCE = {5: 10, 2: 1, 1: 0.3, 0: 0}


def worst_share_stderr(pots: Tally) -> float:
    return float(share_stderr(worth_sums(pots)[0], worth_sums(pots, 2)[0], pots.sum(axis=1)).max())


@dataclass(frozen=True)
class TrialSampler:
    """Its tally counts trials by their outcome.

    There is a row `by` each "seat", or the first seat has one for each "combo" or next "card".
    """

    dealing: Dealing
    by: str
    # How many boards each deal of the ranges serves.
    boards: int = 1

    @property
    def chunk_range(self) -> tuple[int, int]:
        largest = max(1, int((1 << 21) * min(1, 2 * self.dealing.acceptance)))
        if self.dealing.in_clusters:
            # A chunk cuts its last cluster short, so it must be far larger than one.
            return self.boards << 13, self.boards * max(1 << 13, largest >> 3)
        if self.boards > 1:
            # The error comes from the spread between units, so it needs a few hundred of them.
            # These trials are slow enough for smaller chunks, which overshoot a precision by less.
            return self.boards << 15, min(largest, 1 << 19)
        return max(1024, min(1 << 16, largest)), largest

    def __call__(self, chunk: Chunk) -> Tally:
        stream = sampled.TrialStream(self.dealing.dealer, chunk.seed, kernel_build())
        if self.dealing.in_clusters:
            return stream.in_clusters(chunk.size, self.boards, self.by)
        if self.by == "seat":
            return stream.by_seat(chunk.size, self.boards)
        return stream.first_seat(chunk.size, self.by)

    def pots_and_inflation(self, tally: Tally) -> tuple[Tally, Floats]:
        """The counts, and by what factor related trials change the variances.

        The factors have a row for each worth, and a last one for the row's share of the trials.
        Independent trials have one row for all the worths.
        """
        if self.boards == 1 and not self.dealing.in_clusters:
            return tally, np.ones((2, len(tally)))
        pots, units = np.hsplit(tally, [-sampled.UNIT_COLUMNS])
        counts = pots.sum(axis=1)
        total = counts[0] if self.by == "seat" else counts.sum()
        sums = np.vstack([worth_sums(pots), counts])
        wholes = np.vstack([*[np.maximum(counts, 1)] * (len(sums) - 1), np.full(len(pots), total)])
        kept = [*range(len(sums) - 1), 5]
        squares, products = units.T[:6][kept], units.T[6:12][kept]
        sizes = np.vstack([*[squares[-1]] * (len(sums) - 1), units[:, -1]])
        means = sums / wholes
        between = squares - 2 * means * products + means * means * sizes
        within = np.vstack([worth_sums(pots, 2), counts]) - wholes * means * means
        least, most = (
            (1, np.maximum(sizes / wholes, 1))
            if self.dealing.in_clusters
            else (1 / self.boards, self.boards)
        )
        # Until an outcome has varied, assume the worst: that related trials all end alike.
        return pots, np.clip((between + most) / (within + 1), least, most)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        pots, inflation = self.pots_and_inflation(tally)
        return worst_share_stderr((pots / inflation[0, :, None])[pots.any(axis=1)])


def seat_sampler(spot: AnySpot, trials: float) -> TrialSampler:
    """Where a deal of the ranges is costly, it serves several boards."""
    dealing = plan_dealing(spot, trials)
    boards = round(math.sqrt(dealing.cost * _BOARD_VARIANCE[spot.to_come]))
    most = 1 if trials < _LEAST_FOR_SHARED_DEALS else 16
    return TrialSampler(dealing, "seat", min(max(boards, 1), most))
