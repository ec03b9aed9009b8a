"""A Shrinkage discard policy. Its interface is explained in discard_policy.pxd."""
cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.cards.evaluator cimport popcount, read_cards
from oddslib._ext.cards.subsets cimport (
    CHOOSE,
    bits_of,
    leave_one_out,
    members,
    next_subset,
    subset_index,
)

FLOP_SCALE = TOP_FLOP_SCORE
TURN_SHAPE = (STATES, BOARD_RANKS, PAIR_RANKS)

cdef enum:
    FLOP_RANKS = 455

# By the flop's suits, by the pair's suits and whether it is a pocket pair, and by the turn's suit.
cdef uint8_t[64][32][4] STATE
# By the flop's ranks and the turn's.
cdef uint16_t[FLOP_RANKS][13] BOARD
cdef Row WHOLE_DECK


cdef int suit_state(list board, int high, int low, bint pocket_pair):
    """Number the ways in which the suits of a board of four and a pair can matter."""
    cdef int suit = max(board, key=board.count), longest = board.count(suit)
    cdef int suited = (high == suit) + 2 * (low == suit)
    if longest > 2:
        return 4 * longest - 7 + (1 if pocket_pair and suited == 2 else suited)
    if longest == 2:
        return (1 if len(set(board)) == 3 else 3) + (high == low and board.count(high) == 2)
    return 0


cdef void build_tables():
    cdef int[3] ranks = [0, 1, 2]
    cdef int flop, pair, turn, i
    for flop in range(64):
        for turn in range(4):
            suits = [flop & 3, flop >> 2 & 3, flop >> 4, turn]
            for pair in range(32):
                STATE[flop][pair][turn] = suit_state(suits, pair >> 2 & 3, pair & 3, pair >> 4)
    for flop in range(FLOP_RANKS):
        for turn in range(13):
            board = sorted([ranks[0], ranks[1] - 1, ranks[2] - 2, turn])
            BOARD[flop][turn] = sum([CHOOSE[<int>board[i] + i][i + 1] for i in range(4)])
        next_subset(ranks, 3, 15)
    for i in range(52):
        WHOLE_DECK.lanes[lane_of(i)] = 255


build_tables()


cdef inline int pair_ranks(int low, int high) noexcept nogil:
    return pair_index(low >> 2, (high >> 2) + 1)


cdef inline const uint8_t* states(const Pool* pool, int low, int high) noexcept nogil:
    return STATE[pool.flop_suits][(low >> 2 == high >> 2) << 4 | (high & 3) << 2 | low & 3]


cdef int flop_ranks(const uint8_t* flop) noexcept nogil:
    cdef uint8_t[3] cards
    members(bits_of(flop, 3), cards)
    # Adding 0, 1 and 2 to sorted ranks makes them distinct, so that they number as a subset.
    return triple_index(cards[0] >> 2, (cards[1] >> 2) + 1, (cards[2] >> 2) + 2)


cdef void set_flop(Pool* pool, const uint8_t* flop) noexcept nogil:
    cdef int i
    pool.flop_ranks = flop_ranks(flop)
    pool.flop_suits = flop[0] & 3 | (flop[1] & 3) << 2 | (flop[2] & 3) << 4
    pool.unseen, pool.held = WHOLE_DECK, 0
    for i in range(3):
        pool.unseen.lanes[lane_of(flop[i])] = 0


cdef int turn_key(const Pool* pool, int turn, int low, int high) noexcept nogil:
    cdef int state = states(pool, low, high)[turn & 3], board = BOARD[pool.flop_ranks][turn >> 2]
    return (state * BOARD_RANKS + board) * PAIR_RANKS + pair_ranks(low, high)


cdef inline int sum_of_best(Row* first, Row* second, Row* third, Row* unseen) noexcept nogil:
    cdef uint16_t total = 0
    cdef uint8_t best
    cdef int lane
    for lane in range(64):
        best = max(first.lanes[lane], second.lanes[lane])
        total += <uint8_t>(max(best, third.lanes[lane]) & unseen.lanes[lane])
    return total


@cython.final
cdef class Policy:
    """`turn` has TURN_SHAPE. `deal` and `keep_ranks` go by five and four cards in colex order."""

    def __cinit__(
        self,
        const uint8_t[:, :, ::1] turn not None,
        const uint8_t[::1] deal not None,
        const uint8_t[::1] keep_ranks not None,
    ):
        if np.shape(turn) != TURN_SHAPE or deal.shape[0] != DEALS or keep_ranks.shape[0] != KEEPS:
            raise ValueError("a table has the wrong size")
        self.deal, self.keep_ranks = np.array(deal), np.array(keep_ranks)
        if np.min(self.deal) < 1 or np.max(self.deal) > 30:
            raise ValueError("a first discard is out of range")
        cdef uint8_t[:, :, :, ::1] by_flop = np.zeros((FLOP_RANKS, PAIR_RANKS, STATES, 16), "u1")
        cdef uint64_t[:, ::1] thrown_for = np.zeros((KEEPS, 2), np.uint64)
        cdef int[5] cards = [0, 1, 2, 3, 4]
        cdef int[5] keeps
        cdef int flop, rank, state, pair, hand, i
        cdef unsigned choice
        with nogil:
            for flop in range(FLOP_RANKS):
                for rank in range(13):
                    for state in range(STATES):
                        for pair in range(PAIR_RANKS):
                            by_flop[flop, pair, state, rank] = turn[state, BOARD[flop][rank], pair]
            for hand in range(DEALS):
                leave_one_out(cards, 5, keeps)
                choice = self.deal[hand]
                while choice:
                    i = lowest_bit(choice)
                    thrown_for[keeps[i], <int>(options(self.deal[hand]) > 1)] |= 1ULL << cards[i]
                    choice &= choice - 1
                next_subset(cards, 5, 52)
        self.by_flop, self.thrown_for = by_flop, thrown_for

    cdef void fill_pool(self, Pool* pool, uint64_t cards) noexcept nogil:
        cdef const uint8_t* on_flop = &self.by_flop[pool.flop_ranks, 0, 0, 0]
        cdef const uint8_t* scores
        cdef const uint8_t* state
        cdef Row* row = pool.rows
        cdef int32_t* total = pool.totals
        cdef Row* ab
        cdef Row* ac
        cdef Row* bc
        cdef int a, b, c, suit, low, high
        pool.size, pool.held = members(cards, pool.cards), cards
        for b in range(pool.size):
            pool.lanes[b], pool.place[pool.cards[b]] = lane_of(pool.cards[b]), b
            for a in range(b):
                low, high = pool.cards[a], pool.cards[b]
                scores = on_flop + STATES * 16 * pair_ranks(low, high)
                state = states(pool, low, high)
                for suit in range(4):
                    memcpy(&row.lanes[16 * suit], scores + 16 * state[suit], 16)
                row += 1
        for c in range(pool.size):
            for b in range(c):
                bc = &pool.rows[pair_index(b, c)]
                for a in range(b):
                    ab, ac = &pool.rows[pair_index(a, b)], &pool.rows[pair_index(a, c)]
                    total[0] = (
                        sum_of_best(ab, ac, bc, &pool.unseen)
                        - best_pair(pool, a, b, c, pool.lanes[a])
                        - best_pair(pool, a, b, c, pool.lanes[b])
                        - best_pair(pool, a, b, c, pool.lanes[c])
                    )
                    total += 1

    def discards(self, hand, board):
        """The cards that it throws from a hand, each as often as the others."""
        cdef uint8_t[5] held, shown
        cdef uint64_t used = 0
        cdef int size = read_cards(hand, held, 5, &used), i
        cdef uint64_t cards = bits_of(held, size)
        cdef unsigned choice
        cdef Pool pool
        if (size, read_cards(board, shown, 4, &used)) not in [(5, 0), (4, 3), (3, 4)]:
            raise ValueError("the hand does not fit the board")
        if size == 5:
            choice = self.deal[subset_index(cards)]
        else:
            set_flop(&pool, shown)
            self.fill_pool(&pool, cards)
            if size == 4:
                choice = flop_choice(&pool, 0, 1, 2, 3)
            else:
                choice = turn_choice(&pool, 0, 1, 2, lane_of(shown[3]))
        members(cards, held)
        return [held[i] for i in range(size) if choice >> i & 1]

    def flop_scores(self, hand, const uint8_t[:, ::1] flops not None):
        """For each flop, the score from 0 to 1 after each discard from five ascending cards."""
        cdef uint8_t[5] held
        cdef const uint8_t* flop
        cdef uint64_t used = 0
        cdef Pool pool
        cdef int row, i
        if read_cards(hand, held, 5, &used) != 5 or flops.shape[1] != 3:
            raise ValueError("expected five cards, and flops of three")
        result = np.empty((flops.shape[0], 5))
        cdef double[:, ::1] scores = result
        for row in range(flops.shape[0]):
            flop = &flops[row, 0]
            if max(flop[0], flop[1], flop[2]) > 51 or (
                popcount(bits_of(flop, 3) | bits_of(held, 5)) != 8
            ):
                raise ValueError("a flop has a card that cannot come")
            set_flop(&pool, flop)
            self.fill_pool(&pool, bits_of(held, 5))
            for i in range(5):
                scores[row, i] = keep_score(&pool, skip(0, i), skip(1, i), skip(2, i), skip(3, i))
        return result / TOP_FLOP_SCORE
