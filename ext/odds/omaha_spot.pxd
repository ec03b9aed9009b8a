# An Omaha question, checked once for the kernels that answer it.
from libc.stdint cimport uint64_t

from oddslib._ext.cards.omaha_hands cimport Hands
from oddslib._ext.cards.vector_kernel cimport LANES_SEATS, lanes_spot


cdef class OmahaSpot:
    cdef lanes_spot table
    # The known hands, the board and the dead cards. A range's hands may hold these.
    cdef uint64_t gone
    # One for each drawn seat, and none is empty.
    cdef const Hands* ranges[LANES_SEATS]
    # For each of the kernel's seats, its place at the table.
    cdef list places
    cdef tuple arguments
