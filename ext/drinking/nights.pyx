"""Nights of Bar Limit, in which games follow one another and drink carries over."""
from libc.stdint cimport int64_t, uint64_t

import numpy as np

from oddslib._ext.drinking.bar_limit cimport BarLimit
from oddslib._ext.drinking.bar_state cimport Bar, left_of, room, shots_drunk
from oddslib._ext.engine.betting cimport several
from oddslib._ext.engine.hand cimport Deal

# `poured` is the most beer that was ever drunk or on the table, and `stopped` is whether the
# night ended early because fewer than two would go on.
OF_SEAT = ("shots", "alcohol", "games_won", "won_first", "at_limit")
OF_NIGHT = ("poured", "pot", "games", "hands", "breaks", "stopped")
cdef enum:
    SHOTS, ALCOHOL, GAMES_WON, WON_FIRST, AT_LIMIT
cdef enum:
    POURED, POT, GAMES, HANDS, BREAKS, STOPPED


cdef unsigned willing(BarLimit table) noexcept nogil:
    """The seats that would drink another shot."""
    cdef unsigned seats = 0
    cdef int seat
    cdef int64_t stop_at
    for seat in range(table.bar.seats):
        stop_at = table.drinkers[seat].tactics.rules.stop_at
        if not 0 < stop_at <= shots_drunk(&table.bar.records[seat]):
            seats |= (room(&table.bar, seat) > 0) << seat
    return seats


cdef int largest_stack(const Bar* bar) noexcept nogil:
    """The winner of a game, also of one that time has cut short. Ties go from the button."""
    cdef int best = bar.button, seat = left_of(bar, best)
    while seat != bar.button:
        if bar.records[seat].stack > bar.records[best].stack:
            best = seat
        seat = left_of(bar, seat)
    return best


cdef int play_night(
    BarLimit table, double length, double pause, int64_t most_games, int64_t* seats, int64_t* night
) except -1 nogil:
    cdef int seat, count = table.bar.seats
    cdef int64_t poured
    cdef Deal deal
    while True:
        poured = 0
        for seat in range(count):
            poured += table.bar.records[seat].stack + shots_drunk(&table.bar.records[seat])
        night[POURED] = max(night[POURED], poured)
        while several(table.bar.playing) and night[HANDS] + pause * night[BREAKS] + 1 <= length:
            table.deal(&deal)
            table.play(&deal)
            night[HANDS] += 1
        seat = largest_stack(&table.bar)
        seats[GAMES_WON * count + seat] += 1
        seats[WON_FIRST * count + seat] += night[GAMES] == 0
        night[GAMES] += 1
        if night[GAMES] == most_games or night[HANDS] + pause * night[GAMES] + 1 > length:
            break
        if not several(willing(table)):
            night[STOPPED] = True
            break
        night[BREAKS] += 1
        table.pour_stacks(willing(table))
    for seat in range(count):
        seats[SHOTS * count + seat] = shots_drunk(&table.bar.records[seat])
        seats[ALCOHOL * count + seat] = table.bar.records[seat].alcohol_drunk
        seats[AT_LIMIT * count + seat] = not willing(table) >> seat & 1
        night[POT] = max(night[POT], table.bar.records[seat].pot)
    return 0


def play_nights(
    BarLimit table not None,
    double length,
    double pause,
    int most_games,
    uint64_t seed,
    uint64_t first,
    Py_ssize_t nights,
):
    """Each night's figures OF_SEAT, by seat, and its figures OF_NIGHT.

    `length` is the night's and `pause` that of a break between games, both in hands. A night's
    first game is the one that `play_games` gives that number.
    """
    if not (1 <= length <= 100_000 and 0 <= pause <= 1e6 and most_games >= 1):
        raise ValueError("the length of the night is out of range")
    result = (
        np.zeros((nights, len(OF_SEAT), table.bar.seats), np.int64),
        np.zeros((nights, len(OF_NIGHT)), np.int64),
    )
    cdef int64_t[:, :, ::1] seats = result[0]
    cdef int64_t[:, ::1] totals = result[1]
    cdef Py_ssize_t night
    table.offers = None
    with nogil:
        for night in range(nights):
            table.new_game(seed, first + night)
            play_night(table, length, pause, most_games, &seats[night, 0, 0], &totals[night, 0])
    return result
