"""A family of strategies that weigh their cards, position, opponents and the price.

The constants are judgement, checked by play against the other strategies. Only arithmetic and
square roots are used, because they round alike on every processor.
"""
cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from oddslib._ext.cards.evaluator cimport popcount
from oddslib._ext.engine.betting cimport CALL, FIXED_LIMIT, FOLD, Betting, raise_range, to_call
from oddslib._ext.engine.strategy cimport FAILED, Mix, Strategy, View, add_choice
from oddslib._ext.montecarlo.rng cimport mixed_bits, random_fraction
from oddslib._ext.strategies.assessment cimport Assessment, Assessor
from oddslib._ext.strategies.quick_odds cimport holds_the_nuts

cdef double NO_BLUFF = -1

# What a bot does unless it bluffs, and its chance of bluffing.
cdef struct Plan:
    int64_t action
    double bluff


cdef inline double power(double base, int exponent) noexcept nogil:
    cdef double result = 1
    for _ in range(exponent):
        result *= base
    return result


@cython.final
cdef class Bot(Strategy):
    cdef double looseness, aggression, bluffing, bet_size
    cdef Assessor assessor
    cdef Assessment cards

    def __cinit__(
        self,
        double looseness,
        double aggression,
        double bluffing,
        double bet_size,
        Assessor assessor not None,
    ):
        if not all([0 <= x <= 1 for x in (looseness, aggression, bluffing, bet_size / 100)]):
            raise ValueError("a parameter is out of range")
        self.looseness, self.aggression = looseness, aggression
        self.bluffing, self.bet_size, self.assessor = bluffing, bet_size, assessor

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef Plan plan = self.plan(view)
        if plan.bluff != NO_BLUFF and random_fraction(view.rng) < plan.bluff:
            return self.raise_or_call(view.betting)
        return plan.action

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        cdef Plan plan = self.plan(view)
        cdef double bluff = min(max(plan.bluff, 0.0), 1.0)
        mix.count = 0
        add_choice(mix, plan.action, 1 - bluff)
        add_choice(mix, self.raise_or_call(view.betting), bluff)
        return 1

    cdef uint64_t cards_key(self, const View* view) except? 0 nogil:
        cdef Assessment cards = self.assessor.assess(view)
        cdef uint64_t[2] bits
        memcpy(bits, &cards, sizeof(bits))
        return mixed_bits(mixed_bits(bits[0]) + bits[1] + holds_the_nuts(view))

    cdef Plan plan(self, const View* view) noexcept nogil:
        self.cards = self.assessor.assess(view)
        return self.after_flop(view) if view.board_size else self.before_flop(view)

    cdef Plan before_flop(self, const View* view) noexcept nogil:
        """Play the top `width` of hands, which narrows with players to come, raises and price."""
        cdef const Betting* b = view.betting
        cdef double cost = to_call(b), blind = b.stakes.min_bet, top = 1 - self.cards.made
        cdef int behind = popcount(b.pending) - 1, raises = b.round_raises
        cdef double width = (0.1 + 0.55 * self.looseness) * 5.5 / (max(behind, 1) + 1.5)
        cdef double depth = (b.stack[view.seat] + b.bet[view.seat]) / blind
        width *= power(0.4 + 0.3 * self.looseness, min(raises, 4))
        # Short stacks cannot wait for a better hand.
        width *= sqrt(max(1.0, 12 / depth))
        width /= sqrt(max(1.0, cost / (4 * blind)))
        width = min(width, 1.0)
        if top < max(0.012, width * (0.15 + 0.75 * self.aggression) / (1 + min(raises, 2))):
            return Plan(self.raise_or_call(b), NO_BLUFF)
        cdef double bluff = self.bluffing / (2 + behind + 2 * raises) if raises <= 1 else NO_BLUFF
        # A full call of the big blind is 0.4 of the pot after it. A better price plays more hands.
        if cost == 0 or top < width * 0.4 * (b.pot + cost) / cost:
            return Plan(CALL, bluff)
        # Any hand has about 0.6 of a fair share, which is enough to close the betting cheaply.
        if behind == 0 and cost * popcount(b.live) < (0.4 + 0.3 * self.cards.made) * (b.pot + cost):
            return Plan(CALL, bluff)
        return Plan(FOLD, bluff)

    cdef double equity(self, const View* view, double pressure) noexcept nogil:
        """A guess at the pot share, if betting has ruled out opponents' weaker hands."""
        cdef double made = self.cards.made
        cdef double weakest = 1 - 1 / (1 + pressure * (1.2 - 0.9 * self.looseness))
        # Bets that cost little prove little.
        cdef double doubt = 0.4 if view.betting.stakes.limit == FIXED_LIMIT else 0.2
        cdef double ahead = doubt * made + (1 - doubt) * max(0.0, made - weakest) / (1 - weakest)
        ahead *= power(made, popcount(view.betting.live) - 2)
        # Middling hands are often overtaken, and any hand may catch up.
        cdef double swing = 0.07 * (5 - view.board_size)
        ahead *= 1 - swing * min(1.0, 4 * (1 - made))
        return ahead + (1 - ahead) * (0.8 * self.cards.draw + swing * (0.4 + made) / 2)

    cdef Plan after_flop(self, const View* view) noexcept nogil:
        cdef const Betting* b = view.betting
        cdef int seat, opponents = popcount(b.live) - 1
        cdef bint last = b.able >> view.seat <= 1
        cdef double cost = to_call(b), price = cost / (b.pot + cost), fair = 1.0 / (opponents + 1)
        cdef double pressure = 3 * price + b.round_raises * (1 + (b.stakes.limit != FIXED_LIMIT))
        for seat in range(b.seats):
            if seat != view.seat and b.live >> seat & 1:
                pressure += 0.3 * b.aggression[seat]
        cdef double edge = 0.03 if last else 0
        # A raise must do well against the stronger hands that would call it.
        cdef double when_called = self.equity(view, pressure * 1.5 + 0.3) + edge
        if when_called > fair + (1 - fair) * 0.5 * (1 - self.aggression):
            return Plan(self.raise_or_call(b), NO_BLUFF)
        cdef double bluff = self.bluffing * (0.6 + 3 * self.cards.draw + 10 * edge) / opponents
        bluff = NO_BLUFF if b.round_raises else bluff / 3 if cost else bluff
        if cost == 0 or self.equity(view, pressure) + edge > price * (1.25 - 0.6 * self.looseness):
            return Plan(CALL, bluff)
        # A hand that only ties looks middling, even where nothing beats it.
        return Plan(CALL if holds_the_nuts(view) else FOLD, bluff)

    cdef int64_t raise_or_call(self, const Betting* b) noexcept nogil:
        cdef int64_t least, most, amount
        if not raise_range(b, &least, &most):
            return CALL
        amount = b.price + <int64_t>(self.bet_size * (b.pot + to_call(b)) + 0.5)
        # A bet of most of the stack commits the rest.
        return most if 3 * amount > 2 * (b.stack[b.to_act] + b.bet[b.to_act]) else min(
            max(amount, least), most
        )
