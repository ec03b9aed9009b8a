"""What one seat can see, for Python."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of
from oddslib._ext.cards.hand_classes cimport draws, made_hand
from oddslib._ext.engine.betting cimport raise_range, to_call
from oddslib._ext.engine.games cimport game_name
from oddslib._ext.engine.history cimport actions_in_words, copy_history
from oddslib._ext.engine.strategy cimport Discarder, throw_card
from oddslib._ext.montecarlo.rng cimport random_bits, random_fraction, seed_rng
from oddslib._ext.strategies.assessment cimport Assessor
from oddslib._ext.strategies.quick_odds cimport best_pair, made_strength, sampled_equity

from functools import cache

from oddslib._ext.engine.betting import LIMITS
from oddslib._ext.engine.games import STREETS
from oddslib.cards.holdings import MADE_HANDS, draw_names
from oddslib.errors import whole_number

MAX_QUICK_TRIALS = 100_000
cdef tuple NAMES = tuple([rank + suit for rank in "23456789TJQKA" for suit in "cdhs"])


@cache
def judges(game, seats=2):
    """An assessor and a discarder. The views share them, as they use them only under the GIL."""
    from oddslib.strategies.buckets import new_assessor
    from oddslib.strategies.styles import built_in_discarder

    return new_assessor(game), built_in_discarder("skilled", seats, game)


cdef tuple named(uint64_t mask):
    return tuple([NAMES[card] for card in range(51, -1, -1) if mask & CARD[card].mask])


cdef object typed(const Betting* b, int64_t chips):
    if b.stakes.scale == 1:
        return chips
    return chips / <double>b.stakes.scale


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
    game, limit
        As in `Rules`.
    must_discard
        Whether this seat has a card to throw before the betting goes on.
    hand_strength
        From 0 to 1. After the flop it is the share of random two-card hands that the best two
        cards held beat now, with ties as halves. Before the flop it is the share of starting
        hands that rank lower.
    made_hand, draws
        What the best two cards hold, such as "top pair", and a tuple of the draws of any two,
        such as "flush draw". The names are those of `hand_classes`. Before the flop they are None
        and empty.

    Examples
    --------
    >>> import oddslib as ol
    >>> hand = ol.Hand([200, 200], cards=["AhKh", None], board="Kd7h2h", seed=1)
    >>> hand.call(); hand.call()
    >>> view = hand.view(0)
    >>> view.made_hand, view.draws, round(view.hand_strength, 2)
    ('top pair', ('nut flush draw',), 0.99)
    """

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
        return typed(&self.betting, self.betting.pot)

    @property
    def big_blind(self):
        return typed(&self.betting, self.betting.stakes.min_bet)

    @property
    def _scale(self):
        return self.betting.stakes.scale

    @property
    def _stakes(self):
        return tuple(dict(self.betting.stakes).values())

    @property
    def stacks(self):
        return tuple([typed(&self.betting, x) for x in self.betting.stack[:self.betting.seats]])

    @property
    def bets(self):
        return tuple([typed(&self.betting, x) for x in self.betting.bet[:self.betting.seats]])

    @property
    def folded(self):
        return tuple([not self.betting.live >> seat & 1 for seat in range(self.betting.seats)])

    @property
    def opponents(self):
        return (self.betting.live & ~(1U << self.view.seat)).bit_count()

    @property
    def actions(self):
        actions = actions_in_words(&self.recorded.history, self.betting.action_count)
        if self.betting.stakes.scale == 1:
            return actions
        return tuple([(*action[:3], typed(&self.betting, action[3])) for action in actions])

    @property
    def game(self):
        return game_name(self.view.game)

    @property
    def limit(self):
        return LIMITS[self.betting.stakes.limit]

    @property
    def must_discard(self):
        street = max(self.view.board_size - 2, 0)
        live = self.betting.live >> self.view.seat & 1
        return bool(live and self.view.card_count > self.view.game.held[street])

    @property
    def hand_strength(self):
        cdef View kept = self.view
        cdef Rng ties
        if kept.board_size:
            return made_strength(&kept)
        assessor, discarder = judges(self.game)
        if kept.card_count > kept.game.held[0]:
            seed_rng(&ties, 0)
            kept.rng = &ties
            throw_card(&kept, (<Discarder>discarder).choose(&kept))
        return (<Assessor>assessor).assess(&kept).made

    @property
    def made_hand(self):
        cdef int first, second
        if not self.view.board_size:
            return None
        best_pair(&self.view, &first, &second)
        cdef Cards board = cards_of(self.view.board, self.view.board_size)
        return MADE_HANDS[made_hand(self.view.cards[first], self.view.cards[second], board)]

    @property
    def draws(self):
        cdef const uint8_t* cards = self.view.cards
        cdef Cards board = cards_of(self.view.board, self.view.board_size)
        cdef unsigned found = 0
        for i in range(self.view.card_count if self.view.board_size else 0):
            for j in range(i):
                found |= draws(cards[i], cards[j], board, made_hand(cards[i], cards[j], board))
        return tuple(draw_names(found).split(", ")) if found else ()

    def equity(self, opponents=None, trials=400):
        """A quick estimate of the pot share at showdown against random hands.

        `opponents` is by default the number still in the hand. In Shrinkage, all discard with
        skill. The standard error is at most ``0.5 / sqrt(trials)``, and the same cards always get
        the same answer.
        """
        opponents = max(self.opponents, 1) if opponents is None else opponents
        opponents = whole_number("opponents", opponents, 1, self.view.game.most_seats - 1)
        trials = whole_number("trials", trials, 1, MAX_QUICK_TRIALS)
        discarder = judges(self.game, opponents + 1)[1] if self.view.game.has_discards else None
        return sampled_equity(&self.view, opponents, trials, discarder)

    def random(self):
        """A number from 0 to 1 that follows the run's seed, for mixed strategies."""
        return random_fraction(&self.rng)

    def __repr__(self):
        return (
            f"<seat {self.seat} with {' '.join(self.cards)} on {' '.join(self.board) or 'no board'}"
            f", pot {self.pot}>"
        )


cdef SeatView snapshot(const View* view, bint acting):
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
        copy.to_call = typed(view.betting, to_call(view.betting))
        if raise_range(view.betting, &least, &most):
            copy.min_raise_to = typed(view.betting, least)
            copy.max_raise_to = typed(view.betting, most)
    return copy
