# The strengths that one random hand can have on a board, counted by ranks and not one by one.
from libc.stdint cimport int16_t, uint64_t

from oddslib._ext.cards.evaluator cimport Cards


cdef enum:
    # 91 pairs of ranks, 45 pairs and 10 single cards of a flush suit, and padding.
    MOST_STRENGTHS = 160


cdef struct StrengthCounts:
    int size  # a multiple of 16
    int combos
    int16_t strengths[MOST_STRENGTHS]
    int16_t counts[MOST_STRENGTHS]


# `board` has three to five cards, and `gone` includes them.
cdef void count_strengths(StrengthCounts* tally, Cards board, uint64_t gone) noexcept nogil


cdef inline int half_pots(const StrengthCounts* tally, int16_t strength) noexcept nogil:
    """Two for each combo that this strength beats, and one for each that it ties."""
    cdef int16_t total = 0
    cdef int i
    for i in range(tally.size):
        total += tally.counts[i] * (
            <int16_t>(strength > tally.strengths[i]) + <int16_t>(strength >= tally.strengths[i])
        )
    return total


cdef inline int combos_below(const StrengthCounts* tally, int16_t strength) noexcept nogil:
    cdef int16_t total = 0
    cdef int i
    for i in range(tally.size):
        total += tally.counts[i] * <int16_t>(strength > tally.strengths[i])
    return total


cdef inline double share_against(double beaten, double matched, int opponents) noexcept nogil:
    """The pot share against independent hands, given the chances to beat and to match one."""
    cdef double total = 1, power = 1
    for _ in range(opponents):
        power *= beaten
        total = total * matched + power
    return total / (opponents + 1)
