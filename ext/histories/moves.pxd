# The moves of a hand as Playback took them, which are all that its line and its counts need.
from libc.stdint cimport int64_t


# A move's place in WORDS. A discard has none, and the turn and the river follow the flop.
cdef enum:
    FOLD_WORD, CHECK_WORD, CALL_WORD, BET_WORD, RAISE_WORD, FLOP_WORD

cdef struct Move:
    int word, street, seat
    bint owes, may_raise  # of the seat, just before the move
    int64_t action

cdef class Moves:
    cdef Move* moves
    cdef int count, seats
    # Sets of seats, as bit masks.
    cdef unsigned saw_flop, showed_down

    cdef int add(self, Move move) except -1
