"""Several ways of playing one seat of Bar Limit, tried on the same games."""
from libc.stdint cimport int64_t, uint64_t

import numpy as np

from oddslib._ext.drinking.bar_limit cimport BarLimit
from oddslib._ext.drinking.bar_state cimport STILL_IN, Bar, Record, shots_drunk
from oddslib._ext.engine.betting cimport several
from oddslib._ext.engine.hand cimport Deal

cdef enum:
    MOST_TABLES = 256
MAX_TABLES = MOST_TABLES


cdef unsigned situation(void* table, int seat) noexcept nogil:
    """Who sits where in the next hand, or 0 if the game is over for this seat."""
    cdef const Bar* bar = &(<BarLimit>table).bar
    return bar.playing << 4 | bar.button if several(bar.playing) and bar.playing >> seat & 1 else 0


cdef int play_everywhere(void** tables, int count, int seat, const Deal* deal) except -1 nogil:
    """Play one hand at each table that is still going, and return how many are.

    Strategies remember what they last made of each position's cards, which is most of their
    work. Tables with the same people in the same positions therefore play one after another.
    """
    cdef unsigned[MOST_TABLES] waiting
    cdef unsigned current
    cdef int i, j, played = 0
    for i in range(count):
        waiting[i] = situation(tables[i], seat)
    for i in range(count):
        current = waiting[i]
        for j in range(i, count if current else 0):
            if waiting[j] == current:
                (<BarLimit>tables[j]).play(deal)
                waiting[j] = 0
                played += 1
    return played


def play_side_by_side(tables, int seat, uint64_t seed, uint64_t first, Py_ssize_t games):
    """Whether the seat won, its shots, its alcohol and its hands, by table and game.

    These are as `play_games` gives them, but a game stops when the seat is out of it.
    """
    cdef void* borrowed[MOST_TABLES]
    cdef list owned = list(tables)
    cdef int i, count = len(owned)
    cdef BarLimit table
    if not 0 < count <= MOST_TABLES or len({id(each) for each in owned}) < count:
        raise ValueError(f"expected 1 to {MAX_TABLES} different tables")
    for i in range(count):
        if not isinstance(owned[i], BarLimit):
            raise TypeError("expected tables of Bar Limit")
        table = owned[i]
        if not 0 <= seat < table.bar.seats == (<BarLimit>owned[0]).bar.seats:
            raise ValueError("expected tables of one size, and one of their seats")
        table.offers, borrowed[i] = None, <void*>table

    result = np.empty((4, count, games), np.int64)
    cdef int64_t[:, :, ::1] out = result
    cdef const Record* record
    cdef Py_ssize_t game
    cdef Deal deal
    with nogil:
        for game in range(games):
            for i in range(count):
                (<BarLimit>borrowed[i]).new_game(seed, first + game)
            (<BarLimit>borrowed[0]).deal(&deal)
            while play_everywhere(borrowed, count, seat, &deal):
                (<BarLimit>borrowed[0]).deal(&deal)
            for i in range(count):
                record = &(<BarLimit>borrowed[i]).bar.records[seat]
                out[0, i, game] = record.exit == STILL_IN
                out[1, i, game] = shots_drunk(record)
                out[2, i, game], out[3, i, game] = record.alcohol_drunk, record.hands
    return result
