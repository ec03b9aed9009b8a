"""The three passes of the Shrinkage solver. Each takes some boards, with a weight for each.

Two of them return, by turn key, a sum and the number of pairs that it is over.
"""
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    STRENGTHS,
    Cards,
    cards_of,
    joined,
    pair_strength,
    popcount,
    read_cards,
)
from oddslib._ext.cards.strength_counts cimport MOST_STRENGTHS, share_against
from oddslib._ext.cards.subsets cimport (
    CHOOSE,
    bits_of,
    leave_one_out,
    members,
    next_subset,
    pair_index,
    triple_index,
)
from oddslib._ext.shrinkage.discard_policy cimport (
    KEEPS,
    TURN_KEYS,
    Policy,
    Pool,
    flop_choice,
    keep_score,
    options,
    set_flop,
    turn_key,
)

cdef uint64_t DECK = (1ULL << 52) - 1

# How far a pair's own cards count as removed from the opponents' hands. A thrown card blocks them
# too, so full credit flatters the kept cards. A half was measured to choose best.
cdef float BLOCKING = 0.5

cdef enum:
    # A column for each card, and one for the total, padded for vector instructions.
    TOTAL = 52
    COLUMNS = 56


cdef uint64_t read_board(board, uint8_t* cards, int size) except 0:
    """Returns the cards that it leaves."""
    cdef uint64_t used = 0
    if read_cards(board, cards, size, &used) != size:
        raise ValueError(f"expected {size} cards")
    return DECK ^ bits_of(cards, size)


cdef inline int keep_index(const Pool* pool, const int* chosen) noexcept nogil:
    cdef int i, index = 0
    for i in range(4):
        index += CHOOSE[pool.cards[chosen[i]]][i + 1]
    return index


def pairs_held(Policy policy not None, flops):
    """How often the policy ends with each pair."""
    result = np.zeros((2, TURN_KEYS), np.float32)
    cdef float[:, ::1] out = result
    cdef float[::1] triples = np.empty(CHOOSE[49][3], np.float32)
    cdef float[:, ::1] pairs = np.empty((CHOOSE[49][2], 64), np.float32)
    cdef uint8_t[3] flop
    cdef uint64_t rest
    cdef double weight
    cdef Pool pool
    for board, weight in flops:
        rest = read_board(board, flop, 3)
        triples[:], pairs[:, :] = 0, 0
        with nogil:
            set_flop(&pool, flop)
            policy.fill_pool(&pool, rest)
            push_keeps(&pool, &policy.thrown_for[0, 0], rest, &triples[0])
            push_triples(&pool, &triples[0], &pairs[0, 0])
            file_pairs(&pool, &pairs[0, 0], weight, &out[0, 0], &out[1, 0])
    return result


cdef void push_keeps(
    const Pool* pool, const uint64_t* thrown_for, uint64_t rest, float* triples
) noexcept nogil:
    cdef int[4] keep = [0, 1, 2, 3]
    cdef int[4] left
    cdef const uint64_t* fifth
    cdef unsigned choice
    cdef double deals
    cdef int i
    while True:
        fifth = thrown_for + 2 * keep_index(pool, keep)
        if fifth[0] | fifth[1]:
            # Nearly every tie is between two cards.
            deals = popcount(fifth[0] & rest) + 0.5 * popcount(fifth[1] & rest)
            choice = flop_choice(pool, keep[0], keep[1], keep[2], keep[3])
            deals /= options(choice)
            leave_one_out(keep, 4, left)
            for i in range(4):
                triples[left[i]] += deals * (choice >> i & 1)
        if not next_subset(keep, 4, 49):
            break


cdef void push_triples(const Pool* pool, const float* triples, float* pairs) noexcept nogil:
    """The policy's last discard, on every turn at once. Equal ranks share their ties."""
    cdef uint8_t[3][64] shares
    cdef int[3] cards, rows
    cdef int16_t first, second, third, best, ways, rank_a, rank_b, rank_c
    cdef int a, b, c, i, lane
    cdef float deals
    cdef float* row
    for c in range(49):
        for b in range(c):
            for a in range(b):
                deals = triples[triple_index(a, b, c)] / 6
                if not deals:
                    continue
                rows[0], rows[1], rows[2] = pair_index(b, c), pair_index(a, c), pair_index(a, b)
                cards[0], cards[1], cards[2] = pool.lanes[a], pool.lanes[b], pool.lanes[c]
                rank_a, rank_b, rank_c = cards[0] & 15, cards[1] & 15, cards[2] & 15
                for lane in range(64):
                    first = 16 * pool.rows[rows[0]].lanes[lane] - rank_a
                    second = 16 * pool.rows[rows[1]].lanes[lane] - rank_b
                    third = 16 * pool.rows[rows[2]].lanes[lane] - rank_c
                    best = max(first, second)
                    best = max(best, third)
                    ways = (first == best) + (second == best) + (third == best)
                    ways = 6 - 3 * (ways > 1) - (ways > 2)
                    shares[0][lane] = ways * (first == best)
                    shares[1][lane] = ways * (second == best)
                    shares[2][lane] = ways * (third == best)
                for i in range(3):
                    shares[i][cards[i]], row = 0, pairs + 64 * rows[i]
                    for lane in range(64):
                        row[lane] += deals * shares[i][lane]


cdef void file_pairs(
    const Pool* pool, const float* pairs, float weight, float* sums, float* counts
) noexcept nogil:
    cdef int a, b, turn, key
    for turn in range(49):
        for b in range(49):
            for a in range(b):
                if turn != a and turn != b:
                    key = turn_key(pool, pool.cards[turn], pool.cards[a], pool.cards[b])
                    sums[key] += weight * pairs[64 * pair_index(a, b) + pool.lanes[turn]]
                    counts[key] += weight


# The pairs that a board of four leaves, in colex order.
cdef struct Pairs:
    uint8_t low[1128]
    uint8_t high[1128]
    int keys[1128]
    float held[1128]
    double shares[1128]
    # For one river.
    uint16_t strengths[1128]
    uint8_t level_of[STRENGTHS]
    float below[MOST_STRENGTHS + 1][COLUMNS]


def pair_shares(const double[::1] held not None, int opponents, boards):
    """Each pair's pot share against opponents who hold pairs as often as `held` says."""
    if held.shape[0] != TURN_KEYS or not 1 <= opponents <= 7:
        raise ValueError("expected a weight for each turn key, and 1 to 7 opponents")
    result = np.zeros((2, TURN_KEYS), np.float32)
    cdef float[:, ::1] out = result
    cdef uint8_t[4] cards
    cdef int a, b, i
    cdef double weight
    cdef Pool pool
    cdef Pairs pairs
    memset(&pairs, 0, sizeof(pairs))
    for board, weight in boards:
        members(read_board(board, cards, 4), pool.cards)
        with nogil:
            set_flop(&pool, cards)
            for b in range(48):
                for a in range(b):
                    i = pair_index(a, b)
                    pairs.low[i], pairs.high[i] = pool.cards[a], pool.cards[b]
                    pairs.keys[i] = turn_key(&pool, cards[3], pool.cards[a], pool.cards[b])
                    pairs.held[i], pairs.shares[i] = held[pairs.keys[i]], 0
            for a in range(48):
                add_river(&pairs, cards_of(cards, 4), pool.cards[a], opponents)
            for i in range(1128):
                out[0, pairs.keys[i]] += weight * pairs.shares[i] / 46
                out[1, pairs.keys[i]] += weight
    return result


cdef inline double unblocked(const float* row, int low, int high) noexcept nogil:
    return row[TOTAL] - BLOCKING * (row[low] + row[high])


cdef void add_river(Pairs* pairs, Cards board, int river, int opponents) noexcept nogil:
    """Histogram the pairs by strength and by card, and read each one's share off the sums."""
    cdef uint16_t[MOST_STRENGTHS] levels
    cdef int i, j, strength, count = 0, low, high
    cdef float* row
    cdef double own, beaten, matched, every
    board = joined(board, CARD[river])
    for i in range(1128):
        strength = 0
        if pairs.low[i] != river and pairs.high[i] != river:
            strength = pair_strength(board, pairs.low[i], pairs.high[i])
        pairs.strengths[i] = strength
        if strength and not pairs.level_of[strength]:
            pairs.level_of[strength], j = 1, count
            while j and levels[j - 1] > strength:
                levels[j] = levels[j - 1]
                j -= 1
            levels[j] = strength
            count += 1
    for j in range(count):
        pairs.level_of[levels[j]] = j + 1
    memset(pairs.below, 0, (count + 1) * sizeof(pairs.below[0]))
    for i in range(1128):
        if pairs.strengths[i]:
            row = pairs.below[pairs.level_of[pairs.strengths[i]]]
            row[pairs.low[i]] += pairs.held[i]
            row[pairs.high[i]] += pairs.held[i]
            row[TOTAL] += pairs.held[i]
    for j in range(1, count + 1):
        for i in range(COLUMNS):
            pairs.below[j][i] += pairs.below[j - 1][i]
    for i in range(1128):
        if pairs.strengths[i]:
            j, own = pairs.level_of[pairs.strengths[i]], BLOCKING * pairs.held[i]
            low, high = pairs.low[i], pairs.high[i]
            beaten = unblocked(pairs.below[j - 1], low, high)
            matched = unblocked(pairs.below[j], low, high) + own
            every = 1 / (unblocked(pairs.below[count], low, high) + own)
            pairs.shares[i] += share_against(beaten * every, matched * every, opponents)
    for j in range(count):
        pairs.level_of[levels[j]] = 0


def keep_totals(Policy policy not None, flops):
    """The flop score of every four cards, summed over the flops that miss them."""
    result = np.zeros(KEEPS)
    cdef double[::1] totals = result
    cdef uint8_t[3] flop
    cdef uint64_t rest
    cdef double weight
    cdef double* above
    cdef int a, b, c, d
    cdef Pool pool
    for board, weight in flops:
        rest = read_board(board, flop, 3)
        with nogil:
            set_flop(&pool, flop)
            policy.fill_pool(&pool, rest)
            for d in range(49):
                for c in range(d):
                    for b in range(c):
                        above = &totals[
                            CHOOSE[pool.cards[d]][4] + triple_index(0, pool.cards[b], pool.cards[c])
                        ]
                        for a in range(b):
                            above[pool.cards[a]] += weight * keep_score(&pool, a, b, c, d)
    return result
