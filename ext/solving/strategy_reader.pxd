# Asking a strategy how it plays a whole hand's tree, and remembering its answers.
#
# A path is one player's actions on one street of one line, and is named by the last of them.
# Path 0 has none. Hands with one `cards_key` are of one kind, and share their answers.
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.history cimport HistoryBuffer
from oddslib._ext.engine.strategy cimport RangeMix, Strategy, View
from oddslib._ext.montecarlo.rng cimport Rng
from oddslib._ext.solving.kernels cimport WALK_HANDS, WALK_PATHS, WALK_STREETS, Arena, walk_hand
from oddslib._ext.solving.tree cimport Tree


cdef enum:
    # The most kinds whose answers are kept for a street. A river's take 70 kB each.
    MOST_KINDS = 3500
    HASH_SIZE = 16384


cdef struct AnswerCache:
    int kinds
    uint64_t keys[HASH_SIZE]
    int32_t numbers[HASH_SIZE]  # of the kind with that key, from 1
    float* answers  # by kind, seat, line and path; path 0 has chance 1 once it has been asked


# The kinds that one board has.
cdef struct Kinds:
    int count, street, lines
    uint8_t board[5]
    walk_hand example[WALK_HANDS]
    int members[WALK_HANDS]
    float* answers[WALK_HANDS]


@cython.final
cdef class StrategyReader:
    cdef Arena arena
    cdef Tree tree
    cdef Strategy strategy
    cdef HistoryBuffer recorded
    cdef Rng rng
    cdef View view
    cdef bint ignores_cards[WALK_STREETS]
    cdef AnswerCache* caches
    cdef uint8_t* path_of[2]  # by the strategy's seat, and node
    # The kinds that are being asked about, the chance of each of their paths, and their hands.
    cdef int wanted[WALK_HANDS]
    cdef int wanted_count
    cdef float paths[WALK_HANDS][WALK_PATHS]
    cdef uint8_t hands[WALK_HANDS][5]
    cdef RangeMix mix

    # Whether the street's answers are sure to outlast the sorting of another board.
    cdef bint has_room(self, int street) noexcept nogil
    # Sets each hand's `same` to its kind.
    cdef int sort_into_kinds(
        self, Kinds* kinds, int street, const uint8_t* board, walk_hand* hands, int count
    ) except -1 nogil
    cdef void set_view(self, const Kinds* kinds, walk_hand hand, int seat) noexcept nogil
    # Finds the chance of each path on one line, for the kinds that are `held` and have no answer.
    cdef int ask(self, const Kinds* kinds, const uint8_t* held, int seat, int line) except -1 nogil
    cdef int follow(self, const Kinds* kinds, int index, const Betting* b) except -1 nogil


cdef inline float* paths_of(const Kinds* kinds, int kind, int seat, int line) noexcept nogil:
    return kinds.answers[kind] + (seat * kinds.lines + line) * WALK_PATHS
