"""A holding's pairs scored against a random hand or a range. See discards.pxd."""
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    FLUSH_STRENGTH,
    RANK_KEY,
    Cards,
    joined,
    prefetch,
    rank_strength,
    suit_ranks,
    suit_with,
)
from oddslib._ext.cards.strength_counts cimport (
    StrengthCounts,
    combos_below,
    count_strengths,
    half_pots,
    share_against,
)
from oddslib._ext.cards.subsets cimport CHOOSE, bits_of, leave_one_out, next_subset
from oddslib._ext.shrinkage.discards cimport PAIRS, Holding, own_strength

# ---- Random hands ----

cdef enum:
    PADDED = 12  # a row of scores, in whole vectors

cdef struct Memo:
    uint64_t key
    int64_t row


cdef inline void add_scores(float* total, const float* more) noexcept nogil:
    # Every load comes before any store, which lets the compiler use vectors.
    cdef float[PADDED] sums
    cdef Py_ssize_t column
    for column in range(PADDED):
        sums[column] = total[column] + more[column]
    memcpy(total, sums, sizeof(sums))


def against_random(Holding holding not None, int opponents):
    """Exact for one opponent. Several are taken as independent, which is enough to plan by."""
    if not 1 <= opponents <= 7:
        raise ValueError("expected 1 to 7 opponents")
    result = holding.new_scores()
    # The work is bound by memory, and floats hold these counts of half pots exactly.
    cdef float[:, ::1] scores = np.zeros((len(result), PADDED), np.float32)
    # Boards with the same ranks and flush cards score alike. At the deal, few are new.
    cdef int bits = 18 if holding.to_come == 5 else 12, suit, known = 0, i, j
    cdef Memo[::1] memos = np.zeros(1 << bits, [("key", "u8"), ("row", "i8")])
    cdef float[:, ::1] memo = np.zeros((1 << bits, PADDED), np.float32)
    cdef int[5] chosen = [0, 0, 1, 2, 3]
    cdef int[5] rows
    cdef uint64_t[52] keys, places
    cdef Cards[52] boards
    cdef uint64_t at
    cdef int lowest, above = holding.to_come - 1
    cdef Cards rest
    with nogil:
        # A step takes every board that differs only in its lowest card, so look-ups overlap.
        while True:
            chosen[0], lowest = 0, chosen[1] if above else holding.deck_size
            rest = holding.board
            for i in range(1, above + 1):
                rest = joined(rest, CARD[holding.deck[chosen[i]]])
            for i in range(lowest):
                boards[i] = joined(rest, CARD[holding.deck[i]])
                keys[i], suit = <uint32_t>boards[i].key, suit_with(boards[i], 3)
                if suit >= 0:
                    keys[i] |= <uint64_t>(suit_ranks(boards[i].mask, suit) << 2 | suit) << 32
                places[i] = keys[i] * 0x9E3779B97F4A7C15ULL >> (64 - bits)
                prefetch(&memos[places[i]])
            for i in range(lowest):
                at = places[i]
                while memos[at].key and memos[at].key != keys[i]:
                    at = (at + 1) & ((1 << bits) - 1)
                if not memos[at].key:
                    memos[at].key, memos[at].row = keys[i], known
                    score_against_random(holding, boards[i], opponents, &memo[known, 0])
                    known += 1
                places[i] = memos[at].row
                prefetch(&memo[places[i], 0])
            leave_one_out(chosen, above + 1, rows)
            for i in range(lowest):
                for j in range(above + 1):
                    add_scores(&scores[rows[j] + i * (j > 0), 0], &memo[places[i], 0])
            if not next_subset(&chosen[1], above, holding.deck_size):
                break
    result[:] = np.asarray(scores)[:, : PAIRS + 1]
    return result


cdef void score_against_random(
    Holding holding, Cards board, int opponents, float* scores
) noexcept nogil:
    cdef StrengthCounts tally
    cdef int pair, own
    count_strengths(&tally, board, holding.gone | board.mask)
    cdef double combos = tally.combos
    for pair in range(CHOOSE[holding.size][2]):
        own = own_strength(holding, board, pair)
        if opponents == 1:
            scores[pair] = 0.5 * half_pots(&tally, own)
        else:
            scores[pair] = combos * share_against(
                combos_below(&tally, own) / combos,
                combos_below(&tally, own + 1) / combos,
                opponents,
            )
    scores[PAIRS] = combos


# ---- A range ----

cdef struct RankPair:
    int high, low
    # The weight of its combos, by the suits left for each rank as bits.
    double weights[16][16]


cdef int group_by_ranks(const double[:, ::1] combos, RankPair* groups) noexcept nogil:
    cdef int high, low, first, second, i, j, count = 0
    cdef RankPair* group
    for high in range(13):
        for low in range(high + 1):
            group = &groups[count]
            memset(group, 0, sizeof(RankPair))
            group.high, group.low = high, low
            for first in range(16):
                for second in range(16):
                    for i in range(4):
                        for j in range(i if high == low else 4):
                            if first >> i & second >> j & 1:
                                group.weights[first][second] += combos[4 * high + i, 4 * low + j]
            count += group.weights[15][15] > 0
    return count


cdef inline void meet(double* scores, const int* own, int other, double weight) noexcept nogil:
    cdef int pair
    for pair in range(PAIRS):
        scores[pair] += 0.5 * weight * ((own[pair] > other) + (own[pair] >= other))
    scores[PAIRS] += weight


def against_range(
    Holding holding not None, const double[:, ::1] combos not None, int part, int parts
):
    """One of several parts to be added up. `combos` has a weight for every two cards."""
    if np.shape(combos) != (52, 52) or not 0 <= part < parts:
        raise ValueError("the combos or the part are out of range")
    result = holding.new_scores()
    cdef double[:, ::1] scores = result
    cdef RankPair[91] groups
    cdef int count = group_by_ranks(combos, groups)
    cdef uint64_t deck = bits_of(holding.deck, holding.deck_size)
    cdef int[5] chosen = [0, 1, 2, 3, 4]
    with nogil:
        while True:
            if chosen[holding.to_come - 1] % parts == part:
                score_against_range(holding, deck, chosen, groups, count, &scores[0, 0])
            if not next_subset(chosen, holding.to_come, holding.deck_size):
                break
    return result


cdef void score_against_range(
    Holding holding, uint64_t left, const int* chosen, RankPair* groups, int count, double* out
) noexcept nogil:
    """Score one whole board, and add that to the row for each of its cards as the river."""
    cdef Cards board = holding.board
    cdef int i
    for i in range(holding.to_come):
        board = joined(board, CARD[holding.deck[chosen[i]]])
        left ^= 1ULL << holding.deck[chosen[i]]
    cdef int[5] rows
    cdef int[PAIRS] own
    cdef double[PAIRS + 1] scores
    cdef int suit = suit_with(board, 3), way, plain, suited, column
    cdef unsigned flush = suit_ranks(board.mask, suit) if suit >= 0 else 0
    cdef unsigned first, second, bit = 1 << suit if suit >= 0 else 0
    cdef const RankPair* group
    cdef double weight, rest
    memset(scores, 0, sizeof(scores))
    for i in range(PAIRS):
        own[i] = own_strength(holding, board, i) if i < CHOOSE[holding.size][2] else 0
    for i in range(count):
        group = &groups[i]
        first, second = left >> 4 * group.high & 15, left >> 4 * group.low & 15
        rest = group.weights[first][second]
        if not rest > 0:
            continue
        plain = rank_strength(<uint32_t>board.key + RANK_KEY[group.high] + RANK_KEY[group.low])
        if suit >= 0:
            rest = 0
            # Whether the high card, and the low one, are of the flush suit.
            for way in range(4):
                weight = group.weights[first & (bit if way & 1 else ~bit)][
                    second & (bit if way & 2 else ~bit)
                ]
                suited = FLUSH_STRENGTH[flush | (way & 1) << group.high | (way >> 1) << group.low]
                if not suited:
                    rest += weight
                elif weight > 0:
                    meet(scores, own, suited, weight)
        meet(scores, own, plain, rest)
    leave_one_out(chosen, holding.to_come, rows)
    for i in range(holding.to_come):
        for column in range(PAIRS + 1):
            out[rows[i] * (PAIRS + 1) + column] += scores[column]
