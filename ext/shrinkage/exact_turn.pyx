"""Holdings on the turn, scored exactly against one who follows a policy. See discards.pxd.

Each four cards that the opponent can have kept stand for all the deals that lead to them, so the
work is over 150,000 keeps and not 1.2 million deals.
"""
cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport lowest_bit, prefetch
from oddslib._ext.cards.subsets cimport (
    CHOOSE,
    bits_of,
    leave_one_out,
    next_subset,
    pair_index,
    triple_index,
)
from oddslib._ext.shrinkage.discard_policy cimport (
    DEALS,
    KEEPS,
    Policy,
    Pool,
    lane_of,
    options,
    set_flop,
    skip,
    turn_choice,
)
from oddslib._ext.shrinkage.discards cimport PAIRS, WIDTH, Holding, score_turn

cdef enum:
    # What a deal counts as up to the turn, and what the turn multiplies that by. Ties divide both
    # evenly. A card is the first discard for 861 keeps with one pair at most, which fits 16 bits.
    EARLY_UNIT = 72
    TURN_UNIT = 6
    # For every card, in whole vectors.
    LANES = 64
    MOST_PAIRS = 990
    MOST_TRIPLES = 14190
    # The first discards do not fit the cache, so each is asked for this many keeps early.
    AHEAD = 48

# Vectors cannot divide by 1 to 4, but they can multiply by these and drop the low byte.
cdef uint16_t[5] PARTS = [0, 256, 128, 86, 64]

# Some deals: how many, and how many have each card as the first discard, and as a later one.
cdef struct Deals:
    uint16_t first[LANES]
    int32_t later[63]
    int32_t total

cdef struct Work:
    Pool pool
    # The pool's scores again, so that those for each lowest card of a keep lie side by side.
    int16_t totals[MOST_TRIPLES + WIDTH]
    int16_t by_turn[MOST_PAIRS][WIDTH]
    int16_t by_low[WIDTH][WIDTH][WIDTH]  # by the turn and the pair's higher card
    # By three cards: their deals, the policy's choice on the turn, and their row of `deals`.
    int32_t reached[MOST_TRIPLES]
    uint8_t choices[MOST_TRIPLES]
    uint16_t rows[MOST_TRIPLES]
    # A row for each pair, and then one for each three cards whose last discard is a tie.
    Deals deals[MOST_PAIRS + MOST_TRIPLES]
    # By pair and river, the deals that end with the one and leave the other in the deck.
    int32_t weights[MOST_PAIRS][52]


@cython.final
cdef class TurnScorer:
    cdef Policy policy
    # By keep and fifth card, how much of that deal leads to the keep.
    cdef const uint8_t[:, ::1] firsts

    def __cinit__(self, Policy policy not None):
        cdef uint8_t[:, ::1] firsts = np.zeros((KEEPS + AHEAD + 1, 52), np.uint8)
        cdef int[5] cards = [0, 1, 2, 3, 4]
        cdef int[5] keeps
        cdef int hand, i
        cdef unsigned choice
        for hand in range(DEALS):
            leave_one_out(cards, 5, keeps)
            choice = policy.deal[hand]
            while choice:
                i = lowest_bit(choice)
                firsts[keeps[i], cards[i]] = EARLY_UNIT // options(policy.deal[hand])
                choice &= choice - 1
            next_subset(cards, 5, 52)
        self.policy, self.firsts = policy, firsts

    def scores(self, holdings):
        """A row for each holding."""
        cdef Holding holding
        cdef int row
        holdings = list(holdings)
        result = np.zeros((len(holdings), PAIRS + 1))
        cdef double[:, ::1] scores = result
        cdef uint64_t[::1] memory = np.zeros(sizeof(Work) // 8, np.uint64)
        cdef Work* work = <Work*>&memory[0]
        for row, holding in enumerate(holdings):
            if holding is None or holding.to_come != 1 or holding.deck_size < 6:
                raise ValueError("expected a turn, and cards enough for an opponent")
            with nogil:
                set_flop(&work.pool, holding.shown)
                self.policy.fill_pool(&work.pool, bits_of(holding.deck, holding.deck_size))
                lay_out(work, lane_of(holding.shown[3]))
                follow_keeps(work, &self.firsts[0, 0])
                weigh_rivers(work)
                score_turn(holding, holding.board, work.weights[0], 52, &scores[row, 0])
        return result


cdef inline int pair_without(int a, int b, int c, int thrown) noexcept nogil:
    cdef int[3] three = [a, b, c]
    return pair_index(three[skip(0, thrown)], three[skip(1, thrown)])


cdef void lay_out(Work* work, int turn) noexcept nogil:
    cdef const Pool* pool = &work.pool
    cdef int size = pool.size, rows = MOST_PAIRS, triple = 0, a, b, c, pair, i
    cdef unsigned choice
    for c in range(size):
        for b in range(c):
            pair = pair_index(b, c)
            for i in range(size):
                work.by_turn[pair][i] = pool.rows[pair].lanes[pool.lanes[i]]
                work.by_low[i][c][b] = work.by_turn[pair][i]
            for a in range(b):
                work.totals[triple], work.reached[triple] = pool.totals[triple], 0
                work.choices[triple] = choice = turn_choice(pool, a, b, c, turn)
                work.rows[triple] = pair_without(a, b, c, lowest_bit(choice))
                if choice & (choice - 1):
                    work.rows[triple], rows = rows, rows + 1
                triple += 1
    memset(work.deals, 0, rows * sizeof(Deals))


cdef inline int16_t less_best(int16_t total, int16_t x, int16_t y, int16_t z) noexcept nogil:
    x = max(x, y)
    return total - max(x, z)


cdef inline void best_throws(
    const Work* work, int b, int c, int d, const int* triples, int16_t* out
) noexcept nogil:
    """For each lowest card of a keep at once, a mask of the discards with the top `throw_score`."""
    cdef const int16_t* bc = work.by_turn[pair_index(b, c)]
    cdef const int16_t* bd = work.by_turn[pair_index(b, d)]
    cdef const int16_t* cd = work.by_turn[pair_index(c, d)]
    cdef int16_t whole = work.totals[triples[0]], on_b = cd[b], on_c = bd[c], on_d = bc[d]
    cdef const int16_t* acd = &work.totals[triples[1]]
    cdef const int16_t* abd = &work.totals[triples[2]]
    cdef const int16_t* abc = &work.totals[triples[3]]
    cdef int16_t first, second, third, fourth, best
    cdef Py_ssize_t a
    for a in range(8 * ((b + 7) >> 3)):
        first = less_best(whole, bc[a], bd[a], cd[a])
        second = less_best(acd[a], work.by_low[b][c][a], work.by_low[b][d][a], on_b)
        third = less_best(abd[a], work.by_low[c][b][a], work.by_low[c][d][a], on_c)
        fourth = less_best(abc[a], work.by_low[d][b][a], work.by_low[d][c][a], on_d)
        best = max(first, second)
        best = max(best, third)
        best = max(best, fourth)
        out[a] = (first == best) | (second == best) << 1 | (third == best) << 2 | (
            (fourth == best) << 3
        )


cdef void follow_keeps(Work* work, const uint8_t* firsts) noexcept nogil:
    cdef const Pool* pool = &work.pool
    cdef const uint8_t* above
    cdef uint8_t[LANES] unseen, shares
    cdef int16_t[WIDTH] choices
    cdef int[4] keep, triples
    cdef int size = pool.size, a, b, c, d, rank
    cdef Py_ssize_t i
    cdef uint16_t part
    cdef unsigned choice
    for i in range(LANES):
        unseen[i] = 255 * (pool.held >> i & 1)
    for d in range(size):
        for c in range(d):
            for b in range(c):
                keep[1], keep[2], keep[3] = pool.cards[b], pool.cards[c], pool.cards[d]
                above = firsts + 52 * (CHOOSE[keep[3]][4] + triple_index(0, keep[1], keep[2]))
                triples[0], triples[1] = triple_index(b, c, d), triple_index(0, c, d)
                triples[2], triples[3] = triple_index(0, b, d), triple_index(0, b, c)
                best_throws(work, b, c, d, triples, choices)
                for a in range(b):
                    keep[0], choice = pool.cards[a], choices[a]
                    prefetch(above + 52 * (keep[0] + AHEAD))
                    for i in range(LANES):
                        shares[i] = above[52 * keep[0] + i] & unseen[i]
                    if not choice & (choice - 1):
                        add_keep(work, shares, keep, triples, a, lowest_bit(choice))
                        continue
                    rank = keep[lowest_bit(choice)] >> 2
                    for i in range(1, 4):
                        choice &= ~(<unsigned>(keep[i] >> 2 != rank) << i)
                    part = PARTS[options(choice)]
                    for i in range(LANES):
                        shares[i] = <uint16_t>(shares[i] * part) >> 8
                    while choice:
                        add_keep(work, shares, keep, triples, a, lowest_bit(choice))
                        choice &= choice - 1


cdef inline void add_keep(
    Work* work, const uint8_t* shares, const int* keep, const int* triples, int a, int second
) noexcept nogil:
    cdef Py_ssize_t triple = triples[second] + a * (second > 0), i
    cdef Deals* row = &work.deals[work.rows[triple]]
    cdef uint16_t added = 0
    for i in range(LANES):
        row.first[i] += shares[i]
        added += shares[i]
    row.later[keep[second]] += added
    work.reached[triple] += added


cdef void weigh_rivers(Work* work) noexcept nogil:
    cdef int size = work.pool.size, triple = 0, a, b, c, third, pair
    cdef int32_t share
    cdef int[3] three
    cdef unsigned choice
    cdef Deals* row
    memset(work.weights, 0, sizeof(work.weights))
    for c in range(size):
        for b in range(c):
            for a in range(b):
                three[:] = [a, b, c]
                choice, row = work.choices[triple], &work.deals[work.rows[triple]]
                share = TURN_UNIT // options(choice) if choice & (choice - 1) else TURN_UNIT
                row.total += work.reached[triple]
                while choice:
                    third = lowest_bit(choice)
                    choice &= choice - 1
                    pair, third = pair_without(a, b, c, third), work.pool.cards[three[third]]
                    work.weights[pair][third] -= share * work.reached[triple]
                    if share < TURN_UNIT:
                        add_rivers(work.weights[pair], row, share)
                triple += 1
    for pair in range(CHOOSE[size][2]):
        add_rivers(work.weights[pair], &work.deals[pair], TURN_UNIT)
        # From here on, a river goes by its place in the deck.
        for a in range(size):
            work.weights[pair][a] = work.weights[pair][work.pool.cards[a]]


cdef inline void add_rivers(int32_t* weights, const Deals* deals, int32_t share) noexcept nogil:
    cdef Deals own = deals[0]
    cdef Py_ssize_t card
    for card in range(52):
        weights[card] += share * (own.total - own.first[card] - own.later[card])
