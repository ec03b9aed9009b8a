"""How many boards give a hand each class."""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, joined, lowest_bit, read_cards
from oddslib._ext.cards.hand_classes cimport (
    CATEGORIES,
    DRAWS,
    MADE_HANDS,
    check_hands,
    draws,
    made_hand,
)
from oddslib._ext.odds.patterns cimport Patterns, count_boards


cdef void count_flops(int first, int second, uint64_t gone, int64_t* out) noexcept nogil:
    cdef Cards[52] deck
    cdef int64_t[1 << DRAWS] by_draws
    cdef Cards flop
    cdef int size = 0, a, b, c, made
    memset(by_draws, 0, sizeof(by_draws))
    for a in range(52):
        deck[size] = CARD[a]
        size += not CARD[a].mask & gone
    for a in range(size):
        for b in range(a):
            for c in range(b):
                flop = joined(joined(deck[a], deck[b]), deck[c])
                made = made_hand(first, second, flop)
                out[made] += 1
                by_draws[draws(first, second, flop, made)] += 1
    for a in range(1 << DRAWS):
        for b in range(DRAWS):
            out[MADE_HANDS + b] += by_draws[a] * (a >> b & 1)


def count_classes(const uint8_t[:, ::1] hands, board, dead):
    """For each hand, the boards that give it each made hand, each draw and each category.

    Made hands and draws are on this board, or with none on every flop. Categories are by the
    river, from high card up. A hand that holds a board card or a dead card has none.
    """
    cdef uint8_t[52] cards
    cdef uint64_t gone = 0
    cdef int size = read_cards(board, cards, 5, &gone), first, second, made, draw, group
    cdef Cards shown = cards_of(cards, size), hand
    cdef unsigned drawn
    cdef Patterns river
    cdef Py_ssize_t i
    check_hands(hands)
    read_cards(dead, cards, 52, &gone)
    if size in (1, 2):
        raise ValueError("expected no board, or three to five cards")
    result = np.zeros((hands.shape[0], MADE_HANDS + DRAWS + CATEGORIES), np.int64)
    cdef int64_t[:, ::1] out = result
    memset(&river, 0, sizeof(river))
    river.seats = 1
    with nogil:
        for i in range(hands.shape[0]):
            first, second = hands[i, 0], hands[i, 1]
            hand = joined(CARD[first], CARD[second])
            if hand.mask & gone:
                continue
            if size:
                made = made_hand(first, second, shown)
                out[i, made], drawn = 1, draws(first, second, shown, made)
                for draw in range(DRAWS):
                    out[i, MADE_HANDS + draw] = drawn >> draw & 1
            else:
                count_flops(first, second, gone | hand.mask, &out[i, 0])
            count_boards(&river, &hand, shown, gone | hand.mask)
            for group in range(river.groups):
                out[i, MADE_HANDS + DRAWS + lowest_bit(river.winners[group])] = river.boards[group]
    return result
