# One hand of any game: the cards, dealt street by street, around the betting engine.
from libc.stdint cimport int64_t, uint8_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport Betting, Stakes
from oddslib._ext.engine.games cimport RIVER, Game
from oddslib._ext.engine.history cimport History
from oddslib._ext.engine.strategy cimport Player, View
from oddslib._ext.montecarlo.rng cimport Rng


# The rules for one number of seats, with the forced bets seat by seat.
cdef struct Setup:
    Stakes stakes
    int seats
    const Game* game
    int first_to_act
    bint dead_antes
    bint face_up  # whether discards are shown
    int64_t antes[MAX_SEATS]
    int64_t blinds[MAX_SEATS]
    int64_t dead_blinds[MAX_SEATS]  # these go to the main pot, and buy nothing


# Every card that the hand may need, fixed before it starts so that it can be played again.
cdef struct Deal:
    uint8_t hole[MAX_SEATS][5]
    uint8_t board[5]


cdef struct Hand:
    # Set by `prepare_hand`.
    Rng* choices
    History* history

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


# Clears a hand before its first use. The caller keeps what is returned for as long as the hand.
cdef object prepare_hand(Hand* hand, Rng* choices)
# The copy shares the hand's history and generator.
cdef void copy_hand(Hand* copy, const Hand* hand) noexcept nogil

# These read an engine.rules.Setup, and a list of each seat's cards with a board of five.
# They raise ValueError.
cdef Setup read_setup(object setup) except *
cdef Deal read_deal(object holes, object board, int seats, int hole_size) except *

# Deals into `deal`. The first cards of `deck` are then those left over.
cdef void shuffle(Deal* deal, uint8_t* deck, int seats, int hole_size, Rng* rng) noexcept nogil

# Starts the betting of a hand, up to the first decision. `dead` chips join the main pot.
cdef void post_forced_bets(
    Betting* b, const Setup* setup, const int64_t* stacks, int64_t dead
) noexcept nogil

# Each of these goes on to the next decision or the end.
cdef int start_hand(
    Hand* hand, const Setup* setup, const Deal* deal, const int64_t* stacks, int64_t dead
) except -1 nogil
cdef int play_action(Hand* hand, int64_t action) except -1 nogil
cdef void play_discard(Hand* hand, int seat, int index) noexcept nogil

# Lets the players make the next decision, or all that remain.
cdef int play_step(Hand* hand, const Player* players) except -1 nogil
cdef int play_out(Hand* hand, const Player* players) except -1 nogil
