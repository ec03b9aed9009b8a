"""Sampling for the chart of Shrinkage starting hands.

A unit sets a flop and a pool of cards aside, and deals the rest of the table many times from what
is left. Those deals are then fair to every five cards of the pool at once. What is tallied is the
pot share less the policy's own flop score, whose exact mean is known and which takes out the luck
of the flop.
"""
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.evaluator cimport CARD, Cards, cards_of, joined, lowest_bit, strength
from oddslib._ext.policy cimport (
    DEALS,
    TOP_FLOP_SCORE,
    WHOLE_POT,
    Policy,
    Pool,
    bits_strength,
    flop_choice,
    keep_score,
    lane_of,
    set_flop,
)
from oddslib._ext.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.subsets cimport (
    CHOOSE,
    bits_of,
    leave_one_out,
    next_subset,
    pair_index,
    triple_index,
)

cdef enum:
    RUNOUTS = 64
    MOST_IN_POOL = 20

cdef uint8_t[52] NEW_DECK = list(range(52))

cdef struct Runouts:
    Cards boards[RUNOUTS]
    int lanes[RUNOUTS]
    int to_beat[RUNOUTS]
    int split[RUNOUTS]  # what a tie pays
    # By pair of the pool and runout.
    int16_t scores[190][RUNOUTS]
    int16_t shares[190][RUNOUTS]
    # By triple, and by keep.
    int32_t totals[1140]
    double gaps[4845]

cdef struct Sums:
    double total, squares
    # Hands of one row in one unit are not independent, so they are summed before squaring.
    double in_unit, unit


def pool_size(int players):
    return min(MOST_IN_POOL, 52 - 5 * players)


def sample_gaps(
    Policy policy not None, int players, const int32_t[::1] rows not None, uint64_t seed, int units
):
    """By row, the sum over units and its square. `rows` has the row of every five cards."""
    if not 2 <= players <= 8 or rows.shape[0] != DEALS or np.min(rows) < 0:
        raise ValueError("the players or the rows are out of range")
    result = np.zeros((np.max(rows) + 1, 4))
    cdef double[:, ::1] out = result
    cdef int size = pool_size(players), unit
    cdef uint8_t[52] deck
    cdef uint8_t[3 + MOST_IN_POOL] aside
    cdef Runouts runouts
    cdef Pool pool
    cdef Rng rng
    with nogil:
        seed_rng(&rng, seed)
        memcpy(deck, NEW_DECK, 52)
        for unit in range(units):
            draw_cards(aside, 3 + size, deck, 52, &rng)
            set_flop(&pool, aside)
            deal_runouts(&runouts, policy, &pool, aside, deck, 49 - size, players - 1, &rng)
            policy.fill_pool(&pool, bits_of(aside + 3, size))
            play_pool(&runouts, &pool)
            tally_hands(runouts.gaps, &pool, &policy.deal[0], &rows[0], <Sums*>&out[0, 0], unit + 1)
    return result[:, :2].T


cdef void deal_runouts(
    Runouts* runouts,
    Policy policy,
    Pool* pool,
    const uint8_t* flop,
    uint8_t* deck,
    int size,
    int opponents,
    Rng* rng,
) noexcept nogil:
    cdef uint8_t[37] cards
    cdef uint64_t[7] kept
    cdef int run, i, own, best, tied
    for run in range(RUNOUTS):
        draw_cards(cards, 2 + 5 * opponents, deck, size, rng)
        runouts.boards[run] = joined(cards_of(flop, 3), cards_of(cards, 2))
        policy.first_discards(cards + 2, opponents, kept, rng)
        best = tied = 0
        for i in range(opponents):
            own = bits_strength(
                runouts.boards[run], policy.final_pair(pool, kept[i], cards[0], rng)
            )
            tied = 1 if own > best else tied + (own == best)
            best = max(best, own)
        runouts.lanes[run], runouts.to_beat[run] = lane_of(cards[0]), best
        runouts.split[run] = WHOLE_POT // (tied + 1)


cdef inline int total_share(const Runouts* runouts, int ab, int ac, int bc) noexcept nogil:
    """Of equal scores the lower card goes, which is the policy up to a choice of suits."""
    cdef uint16_t total = 0
    cdef int16_t share, score, other, other_share
    cdef int run
    for run in range(RUNOUTS):
        score, share = runouts.scores[bc][run], runouts.shares[bc][run]
        other, other_share = runouts.scores[ac][run], runouts.shares[ac][run]
        share = other_share if other > score else share
        score = max(score, other)
        other, other_share = runouts.scores[ab][run], runouts.shares[ab][run]
        total += other_share if other > score else share
    return total


cdef void play_pool(Runouts* runouts, const Pool* pool) noexcept nogil:
    cdef int[4] keep = [0, 1, 2, 3]
    cdef int[4] triples
    cdef int a, b, c, run, own, pair, thrown
    cdef Cards hole
    for b in range(pool.size):
        for a in range(b):
            pair, hole = pair_index(a, b), joined(CARD[pool.cards[a]], CARD[pool.cards[b]])
            for run in range(RUNOUTS):
                own = strength(joined(runouts.boards[run], hole))
                runouts.scores[pair][run] = pool.rows[pair].lanes[runouts.lanes[run]]
                runouts.shares[pair][run] = WHOLE_POT * (own > runouts.to_beat[run]) + (
                    runouts.split[run] * (own == runouts.to_beat[run])
                )
    for c in range(pool.size):
        for b in range(c):
            for a in range(b):
                runouts.totals[triple_index(a, b, c)] = total_share(
                    runouts, pair_index(a, b), pair_index(a, c), pair_index(b, c)
                )
    for a in range(CHOOSE[pool.size][4]):
        leave_one_out(keep, 4, triples)
        thrown = lowest_bit(flop_choice(pool, keep[0], keep[1], keep[2], keep[3]))
        runouts.gaps[a] = runouts.totals[triples[thrown]] * (1.0 / (RUNOUTS * WHOLE_POT)) - (
            keep_score(pool, keep[0], keep[1], keep[2], keep[3]) * (1.0 / TOP_FLOP_SCORE)
        )
        next_subset(keep, 4, pool.size)


cdef void tally_hands(
    const double* gaps,
    const Pool* pool,
    const uint8_t* deal,
    const int32_t* rows,
    Sums* sums,
    int unit,
) noexcept nogil:
    # The four highest cards, and then each lower one.
    cdef int[5] hand = [0, 0, 1, 2, 3]
    cdef int[5] keeps
    cdef int i, lowest, first, index, thrown
    cdef double gap, before
    cdef Sums* row
    while True:
        first = 0
        for i in range(1, 5):
            first += CHOOSE[pool.cards[hand[i]]][i + 1]
        leave_one_out(hand, 5, keeps)
        for lowest in range(hand[1]):
            index = first + pool.cards[lowest]
            thrown = lowest_bit(deal[index])
            gap, row = gaps[keeps[thrown] + lowest * (thrown > 0)], &sums[rows[index]]
            before = row.in_unit * (row.unit == unit)
            row.total += gap
            row.squares += gap * (gap + 2 * before)
            row.in_unit, row.unit = before + gap, unit
        if not next_subset(hand + 1, 4, pool.size):
            break
