"""Sampled equity, on the vector kernel."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from oddslib._ext.odds import sampled
from oddslib.cards.kernel_builds import kernel_build
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Floats, share_stderr
from oddslib.odds.dealing import Dealing, plan_dealing
from oddslib.odds.spots import Spot

_LEAST_FOR_SHARED_DEALS = 500_000
# By the cards to come: about how much of a share's variance is the board's, for one that is the
# deal's. The best number of boards is the root of this times a deal's cost in boards.
_BOARD_VARIANCE = {5: 10, 2: 1, 1: 0.3, 0: 0}


def share_sums(pots: Tally) -> tuple[Floats, Floats]:
    """The sums of shares and of their squares, from counts of pots by how many shared them."""
    ways = np.arange(1, pots.shape[-1])
    shares = pots[..., 1:] / ways
    return shares.sum(axis=-1), (shares / ways).sum(axis=-1)


def worst_share_stderr(pots: Tally) -> float:
    return float(share_stderr(*share_sums(pots), pots.sum(axis=1)).max())


@dataclass(frozen=True)
class TrialSampler:
    """Entry [row, n] of its tally counts the first seat's pots that were shared n ways.

    There is a row `by` each "combo" of that seat or each next "card", and n = 0 counts losses.
    """

    dealing: Dealing
    by: str

    @property
    def chunk_range(self) -> tuple[int, int]:
        largest = max(1, int((1 << 21) * min(1, 2 * self.dealing.acceptance)))
        return max(1024, min(1 << 16, largest)), largest

    def stream(self, chunk: Chunk) -> sampled.TrialStream:
        return sampled.TrialStream(self.dealing.dealer, chunk.seed, kernel_build())

    def __call__(self, chunk: Chunk) -> Tally:
        return self.stream(chunk).first_seat(chunk.size, self.by)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return worst_share_stderr(tally[tally.any(axis=1)])


@dataclass(frozen=True)
class SeatSampler(TrialSampler):
    """One row per seat. Where a deal of the ranges is costly, it serves several boards."""

    by: str = "seat"
    boards: int = 1

    @classmethod
    def planned(cls, spot: Spot, trials: float) -> Self:
        dealing = plan_dealing(spot, trials)
        if len(dealing.dealer.seats) < 2 or trials < _LEAST_FOR_SHARED_DEALS:
            return cls(dealing)
        deal_cost = (6 if len(dealing.dealer.hot_cards) > 12 else 3.3) / dealing.acceptance
        boards = round(math.sqrt(deal_cost * _BOARD_VARIANCE[spot.to_come]))
        return cls(dealing, boards=min(max(boards, 1), 16))

    @property
    def chunk_range(self) -> tuple[int, int]:
        first, largest = super().chunk_range
        # The error comes from the spread between units, so it needs a few hundred of them.
        # These trials are slow enough for smaller chunks, which overshoot a precision by less.
        return (first, largest) if self.boards == 1 else (self.boards << 15, min(largest, 1 << 19))

    def __call__(self, chunk: Chunk) -> Tally:
        return self.stream(chunk).by_seat(chunk.size, self.boards)

    def pots_and_inflation(self, tally: Tally) -> tuple[Tally, Floats]:
        """The counts, and by what factor shared deals change the variance of share, win and tie."""
        pots, squares = tally[:, :-7], tally[:, -7:-4]
        products, sizes = tally[:, -4:-1], tally[:, -1:]
        if self.boards == 1:
            return pots, np.ones((3, len(pots)))
        count = pots[0].sum()
        (shares, share_squares), wins, ties = share_sums(pots), pots[:, 1], pots[:, 2:].sum(axis=1)
        means = np.array([shares, wins, ties]) / count
        between = squares.T - 2 * means * products.T + means * means * sizes.T
        within = np.array([share_squares, wins, ties]) - count * means * means
        # Until an outcome has varied, assume the worst: that a deal's boards all end alike.
        ratio = (between + self.boards) / (within + 1)
        return pots, np.clip(ratio, 1 / self.boards, self.boards)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        pots, inflation = self.pots_and_inflation(tally)
        return worst_share_stderr(pots / inflation[0, :, None])
