# The regrets and the average strategy of Monte Carlo CFR.
#
# A step has two halves. First its parts walk their deals against a table that does not change, and
# each writes down its updates. Then the updates are added, with each situation left to one thread
# and taken in the order of the parts. So the sums do not depend on the number of threads.
#
# Rare situations share the rows of a coarser summary. Each finer summary gets rows of its own once
# it has been met often enough, and starts from a copy of those that it shared. So the table is as
# fine as the training can afford, and no line is played at random for long.
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from oddslib._ext.engine.games cimport Game
from oddslib._ext.strategies.situations cimport SituationIndex


# Where the rows for a situation are.
cdef struct Place:
    uint64_t situation
    int64_t start  # -1 while no summary of it has rows
    int level  # of the summary that has them


# The updates from one visit to a situation by some deals. They are regrets as `rows_regrets` writes
# them, or else the cell of each action taken, counted from the start of the situation's rows.
cdef struct Visit:
    Place place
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
        self, const Place* place, int deals, int actions, bint has_regrets
    ) except NULL nogil


# A situation has a row for each bucket, as rows/rows.h describes it.
@cython.final
cdef class RegretTable:
    cdef const Game* game
    cdef readonly int detail
    cdef SituationIndex index
    # How often the summaries that are not yet the finest have been learned from.
    cdef readonly SituationIndex visits
    cdef int visits_to_split
    cdef list admitted
    cdef int64_t used
    cdef float[::1] regrets
    cdef double[::1] plays

    cdef Place find(self, uint64_t situation) noexcept nogil
    cdef int buckets(self, uint64_t situation) noexcept
    cdef int64_t admit(self, uint64_t summary) except -2
    cdef int count_visit(self, const Visit* visit) except -1
    cdef void add_visit(
        self, const Visit* visit, const uint32_t* words, float regret_weight, double play_weight
    ) noexcept nogil
