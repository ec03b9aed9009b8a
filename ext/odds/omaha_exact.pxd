# Exact Omaha showdowns, on the vector kernel.
#
# Boards with the same ranks play alike unless somebody can make a flush, and then they do if they
# also have the same ranks in that suit. One board of each such class is played, with the size of
# the class as its weight.
from libc.stdint cimport int32_t, uint8_t, uint64_t

from oddslib._ext.cards.vector_kernel cimport (
    LANES_SEATS,
    lanes_block,
    lanes_build,
    lanes_row,
    lanes_spot,
)
from oddslib._ext.odds.patterns cimport PATTERNS


cdef class Showdowns:
    # Set by the caller: the rule, the known hands and the board so far.
    cdef lanes_spot table
    cdef const lanes_build* lanes
    cdef lanes_block block
    cdef lanes_row[6] rows
    cdef lanes_row[LANES_SEATS] outcomes
    cdef int filled
    # The board being built, and the suit of its flush or -1.
    cdef uint8_t[5] cards
    cdef int suit
    # By the pattern of the ranks to come, the boards that were played with a flush.
    cdef int32_t[PATTERNS] with_flush

    # Plays the known hands on every board, and adds to the block's pots. `gone` has all the cards
    # that cannot come.
    cdef void play_every_board(self, uint64_t gone) noexcept nogil
