# Every way that heads-up betting can go, cards aside. The nodes are explained in walk/walk.h.
cimport cython
from libc.stdint cimport int32_t, int64_t

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.history cimport History
from oddslib._ext.solving.kernels cimport WALK_STREETS, Arena, walk_node


cdef enum:
    MOST_SIZES = 14

cdef enum Unit:
    POTS  # after the call; infinity is all-in
    TIMES  # the last bet or raise
    GEOMETRIC  # the share of the pot that, once on each street, is all-in on the river
    NORMAL  # as POTS, but all-in if it would take half of the stack

# A donk is the first player's bet on the street after they called the last one's final bet.
cdef enum Occasion:
    BET, DONK, RAISE, RERAISE, OCCASIONS


cdef struct Menu:
    int count
    Unit units[MOST_SIZES]
    double sizes[MOST_SIZES]


# Its players are 0 and 1: the two seats that are left, from the button's left.
@cython.final
cdef class Tree:
    cdef Arena arena
    cdef Betting start
    cdef readonly int seats[2]
    cdef int64_t dead  # what others have left in the pot, as far as both players can win it
    cdef Menu menus[WALK_STREETS][2][<int>OCCASIONS]
    cdef Menu first  # of amounts; its count is -1 if the start has the usual menu
    cdef int max_raises
    cdef double all_in_at
    cdef int64_t* included
    cdef int included_count
    cdef bint free_folds
    cdef walk_node* nodes
    cdef int32_t* roots[WALK_STREETS]  # by line
    cdef int first_node[WALK_STREETS + 1]
    cdef int node_count[WALK_STREETS]
    cdef int lines[WALK_STREETS]
    cdef readonly int edges[WALK_STREETS][2]  # how many actions each player has on each street
    cdef readonly int scale
    cdef readonly bint raked
    cdef readonly int size
    cdef readonly int sequences  # that end in a fold or a showdown
    cdef readonly bint complete  # false if it was too large to build

    cdef bint grow_all(self) noexcept nogil
    cdef int allot(self, int street, int count) noexcept nogil
    cdef int list_actions(
        self, const Betting* b, bint donk, int64_t also, int64_t* actions
    ) noexcept nogil
    cdef bint grow(
        self, const Betting* b, int index, walk_node node, bint donk, int followed
    ) noexcept nogil
    # The index after the last of a line's nodes on its street.
    cdef int end_of_line(self, int street, int line) noexcept nogil
    # Plays the actions that lead to a node.
    cdef int replay(self, int index, Betting* b, History* history) except -1 nogil
