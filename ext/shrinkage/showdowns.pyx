"""Shrinkage hands taken to showdown with real cards: sampled, or known and enumerated."""
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, joined, pair_strength, read_cards
from oddslib._ext.cards.subsets cimport bits_of, members, next_subset, pair_index, subset_index
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.shrinkage.discard_policy cimport (
    WHOLE_POT,
    Policy,
    Pool,
    bits_strength,
    flop_choice,
    flop_ranks,
    lane_of,
    options,
    pick,
    set_flop,
    skip,
    turn_choice,
)
from oddslib._ext.shrinkage.discards cimport CATEGORIES, CATEGORY, HIGH, LOW, PAIRS, Holding, Plan


def deal_out(Holding holding not None, way not None, int opponents, uint64_t seed, int trials):
    """Play every discard on the same deals.

    If `way` is a Policy, everybody follows it. If it is a Plan, the opponents get two random cards.
    The result has a row for each card, in ascending order: how often discarding it ended in each
    category, the sum of its pot shares, and their products with each discard's.
    """
    cdef Policy policy = way if isinstance(way, Policy) else None
    cdef Plan plan = way if policy is None else None
    cdef bint skilled = policy is not None
    cdef int each = 5 if skilled else 2, size = holding.size, shown = 5 - holding.to_come
    if not 1 <= opponents <= 7 or holding.deck_size < holding.to_come + each * opponents:
        raise ValueError("the opponents are too few, or too many for the deck")
    if size + shown == 8 or not (skilled or plan.holding is holding):
        raise ValueError("the holding does not fit")
    result = np.zeros((size, CATEGORIES + 1 + size), np.int64)
    cdef int64_t[:, ::1] out = result
    cdef uint8_t[52] deck
    cdef uint8_t[5] board
    cdef uint8_t[35] cards
    cdef uint64_t[7] kept
    cdef int[5] pairs, shares
    cdef int trial, i, j, left, own, best, tied
    cdef Cards whole
    cdef Pool pool
    cdef Rng rng
    memcpy(deck, holding.deck, 52)
    memcpy(board, holding.shown, 5)
    seed_rng(&rng, seed)
    cdef const uint8_t[:, ::1] flops = draw_flops(holding, 0 if shown else trials, &rng)
    with nogil:
        for trial in range(trials):
            left = holding.deck_size
            if not shown:
                memcpy(board, &flops[trial, 0], 3)
                memcpy(deck, holding.deck, 52)
                # From the highest, so that no card moves before it is taken out.
                for i in range(2, -1, -1):
                    left -= 1
                    deck[holding.place[board[i]]] = deck[left]
            i = max(shown, 3)
            draw_cards(&board[0] + i, 5 - i, deck, left, &rng)
            whole, left = cards_of(board, 5), left - (5 - i)
            draw_cards(cards, each * opponents, deck, left, &rng)
            if skilled:
                policy.first_discards(cards, opponents, kept, &rng)
                set_flop(&pool, board)
                follow_policy(holding, policy, &pool, board[3], &rng, pairs)
            else:
                follow_plan(plan, board + shown, pairs)
            best = tied = 0
            for i in range(opponents):
                if skilled:
                    own = bits_strength(whole, policy.final_pair(&pool, kept[i], board[3], &rng))
                else:
                    own = pair_strength(whole, cards[2 * i], cards[2 * i + 1])
                tied = 1 if own > best else tied + (own == best)
                best = max(best, own)
            for i in range(size):
                own = pair_strength(
                    whole, holding.hand[LOW[pairs[i]]], holding.hand[HIGH[pairs[i]]]
                )
                shares[i] = WHOLE_POT * (own > best) + WHOLE_POT // (tied + 1) * (own == best)
                out[i, CATEGORY[own]] += 1
            for i in range(size):
                out[i, CATEGORIES] += shares[i]
                for j in range(size):
                    out[i, CATEGORIES + 1 + j] += shares[i] * shares[j]
    return result / np.array([1] * CATEGORIES + [WHOLE_POT] + [WHOLE_POT**2] * size)


cdef draw_flops(Holding holding, int count, Rng* rng):
    """Independent flops, sorted by their ranks so that the policy's scores stay in the cache."""
    flops, keys = np.empty((count, 3), np.uint8), np.empty(count, np.uint16)
    cdef uint8_t[:, ::1] cards = flops
    cdef uint16_t[::1] ranks = keys
    cdef uint8_t[52] deck
    cdef int i
    memcpy(deck, holding.deck, 52)
    with nogil:
        for i in range(count):
            draw_cards(&cards[i, 0], 3, deck, holding.deck_size, rng)
            members(bits_of(&cards[i, 0], 3), &cards[i, 0])
            ranks[i] = flop_ranks(&cards[i, 0])
    return flops.take(np.argsort(keys, kind="stable"), axis=0)


cdef void follow_policy(
    Holding holding, Policy policy, Pool* pool, int turn, Rng* rng, int* pairs
) noexcept nogil:
    """The final pair after each discard."""
    cdef int first, i, thrown
    cdef int[4] held
    if holding.size > 3:
        policy.fill_pool(pool, bits_of(holding.hand, holding.size))
    for first in range(holding.size):
        for i in range(4):
            held[i] = skip(i, first)
        if holding.size == 5:
            thrown = pick(flop_choice(pool, held[0], held[1], held[2], held[3]), rng)
            for i in range(3):
                held[i] = held[skip(i, thrown)]
        if holding.size > 3:
            thrown = pick(turn_choice(pool, held[0], held[1], held[2], lane_of(turn)), rng)
            for i in range(2):
                held[i] = held[skip(i, thrown)]
        pairs[first] = pair_index(held[0], held[1])


cdef void follow_plan(Plan plan, const uint8_t* dealt, int* pairs) noexcept nogil:
    cdef uint64_t flop = 0, turn = 0
    cdef int i
    for i in range(plan.holding.to_come - 1):
        flop, turn = turn, turn | 1ULL << plan.holding.place[dealt[i]]
    cdef int flop_row = subset_index(flop), turn_row = subset_index(turn)
    for i in range(plan.holding.size):
        pairs[i] = plan.pairs[turn_row, plan.triples[flop_row, i]]


# ---- Known hands ----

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
    cdef int players = len(hands), known = read_cards(board, shown, 5, &used), size = 0, i
    if not (2 <= players <= 8 and known in (0, 3, 4, 5) and 0 <= part < parts):
        raise ValueError("the players, the board or the part are out of range")
    for i in range(players):
        size = read_cards(hands[i], cards, 5, &used)
        held[i] = bits_of(cards, size)
        if size < 2:
            raise ValueError("a hand has too few cards")
    read_cards(dead, deck, 52, &used)
    size = 0
    for i in range(52):
        if not used & CARD[i].mask:
            deck[size] = i
            size += 1
    if size < 5 - known:
        raise ValueError("too few cards are left")
    result = np.zeros((players, 4))
    cdef double[:, ::1] out = result
    cdef int[3] chosen = [0, 1, 2]
    cdef int number = 0, turn
    cdef uint64_t unseen = bits_of(deck, size), turns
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
