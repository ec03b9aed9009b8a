"""Asking a strategy about many hands at once, at any moment of a hand so far.

A hand is a row of five bytes, as `View.cards` is: the cards held, and then those thrown.
"""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, MAX_SEATS, read_cards
from oddslib._ext.cards.subsets cimport bits_of
from oddslib._ext.engine.betting cimport Betting, is_legal, next_round, take_action
from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.engine.history cimport code_of
from oddslib._ext.engine.strategy cimport (
    FAILED,
    MOST_CHOICES,
    Discarder,
    Mix,
    RangeMix,
    Strategy,
    View,
    add_choice,
    draw_action,
    exact_cards_key,
    show_board,
    show_cards,
    throw_card,
)
from oddslib._ext.montecarlo.rng cimport Rng, random_bits, seed_rng
from oddslib._ext.strategies.assessment cimport seen_by
from oddslib._ext.strategies.quick_odds cimport holds_the_nuts
from oddslib._ext.strategies.seat_view cimport SeatView, snapshot


def moments_of(SeatView seen not None, int seat, face_up=()):
    """A seat's decisions so far, as (its view then, the action's code or None for a discard).

    The views have the public state only. Their cards are to be replaced. `face_up` has the
    cards that the other seats showed in each round of discards.
    """
    cdef const Betting* now = &seen.betting
    cdef Betting b = seen.recorded.history.start if now.action_count else now[0]
    cdef View view = seen.view
    cdef int64_t code
    cdef uint64_t shown = 0
    cdef uint8_t[MAX_SEATS] cards
    cdef Rng rng = seen.rng
    if not 0 <= seat < now.seats:
        raise ValueError("the seat is out of range")
    view.betting, view.seat, view.face_up, view.rng, moments = &b, seat, 0, &rng, []
    view.card_count = view.game.held[b.round - 1] if b.round else view.game.hole_size
    while True:
        show_board(&view, seen.view.board, BOARD_SIZE[b.round])
        if view.card_count > view.game.held[b.round] and b.live >> seat & 1:
            if b.round < now.round or not seen.must_discard:
                moments.append((snapshot(&view, False), None))
            view.card_count -= 1
            random_bits(&rng)
        if b.round < len(face_up):
            read_cards(face_up[b.round], cards, MAX_SEATS, &shown)
            view.face_up = shown
        while b.to_act >= 0 and b.action_count < now.action_count:
            code = code_of(&view.history.actions[b.action_count])
            if b.to_act == seat:
                moments.append((snapshot(&view, True), code))
                random_bits(&rng)
            take_action(&b, code)
        if b.round >= now.round:
            return moments
        next_round(&b)


def without_chance(SeatView seen not None):
    """A copy whose random numbers are always the same, and so are the discards drawn by them."""
    cdef SeatView copy = snapshot(&seen.view, seen.to_call is not None)
    seed_rng(&copy.rng, 0)
    return copy


cdef int check_hands(const View* view, const uint8_t[:, ::1] hands) except -1:
    cdef uint64_t used, board = bits_of(view.board, view.board_size)
    cdef Py_ssize_t hand
    cdef int i
    if hands.shape[1] != 5 or not 0 < hands.shape[0] <= 1 << 24:
        raise ValueError("expected some rows of five")
    for hand in range(hands.shape[0]):
        used = board
        for i in range(view.game.hole_size):
            if hands[hand, i] >= 52 or used >> hands[hand, i] & 1:
                raise ValueError("a card is out of range, or is there twice")
            used |= 1ULL << hands[hand, i]
    return 0


def ask_range(Strategy strategy not None, SeatView seen not None, const uint8_t[:, ::1] hands):
    """The actions, each as its first and last amount, and a row of chances for each."""
    cdef RangeMix mix = RangeMix()
    cdef View view = seen.view
    if seen.to_call is None:
        raise ValueError("the seat is not to act")
    check_hands(&view, hands)
    show_cards(&view, &hands[0, 0], view.card_count)
    with nogil:
        strategy.range_probabilities(&view, &hands[0, 0], hands.shape[0], mix)
    chances = np.empty((mix.count, mix.hands))
    cdef double[:, ::1] rows = chances
    memcpy(&rows[0, 0], mix.chances, <size_t>mix.count * mix.hands * sizeof(double))
    return [(mix.actions[i], mix.up_to[i]) for i in range(mix.count)], chances


def throw_cards(Discarder discarder not None, SeatView seen not None, uint8_t[:, ::1] hands):
    """Make each hand's discard, in place."""
    cdef View view = seen.view
    cdef Py_ssize_t hand
    if not seen.must_discard:
        raise ValueError("the seat is not to discard")
    check_hands(&view, hands)
    with nogil:
        for hand in range(hands.shape[0]):
            show_cards(&view, &hands[hand, 0], seen.view.card_count)
            throw_card(&view, discarder.choose(&view))
            memcpy(&hands[hand, 0], view.cards, 5)


cdef bint cannot_lose(View view) noexcept nogil:
    cdef uint64_t seen = seen_by(&view)
    cdef int river
    if view.board_size == 5:
        return holds_the_nuts(&view)
    for river in range(52):
        view.board[4], view.board_size = river, 5
        if not (CARD[river].mask & seen or holds_the_nuts(&view)):
            return False
    return True


def unbeatable(SeatView seen not None, const uint8_t[:, ::1] hands):
    """On the turn or river, which hands cannot lose."""
    cdef View view = seen.view
    if view.board_size < 4 or view.card_count != 2:
        raise ValueError("expected two cards on the turn or river")
    check_hands(&view, hands)
    found = np.empty(hands.shape[0], bool)
    for hand in range(hands.shape[0]):
        show_cards(&view, &hands[hand, 0], 2)
        found[hand] = cannot_lose(view)
    return found


cdef class RangeStrategy(Strategy):
    """A strategy that works out a whole range at once, in Python.

    `weigh(view, hands)` returns the codes of some actions and a row of chances for each, or None to
    leave the decision to `otherwise`.
    """

    cdef object weigh
    cdef Strategy otherwise
    cdef RangeMix own

    def __cinit__(self, weigh, Strategy otherwise not None):
        self.weigh, self.otherwise, self.own = weigh, otherwise, RangeMix()

    cdef int ask(
        self, const View* view, const uint8_t* hands, int count, RangeMix mix
    ) except -1 with gil:
        cdef const double[::1] chances
        cdef double* row
        given = np.frombuffer((<const char*>hands)[:5 * count], np.uint8).reshape(count, 5)
        answer = self.weigh(snapshot(view, True), given)
        if answer is None:
            return False
        mix.count, mix.hands = 0, count
        for action, chances in zip(answer[0], np.ascontiguousarray(answer[1], float), strict=True):
            if not is_legal(view.betting, action) or chances.shape[0] != count:
                raise ValueError("an action is not legal, or lacks a chance for each hand")
            row = mix.row(action, action)
            for hand in range(count):
                row[hand] += chances[hand]
        if not 0 < mix.count <= MOST_CHOICES:
            raise ValueError("there are no actions, or too many")
        return True

    cdef int range_probabilities(
        self, const View* view, const uint8_t* hands, int count, RangeMix mix
    ) except -1 nogil:
        if self.ask(view, hands, count, mix):
            return 1
        return self.otherwise.range_probabilities(view, hands, count, mix)

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        cdef int i
        if not self.ask(view, view.cards, 1, self.own):
            return self.otherwise.probabilities(view, mix)
        mix.count = 0
        for i in range(self.own.count):
            add_choice(mix, self.own.actions[i], self.own.chances[i])
        if not mix.count:
            with gil:
                raise ValueError("the hand has no action")
        return 1

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef Mix mix
        if self.probabilities(view, &mix):
            return draw_action(&mix, view.rng)
        return self.otherwise.act(view)

    cdef uint64_t cards_key(self, const View* view) except? 0 nogil:
        return exact_cards_key(view)
