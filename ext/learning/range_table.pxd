# The regrets and the average strategy of self-play over whole ranges.
#
# A key's cells are by action and bucket, and a row is padded to a whole number of vectors. A note
# has a row of regrets for each action, or for PLAYS one row: the player's reach.
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.engine.games cimport RIVER
from oddslib._ext.learning.pools cimport HANDS
from oddslib._ext.learning.regrets cimport Place, RegretTable
from oddslib._ext.strategies.summaries cimport MOST_OPTIONS


cdef enum:
    # The credit of a visit by a whole range.
    FULL_VISIT = 64


@cython.final
cdef class RangeTable(RegretTable):
    cdef int widths[RIVER + 1]
    # How a key plays until it has cells.
    cdef float first_action[RIVER + 1][MOST_OPTIONS * HANDS]
    cdef float[::1] chances, plays

    cdef Place find(self, uint64_t key) noexcept nogil
    # The chances of the actions now.
    cdef const float* current(self, Place place) noexcept nogil
    cdef void learn(
        self, uint64_t key, int64_t start, const float* update, float weight
    ) noexcept nogil
