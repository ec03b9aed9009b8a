"""Habits of Bar Limit that are written in Python."""
from oddslib._ext.drinking.bar_state cimport is_playing, room, shots_drunk
from oddslib._ext.montecarlo.rng cimport random_bits


cdef object ask(void* habit, const Bar* bar, Rng* rng, int seat, winnings, offer, assigner):
    """Call a habit with what the seat knows, as the fields of a BarView."""
    cdef int other
    return (<object>habit)(
        seat=seat,
        hand=bar.records[seat].hands,
        button=bar.button,
        stacks=tuple([bar.records[other].stack for other in range(bar.seats)]),
        drunk=tuple([shots_drunk(&bar.records[other]) for other in range(bar.seats)]),
        playing=tuple([is_playing(bar, other) for other in range(bar.seats)]),
        carried=bar.carried,
        tolerance=shots_drunk(&bar.records[seat]) + room(bar, seat),
        winnings=winnings,
        offer=offer,
        assigner=assigner,
        _seed=random_bits(rng),
    )


cdef int ask_to_leave(
    void* habit, const Bar* bar, Rng* rng, int seat, int64_t offer, int assigner
) except -1 with gil:
    return bool(ask(habit, bar, rng, seat, 0, offer, None if assigner < 0 else assigner))


cdef int ask_for_shots(
    void* habit, const Bar* bar, Rng* rng, int winner, int64_t winnings, int64_t* shots
) except -1 with gil:
    cdef int seat
    cdef int64_t left = min(winnings, bar.records[winner].stack - 1)
    given = ask(habit, bar, rng, winner, winnings, 0, None)
    for seat in range(bar.seats):
        shots[seat] = given[seat]
        if not 0 <= shots[seat] <= left * is_playing(bar, seat):
            raise ValueError("the assignment is not legal")
        left -= shots[seat]
    if shots[winner] > room(bar, winner):
        raise ValueError("the assignment is not legal")
    return 0
