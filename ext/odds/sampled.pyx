"""Sampled showdowns on the vector kernel, which is the C in lanes/."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, MAX_SEATS, popcount
from oddslib._ext.montecarlo.rng cimport Rng, random_bits, seed_rng
from oddslib._ext.odds.range_dealer cimport Dealer
from oddslib._ext.odds.spot cimport Spot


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


cdef enum:
    # The deals in an independent unit, when each serves several boards.
    UNIT_DEALS = 64


@cython.final
cdef class Showdowns:
    """A seeded stream of showdowns. Results count pots by how many shared them, 0 for a loss."""

    cdef const lanes_build* lanes
    cdef Dealer dealer
    cdef list places
    cdef lanes_spot table
    cdef lanes_rng streams
    cdef lanes_block block
    cdef Rng rng

    def __cinit__(self, Dealer dealer not None, uint64_t seed, build):
        cdef int i
        self.lanes, self.dealer = build_named(build), dealer
        self.places = arrange(dealer, &self.table)
        if not dealer.acceptance(1 << 24, 1):
            raise ValueError("the trials cannot be dealt")
        seed_rng(&self.rng, seed)
        for i in range(2 * LANES):
            self.streams.word[i % 4][i // 4] = random_bits(&self.rng) >> 32

    cdef void draw(self, uint16_t* cards, int count) noexcept nogil:
        cdef int dealt = 0
        while self.table.drawn and dealt < count:
            dealt += self.dealer.attempt(&self.rng, cards + dealt, LANES_BLOCK, count - dealt)

    def by_seat(self, uint64_t trials, int boards):
        """A row a seat, with each deal of the ranges serving this many boards.

        The trials then come in independent units. Three more columns hold each unit's squared
        share, wins and ties; three their products with its size; and one its squared size.
        """
        cdef int seats = self.dealer.spot.seats, seat, ways, count, i, used = LANES_BLOCK
        if not 1 <= boards <= LANES_BLOCK // UNIT_DEALS:
            raise ValueError("the number of boards is out of range")
        result = np.zeros((seats, seats + 8))
        cdef double[:, ::1] out = result
        cdef uint16_t[:, ::1] stock = np.zeros((2 * seats, LANES_BLOCK), np.uint16)
        cdef int unit = LANES_BLOCK if boards == 1 else UNIT_DEALS * boards
        cdef double[3] sums
        cdef int64_t* pots
        self.table.watched = -1
        with nogil:
            while trials:
                count = min(trials, <uint64_t>unit)
                trials -= count
                if boards == 1:
                    self.draw(self.block.drawn[0], count)
                else:
                    if used == LANES_BLOCK:
                        self.draw(&stock[0, 0], LANES_BLOCK)
                        used = 0
                    for seat in range(2 * self.table.drawn):
                        for i in range(boards):
                            memcpy(
                                &self.block.drawn[seat][i * UNIT_DEALS],
                                &stock[seat, used],
                                UNIT_DEALS * sizeof(uint16_t),
                            )
                    used += UNIT_DEALS
                memset(self.block.pots, 0, seats * sizeof(self.block.pots[0]))
                self.lanes.showdowns(&self.table, &self.streams, &self.block, count)
                for seat in range(seats):
                    pots = self.block.pots[seat]
                    sums[0], sums[1], sums[2] = 0, pots[1], -pots[1]
                    for ways in range(1, seats + 1):
                        out[seat, ways] += pots[ways]
                        sums[0] += <double>pots[ways] / ways
                        sums[2] += pots[ways]
                    out[seat, 0] += count - sums[1] - sums[2]
                    for i in range(3):
                        out[seat, seats + 1 + i] += sums[i] * sums[i]
                        out[seat, seats + 4 + i] += sums[i] * count
                    out[seat, seats + 7] += count * count
        return result[np.argsort(self.places)]

    def first_seat(self, uint64_t trials, by):
        """The first seat's pots, with a row for each "combo" of it or each next "card"."""
        cdef bint by_card = ("combo", "card").index(by)
        cdef Spot spot = self.dealer.spot
        cdef uint16_t[52][52] combo_row
        cdef int i, count, row = 0
        self.table.watched = self.places.index(0)
        cdef int at = 2 * (self.table.watched - self.table.known)
        if not by_card and at >= 2 * self.table.drawn:
            raise ValueError("the first seat must be drawn or known")
        for i in range(spot.sizes[0]):
            combo_row[spot.combos[0][i].high][spot.combos[0][i].low] = i
        result = np.zeros((52 if by_card else spot.sizes[0], spot.seats + 1), np.int64)
        cdef int64_t[:, ::1] pots = result
        with nogil:
            while trials:
                count = min(trials, <uint64_t>LANES_BLOCK)
                trials -= count
                self.draw(self.block.drawn[0], count)
                self.lanes.showdowns(&self.table, &self.streams, &self.block, count)
                for i in range(count):
                    if by_card:
                        row = self.block.next_card[i]
                    elif at >= 0:
                        row = combo_row[self.block.drawn[at][i]][self.block.drawn[at + 1][i]]
                    pots[row, self.block.ways[i]] += 1
        return result
