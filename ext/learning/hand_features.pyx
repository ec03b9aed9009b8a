"""What hold'em hands are clustered by: their chances of beating several random hands."""
from libc.stdint cimport uint8_t, uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, joined, read_cards, strength
from oddslib._ext.cards.strength_counts cimport StrengthCounts, count_strengths, half_pots
from oddslib._ext.strategies.buckets cimport FLOP_PATTERNS, TURN_PATTERNS, pattern_of

cdef enum:
    # The chances of beating the best of 1, 3, 9 and 27 hands on the river.
    FEATURES = 4


cdef void add_river_chances(const uint8_t* pair, const uint8_t* turn, float* out) noexcept nogil:
    cdef Cards board = cards_of(turn, 4), hole = cards_of(pair, 2), whole
    cdef StrengthCounts others
    cdef double chance
    cdef int river, i
    for river in range(52):
        if CARD[river].mask & (board.mask | hole.mask):
            continue
        whole = joined(board, CARD[river])
        count_strengths(&others, whole, whole.mask | hole.mask)
        chance = 0.5 * half_pots(&others, strength(joined(whole, hole))) / others.combos
        for i in range(FEATURES):
            out[i] += chance / 46
            chance *= chance * chance


cdef void add_turn_means(
    const uint8_t* pair, uint8_t* board, const float* by_turn, float* out
) noexcept nogil:
    """The means over the turns, and then the mean square of the second feature."""
    cdef uint64_t gone = cards_of(board, 3).mask | cards_of(pair, 2).mask
    cdef const float* features
    cdef int turn, i
    for turn in range(52):
        if not CARD[turn].mask & gone:
            board[3] = turn
            features = by_turn + FEATURES * pattern_of(pair, board, 4)
            for i in range(FEATURES):
                out[i] += features[i] / 47
            out[FEATURES] += features[1] * features[1] / 47


def pattern_features(boards, weights, const float[:, ::1] by_turn=None):
    """Each pattern's features, from the first hand that has it, and the weight of all that do.

    The boards are turns, or flops if the features of the turn's patterns are given.
    """
    cdef int size = 4 if by_turn is None else 3, pattern, high, low
    cdef uint8_t[4] board
    cdef uint8_t[2] pair
    cdef uint64_t used
    cdef double weight
    if size == 3 and (by_turn.shape[0], by_turn.shape[1]) != (TURN_PATTERNS, FEATURES):
        raise ValueError("the turn's features have the wrong shape")
    shape = [TURN_PATTERNS, FEATURES] if size == 4 else [FLOP_PATTERNS, FEATURES + 1]
    found = np.zeros(shape, np.float32), np.zeros(shape[0])
    cdef float[:, ::1] features = found[0]
    cdef double[::1] totals = found[1]
    for cards, weight in zip(boards, weights, strict=True):
        used = 0
        if read_cards(cards, board, size, &used) != size or not weight > 0:
            raise ValueError("a board has the wrong size, or no weight")
        used = cards_of(board, size).mask
        for high in range(52):
            for low in range(high):
                if used & (CARD[high].mask | CARD[low].mask):
                    continue
                pair[0], pair[1] = high, low
                pattern = pattern_of(pair, board, size)
                if not totals[pattern] and size == 4:
                    add_river_chances(pair, board, &features[pattern, 0])
                elif not totals[pattern]:
                    add_turn_means(pair, board, &by_turn[0, 0], &features[pattern, 0])
                totals[pattern] += weight
    return found
