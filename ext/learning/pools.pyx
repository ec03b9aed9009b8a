"""Whole ranges on a sampled board. The interface is explained in pools.pxd."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport cards_of, pair_strength
from oddslib._ext.cards.subsets cimport bits_of
from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER, Game, read_game
from oddslib._ext.engine.hand cimport Deal, shuffle
from oddslib._ext.engine.strategy cimport Discarder, View, show_board, show_cards, throw_card
from oddslib._ext.montecarlo.rng cimport Rng, random_below, seed_rng
from oddslib._ext.strategies.buckets cimport BY_BOARD, CardBuckets, board_class, check_detail

cdef enum:
    DRAWS = 8  # of a kind of hand, to find one that avoids the board and tell how many do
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
        if not 2 <= seats <= self.game.most_seats or detail < BY_BOARD:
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
        """How many hands of the bank each starting bucket has, and the first hand of each."""
        starts = np.asarray(self.starts)
        return np.diff(starts), np.take(self.bank, starts[:HANDS], axis=0, mode="clip")

    cdef int fill(self, uint64_t seed) except -1 nogil:
        cdef Pool* pool = &self.pool
        cdef const uint8_t* drawn
        cdef uint8_t[52] deck
        cdef int hand, street, clear, size
        cdef Deal deal
        cdef Seat seat
        take_seat(&seat, self.game, 2, seed)
        shuffle(&deal, deck, 0, 0, &seat.rng)
        cdef uint64_t board = bits_of(deal.board, 5)
        memset(pool, 0, sizeof(Pool))
        for street in range(RIVER + 1):
            pool.board[street] = board_class(deal.board, BOARD_SIZE[street])
        for hand in range(HANDS):
            pool.bucket[0][hand], clear = hand, 0
            size = self.starts[hand + 1] - self.starts[hand]
            for _ in range(DRAWS if size else 0):
                drawn = &self.bank[self.starts[hand] + random_below(&seat.rng, size), 0]
                if not bits_of(drawn, self.game.hole_size) & board:
                    show_cards(&seat.view, drawn, self.game.held[0])
                    clear += 1
            if not clear:
                continue
            for street in range(1, RIVER + 1):
                show_board(&seat.view, deal.board, BOARD_SIZE[street])
                if seat.view.card_count > self.game.held[street]:
                    throw_card(&seat.view, self.discarder.choose(&seat.view))
                pool.bucket[street][hand] = self.buckets.bucket(&seat.view, self.detail)
            pool.weight[hand] = clear / <float>DRAWS
            pool.strength[hand] = pair_strength(
                cards_of(deal.board, 5), seat.view.cards[0], seat.view.cards[1]
            )
        return 0

    def deal(self, uint64_t seed):
        """Deal a new pool. Returns each hand's weight, and its strength at showdown."""
        with nogil:
            self.fill(seed)
        return (
            np.frombuffer((<char*>self.pool.weight)[:sizeof(self.pool.weight)], np.float32),
            np.frombuffer((<char*>self.pool.strength)[:sizeof(self.pool.strength)], np.int16),
        )
