"""Strategies written in Python, seated at the same engine as the compiled ones."""
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.cards.evaluator cimport CARD
from oddslib._ext.engine.betting cimport Betting, is_legal, raise_range, to_call
from oddslib._ext.engine.history cimport HistoryBuffer, actions_in_words, copy_history
from oddslib._ext.engine.strategy cimport FAILED, Discarder, Mix, Strategy, View, exact_cards_key
from oddslib._ext.montecarlo.rng cimport Rng, random_bits, random_fraction, seed_rng

from oddslib._ext.engine.games import STREETS

cdef tuple NAMES = tuple([rank + suit for rank in "23456789TJQKA" for suit in "cdhs"])


cdef tuple named(uint64_t mask):
    return tuple([NAMES[card] for card in range(51, -1, -1) if mask & CARD[card].mask])


@cython.final
cdef class SeatView:
    """All that one seat can see. Seat 0 is left of the button, and the last seat has it.

    Attributes
    ----------
    seat, street
        This seat's number, and "preflop", "flop", "turn" or "river".
    cards, board, discarded, face_up
        Tuples of cards such as "As": those held, the board so far, this seat's discards, and the
        other seats' where they are shown.
    pot, big_blind
        The pot includes the bets on the table.
    to_call, min_raise_to, max_raise_to
        None where there is none.
    stacks, bets, folded
        Tuples by seat. The bets are this round's.
    opponents
        How many others are still in the hand.
    actions
        The betting so far, as (street, seat, kind, amount). The kinds are "fold", "check", "call"
        (with the chips added), "bet" and "raise" (with the total).
    """

    cdef View view
    cdef Betting betting
    cdef Rng rng
    cdef HistoryBuffer recorded
    cdef readonly object to_call, min_raise_to, max_raise_to

    def __init__(self):
        raise TypeError("Views are made by the table. See Hand.view.")

    @property
    def seat(self):
        return self.view.seat

    @property
    def street(self):
        return STREETS[self.betting.round]

    @property
    def cards(self):
        return tuple([NAMES[self.view.cards[i]] for i in range(self.view.card_count)])

    @property
    def board(self):
        return tuple([NAMES[self.view.board[i]] for i in range(self.view.board_size)])

    @property
    def discarded(self):
        return named(self.view.discarded)

    @property
    def face_up(self):
        return named(self.view.face_up)

    @property
    def pot(self):
        return self.betting.pot

    @property
    def big_blind(self):
        return self.betting.stakes.min_bet

    @property
    def stacks(self):
        return tuple([self.betting.stack[seat] for seat in range(self.betting.seats)])

    @property
    def bets(self):
        return tuple([self.betting.bet[seat] for seat in range(self.betting.seats)])

    @property
    def folded(self):
        return tuple([not self.betting.live >> seat & 1 for seat in range(self.betting.seats)])

    @property
    def opponents(self):
        return (self.betting.live & ~(1U << self.view.seat)).bit_count()

    @property
    def actions(self):
        return actions_in_words(&self.recorded.history, self.betting.action_count)

    def random(self):
        """A number from 0 to 1 that follows the run's seed, for mixed strategies."""
        return random_fraction(&self.rng)

    def __repr__(self):
        return (
            f"<seat {self.seat} with {' '.join(self.cards)} on {' '.join(self.board) or 'no board'}"
            f", pot {self.pot}>"
        )


cdef object snapshot(const View* view, bint acting):
    cdef SeatView copy = SeatView.__new__(SeatView)
    cdef int64_t least, most
    cdef Rng peek = view.rng[0]
    copy.view, copy.betting = view[0], view.betting[0]
    copy.recorded = HistoryBuffer()
    copy_history(&copy.recorded.history, view.history, view.betting.action_count)
    copy.view.betting, copy.view.history = &copy.betting, &copy.recorded.history
    copy.view.rng = &copy.rng
    seed_rng(&copy.rng, random_bits(&peek))
    if acting:
        copy.to_call = to_call(view.betting)
        if raise_range(view.betting, &least, &most):
            copy.min_raise_to, copy.max_raise_to = least, most
    return copy


cdef class PythonStrategy(Strategy):
    """`decide` takes a SeatView and returns -1 to fold, 0 to call, or an amount to raise to."""

    cdef object decide

    def __cinit__(self, decide):
        self.decide = decide

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef int64_t action
        with gil:
            action = self.decide(snapshot(view, True))
            if not is_legal(view.betting, action):
                raise ValueError("the action is not legal")
        random_bits(view.rng)  # so that the next view has other random numbers
        return action

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        return 0

    cdef uint64_t cards_key(self, const View* view) noexcept nogil:
        return exact_cards_key(view)


cdef class PythonDiscarder(Discarder):
    """`decide` takes a SeatView and returns an index into its cards."""

    cdef object decide

    def __cinit__(self, decide):
        self.decide = decide

    cdef int choose(self, const View* view) except FAILED nogil:
        cdef int index
        with gil:
            index = self.decide(snapshot(view, False))
            if not 0 <= index < view.card_count:
                raise ValueError("the discard is not legal")
        random_bits(view.rng)
        return index
