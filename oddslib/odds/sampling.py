"""Sampled equity, on the vector kernel."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddslib._ext.odds import sampled
from oddslib.cards.kernel_builds import kernel_build
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Estimate, Floats, chance_estimate, share_stderr
from oddslib.odds.dealing import Dealing, plan_dealing
from oddslib.odds.games import AnySpot
from oddslib.odds.shares import Shares, worth_sums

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
    Where trials are related, the rows end in the sums over units that sampled.pyx describes.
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

    def shares(self, tally: Tally) -> Shares:
        pots, inflation = self._pots_and_inflation(tally)
        return Shares.of_sample(pots, pots.sum(axis=1), inflation)

    def chances(self, tally: Tally, counts: Tally, trials: int) -> Estimate:
        """Each row's share of the trials, of which it has `counts`."""
        if not self.dealing.in_clusters:
            return chance_estimate(counts, trials)
        of_units = tally.T[-3:]
        return chance_estimate(counts, trials, self._inflation(counts, counts, trials, of_units))

    def worst_stderr(self, tally: Tally, count: int) -> float:
        pots, inflation = self._pots_and_inflation(tally)
        return worst_share_stderr((pots / inflation[0, :, None])[pots.any(axis=1)])

    def _pots_and_inflation(self, tally: Tally) -> tuple[Tally, Floats]:
        if self.boards == 1 and not self.dealing.in_clusters:
            return tally, np.ones((1, len(tally)))
        pots, units = tally[:, : -sampled.UNIT_COLUMNS], tally.T[-sampled.UNIT_COLUMNS :]
        sums, counts = worth_sums(pots), np.maximum(pots.sum(axis=1), 1)
        squares, products = units[0::2], units[1::2]
        of_units = squares[: len(sums)], products[: len(sums)], squares[-2]
        return pots, self._inflation(sums, worth_sums(pots, 2), counts, of_units)

    def _inflation(self, sums: Floats, squares: Floats, count: Any, of_units: Any) -> Floats:
        """By what factor related trials change the variance of a mean.

        Over the independent units, `of_units` sums their totals squared, their totals times their
        sizes, and their sizes squared.
        """
        means, (unit_squares, products, sizes) = sums / count, of_units
        between = unit_squares - 2 * means * products + means * means * sizes
        within = squares - count * means * means
        least = 1 if self.dealing.in_clusters else 1 / self.boards
        most = np.maximum(sizes / count, 1) if self.dealing.in_clusters else self.boards
        # Until an outcome has varied, assume the worst: that related trials all end alike.
        factors: Floats = np.clip((between + most) / (within + 1), least, most)
        return factors


def seat_sampler(spot: AnySpot, trials: float) -> TrialSampler:
    """Where a deal of the ranges is costly, it serves several boards."""
    dealing = plan_dealing(spot, trials)
    boards = round(math.sqrt(dealing.cost * _BOARD_VARIANCE[spot.to_come]))
    most = 1 if trials < _LEAST_FOR_SHARED_DEALS else 16
    return TrialSampler(dealing, "seat", min(max(boards, 1), most))
