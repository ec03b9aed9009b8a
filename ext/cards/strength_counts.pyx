"""The strengths that one random hand can have on a board."""
from libc.stdint cimport uint32_t

from oddslib._ext.cards.evaluator cimport (
    FLUSH_STRENGTH,
    RANK_KEY,
    lowest_bit,
    rank_count,
    rank_strength,
    suit_count,
    suit_ranks,
    suit_with,
)


cdef inline void enter(StrengthCounts* tally, int strength, int count) noexcept nogil:
    tally.strengths[tally.size] = strength
    tally.counts[tally.size] = count
    tally.size += 1


cdef void count_strengths(StrengthCounts* tally, Cards board, uint64_t gone) noexcept nogil:
    cdef int[13] left
    cdef int suit = suit_with(board, 3), on_board = 0, cards = 0, off_suit = 0, high, low
    cdef unsigned suited = 0, flush = 0, others
    cdef uint32_t key
    if suit >= 0:
        on_board, flush = suit_count(board, suit), suit_ranks(board.mask, suit)
        suited = suit_ranks(~gone, suit)
    for high in range(13):
        left[high] = 4 - rank_count(gone, high)
        cards += left[high]
        off_suit += left[high] - (suited >> high & 1)
        if on_board >= 4:
            left[high] -= suited >> high & 1
    tally.size = 0
    tally.combos = cards * (cards - 1) // 2

    if on_board == 5:
        enter(tally, FLUSH_STRENGTH[flush], off_suit * (off_suit - 1) // 2)
    else:
        for high in range(13):
            if not left[high]:
                continue
            key = <uint32_t>board.key + RANK_KEY[high]
            others = suited if on_board == 3 and suited >> high & 1 else 0
            for low in range(high):
                if left[low]:
                    enter(
                        tally,
                        rank_strength(key + RANK_KEY[low]),
                        left[high] * left[low] - (others >> low & 1),
                    )
            if left[high] > 1:
                enter(
                    tally, rank_strength(key + RANK_KEY[high]), left[high] * (left[high] - 1) // 2
                )

    while suited:
        high = lowest_bit(suited)
        suited &= suited - 1
        if on_board >= 4:
            enter(tally, FLUSH_STRENGTH[flush | 1 << high], off_suit)
        others = suited
        while others:
            enter(tally, FLUSH_STRENGTH[flush | 1 << high | 1 << lowest_bit(others)], 1)
            others &= others - 1
    while tally.size % 16:
        enter(tally, 0, 0)
