"""Sampled showdowns on the vector kernel, which is the C in lanes/."""
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

import numpy as np

from oddslib._ext.dealer cimport Dealer
from oddslib._ext.evaluator cimport CARD, MAX_SEATS, popcount
from oddslib._ext.rng cimport Rng, random_bits, seed_rng
from oddslib._ext.spot cimport Spot


cdef extern from "lanes/lanes.h" nogil:
    enum:
        LANES
        LANES_BLOCK
        LANES_MAX_BUILDS

    ctypedef struct lanes_rng:
        uint32_t word[4][LANES // 2]

    ctypedef struct lanes_spot:
        int known, drawn, random, board_size, gone_size, watched
        uint8_t hole[2 * MAX_SEATS]
        uint8_t board[5]
        uint8_t gone[52]

    ctypedef struct lanes_block:
        uint16_t drawn[2 * MAX_SEATS][LANES_BLOCK]
        uint16_t ways[LANES_BLOCK]
        uint16_t next_card[LANES_BLOCK]
        int64_t pots[MAX_SEATS][MAX_SEATS + 1]

    ctypedef struct lanes_build:
        const char* name
        void (*showdowns)(const lanes_spot*, lanes_rng*, lanes_block*, int) noexcept nogil
        void (*keys)(const uint8_t*, int64_t, uint32_t*) noexcept nogil

    int lanes_builds(const lanes_build** found)


cdef const lanes_build* builds[LANES_MAX_BUILDS]
cdef int build_count = lanes_builds(builds)
BUILDS = tuple([builds[i].name.decode() for i in range(build_count)])


cdef const lanes_build* build_named(name) except NULL:
    return builds[<int>BUILDS.index(name)]


def keys(const uint8_t[:, ::1] cards, build):
    """Keys that order rows of seven cards, from the vector evaluator."""
    cdef const lanes_build* lanes = build_named(build)
    if cards.shape[1] != 7 or np.asarray(cards).max(initial=0) >= 52:
        raise ValueError("expected rows of seven cards")
    result = np.empty(cards.shape[0], np.uint32)
    cdef uint32_t[::1] out = result
    if cards.shape[0]:
        with nogil:
            lanes.keys(&cards[0, 0], cards.shape[0], &out[0])
    return result


cdef list arrange(Dealer dealer, lanes_spot* table):
    """Group the seats as the kernel wants them, and return each one's place in the spot."""
    cdef Spot spot = dealer.spot
    cdef uint64_t gone = spot.gone
    cdef int seat, card, left
    known, random = [], []
    for seat in range(spot.seats):
        if seat not in dealer.seats:
            (known if spot.sizes[seat] == 1 else random).append(seat)
    for card, seat in enumerate(known):
        table.hole[2 * card] = spot.combos[seat].high
        table.hole[2 * card + 1] = spot.combos[seat].low
        gone |= spot.combos[seat].mask
    left = 52 - popcount(gone)
    if left != 52 - popcount(spot.gone) - 2 * len(known):
        raise ValueError("two known hands share a card")
    for seat in random:
        if spot.sizes[seat] != left * (left - 1) // 2:
            raise ValueError("a seat is neither known, drawn nor random")
    for seat in dealer.seats:
        for card in range(spot.sizes[seat]):
            if spot.combos[seat][card].mask & gone:
                raise ValueError("a range holds a known card")
    table.known, table.drawn, table.random = len(known), dealer.count, len(random)
    table.board_size, table.gone_size = spot.board_size, 0
    for card in range(spot.board_size):
        table.board[card] = spot.board_cards[card]
    for card in range(52):
        if gone & CARD[card].mask:
            table.gone[table.gone_size] = card
            table.gone_size += 1
    return [*known, *dealer.seats, *random]


cdef enum Rows:
    BY_SEAT, BY_COMBO, BY_CARD


def sample_showdowns(Dealer dealer not None, uint64_t seed, int64_t trials, build, by):
    """Deal `trials` times. Entry [row, n] counts pots shared n ways, with n = 0 for those lost.

    `by` is "seat" for a row a seat. With "combo" or "card" the pots are the first seat's, with a
    row for each of its combos or for each next card of the board.
    """
    cdef const lanes_build* lanes = build_named(build)
    cdef Rows rows = <Rows><int>("seat", "combo", "card").index(by)
    cdef Spot spot = dealer.spot
    cdef lanes_spot table
    cdef lanes_rng streams
    cdef Rng rng
    cdef uint16_t[52][52] combo_row
    cdef int i, ways, count, dealt, row = 0
    cdef int64_t left = trials
    places = arrange(dealer, &table)
    table.watched = -1 if rows == BY_SEAT else places.index(0)
    cdef int drawn_at = 2 * (table.watched - table.known)
    if rows == BY_COMBO and drawn_at >= 2 * table.drawn:
        raise ValueError("the first seat must be drawn or known")
    if trials < 0 or not dealer.acceptance(1 << 24, 1):
        raise ValueError("the trials cannot be dealt")
    for i in range(spot.sizes[0]):
        combo_row[spot.combos[0][i].high][spot.combos[0][i].low] = i
    result = np.zeros(([spot.seats, spot.sizes[0], 52][<int>rows], spot.seats + 1), np.int64)
    cdef int64_t[:, ::1] pots = result
    cdef lanes_block* block = <lanes_block*>calloc(1, sizeof(lanes_block))
    if block == NULL:
        raise MemoryError
    with nogil:
        seed_rng(&rng, seed)
        for i in range(2 * LANES):
            streams.word[i % 4][i // 4] = random_bits(&rng) >> 32
        while left:
            count, dealt = min(left, <int64_t>LANES_BLOCK), 0
            while table.drawn and dealt < count:
                dealt += dealer.attempt(&rng, &block.drawn[0][dealt], LANES_BLOCK, count - dealt)
            lanes.showdowns(&table, &streams, block, count)
            left -= count
            for i in range(0 if rows == BY_SEAT else count):
                if rows == BY_CARD:
                    row = block.next_card[i]
                elif drawn_at >= 0:
                    row = combo_row[block.drawn[drawn_at][i]][block.drawn[drawn_at + 1][i]]
                pots[row, block.ways[i]] += 1
        if rows == BY_SEAT:
            for i in range(spot.seats):
                pots[i, 0] = trials
                for ways in range(1, spot.seats + 1):
                    pots[i, ways] = block.pots[i][ways]
                    pots[i, 0] -= block.pots[i][ways]
        free(block)
    return result[np.argsort(places)] if rows == BY_SEAT else result
