# A Shrinkage discard policy for one table size.
#
# The first discard is looked up for the five cards. The turn table scores a pair on a board of
# four, and gives the last discard. On the flop, three cards score their best pair summed over
# the turns. Of equal scores the lower rank goes, and equal ranks are thrown equally often, so the
# policy has no favourite suit. A choice is a mask over the cards held, in ascending order.
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from oddslib._ext.cards.evaluator cimport (
    FLUSH_STRENGTH,
    Cards,
    joined,
    lowest_bit,
    pair_strength,
    rank_strength,
    suit_ranks,
    suit_with,
)
from oddslib._ext.cards.subsets cimport pair_index, triple_index
from oddslib._ext.montecarlo.rng cimport Rng, random_below


cdef enum:
    TOP_SCORE = 255
    # A pot that up to eight players can split evenly.
    WHOLE_POT = 840
    # The turn table is indexed by these: how the suits lie, the ranks of the board, and the ranks
    # of the pair.
    STATES = 13
    BOARD_RANKS = 1820
    PAIR_RANKS = 91
    TURN_KEYS = STATES * BOARD_RANKS * PAIR_RANKS
    KEEPS = 270725
    DEALS = 2598960
    # The most that three cards can score on the flop: see `throw_score`.
    TOP_FLOP_SCORE = 45 * TOP_SCORE


# A pair's score for each turn card. A card's lane is its bit in `Cards.mask`.
cdef struct Row:
    uint8_t lanes[64]


# Some cards on one flop, with the scores of their pairs and triples in colex order.
cdef struct Pool:
    int flop_ranks, flop_suits
    Row unseen  # 255 in the lanes of cards that are not on the flop
    int size
    uint64_t held  # its cards as bits, or none since the flop was set
    uint8_t cards[49]
    uint8_t place[52]  # of each card in `cards`
    uint8_t lanes[49]
    Row rows[1176]
    int32_t totals[18424]  # over the 46 turns that three cards leave


@cython.final
cdef class Policy:
    cdef const uint8_t[::1] deal
    # The share of all four-card keeps that each is better than, out of 255.
    cdef const uint8_t[::1] keep_ranks
    # For each keep, the fifth cards that are thrown to leave it: always, and as one of a tie.
    cdef const uint64_t[:, ::1] thrown_for
    # The turn table again, by flop, with the turn ranks side by side.
    cdef const uint8_t[:, :, :, ::1] by_flop

    cdef void fill_pool(self, Pool* pool, uint64_t cards) noexcept nogil


cdef int flop_ranks(const uint8_t* flop) noexcept nogil
cdef void set_flop(Pool* pool, const uint8_t* flop) noexcept nogil
# The place in the turn table of two cards, `low` < `high`, on the pool's flop and a turn.
cdef int turn_key(const Pool* pool, int turn, int low, int high) noexcept nogil


cdef inline int lane_of(int card) noexcept nogil:
    return (card & 3) << 4 | card >> 2


cdef inline int flush_suit(Cards board) noexcept nogil:
    """The one suit that can make a flush with a whole board, or else any."""
    return suit_with(board, 3) & 3


cdef inline int final_strength(Cards board, int suit, Cards pair) noexcept nogil:
    """Kept cards make flushes so often that looking up both is quicker than a branch."""
    cdef Cards held = joined(board, pair)
    return max(rank_strength(<uint32_t>held.key), FLUSH_STRENGTH[suit_ranks(held.mask, suit)])


cdef inline int best_pair(const Pool* pool, int a, int b, int c, int lane) noexcept nogil:
    return max(
        pool.rows[pair_index(a, b)].lanes[lane],
        pool.rows[pair_index(a, c)].lanes[lane],
        pool.rows[pair_index(b, c)].lanes[lane],
    )


cdef inline int throw_score(const Pool* pool, int a, int b, int c, int thrown) noexcept nogil:
    """The score of three cards over the 45 turns that they and the thrown one leave."""
    return pool.totals[triple_index(a, b, c)] - best_pair(pool, a, b, c, pool.lanes[thrown])


cdef inline int keep_score(const Pool* pool, int a, int b, int c, int d) noexcept nogil:
    return max(
        throw_score(pool, b, c, d, a),
        throw_score(pool, a, c, d, b),
        throw_score(pool, a, b, d, c),
        throw_score(pool, a, b, c, d),
    )


cdef inline int preference(int score, int thrown_card) noexcept nogil:
    return 16 * score - (thrown_card >> 2)


cdef inline unsigned flop_choice(const Pool* pool, int a, int b, int c, int d) noexcept nogil:
    cdef int first = preference(throw_score(pool, b, c, d, a), pool.cards[a])
    cdef int second = preference(throw_score(pool, a, c, d, b), pool.cards[b])
    cdef int third = preference(throw_score(pool, a, b, d, c), pool.cards[c])
    cdef int fourth = preference(throw_score(pool, a, b, c, d), pool.cards[d])
    cdef int best = max(first, second, third, fourth)
    return (first == best) | (second == best) << 1 | (third == best) << 2 | (fourth == best) << 3


cdef inline unsigned turn_choice(const Pool* pool, int a, int b, int c, int lane) noexcept nogil:
    cdef int first = preference(pool.rows[pair_index(b, c)].lanes[lane], pool.cards[a])
    cdef int second = preference(pool.rows[pair_index(a, c)].lanes[lane], pool.cards[b])
    cdef int third = preference(pool.rows[pair_index(a, b)].lanes[lane], pool.cards[c])
    cdef int best = max(first, second, third)
    return (first == best) | (second == best) << 1 | (third == best) << 2


cdef inline int options(unsigned choice) noexcept nogil:
    """How many cards a choice allows."""
    return (0x4332322132212110ULL >> 4 * (choice & 15) & 15) + (choice >> 4)


cdef inline int pick(unsigned choice, Rng* rng) noexcept nogil:
    if choice & (choice - 1):
        for _ in range(<uint32_t>random_below(rng, options(choice))):
            choice &= choice - 1
    return lowest_bit(choice)


# Where a choice among a pool of five cards at most leaves the others.
cdef inline int skip(int index, int thrown) noexcept nogil:
    return index + (index >= thrown)


cdef inline int greedy_choice(const uint8_t* cards, int count, Cards board) noexcept nogil:
    """The place of the lowest card outside the two that make the best hand now."""
    cdef int i, j, high, low, value, best = -1, kept = 0, lowest = 1 << 16
    for i in range(count):
        for j in range(i):
            high, low = max(cards[i], cards[j]) >> 2, min(cards[i], cards[j]) >> 2
            value = pair_strength(board, cards[i], cards[j]) if board.mask else high == low
            value = (value << 8) + 13 * high + low
            kept = 1 << i | 1 << j if value > best else kept
            best = max(best, value)
    for i in range(count):
        lowest = min(lowest, (kept >> i & 1) << 9 | cards[i] << 3 | i)
    return lowest & 7
