"""Card removal between whole ranges."""

import numpy as np

from oddslib.cards.combos import COMBOS
from oddslib.montecarlo.intervals import Floats

# For each card, the 51 combos that hold it.
_HOLDING = np.array([np.flatnonzero((card == COMBOS).any(axis=1)) for card in range(52)])


def unblocked_reach(reach: Floats) -> Floats:
    """For each of COMBOS, which are the last axis, the total of those that share no card with it.

    >>> int(unblocked_reach(np.ones(1326))[0])
    1225
    """
    by_card = reach[..., _HOLDING].sum(axis=-1)
    total = reach.sum(axis=-1, keepdims=True)
    left = total - by_card[..., COMBOS[:, 0]] - by_card[..., COMBOS[:, 1]] + reach
    # What is left of a total that cancels is only rounding.
    return np.where(left > 1e-14 * total, left, 0.0)
