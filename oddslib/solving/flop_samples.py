"""Subsets of the flops that stand for them all, and means over such a subset with their errors."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.notation import Cards
from oddslib.montecarlo.intervals import Estimate, Floats, t_quantile
from oddslib.solving.suits import DISTINCT_FLOPS, distinct_flops

TEXTURES = {
    "suits": ("rainbow", "two-tone", "monotone"),
    "pairing": ("unpaired", "paired"),
    "high_card": ("ace high", "king or queen high", "jack or ten high", "nine high or lower"),
    "straights": ("no straight possible", "straight possible"),
}
# Fewer flops than this show too little of their spread.
_FEWEST_FOR_AN_ERROR = 3


class FlopSample(NamedTuple):
    flops: list[Cards]
    # The share of all flops that each stands for.
    weights: Floats
    # The stratum that each was drawn from, or None if these are all the flops.
    strata: NDArray[np.intp] | None


def texture_of(flop: Cards) -> tuple[int, ...]:
    """Its place in each of TEXTURES."""
    ranks = {card >> 2 for card in flop}
    ace_low = {-1 if rank == 12 else rank for rank in ranks}
    straight = len(ranks) == 3 and any(max(each) - min(each) <= 4 for each in (ranks, ace_low))
    high = sum(max(ranks) < rank for rank in (12, 10, 8))
    return 3 - len({card & 3 for card in flop}), int(len(ranks) < 3), high, int(straight)


@cache
def _flops_in_order() -> list[Cards]:
    """Flops that play alike are close together."""

    def key(flop: Cards) -> tuple[int, ...]:
        suits, paired, high, straight = texture_of(flop)
        return paired, suits == 2, high, straight, *(card >> 2 for card in flop), suits

    return sorted(combinations(range(51, -1, -1), 3), key=key)


def sample_flops(count: int, seed: int, suits_alike: bool) -> FlopSample:
    """Two flops from each stretch of the flops in order, and three from the last if need be."""
    if count == DISTINCT_FLOPS and suits_alike:
        flops, counts = zip(*distinct_flops(), strict=True)
        return FlopSample(list(flops), np.divide(counts, sum(counts)), None)
    ordered, rng = _flops_in_order(), np.random.default_rng(seed)
    strata = np.minimum(np.arange(count) // 2, count // 2 - 1)
    sizes = np.bincount(strata)
    ends = np.cumsum([0, *sizes]) * len(ordered) // count
    weights = np.diff(ends) / sizes / len(ordered)
    drawn = rng.integers(ends[strata], ends[strata + 1])
    return FlopSample([ordered[place] for place in drawn], weights[strata], strata)


def weighted_mean(values: Floats, weights: Floats, strata: NDArray[np.intp] | None) -> Estimate:
    """Of each column, over the flops in the rows. A weight of 0 leaves a flop out.

    A group cuts across the strata, so its flops count as one stratum, which errs on the safe side.
    """
    used = weights > 0
    values, shares = values[used], weights[used, None] / weights.sum()
    mean = (values * shares).sum(axis=0)
    if strata is None:
        return Estimate.exact(mean)
    strata = strata if used.all() else np.zeros(len(values), np.intp)
    parts = [((values - mean) * shares)[strata == stratum] for stratum in np.unique(strata)]
    if len(values) < _FEWEST_FOR_AN_ERROR:
        return Estimate(mean, *np.full((3, len(mean)), np.nan))
    stderr = np.sqrt(sum(len(part) * part.var(axis=0, ddof=1) for part in parts))
    margin = stderr * t_quantile(0.975, len(values) - len(parts))
    return Estimate(mean, stderr, mean - margin, mean + margin)
