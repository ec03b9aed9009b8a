# The hands in which every player goes all-in or folds, as the betting engine plays them.
from libc.stdint cimport int64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport Betting


cdef enum:
    MOST_PLAYERS = 9
    MOST_ENDINGS = 512


# A seat decides once at most. Its actions are 0 for folding and 1 for going all-in.
cdef struct Decision:
    int seat
    int parent, parent_action  # the decision before, or -1, and what was done there
    int following[2]  # by action: a later decision, or the bitwise complement of an ending


cdef struct Ending:
    Betting betting
    int players  # those who have not folded
    int seat_of[MAX_SEATS]
    double* table  # the payoffs for every order of their hands, or NULL if there are too many


cdef class Tree:
    cdef readonly int seats
    cdef int decision_count, ending_count
    cdef Decision[MOST_ENDINGS] decisions
    cdef Ending[MOST_ENDINGS] endings
    cdef double[MAX_SEATS] stacks, prizes
    cdef bint by_prizes
    cdef int64_t big_blind

    cdef int grow(self, const Betting* b, int parent, int action) noexcept
    cdef int tabulate(self, Ending* ending) except -1
    cdef void settle(self, const Ending* ending, const int* strengths, double* out) noexcept nogil
    # Each seat's net gain in big blinds, or its expected prize, given the strengths by seat of the
    # live hands, which are not negative. The result may point to `spare`, of MAX_SEATS values.
    cdef const double* payoffs(self, int ending, const int* strengths, double* spare) noexcept nogil
