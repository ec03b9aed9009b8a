# A person at a Bar Limit table.
from libc.stdint cimport int64_t

from oddslib._ext.drinking.tactics cimport Tactics
from oddslib._ext.engine.strategy cimport Player
from oddslib._ext.montecarlo.rng cimport Rng


# The tolerances that may be drawn, and the chance of each or a lower one.
cdef struct Tolerances:
    const int64_t* shots
    const double* chances
    Py_ssize_t count

cdef struct Drinker:
    int64_t brought, strength, drunk
    Tolerances tolerances
    bint counts_alcohol
    double mistakes  # the chance of one, for each shot of full strength drunk
    Tactics tactics
    Player players[3]  # by WayToBet
    # Borrowed Python callables, or NULL.
    void* assign
    void* decline
    void* withdraw


# `owner` keeps alive what the result points to. Both raise ValueError.
cdef Tolerances read_tolerances(object given, list owner) except *
cdef Drinker read_drinker(object given, list owner) except *
cdef int64_t draw_tolerance(const Tolerances* tolerances, Rng* rng) noexcept nogil
