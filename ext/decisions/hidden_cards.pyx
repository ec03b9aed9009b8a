"""Dealing the cards that a seat cannot see. The method is explained in hidden_cards.pxd."""
cimport cython
from libc.math cimport sqrt
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.cards.evaluator cimport popcount
from oddslib._ext.cards.subsets cimport bits_of, members
from oddslib._ext.engine.hand cimport copy_hand
from oddslib._ext.engine.strategy cimport View, show_cards
from oddslib._ext.montecarlo.rng cimport draw_cards, random_bits, random_fraction, seed_rng

MAX_CANDIDATES = 100_000
# With less than this share of a table free, it is scanned in place of drawing again and again.
cdef double CROWDED = 0.01
# Steps round the unit circle that fill it evenly, and keep out of time with each other.
cdef double[MAX_SEATS] STEPS
for number, prime in enumerate((5, 2, 3, 7, 11, 13, 17, 19, 23, 29)):
    STEPS[number] = (sqrt(prime) if number else (sqrt(prime) - 1) / 2) % 1
del number, prime


cdef int fill_table(PairTable* table, Replay replay, hands, weights, priors) except -1:
    cdef const uint8_t[:, ::1] rows = hands
    cdef const double[::1] given = weights, before = weights if priors is None else priors
    cdef uint64_t unseen = bits_of(replay.unseen, replay.unseen_count)
    cdef const uint8_t* pair
    cdef double total = 0
    cdef int i
    if rows.shape[1] < 2 or not len(before) == len(given) == len(rows) <= PAIRS:
        raise ValueError("a table is a weight for each of some hands")
    for i in range(given.shape[0]):
        pair = &rows[i, 0]
        if max(pair[0], pair[1]) >= 52 or popcount(bits_of(pair, 2) & unseen) != 2:
            raise ValueError("a card is out of range, repeated or seen")
        if not (0 <= given[i] <= 1e6 and 0 <= before[i] <= 1e6) or table.weights[pair[0]][pair[1]]:
            raise ValueError("a weight is out of range or repeated")
        if given[i]:
            total += given[i]
            memcpy(table.cards[table.count], pair, 2)
            table.running[table.count], table.weights[pair[0]][pair[1]] = total, given[i]
            table.priors[pair[0]][pair[1]] = before[i]
            table.with_card[pair[0]] += given[i]
            table.with_card[pair[1]] += given[i]
            table.count += 1
    if not table.count:
        raise ValueError("a table is empty")
    return 0


cdef inline double weight_if_free(const PairTable* table, int entry, uint64_t gone) noexcept nogil:
    cdef const uint8_t* pair = table.cards[entry]
    return 0 if gone & bits_of(pair, 2) else table.weights[pair[0]][pair[1]]


cdef double free_weight(const PairTable* table, uint64_t gone) noexcept nogil:
    """The sum over the hands that have none of these cards."""
    cdef uint8_t[52] cards
    cdef double total = table.running[table.count - 1], weight = total
    cdef int i, j
    for i in range(members(gone, cards)):
        weight -= table.with_card[cards[i]]
        for j in range(i):
            weight += table.weights[cards[i]][cards[j]] + table.weights[cards[j]][cards[i]]
    if weight < CROWDED * total:
        weight = 0
        for i in range(table.count):
            weight += weight_if_free(table, i, gone)
    return weight


cdef int entry_at(const PairTable* table, double place) noexcept nogil:
    cdef double target = place * table.running[table.count - 1]
    cdef int low = 0, size = table.count, half
    while size > 1:
        half = size // 2
        low += half * (table.running[low + half - 1] <= target)
        size -= half
    return low


cdef int free_entry(
    const PairTable* table, double place, uint64_t gone, double weight, Rng* rng
) noexcept nogil:
    """Draw a hand that has none of the cards that are gone. `weight` is the sum over those."""
    cdef int i, entry = entry_at(table, place)
    cdef double left
    if weight >= CROWDED * table.running[table.count - 1]:
        while not weight_if_free(table, entry, gone):
            entry = entry_at(table, random_fraction(rng))
        return entry
    left = place * weight
    for i in range(table.count):
        if left >= 0 and weight_if_free(table, i, gone):
            entry, left = i, left - weight_if_free(table, i, gone)
    return entry


@cython.final
cdef class HiddenCards:
    """`opponents` has, in the order of dealing, (seat, candidates, hands, weights, priors).

    `hands` are rows that start with two cards. They and their weights are None for no table.
    `priors` are the chances before the play, or None if the weights are those after it.
    """

    def __cinit__(self, Replay replay not None, opponents):
        cdef Opponent* opponent
        self.replay, opponents = replay, list(opponents)
        seats = [replay.seat, *[each[0] for each in opponents]]
        if sorted(seats) != list(range(replay.hand.betting.seats)):
            raise ValueError("expected each opponent once")
        for seat, candidates, hands, weights, priors in opponents:
            opponent = &self.opponents[self.count]
            self.count += 1
            if not 1 <= candidates <= MAX_CANDIDATES or (hands is None) != (weights is None):
                raise ValueError("the candidates are out of range")
            opponent.seat, opponent.candidates = seat, candidates
            opponent.exact = priors is None and hands is not None
            if (
                replay.hand.views[seat].card_count > 2
                if opponent.exact
                else (hands is None) != replay.hand.views[0].game.has_discards
            ):
                raise ValueError("a table is for hold'em, or is exact and for the last two cards")
            if hands is not None:
                opponent.table = <PairTable*>calloc(1, sizeof(PairTable))
                if opponent.table == NULL:
                    raise MemoryError()
                fill_table(opponent.table, replay, hands, weights, priors)

    def __dealloc__(self):
        cdef int i
        for i in range(self.count):
            free(self.opponents[i].table)

    cdef void start_block(self, Rng* rng) noexcept nogil:
        cdef int i
        for i in range(self.count):
            self.opponents[i].place = random_fraction(rng)

    cdef double deal(self, Hand* hand, Rng* rng) except -1 nogil:
        cdef uint64_t unseen = bits_of(self.replay.unseen, self.replay.unseen_count), gone = 0
        cdef Opponent* opponent
        cdef const View* view
        cdef double weight = 1
        cdef int i
        for i in range(self.count):
            opponent = &self.opponents[i]
            opponent.place += STEPS[i]
            opponent.place -= opponent.place >= 1
        for i in range(self.count):
            opponent = &self.opponents[i]
            if opponent.table == NULL:
                self.left = members(unseen & ~gone, self.deck)
            weight *= self.deal_to(opponent, hand, gone, rng)
            if weight == 0:
                return 0
            view = &hand.views[opponent.seat]
            gone |= bits_of(view.cards, view.game.hole_size)
        self.left = members(unseen & ~gone, self.deck)
        # The engine may run the board out, before other boards are tried.
        i = hand.views[self.replay.seat].board_size
        memcpy(&hand.deal.board[0] + i, self.deck, 5 - i)
        return weight

    cdef double deal_to(
        self, Opponent* opponent, Hand* hand, uint64_t gone, Rng* rng
    ) except -1 nogil:
        cdef const PairTable* table = opponent.table
        cdef View* own = &hand.views[opponent.seat]
        cdef View view = own[0]
        cdef int i, shown = self.replay.shown_count[opponent.seat]
        cdef double weight, total = 0, place = opponent.place
        cdef double available = free_weight(table, gone) if table else 1
        cdef uint8_t[5] dealt
        # With a table, the deciding seat's discards stand in for any of the opponent's.
        memcpy(dealt, hand.views[self.replay.seat].cards, 5)
        if not table:
            memcpy(dealt, self.replay.shown[opponent.seat], 5)
        if available == 0:
            return 0
        for i in range(opponent.candidates):
            if table:
                place = random_fraction(rng) if i else place
                memcpy(dealt, table.cards[free_entry(table, place, gone, available, rng)], 2)
            else:
                draw_cards(&dealt[shown], view.game.hole_size - shown, self.deck, self.left, rng)
            if opponent.exact:
                show_cards(own, dealt, 2)
                return available
            weight = self.replay.follow(&view, dealt)
            if table:
                weight *= available * table.priors[dealt[0]][dealt[1]]
                weight /= table.weights[dealt[0]][dealt[1]]
            total += weight
            if weight and random_fraction(rng) * total <= weight:
                show_cards(own, view.cards, view.card_count)
        return total / opponent.candidates

    def sample(self, uint64_t seed, Py_ssize_t deals):
        """Independent deals: each seat's cards, those that it holds first, and the weights."""
        cards, weights = np.zeros((deals, MAX_SEATS, 5), np.uint8), np.zeros(deals)
        cdef uint8_t[:, :, ::1] dealt = cards
        cdef double[::1] weighed = weights
        cdef Py_ssize_t i
        cdef int seat
        cdef Hand hand
        cdef Rng rng
        with nogil:
            seed_rng(&rng, seed)
            seed_rng(&self.replay.choices, random_bits(&rng))
            copy_hand(&hand, &self.replay.hand)
            for i in range(deals):
                self.start_block(&rng)
                weighed[i] = self.deal(&hand, &rng)
                for seat in range(hand.betting.seats):
                    memcpy(&dealt[i, seat, 0], hand.views[seat].cards, 5)
        return cards[:, :hand.betting.seats], weights
