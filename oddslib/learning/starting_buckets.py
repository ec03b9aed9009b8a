"""How the buckets of starting hands fare against each other, and which cards they deny."""

import math

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.learning.range_starts import blur_rows
from oddslib._ext.learning.range_values import BUCKETS, Matchups
from oddslib.cards.combos import CLASS_OF_COMBO, COMBO_INDEX
from oddslib.montecarlo.chunks import Tally
from oddslib.odds import matchups

# Two hands clash about this often for each card that they are expected to share. Five cards often
# share several at once.
_CLASHES = {2: 1, 5: 0.6}


class StartingBuckets:
    """From some hands and the bucket of each. Hold'em has a table of equities, and Shrinkage's are
    counted from the showdowns of the pools as the training goes on."""

    def __init__(self, hands: NDArray[np.uint8], kinds: NDArray[np.intp]) -> None:
        self._is_counted = hands.shape[1] > 2
        sizes, held = np.bincount(kinds, minlength=BUCKETS), np.zeros((13, BUCKETS))
        np.add.at(held, (hands // 4, kinds[:, None]), 1)
        # The formula holds only up to a pair.
        ranks = np.minimum(held / np.maximum(sizes, 1), 2) * math.sqrt(_CLASHES[hands.shape[1]] / 4)
        # A hold'em hand's own combo has both of its cards, and so is taken out twice.
        own = (not self._is_counted) / np.maximum(sizes, 1)
        self._clear = 1 - sum(np.outer(row, row) for row in ranks) + np.diag(own)
        self._shares = np.zeros((BUCKETS, BUCKETS), np.float32)
        self.matchups = Matchups(sizes, self._shares, ranks.astype(np.float32), own)
        if not self._is_counted:
            firsts = hands[np.unique(kinds, return_index=True)[1]]
            order, count = CLASS_OF_COMBO[COMBO_INDEX[firsts[:, 0], firsts[:, 1]]], len(firsts)
            equities = matchups.equities().T[np.ix_(order, order)]
            self._shares[:count, :count] = self._clear[:count, :count] * equities

    def first_showdowns(self) -> Tally:
        """Half pots won by the column from the row, and half pots played."""
        return np.ones((2, BUCKETS, BUCKETS)) * [[[1]], [[2]]] if self._is_counted else np.zeros(0)

    def showdowns(
        self, cards: NDArray[np.uint64], weights: NDArray[np.float32], strengths: NDArray[np.int16]
    ) -> Tally:
        """Those between two pools."""
        if not self._is_counted:
            return np.zeros(0)
        pairs = np.outer(*weights) * (cards[0][:, None] & cards[1] == 0)
        won = pairs * (np.sign(strengths[1] - strengths[0][:, None]) + 1)
        return np.array([won + (2 * pairs - won).T, 2 * (pairs + pairs.T)])

    def learn_from(self, showdowns: Tally) -> None:
        if self._is_counted:
            blur_rows((sums := showdowns.astype(np.float32)).reshape(-1))
            self._shares[:] = self._clear * sums[0] / sums[1]
