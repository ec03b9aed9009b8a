# The regrets and the average strategy of Monte Carlo CFR.
#
# A step has two halves. First its parts walk their deals against a table that does not change, and
# each writes down its updates. Then the updates are added, with each situation left to one thread
# and taken in the order of the parts. So the sums do not depend on the number of threads.
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from oddslib._ext.engine.games cimport Game
from oddslib._ext.strategies.situations cimport SituationIndex


# The updates from one visit to a situation by some deals. They are regrets as `rows_regrets` writes
# them, or else the cell of each action taken, counted from the start of the situation's rows.
cdef struct Visit:
    uint64_t situation
    int64_t start  # of its rows, or -1 while it has none
    size_t first_word
    int deals, actions
    bint has_regrets


@cython.final
cdef class Updates:
    cdef object table  # the RegretTable that they are for
    cdef Visit* visits
    cdef uint32_t* words
    cdef size_t visit_count, visit_capacity, word_count, word_capacity

    # Returns the words to fill in, which stay in place until the next call.
    cdef uint32_t* add_visit(
        self, uint64_t situation, int64_t start, int deals, int actions, bint has_regrets
    ) except NULL nogil


# A situation has a row for each bucket, as rows/rows.h describes it.
@cython.final
cdef class RegretTable:
    cdef const Game* game
    cdef readonly int detail
    cdef SituationIndex index
    cdef list admitted
    cdef int64_t used
    cdef float[::1] regrets
    cdef double[::1] plays

    cdef int64_t admit(self, uint64_t situation) except -2
    cdef void add_visit(
        self, const Visit* visit, const uint32_t* words, float regret_weight, double play_weight
    ) noexcept nogil
