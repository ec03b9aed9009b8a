# The luck of the board between two hands, which the learner takes out of its results.
#
# A street's luck is the change that its cards make to a hand's share at showdown. Both shares are
# estimated by running the board out at random, so the luck is zero on average whatever came before,
# and taking it out biases nothing. A hand that has yet to discard counts as its best two cards.
from libc.stdint cimport int16_t, uint8_t

from oddslib._ext.engine.betting cimport FIXED_LIMIT, Stakes
from oddslib._ext.engine.games cimport RIVER, Game
from oddslib._ext.engine.hand cimport Deal
from oddslib._ext.montecarlo.rng cimport Rng


cdef enum:
    RUNOUTS = 32


# One hand's strengths over the runouts, by street: before the next street is dealt, and after.
cdef struct Runouts:
    int16_t before[RIVER][RUNOUTS]
    int16_t after[RIVER][RUNOUTS]


# Luck is between two hands, and fixed limit's pots are too small to repay its cost.
cdef inline bint has_luck(const Stakes* stakes, int seats) noexcept nogil:
    return seats == 2 and stakes.limit != FIXED_LIMIT


# Each hand of the deal is in the order of `View.cards` on the river. `stock` has the other cards.
cdef void run_out(
    Runouts* runouts, const Game* game, const Deal* deal, int hands, const uint8_t* stock, Rng* rng
) noexcept nogil

# The luck of the cards that follow a street, as a share of the pot.
cdef float luck_after(int street, const Runouts* own, const Runouts* other) noexcept nogil
