"""The value of each discard, from sampled deals that are played to showdown."""
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.cards.evaluator cimport Cards, cards_of, pair_strength
from oddslib._ext.cards.subsets cimport bits_of, members, pair_index, subset_index
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.shrinkage.discard_policy cimport (
    WHOLE_POT,
    Policy,
    Pool,
    bits_strength,
    flop_choice,
    flop_ranks,
    lane_of,
    pick,
    set_flop,
    skip,
    turn_choice,
)
from oddslib._ext.shrinkage.discards cimport CATEGORIES, CATEGORY, HIGH, LOW, Holding, Plan


def sample_discards(
    Holding holding not None, later_discards not None, int opponents, uint64_t seed, int trials
):
    """Play every discard on the same deals.

    If `later_discards` is a Policy, everybody follows it. If it is a Plan, the opponents get two
    random cards. The result has a row for each card, in ascending order: how often discarding it
    ended in each category, the sum of its pot shares, and their products with each discard's.
    """
    cdef Policy policy = later_discards if isinstance(later_discards, Policy) else None
    cdef Plan plan = later_discards if policy is None else None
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
