"""Sampled showdowns on the vector kernel, which is the C in ext/cards/lanes/."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport popcount, read_cards
from oddslib._ext.cards.vector_kernel cimport (
    LANES,
    LANES_BLOCK,
    LANES_STRIDE,
    build_named,
    lanes_block,
    lanes_build,
    lanes_row,
    lanes_spot,
    set_gone,
    set_rule,
)
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, random_bits, seed_rng
from oddslib._ext.odds.omaha_dealer cimport DealQueue, OmahaDealer
from oddslib._ext.odds.outcomes cimport WHOLE_POT, WORTH, WORTHS, outcome_count
from oddslib._ext.odds.range_dealer cimport UNIT_DEALS, Dealer
from oddslib._ext.odds.spot cimport Spot

# Where trials come in independent units, a row of a tally ends in sums over the units. Each worth
# has its square and its product with the row's trials. So has the number of those trials, with the
# unit's. The last is the square of the unit's trials.
UNIT_COLUMNS = 2 * WORTHS + 3


cdef inline void add_worths(int64_t* sums, int outcome, int64_t trials) noexcept nogil:
    """`sums` has one for each worth, and then the trials."""
    cdef int i
    for i in range(WORTHS):
        sums[i] += trials * WORTH[outcome][i]
    sums[WORTHS] += trials


cdef inline void end_unit(int64_t* sums, double unit_trials, double* columns) noexcept nogil:
    cdef double worth, trials = sums[WORTHS]
    cdef int i
    columns[2 * WORTHS + 2] += unit_trials * unit_trials
    if not trials:
        return
    for i in range(WORTHS):
        worth = sums[i] * (1.0 / WHOLE_POT)
        columns[2 * i] += worth * worth
        columns[2 * i + 1] += worth * trials
    columns[2 * WORTHS] += trials * trials
    columns[2 * WORTHS + 1] += trials * unit_trials
    memset(sums, 0, (WORTHS + 1) * sizeof(int64_t))


cdef list arrange(Dealer dealer, lanes_spot* table):
    """Group the seats as the kernel wants them, and return each one's place in the spot."""
    cdef Spot spot = dealer.spot
    cdef uint64_t gone = spot.gone
    cdef int seat, card, left
    if not dealer.acceptance(1 << 24, 1):
        raise ValueError("the trials cannot be dealt")
    set_rule(table, 2, 0)
    known, random = [], []
    for seat in range(spot.seats):
        if seat not in dealer.seats:
            (known if spot.sizes[seat] == 1 else random).append(seat)
    for card, seat in enumerate(known):
        read_cards([spot.combos[seat].high, spot.combos[seat].low], &table.hole[2 * card], 2, &gone)
    left = 52 - popcount(gone)
    for seat in random:
        if spot.sizes[seat] != left * (left - 1) // 2:
            raise ValueError("a seat is neither known, drawn nor random")
    for seat in dealer.seats:
        for card in range(spot.sizes[seat]):
            if spot.combos[seat][card].mask & gone:
                raise ValueError("a range holds a known card")
    table.known, table.drawn, table.random = len(known), dealer.count, len(random)
    table.board, table.board_size = spot.board_cards, spot.board_size
    set_gone(table, gone)
    return [*known, *dealer.seats, *random]


@cython.final
cdef class TrialStream:
    """A seeded stream of showdowns. Results count trials by their outcome, as in lanes.h."""

    cdef const lanes_build* lanes
    # Hold'em has the first, and Omaha the second.
    cdef Dealer dealer
    cdef DealQueue queue
    cdef list places
    cdef object rows
    cdef lanes_spot table
    cdef lanes_block block
    cdef Rng rng
    # The positions in a deck, in any order; their number; and how many a trial takes.
    cdef uint8_t[52] positions
    cdef int deck_size, dealt, drawn_cards, seats, outcomes

    def __cinit__(self, dealer, uint64_t seed, build):
        cdef uint8_t[52] order
        cdef int i, lane
        self.lanes = build_named(build)
        if isinstance(dealer, OmahaDealer):
            self.queue = DealQueue(dealer)
            self.table, self.places = self.queue.dealer.spot.table, self.queue.dealer.spot.places
        elif isinstance(dealer, Dealer):
            self.dealer, self.places = dealer, arrange(dealer, &self.table)
        else:
            raise TypeError("expected a dealer")
        self.seats, self.drawn_cards = len(self.places), self.table.hand_size * self.table.drawn
        self.outcomes = outcome_count(&self.table, self.seats)
        self.rows = np.zeros((self.drawn_cards + self.seats, LANES_STRIDE), np.uint16)
        cdef uint16_t[:, ::1] rows = self.rows
        self.block.drawn = <lanes_row*>&rows[0, 0]
        self.block.outcomes = self.block.drawn + self.drawn_cards
        seed_rng(&self.rng, seed)
        self.deck_size = 52 - self.table.gone_size - self.drawn_cards
        self.dealt = 5 - self.table.board_size + self.table.hand_size * self.table.random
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
            if self.queue is None:
                dealt += self.dealer.attempt(&self.rng, cards + dealt, LANES_STRIDE, count - dealt)
            else:
                self.queue.deal(&self.rng, cards + dealt, 1)
                dealt += 1

    def by_seat(self, uint64_t trials, int boards):
        """One row per seat, with each deal of the ranges serving this many boards.

        With several boards the trials come in units, and the rows end in UNIT_COLUMNS more.
        """
        cdef int outcomes = self.outcomes, seat, outcome, count, i, used = LANES_BLOCK
        if not 1 <= boards <= LANES_BLOCK // UNIT_DEALS:
            raise ValueError("the number of boards is out of range")
        cdef bint in_units = boards > 1
        result = np.zeros((self.seats, outcomes + in_units * UNIT_COLUMNS))
        cdef double[:, ::1] out = result
        cdef uint16_t[:, ::1] stock = np.empty((self.drawn_cards + 1, LANES_STRIDE), np.uint16)
        cdef int unit = UNIT_DEALS * boards if in_units else LANES_BLOCK
        cdef int64_t[WORTHS + 1] sums
        cdef int64_t* pots
        cdef int64_t losses
        memset(sums, 0, sizeof(sums))
        memset(self.block.pots, 0, sizeof(self.block.pots))
        self.table.watched = -1
        with nogil:
            while trials:
                count = min(trials, <uint64_t>unit)
                trials -= count
                if not in_units:
                    self.draw(self.block.drawn[0], count)
                elif self.queue is None and self.dealer.all_hot:
                    self.dealer.deal_unit(&self.rng, self.block.drawn[0], LANES_STRIDE)
                else:
                    if used == LANES_BLOCK:
                        self.draw(&stock[0, 0], LANES_BLOCK)
                        used = 0
                    for i in range(self.drawn_cards):
                        memcpy(self.block.drawn[i], &stock[i, used], UNIT_DEALS * sizeof(uint16_t))
                    used += UNIT_DEALS
                self.play(count, boards)
                for seat in range(self.seats):
                    pots, losses = self.block.pots[seat], count
                    for outcome in range(1, outcomes):
                        if pots[outcome]:
                            out[seat, outcome] += pots[outcome]
                            losses -= pots[outcome]
                            if in_units:
                                add_worths(sums, outcome, pots[outcome])
                            pots[outcome] = 0
                    out[seat, 0] += losses
                    if in_units:
                        sums[WORTHS] = count
                        end_unit(sums, count, &out[seat, outcomes])
        return result[np.argsort(self.places)]

    def in_clusters(self, uint64_t trials, int boards, by):
        """Omaha trials whose units are the dealer's clusters. The rows end in UNIT_COLUMNS.

        There is one for each "seat", or the first seat has one for each next "card".
        """
        cdef bint by_card = ("seat", "card").index(by)
        if self.queue is None or not 1 <= boards <= LANES or by_card and self.table.board_size == 5:
            raise ValueError("expected Omaha, a few boards, and a card to come for rows by card")
        result = np.zeros((52 if by_card else self.seats, self.outcomes + UNIT_COLUMNS))
        cdef double[:, ::1] out = result
        cdef int64_t[:, ::1] sums = np.zeros((len(result), WORTHS + 1), np.int64)
        cdef uint32_t[LANES_BLOCK] roots
        cdef uint32_t root = 0
        cdef int64_t unit_trials = 0
        cdef int count, trial, seat, row, outcome, first = self.places.index(0) if by_card else 0
        self.table.watched = first
        with nogil:
            while trials:
                count = min(trials, <uint64_t>(LANES_BLOCK - LANES_BLOCK % boards))
                trials -= count
                trial = 0
                while trial < count:
                    roots[trial] = self.queue.deal(&self.rng, &self.block.drawn[0][trial], boards)
                    for row in range(1, boards):
                        roots[trial + row] = roots[trial]
                    trial += boards
                self.play(count, 1)
                for trial in range(count):
                    if roots[trial] != root:
                        for row in range(out.shape[0]):
                            end_unit(&sums[row, 0], unit_trials, &out[row, self.outcomes])
                        root, unit_trials = roots[trial], 0
                    unit_trials += 1
                    for seat in range(first, first + 1 if by_card else self.seats):
                        row = self.block.next_card[trial] if by_card else seat
                        outcome = self.block.outcomes[seat][trial]
                        out[row, outcome] += 1
                        add_worths(&sums[row, 0], outcome, 1)
            for row in range(out.shape[0]):
                end_unit(&sums[row, 0], unit_trials, &out[row, self.outcomes])
        return result if by_card else result[np.argsort(self.places)]

    def first_seat(self, uint64_t trials, by):
        """The first seat's pots, with a row for each "combo" of it or each next "card"."""
        cdef bint by_card = ("combo", "card").index(by)
        cdef uint16_t[52][52] combo_row
        cdef int i, count, row = 0, rows = 52
        self.table.watched = self.places.index(0)
        cdef int at = 2 * (self.table.watched - self.table.known)
        if not by_card:
            if self.dealer is None or at >= self.drawn_cards:
                raise ValueError("the first seat must be a drawn or known hold'em hand")
            rows = self.dealer.spot.sizes[0]
            for i in range(rows):
                combo_row[self.dealer.spot.combos[0][i].high][self.dealer.spot.combos[0][i].low] = i
        result = np.zeros((rows, self.outcomes), np.int64)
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
                    pots[row, self.block.outcomes[self.table.watched][i]] += 1
        return result
