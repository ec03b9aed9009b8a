"""Sorting hold'em hands on the flop and the turn into clusters, by k-means."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.learning.hand_features import pattern_features
from oddslib._ext.strategies.buckets import CLUSTERS
from oddslib.cards.card_sets import distinct_boards
from oddslib.montecarlo.intervals import Floats

_SAMPLE = 60_000
_ROUNDS = 40


def hand_features() -> list[tuple[Floats, Floats]]:
    """For the flop and the turn: each pattern's features, and how many deals have it."""
    turns, weights = zip(*distinct_boards(4), strict=True)
    by_turn, turn_counts = pattern_features(turns, weights)
    flops, weights = zip(*distinct_boards(3), strict=True)
    by_flop, flop_counts = pattern_features(flops, weights, by_turn)
    # How much the turn alone will tell separates a draw from a hand that stays middling.
    by_flop[:, -1] = np.sqrt(np.maximum(by_flop[:, -1] - by_flop[:, 1] ** 2, 0))
    return [(by_flop.astype(float), flop_counts), (by_turn.astype(float), turn_counts)]


def _centres(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Weakest first."""
    from scipy.cluster.vq import kmeans2

    centres: Floats = kmeans2(points, count, _ROUNDS, 1e-5, "++", "warn", True, seed=rng)[0]
    return centres[np.argsort(centres[:, 0])]


def cluster_hands(seed: int = 0) -> dict[str, NDArray[Any]]:
    """The arrays that CardBuckets takes."""
    from scipy.cluster.vq import vq

    rng, arrays = np.random.default_rng(seed), {"merged": np.zeros((2, 256), np.uint8)}
    for row, (features, counts) in enumerate(hand_features()):
        # Strong hands play the big pots, so they deserve more of the clusters.
        weights = counts * (0.3 + features[:, 0])
        points = features[rng.choice(len(features), _SAMPLE, p=weights / weights.sum())]
        fine, coarse = (_centres(points, count, rng) for count in CLUSTERS)
        arrays["merged"][row, : len(fine)] = vq(fine, coarse)[0]
        # A pattern that no cards have repeats the last one, which compresses best.
        known = np.maximum.accumulate(np.where(counts > 0, np.arange(len(counts)), 0))
        arrays[("flop", "turn")[row]] = vq(features, fine)[0].astype(np.uint8)[known]
    return arrays
