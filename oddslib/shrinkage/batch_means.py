"""Pot shares and their errors from batches of deals, which may be weighted or linked in a chain.

A kernel gives a row for each batch, as ext/shrinkage/dealer.pxd describes. Batches are as good as
independent, so each mean is a ratio of two sums with the usual error.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Tally
from oddslib.montecarlo.intervals import Estimate, Floats, share_estimate


def tally_of(batches: Floats) -> Tally:
    """Each column's sum, and the sums of its squares and of its products with the weight."""
    return np.array([(batches * by).sum(axis=0) for by in (1, batches, batches[:, -1:])])


def effective_deals(tally: Tally) -> float:
    """How many even deals the weighted ones are worth."""
    return float(tally[0, -1] ** 2 / tally[0, -2]) if tally[0, -2] else 0


class Means(NamedTuple):
    value: Floats
    # What one of `deals` independent deals would vary by, to give the same error.
    variance: Floats
    deals: float

    @classmethod
    def of(cls, tally: Tally) -> Self:
        if not (deals := effective_deals(tally)):
            raise InputError("No deal gave every player a hand. Ask for more trials.")
        sums, squares, products = tally[:, :-2]
        weight, mean = tally[0, -1], sums / tally[0, -1]
        spread = squares - 2 * mean * products + mean**2 * tally[1, -1]
        return cls(mean, spread.clip(0) / weight**2 * deals, deals)

    def shares(self, columns: Any, shift: Floats | float = 0) -> Estimate:
        mean = (self.value[columns] + shift).clip(0, 1)
        squares = (self.variance[columns] + mean**2) * self.deals
        return share_estimate(mean * self.deals, squares, self.deals)
