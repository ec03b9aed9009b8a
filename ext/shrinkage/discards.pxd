# A player's cards at a Shrinkage discard.
#
# Scores against any opponents have a row for each set of cards to come up to the turn, in colex
# order over `deck`. A row holds each pair's pots summed over rivers and opposing hands, and then
# the weight of those.
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport Cards, pair_strength


cdef enum:
    PAIRS = 10
    # The cards that a holding leaves after the deal, in whole vectors.
    WIDTH = 48


# The places in a hand of each pair's cards.
cdef int LOW[PAIRS]
cdef int HIGH[PAIRS]


@cython.final
cdef class Holding:
    cdef uint8_t[5] hand  # ascending
    cdef uint8_t[5] shown
    cdef uint8_t[52] deck  # the unseen cards, ascending
    cdef uint8_t[52] place  # of each card in `deck`
    cdef int size, to_come, deck_size
    cdef Cards board
    cdef uint64_t gone

    cdef object new_scores(self)


# The best later discards for some scores.
@cython.final
cdef class Plan:
    cdef Holding holding
    cdef const uint8_t[:, ::1] triples  # by flop and first discard
    cdef const uint8_t[:, ::1] pairs  # by turn and triple


# Adds up a row of scores on a board of four. For each two cards of the deck in colex order, `deals`
# has a row that counts the deals in which the opponent ends with them, by the river's place.
cdef void score_turn(
    Holding holding, Cards board, const int32_t* deals, int stride, double* scores
) noexcept nogil


cdef inline int own_strength(Holding holding, Cards board, int pair) noexcept nogil:
    return pair_strength(board, holding.hand[LOW[pair]], holding.hand[HIGH[pair]])
