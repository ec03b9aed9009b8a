"""The interface of strategies, and the two that never look at their cards."""
from libc.stdint cimport int64_t

from oddslib._ext.betting cimport CALL, FOLD, raise_range, to_call
from oddslib._ext.rng cimport random_below


cdef class Strategy:
    """Always checks or calls. Other strategies derive from it."""

    cdef int64_t act(self, View* view) except FAILED nogil:
        return CALL


cdef class RandomStrategy(Strategy):
    """Uniform over the kinds of action, then over the sizes. It never folds for nothing."""

    cdef int64_t act(self, View* view) except FAILED nogil:
        cdef int64_t least, most
        cdef bint may_raise = raise_range(view.betting, &least, &most)
        cdef int kind = random_below(view.rng, 1 + may_raise + (to_call(view.betting) > 0))
        if kind == 0:
            return CALL
        if kind == 1 and may_raise:
            return least + (random_below(view.rng, most - least + 1) if most > least else 0)
        return FOLD
