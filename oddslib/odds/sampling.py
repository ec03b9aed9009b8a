"""Sampled equity, on the vector kernel."""

import os
from dataclasses import dataclass

import numpy as np

from oddslib._ext import kernel
from oddslib._ext import spot as native
from oddslib.errors import choice
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Floats, share_stderr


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
    """Entry [seat, n] of its tally counts the seat's pots that were shared n ways."""

    spot: native.Spot
    chunk_range = (1 << 16, 1 << 21)

    def __call__(self, chunk: Chunk) -> Tally:
        return kernel.sample_showdowns(self.spot, chunk.seed, chunk.size, kernel_build())

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(share_stderr(*share_sums(tally), count).max())
