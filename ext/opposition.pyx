"""A holding's pairs scored against a random hand, a range or a policy. See discards.pxd."""
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.discards cimport HIGH, LOW, PAIRS, Holding
from oddslib._ext.evaluator cimport (
    CARD,
    FLUSH_STRENGTH,
    RANK_KEY,
    Cards,
    joined,
    lowest_bit,
    pair_strength,
    prefetch,
    rank_strength,
    strength,
    suit_ranks,
    suit_with,
)
from oddslib._ext.field cimport Field, combos_below, half_pots, share_against, survey_field
from oddslib._ext.policy cimport Policy, Pool, flop_choice, options, set_flop, turn_choice
from oddslib._ext.subsets cimport (
    CHOOSE,
    bits_of,
    leave_one_out,
    next_subset,
    pair_index,
    subset_index,
)


cdef inline Cards whole_board(Holding holding, const int* chosen) noexcept nogil:
    cdef Cards board = holding.board
    cdef int i
    for i in range(holding.to_come):
        board = joined(board, CARD[holding.deck[chosen[i]]])
    return board


cdef inline int own_strength(Holding holding, Cards board, int pair) noexcept nogil:
    return pair_strength(board, holding.hand[LOW[pair]], holding.hand[HIGH[pair]])


cdef inline void file_board(
    double* scores, const int* chosen, int to_come, const double* of_board
) noexcept nogil:
    """Add a board's scores for each of its cards as the river."""
    cdef int[5] rows
    cdef int i, column
    cdef double* row
    leave_one_out(chosen, to_come, rows)
    for i in range(to_come):
        row = scores + rows[i] * (PAIRS + 1)
        for column in range(PAIRS + 1):
            row[column] += of_board[column]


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
    cdef Field field
    cdef int pair, own
    survey_field(&field, board, holding.gone | board.mask)
    cdef double combos = field.combos
    for pair in range(CHOOSE[holding.size][2]):
        own = own_strength(holding, board, pair)
        if opponents == 1:
            scores[pair] = 0.5 * half_pots(&field, own)
        else:
            scores[pair] = combos * share_against(
                combos_below(&field, own) / combos,
                combos_below(&field, own + 1) / combos,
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
    cdef int count = group_by_ranks(combos, groups), i
    cdef int[5] chosen = [0, 1, 2, 3, 4]
    cdef double[PAIRS + 1] of_board
    cdef uint64_t left, deck = bits_of(holding.deck, holding.deck_size)
    with nogil:
        while True:
            if chosen[holding.to_come - 1] % parts == part:
                left = deck
                for i in range(holding.to_come):
                    left ^= 1ULL << holding.deck[chosen[i]]
                score_against_range(
                    holding, whole_board(holding, chosen), left, groups, count, of_board
                )
                file_board(&scores[0, 0], chosen, holding.to_come, of_board)
            if not next_subset(chosen, holding.to_come, holding.deck_size):
                break
    return result


cdef void score_against_range(
    Holding holding, Cards board, uint64_t left, const RankPair* groups, int count, double* out
) noexcept nogil:
    cdef int[PAIRS] own
    cdef double[PAIRS + 1] scores
    cdef int suit = suit_with(board, 3), i, way, plain, suited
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
    for i in range(PAIRS + 1):
        out[i] = scores[i]


# ---- A policy ----

cdef enum:
    # Whole numbers that any tie divides evenly, at the deal or the flop and at the turn.
    EARLY_UNIT = 12
    TURN_UNIT = 6
    WIDTH = 48


def against_policy(Holding holding not None, Policy policy not None):
    """On the flop or the turn, over every five cards that one opponent can have been dealt.

    The turn and the river cannot be among the opponent's discards, so each three cards that they
    keep on the flop are counted by which two went before.
    """
    if holding.to_come == 5 or holding.deck_size < holding.to_come + 5:
        raise ValueError("expected a flop, and cards enough for an opponent")
    cdef uint64_t unseen = bits_of(holding.deck, holding.deck_size)
    cdef int first_turn = 0, turns = holding.deck_size, i
    cdef Pool pool
    if holding.to_come == 1:
        # The opponent's earlier discards were made with the turn card still in the deck.
        unseen |= 1ULL << holding.shown[3]
        turns = 1
        for i in range(holding.deck_size):
            first_turn += holding.deck[i] < holding.shown[3]
    set_flop(&pool, holding.shown)
    policy.fill_pool(&pool, unseen)
    result = holding.new_scores()
    cdef double[:, ::1] scores = result
    # How many deals end with each pair, by the turn and the river.
    cdef int32_t[:, :, ::1] deals = np.zeros((CHOOSE[pool.size][2], turns, WIDTH), np.int32)
    cdef uint8_t[::1] choices = np.empty(CHOOSE[pool.size][4], np.uint8)
    cdef int[4] chosen = [0, 1, 2, 3]
    with nogil:
        for i in range(choices.shape[0]):
            choices[i] = flop_choice(&pool, chosen[0], chosen[1], chosen[2], chosen[3])
            next_subset(chosen, 4, pool.size)
        while True:
            follow_triple(policy, &pool, &choices[0], chosen, first_turn, turns, &deals[0, 0, 0])
            if not next_subset(chosen, 3, pool.size):
                break
        score_deals(holding, &pool, first_turn, turns, &deals[0, 0, 0], &scores[0, 0])
    return result


cdef void follow_triple(
    Policy policy,
    const Pool* pool,
    const uint8_t* choices,
    const int* triple,
    int first_turn,
    int turns,
    int32_t* deals,
) noexcept nogil:
    # The deals that lead to this triple: in all, with a card as a discard, and with two.
    cdef int32_t total = 0, weight, share
    cdef int32_t[WIDTH] with_one, without
    cdef int32_t[WIDTH][WIDTH] with_two
    cdef uint8_t[52] place
    cdef int a = triple[0], b = triple[1], c = triple[2], second, first, i, turn, river, at
    cdef int[3] pairs
    cdef uint64_t held = 1ULL << a | 1ULL << b | 1ULL << c, keep, fifths, unseen = 0
    cdef uint64_t cards = 1ULL << pool.cards[a] | 1ULL << pool.cards[b] | 1ULL << pool.cards[c]
    cdef const uint64_t* thrown_for
    cdef int32_t* row
    cdef unsigned choice
    for i in range(pool.size):
        place[pool.cards[i]] = i
        unseen |= 1ULL << pool.cards[i]
    memset(with_one, 0, sizeof(with_one))
    for second in range(pool.size):
        if held >> second & 1:
            continue
        choice = choices[subset_index(held | 1ULL << second)]
        if not choice >> ((second > a) + (second > b) + (second > c)) & 1:
            continue
        share, keep = EARLY_UNIT // options(choice), cards | 1ULL << pool.cards[second]
        thrown_for = &policy.thrown_for[subset_index(keep), 0]
        fifths = (thrown_for[0] | thrown_for[1]) & unseen
        if fifths and not total:
            memset(with_two, 0, sizeof(with_two))
        while fifths:
            i = lowest_bit(fifths)
            fifths &= fifths - 1
            first, weight = place[i], share * EARLY_UNIT
            if thrown_for[1] >> i & 1:
                weight //= options(policy.deal[subset_index(keep | 1ULL << i)])
            total += weight
            with_one[first] += weight
            with_one[second] += weight
            with_two[first][second] += weight
            with_two[second][first] += weight
    if not total:
        return
    pairs[0], pairs[1], pairs[2] = pair_index(b, c), pair_index(a, c), pair_index(a, b)
    for i in range(WIDTH):
        without[i] = 0 if held >> i & 1 else -1
    for turn in range(first_turn, first_turn + turns):
        if held >> turn & 1:
            continue
        choice, weight = turn_choice(pool, a, b, c, pool.lanes[turn]), total - with_one[turn]
        share = TURN_UNIT // options(choice)
        while choice:
            at = pairs[lowest_bit(choice)] * turns + turn - first_turn
            choice &= choice - 1
            row = deals + at * WIDTH
            if share == TURN_UNIT:  # by far the usual case, and a constant multiplies faster
                for river in range(WIDTH):
                    row[river] += without[river] & TURN_UNIT * (
                        weight - with_one[river] + with_two[turn][river]
                    )
            else:
                for river in range(WIDTH):
                    row[river] += without[river] & share * (
                        weight - with_one[river] + with_two[turn][river]
                    )


cdef void score_deals(
    Holding holding, const Pool* pool, int first_turn, int turns, int32_t* deals, double* scores
) noexcept nogil:
    cdef int32_t[PAIRS][WIDTH] own
    cdef int32_t[WIDTH] other
    cdef Cards[WIDTH] rivers
    cdef Cards flop = holding.board, board, held
    cdef int pairs = CHOOSE[holding.size][2], turn, river, pair, a, b
    cdef int32_t beaten, unbeaten, total
    cdef int32_t* row
    memset(own, 0, sizeof(own))
    memset(other, 0, sizeof(other))
    for river in range(pool.size):
        rivers[river] = CARD[pool.cards[river]]
    for turn in range(first_turn, first_turn + turns):
        board = joined(flop, rivers[turn]) if holding.to_come == 2 else flop
        for river in range(pool.size):
            for pair in range(pairs if river != turn else 0):
                own[pair][river] = own_strength(holding, joined(board, rivers[river]), pair)
        for b in range(pool.size):
            for a in range(b):
                row = deals + (pair_index(a, b) * turns + turn - first_turn) * WIDTH
                row[turn] = total = 0
                for river in range(pool.size, WIDTH):
                    row[river] = 0
                for river in range(WIDTH):
                    total += row[river]
                if not total:
                    continue
                held = joined(board, joined(rivers[a], rivers[b]))
                for river in range(pool.size):
                    if not held.mask & rivers[river].mask:
                        other[river] = strength(joined(held, rivers[river]))
                for pair in range(pairs):
                    beaten = unbeaten = 0
                    for river in range(WIDTH):
                        beaten += row[river] & -<int32_t>(own[pair][river] > other[river])
                        unbeaten += row[river] & -<int32_t>(other[river] > own[pair][river])
                    scores[pair] += 0.5 * (<double>total + beaten - unbeaten)
                scores[PAIRS] += total
        scores += PAIRS + 1
