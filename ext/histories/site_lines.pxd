# What the lines of one hand say, seat by seat, as site_lines.pyx reads it for site_table.pyx.
from libc.stdint cimport int64_t, uint8_t

from oddslib._ext.histories.scanning cimport Span


cdef enum:
    # Those who sit out are listed too.
    MAX_LISTED = 20
    MAX_RUNS = 3
    MAX_STEPS = 400
    MAX_POTS = 10

# Amounts are in hundredths.
cdef struct Player:
    Span name
    int number, place  # the site's for the seat, and one that grows from the button's left
    int64_t stack, ante, blind, dead_blind
    int64_t posted  # as the table's own small or big blind
    int64_t bet  # in this round
    int64_t put_in, collected
    uint8_t cards[2]
    int card_count
    bint acted, dealt_face_up, mucked


cdef struct Step:
    int verb, player, line_number
    int64_t amount
    Span line


cdef class SiteLines:
    cdef bytes data
    # From the button's left.
    cdef Player players[MAX_LISTED]
    cdef Step steps[MAX_STEPS]
    cdef uint8_t boards[MAX_RUNS][5]
    cdef int board_sizes[MAX_RUNS]
    cdef int64_t pots[MAX_POTS]
    cdef int listed, step_count, runs, pot_count, line_number
    # The seat that the text gives the button, and the players with the table's own two blinds as
    # against the posts of those who join. Each is -1 if there is none.
    cdef int button, small, big
    cdef bint is_fixed_limit, straddled, returns_stated, has_fraction
    cdef int64_t small_stake, big_stake, largest
    cdef int64_t total_pot, fees, cap  # -1 if not stated
    # (number, text) for each line of the play that has a digit and was not understood, and
    # (name, the rest of the line) for each result in the summary that has cards.
    cdef readonly list unread, shown

    cdef void read(self, str text, int first_line) except *
    cdef int64_t whole_blind(self, int at) noexcept
    cdef int64_t big_blind(self) noexcept
    cdef int64_t amount(self, Span span) except -1
    cdef int player_named(self, Span name) noexcept
    cdef int seated(self, Span name) except -1
    cdef bint read_seat(self, Span line) except -1
    cdef bint read_line(self, Span line) except -1
    cdef bint read_action(self, int at, Span rest, Span line) except -1
    cdef bint read_post(self, int at, Span rest) except -1
    cdef bint read_street(self, Span rest, Span line) except -1
    cdef void add_step(self, int verb, int player, int64_t amount, Span line) except *
    cdef void reveal(self, int at, Span rest) except *
    cdef void read_totals(self, Span rest) except *
    cdef void read_result(self, Span rest) except *
