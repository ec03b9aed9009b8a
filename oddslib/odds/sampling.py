"""Sampled equity, on the vector kernel."""

import os
from dataclasses import dataclass

import numpy as np

from oddslib._ext import kernel
from oddslib.errors import choice
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Floats, share_stderr
from oddslib.odds.dealing import Dealing


def kernel_build() -> str:
    """The fastest build that this processor runs, unless ODDSLIB_KERNEL names another."""
    return choice(
        "ODDSLIB_KERNEL", os.environ.get("ODDSLIB_KERNEL") or kernel.BUILDS[0], kernel.BUILDS
    )


def share_sums(pots: Tally) -> tuple[Floats, Floats]:
    """The sums of shares and of their squares, from counts of pots by how many shared them."""
    ways = np.arange(1, pots.shape[-1])
    shares = pots[..., 1:] / ways
    return shares.sum(axis=-1), (shares / ways).sum(axis=-1)


@dataclass(frozen=True)
class ShowdownSampler:
    """Entry [row, n] of its tally counts pots shared n ways, with n = 0 for those lost.

    A row is a seat, or `by` "combo" or "card" the first seat's pots with that combo or next card.
    """

    dealing: Dealing
    by: str = "seat"

    @property
    def chunk_range(self) -> tuple[int, int]:
        largest = max(1, int((1 << 21) * min(1, 2 * self.dealing.acceptance)))
        return max(1024, min(1 << 16, largest)), largest

    def __call__(self, chunk: Chunk) -> Tally:
        dealer = self.dealing.dealer
        return kernel.sample_showdowns(dealer, chunk.seed, chunk.size, kernel_build(), self.by)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        seen = tally if self.by == "seat" else tally[tally.any(axis=1)]
        return float(share_stderr(*share_sums(seen), seen.sum(axis=1)).max())
