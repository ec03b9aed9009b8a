"""Mistakes and inattention, on top of any way of playing."""
cimport cython
from libc.stdint cimport int64_t

from oddslib._ext.engine.betting cimport CALL, raise_range
from oddslib._ext.engine.strategy cimport FAILED, View, random_action, read_player
from oddslib._ext.montecarlo.rng cimport random_below, random_fraction


cdef inline const View* as_seen(const View* view, bint watches, View* copy) noexcept nogil:
    if watches:
        return view
    copy[0] = view[0]
    copy.face_up = 0
    return copy


@cython.final
cdef class ImpairedStrategy(Strategy):
    def __cinit__(self, Strategy sober not None, bint watches):
        self.sober, self.watches = sober, watches

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef int64_t action, most
        cdef View copy
        if self.mistakes <= 0 or random_fraction(view.rng) >= self.mistakes:
            return self.sober.act(as_seen(view, self.watches, &copy))
        action = random_action(view)
        # A slip is the wrong kind of action, and not a whole stack thrown in.
        if action > CALL:
            raise_range(view.betting, &action, &most)
        return action


@cython.final
cdef class ImpairedDiscarder(Discarder):
    def __cinit__(self, Discarder sober not None, bint watches):
        self.sober, self.watches = sober, watches

    cdef int choose(self, const View* view) except FAILED nogil:
        cdef View copy
        if self.mistakes <= 0 or random_fraction(view.rng) >= self.mistakes:
            return self.sober.choose(as_seen(view, self.watches, &copy))
        return random_below(view.rng, view.card_count)


cdef Player read_impaired(tuple pair, bint watches, list owner) except *:
    strategy, discarder = pair
    owner.append((ImpairedStrategy(strategy, watches), ImpairedDiscarder(discarder, watches)))
    return read_player(owner[len(owner) - 1])
