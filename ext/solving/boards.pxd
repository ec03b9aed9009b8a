# The boards that a spot can reach, each with the hands that it leaves. See walk/walk.h.
cimport cython
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport Cards
from oddslib._ext.solving.kernels cimport Arena, walk_board, walk_hand


@cython.final
cdef class Boards:
    cdef Arena arena
    cdef walk_board* boards
    cdef walk_hand* spare  # room for either player's hands
    cdef readonly int size

    cdef int fill(self, walk_board* board, const walk_board* above, Cards cards, swaps) except -1
    cdef int find_boosts(self, walk_board* board, const Cards* cards) except -1


# Reads distinct hands of two or three cards, none in the mask `board`, or raises ValueError.
cdef walk_hand* read_hands(const uint8_t[:, ::1] cards, uint64_t board, Arena arena) except NULL
# Copies the hands that a board does not block, and notes their old places. Returns their number.
cdef int hands_left(const walk_hand* hands, int count, Cards board, walk_hand* out) noexcept nogil
# Gives hands their strengths on a board of five, and sorts them from the weakest.
cdef void sort_hands(walk_hand* hands, int count, Cards board, walk_hand* spare) noexcept nogil
