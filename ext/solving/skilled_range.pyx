"""The pairs that a Shrinkage discard policy is left with on a board."""
from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport read_cards
from oddslib._ext.cards.subsets cimport bits_of, next_subset, subset_index
from oddslib._ext.shrinkage.discard_policy cimport (
    Policy,
    Pool,
    flop_choice,
    lane_of,
    options,
    set_flop,
    skip,
    turn_choice,
)


def deals_by_discard(Policy policy not None, board):
    """By the higher and lower card kept and the turn's discard: how many deals end so, in ratio.

    The board has four or five cards, in the order that they came.
    """
    cdef uint8_t[5] shown
    cdef uint64_t used = 0, keep, fifths
    cdef int[4] kept = [0, 1, 2, 3]
    cdef int[3] three, cards
    cdef int i, second, third, size = read_cards(board, shown, 5, &used)
    cdef unsigned on_flop, on_turn
    cdef int64_t deals
    cdef Pool pool
    if size < 4:
        raise ValueError("expected a board of four or five cards")
    cdef uint64_t unseen = ((1ULL << 52) - 1) ^ bits_of(shown, size)
    result = np.zeros((52, 52, 52), np.int64)
    cdef int64_t[:, :, ::1] out = result
    set_flop(&pool, shown)
    policy.fill_pool(&pool, unseen)
    while True:
        keep = deals = 0
        for i in range(4):
            keep |= 1ULL << pool.cards[kept[i]]
        i = subset_index(keep)
        fifths = (policy.thrown_for[i, 0] | policy.thrown_for[i, 1]) & unseen
        while fifths:
            # Any tie at the three discards divides this evenly.
            deals += 12 * 12 * 6 // options(policy.deal[subset_index(keep | fifths & -fifths)])
            fifths &= fifths - 1
        on_flop = flop_choice(&pool, kept[0], kept[1], kept[2], kept[3])
        for second in range(4):
            if not on_flop >> second & 1:
                continue
            for i in range(3):
                three[i] = kept[skip(i, second)]
                cards[i] = pool.cards[three[i]]
            on_turn = turn_choice(&pool, three[0], three[1], three[2], lane_of(shown[3]))
            for third in range(3):
                out[cards[skip(1, third)], cards[skip(0, third)], cards[third]] += (
                    (on_turn >> third & 1) * deals // (options(on_flop) * options(on_turn))
                )
        if not next_subset(kept, 4, pool.size):
            return result
