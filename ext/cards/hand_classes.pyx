"""Made hands and draws. The interface is in hand_classes.pxd."""
from libc.stdint cimport uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    cards_of,
    joined,
    lowest_bit,
    read_cards,
    strength,
    suit_count,
    suit_ranks,
)

from oddslib._ext.cards.evaluator import CATEGORY_FLOORS as _FLOORS


cdef extern from *:
    int leading_zeros "__builtin_clz"(unsigned) noexcept nogil


cdef enum:
    ACE = 12
    # Categories count up from high card.
    THREE_CATEGORY = 3
    STRAIGHT_CATEGORY = 4
    FOUR_CATEGORY = 7

for _category, _floor in enumerate(_FLOORS):
    for _strength in range(<int>_floor, STRENGTHS):
        CATEGORY[_strength] = _category


# The ranks that some cards hold at least once, twice, three times and four times.
cdef struct Copies:
    unsigned one, two, three, four


cdef inline Copies copies_of(uint64_t mask) noexcept nogil:
    cdef unsigned a = suit_ranks(mask, 0), b = suit_ranks(mask, 1)
    cdef unsigned c = suit_ranks(mask, 2), d = suit_ranks(mask, 3)
    cdef Copies ranks
    ranks.one, ranks.two = a | b | c | d, a & b | c & d | (a | b) & (c | d)
    ranks.three, ranks.four = a & b & (c | d) | c & d & (a | b), a & b & c & d
    return ranks


cdef inline int size_of(Cards cards) noexcept nogil:
    return ((cards.key >> 32) * 0x1111 >> 12) & 15


cdef inline bint several(unsigned bits) noexcept nogil:
    return bits & (bits - 1) != 0


cdef int made_hand(int first, int second, Cards board) noexcept nogil:
    cdef Cards held = joined(board, joined(CARD[first], CARD[second]))
    cdef int value = strength(held), category = CATEGORY[value]
    cdef unsigned hole = 1 << (first >> 2) | 1 << (second >> 2), pairs, own, higher
    cdef bint pocket_pair = first >> 2 == second >> 2
    cdef Copies shown = copies_of(board.mask), every = copies_of(held.mask)
    if size_of(board) == 5 and value == strength(board):
        return PLAYING_THE_BOARD
    if category >= STRAIGHT_CATEGORY and not shown.four:
        return CATEGORIES - 1 - category
    if category == THREE_CATEGORY and not shown.three:
        return SET if pocket_pair else TRIPS
    # A third pair does not play, and neither does any pair beside four of a kind.
    pairs = every.two & ~every.three
    if several(pairs & (pairs - 1)):
        pairs &= pairs - 1
    own = 0 if category == FOUR_CATEGORY else pairs & hole
    if not own:
        return ACE_HIGH if hole >> ACE else NO_PAIR
    if several(own):
        return TWO_PAIR
    higher = shown.one & ~(2 * own - 1)
    if pocket_pair and higher == shown.one:
        return UNDERPAIR
    if not higher:
        return OVERPAIR if pocket_pair else TOP_PAIR
    if several(higher):
        return WEAK_PAIR
    return POCKET_PAIR_BELOW_TOP if pocket_pair else SECOND_PAIR


cdef inline unsigned flush_draws(int card, Cards board, Cards held) noexcept nogil:
    cdef int suit = card & 3, count = suit_count(held, suit), best
    if count == 4:
        best = 31 - leading_zeros(suit_ranks(~board.mask, suit))
        return FLUSH_DRAW | NUT_FLUSH_DRAW * (suit_ranks(held.mask, suit) >> best & 1)
    return BACKDOOR_FLUSH_DRAW if count == 3 and size_of(board) == 3 else 0


cdef inline unsigned with_low_ace(unsigned ranks) noexcept nogil:
    return ranks << 1 | ranks >> ACE


cdef inline unsigned straights(unsigned ranks) noexcept nogil:
    ranks = with_low_ace(ranks)
    return ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4


cdef inline unsigned completing(unsigned ranks) noexcept nogil:
    """The ranks that make a run of five with four of these."""
    cdef unsigned r = with_low_ace(ranks)
    cdef unsigned below = r << 1 & r << 2, above = r >> 1 & r >> 2
    cdef unsigned found = below & (r << 3 & (r << 4 | r >> 1) | above)
    found |= above & r >> 3 & (r >> 4 | r << 1)
    return (found >> 1 | (found & 1) << ACE) & 0x1FFF


cdef inline unsigned straight_draw(unsigned held, unsigned shown) noexcept nogil:
    cdef unsigned candidates = completing(held), outs = 0, rank, ours, theirs, four_in_a_row
    while candidates:
        rank = 1 << lowest_bit(candidates)
        candidates ^= rank
        ours, theirs = straights(held | rank), straights(shown | rank)
        # An out must give a higher straight than the board's own.
        if ours & ~theirs > theirs:
            outs |= rank
    if not several(outs):
        return GUTSHOT if outs else 0
    held, outs = with_low_ace(held), with_low_ace(outs)
    four_in_a_row = held >> 1 & held >> 2 & held >> 3 & held >> 4
    return OPEN_ENDER if four_in_a_row & outs & outs >> 5 else DOUBLE_GUTSHOT


cdef unsigned draws(int first, int second, Cards board, int made) noexcept nogil:
    cdef Cards held = joined(board, joined(CARD[first], CARD[second]))
    cdef unsigned found = 0, straight, shown = copies_of(board.mask).one
    if size_of(board) == 5:
        return 0
    if made > FLUSH:
        found = flush_draws(first, board, held) | flush_draws(second, board, held)
    if made > STRAIGHT:
        straight = straight_draw(copies_of(held.mask).one, shown)
        found |= straight | (COMBO_DRAW if straight and found & FLUSH_DRAW else 0)
    if (made == ACE_HIGH or made == NO_PAIR) and not shown >> (min(first, second) >> 2):
        found |= TWO_OVERCARDS
    return found


cdef int check_hands(const uint8_t[:, ::1] hands) except -1:
    cdef Py_ssize_t i
    if hands is None or hands.shape[1] != 2:
        raise ValueError("expected rows of two cards")
    for i in range(hands.shape[0]):
        if max(hands[i, 0], hands[i, 1]) >= 52 or hands[i, 0] == hands[i, 1]:
            raise ValueError("a card is out of range or repeated")
    return 0


def classify(const uint8_t[:, ::1] hands, board, int improving_on=-1):
    """Each hand's made hand and draws, or MADE_HANDS and 0 if it shares a card with the board.

    The draws are those that would improve on each hand, or on the made hand `improving_on`.
    """
    cdef uint8_t[5] cards
    cdef uint64_t used = 0
    cdef int size = read_cards(board, cards, 5, &used), first, second, made
    cdef Cards shown = cards_of(cards, size)
    cdef Py_ssize_t i
    check_hands(hands)
    if size < 3:
        raise ValueError("expected a board of three to five cards")
    result = np.zeros((2, hands.shape[0]), np.uint8)
    cdef uint8_t[:, ::1] out = result
    for i in range(hands.shape[0]):
        first, second = hands[i, 0], hands[i, 1]
        if (CARD[first].mask | CARD[second].mask) & used:
            out[0, i] = MADE_HANDS
        else:
            out[0, i] = made = made_hand(first, second, shown)
            out[1, i] = draws(first, second, shown, made if improving_on < 0 else improving_on)
    return result[0], result[1]
