# What each outcome of a showdown is worth to a seat. Outcomes are numbered as in lanes.h.
#
# Every tally of showdowns has a column for each outcome. In an exact one those are weighted, and a
# last column counts the showdowns.
from oddslib._ext.cards.vector_kernel cimport LANES_OUTCOMES, lanes_spot


cdef enum:
    # A pot in these units splits evenly among any number of seats up to ten.
    WHOLE_POT = 2520
    # The share of the pot; winning it all; winning part; and the share that each half gives.
    WORTHS = 5

# In units of WHOLE_POT.
cdef int WORTH[LANES_OUTCOMES][WORTHS]


cdef inline int outcome_count(const lanes_spot* spot, int seats) noexcept nogil:
    return LANES_OUTCOMES if spot.low_ranks else seats + 1
