# The betting abstraction of strategy files of formats 2 and 3: a summary, and a menu.
#
# A summary packs into one integer who raised, from where and by how much, the depth of the stacks
# and who bet on earlier streets. Positions count back from the last to act, so one summary fits
# tables of any size. The files are keyed by summaries, so a change to them needs a new format.
from libc.stdint cimport int64_t, uint64_t

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.history cimport History
from oddslib._ext.strategies.situations cimport Menu, Story


cdef enum:
    MOST_OPTIONS = 5
    # Size 0 is a limp, and the others are bets and raises from the least up.
    SIZES = 10
    # A summary and its ever coarser forms. The learner keeps rows up to LAST_LEARNED_LEVEL.
    SUMMARY_LEVELS = 8
    LAST_LEARNED_LEVEL = 5


cdef struct Past:
    Story story
    int64_t blind  # the price as the hand began, which may be a straddle
    int64_t price, earlier_price  # before the flop, after the last raise and before it
    int first_seat
    unsigned dealt
    # Format 2 forgets the size of a bet once it is raised, and has other menus in pot limit.
    bint in_format_2


cdef void start_past(Past* past, const Betting* start) noexcept nogil
# Call this just before `take_action`.
cdef void add_to_past(Past* past, const Betting* b, int64_t action) noexcept nogil
cdef void read_past(Past* past, const History* history, const Betting* now) noexcept nogil

# These are about the seat to act.
cdef void list_options(const Betting* b, const Past* past, Menu* menu) noexcept nogil
# `board` is a `board_class`.
cdef uint64_t summary_of(
    const Betting* b, const Past* past, const Menu* menu, int board
) noexcept nogil
# An action in a class of size, at `place` from 0 to 1 within it. It is FOLD if the class is not
# legal, or if the menu has an action like it.
cdef int64_t unusual_action(
    const Betting* b, const Menu* menu, int size, double place
) noexcept nogil

# The learner keeps two other kinds of row by keys like these. One is for the choice between playing
# as usual and an unusual size. The other is for what a seat's hands gain from the betting after the
# flop, as the last round before it ends.
cdef uint64_t unusual_key(uint64_t summary, int size) noexcept nogil
cdef uint64_t flop_key(const Betting* b, const Past* past, int seat) noexcept nogil
# The chips that a seat could still lose after the flop, in pots.
cdef double pots_behind(const Betting* b, int seat) noexcept nogil

# Up to LAST_LEARNED_LEVEL, it keeps the menu.
cdef uint64_t coarser_summary(uint64_t key, int level) noexcept nogil
# A bit for each option, or none for those two kinds of key, which have two rows.
cdef unsigned saved_menu(uint64_t key) noexcept nogil
cdef int row_count(uint64_t key) noexcept nogil


cdef inline int finest_level(uint64_t key) noexcept nogil:
    """The first two levels only tell boards apart."""
    return 0 if key & 3 else 2
