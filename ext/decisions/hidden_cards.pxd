# Deals the opponents' cards in proportion to how likely they were to play as they did.
#
# Opponents are dealt one after another from the cards that are left. Each gets several candidate
# hands and keeps one, in proportion to its likelihood, and the deal's weight is multiplied by their
# mean (Rosenbluth's method). So one tight line after another does not collapse the sample.
#
# Hands of two cards come from a table over all of them. Where that table is the exact
# likelihood, one candidate is enough.
cimport cython
from libc.stdint cimport uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.decisions.replay cimport Replay
from oddslib._ext.engine.hand cimport Hand
from oddslib._ext.montecarlo.rng cimport Rng


cdef enum:
    PAIRS = 52 * 51


# Weights for two cards in order, as a strategy may look at which came first.
cdef struct PairTable:
    int count
    uint8_t cards[PAIRS][2]
    double running[PAIRS]  # the sum of the weights so far
    double weights[52][52]
    double priors[52][52]
    double with_card[52]


cdef struct Opponent:
    int seat, candidates
    bint exact
    PairTable* table  # or NULL, for cards drawn evenly
    double place  # from 0 to 1: where in the table the next deal looks first


@cython.final
cdef class HiddenCards:
    cdef Replay replay
    cdef Opponent opponents[MAX_SEATS]
    cdef int count
    # After a deal, its first `left` cards are those that nobody holds.
    cdef uint8_t deck[52]
    cdef int left

    # The deals of one block spread evenly over the tables, so only blocks are independent.
    cdef void start_block(self, Rng* rng) noexcept nogil
    # Fills in a copy of the replay's hand, and returns its weight. At 0 the hand is unfinished.
    cdef double deal(self, Hand* hand, Rng* rng) except -1 nogil
    cdef double deal_to(
        self, Opponent* opponent, Hand* hand, uint64_t gone, Rng* rng
    ) except -1 nogil
