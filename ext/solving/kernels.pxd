# The vector kernels. Their interface is explained in walk/walk.h.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t


cdef extern from "walk/walk.h" nogil:
    enum:
        WALK_STRIP, WALK_MOST_LANES, WALK_HANDS, WALK_STREETS, WALK_RIVER, WALK_NO_CARD, WALK_SLOT
        WALK_DECISION, WALK_FOLD, WALK_SHOWDOWN, WALK_DEAL
        WALK_TRAIN, WALK_EVALUATE, WALK_RESPOND
        WALK_TRIO_SUMS, WALK_PATHS, WALK_TABLE_ROWS

    ctypedef struct walk_node:
        int64_t action, pot, matched, to_call
        int32_t kind, street, all_in, player, parent, first_child, children, edge, line

    ctypedef struct walk_hand:
        uint8_t first, second, dead, twins
        uint16_t parent, same, twin, strength, beats, beats_or_ties

    ctypedef struct walk_board:
        const walk_hand* hands[2]
        const float* boost[2]
        int64_t offset[2]
        int count[2]
        int padded[2]
        int street, first_child, children, trios, symmetric
        float weight

    ctypedef struct walk_step:
        int32_t slot, reach, first_child, actions, edge

    ctypedef struct walk_plan:
        walk_step* down
        walk_step* up
        int down_count, up_count
        int32_t* reach_of
        int32_t* leaf_reach
        float* certain
        float* staked

    ctypedef struct walk_group:
        int first_node, nodes, lines, showdowns, terminals, first_deal, leaves, first_root, to_next
        int first_edge[2]
        int edges[2]
        int32_t* roots
        int32_t* leaf_slots
        walk_plan plans[2]

    ctypedef struct walk_lock:
        int board, node
        float* probabilities
        float* bonus

    ctypedef struct walk_game:
        const walk_node* nodes
        const walk_board* boards
        const walk_group* groups
        const walk_lock* locks
        int first_group[WALK_STREETS + 1]
        int lock_count, bytes
        char* regrets
        char* averages

    ctypedef struct walk_discounts:
        float old_regret, old_average, new_average, unreached

    ctypedef struct walk_pass:
        int mode, player
        walk_discounts discounts
        int board, node
        const float* reach
        float* values
        int first_other, others

    ctypedef struct walk_scratch:
        float* reach[WALK_STREETS]
        float* values[WALK_STREETS]
        float* sums
        float* slots
        float* trio_sums

    ctypedef struct walk_bundle:
        uint16_t card, kind

    ctypedef struct walk_member:
        uint16_t parent
        uint16_t bundles[3]

    ctypedef struct walk_tie:
        uint16_t end_hand, end_bundle

    ctypedef struct walk_response:
        const walk_node* nodes
        const uint8_t* path_of
        const walk_hand* hands
        const walk_member* members
        const walk_bundle* bundles
        const walk_tie* ties
        int hand_count, bundle_count, player, kinds
        float weight
        int32_t roots[WALK_MOST_LANES]
        const float** paths
        const float* reach
        float* values
        float* table
        float* lanes

    ctypedef struct walk_build:
        const char* name
        int width
        void (*respond)(const walk_response*) noexcept nogil

    ctypedef struct walk_schedule:
        const walk_build* build
        const walk_game* game
        const walk_pass* passes
        int pass_count, tasks_per_pass
        walk_scratch* top
        float* sums


cdef inline int in_strips(int count) noexcept nogil:
    return (count + WALK_STRIP - 1) // WALK_STRIP * WALK_STRIP


# Zeroed memory, aligned to a cache line, which lasts as long as this object.
cdef class Arena:
    cdef list blocks

    cdef void* take(self, size_t count, size_t size) except NULL
    cdef void* copy(self, const void* source, size_t size) except NULL


# Raises ValueError for a name that is not in BUILDS.
cdef const walk_build* read_build(object name) except NULL
cdef void start_schedule(walk_schedule* schedule) noexcept nogil
cdef void work_on(walk_schedule* schedule, walk_scratch* own, int64_t limit) noexcept nogil
