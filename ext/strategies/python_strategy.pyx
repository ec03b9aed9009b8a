"""Strategies written in Python at the engine's table, and compiled ones asked from Python."""
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.engine.betting cimport CALL, is_legal
from oddslib._ext.engine.strategy cimport (
    FAILED,
    MOST_CHOICES,
    Discarder,
    Mix,
    Strategy,
    View,
    exact_cards_key,
)
from oddslib._ext.montecarlo.rng cimport random_bits
from oddslib._ext.strategies.seat_view cimport SeatView, snapshot

MAX_CHOICES = MOST_CHOICES


cdef class PythonStrategy(Strategy):
    """Each function takes a SeatView.

    `decide` returns -1 to fold, 0 to call, or an amount to raise to. `weigh` returns a list of
    (action, last of its equally likely amounts, chance). `classify` returns a number for the cards.
    """

    cdef object decide, weigh, classify

    def __cinit__(self, decide, weigh=None, classify=None):
        self.decide, self.weigh, self.classify = decide, weigh, classify

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef int64_t action
        with gil:
            action = self.decide(snapshot(view, True))
            if not is_legal(view.betting, action):
                raise ValueError("the action is not legal")
        random_bits(view.rng)  # so that the next view has other random numbers
        return action

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        cdef int64_t first, last
        if self.weigh is None:
            return 0
        with gil:
            mix.count = 0
            for first, last, chance in self.weigh(snapshot(view, True)):
                if mix.count == MOST_CHOICES or (last != first and not CALL < first < last):
                    raise ValueError("the mix is out of range")
                if not (is_legal(view.betting, first) and is_legal(view.betting, last)):
                    raise ValueError("the action is not legal")
                mix.actions[mix.count], mix.up_to[mix.count] = first, last
                mix.chances[mix.count] = chance
                mix.count += 1
            if not mix.count:
                raise ValueError("the mix is empty")
        return 1

    cdef uint64_t cards_key(self, const View* view) except? 0 nogil:
        if self.classify is None:
            return exact_cards_key(view)
        with gil:
            return self.classify(snapshot(view, False))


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


cdef const View* acting(SeatView view) except NULL:
    if view.to_call is None:
        raise ValueError("the seat is not to act")
    return &view.view


def ask_action(Strategy strategy not None, SeatView view not None):
    return strategy.act(acting(view))


def ask_mix(Strategy strategy not None, SeatView view not None):
    """As PythonStrategy's `weigh` gives it. It is empty for a strategy that can only act."""
    cdef Mix mix
    count = strategy.probabilities(acting(view), &mix) and mix.count
    return [(mix.actions[i], mix.up_to[i], mix.chances[i]) for i in range(count)]


def ask_discard(Discarder discarder not None, SeatView view not None):
    if not view.must_discard:
        raise ValueError("the seat is not to discard")
    return discarder.choose(&view.view)
