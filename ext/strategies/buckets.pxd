# The card abstraction: hands that a learned strategy plays alike share a bucket.
#
# A bucket is a class of hand within a class of board. Strategy files number their rows by these
# buckets, so a change to any of them needs a new file format.
cimport cython
from libc.stdint cimport uint8_t

from oddslib._ext.engine.games cimport Game
from oddslib._ext.engine.strategy cimport View
from oddslib._ext.strategies.assessment cimport Assessor


cdef enum:
    # How finely a strategy tells cards and betting apart.
    COARSE, MEDIUM, FINE
    # Added to one of those in format 2, where the class of board is no part of a bucket. A river's
    # grades are then by the public cards alone, so they follow the order of the showdown, and the
    # top one is for hands that nothing beats.
    BY_BOARD
    # Added instead in format 3, whose summaries recall more sizes, and which grades Shrinkage's
    # starting hands by how they play.
    BY_SIZE = 6

cdef enum:
    SUIT_PATTERNS = 13
    FLOP_PATTERNS = SUIT_PATTERNS * 455 * 91
    TURN_PATTERNS = SUIT_PATTERNS * 1820 * 91


# It shares its assessor's notes, so threads cannot share it.
@cython.final
cdef class CardBuckets:
    cdef Assessor assessor
    # For hold'em: the cluster of each pattern, and by street the coarser cluster of each cluster.
    cdef const uint8_t[::1] flop_clusters, turn_clusters
    cdef const uint8_t[:, ::1] merged
    cdef bint for_holdem

    cdef int bucket(self, const View* view, int detail) noexcept nogil
    cdef int river_grade(self, const View* view, int grades) noexcept nogil


cdef int check_detail(int detail) except -1
cdef int bucket_count(const Game* game, int street, int detail) noexcept nogil
# From format 2 on: one of three classes of board, and in the three lowest bits a part of it.
cdef int board_class(const uint8_t* board, int size) noexcept nogil
# Numbers two cards on a board of three or four by their ranks, and by the suits that can matter.
cdef int pattern_of(const uint8_t* pair, const uint8_t* board, int size) noexcept nogil
