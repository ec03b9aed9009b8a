# A hand up to one seat's decision, from what that seat has seen.
#
# It is given no other seat's cards. It keeps each moment at which an opponent chose, so that cards
# which are dealt at random can be weighed by how likely they were to be played so.
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.hand cimport Hand
from oddslib._ext.engine.strategy cimport Mix, Player, View
from oddslib._ext.montecarlo.rng cimport Rng


cdef enum:
    # In place of an action or a card: one that tells nothing.
    UNREAD = -3


cdef struct Moment:
    Betting betting
    int seat, board_size
    bint discards
    uint64_t face_up  # every seat's shown discards before it
    int64_t done  # the action, or the card if the discard was shown
    int64_t read_as  # the action or card whose chance counts
    # As in `Reading`, for an amount between two sizes.
    int64_t larger
    double part


@cython.final
cdef class Replay:
    # At the decision. The opponents' cards and the rest of the board are to be filled in.
    cdef Hand hand
    cdef int seat
    cdef Player players[MAX_SEATS]
    cdef Rng choices
    cdef Moment* moments
    cdef int moment_count
    # The cards that the seat has not seen, and those that each opponent has shown.
    cdef uint8_t unseen[52]
    cdef int unseen_count
    cdef uint8_t shown[MAX_SEATS][5]
    cdef int shown_count[MAX_SEATS]
    # The chance that is allowed for any action, whatever the strategy says.
    cdef double doubt
    # How many decisions the players have been asked for.
    cdef readonly uint64_t work
    cdef object history, owned, spot

    cdef void add_moment(self, int seat, int64_t done, uint64_t face_up) noexcept
    # Gives an opponent's view the cards that it was dealt, and takes it through its moments.
    # Returns the chance that it played as it did. For a player who gives no chances, that is 1 or 0
    # by asking once. After a 0 the view is unfinished.
    cdef double follow(self, View* view, const uint8_t* dealt) except -1 nogil
    # Returns whether these are the strategy's chances, and not one action that it took.
    cdef int ask(self, const View* view, Mix* mix) except -1 nogil
