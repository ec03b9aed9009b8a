# The betting abstraction of format 1: a summary of the betting, and a short menu of actions.
#
# A situation packs the street, the price, the depth of the stacks, the position and who has been
# betting into one integer. It is not the whole sequence, so it fits any table and any size of bet.
# Strategy files are keyed by situations, so a change to them needs a new file format.
# Learned responses use it. Self-play uses summaries.pxd, which shares the pieces here.
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.history cimport BETS, CALLS, History
from oddslib._ext.montecarlo.rng cimport mixed_bits


# The kinds of action that a strategy chooses among. The sizes are shares of the pot.
cdef enum:
    TO_FOLD, TO_CALL, SMALL_BET, MEDIUM_BET, POT_BET, OVERBET, LARGEST_BET
    OPTIONS

cdef enum:
    # A situation, and the ever coarser summaries that stand in for it where it is rare.
    LEVELS = 6
    # From this level on, a summary says little about the depth of the stacks.
    FIRST_VAGUE_LEVEL = 2
    # The coarsest summary that the learner keeps regrets for.
    ROOT_LEVEL = 3


cdef struct Menu:
    int count
    uint8_t options[OPTIONS]
    int64_t actions[OPTIONS]


# What a situation needs of the betting so far. It starts as zeros.
cdef struct Story:
    int64_t first_pot
    # By street: the count of bets and raises, and who made the last.
    uint8_t bets[4]
    uint8_t last_bettor[4]
    # By street, as masks: the seats that called, and that bet or raised, when they last put in.
    uint16_t called[4]
    uint16_t raised[4]
    uint8_t opener


cdef double BET_SIZE[OPTIONS]

cdef void read_story(Story* story, const History* history, int count) noexcept nogil


cdef inline void add_to_story(
    Story* story, int street, int seat, int kind, int64_t pot
) noexcept nogil:
    story.first_pot = story.first_pot or pot
    if kind == CALLS:
        story.called[street] |= 1U << seat
        story.raised[street] &= ~(1U << seat)
    elif kind >= BETS:
        story.opener = story.opener if street or story.bets[0] else seat
        story.raised[street] |= 1U << seat
        story.bets[street] += story.bets[street] < 255
        story.last_bettor[street] = seat


cdef inline uint64_t bits(int start, int count, int dropped=0):
    """The mask of a part. Dropping its lowest bits merges neighbouring classes."""
    return ((1ULL << count) - (1ULL << dropped)) << start


cdef inline uint64_t class_of(double value, const double* edges, int count) noexcept nogil:
    cdef int i, above = 0
    for i in range(count):
        above += value > edges[i]
    return above


cdef inline int64_t most_called(const Betting* b) noexcept nogil:
    """The largest total for this round that the seat to act and some opponent can both reach."""
    cdef inline int64_t most = 0
    cdef int seat
    for seat in range(b.seats):
        if seat != b.to_act and b.live >> seat & 1:
            most = max(most, b.stack[seat] + b.bet[seat])
    return min(most, b.stack[b.to_act] + b.bet[b.to_act])


cdef inline void offer(Menu* menu, int option, int64_t action) noexcept nogil:
    menu.options[menu.count], menu.actions[menu.count] = option, action
    menu.count += 1


# These are about the seat to act.
cdef void fill_menu(const Betting* b, Menu* menu) noexcept nogil
cdef uint64_t situation_of(
    const Betting* b, const Story* story, const Menu* menu, int detail
) noexcept nogil
# The legal action that is nearest to an option, or to a bet of a share of the pot.
cdef int64_t option_action(const Betting* b, int option) noexcept nogil
cdef int64_t sized_bet(const Betting* b, double share) noexcept nogil

cdef uint64_t coarser(uint64_t situation, int level) noexcept nogil
# A coarser summary that keeps the menu, so that all it covers can share rows of regrets.
cdef uint64_t coarser_with_menu(uint64_t situation, int level) noexcept nogil
# A bit for each option.
cdef unsigned menu_of(uint64_t situation) noexcept nogil


cdef inline int street_of(uint64_t situation) noexcept nogil:
    return situation & 3


cdef struct IndexEntry:
    uint64_t situation
    int64_t number  # -1 in an empty entry


# A hash table from a situation to a number, such as where its rows start.
@cython.final
cdef class SituationIndex:
    cdef IndexEntry* entries
    cdef size_t mask, size

    # Adds to a situation's number, which starts at 0, and returns the sum.
    cdef int64_t add(self, uint64_t situation, int64_t amount) except -1

    cdef inline IndexEntry* entry(self, uint64_t situation) noexcept nogil:
        cdef size_t at = mixed_bits(situation) & self.mask
        while self.entries[at].number >= 0 and self.entries[at].situation != situation:
            at = (at + 1) & self.mask
        return &self.entries[at]

    cdef inline int64_t find(self, uint64_t situation) noexcept nogil:
        """-1 if it is not there."""
        return self.entry(situation).number
