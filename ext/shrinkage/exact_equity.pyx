"""Equity between Shrinkage hands that are all known, over every board that can come."""
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, joined, pair_strength, read_cards
from oddslib._ext.cards.subsets cimport bits_of, members, next_subset, subset_index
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
from oddslib._ext.shrinkage.discards cimport PAIRS


# The pairs that a player may end with on one turn, each with its chance.
cdef struct Ending:
    int count
    int low[PAIRS]
    int high[PAIRS]
    double chance[PAIRS]


def known_shares(Policy policy not None, hands, board, dead, int part, int parts):
    """For one of several parts: each player's pot shares, wins and ties, and the boards."""
    cdef uint8_t[52] deck
    cdef uint8_t[5] cards, shown
    cdef uint64_t[8] held
    cdef uint64_t used = 0
    cdef int players = len(hands), known = read_cards(board, shown, 5, &used), size, i
    cdef uint64_t unseen = ((1ULL << 52) - 1) ^ bits_of(shown, known), turns
    if not (2 <= players <= 8 and known in (0, 3, 4, 5) and 0 <= part < parts):
        raise ValueError("the players, the board or the part are out of range")
    for i in range(players):
        size = read_cards(hands[i], cards, 5, &used)
        held[i] = bits_of(cards, size)
        unseen ^= held[i]
        if size < 2:
            raise ValueError("a hand has too few cards")
    unseen ^= bits_of(deck, read_cards(dead, deck, 52, &used))
    size = members(unseen, deck)
    if size < 5 - known:
        raise ValueError("too few cards are left")
    result = np.zeros((players, 4))
    cdef double[:, ::1] out = result
    cdef int[3] chosen = [0, 1, 2]
    cdef int number = 0, turn
    cdef Ending[52][8] endings
    cdef Pool pool
    with nogil:
        while True:
            for i in range(0 if known else 3):
                shown[i] = deck[chosen[i]]
            if number % parts == part:
                turns = 1ULL << shown[3] if known > 3 else unseen & ~bits_of(shown, 3)
                set_flop(&pool, shown)
                for i in range(players):
                    policy.fill_pool(&pool, held[i])
                    for turn in range(52):
                        if turns >> turn & 1:
                            end_with(&endings[turn][i], policy, &pool, held[i], lane_of(turn))
                for turn in range(52):
                    if turns >> turn & 1:
                        shown[3] = turn
                        play_rivers(
                            endings[turn],
                            players,
                            cards_of(shown, 4),
                            1ULL << shown[4] if known == 5 else unseen & ~bits_of(shown, 4),
                            &out[0, 0],
                        )
            number += 1
            if known or not next_subset(chosen, 3, size):
                break
    return result


cdef void end_with(
    Ending* ending, Policy policy, const Pool* pool, uint64_t cards, int lane
) noexcept nogil:
    cdef int[5] places = [0, 1, 2, 3, 4]
    cdef unsigned first = policy.deal[subset_index(cards)] if pool.size == 5 else 0
    ending.count = 0
    branch(ending, pool, places, pool.size, first, lane, 1)


cdef void branch(
    Ending* ending,
    const Pool* pool,
    const int* held,
    int size,
    unsigned choice,
    int lane,
    double chance,
) noexcept nogil:
    cdef int[4] kept
    cdef int thrown, i = 0
    if size == 2:
        while i < ending.count and (
            ending.low[i] != pool.cards[held[0]] or ending.high[i] != pool.cards[held[1]]
        ):
            i += 1
        if i == ending.count:
            ending.low[i], ending.high[i] = pool.cards[held[0]], pool.cards[held[1]]
            ending.chance[i] = 0
            ending.count += 1
        ending.chance[i] += chance
        return
    if size == 4:
        choice = flop_choice(pool, held[0], held[1], held[2], held[3])
    elif size == 3:
        choice = turn_choice(pool, held[0], held[1], held[2], lane)
    for thrown in range(size):
        if choice >> thrown & 1:
            for i in range(size - 1):
                kept[i] = held[skip(i, thrown)]
            branch(ending, pool, kept, size - 1, 0, lane, chance / options(choice))


cdef void play_rivers(
    const Ending* endings, int players, Cards board, uint64_t rivers, double* out
) noexcept nogil:
    cdef uint8_t[52] deck
    cdef int[8][PAIRS] strengths
    cdef int river, seat, i, weakest, floor
    cdef Cards whole
    for river in range(members(rivers, deck)):
        # Nobody wins with less than another player's weakest ending.
        whole, floor = joined(board, CARD[deck[river]]), 0
        for seat in range(players):
            weakest = 1 << 16
            for i in range(endings[seat].count):
                strengths[seat][i] = pair_strength(
                    whole, endings[seat].low[i], endings[seat].high[i]
                )
                weakest = min(weakest, strengths[seat][i])
            floor = max(floor, weakest)
        for seat in range(players):
            out[4 * seat + 3] += 1
            for i in range(endings[seat].count):
                if strengths[seat][i] >= floor:
                    pay(endings, players, strengths, seat, i, out + 4 * seat)


cdef inline void pay(
    const Ending* endings, int players, int[8][PAIRS] strengths, int seat, int way, double* out
) noexcept nogil:
    # The chance of being unbeaten with this many others tied.
    cdef double[9] shared
    cdef double lower, level
    cdef int other, i, most = 0, own = strengths[seat][way]
    memset(shared, 0, sizeof(shared))
    shared[0] = endings[seat].chance[way]
    for other in range(players):
        if other != seat:
            lower = level = 0
            for i in range(endings[other].count):
                lower += endings[other].chance[i] * (strengths[other][i] < own)
                level += endings[other].chance[i] * (strengths[other][i] == own)
            most += level > 0
            for i in range(most, 0, -1):
                shared[i] = shared[i] * lower + shared[i - 1] * level
            shared[0] *= lower
    out[0] += shared[0]
    out[1] += shared[0]
    for i in range(1, most + 1):
        out[0] += shared[i] / (i + 1)
        out[2] += shared[i]
