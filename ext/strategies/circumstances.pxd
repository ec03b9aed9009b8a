# A decision as `typical` sees it: numbers that mean the same at any table, depth, limit and game.
#
# Fitted files weigh the features by their places, so a change to any needs a new file format.
# Only arithmetic and square roots are used, because they round alike on every processor.
from libc.stdint cimport int64_t

from oddslib._ext.engine.strategy cimport View
from oddslib._ext.strategies.assessment cimport Assessor


cdef enum:
    # The kinds of decision. Each has a network of its own.
    BEFORE_FLOP, UNBET, FACING_BET, KINDS

cdef enum:
    FEATURES = 35
    # Some shares of the pot, and all-in.
    SIZES = 8


cdef struct Circumstances:
    int kind
    float features[FEATURES]
    # The share of hands that are better than this one.
    double beaten
    # What each size comes to, in ascending order. They are 0 if the seat may not bet or raise.
    int64_t amounts[SIZES]
    # Where the chips at risk are far above the pot, real hands say little. These are the share of
    # hands that could afford to call, inverted, and the same for each size. Otherwise they are 0.
    double call_risk
    double risks[SIZES]
    # Those only choose among the sizes. Before the flop, these keep a hand from raising at all.
    double commitments[SIZES]
    # Likewise for a bet that is very small or fixed: how many times better a call's odds are.
    double bargain
    # Whether a call would be a limp from outside the blinds, which few of the real hands show.
    bint limps
    # On the turn and river the best hands lean to large sizes, and middling ones to small. The
    # fit starts from these log odds, since it has few hands of each size to learn that from.
    double leanings[SIZES]


cdef void read_circumstances(Circumstances* seen, const View* view, Assessor judge) noexcept nogil
