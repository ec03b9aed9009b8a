"""The ranges of a local best response. Its interface is explained in held_ranges.pxd."""
from libc.stdint cimport INT16_MAX, int16_t
from libc.string cimport memcpy, memset

from oddslib._ext.cards.evaluator cimport Cards, cards_of, joined, pair_strength, popcount
from oddslib._ext.cards.subsets cimport bits_of, members
from oddslib._ext.engine.strategy cimport show_cards, throw_card
from oddslib._ext.montecarlo.rng cimport draw_cards, mixed_bits

cdef enum:
    # On the turn these are all the rivers. On the flop, nearly every card comes twice.
    RUNOUTS = 48
    SLOTS = 2 * MOST_HELD

cdef struct Runouts:
    int count
    Cards boards[RUNOUTS]
    uint64_t bits[RUNOUTS]


cdef int fill_deck(uint8_t* deck, uint64_t gone) noexcept nogil:
    return members(~gone & ((1ULL << 52) - 1), deck)


cdef void add_hand(
    Held* held, const uint8_t* cards, int count, double believed, double real
) noexcept nogil:
    cdef int at = held.size
    memset(held.hands[at], 0, 5)
    memcpy(held.hands[at], cards, count)
    held.bits[at], held.believed[at], held.real[at] = bits_of(cards, count), believed, real
    held.group_of[at] = held.example[at] = at
    held.size = held.groups = at + 1


cdef void fill_range(
    Held* held, const uint8_t* dealt, int count, uint64_t board, uint64_t unseen,
    int believed, int real, Rng* rng,
) noexcept nogil:
    cdef uint8_t[52] deck
    cdef uint8_t[5] cards
    cdef int i, j, left = fill_deck(deck, board)
    held.size = 0
    add_hand(held, dealt, count, not believed, 1)
    if not believed:
        for i in range(left):
            for j in range(i):
                cards[0], cards[1] = deck[i], deck[j]
                if bits_of(cards, 2) != held.bits[0]:
                    add_hand(held, cards, 2, 1, not bits_of(cards, 2) & unseen)
        return
    for i in range(1, believed + real):
        if i == believed + 1:
            left = fill_deck(deck, board | unseen)
        draw_cards(cards, count, deck, left, rng)
        add_hand(held, cards, count, i <= believed, i > believed)


cdef int move_on(
    const Held* held, const double* reach, Held* moved, View* view, Discarder discarder, int thrown
) except -1 nogil:
    cdef int street = view.betting.round, dealt = view.game.hole_size, hand, index
    cdef int before = view.game.held[street - 1] if street else dealt
    cdef uint64_t board = bits_of(view.board, view.board_size)
    cdef double chance
    moved.size = 0
    for hand in range(held.size):
        chance = reach[held.group_of[hand]]
        if not chance or held.bits[hand] & board:
            continue
        show_cards(view, held.hands[hand], before)
        if before > view.game.held[street]:
            index = 0
            if hand or thrown < 0:
                index = discarder.choose(view)
            else:
                while view.cards[index] != thrown:
                    index += 1
            throw_card(view, index)
        add_hand(moved, view.cards, dealt, held.believed[hand] * chance, held.real[hand] * chance)
    return 0


cdef int group_hands(Held* held, View* view, Strategy strategy) except -1 nogil:
    cdef int16_t[SLOTS] slots
    cdef uint64_t[MOST_HELD] keys
    cdef uint64_t key
    cdef int hand, slot
    if strategy is None:
        return 0
    memset(slots, 255, sizeof(slots))
    held.groups = 0
    for hand in range(held.size):
        show_cards(view, held.hands[hand], view.game.held[view.betting.round])
        key = strategy.cards_key(view)
        slot = mixed_bits(key) % SLOTS
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = (slot + 1) % SLOTS
        if slots[slot] < 0:
            slots[slot], keys[held.groups], held.example[held.groups] = held.groups, key, hand
            held.groups += 1
        held.group_of[hand] = slots[slot]
    return 0


cdef void deal_runouts(Runouts* runouts, const View* view) noexcept nogil:
    cdef uint8_t[52] deck
    cdef uint8_t[5] cards
    cdef int i, due = 5 - view.board_size, left = 0
    runouts.count = RUNOUTS if due else 1
    for i in range(runouts.count):
        if left < due:
            left = fill_deck(deck, bits_of(view.board, view.board_size))
        draw_cards(cards, due, deck, left, view.rng)
        left -= due
        runouts.boards[i] = joined(cards_of(view.board, view.board_size), cards_of(cards, due))
        runouts.bits[i] = bits_of(cards, due)


cdef uint64_t final_strengths(
    int16_t* strengths, const Held* held, int hand, int count, const Runouts* runouts, int absent
) noexcept nogil:
    """Returns the runouts that can come. With discards to make, the best two cards play."""
    cdef const uint8_t* cards = held.hands[hand]
    cdef uint64_t possible = 0
    cdef int run, i, j, best
    for run in range(runouts.count):
        best = absent
        if not runouts.bits[run] & held.bits[hand]:
            possible |= 1ULL << run
            best = pair_strength(runouts.boards[run], cards[0], cards[1])
            for i in range(2, count):
                for j in range(i):
                    best = max(best, pair_strength(runouts.boards[run], cards[i], cards[j]))
        strengths[run] = best
    return possible


cdef inline int half_pots(const int16_t* own, const int16_t* theirs) noexcept nogil:
    cdef int16_t total = 0
    cdef int run
    for run in range(RUNOUTS):
        total += <int16_t>(own[run] > theirs[run]) + <int16_t>(own[run] >= theirs[run])
    return total


cdef void fill_contest(
    double* rows, const Held* own, const Held* theirs, const View* view, bint judged
) noexcept nogil:
    cdef int16_t[MOST_OWN][RUNOUTS] strengths
    cdef int16_t[RUNOUTS] other
    cdef uint64_t[MOST_OWN] possible
    cdef uint64_t also_possible
    cdef Runouts runouts
    cdef int i, j, n = own.size, count = view.game.held[view.betting.round]
    cdef bint river = view.board_size == 5
    cdef double believed, real, share
    cdef double* row
    deal_runouts(&runouts, view)
    memset(rows, 0, theirs.groups * PARTS * n * sizeof(double))
    for i in range(n):
        possible[i] = final_strengths(strengths[i], own, i, count, &runouts, 0)
    for j in range(theirs.size):
        row = rows + theirs.group_of[j] * PARTS * n
        believed, real, also_possible = theirs.believed[j], theirs.real[j], 0
        if river or (judged and believed):
            also_possible = final_strengths(other, theirs, j, count, &runouts, INT16_MAX)
        for i in range(n):
            if own.bits[i] & theirs.bits[j]:
                continue
            row[BELIEVED * n + i] += believed
            row[REAL * n + i] += real
            if river:
                share = 0.5 * ((strengths[i][0] > other[0]) + (strengths[i][0] >= other[0]))
                row[BELIEVED_SHARE * n + i] += believed * share
                row[REAL_SHARE * n + i] += real * share
            elif possible[i] & also_possible:
                share = 0.5 * half_pots(strengths[i], other) / popcount(possible[i] & also_possible)
                row[BELIEVED_SHARE * n + i] += believed * share
