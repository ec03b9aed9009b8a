"""A family of strategies that weigh their cards, position, opponents and the price.

The constants are judgement, checked by play against the other strategies. Only arithmetic and
square roots are used, because they round alike on every processor.
"""
cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.betting cimport CALL, FIXED_LIMIT, FOLD, Betting, raise_range, to_call
from oddslib._ext.evaluator cimport (
    CARD,
    WEAKEST_STRAIGHT,
    Cards,
    cards_of,
    joined,
    popcount,
    strength,
)
from oddslib._ext.field cimport Field, half_pots, survey_field
from oddslib._ext.rng cimport random_fraction
from oddslib._ext.strategy cimport FAILED, Assessment, Strategy, View


cdef double chance_to_hit(Cards hole, Cards board, uint64_t gone, int board_size) noexcept nogil:
    """The chance of making a straight or better by the river, with a hole card playing."""
    cdef Cards held = joined(hole, board)
    cdef int card, value, outs = 0, unseen = 52 - popcount(gone)
    cdef double miss
    if board_size == 5 or strength(held) >= WEAKEST_STRAIGHT:
        return 0
    for card in range(52):
        if not gone & CARD[card].mask:
            value = strength(joined(held, CARD[card]))
            if value >= WEAKEST_STRAIGHT:
                outs += board_size == 3 or value > strength(joined(board, CARD[card]))
    miss = 1 - <double>outs / unseen
    return 1 - (miss * miss if board_size == 3 else miss)


cdef inline double power(double base, int exponent) noexcept nogil:
    cdef double result = 1
    for _ in range(exponent):
        result *= base
    return result


@cython.final
cdef class Bot(Strategy):
    """`percentiles[a, b]` is the share of starting hands that the cards a and b rank above."""

    cdef double looseness, aggression, bluffing, bet_size
    cdef double[52][52] percentiles

    def __cinit__(
        self,
        double looseness,
        double aggression,
        double bluffing,
        double bet_size,
        const double[:, ::1] percentiles not None,
    ):
        cdef int a, b
        if not all([0 <= x <= 1 for x in (looseness, aggression, bluffing, bet_size / 100)]):
            raise ValueError("a parameter is out of range")
        if percentiles.shape[0] != 52 or percentiles.shape[1] != 52:
            raise ValueError("expected a percentile for each two cards")
        self.looseness, self.aggression = looseness, aggression
        self.bluffing, self.bet_size = bluffing, bet_size
        for a in range(52):
            for b in range(52):
                self.percentiles[a][b] = percentiles[a, b]

    cdef Assessment assess(self, const View* view) noexcept nogil:
        cdef Assessment result
        cdef Field field
        cdef Cards hole = cards_of(view.cards, 2), board = cards_of(view.board, view.board_size)
        cdef uint64_t gone = hole.mask | board.mask
        if view.board_size == 0:
            result.made, result.draw = self.percentiles[view.cards[0]][view.cards[1]], 0
            return result
        survey_field(&field, board, gone)
        result.made = 0.5 * half_pots(&field, strength(joined(hole, board))) / field.combos
        result.draw = chance_to_hit(hole, board, gone, view.board_size)
        return result

    cdef int64_t act(self, View* view) except FAILED nogil:
        if not view.assessed:
            view.assessment = self.assess(view)
            view.assessed = True
        return self.after_flop(view) if view.board_size else self.before_flop(view)

    cdef int64_t before_flop(self, View* view) noexcept nogil:
        """Play the top `width` of hands, which narrows with players to come, raises and price."""
        cdef const Betting* b = view.betting
        cdef double cost = to_call(b), blind = b.stakes.min_bet, top = 1 - view.assessment.made
        cdef int behind = popcount(b.pending) - 1, raises = b.round_raises
        cdef double width = (0.1 + 0.55 * self.looseness) * 5.5 / (max(behind, 1) + 1.5)
        cdef double depth = (b.stack[view.seat] + b.bet[view.seat]) / blind
        width *= power(0.4 + 0.3 * self.looseness, min(raises, 4))
        # Short stacks cannot wait for a better hand.
        width *= sqrt(max(1.0, 12 / depth))
        width /= sqrt(max(1.0, cost / (4 * blind)))
        width = min(width, 1.0)
        if top < max(0.012, width * (0.15 + 0.75 * self.aggression) / (1 + min(raises, 2))):
            return self.raise_or_call(b)
        if raises <= 1 and random_fraction(view.rng) < self.bluffing / (2 + behind + 2 * raises):
            return self.raise_or_call(b)
        # A full call of the big blind is 0.4 of the pot after it. A better price plays more hands.
        if cost == 0 or top < width * 0.4 * (b.pot + cost) / cost:
            return CALL
        return FOLD

    cdef double equity(self, const View* view, double pressure) noexcept nogil:
        """A guess at the pot share, if betting has ruled out opponents' weaker hands."""
        cdef double made = view.assessment.made
        cdef double weakest = 1 - 1 / (1 + pressure * (1.2 - 0.9 * self.looseness))
        cdef double ahead = 0.2 * made + 0.8 * max(0.0, made - weakest) / (1 - weakest)
        ahead *= power(made, popcount(view.betting.live) - 2)
        # Middling hands are often overtaken, and any hand may catch up.
        cdef double swing = 0.07 * (5 - view.board_size)
        ahead *= 1 - swing * min(1.0, 4 * (1 - made))
        return ahead + (1 - ahead) * (0.8 * view.assessment.draw + 0.6 * swing * made)

    cdef int64_t after_flop(self, View* view) noexcept nogil:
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
            return self.raise_or_call(b)
        cdef double bluff = self.bluffing * (0.6 + 3 * view.assessment.draw + 10 * edge) / opponents
        if b.round_raises == 0 and random_fraction(view.rng) < (bluff / 3 if cost else bluff):
            return self.raise_or_call(b)
        if cost == 0 or self.equity(view, pressure) + edge > price * (1.25 - 0.6 * self.looseness):
            return CALL
        return FOLD

    cdef int64_t raise_or_call(self, const Betting* b) noexcept nogil:
        cdef int64_t least, most, amount
        if not raise_range(b, &least, &most):
            return CALL
        amount = b.price + <int64_t>(self.bet_size * (b.pot + to_call(b)) + 0.5)
        # A bet of most of the stack commits the rest.
        return most if 3 * amount > 2 * (b.stack[b.to_act] + b.bet[b.to_act]) else min(
            max(amount, least), most
        )
