# One hand: the cards, dealt street by street, around the betting engine.
from libc.stdint cimport int64_t, uint8_t

from oddslib._ext.betting cimport Betting
from oddslib._ext.evaluator cimport MAX_SEATS
from oddslib._ext.rng cimport Rng
from oddslib._ext.strategy cimport View


# Every card that the hand may need, fixed before it starts so that it can be played again.
cdef struct Deal:
    uint8_t hole[MAX_SEATS][5]
    uint8_t board[5]


cdef struct Hand:
    Betting betting
    Deal deal
    int street
    bint over
    View views[MAX_SEATS]
    int64_t won[MAX_SEATS]  # from the pots, once the hand is over; not returned bets


cdef void shuffle(Deal* deal, int seats, int hole_size, Rng* rng) noexcept nogil
# Reads a list of each seat's cards and a board of five, or raises ValueError.
cdef Deal read_deal(object holes, object board, int seats, int hole_size) except *

# Call this once `hand.deal` is set and the forced bets are posted on `hand.betting`.
cdef void start_hand(Hand* hand, int first_to_act, Rng* choices) noexcept nogil
# Takes a legal action, and deals on until the next decision or the end.
cdef void play_action(Hand* hand, int64_t action) noexcept nogil
# Plays to the end. `strategies` has a borrowed Strategy for each seat.
cdef int play_out(Hand* hand, void** strategies) except -1 nogil
