"""Sampled showdowns on the vector kernel, which is the C in lanes/."""
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

import numpy as np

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


cdef void arrange(Spot spot, lanes_spot* table, int* seat_at) except *:
    """Group the seats as the kernel wants them. `seat_at` gets each one's place in the spot."""
    cdef uint64_t gone = spot.gone
    cdef int seat, card, left, seated = 0
    table.board_size = spot.board_size
    for card in range(spot.board_size):
        table.board[card] = spot.board_cards[card]
    for seat in range(spot.seats):
        if spot.sizes[seat] == 1:
            if gone & spot.combos[seat].mask:
                raise ValueError("two known hands share a card")
            gone |= spot.combos[seat].mask
            table.hole[2 * seated] = spot.combos[seat].high
            table.hole[2 * seated + 1] = spot.combos[seat].low
            seat_at[seated] = seat
            seated += 1
    table.known, table.drawn, table.random = seated, 0, spot.seats - seated
    left = 52 - popcount(gone)
    for seat in range(spot.seats):
        if spot.sizes[seat] > 1:
            if spot.sizes[seat] != left * (left - 1) // 2:
                raise ValueError("a seat is neither known nor random")
            seat_at[seated] = seat
            seated += 1
    table.gone_size = 0
    for card in range(52):
        if gone & CARD[card].mask:
            table.gone[table.gone_size] = card
            table.gone_size += 1
    table.watched = -1


def sample_showdowns(Spot spot not None, uint64_t seed, int64_t trials, build):
    """Deal `trials` times. Entry [seat, n] of the result counts its pots shared n ways."""
    cdef const lanes_build* lanes = build_named(build)
    cdef lanes_spot table
    cdef lanes_rng streams
    cdef Rng rng
    cdef int[MAX_SEATS] seat_at
    cdef int i, ways
    arrange(spot, &table, seat_at)
    result = np.zeros((spot.seats, spot.seats + 1), np.int64)
    cdef int64_t[:, ::1] pots = result
    cdef lanes_block* block = <lanes_block*>calloc(1, sizeof(lanes_block))
    if block == NULL:
        raise MemoryError
    with nogil:
        seed_rng(&rng, seed)
        for i in range(2 * LANES):
            streams.word[i % 4][i // 4] = random_bits(&rng) >> 32
        while trials > 0:
            lanes.showdowns(&table, &streams, block, min(trials, <int64_t>LANES_BLOCK))
            trials -= LANES_BLOCK
        for i in range(spot.seats):
            for ways in range(1, spot.seats + 1):
                pots[seat_at[i], ways] = block.pots[i][ways]
        free(block)
    return result
