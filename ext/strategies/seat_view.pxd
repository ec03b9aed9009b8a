cimport cython

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.engine.history cimport HistoryBuffer
from oddslib._ext.engine.strategy cimport View
from oddslib._ext.montecarlo.rng cimport Rng


@cython.final
cdef class SeatView:
    cdef View view  # it points to the three that follow
    cdef Betting betting
    cdef Rng rng
    cdef HistoryBuffer recorded
    cdef readonly object to_call, min_raise_to, max_raise_to


# A copy of a view for Python, which stays valid when the hand moves on.
cdef SeatView snapshot(const View* view, bint acting)
