"""What each outcome of a showdown is worth."""
import numpy as np

from oddslib._ext.odds.spot cimport WHOLE_POT


cdef void fill_worth() noexcept:
    cdef int outcome, high_ways, low_ways, high, low
    for outcome in range(LANES_OUTCOMES):
        # With no low at the table there are -1 ways, and the high takes it all.
        high_ways, low_ways = outcome % LANES_LOW_STEP, outcome // LANES_LOW_STEP - 1
        high = WHOLE_POT // (1 + (low_ways >= 0)) // high_ways if high_ways else 0
        low = WHOLE_POT // 2 // low_ways if low_ways > 0 else 0
        WORTH[outcome][WORTH_SHARE] = high + low
        WORTH[outcome][WORTH_WIN] = WHOLE_POT * (high + low == WHOLE_POT)
        WORTH[outcome][WORTH_TIE] = WHOLE_POT * (0 < high + low < WHOLE_POT)
        WORTH[outcome][WORTH_HIGH], WORTH[outcome][WORTH_LOW] = high, low


fill_worth()


def outcome_worths(int outcomes):
    """For a tally of this many outcomes, a row each of their shares, wins and ties.

    Where the pot is split, two more rows have the shares that the high and the low give.
    """
    if not 1 <= outcomes <= LANES_OUTCOMES:
        raise ValueError("the number of outcomes is out of range")
    return np.array(WORTH)[:outcomes, : worth_count(outcomes)].T / WHOLE_POT
