"""The exact equity of each of the 169 starting hands against each other one."""

from functools import cache
from pathlib import Path

import numpy as np

from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_MASKS
from oddslib.montecarlo.intervals import Floats

# Each line has a hand, and its equity against each hand on the lines above.
TABLE = Path(__file__).with_name("matchups.txt")
HANDS = len(CLASS_NAMES)
COMBO_COUNTS = np.bincount(CLASS_OF_COMBO)


@cache
def equities() -> Floats:
    """The share of the pot that the row's hand wins against the column's, over all their suits."""
    table = np.full((HANDS, HANDS), 0.5)
    _heading, *lines = TABLE.read_text(encoding="utf-8").splitlines()
    for hand, line in enumerate(lines):
        table[hand, :hand] = np.array(line.split()[1:], float)
        table[:hand, hand] = 1 - table[hand, :hand]
    return table


@cache
def chances() -> Floats:
    """The chance that two players are dealt the row's hand and the column's."""
    # Every combo of a hand blocks the same number of another's, so one stands for them all.
    firsts = COMBO_MASKS[np.unique(CLASS_OF_COMBO, return_index=True)[1]]
    clear = [np.bincount(CLASS_OF_COMBO, COMBO_MASKS & first == 0) for first in firsts]
    pairs: Floats = np.array(clear, float) * COMBO_COUNTS[:, None]
    return pairs / (1326 * 1225)
