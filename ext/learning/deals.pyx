"""Deals for the learner, with every discard made and every bucket found before any betting."""
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS, cards_of, pair_strength
from oddslib._ext.engine.betting cimport Betting, start_betting
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.hand cimport Deal, Setup, read_setup, shuffle
from oddslib._ext.engine.history cimport History
from oddslib._ext.engine.strategy cimport Discarder, View, show_board, show_cards, throw_card
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, random_below, seed_rng
from oddslib._ext.strategies.buckets cimport COARSE, FINE, CardBuckets

cdef enum:
    # Finding buckets costs more than walking a deal, so the hands on a board serve several deals.
    HANDS_PER_BOARD = 8
    MOST_DEALS = 1 << 20

cdef uint8_t[MAX_SEATS] IN_ORDER = list(range(MAX_SEATS))

cdef struct Holding:
    uint8_t cards[5]  # in the order of `View.cards` on the river
    uint16_t buckets[RIVER + 1]
    int16_t strength


cdef int play_cards(
    Holding* holding,
    const uint8_t* board,
    View* view,
    Betting* betting,
    Discarder discarder,
    CardBuckets buckets,
    int detail,
) except -1 nogil:
    """Take one seat's cards to the river. Without buckets, only its discards are made."""
    cdef int street
    show_cards(view, holding.cards, view.game.hole_size)
    betting.live = (1U << betting.seats) - 1
    for street in range(RIVER + 1):
        betting.round = street
        show_board(view, board, BOARD_SIZE[street])
        if view.card_count > view.game.held[street]:
            throw_card(view, discarder.choose(view))
        holding.buckets[street] = 0 if buckets is None else buckets.bucket(view, detail)
        # Discards depend on how many players are left, which is usually two or three by the flop.
        betting.live &= 3 if street or random_below(view.rng, 2) else 7
    memcpy(holding.cards, view.cards, 5)
    holding.strength = pair_strength(cards_of(board, 5), view.cards[0], view.cards[1])
    return 0


def deal_batch(
    setup,
    int count,
    uint64_t seed,
    CardBuckets card_buckets not None,
    int detail,
    Discarder discarder not None,
    int responder,
    Discarder frozen not None,
):
    """The responder's buckets by street and deal; the strengths by seat and deal; the cards; and
    the boards. The other seats discard as `frozen` does.
    """
    cdef Setup rules = read_setup(setup)
    cdef int seats = rules.seats, deal, seat, street, i
    cdef int hands = max(seats, HANDS_PER_BOARD), per_board = 2 * hands
    # The first hands on a board are the responder's.
    cdef int own = max(1, min(hands // seats, hands - seats + 1))
    if not (0 < count <= MOST_DEALS and COARSE <= detail <= FINE and 0 <= responder < seats):
        raise ValueError("the count, the detail or the responder is out of range")
    batch = (
        np.empty((RIVER + 1, count), np.uint16),
        np.empty((seats, count), np.int16),
        np.empty((seats, count, 5), np.uint8),
        np.empty((count, 5), np.uint8),
    )
    cdef uint16_t[:, ::1] buckets = batch[0]
    cdef int16_t[:, ::1] strengths = batch[1]
    cdef uint8_t[:, :, ::1] cards = batch[2]
    cdef uint8_t[:, ::1] boards = batch[3]
    cdef Holding[MAX_SEATS] holdings
    cdef const Holding* holding
    cdef uint8_t[MAX_SEATS] undrawn, seating
    cdef int64_t[MAX_SEATS] stacks
    cdef uint8_t[52] deck
    cdef History no_actions
    cdef Betting betting
    cdef Deal dealt
    cdef View view
    cdef Rng rng
    with nogil:
        seed_rng(&rng, seed)
        memset(&dealt, 0, sizeof(dealt))
        memset(&view, 0, sizeof(view))
        for seat in range(seats):
            stacks[seat] = rules.stakes.min_bet
        start_betting(&betting, &rules.stakes, seats, stacks, 0)
        view.betting, view.history, view.game, view.rng = &betting, &no_actions, rules.game, &rng
        for deal in range(count):
            if deal % per_board == 0:
                shuffle(&dealt, deck, hands, rules.game.hole_size, &rng)
                for i in range(hands):
                    memcpy(holdings[i].cards, dealt.hole[i], 5)
                    if i >= own:
                        play_cards(&holdings[i], dealt.board, &view, &betting, frozen, None, 0)
                    else:
                        play_cards(
                            &holdings[i], dealt.board, &view, &betting, discarder, card_buckets,
                            detail,
                        )
            memcpy(undrawn, IN_ORDER + own, hands - own)
            draw_cards(seating, seats - 1, undrawn, hands - own, &rng)
            seating[seats - 1] = seating[responder]
            seating[responder] = deal % own
            memcpy(&boards[deal, 0], dealt.board, 5)
            for street in range(RIVER + 1):
                buckets[street, deal] = holdings[deal % own].buckets[street]
            for seat in range(seats):
                holding = &holdings[seating[seat]]
                strengths[seat, deal] = holding.strength
                memcpy(&cards[seat, deal, 0], holding.cards, 5)
    return batch
