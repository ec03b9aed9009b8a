# Where the beer is in a game of Bar Limit, and who is still in. Every move conserves both the
# shots and the alcohol in them.
from libc.stdint cimport int64_t

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit
from oddslib._ext.drinking.tactics cimport Seen
from oddslib._ext.engine.hand cimport Hand


cdef enum:
    # Alcohol is counted in whole numbers, so that none is lost. A shot has at most this much.
    FULL_STRENGTH = 1 << 20

cdef enum Exit:
    STILL_IN, DRY, FORCED_OUT, WITHDREW

cdef struct Record:
    int64_t stack, round_shots, winner_shots, assigned_shots, hands, exit, tolerance
    int64_t pot  # the largest that the seat played for
    int64_t alcohol_drunk, alcohol_held
    int64_t shots_before, alcohol_before  # drunk before play started from a given state

cdef struct Bar:
    int seats, button
    # Bit masks of seats: those still in, and those whose tolerance is in shots of full strength.
    unsigned playing, counts_alcohol
    Record records[MAX_SEATS]
    int64_t carried, carried_alcohol
    int64_t pot, pot_alcohol  # of the last hand


# Fills in what a seat that is still in the game can see.
cdef void look(const Bar* bar, int seat, Seen* seen) noexcept nogil
# Records a finished hand, whose positions are the seats in `order`. The pot mixes the beer of all
# who paid into it.
cdef void share_out_pot(Bar* bar, const Hand* hand, const int* order) noexcept nogil
# Takes shots of the pot just won out of a stack, and returns the alcohol in them.
cdef int64_t take_winnings(Bar* bar, int seat, int64_t shots) noexcept nogil
# Puts a seat out of the game, and adds its stack to the given totals.
cdef void leave(Bar* bar, int seat, Exit how, int64_t* shots, int64_t* alcohol) noexcept nogil


cdef inline int64_t shots_drunk(const Record* record) noexcept nogil:
    return record.shots_before + record.round_shots + record.winner_shots + record.assigned_shots


cdef inline int64_t alcohol_so_far(const Record* record) noexcept nogil:
    return record.alcohol_before + record.alcohol_drunk


cdef inline int64_t alcohol_in(int64_t shots, int64_t of_shots, int64_t alcohol) noexcept nogil:
    """The alcohol in some shots of a stack or a pot, whose beers are evenly mixed."""
    # The usual case, with one kind of beer, needs no division.
    if alcohol == of_shots * FULL_STRENGTH:
        return shots * FULL_STRENGTH
    return alcohol * shots // of_shots if shots else 0


cdef inline void drink_round_shot(Record* record) noexcept nogil:
    cdef int64_t alcohol = alcohol_in(1, record.stack, record.alcohol_held)
    record.stack -= 1
    record.round_shots += 1
    record.alcohol_held -= alcohol
    record.alcohol_drunk += alcohol


cdef inline int64_t room(const Bar* bar, int seat) noexcept nogil:
    """How many more shots the seat's tolerance allows, whatever beer they hold."""
    cdef const Record* record = &bar.records[seat]
    if bar.counts_alcohol >> seat & 1:
        return record.tolerance - (alcohol_so_far(record) + FULL_STRENGTH - 1) // FULL_STRENGTH
    return record.tolerance - shots_drunk(record)


cdef inline bint is_playing(const Bar* bar, int seat) noexcept nogil:
    return bar.playing >> seat & 1


cdef inline int left_of(const Bar* bar, int seat) noexcept nogil:
    """The next seat that is still in the game."""
    cdef unsigned ahead = bar.playing >> (seat + 1) << (seat + 1)
    return lowest_bit(ahead if ahead else bar.playing)
