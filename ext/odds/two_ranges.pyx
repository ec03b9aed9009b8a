"""Exact equity between two wide ranges, board by board.

Each combo is ranked once per board. A pass in order of strength keeps the weight of the opposing
combos so far, in all and by card, and blocked combos come off by inclusion and exclusion.
"""
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    STRENGTHS,
    Cards,
    joined,
    lowest_bit,
    popcount,
    strength,
)
from oddslib._ext.odds.spot cimport COMBOS, Combo, Spot

cdef enum:
    WORDS = STRENGTHS // 64 + 1

# The columns of the tally.
cdef enum:
    LOSS, WIN, TIE, SHOWDOWNS

# A combo of either range.
cdef struct Entry:
    Cards cards
    double opposing  # its weight in the second range
    double beats, ties  # opposing weight, summed over boards
    int16_t following  # 1 + the next entry of equal strength on this board, or 0
    uint8_t high, low

cdef struct Weights:
    double total
    double by_card[52]

cdef struct Ranking:
    int size
    Entry entries[COMBOS]
    int16_t entry_after[52][52]  # 1 + a combo's entry, or 0
    int16_t first[STRENGTHS]
    uint64_t present[WORDS]


cdef inline void add(Weights* weights, const Entry* entry, double weight) noexcept nogil:
    weights.total += weight
    weights.by_card[entry.high] += weight
    weights.by_card[entry.low] += weight


cdef inline double clear_of(const Weights* weights, const Entry* entry) noexcept nogil:
    """The weight that shares no card with a combo, less the combo's own if that was added."""
    return weights.total - weights.by_card[entry.high] - weights.by_card[entry.low]


cdef void rank_board(Ranking* s, Cards board) noexcept nogil:
    cdef Weights weaker
    cdef Entry* entry
    cdef int i, word, value
    cdef double beaten
    memset(&weaker, 0, sizeof(weaker))
    for i in range(s.size):
        entry = &s.entries[i]
        if not entry.cards.mask & board.mask:
            value = strength(joined(board, entry.cards))
            entry.following, s.first[value] = s.first[value], i + 1
            s.present[value >> 6] |= 1ULL << (value & 63)
    for word in range(WORDS):
        while s.present[word]:
            value = word << 6 | lowest_bit(s.present[word])
            s.present[word] &= s.present[word] - 1
            i = s.first[value]
            while i:
                entry = &s.entries[i - 1]
                beaten = clear_of(&weaker, entry)
                entry.beats += beaten
                entry.ties -= beaten
                i = entry.following
            i = s.first[value]
            while i:
                entry = &s.entries[i - 1]
                add(&weaker, entry, entry.opposing)
                i = entry.following
            i, s.first[value] = s.first[value], 0
            while i:
                entry = &s.entries[i - 1]
                entry.ties += clear_of(&weaker, entry) + entry.opposing
                i = entry.following


cdef void rank_boards(
    Ranking* s, Cards board, uint64_t gone, int to_come, int lowest, int step
) noexcept nogil:
    if not to_come:
        rank_board(s, board)
        return
    while lowest < 52:
        if not gone & CARD[lowest].mask:
            rank_boards(s, joined(board, CARD[lowest]), gone, to_come - 1, lowest + 1, 1)
        lowest += step


cdef Entry* entry_of(Ranking* s, const Combo* combo) noexcept nogil:
    cdef Entry* entry
    if not s.entry_after[combo.high][combo.low]:
        entry = &s.entries[s.size]
        entry.high, entry.low = combo.high, combo.low
        entry.cards = joined(CARD[combo.high], CARD[combo.low])
        s.size += 1
        s.entry_after[combo.high][combo.low] = s.size
    return &s.entries[s.entry_after[combo.high][combo.low] - 1]


def enumerate_boards(Spot spot not None, int part, int parts):
    """One part of the totals that `enumerate_deals` gives, for two seats on a flop or later."""
    cdef int to_come = 5 - spot.board_size, left = 48 - popcount(spot.gone), i, column
    if spot.seats != 2 or to_come > 2 or not 0 <= part < parts <= (52 if to_come else 1):
        raise ValueError("expected two seats, a board and a part of the job")
    totals = np.zeros((2 + spot.sizes[0], 4))
    cdef double[:, ::1] out = totals
    # The weights of whole deals do not depend on the board, so the first part has them all.
    cdef double boards = 0 if part else [1, left, left * (left - 1) // 2][to_come]
    cdef Weights weights, counts
    cdef Entry* entry
    cdef double* row
    cdef double weight
    cdef Ranking ranking
    cdef Ranking* s = &ranking
    with nogil:
        memset(s, 0, sizeof(Ranking))
        memset(&weights, 0, sizeof(weights))
        memset(&counts, 0, sizeof(counts))
        for i in range(spot.sizes[1]):
            entry = entry_of(s, &spot.combos[1][i])
            entry.opposing = spot.combos[1][i].weight
            add(&weights, entry, entry.opposing)
            add(&counts, entry, 1)
        for i in range(spot.sizes[0]):
            entry_of(s, &spot.combos[0][i])
        rank_boards(s, spot.board, spot.gone, to_come, part, parts)
        for i in range(spot.sizes[0]):
            entry, row = entry_of(s, &spot.combos[0][i]), &out[2 + i, 0]
            row[SHOWDOWNS] = boards * (clear_of(&counts, entry) + (entry.opposing > 0))
            weight = spot.combos[0][i].weight
            row[WIN], row[TIE] = weight * entry.beats, weight * entry.ties
            row[LOSS] = weight * boards * (clear_of(&weights, entry) + entry.opposing)
            row[LOSS] -= row[WIN] + row[TIE]
            for column in range(4):
                out[0, column] += row[column]
                out[1, column] += row[column]
        out[1, WIN], out[1, LOSS] = out[0, LOSS], out[0, WIN]
    return totals
