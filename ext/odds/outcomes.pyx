"""What each outcome of a showdown is worth."""
import numpy as np

from oddslib._ext.cards.vector_kernel cimport LANES_LOW_STEP


cdef void fill_worth() noexcept:
    cdef int outcome, high_ways, low_ways, high, low, share
    for outcome in range(LANES_OUTCOMES):
        # With no low at the table there are -1 ways, and the high takes it all.
        high_ways, low_ways = outcome % LANES_LOW_STEP, outcome // LANES_LOW_STEP - 1
        high = WHOLE_POT // (1 + (low_ways >= 0)) // high_ways if high_ways else 0
        low = WHOLE_POT // 2 // low_ways if low_ways > 0 else 0
        share = high + low
        WORTH[outcome][:] = [
            share, WHOLE_POT * (share == WHOLE_POT), WHOLE_POT * (0 < share < WHOLE_POT), high, low
        ]


fill_worth()
POT_UNITS = WHOLE_POT
# A row for each worth, and a column for each outcome.
OUTCOME_WORTHS = np.array(WORTH, float).T.copy()
