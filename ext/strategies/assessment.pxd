# How good a player's cards are, from what that player can see.
from libc.stdint cimport uint64_t

from oddslib._ext.cards.evaluator cimport Cards, cards_of
from oddslib._ext.cards.strength_counts cimport StrengthCounts
from oddslib._ext.engine.strategy cimport View


cdef enum:
    NOTE_BITS = 12

cdef struct Assessment:
    double made  # the share of one opponent's hands that this one beats
    double draw  # the chance of improving to a strong hand by the river

cdef struct Note:
    uint64_t held, board, gone
    Assessment assessment


cdef inline unsigned ranks_of(Cards cards) noexcept nogil:
    return (cards.mask | cards.mask >> 16 | cards.mask >> 32 | cards.mask >> 48) & 0x1FFF


cdef inline uint64_t seen_by(const View* view) noexcept nogil:
    cdef uint64_t held = cards_of(view.cards, view.card_count).mask
    return held | cards_of(view.board, view.board_size).mask | view.discarded | view.face_up


# It keeps notes, so the players at one table can share it but threads cannot.
cdef class Assessor:
    cdef double[52][52] percentiles
    # A seat acts several times a street, and a deal is often played many times over.
    cdef Note[1 << NOTE_BITS] notes
    # For CardBuckets: the hands that are possible on the last river, and the cards gone from it.
    cdef StrengthCounts river
    cdef uint64_t river_board, river_gone

    cdef Assessment assess(self, const View* view) noexcept nogil
    cdef Assessment work_out(self, const View* view, const Note* seen) noexcept nogil
    cdef double best_draw(self, const View* view, const Note* seen) noexcept nogil
