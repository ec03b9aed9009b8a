"""How many boards give a hand each class."""
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    FLUSH_STRENGTH,
    RANK_KEY,
    Cards,
    cards_of,
    joined,
    lowest_bit,
    popcount,
    rank_count,
    rank_strength,
    read_cards,
    suit_count,
    suit_ranks,
)
from oddslib._ext.cards.hand_classes cimport (
    CATEGORIES,
    CATEGORY,
    DRAWS,
    MADE_HANDS,
    check_hands,
    draws,
    made_hand,
)
from oddslib._ext.cards.subsets cimport CHOOSE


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


cdef void add_ranks(
    const int* left, int lowest, int to_come, uint32_t key, int64_t boards, int64_t* out
) noexcept nogil:
    """Count each way to finish with ranks from `lowest` up, as if there were no flushes."""
    cdef int rank, copies
    if not to_come:
        out[CATEGORY[rank_strength(key)]] += boards
        return
    for rank in range(lowest, 13):
        for copies in range(1, min(left[rank], to_come) + 1):
            add_ranks(
                left, rank + 1, to_come - copies, key + copies * RANK_KEY[rank],
                boards * CHOOSE[left[rank]][copies], out,
            )


cdef struct Suit:
    int off_suit[13]  # cards of each rank in the deck, in the other suits
    int off_suit_total


cdef void add_flushes(
    const Suit* suit, unsigned held, unsigned in_deck, int to_come, uint32_t key, int64_t* out
) noexcept nogil:
    """Move the boards that make this flush. Seven cards with a flush hold nothing better."""
    cdef int rank
    if FLUSH_STRENGTH[held]:
        out[CATEGORY[FLUSH_STRENGTH[held]]] += CHOOSE[suit.off_suit_total][to_come]
        add_ranks(suit.off_suit, 0, to_come, key, -1, out)
    while to_come and in_deck:
        rank = lowest_bit(in_deck)
        in_deck &= in_deck - 1
        add_flushes(suit, held | 1 << rank, in_deck, to_come - 1, key + RANK_KEY[rank], out)


cdef void count_rivers(Cards held, uint64_t gone, int to_come, int64_t* out) noexcept nogil:
    cdef int[13] left
    cdef Suit others
    cdef unsigned in_deck
    cdef int rank, suit
    for rank in range(13):
        left[rank] = 4 - rank_count(gone, rank)
    add_ranks(left, 0, to_come, <uint32_t>held.key, 1, out)
    for suit in range(4):
        if suit_count(held, suit) + to_come < 5:
            continue
        in_deck = suit_ranks(~gone, suit)
        for rank in range(13):
            others.off_suit[rank] = left[rank] - (in_deck >> rank & 1)
        others.off_suit_total = 52 - popcount(gone) - popcount(in_deck)
        add_flushes(&others, suit_ranks(held.mask, suit), in_deck, to_come, <uint32_t>held.key, out)


def count_classes(const uint8_t[:, ::1] hands, board, dead):
    """For each hand, the boards that give it each made hand, each draw and each category.

    Made hands and draws are on this board, or with none on every flop. Categories are by the
    river, from high card up. A hand that holds a board card or a dead card has none.
    """
    cdef uint8_t[52] cards
    cdef uint64_t gone = 0
    cdef int size = read_cards(board, cards, 5, &gone), first, second, made, draw
    cdef Cards shown = cards_of(cards, size), hand
    cdef unsigned drawn
    cdef Py_ssize_t i
    check_hands(hands)
    read_cards(dead, cards, 52, &gone)
    if size in (1, 2):
        raise ValueError("expected no board, or three to five cards")
    result = np.zeros((hands.shape[0], MADE_HANDS + DRAWS + CATEGORIES), np.int64)
    cdef int64_t[:, ::1] out = result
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
            count_rivers(
                joined(shown, hand), gone | hand.mask, 5 - size, &out[i, MADE_HANDS + DRAWS]
            )
    return result
