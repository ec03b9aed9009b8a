# The regrets and the average strategy of self-play over whole ranges.
#
# A step has two halves. First its parts walk against a table that does not change, and each takes
# notes. Then the notes are added, with each key left to one thread and taken in the order of the
# parts. So the sums do not depend on the number of threads.
#
# Rare keys share the rows of a coarser summary. A finer one gets rows of its own once it has been
# met often enough, and starts from a copy of those that it shared.
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.engine.games cimport RIVER, Game
from oddslib._ext.learning.pools cimport HANDS
from oddslib._ext.learning.regrets cimport Place
from oddslib._ext.strategies.situations cimport SituationIndex
from oddslib._ext.strategies.summaries cimport MOST_OPTIONS


cdef struct Note:
    Place place
    size_t first  # of its numbers, which are a row of regrets for each action
    int credit  # towards rows of its own, of which a full visit has FULL_VISIT


cdef enum:
    FULL_VISIT = 64
    # The credit of a note that has one row instead: the player's reach, for the average strategy.
    REACH = -1


@cython.final
cdef class Notes:
    cdef object table  # the RangeTable that they are for
    cdef Note* notes
    cdef float* numbers
    cdef size_t count, capacity, used, room

    # Returns `size` numbers to fill in, which stay in place until the next call.
    cdef float* take(self, Place place, int credit, int size) except NULL nogil


# A key's cells are by action and bucket. A row is padded to a whole number of vectors.
@cython.final
cdef class RangeTable:
    cdef const Game* game
    cdef int detail
    cdef int widths[RIVER + 1]
    cdef int visits_to_split[RIVER + 1]
    # How a key plays until it has rows.
    cdef float first_action[RIVER + 1][MOST_OPTIONS * HANDS]
    cdef SituationIndex index
    cdef readonly SituationIndex credits
    cdef list admitted
    cdef int64_t used
    cdef float[::1] regrets, chances, plays

    cdef Place find(self, uint64_t key) noexcept nogil
    # The chances of the actions now.
    cdef const float* current(self, Place place) noexcept nogil
    cdef void learn(
        self, uint64_t key, int64_t start, const float* update, float weight
    ) noexcept nogil
    cdef void count_play(self, Place place, const float* reach, float weight) noexcept nogil
    cdef int64_t admit(self, uint64_t key) except -2
    cdef int give_credit(self, const Note* note) except -1
