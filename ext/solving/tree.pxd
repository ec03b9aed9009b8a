# Every way that heads-up betting can go, cards aside. The nodes are explained in walk/walk.h.
cimport cython
from libc.stdint cimport int32_t, int64_t

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.history cimport History
from oddslib._ext.solving.kernels cimport WALK_STREETS, Arena, walk_node


cdef enum:
    MOST_SIZES = 14


cdef struct Sizes:
    int count
    double pots[MOST_SIZES]


@cython.final
cdef class Tree:
    cdef Arena arena
    cdef Betting start
    cdef Sizes sizes[WALK_STREETS][2]  # of bets, and of raises
    cdef bint free_folds
    cdef walk_node* nodes
    cdef int32_t* roots[WALK_STREETS]  # by line
    cdef int first_node[WALK_STREETS + 1]
    cdef int node_count[WALK_STREETS]
    cdef int lines[WALK_STREETS]
    cdef int edges[WALK_STREETS][2]
    cdef readonly int size
    cdef readonly int sequences  # that end in a fold or a showdown
    cdef readonly bint complete  # false if it was too large to build

    cdef bint grow_all(self) noexcept nogil
    cdef int allot(self, int street, int count) noexcept nogil
    cdef int list_actions(self, const Betting* b, int64_t* actions) noexcept nogil
    cdef bint grow(self, const Betting* b, int index, walk_node node, int depth) noexcept nogil
    # The index after the last of a line's nodes on its street.
    cdef int end_of_line(self, int street, int line) noexcept nogil
    # Plays the actions that lead to a node.
    cdef int replay(self, int index, Betting* b, History* history) except -1 nogil
