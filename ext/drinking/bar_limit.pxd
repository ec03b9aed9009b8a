# A table of Bar Limit, which plays a game hand by hand.
cimport cython
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.drinking.bar_state cimport Bar
from oddslib._ext.drinking.drinkers cimport Drinker
from oddslib._ext.engine.hand cimport Deal, Hand, Setup
from oddslib._ext.montecarlo.rng cimport Rng


@cython.final
cdef class BarLimit:
    cdef Setup[MAX_SEATS + 1] setups  # by the number of seats in the hand
    cdef bint round_shot, winner_shot
    cdef Drinker[MAX_SEATS] drinkers
    cdef list owned
    cdef object history
    cdef list offers  # kept only for `play_hand`
    # How every game starts. With no first button it is drawn, and with no giver a hand is next.
    cdef int first_button, first_giver
    cdef bint first_accepted
    cdef int64_t first_carried
    cdef int64_t[MAX_SEATS] first_offers

    cdef Bar bar
    cdef unsigned skipping  # the seats that will leave after one hand
    cdef Rng cards, choices, people
    cdef Hand hand
    cdef int[MAX_SEATS] order  # the seats in the hand, from the button's left

    # Seats everyone in the starting state, with fresh tolerances. That may end the game at once.
    cdef int new_game(self, uint64_t seed, uint64_t game) except -1 nogil
    # Pours fresh stacks for some seats, who keep their tolerances and what they have drunk.
    cdef void pour_stacks(self, unsigned seats) noexcept nogil
    cdef void deal(self, Deal* deal) noexcept nogil
    # Plays one hand. At least two must be playing.
    cdef int play(self, const Deal* deal) except -1 nogil

    cdef int play_holdem(self, const Deal* deal, int count) except -1 nogil
    cdef int end_hand(self) except -1 nogil
    cdef int chooses_to_leave(self, int seat, int64_t offer, int assigner) except -1 nogil
    cdef int assign(self, int winner, int64_t winnings) except -1 nogil
    cdef int offer(self, int winner, const int64_t* shots, bint accepted) except -1 nogil
