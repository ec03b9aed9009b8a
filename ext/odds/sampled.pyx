"""Sampled showdowns on the vector kernel, which is the C in ext/cards/lanes/."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, popcount
from oddslib._ext.cards.vector_kernel cimport (
    LANES,
    LANES_BLOCK,
    build_named,
    lanes_block,
    lanes_build,
    lanes_spot,
)
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, random_bits, seed_rng
from oddslib._ext.odds.range_dealer cimport UNIT_DEALS, Dealer
from oddslib._ext.odds.spot cimport Spot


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


@cython.final
cdef class TrialStream:
    """A seeded stream of showdowns. Results count pots by how many shared them, 0 for a loss."""

    cdef const lanes_build* lanes
    cdef Dealer dealer
    cdef list places
    cdef lanes_spot table
    cdef lanes_block block
    cdef Rng rng
    # The positions in a deck, in any order; their number; and how many a trial takes.
    cdef uint8_t[52] positions
    cdef int deck_size, dealt

    def __cinit__(self, Dealer dealer not None, uint64_t seed, build):
        cdef uint8_t[52] order
        cdef int i, lane
        self.lanes, self.dealer = build_named(build), dealer
        self.places = arrange(dealer, &self.table)
        if not dealer.acceptance(1 << 24, 1):
            raise ValueError("the trials cannot be dealt")
        seed_rng(&self.rng, seed)
        self.deck_size = 52 - self.table.gone_size - 2 * self.table.drawn
        self.dealt = 5 - self.table.board_size + 2 * self.table.random
        for i in range(self.deck_size):
            self.positions[i] = i
        for lane in range(LANES):
            draw_cards(order, self.deck_size, self.positions, self.deck_size, &self.rng)
            for i in range(self.deck_size):
                self.block.decks[i][lane] = order[i]

    cdef void play(self, int trials, int boards) noexcept nogil:
        """One deal's boards share no cards while the deck lasts, which evens out their luck."""
        cdef Rng rng = self.rng
        cdef uint8_t[52] deck
        cdef uint8_t* chosen
        cdef uint64_t bits = 0
        cdef int batch, i, at, left = 0, boards_left = 0, dealt = self.dealt
        memcpy(deck, self.positions, 52)
        for batch in range((trials + LANES - 1) // LANES):
            if not boards_left or left < dealt:
                left, boards_left = self.deck_size, boards_left or boards
            boards_left -= 1
            chosen = self.block.positions[batch]
            # Four positions share 58 bits, with the whole part of each product above them.
            for i in range(dealt):
                if not i & 3:
                    bits = random_bits(&rng)
                bits = (bits & ((1ULL << 58) - 1)) * left
                at, left = bits >> 58, left - 1
                chosen[i] = deck[at]
                deck[at], deck[left] = deck[left], chosen[i]
        self.rng = rng
        self.lanes.play_trials(&self.table, &self.block, trials, boards)

    cdef void draw(self, uint16_t* cards, int count) noexcept nogil:
        cdef int dealt = 0
        while self.table.drawn and dealt < count:
            dealt += self.dealer.attempt(&self.rng, cards + dealt, LANES_BLOCK, count - dealt)

    def by_seat(self, uint64_t trials, int boards):
        """One row per seat, with each deal of the ranges serving this many boards.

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
                elif self.dealer.all_hot:
                    self.dealer.deal_unit(&self.rng, self.block.drawn[0], LANES_BLOCK)
                else:
                    if used == LANES_BLOCK:
                        self.draw(&stock[0, 0], LANES_BLOCK)
                        used = 0
                    for seat in range(2 * self.table.drawn):
                        memcpy(
                            self.block.drawn[seat],
                            &stock[seat, used],
                            UNIT_DEALS * sizeof(uint16_t),
                        )
                    used += UNIT_DEALS
                memset(self.block.pots, 0, seats * sizeof(self.block.pots[0]))
                self.play(count, boards)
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
                self.play(count, 1)
                for i in range(count):
                    if by_card:
                        row = self.block.next_card[i]
                    elif at >= 0:
                        row = combo_row[self.block.drawn[at][i]][self.block.drawn[at + 1][i]]
                    pots[row, self.block.ways[i]] += 1
        return result
