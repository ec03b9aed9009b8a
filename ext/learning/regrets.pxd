# The regrets and the average strategy of a learner. Each learner derives a table from this one,
# which lays out the cells of a key and does the arithmetic on them.
#
# A step has two halves. First its parts walk against a table that does not change, and each takes
# notes. Then the notes are added, with each key left to one thread and taken in the order of the
# parts. So the sums do not depend on the number of threads.
#
# Rare keys share the cells of a coarser summary. A finer one gets cells of its own once it has been
# met often enough, and starts from a copy of those that it shared. So the table is as fine as the
# training can afford, and no line is played at random for long.
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.engine.games cimport RIVER, Game
from oddslib._ext.strategies.situations cimport SituationIndex


cdef struct Place:
    uint64_t key
    # The finest summary of the key that has cells, or else the coarsest, and the one before it.
    uint64_t summary, finer
    int64_t start  # of those cells, or -1


cdef struct Note:
    Place place
    size_t first  # of its numbers
    int size
    int credit  # towards cells of its own for the finer summary, or PLAYS

cdef enum:
    # The credit of a note that is for the average strategy, and not for the regrets.
    PLAYS = -1


@cython.final
cdef class Notes:
    cdef RegretTable table
    cdef Note* notes
    cdef float* numbers
    cdef size_t count, capacity, used, room

    # Returns `size` numbers to fill in, which stay in place until the next call.
    cdef float* take(self, Place place, int credit, int size) except NULL nogil


cdef class RegretTable:
    cdef const Game* game
    cdef int detail
    cdef int64_t credit_to_split[RIVER + 1]
    cdef SituationIndex index, credits
    cdef object keys, play_counts
    cdef int64_t used
    cdef float[::1] regrets

    cdef int64_t admit(self, uint64_t key) except -2
    cdef int give_credit(self, const Note* note) except -1

    # A derived table defines these, and `by_bucket`.
    cdef int cell_count(self, uint64_t key) noexcept
    cdef void add_note(
        self, const Note* note, const float* numbers, float regret_weight, double play_weight
    ) noexcept nogil
    # Called once the regrets of a key have been set, and not added to.
    cdef void refresh(self, uint64_t key, int64_t start) noexcept


cdef inline void try_summary(Place* place, SituationIndex index, uint64_t summary) noexcept nogil:
    """Call it with ever coarser summaries, while `place.start` is negative."""
    place.finer, place.summary, place.start = place.summary, summary, index.find(summary)
