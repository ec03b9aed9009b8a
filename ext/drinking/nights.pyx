"""Nights of Bar Limit, in which games follow one another and drink carries over."""
from libc.stdint cimport int64_t, uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.drinking.bar_limit cimport BarLimit
from oddslib._ext.drinking.bar_state cimport Bar, Record, alcohol_in, left_of, room, shots_drunk
from oddslib._ext.engine.betting cimport several
from oddslib._ext.engine.hand cimport Deal

# `refilled` is the shots of a seat's own beer that were opened beyond its first stack, and
# `stopped` is whether the night ended early because fewer than two would or could go on.
OF_SEAT = ("shots", "alcohol", "games_won", "won_first", "at_limit", "refilled", "hands_in")
OF_NIGHT = ("pot", "games", "hands", "breaks", "stopped")
cdef enum:
    SHOTS, ALCOHOL, GAMES_WON, WON_FIRST, AT_LIMIT, REFILLED, HANDS_IN
cdef enum:
    POT, GAMES, HANDS, BREAKS, STOPPED

cdef struct Evening:
    double length, pause  # in hands
    int64_t most_games
    bint refills

cdef struct Beer:
    int64_t shots, alcohol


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


cdef bint pour_again(BarLimit table, Beer* spare, bint refills, int64_t* refilled) noexcept nogil:
    """Start the next game, if two can play.

    The beer that is left is shared out in proportion to the first stacks, and up to them. With
    refills, each stack is then topped up with its owner's beer. Rounding favours the last to be
    served, so sharing starts from the button's left and not from a fixed seat.
    """
    cdef int64_t[MAX_SEATS] shares
    cdef int64_t wanted = 0, people = 0, so_far = 0, given = 0, fresh, alcohol
    cdef unsigned seats = willing(table)
    cdef Record* record
    cdef int seat, step
    for seat in range(table.bar.seats):
        spare.shots += table.bar.records[seat].stack
        spare.alcohol += table.bar.records[seat].alcohol_held
        wanted += table.drinkers[seat].brought * (seats >> seat & 1)
        people += seats >> seat & 1
    # A blind's last shot is not drunk, so the dregs would go round all night in games of one hand.
    if not refills and spare.shots <= people:
        return False
    for step in range(table.bar.seats):
        seat = (table.bar.button + 1 + step) % table.bar.seats
        if seats >> seat & 1:
            so_far += table.drinkers[seat].brought
            shares[seat] = min(spare.shots, wanted) * so_far // wanted - given
            given += shares[seat]
            seats ^= (not shares[seat] and not refills) << seat
    if not several(seats):
        return False
    table.pour_stacks(seats)
    for seat in range(table.bar.seats):
        if seats >> seat & 1:
            record = &table.bar.records[seat]
            fresh = (record.stack - shares[seat]) * refills
            alcohol = alcohol_in(shares[seat], spare.shots, spare.alcohol)
            spare.shots -= shares[seat]
            spare.alcohol -= alcohol
            record.stack = shares[seat] + fresh
            record.alcohol_held = alcohol + fresh * table.drinkers[seat].strength
            refilled[seat] += fresh
    return True


cdef int play_night(
    BarLimit table, Evening evening, int64_t* seats, int64_t* night
) except -1 nogil:
    cdef int seat, count = table.bar.seats
    cdef double last_start = evening.length - 1
    cdef const Record* record
    cdef Beer spare
    cdef Deal deal
    spare.shots = spare.alcohol = 0
    while True:
        while several(table.bar.playing):
            if night[HANDS] + evening.pause * night[BREAKS] > last_start:
                break
            table.deal(&deal)
            table.play(&deal)
            night[HANDS] += 1
        for seat in range(count):
            seats[HANDS_IN * count + seat] += table.bar.records[seat].hands
        seat = largest_stack(&table.bar)
        seats[GAMES_WON * count + seat] += 1
        seats[WON_FIRST * count + seat] += night[GAMES] == 0
        night[GAMES] += 1
        if night[HANDS] + evening.pause * night[GAMES] > last_start:
            break
        if night[GAMES] == evening.most_games:
            break
        if not pour_again(table, &spare, evening.refills, &seats[REFILLED * count]):
            night[STOPPED] = True
            break
        night[BREAKS] += 1
    for seat in range(count):
        record = &table.bar.records[seat]
        seats[SHOTS * count + seat] = shots_drunk(record) - record.shots_before
        seats[ALCOHOL * count + seat] = record.alcohol_drunk
        seats[AT_LIMIT * count + seat] = not willing(table) >> seat & 1
        night[POT] = max(night[POT], record.pot)
    return 0


def play_nights(
    BarLimit table not None,
    double length,
    double pause,
    int most_games,
    bint refills,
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
    cdef Evening evening = Evening(length, pause, most_games, refills)
    result = (
        np.zeros((nights, len(OF_SEAT), table.bar.seats), np.int64),
        np.zeros((nights, len(OF_NIGHT)), np.int64),
    )
    cdef int64_t[:, :, ::1] seats = result[0]
    cdef int64_t[:, ::1] totals = result[1]
    cdef Py_ssize_t night
    with nogil:
        for night in range(nights):
            table.new_game(seed, first + night)
            play_night(table, evening, &seats[night, 0, 0], &totals[night, 0])
    return result
