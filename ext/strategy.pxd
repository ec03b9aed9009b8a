# What a player sees, and the interface of everything that decides from it.
from libc.stdint cimport int64_t, uint8_t, uint64_t

from oddslib._ext.betting cimport Betting
from oddslib._ext.rng cimport Rng


cdef enum:
    # What a decision returns after raising a Python exception.
    FAILED = -2


cdef struct Assessment:
    double made  # the share of one opponent's hands that this one beats now
    double draw  # the chance of improving to a strong hand by the river


# One seat's view. Nothing in it, or reached from it, holds a card that the seat cannot see.
cdef struct View:
    const Betting* betting
    Rng* rng  # for mixed strategies; no card is dealt from it
    int seat
    int card_count, board_size
    uint8_t cards[5]
    uint8_t board[5]
    uint64_t discarded  # by this seat, as a card mask
    # A strategy's notes. The dealer clears `assessed` whenever the cards change.
    bint assessed
    Assessment assessment


cdef class Strategy:
    # Returns FOLD, CALL or a legal amount to raise to. One instance may serve several threads.
    cdef int64_t act(self, View* view) except FAILED nogil
