# What two cards hold on a board of three to five cards, in players' terms.
#
# The names are MADE_HANDS and DRAWS in oddslib/cards/holdings.py, in the same order. The callers
# pass distinct cards below 52.
from libc.stdint cimport uint8_t

from oddslib._ext.cards.evaluator cimport STRENGTHS, Cards


cdef enum:
    STRAIGHT_FLUSH, FOUR_OF_A_KIND, FULL_HOUSE, FLUSH, STRAIGHT, SET, TRIPS, TWO_PAIR, OVERPAIR
    TOP_PAIR, POCKET_PAIR_BELOW_TOP, SECOND_PAIR, WEAK_PAIR, UNDERPAIR, ACE_HIGH, NO_PAIR
    PLAYING_THE_BOARD, MADE_HANDS

cdef enum:
    COMBO_DRAW = 1
    NUT_FLUSH_DRAW = 2
    FLUSH_DRAW = 4
    OPEN_ENDER = 8
    DOUBLE_GUTSHOT = 16
    GUTSHOT = 32
    BACKDOOR_FLUSH_DRAW = 64
    TWO_OVERCARDS = 128
    DRAWS = 8

cdef enum:
    CATEGORIES = 9

# By strength, from 0 for high card to 8 for a straight flush.
cdef uint8_t CATEGORY[STRENGTHS]


# What the two cards add to the board.
cdef int made_hand(int first, int second, Cards board) noexcept nogil

# The draws that need one of the two cards and would improve on `made`, as a sum of their bits.
cdef unsigned draws(int first, int second, Cards board, int made) noexcept nogil

# Raises ValueError unless each row has two distinct cards.
cdef int check_hands(const uint8_t[:, ::1] hands) except -1
