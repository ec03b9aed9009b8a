"""A model of how people play, as a small network for each kind of decision.

A network has one hidden layer. Its outputs are the log odds of calling and of raising against
folding, and then those of the sizes. `oddslib/decisions/networks.py` fits the same function.
"""
cimport cython
from libc.math cimport fabsf, sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.cards.evaluator cimport cards_of, read_cards
from oddslib._ext.engine.betting cimport CALL, FOLD, to_call
from oddslib._ext.engine.strategy cimport (
    FAILED,
    Mix,
    Strategy,
    View,
    add_choice,
    draw_action,
    exact_cards_key,
    show_cards,
)
from oddslib._ext.strategies.assessment cimport Assessor
from oddslib._ext.strategies.circumstances cimport (
    FEATURES,
    KINDS,
    SIZES,
    Circumstances,
    read_circumstances,
)
from oddslib._ext.strategies.quick_odds cimport holds_the_nuts
from oddslib._ext.strategies.seat_view cimport SeatView

cdef enum:
    HIDDEN = 32
    OUTPUTS = 2 + SIZES
    # The feature that has the depth of the stacks before the flop.
    DEPTH = 5

# Of the two layers' weights. The last row of each is the bias.
SHAPES = ((KINDS, FEATURES + 1, HIDDEN), (KINDS, HIDDEN + 1, OUTPUTS))

# Any hand takes any kind of action this often, and risks any amount.
cdef double SLIP = 3e-4, RECKLESS = 1e-3
# Hands that are better than all but this share are almost never folded.
cdef double NEAR_NUTS = 0.006
# Any fair hand limps about this often, but those in this share of the best seldom do.
cdef double LIMPS = 0.02, PREMIUM = 0.06
# The depth of 100 big blinds. Too few real hands are deeper to tell how play changes there.
cdef float DEEPEST = 0.694
# No risk counts for more than this, at which aces still go on and kings do half the time.
cdef double MOST_RISK = 150


cdef inline double exp_of(double x) noexcept nogil:
    """Near enough, for x from -30 to a few. It rounds alike on every processor."""
    x = max(x, -30.0) / 128
    x = 1 + x * (1 + x * (0.5 + x / 6))
    for _ in range(7):
        x *= x
    return x


cdef inline double affords(double beaten, double risk) noexcept nogil:
    """How often a hand may put up chips far above the pot."""
    cdef double square = beaten * beaten * risk * risk
    return RECKLESS + (1 - RECKLESS) / (1 + square * square)


@cython.final
cdef class Typical(Strategy):
    """`looseness` is 0.5 for the fitted play. A `sharpness` above 1 makes fewer mistakes."""

    cdef float first[KINDS][FEATURES + 1][HIDDEN]
    cdef float second[KINDS][HIDDEN + 1][OUTPUTS]
    cdef Assessor assessor
    cdef double wildness, sharpness

    def __cinit__(
        self,
        const float[:, :, ::1] first not None,
        const float[:, :, ::1] second not None,
        Assessor assessor not None,
        double looseness=0.5,
        double sharpness=1,
    ):
        if (np.shape(first), np.shape(second)) != SHAPES:
            raise ValueError("the weights have the wrong shape")
        if not (np.abs(first).max() < 1e3 and np.abs(second).max() < 1e3):
            raise ValueError("a weight is out of range")
        if not (-1 <= looseness <= 1 and 0 < sharpness <= 100):
            raise ValueError("a parameter is out of range")
        memcpy(self.first, &first[0, 0, 0], sizeof(self.first))
        memcpy(self.second, &second[0, 0, 0], sizeof(self.second))
        self.assessor, self.wildness, self.sharpness = assessor, 4 * (looseness - 0.5), sharpness

    cdef void log_odds(self, const Circumstances* seen, float* outputs) noexcept nogil:
        cdef float[HIDDEN] hidden
        cdef float[OUTPUTS] sums
        cdef const float* row
        cdef int i, j
        memcpy(hidden, self.first[seen.kind][<int>FEATURES], sizeof(hidden))
        for i in range(FEATURES):
            row = self.first[seen.kind][i]
            for j in range(HIDDEN):
                hidden[j] += seen.features[i] * row[j]
        for j in range(HIDDEN):
            hidden[j] /= <float>1 + fabsf(hidden[j])
        memcpy(sums, self.second[seen.kind][<int>HIDDEN], sizeof(sums))
        for i in range(HIDDEN):
            row = self.second[seen.kind][i]
            for j in range(OUTPUTS):
                sums[j] += hidden[i] * row[j]
        memcpy(outputs, sums, sizeof(sums))

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        cdef Circumstances seen
        cdef float[OUTPUTS] odds
        cdef double[SIZES] sizes
        cdef double fold, call, bet, top, total = 0, afforded = 0
        cdef bint may_fold = to_call(view.betting) > 0
        cdef int i
        read_circumstances(&seen, view, self.assessor)
        if not view.board_size:
            seen.features[<int>DEPTH] = min(seen.features[<int>DEPTH], DEEPEST)
        self.log_odds(&seen, odds)
        # A wilder player differs most with weak hands.
        cdef double shift = self.wildness * min(2 * sqrt(seen.beaten), 1.0)
        cdef double beaten = seen.beaten * exp_of(-0.4 * self.wildness)
        call = self.sharpness * (odds[0] + shift * may_fold)
        bet = self.sharpness * (odds[1] + shift * (1 + 0.5 * may_fold))
        top = max(call, bet, 0.0 if may_fold else call)
        fold, call, bet = exp_of(-top) * may_fold, exp_of(call - top), exp_of(bet - top)
        fold *= beaten * beaten / (beaten * beaten + NEAR_NUTS * NEAR_NUTS)
        top = (fold + call) / (fold + call * seen.bargain)
        fold, call = fold * top, call * seen.bargain * top
        if seen.limps:
            call += LIMPS * (1 - seen.beaten) * (fold + call + bet)
            call *= 1 - 0.9 / (1 + seen.beaten * seen.beaten / (PREMIUM * PREMIUM))
        if seen.amounts[0]:
            top = odds[2]
            for i in range(1, SIZES):
                top = max(top, <double>odds[2 + i])
            for i in range(SIZES):
                sizes[i] = exp_of(odds[2 + i] - top + seen.leanings[i])
                sizes[i] *= affords(beaten, min(seen.risks[i], MOST_RISK))
                total += sizes[i]
                if seen.commitments[i]:
                    sizes[i] *= affords(beaten, min(seen.commitments[i], MOST_RISK))
                afforded += sizes[i]
            bet *= afforded / total
        else:
            call, bet = call + bet, 0
        top = call + bet
        fold = max(fold / (fold + top), 1 - affords(beaten, min(seen.call_risk, MOST_RISK)))
        # A hand that only ties looks middling, even where nothing beats it.
        fold *= not (may_fold and holds_the_nuts(view))
        call, bet = (1 - fold) * call / top + SLIP, (1 - fold) * bet / top
        fold, bet = (fold + SLIP) * may_fold, (bet + SLIP) * (seen.amounts[0] > 0)
        total = fold + call + bet
        mix.count = 0
        add_choice(mix, FOLD, fold / total)
        add_choice(mix, CALL, call / total)
        for i in range(SIZES if bet else 0):
            add_choice(mix, seen.amounts[i], bet / total * sizes[i] / afforded)
        return 1

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef Mix mix
        self.probabilities(view, &mix)
        return draw_action(&mix, view.rng)

    cdef uint64_t cards_key(self, const View* view) except? 0 nogil:
        return exact_cards_key(view)


def circumstances(SeatView seen not None, Assessor assessor not None, cards):
    """The kind of a decision, its features, its amounts and how well each suits the hand.

    `cards` take the place of the view's own, and are in the same order.
    """
    cdef View view = seen.view
    cdef uint8_t[5] held = [0, 0, 0, 0, 0]
    cdef uint64_t used = cards_of(view.board, view.board_size).mask
    cdef Circumstances read
    if seen.to_call is None or read_cards(cards, held, 5, &used) != view.game.hole_size:
        raise ValueError("the seat is not to act, or has the wrong number of cards")
    show_cards(&view, held, view.card_count)
    read_circumstances(&read, &view, assessor)
    suits = [affords(read.beaten, read.risks[i]) * exp_of(read.leanings[i]) for i in range(SIZES)]
    return read.kind, read.features, read.amounts, suits
