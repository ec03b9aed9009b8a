"""Whole games of Bar Limit, at one table or at several that are dealt the same cards."""
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.drinking.bar_limit cimport BarLimit
from oddslib._ext.drinking.bar_state cimport Bar, Record
from oddslib._ext.engine.betting cimport several
from oddslib._ext.engine.hand cimport Deal

cdef enum:
    MOST_TABLES = 256
MAX_TABLES = MOST_TABLES


cdef unsigned situation(void* table, unsigned watched) noexcept nogil:
    """Who sits where in the next hand, or 0 if the game is over for the watched seats."""
    cdef const Bar* bar = &(<BarLimit>table).bar
    return bar.playing << 4 | bar.button if several(bar.playing) and bar.playing & watched else 0


cdef int play_everywhere(void** tables, int count, unsigned watched) except -1 nogil:
    """Play one hand at each table that is still going, and return how many are.

    Strategies remember what they last made of each position's cards, which is most of their
    work. Tables with the same people in the same positions therefore play one after another.
    """
    cdef unsigned[MOST_TABLES] waiting
    cdef unsigned current
    cdef int i, j, going = 0
    cdef Deal deal
    for i in range(count):
        waiting[i] = situation(tables[i], watched)
        going += waiting[i] != 0
    if going:
        (<BarLimit>tables[0]).deal(&deal)
    for i in range(count):
        current = waiting[i]
        for j in range(i, count if current else 0):
            if waiting[j] == current:
                (<BarLimit>tables[j]).play(&deal)
                waiting[j] = 0
    return going


def play_games(tables, unsigned watched, uint64_t seed, uint64_t first, Py_ssize_t games):
    """The FIELDS at the end, by table, game from `first` on, and seat.

    A game stops early once the seats in the bit mask `watched` are out.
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
        if table.bar.seats != (<BarLimit>owned[0]).bar.seats:
            raise ValueError("expected tables of one size")
        borrowed[i] = <void*>table

    result = np.empty((count, games, table.bar.seats, sizeof(Record) // sizeof(int64_t)), np.int64)
    cdef int64_t[:, :, :, ::1] out = result
    cdef const Bar* bar
    cdef Py_ssize_t game
    with nogil:
        for game in range(games):
            for i in range(count):
                (<BarLimit>borrowed[i]).new_game(seed, first + game)
            while play_everywhere(borrowed, count, watched):
                pass
            for i in range(count):
                bar = &(<BarLimit>borrowed[i]).bar
                memcpy(&out[i, game, 0, 0], bar.records, bar.seats * sizeof(Record))
    return result
