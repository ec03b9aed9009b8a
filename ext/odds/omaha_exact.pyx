"""Exact Omaha equity. The counting of boards is explained in omaha_exact.pxd."""
cimport cython

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    Cards,
    cards_of,
    lowest_bit,
    rank_count,
    suit_count,
    suit_ranks,
)
from oddslib._ext.cards.omaha_hands cimport Hands, pop_card
from oddslib._ext.cards.vector_kernel cimport LANES_BLOCK, build_named
from oddslib._ext.odds.omaha_spot cimport OmahaSpot
from oddslib._ext.odds.outcomes cimport outcome_count
from oddslib._ext.odds.patterns cimport WITH_RANK

# ---- Known hands ----


cdef void play_filled(Showdowns s) noexcept nogil:
    s.lanes.play_boards(&s.table, &s.block, s.filled)
    s.filled = 0


cdef inline void add_class(Showdowns s, int pattern, int boards) noexcept nogil:
    cdef int i, at = s.filled
    if s.suit >= 0:
        s.with_flush[pattern] += boards
    else:
        boards -= s.with_flush[pattern]
        s.with_flush[pattern] = 0
    for i in range(5):
        s.rows[i][at] = s.cards[i]
    s.block.weights[at] = boards
    s.filled = at + (boards > 0)
    if s.filled == LANES_BLOCK:
        play_filled(s)


cdef void add_ranks(
    Showdowns s, const int* left, int place, int lowest, int copies, int pattern, int boards
) noexcept nogil:
    """Finish the board with ascending ranks, in suits that make no flush of their own."""
    cdef int rank, ways, suit = place & 3 if s.suit < 0 else s.suit ^ 1
    if place == 5:
        add_class(s, pattern, boards)
        return
    for rank in range(lowest, 13):
        if left[rank] > copies:
            ways = boards * (left[rank] - copies)
            if copies:
                ways //= copies + 1
            s.cards[place] = 4 * rank + suit
            if place == 4:
                add_class(s, WITH_RANK[pattern][rank], ways)
            else:
                add_ranks(s, left, place + 1, rank, copies + 1, WITH_RANK[pattern][rank], ways)
        copies = 0


cdef void add_suited(
    Showdowns s, const int* off_suit, unsigned in_deck, int place, int pattern, int needed
) noexcept nogil:
    cdef int rank
    if needed <= 0:
        add_ranks(s, off_suit, place, 0, 0, pattern, 1)
    while in_deck and place + max(needed, 1) <= 5:
        rank = lowest_bit(in_deck)
        in_deck &= in_deck - 1
        s.cards[place] = 4 * rank + s.suit
        add_suited(s, off_suit, in_deck, place + 1, WITH_RANK[pattern][rank], needed - 1)


@cython.final
cdef class Showdowns:
    """The kernel's working space."""

    def __cinit__(self, build):
        self.lanes = build_named(build)
        self.block.drawn, self.block.outcomes = self.rows, self.outcomes

    cdef void play_every_board(self, uint64_t gone) noexcept nogil:
        cdef const lanes_spot* table = &self.table
        cdef int[13] left, off_suit
        cdef int i, suit, needed, shown = table.board_size, live = 0
        cdef unsigned in_deck
        cdef Cards held, board = cards_of(table.board, shown)
        for i in range(13):
            left[i] = 4 - rank_count(gone, i)
        for i in range(table.known):
            held = cards_of(&table.hole[i * table.hand_size], table.hand_size)
            for suit in range(4):
                live |= (suit_count(held, suit) >= 2) << suit
        for i in range(shown):
            self.cards[i] = table.board[i]
        for suit in range(4):
            needed, in_deck = 3 - suit_count(board, suit), suit_ranks(~gone, suit)
            if live >> suit & 1 and shown + needed <= 5:
                for i in range(13):
                    off_suit[i] = left[i] - (in_deck >> i & 1)
                self.suit = suit
                add_suited(self, off_suit, in_deck, shown, 0, needed)
        for i in range(shown):
            self.cards[i] = table.board[i] & ~3 | i & 3
        self.suit = -1
        add_ranks(self, left, shown, 0, 0, 0, 1)
        play_filled(self)


# ---- Ranges ----

cdef struct Walk:
    const Hands** ranges
    int drawn, seats, outcomes
    Py_ssize_t firsts[LANES_SEATS]
    Py_ssize_t ends[LANES_SEATS]
    double* tally


cdef void add_totals(Showdowns s, Walk* walk, double weight) noexcept nogil:
    """Move what was played into the tally."""
    cdef double* row
    cdef int seat, outcome
    for seat in range(walk.seats):
        row = walk.tally + seat * (walk.outcomes + 1)
        for outcome in range(walk.outcomes):
            if s.block.pots[seat][outcome]:
                row[outcome] += weight * s.block.pots[seat][outcome]
                row[walk.outcomes] += s.block.pots[seat][outcome]
                s.block.pots[seat][outcome] = 0


cdef void play_rivers(Showdowns s, uint64_t taken, int hands) noexcept nogil:
    cdef int card
    if s.table.board_size == 5:
        s.lanes.play_hands(&s.table, &s.block, hands)
        return
    for card in range(52):
        if not taken & CARD[card].mask:
            s.table.board[4] = card
            s.lanes.play_hands(&s.table, &s.block, hands)


cdef void play_side_by_side(
    Showdowns s, const uint64_t* hands, Py_ssize_t count, uint64_t taken
) noexcept nogil:
    """From the turn on, there are too few boards to fill the lanes, so the last range does."""
    cdef uint64_t[LANES_BLOCK] free
    cdef uint64_t hand
    cdef Py_ssize_t at = 0
    cdef int i, lane, filled, size = s.table.hand_size
    while at < count:
        filled = 0
        while at < count and filled < LANES_BLOCK:
            free[filled] = hands[at]
            filled += not hands[at] & taken
            at += 1
        for lane in range(filled):
            hand = free[lane]
            for i in range(4):
                s.rows[i][lane] = pop_card(&hand)
            for i in range(4, size):
                s.rows[i][lane] = pop_card(&hand)
        if filled:
            play_rivers(s, taken, filled)


cdef void deal_from(
    Showdowns s, Walk* walk, int level, uint64_t taken, double weight
) noexcept nogil:
    if level == walk.drawn:
        s.play_every_board(taken)
        add_totals(s, walk, weight)
        return
    cdef const Hands* hands = walk.ranges[level]
    cdef uint8_t* hole = &s.table.hole[s.table.known * s.table.hand_size]
    cdef Py_ssize_t first, end, at
    cdef uint64_t hand
    cdef double deal_weight
    cdef int group, i
    for group in range(hands.groups):
        first = max(hands.starts[group], walk.firsts[level])
        end = min(hands.starts[group + 1], walk.ends[level])
        deal_weight = weight * hands.weights[group]
        if level == walk.drawn - 1 and s.table.board_size >= 4:
            play_side_by_side(s, &hands.masks[first], end - first, taken)
            add_totals(s, walk, deal_weight)
            continue
        s.table.known += 1
        for at in range(first, end):
            hand = hands.masks[at]
            if not hand & taken:
                for i in range(s.table.hand_size):
                    hole[i] = pop_card(&hand)
                deal_from(s, walk, level + 1, taken | hands.masks[at], deal_weight)
        s.table.known -= 1


def enumerate_hands(OmahaSpot spot not None, slices, build):
    """The tally of the deals that take each seat's hand from its slice, which is (first, end).

    It has a row for each seat (see outcomes.pxd). No seat may be random.
    """
    cdef Showdowns showdowns = Showdowns(build)
    cdef Walk walk
    cdef const Hands* hands
    cdef int level
    walk.ranges, walk.drawn, walk.seats = spot.ranges, spot.table.drawn, len(spot.places)
    if spot.table.random or len(slices) != walk.seats:
        raise ValueError("expected a slice for each seat, and no random hands")
    for level in range(walk.drawn):
        walk.firsts[level], walk.ends[level] = slices[spot.places[spot.table.known + level]]
        hands = spot.ranges[level]
        if not 0 <= walk.firsts[level] <= walk.ends[level] <= hands.starts[hands.groups]:
            raise ValueError("a slice is out of range")
    walk.outcomes = outcome_count(&spot.table, walk.seats)
    tally = np.zeros((walk.seats, walk.outcomes + 1))
    cdef double[:, ::1] out = tally
    showdowns.table, walk.tally = spot.table, &out[0, 0]
    with nogil:
        deal_from(showdowns, &walk, 0, spot.gone, 1)
    return tally[np.argsort(spot.places)]
