"""Habits of Bar Limit that are written in Python."""
from libc.stdint cimport int64_t

from oddslib._ext.drinking.bar_state cimport Bar, is_playing, room, shots_drunk
from oddslib._ext.montecarlo.rng cimport Rng, random_bits


cdef dict view_of(const Bar* bar, Rng* rng, int seat):
    """What the seat knows, as fields of a BarView."""
    cdef int other
    return {
        "seat": seat,
        "hand": bar.records[seat].hands,
        "button": bar.button,
        "stacks": tuple([bar.records[other].stack for other in range(bar.seats)]),
        "drunk": tuple([shots_drunk(&bar.records[other]) for other in range(bar.seats)]),
        "playing": tuple([is_playing(bar, other) for other in range(bar.seats)]),
        "carried": bar.carried,
        "tolerance": shots_drunk(&bar.records[seat]) + room(bar, seat),
        "_seed": random_bits(rng),
    }


cdef int ask_to_leave(
    void* habit, const Bar* bar, Rng* rng, int seat, int64_t offer, int assigner
) except -1 with gil:
    source = None if assigner < 0 else assigner
    view = view_of(bar, rng, seat)
    return bool((<object>habit)(**view, winnings=0, offer=offer, assigner=source))


cdef int ask_for_shots(
    void* habit, const Bar* bar, Rng* rng, int winner, int64_t winnings, int64_t* shots
) except -1 with gil:
    cdef int seat
    cdef int64_t left = min(winnings, bar.records[winner].stack - 1)
    view = view_of(bar, rng, winner)
    given = (<object>habit)(**view, winnings=winnings, offer=0, assigner=None)
    for seat in range(bar.seats):
        shots[seat] = given[seat]
        if not 0 <= shots[seat] <= left * is_playing(bar, seat):
            raise ValueError("the assignment is not legal")
        left -= shots[seat]
    if shots[winner] > room(bar, winner):
        raise ValueError("the assignment is not legal")
    return 0
