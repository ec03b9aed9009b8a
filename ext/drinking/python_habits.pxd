# Asking a user's function, which is a borrowed reference, what a Bar Limit player does.
from libc.stdint cimport int64_t

from oddslib._ext.drinking.bar_state cimport Bar
from oddslib._ext.montecarlo.rng cimport Rng


# Whether the seat declines an offer, or withdraws if `assigner` is -1.
cdef int ask_to_leave(
    void* habit, const Bar* bar, Rng* rng, int seat, int64_t offer, int assigner
) except -1 with gil
# Fills in `shots` by seat, or raises ValueError if they are not legal.
cdef int ask_for_shots(
    void* habit, const Bar* bar, Rng* rng, int winner, int64_t winnings, int64_t* shots
) except -1 with gil
