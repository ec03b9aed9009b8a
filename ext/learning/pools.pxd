# Whole ranges on a sampled board, each starting hand stood for by one of its kind.
#
# The learning seat has one pool and its opponents another, or each hand would meet itself too
# often. The hands avoid the board but not each other, so after the flop the learner takes no
# account of the cards that one player's hand denies to another.
cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t

from oddslib._ext.engine.games cimport RIVER, Game
from oddslib._ext.engine.strategy cimport Discarder, View
from oddslib._ext.strategies.buckets cimport CardBuckets


cdef enum:
    # The most buckets on one board, rounded up to whole vectors.
    HANDS = 176


cdef struct Pool:
    uint64_t cards[HANDS]  # as dealt
    uint8_t bucket[RIVER + 1][HANDS]  # by street
    # An unbiased estimate of how much likelier than most the board makes the hand's kind.
    float weight[HANDS]
    int16_t strength[HANDS]


@cython.final
cdef class PoolDealer:
    cdef Pool pools[2]  # the learning seat's, and its opponents'
    cdef int board[RIVER + 1]  # its class on each street
    cdef const Game* game
    cdef int detail, seats
    cdef CardBuckets buckets
    cdef Discarder discarder
    # Hands after any first discard, in the order of their buckets, and where each bucket starts.
    cdef const uint8_t[:, ::1] bank
    cdef const int32_t[::1] starts

    cdef int fill(self, uint64_t seed) except -1 nogil
    cdef int fill_pool(self, Pool* pool, const uint8_t* board, View* view) except -1 nogil
