"""Several ways of playing Bar Limit, tried on the same games."""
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


cdef int play_everywhere(
    void** tables, int count, unsigned watched, const Deal* deal
) except -1 nogil:
    """Play one hand at each table that is still going, and return how many are.

    Strategies remember what they last made of each position's cards, which is most of their
    work. Tables with the same people in the same positions therefore play one after another.
    """
    cdef unsigned[MOST_TABLES] waiting
    cdef unsigned current
    cdef int i, j, played = 0
    for i in range(count):
        waiting[i] = situation(tables[i], watched)
    for i in range(count):
        current = waiting[i]
        for j in range(i, count if current else 0):
            if waiting[j] == current:
                (<BarLimit>tables[j]).play(deal)
                waiting[j] = 0
                played += 1
    return played


def play_side_by_side(tables, unsigned watched, uint64_t seed, uint64_t first, Py_ssize_t games):
    """By table, what `play_games` gives, but a game stops once the seats in a bit mask are out."""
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
        table.offers, borrowed[i] = None, <void*>table

    result = np.empty((count, games, table.bar.seats, sizeof(Record) // sizeof(int64_t)), np.int64)
    cdef int64_t[:, :, :, ::1] out = result
    cdef const Bar* bar
    cdef Py_ssize_t game
    cdef Deal deal
    with nogil:
        for game in range(games):
            for i in range(count):
                (<BarLimit>borrowed[i]).new_game(seed, first + game)
            (<BarLimit>borrowed[0]).deal(&deal)
            while play_everywhere(borrowed, count, watched, &deal):
                (<BarLimit>borrowed[0]).deal(&deal)
            for i in range(count):
                bar = &(<BarLimit>borrowed[i]).bar
                memcpy(&out[i, game, 0, 0], bar.records, bar.seats * sizeof(Record))
    return result
