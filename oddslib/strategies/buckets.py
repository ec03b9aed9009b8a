"""How strategies judge their cards: the presets' assessor, and the learned strategies' buckets."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.buckets import CardBuckets
from oddslib._ext.strategies.skilled import SkilledAssessor
from oddslib.cards.starting_order import percentiles
from oddslib.engine.games import GAMES
from oddslib.shrinkage.policies import policy_for

# Strategy files number their rows by these clusters, so they are a part of that format.
CLUSTERS_FILE = Path(__file__).with_name("card_clusters.npz")
# Self-play adds BY_SIZE to its detail, which marks format 3.
COARSE, MEDIUM, FINE, BY_SIZE = 0, 1, 2, 6


@cache
def card_clusters() -> list[NDArray[Any]]:
    with np.load(CLUSTERS_FILE) as arrays:
        return [arrays[name] for name in ("flop", "turn", "merged")]


def new_assessor(game: str) -> Assessor:
    if GAMES[game].has_discards:
        return SkilledAssessor(percentiles(), policy_for(2))
    return Assessor(percentiles())


def new_buckets(game: str, assessor: Assessor) -> CardBuckets:
    return CardBuckets(assessor, *([] if GAMES[game].has_discards else card_clusters()))
