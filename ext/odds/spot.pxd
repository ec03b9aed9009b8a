# An equity question, checked once for the kernels that answer it.
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS, Cards


cdef enum:
    COMBOS = 1326


cdef struct Combo:
    uint64_t mask
    double weight
    uint8_t high, low


cdef class Spot:
    cdef readonly int seats
    cdef int board_size
    cdef uint8_t[5] board_cards
    cdef Cards board
    # The board and the dead cards. No combo holds one.
    cdef uint64_t gone
    # Each seat has at least one combo, and every weight is above zero.
    cdef Combo* combos[MAX_SEATS]
    cdef int[MAX_SEATS] sizes
    cdef tuple arguments
