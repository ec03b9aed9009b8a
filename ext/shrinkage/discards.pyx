"""Exact Shrinkage discard values, by backward induction over the cards to come.

The player's cards are out of the deck whichever is discarded, so all their pairs are scored
together on each board. Scores are summed over rivers before any choice is made between pairs,
which is what keeps a discard from looking ahead.
"""
cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    FLUSH_STRENGTH,
    RANK_KEY,
    cards_of,
    joined,
    lowest_bit,
    rank_count,
    rank_strength,
    read_cards,
    suit_ranks,
    suit_with,
)
from oddslib._ext.cards.hand_classes cimport CATEGORIES, CATEGORY
from oddslib._ext.cards.subsets cimport (
    CHOOSE,
    bits_of,
    leave_one_out,
    members,
    next_subset,
    pair_index,
    triple_index,
)
from oddslib._ext.shrinkage.discard_policy cimport final_strength, flush_suit

# By triple: its pairs, and the places in a hand of its cards as bits.
cdef int[PAIRS][3] PAIRS_OF
cdef int[PAIRS] TRIPLE_BITS


cdef void build_tables():
    cdef int a, b, c, triple
    for c in range(5):
        for b in range(c):
            LOW[pair_index(b, c)], HIGH[pair_index(b, c)] = b, c
            for a in range(b):
                triple = triple_index(a, b, c)
                PAIRS_OF[triple][:] = [pair_index(b, c), pair_index(a, c), pair_index(a, b)]
                TRIPLE_BITS[triple] = 1 << a | 1 << b | 1 << c


build_tables()


@cython.final
cdef class Holding:
    """Five cards may also be put on a flop, to score the pairs of every first discard."""

    def __cinit__(self, hand, board, dead):
        cdef uint8_t[52] cards
        cdef int card
        self.size = members(bits_of(cards, read_cards(hand, cards, 5, &self.gone)), self.hand)
        self.to_come = 5 - read_cards(board, self.shown, 4, &self.gone)
        self.board = cards_of(self.shown, 5 - self.to_come)
        read_cards(dead, cards, 52, &self.gone)
        for card in range(52):
            if not self.gone & CARD[card].mask:
                self.deck[self.deck_size], self.place[card] = card, self.deck_size
                self.deck_size += 1
        if (self.size, self.to_come) not in [(5, 5), (5, 2), (4, 2), (3, 1)]:
            raise ValueError("the hand does not fit the board")
        if self.deck_size < self.to_come + 2:
            raise ValueError("too few cards are left")

    cdef object new_scores(self):
        return np.zeros((CHOOSE[self.deck_size][self.to_come - 1], PAIRS + 1))


cdef void score_turn(
    Holding holding, Cards board, const int32_t* deals, int stride, double* scores
) noexcept nogil:
    cdef int32_t[PAIRS][WIDTH] own
    cdef int32_t[WIDTH] can_come, other, weights, suits
    cdef Cards[WIDTH] boards
    cdef int pairs = CHOOSE[holding.size][2], river, pair, a, b
    cdef int32_t total, lead, is_held
    cdef const int32_t* row
    cdef Cards held
    memset(own, 0, sizeof(own))
    memset(other, 0, sizeof(other))
    memset(can_come, 0, sizeof(can_come))
    for river in range(holding.deck_size):
        if not board.mask & CARD[holding.deck[river]].mask:
            can_come[river], boards[river] = -1, joined(board, CARD[holding.deck[river]])
            suits[river] = flush_suit(boards[river])
            for pair in range(pairs):
                own[pair][river] = own_strength(holding, boards[river], pair)
    for b in range(holding.deck_size):
        for a in range(b):
            row, total = deals + pair_index(a, b) * stride, 0
            for river in range(WIDTH):
                is_held = (river == a) | (river == b)
                weights[river] = row[river] & can_come[river] & (is_held - 1)
                total += weights[river]
            if not total:
                continue
            held = joined(CARD[holding.deck[a]], CARD[holding.deck[b]])
            for river in range(holding.deck_size):
                if can_come[river] and river != a and river != b:
                    other[river] = final_strength(boards[river], suits[river], held)
            for pair in range(pairs):
                lead = 0
                for river in range(WIDTH):
                    lead += weights[river] & -<int32_t>(own[pair][river] > other[river])
                    lead -= weights[river] & -<int32_t>(own[pair][river] < other[river])
                scores[pair] += 0.5 * (<double>total + lead)
            scores[PAIRS] += total


# The unseen cards after a turn, with the weight of each as the river.
cdef struct Rivers:
    uint64_t mask
    double by_card[52]
    double by_rank[13]


cdef void weigh_rivers(
    Rivers* rivers, Holding holding, const int* chosen, const double* combos, const double* blocked
) noexcept nogil:
    """A board is as likely as the weight of the opposing combos that it leaves."""
    cdef int dealt = holding.to_come - 1, i, j, card
    cdef double left = blocked[52]
    cdef double* weights = rivers.by_card
    rivers.mask = ~holding.gone
    for i in range(dealt):
        card = holding.deck[chosen[i]]
        rivers.mask ^= CARD[card].mask
        left -= blocked[card]
        for j in range(i):
            left += combos[52 * card + holding.deck[chosen[j]]]
    for card in range(52):
        weights[card] = left - blocked[card]
    for i in range(dealt):
        for card in range(52):
            weights[card] += combos[52 * holding.deck[chosen[i]] + card]
    for card in range(52):
        weights[card] *= (rivers.mask & CARD[card].mask) != 0
    for i in range(13):
        rivers.by_rank[i] = weights[4 * i] + weights[4 * i + 1] + (
            weights[4 * i + 2] + weights[4 * i + 3]
        )


cdef void count_categories(const Rivers* rivers, Cards held, double* counts) noexcept nogil:
    cdef int rank, plain, suit = suit_with(held, 4)
    cdef unsigned flush = suit_ranks(held.mask, suit) if suit >= 0 else 0
    cdef unsigned suited = suit_ranks(rivers.mask, suit) if suit >= 0 else 0
    cdef unsigned ranks = 0
    cdef double weight
    for rank in range(4):
        ranks |= suit_ranks(rivers.mask, rank)
    memset(counts, 0, CATEGORIES * sizeof(double))
    while ranks:
        rank = lowest_bit(ranks)
        ranks &= ranks - 1
        plain, weight = rank_strength(<uint32_t>held.key + RANK_KEY[rank]), rivers.by_rank[rank]
        if suited >> rank & 1:
            counts[CATEGORY[FLUSH_STRENGTH[flush | 1 << rank]]] += rivers.by_card[4 * rank + suit]
            weight -= rivers.by_card[4 * rank + suit]
        counts[CATEGORY[max(plain, FLUSH_STRENGTH[flush])]] += weight


@cython.final
cdef class Plan:
    """The best later discards, for the scores of a holding."""

    def __cinit__(self, Holding holding not None, const double[:, ::1] scores not None):
        cdef int dealt = holding.to_come - 1, count = CHOOSE[holding.size][3]
        cdef int turn, flop, triple, pair, i, best
        if np.shape(scores) != (CHOOSE[holding.deck_size][dealt], PAIRS + 1):
            raise ValueError("the scores are for another holding")
        cdef int flops = CHOOSE[holding.deck_size][dealt - 1] if dealt else 1
        cdef uint8_t[:, ::1] pairs = np.zeros((scores.shape[0], PAIRS), np.uint8)
        cdef uint8_t[:, ::1] triples = np.zeros((flops, 5), np.uint8)
        cdef double[:, ::1] sums = np.zeros((flops, PAIRS))
        cdef int[4] chosen = [0, 1, 2, 3]
        cdef int[4] rows
        self.holding, self.pairs, self.triples = holding, pairs, triples
        if not dealt:
            for i in range(3):
                triples[0, i], pairs[0, i] = i, PAIRS_OF[0][i]
            return
        with nogil:
            for turn in range(scores.shape[0]):
                leave_one_out(chosen, dealt, rows)
                for triple in range(count):
                    best = PAIRS_OF[triple][0]
                    for i in range(1, 3):
                        pair = PAIRS_OF[triple][i]
                        best = pair if scores[turn, pair] > scores[turn, best] else best
                    pairs[turn, triple] = best
                    for i in range(dealt):
                        sums[rows[i], triple] += scores[turn, best]
                next_subset(chosen, dealt, holding.deck_size)
            for flop in range(flops):
                for i in range(holding.size):
                    best = -1
                    for triple in range(count):
                        if not TRIPLE_BITS[triple] >> i & 1 and (
                            best < 0 or sums[flop, triple] >= sums[flop, best]
                        ):
                            best = triple
                    triples[flop, i] = best

    def outcomes(self, const double[:, ::1] scores not None, const double[:, ::1] combos not None):
        """A row for each card, in ascending order: the value of discarding it, and then the chance
        of ending with each category. `combos` weighs the opposing hands, by their two cards.
        """
        cdef Holding holding = self.holding
        if np.shape(scores) != (self.pairs.shape[0], PAIRS + 1) or np.shape(combos) != (52, 52):
            raise ValueError("the scores or the combos have the wrong shape")
        result = np.zeros((holding.size, 1 + CATEGORIES))
        cdef double[:, ::1] out = result
        by_card = np.sum(combos, axis=1)
        cdef const double[::1] blocked = np.append(by_card, by_card.sum() / 2)
        cdef int dealt = holding.to_come - 1, orders = max(dealt, 1), turn, pair, ranks, i, j
        cdef int[4] chosen = [0, 1, 2, 3]
        cdef int[4] rows = [0, 0, 0, 0]
        # A pair's score, its categories, and whether those have been counted.
        cdef double[PAIRS][2 + CATEGORIES] ends
        cdef double* found[PAIRS]
        cdef double* end
        cdef uint8_t[4][5] kept
        cdef unsigned wanted
        cdef Rivers rivers
        cdef Cards board, held
        # Against every hand alike, all rivers are as likely. With no flush in reach, the
        # categories then depend on the ranks alone.
        cdef int rank_sets = CHOOSE[12 + dealt][dealt]
        cdef double[:, :, ::1] by_ranks = np.zeros((rank_sets, PAIRS, 2 + CATEGORIES))
        cdef bint even = np.count_nonzero(np.equal(combos, 1)) == 2 * CHOOSE[holding.deck_size][2]
        rivers.by_card = [1] * 52
        with nogil:
            for turn in range(scores.shape[0]):
                board, wanted, ranks = holding.board, 0, 0
                for i in range(dealt):
                    ranks += CHOOSE[(holding.deck[chosen[i]] >> 2) + i][i + 1]
                    board = joined(board, CARD[holding.deck[chosen[i]]])
                if even:
                    rivers.mask = ~(holding.gone | board.mask)
                    for i in range(13):
                        rivers.by_rank[i] = rank_count(rivers.mask, i)
                else:
                    weigh_rivers(&rivers, holding, chosen, &combos[0, 0], &blocked[0])
                leave_one_out(chosen, dealt, rows)
                for j in range(orders):
                    for i in range(holding.size):
                        kept[j][i] = self.pairs[turn, self.triples[rows[j], i]]
                        wanted |= 1 << kept[j][i]
                while wanted:
                    pair = lowest_bit(wanted)
                    wanted &= wanted - 1
                    held = joined(CARD[holding.hand[LOW[pair]]], CARD[holding.hand[HIGH[pair]]])
                    held, end = joined(held, board), ends[pair]
                    if even and suit_with(held, 4) < 0:
                        end = &by_ranks[ranks, pair, 0]
                    if end == ends[pair] or not end[1 + CATEGORIES]:
                        count_categories(&rivers, held, end + 1)
                    end[0], end[1 + CATEGORIES], found[pair] = scores[turn, pair], 1, end
                for j in range(orders):
                    for i in range(holding.size):
                        add_row(&out[i, 0], found[kept[j][i]])
                next_subset(chosen, dealt, holding.deck_size)
        result[:, 0] /= orders * np.sum(scores[:, PAIRS])
        result[:, 1:] /= result[:, 1:].sum(axis=1, keepdims=True)
        # Weights are subtracted, so rounding can step just past either end.
        return result.clip(0, 1)


cdef inline void add_row(double* total, const double* row) noexcept nogil:
    # Every load comes before any store, which lets the compiler use vectors.
    cdef double[1 + CATEGORIES] sums
    cdef Py_ssize_t i
    for i in range(1 + CATEGORIES):
        sums[i] = total[i] + row[i]
    memcpy(total, sums, sizeof(sums))
