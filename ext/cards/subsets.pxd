# Subsets, numbered in colex order: by their largest member, then the next, and so on.
# A set of cards is often held as bits, with bit n for card n.
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport lowest_bit


cdef int CHOOSE[53][7]


cdef inline int pair_index(int low, int high) noexcept nogil:
    return CHOOSE[high][2] + low


cdef inline int triple_index(int a, int b, int c) noexcept nogil:
    return CHOOSE[c][3] + CHOOSE[b][2] + a


cdef inline int subset_index(uint64_t bits) noexcept nogil:
    """The number of a set of six members at most."""
    cdef int index = 0, size = 0
    while bits:
        size += 1
        index += CHOOSE[lowest_bit(bits)][size]
        bits &= bits - 1
    return index


cdef inline uint64_t bits_of(const uint8_t* cards, int count) noexcept nogil:
    cdef uint64_t bits = 0
    cdef int i
    for i in range(count):
        bits |= 1ULL << cards[i]
    return bits


cdef inline int members(uint64_t bits, uint8_t* out) noexcept nogil:
    """List the members in ascending order, and return their number."""
    cdef int size = 0
    while bits:
        out[size] = lowest_bit(bits)
        size += 1
        bits &= bits - 1
    return size


cdef inline void leave_one_out(const int* chosen, int size, int* indexes) noexcept nogil:
    """Number the subsets of an ascending list that lack its first entry, its second, and so on."""
    cdef int i, index = 0
    for i in range(1, size):
        index += CHOOSE[chosen[i]][i]
    indexes[0] = index
    for i in range(1, size):
        index += CHOOSE[chosen[i - 1]][i] - CHOOSE[chosen[i]][i]
        indexes[i] = index


cdef inline bint next_subset(int* chosen, int size, int total) noexcept nogil:
    """Step an ascending list to the next. False after the last, which leaves it at the first."""
    cdef int i
    for i in range(size):
        chosen[i] += 1
        if chosen[i] < (chosen[i + 1] if i + 1 < size else total):
            return True
        chosen[i] = i
    return False
