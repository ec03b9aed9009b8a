# One hand of any game: the cards, dealt street by street, around the betting engine.
from libc.stdint cimport int64_t, uint8_t

from oddslib._ext.betting cimport Betting, Stakes
from oddslib._ext.evaluator cimport MAX_SEATS
from oddslib._ext.rng cimport Rng
from oddslib._ext.strategy cimport Player, View


cdef enum:
    RIVER = 3


# The rules for one number of seats, with the forced bets seat by seat.
cdef struct Setup:
    Stakes stakes
    int seats
    int hole_size  # 2 for hold'em, 5 for Shrinkage
    int first_to_act
    bint dead_antes
    bint face_up  # whether discards are shown
    int64_t antes[MAX_SEATS]
    int64_t blinds[MAX_SEATS]


# Every card that the hand may need, fixed before it starts so that it can be played again.
cdef struct Deal:
    uint8_t hole[MAX_SEATS][5]
    uint8_t board[5]


cdef struct Hand:
    # Set by the owner, before the first hand.
    Rng* choices
    void* actions  # a borrowed list to record the betting in, or NULL
    unsigned conceded  # seats that give up at showdown whatever they hold

    Betting betting
    Deal deal
    int street
    bint face_up, over
    unsigned to_discard  # seats that must discard before anybody bets
    View views[MAX_SEATS]
    int strengths[MAX_SEATS]  # of the live hands, after a showdown
    int64_t won[MAX_SEATS]  # from the pots, once the hand is over; not returned bets
    # The pot and the live seats as each street was dealt.
    int64_t pot_at[RIVER + 1]
    unsigned live_at[RIVER + 1]
    unsigned able_at_flop
    # Seats that chose to pay, and to raise, before the flop.
    unsigned entered, raised


cdef int BOARD_SIZE[RIVER + 1]

# These read a table.rules.Setup, and a list of each seat's cards with a board of five.
# They raise ValueError.
cdef Setup read_setup(object setup) except *
cdef Deal read_deal(object holes, object board, int seats, int hole_size) except *

# Deals into `deal`. The first cards of `deck` are then those left over.
cdef void shuffle(Deal* deal, uint8_t* deck, int seats, int hole_size, Rng* rng) noexcept nogil

# Each of these goes on to the next decision or the end. `dead` chips join the main pot.
cdef int start_hand(
    Hand* hand, const Setup* setup, const Deal* deal, const int64_t* stacks, int64_t dead
) except -1 nogil
cdef int play_action(Hand* hand, int64_t action) except -1 nogil
cdef void play_discard(Hand* hand, int seat, int index) noexcept nogil

# Lets the players make the next decision, or all that remain.
cdef int play_step(Hand* hand, const Player* players) except -1 nogil
cdef int play_out(Hand* hand, const Player* players) except -1 nogil
