# What a player sees, and the interfaces of everything that decides from it.
from libc.stdint cimport int64_t, uint8_t, uint64_t

from oddslib._ext.betting cimport Betting
from oddslib._ext.rng cimport Rng


cdef enum:
    # What a decision returns after raising a Python exception.
    FAILED = -2


# One seat's view. Nothing in it, or reached from it, tells a card that the seat cannot see.
cdef struct View:
    const Betting* betting
    Rng* rng  # for mixed strategies; no card is dealt from it
    void* actions  # a borrowed list of (street, seat, kind, amount), or NULL if none is kept
    int seat
    bint shrinkage
    int card_count, board_size
    uint8_t cards[5]  # those held, and in Shrinkage then those discarded, the latest first
    uint8_t board[5]
    uint64_t discarded  # by this seat, as a card mask
    uint64_t face_up  # by the others, where discards are shown


cdef class Strategy:
    # Whether it reads `View.actions`, which cost the GIL to keep.
    cdef bint wants_actions
    # Returns FOLD, CALL or a legal amount to raise to.
    cdef int64_t act(self, const View* view) except FAILED nogil


cdef class Discarder:
    cdef bint wants_actions
    # Returns an index into the cards held.
    cdef int choose(self, const View* view) except FAILED nogil


# Who sits in a seat. The references are borrowed.
cdef struct Player:
    void* strategy
    void* discarder


# Reads a (Strategy, Discarder) tuple, which the caller keeps alive.
cdef Player read_player(tuple pair) except *
cdef bint wants_actions(const Player* players, int count) noexcept nogil
cdef int64_t random_action(const View* view) noexcept nogil
