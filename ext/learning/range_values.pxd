# Ranges as vectors, and what the learning seat's hands are worth against them at the end of a line.
#
# Before the flop a vector runs over the starting buckets, on the flop and the turn over the hands
# of a pool, and on the river over the grades of strength, whose order decides the showdown.
cimport cython

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.learning.pools cimport HANDS


cdef struct Range:
    float weights[HANDS]  # an opponent's add up to 1
    # Each hand's share at showdown against this range, worked out when it is first needed.
    bint has_shares
    float shares[HANDS]


# How the starting buckets fare against each other.
@cython.final
cdef class Matchups:
    cdef float dealt[HANDS]  # the chance of each
    # The share of the pot that the column wins from the row, times the chance that it leaves the
    # row's cards in the deck.
    cdef const float[:, ::1] shares
    # That chance is in proportion to 1 - sum(ranks[:, row] * ranks[:, column]), with `own` added
    # for a bucket against itself.
    cdef const float[:, ::1] ranks
    cdef float own[HANDS]

    # For each bucket, the weight of a range that its cards leave.
    cdef void unblocked(self, const float* weights, float* out) noexcept nogil
    cdef void find_shares(self, Range* other, int street, int count) noexcept nogil
    # A seat's chips from the pots if nobody bets again, less what it paid, in big blinds. `share`
    # gets its share of the main pot.
    cdef void settle(
        self, const Betting* b, int seat, Range** ranges, int count, float* out, float* share
    ) noexcept nogil
