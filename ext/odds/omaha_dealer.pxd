# Deals Omaha hands from weighted ranges, each deal in proportion to the product of its weights.
#
# Seats are drawn in turn, and a hand that collides with an earlier one ends its deal. Hands this
# large collide so often that few deals would survive a full table. So there, each deal so far is
# continued several times, by a number that depends only on the seat, and every survivor is kept.
# That favours no deal. Those that grow from one root form a cluster, and clusters are independent.
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from oddslib._ext.cards.omaha_hands cimport MAX_WEIGHTS
from oddslib._ext.cards.vector_kernel cimport LANES_SEATS
from oddslib._ext.montecarlo.rng cimport Rng
from oddslib._ext.odds.omaha_spot cimport OmahaSpot


cdef struct Partial:
    uint64_t taken
    uint32_t parent, root


cdef class OmahaDealer:
    cdef OmahaSpot spot
    # For each drawn seat, about how often its hand is clear of those before it.
    cdef readonly tuple chances
    # The hands that a deal needs, over those that are drawn for it. It is 0 if no deal was found.
    cdef readonly double acceptance
    # Whether a cluster can have several deals.
    cdef readonly bint splits
    cdef int[LANES_SEATS] tries
    # A draw from 0 to 1 falls in a seat's first group that ends above it.
    cdef double[LANES_SEATS][MAX_WEIGHTS] group_ends


cdef class DealQueue:
    cdef OmahaDealer dealer
    # Level n has deals of n seats. Each is used up before the one before it is filled again.
    cdef Partial[:, ::1] levels
    cdef int[LANES_SEATS + 1] counts, used
    cdef uint32_t roots

    # Writes the next deal to this many columns of the kernel's rows, and returns its root's number.
    cdef uint32_t deal(self, Rng* rng, uint16_t* cards, int copies) noexcept nogil
