# The C in lanes/, which is explained in lanes/lanes.h.
from libc.stdint cimport int64_t, uint8_t, uint16_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS


cdef extern from "../cards/lanes/lanes.h" nogil:
    enum:
        LANES
        LANES_BLOCK
        LANES_DEALT
        LANES_ROWS

    ctypedef struct lanes_spot:
        int known, drawn, random, board_size, gone_size, watched
        uint8_t hole[2 * MAX_SEATS]
        uint8_t board[5]
        uint8_t gone[52]

    ctypedef struct lanes_block:
        uint16_t decks[52][LANES]
        uint8_t positions[LANES_BLOCK // LANES][LANES_DEALT]
        uint16_t drawn[2 * MAX_SEATS][LANES_BLOCK]
        uint16_t ways[LANES_BLOCK]
        uint16_t next_card[LANES_BLOCK]
        int64_t pots[MAX_SEATS][MAX_SEATS + 1]

    ctypedef struct lanes_numbering:
        uint16_t by_major[1 << 16]
        uint16_t by_minor[1 << 13]

    ctypedef struct lanes_build:
        const char* name
        void (*play_trials)(const lanes_spot*, lanes_block*, int, int) noexcept nogil
        int (*strengths)(const uint8_t*, const lanes_numbering*, uint16_t*) noexcept nogil


# Raises ValueError unless this processor runs a build of that name.
cdef const lanes_build* build_named(name) except NULL
