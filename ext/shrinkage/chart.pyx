"""Sampling for the chart of Shrinkage starting hands.

A unit sets a flop and a pool of cards aside, and deals the rest of the table many times from what
is left. Those deals are then fair to every five cards of the pool at once. What is tallied is the
pot share less the policy's own flop score, a control variate whose exact mean is known and which
removes the variance that the flop causes.

Rare hands seldom fall in a pool. They share deals in another way: the table is dealt from the whole
deck, and each hand counts the deals that leave its own cards alone.
"""
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    Cards,
    cards_of,
    joined,
    lowest_bit,
    pair_strength,
    popcount,
    prefetch,
    strength,
)
from oddslib._ext.cards.subsets cimport (
    CHOOSE,
    bits_of,
    leave_one_out,
    next_subset,
    pair_index,
    triple_index,
)
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.shrinkage.dealer cimport Deal, Dealer, last_pairs
from oddslib._ext.shrinkage.discard_policy cimport (
    DEALS,
    TOP_FLOP_SCORE,
    WHOLE_POT,
    Policy,
    Pool,
    final_strength,
    flop_choice,
    flush_suit,
    keep_score,
    lane_of,
    pick,
    set_flop,
    skip,
    turn_choice,
)

cdef enum:
    RUNOUTS = 64
    MOST_IN_POOL = 20
    MOST_KEEPS = 4845
    MOST_HANDS = 15504
    # Nearly every look-up misses the cache, so each is asked for this many steps early.
    AHEAD = 24

RUNOUT_COUNT = RUNOUTS

cdef struct Runouts:
    Cards boards[RUNOUTS]
    uint64_t dealt[RUNOUTS]  # as bits, without the flop
    int lanes[RUNOUTS]
    int to_beat[RUNOUTS]
    int split[RUNOUTS]  # what a tie pays
    # By pair of the pool and runout.
    int16_t scores[190][RUNOUTS]
    int16_t shares[190][RUNOUTS]
    # By triple, and by keep.
    int32_t totals[1140]
    double gaps[MOST_KEEPS]

cdef struct Hit:
    int32_t row, keep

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
    cdef int size = pool_size(players), unit, count
    cdef uint8_t[52] deck = list(range(52))
    cdef uint8_t[3 + MOST_IN_POOL] aside
    cdef int32_t[:, ::1] hits = np.zeros((MOST_HANDS + AHEAD, 2), np.int32)
    cdef Runouts runouts
    cdef Pool pool
    cdef Rng rng
    cdef Dealer dealer = Dealer(policy, [("skilled", 1)] * (players - 1))
    with nogil:
        seed_rng(&rng, seed)
        for unit in range(units):
            draw_cards(aside, 3 + size, deck, 52, &rng)
            set_flop(&pool, aside)
            deal_runouts(&runouts, dealer, &pool, aside, bits_of(deck, 49 - size), &rng)
            policy.fill_pool(&pool, bits_of(aside + 3, size))
            play_pool(&runouts, &pool)
            count = list_hands(&pool, &policy.deal[0], &rows[0], <Hit*>&hits[0, 0])
            tally_hands(runouts.gaps, <Hit*>&hits[0, 0], count, <Sums*>&out[0, 0], unit + 1)
    return result[:, :2].T


def sample_rare_gaps(
    Policy policy not None,
    int players,
    const uint64_t[:, ::1] hands not None,
    uint64_t seed,
    int units,
):
    """As `sample_gaps`, with RUNOUT_COUNT deals a unit. A row of `hands` is, as bits, five cards
    and the four that they keep.
    """
    cdef Py_ssize_t row, count = hands.shape[0]
    if not 2 <= players <= 8 or hands.shape[1] != 2:
        raise ValueError("the players or the hands are out of range")
    for row in range(count):
        if hands[row, 0] >> 52 or hands[row, 1] & ~hands[row, 0] or popcount(hands[row, 1]) != 4:
            raise ValueError("a hand does not keep four of its cards")
    result = np.zeros((count, 2))
    cdef double[:, ::1] out = result
    cdef uint8_t[52] deck = list(range(52))
    cdef uint8_t[3] flop
    cdef uint64_t shown
    cdef double gap
    cdef Runouts runouts
    cdef Pool pool
    cdef Rng rng
    cdef Dealer dealer = Dealer(policy, [("skilled", 1)] * (players - 1))
    with nogil:
        seed_rng(&rng, seed)
        for _ in range(units):
            draw_cards(flop, 3, deck, 52, &rng)
            set_flop(&pool, flop)
            deal_runouts(&runouts, dealer, &pool, flop, bits_of(deck, 49), &rng)
            shown = bits_of(flop, 3)
            for row in range(count):
                if not hands[row, 0] & shown:
                    policy.fill_pool(&pool, hands[row, 1])
                    gap = play_keep(&runouts, &pool, hands[row, 0], &rng)
                    out[row, 0] += gap
                    out[row, 1] += gap * gap
    return result.T


cdef double play_keep(
    const Runouts* runouts, const Pool* pool, uint64_t hand, Rng* rng
) noexcept nogil:
    """The sum of the gaps of the pool's four cards, over the runouts that miss the hand."""
    cdef int thrown = pick(flop_choice(pool, 0, 1, 2, 3), rng), run, last, own, won = 0
    cdef int[3] held = [skip(0, thrown), skip(1, thrown), skip(2, thrown)]
    cdef uint64_t runs = 0
    for run in range(RUNOUTS):
        runs |= <uint64_t>(runouts.dealt[run] & hand == 0) << run
    cdef double scores = popcount(runs) * keep_score(pool, 0, 1, 2, 3) * (1.0 / TOP_FLOP_SCORE)
    while runs:
        run = lowest_bit(runs)
        runs &= runs - 1
        last = pick(turn_choice(pool, held[0], held[1], held[2], runouts.lanes[run]), rng)
        own = pair_strength(
            runouts.boards[run], pool.cards[held[skip(0, last)]], pool.cards[held[skip(1, last)]]
        )
        won += WHOLE_POT * (own > runouts.to_beat[run])
        won += runouts.split[run] * (own == runouts.to_beat[run])
    return won * (1.0 / WHOLE_POT) - scores


cdef void deal_runouts(
    Runouts* runouts, Dealer dealer, Pool* pool, const uint8_t* flop, uint64_t unseen, Rng* rng
) noexcept nogil:
    cdef uint8_t[2] cards
    cdef int run, i, own, best, tied
    cdef Cards board, pair
    cdef Deal deal
    for run in range(RUNOUTS):
        dealer.deal(unseen, &deal, rng)
        draw_cards(cards, 2, deal.deck, deal.left, rng)
        runouts.boards[run] = board = joined(cards_of(flop, 3), cards_of(cards, 2))
        runouts.dealt[run] = unseen ^ bits_of(deal.deck, deal.left - 2)
        best = tied = 0
        for i in range(dealer.size):
            last_pairs(dealer.policy, pool, flop, deal.hands[i], cards, 1, &pair, rng)
            own = final_strength(board, flush_suit(board), pair)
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


cdef int list_hands(
    const Pool* pool, const uint8_t* deal, const int32_t* rows, Hit* hits
) noexcept nogil:
    """Every five cards of the pool, by the four highest and then each lower one."""
    cdef int[5] hand = [0, 0, 1, 2, 3]
    cdef int[5] keeps
    cdef int[MOST_KEEPS + AHEAD] firsts
    cdef int top, i, lowest, index, thrown, count = 0, tops = CHOOSE[pool.size][4]
    for top in range(tops + AHEAD):
        firsts[top] = 0
        for i in range(1, 5):
            firsts[top] += CHOOSE[pool.cards[hand[i]]][i + 1]
        next_subset(hand + 1, 4, pool.size)
    hand[:] = [0, 0, 1, 2, 3]
    for top in range(tops):
        index = firsts[top + AHEAD]
        prefetch(deal + index)
        for i in range(2):
            prefetch(rows + min(index + 16 * i, DEALS - 1))
        leave_one_out(hand, 5, keeps)
        for lowest in range(hand[1]):
            index = firsts[top] + pool.cards[lowest]
            thrown = lowest_bit(deal[index])
            hits[count].row, hits[count].keep = rows[index], keeps[thrown] + lowest * (thrown > 0)
            count += 1
        next_subset(hand + 1, 4, pool.size)
    return count


cdef void tally_hands(
    const double* gaps, const Hit* hits, int count, Sums* sums, int unit
) noexcept nogil:
    cdef double gap, before
    cdef Sums* row
    cdef int i
    for i in range(count):
        prefetch(&sums[hits[i + AHEAD].row])
        gap, row = gaps[hits[i].keep], &sums[hits[i].row]
        before = row.in_unit * (row.unit == unit)
        row.total += gap
        row.squares += gap * (gap + 2 * before)
        row.in_unit, row.unit = before + gap, unit
