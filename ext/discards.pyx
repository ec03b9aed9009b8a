"""Exact Shrinkage discard values, by backward induction over the cards to come.

The player's cards are out of the deck whichever is discarded, so all their pairs are scored
together on each board. Scores are summed over rivers before any choice is made between pairs,
which is what keeps a discard from looking ahead.
"""
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

import numpy as np

from oddslib._ext.evaluator cimport (
    CARD,
    Cards,
    cards_of,
    joined,
    pair_strength,
    read_cards,
    suit_ranks,
    suit_with,
)
from oddslib._ext.field cimport Field, half_pots, survey_field

cdef enum:
    PAIRS = 10
    MEMO_BITS = 18

cdef int CHOOSE[53][6]
for _n in range(53):
    CHOOSE[_n][0] = 1
    for _k in range(1, 6):
        CHOOSE[_n][_k] = CHOOSE[_n - 1][_k - 1] + CHOOSE[_n - 1][_k] if _n else 0


cdef inline int pair_index(int low, int high) noexcept nogil:
    return CHOOSE[high][2] + low


cdef inline void subset_rows(const int* chosen, int size, int* rows) noexcept nogil:
    """Number the subsets of an ascending list that leave out one entry, in colex order."""
    cdef int i, row = 0
    for i in range(1, size):
        row += CHOOSE[chosen[i]][i]
    rows[0] = row
    for i in range(1, size):
        row += CHOOSE[chosen[i - 1]][i] - CHOOSE[chosen[i]][i]
        rows[i] = row


cdef inline bint next_subset(int* chosen, int size, int total) noexcept nogil:
    """Step an ascending list to the next in colex order. False after the last."""
    cdef int i
    for i in range(size):
        chosen[i] += 1
        if chosen[i] < (chosen[i + 1] if i + 1 < size else total):
            return True
        chosen[i] = i
    return False


@cython.final
cdef class Holding:
    """A player's cards at a discard, with the board and the dead cards."""

    cdef uint8_t[5] hand
    cdef uint8_t[52] deck
    cdef int size, to_come, deck_size
    cdef Cards board
    cdef uint64_t gone

    def __cinit__(self, hand, board, dead):
        cdef uint8_t[52] cards
        cdef int card
        self.size = read_cards(hand, self.hand, 5, &self.gone)
        self.to_come = 5 - read_cards(board, cards, 4, &self.gone)
        self.board = cards_of(cards, 5 - self.to_come)
        read_cards(dead, cards, 52, &self.gone)
        for card in range(52):
            if not self.gone & CARD[card].mask:
                self.deck[self.deck_size] = card
                self.deck_size += 1
        if (self.size, self.to_come) not in [(5, 5), (4, 2), (3, 1)]:
            raise ValueError("the hand does not fit the board")
        if self.deck_size < self.to_come + 2:
            raise ValueError("too few cards are left")

    def against_random(self):
        """Score each pair against one random hand, for `back_up`.

        The result has a row for each set of cards to come up to the turn, in colex order. It holds
        each pair's pots summed over rivers and opposing hands, and then the weight of those.
        """
        result = np.zeros((CHOOSE[self.deck_size][self.to_come - 1], PAIRS + 1))
        cdef double[:, ::1] sums = result
        # Boards with the same ranks and flush cards score alike. At the deal, few are new.
        cdef int bits = MEMO_BITS if self.to_come == 5 else 12
        cdef uint64_t[::1] memo_keys = np.zeros(1 << bits, np.uint64)
        cdef int32_t[::1] memo_rows = np.empty(1 << bits, np.int32)
        cdef double[:, ::1] memo = np.empty((1 << bits, PAIRS + 1))
        cdef int[5] chosen = [0, 1, 2, 3, 4]
        cdef int[5] rows
        cdef int i, column, suit, known = 0
        cdef uint64_t key, at
        cdef const double* scores
        cdef double* row
        cdef Cards board
        with nogil:
            while True:
                board = self.board
                for i in range(self.to_come):
                    board = joined(board, CARD[self.deck[chosen[i]]])
                key = <uint32_t>board.key
                suit = suit_with(board, 3)
                if suit >= 0:
                    key |= <uint64_t>(suit_ranks(board.mask, suit) << 2 | suit) << 32
                at = key * 0x9E3779B97F4A7C15ULL >> (64 - bits)
                while memo_keys[at] and memo_keys[at] != key:
                    at = (at + 1) & ((1 << bits) - 1)
                if not memo_keys[at]:
                    memo_keys[at], memo_rows[at] = key, known
                    self.score_against_random(board, &memo[known, 0])
                    known += 1
                scores = &memo[memo_rows[at], 0]
                subset_rows(chosen, self.to_come, rows)
                for i in range(self.to_come):
                    row = &sums[rows[i], 0]
                    for column in range(PAIRS + 1):
                        row[column] += scores[column]
                if not next_subset(chosen, self.to_come, self.deck_size):
                    break
        return result

    cdef void score_against_random(self, Cards board, double* scores) noexcept nogil:
        cdef Field field
        cdef int low, high
        survey_field(&field, board, self.gone | board.mask)
        for low in range(PAIRS):
            scores[low] = 0
        for high in range(self.size):
            for low in range(high):
                scores[pair_index(low, high)] = 0.5 * half_pots(
                    &field, pair_strength(board, self.hand[low], self.hand[high])
                )
        scores[PAIRS] = field.combos

    def back_up(self, const double[:, ::1] sums):
        """The value of discarding each card, when every later discard is the best one."""
        cdef int turns = CHOOSE[self.deck_size][self.to_come - 1]
        if sums.shape[0] != turns or sums.shape[1] != PAIRS + 1:
            raise ValueError("the scores are for another holding")
        table = np.asarray(sums)
        if self.size == 3:
            return table[0, 2::-1] / table[0, PAIRS]
        if self.size == 4:
            return self.triples_by_flop(sums, 1)[0, 3::-1] / table[:, PAIRS].sum()
        triples = self.triples_by_flop(sums, 4)
        members = [{a, b, c} for c in range(5) for b in range(c) for a in range(b)]
        values = [
            triples[:, [card not in triple for triple in members]].max(axis=1).sum()
            for card in range(5)
        ]
        # Each four cards are a flop and a turn in four ways.
        return np.array(values) / (4 * table[:, PAIRS].sum())

    cdef triples_by_flop(self, const double[:, ::1] sums, int dealt):
        """For each flop and each three cards in colex order, their best pair summed over turns."""
        result = np.zeros((CHOOSE[self.deck_size][dealt - 1], PAIRS))
        cdef double[:, ::1] triples = result
        cdef int[4] chosen = [0, 1, 2, 3]
        cdef int[4] rows
        cdef int turn, a, b, c, i, triple
        cdef const double* pairs
        cdef double best
        with nogil:
            for turn in range(sums.shape[0]):
                pairs = &sums[turn, 0]
                subset_rows(chosen, dealt, rows)
                triple = 0
                for c in range(self.size):
                    for b in range(c):
                        for a in range(b):
                            best = max(
                                pairs[pair_index(a, b)],
                                pairs[pair_index(a, c)],
                                pairs[pair_index(b, c)],
                            )
                            for i in range(dealt):
                                triples[rows[i], triple] += best
                            triple += 1
                next_subset(chosen, dealt, self.deck_size)
        return result
