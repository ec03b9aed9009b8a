# An Omaha question, checked once for the kernels that answer it.
from libc.stdint cimport uint64_t

from oddslib._ext.cards.vector_kernel cimport LANES_SEATS, lanes_spot


# A HandList, in a form that needs no GIL.
cdef struct Hands:
    const uint64_t* masks
    const Py_ssize_t* starts
    const double* weights
    int groups


cdef class OmahaSpot:
    cdef lanes_spot table
    # The known hands, the board and the dead cards. A range's hands may hold these.
    cdef uint64_t gone
    # One for each drawn seat, and none is empty.
    cdef Hands[LANES_SEATS] ranges
    # For each of the kernel's seats, its place at the table.
    cdef list places
    cdef tuple arguments
