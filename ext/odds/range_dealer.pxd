# Deals hands from weighted ranges, each deal in proportion to the product of its weights.
#
# Drawing every seat independently and rejecting collisions is exact, but hopeless for tight
# ranges that want the same few cards. So collisions among a chosen set of "hot" cards are avoided
# and only the others rejected. A node stands for the hot cards that earlier seats have taken. Its
# edges are the hot cards that the next seat may take, each weighted by all the ways to finish the
# deal from there. With no hot cards this is plain rejection.
from libc.stdint cimport uint16_t, uint32_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.montecarlo.rng cimport Rng
from oddslib._ext.odds.spot cimport COMBOS, Spot


cdef enum:
    MAX_HOT = 20
    # The deals in an independent unit, when each serves several boards. A power of two.
    UNIT_BITS = 7
    UNIT_DEALS = 1 << UNIT_BITS
    # A seat's combos are grouped by their hot cards: none, one or two.
    MAX_GROUPS = 1 + MAX_HOT * (MAX_HOT + 1) // 2


# One column of Walker's alias table.
cdef struct Alias:
    uint32_t threshold
    uint32_t items[2]

cdef struct Span:
    uint32_t first, count

cdef struct Group:
    Span combos
    uint32_t hot
    double weight


cdef class Dealer:
    cdef readonly Spot spot
    cdef readonly tuple seats, hot_cards
    # Whether some deal has no collision among the hot cards.
    cdef readonly bint possible
    cdef bint has_hot_cards, all_hot
    cdef int count
    cdef int[MAX_SEATS] group_counts
    cdef Group groups[MAX_SEATS][MAX_GROUPS]
    cdef Alias combos[MAX_SEATS][COMBOS]  # an item is high | low << 8
    cdef Span[::1] nodes
    cdef Alias[::1] edges  # an item is group | child << 8

    # Tries up to ATTEMPTS deals, and writes at most `room` good ones from `cards` on, with a row
    # `stride` apart for each card. Returns how many it wrote.
    cdef int attempt(self, Rng* rng, uint16_t* cards, int stride, int room) noexcept nogil

    # With every card hot: writes UNIT_DEALS deals that are spread evenly over each seat's choices.
    # Each is a fair deal, but they are not independent.
    cdef void deal_unit(self, Rng* rng, uint16_t* cards, int stride) noexcept nogil
