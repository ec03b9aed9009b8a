"""Whole ranges on a sampled board. The interface is explained in pools.pxd."""
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport cards_of, pair_strength
from oddslib._ext.cards.subsets cimport bits_of
from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.games cimport BOARD_SIZE, read_game
from oddslib._ext.engine.hand cimport Deal, shuffle
from oddslib._ext.engine.strategy cimport show_board, show_cards, throw_card
from oddslib._ext.montecarlo.rng cimport Rng, random_below, seed_rng
from oddslib._ext.strategies.buckets cimport BY_SIZE, board_class, check_detail

cdef enum:
    TRIED = 12  # hands of a kind, to find one that avoids the board and tell how many do
    BANK_SIZE = 200_000


cdef struct Seat:
    View view
    Betting betting
    Rng rng


cdef void take_seat(Seat* seat, const Game* game, int players, uint64_t seed) noexcept nogil:
    """All that a discarder reads of the betting is how many are left."""
    memset(seat, 0, sizeof(Seat))
    seed_rng(&seat.rng, seed)
    seat.view.betting, seat.view.game, seat.view.rng = &seat.betting, game, &seat.rng
    seat.betting.live = (1U << players) - 1


@cython.final
cdef class PoolDealer:
    """`like` is another dealer for the same game, whose bank this one shares."""

    def __cinit__(
        self,
        game,
        int detail,
        int seats,
        CardBuckets buckets not None,
        Discarder discarder not None,
        PoolDealer like=None,
    ):
        self.game, self.detail, self.seats = read_game(game), check_detail(detail), seats
        self.buckets, self.discarder = buckets, discarder
        if not 2 <= seats <= self.game.most_seats or detail < BY_SIZE:
            raise ValueError("the seats or the detail are out of range")
        if like is not None and like.game != self.game:
            raise ValueError("the other dealer has another game")
        self.bank, self.starts = (like.bank, like.starts) if like is not None else self.new_bank()

    def new_bank(self):
        """Every hand of hold'em, or a sample of Shrinkage's."""
        cdef uint8_t[52] deck
        cdef Py_ssize_t i
        cdef Deal deal
        cdef Seat seat
        hands = np.zeros((BANK_SIZE if self.game.has_discards else 1326, 5), np.uint8)
        hands[:1326, :2] = np.transpose(np.tril_indices(52, -1))
        classes = np.zeros(len(hands), np.int64)
        cdef uint8_t[:, ::1] cards = hands
        cdef int64_t[::1] kinds = classes
        take_seat(&seat, self.game, self.seats, 0)
        for i in range(cards.shape[0]):
            if self.game.has_discards:
                shuffle(&deal, deck, 1, self.game.hole_size, &seat.rng)
                show_cards(&seat.view, deal.hole[0], self.game.hole_size)
                throw_card(&seat.view, self.discarder.choose(&seat.view))
                memcpy(&cards[i, 0], seat.view.cards, 5)
            show_cards(&seat.view, &cards[i, 0], self.game.held[0])
            kinds[i] = self.buckets.bucket(&seat.view, self.detail)
        order = np.argsort(classes, kind="stable")
        return hands[order], np.searchsorted(classes[order], range(HANDS + 1)).astype(np.int32)

    def kinds(self):
        """The hands of the bank as they were dealt, and the starting bucket of each."""
        sizes = np.diff(self.starts)
        return np.asarray(self.bank)[:, :self.game.hole_size], np.arange(HANDS).repeat(sizes)

    cdef int fill(self, uint64_t seed) except -1 nogil:
        cdef uint8_t[52] deck
        cdef int street
        cdef Deal deal
        cdef Seat seat
        take_seat(&seat, self.game, 2, seed)
        shuffle(&deal, deck, 0, 0, &seat.rng)
        for street in range(RIVER + 1):
            self.board[street] = board_class(deal.board, BOARD_SIZE[street])
        self.fill_pool(&self.pools[0], deal.board, &seat.view)
        return self.fill_pool(&self.pools[1], deal.board, &seat.view)

    cdef int fill_pool(self, Pool* pool, const uint8_t* board, View* view) except -1 nogil:
        cdef uint64_t shown = bits_of(board, 5)
        cdef int[TRIED + 1] clear
        cdef int hand, street, size, tried, first, count, i, dealt = self.game.hole_size
        cdef float usually = 1
        memset(pool, 0, sizeof(Pool))
        for i in range(dealt):
            usually *= (47 - i) / <float>(52 - i)
        for hand in range(HANDS):
            size, count = self.starts[hand + 1] - self.starts[hand], 0
            tried = min(size, <int>TRIED)
            first = self.starts[hand] + random_below(view.rng, size - tried + 1)
            for i in range(first, first + tried):
                clear[count] = i
                count += not bits_of(&self.bank[i, 0], dealt) & shown
            if not count:
                continue
            i = clear[random_below(view.rng, count)]
            pool.cards[hand] = bits_of(&self.bank[i, 0], dealt)
            pool.weight[hand] = count / (usually * tried)
            show_cards(view, &self.bank[i, 0], self.game.held[0])
            for street in range(1, RIVER + 1):
                show_board(view, board, BOARD_SIZE[street])
                if view.card_count > self.game.held[street]:
                    throw_card(view, self.discarder.choose(view))
                pool.bucket[street][hand] = self.buckets.bucket(view, self.detail)
            pool.strength[hand] = pair_strength(cards_of(board, 5), view.cards[0], view.cards[1])
        return 0

    def deal(self, uint64_t seed):
        """Deal new pools. Returns their hands' cards, weights and strengths at showdown."""
        with nogil:
            self.fill(seed)
        return (
            np.array([np.array(<uint64_t[:HANDS]>self.pools[i].cards) for i in range(2)]),
            np.array([np.array(<float[:HANDS]>self.pools[i].weight) for i in range(2)]),
            np.array([np.array(<int16_t[:HANDS]>self.pools[i].strength) for i in range(2)]),
        )
