"""The 16,432 four-card starting hands, by their equity against three random hands.

`make tables` rebuilds the file.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.card_sets import suit_classes
from oddslib.cards.notation import card_text

TABLE = Path(__file__).with_name("omaha_order.txt")


def starting_hand_names() -> list[str]:
    """One hand for each set of those that differ only by their suits, in the table's order."""
    return [card_text(hand[::-1]) for hand in suit_classes(4).cards.tolist()]


@cache
def share_above(hi_lo: bool) -> NDArray[np.float64]:
    """For each hand in colex order, the share of all hands that rank above the middle of it."""
    _, sizes, row_of = suit_classes(4)
    order = np.argsort(-np.loadtxt(TABLE, usecols=1 + hi_lo), kind="stable")
    above = np.empty(len(order))
    above[order] = (sizes[order].cumsum() - sizes[order] / 2) / len(row_of)
    # The best hand is in every range, however tight.
    above[order[0]] = 0
    return above[row_of]
