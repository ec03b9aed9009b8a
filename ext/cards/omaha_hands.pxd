# Lists of hands of four to six cards. A hand is the `mask` of its Cards.
from libc.stdint cimport uint64_t

from oddslib._ext.cards.evaluator cimport lowest_bit


cdef enum:
    MAX_WEIGHTS = 255


# The hands from starts[g] to starts[g + 1] have weights[g]. No group is empty.
cdef struct Hands:
    uint64_t* masks
    int groups
    Py_ssize_t starts[MAX_WEIGHTS + 1]
    double weights[MAX_WEIGHTS]


cdef class HandList:
    cdef readonly int hand_size
    cdef readonly Py_ssize_t count
    cdef Hands hands
    cdef uint64_t[::1] memory
    cdef tuple arguments


cdef inline int pop_card(uint64_t* mask) noexcept nogil:
    """Take one card out of a mask that is not empty."""
    cdef int bit = lowest_bit(mask[0])
    mask[0] &= mask[0] - 1
    return 4 * (bit & 15) + (bit >> 4)
