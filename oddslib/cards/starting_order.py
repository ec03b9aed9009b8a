"""The 169 starting hands, by their equity against three random hands.

Three opponents give the order that players expect: against one, weak aces rank above suited
connectors that play far better. `make tables` rebuilds the file.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_INDEX

TABLE = Path(__file__).with_name("starting_order.txt")


@cache
def starting_order() -> dict[str, float]:
    """Each class's equity, best first."""
    rows = (line.split() for line in TABLE.read_text().splitlines() if not line.startswith("#"))
    return {name: float(equity) for name, equity in rows}


@cache
def share_above() -> NDArray[np.float64]:
    """For each class, the share of all combos that rank above the middle of it."""
    order = [CLASS_NAMES.index(name) for name in starting_order()]
    sizes = np.bincount(CLASS_OF_COMBO)[order]
    above = np.empty(169)
    above[order] = (sizes.cumsum() - sizes / 2) / 1326
    return above


def percentiles() -> NDArray[np.float64]:
    """By two cards, the share of all combos that they rank above."""
    by_cards: NDArray[np.float64] = 1 - share_above()[CLASS_OF_COMBO[COMBO_INDEX]]
    return by_cards
