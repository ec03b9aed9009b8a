# The C in lanes/, which is explained in lanes/lanes.h.
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t


cdef extern from "../cards/lanes/lanes.h" nogil:
    enum:
        LANES
        LANES_BLOCK
        LANES_HOLE
        LANES_LOW_STEP
        LANES_OUTCOMES
        LANES_ROWS
        LANES_SEATS
        LANES_STRIDE

    ctypedef uint16_t lanes_row[LANES_STRIDE]

    ctypedef struct lanes_spot:
        int hand_size, low_ranks, known, drawn, random, board_size, gone_size, watched
        uint8_t hole[LANES_HOLE]
        uint8_t board[5]
        uint8_t gone[52]

    ctypedef struct lanes_block:
        uint16_t decks[52][LANES]
        uint8_t positions[LANES_BLOCK // LANES][52]
        lanes_row* drawn
        lanes_row* outcomes
        lanes_row next_card, weights
        int64_t pots[LANES_SEATS][LANES_OUTCOMES]

    ctypedef struct lanes_numbering:
        uint16_t by_major[1 << 16]
        uint16_t by_minor[1 << 13]

    ctypedef struct lanes_build:
        const char* name
        void (*play_trials)(const lanes_spot*, lanes_block*, int, int) noexcept nogil
        int (*strengths)(const uint8_t*, const lanes_numbering*, uint16_t*) noexcept nogil
        void (*play_boards)(const lanes_spot*, lanes_block*, int) noexcept nogil
        void (*play_hands)(const lanes_spot*, lanes_block*, int) noexcept nogil
        void (*omaha_strengths)(
            const lanes_spot*, lanes_row*, int, const lanes_numbering*, lanes_row*
        ) noexcept nogil


# Raises ValueError unless this processor runs a build of that name.
cdef const lanes_build* build_named(name) except NULL

# Sets a spot's rule. A low needs five ranks up to `qualifier`, and 0 stands for no low half.
# Raises ValueError for a rule that the kernel does not play.
cdef int set_rule(lanes_spot* spot, int hand_size, int qualifier) except -1

# Lists the cards of a mask as those that are gone.
cdef void set_gone(lanes_spot* spot, uint64_t gone) noexcept
