# A control variate for the board cards of a hold'em hand.
#
# Before each street, estimate every live seat's showdown share by dealing other boards. A seat's
# luck on that street is the pot times the change in that share. Its mean is zero whatever the
# players do, so taking it from their winnings adds no bias. Over an all-in the terms collapse,
# which scores the hand by its sampled equity.
from libc.stdint cimport int16_t, uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.games cimport RIVER
from oddslib._ext.engine.hand cimport Deal, Hand
from oddslib._ext.montecarlo.rng cimport Rng


cdef enum:
    # More boards sharpen the estimate by less than they cost.
    BOARDS = 8


cdef struct ControlVariate:
    const Deal* deal
    int seats
    uint8_t deck[52]
    Rng rng
    # By street: other ways to finish the board, dealt when first needed and kept for the deal.
    unsigned dealt
    int16_t strengths[RIVER + 1][MAX_SEATS][BOARDS]


# `deck` starts with the cards that the deal left over.
cdef void start_control_variate(
    ControlVariate* control, const Deal* deal, const uint8_t* deck, int seats, uint64_t seed
) noexcept nogil
# Takes out the luck of the cards that were dealt after the street `first`.
cdef void apply_control_variate(
    ControlVariate* control, const Hand* hand, int first, double* winnings
) noexcept nogil
