# What each outcome of a showdown is worth to a seat. Outcomes are numbered as in lanes.h.
from oddslib._ext.cards.vector_kernel cimport LANES_LOW_STEP, LANES_OUTCOMES, lanes_spot


# The share of the pot; winning it all; winning part; and the share that each half gives.
cdef enum:
    WORTH_SHARE, WORTH_WIN, WORTH_TIE, WORTH_HIGH, WORTH_LOW, WORTHS

# In units of WHOLE_POT.
cdef int WORTH[LANES_OUTCOMES][WORTHS]


cdef inline int outcome_count(const lanes_spot* spot, int seats) noexcept nogil:
    return LANES_OUTCOMES if spot.low_ranks else seats + 1


cdef inline int worth_count(int outcomes) noexcept nogil:
    return WORTHS if outcomes > LANES_LOW_STEP else WORTH_HIGH
