"""The people at a Bar Limit table.

Each is given as a tuple of:

- the shots that they bring;
- their possible tolerances, with cumulative chances;
- assign_share and target;
- the chance of a mistake for each shot of full strength drunk;
- their player, as (Strategy, Discarder);
- (assign, decline, withdraw), each None or a function of a BarView's fields that returns shots by
  seat, a bool and a bool;
- the strength of their beer, as a share of the strongest at the table;
- whether their tolerance is for alcohol, in shots of that strongest beer;
- None, or their tactics as a dict with the player that they turn into when they gamble;
- the shots of their own beer that they have drunk already.
"""
cimport cython

from operator import index

import numpy as np

from oddslib._ext.drinking.bar_state cimport FULL_STRENGTH
from oddslib._ext.drinking.impaired cimport read_impaired
from oddslib._ext.drinking.tactics cimport AS_USUAL, GAMBLING, SITTING_OUT, Rules, read_tactics
from oddslib._ext.engine.betting cimport CALL, FOLD, Betting, raise_range, to_call
from oddslib._ext.engine.strategy cimport FAILED, Strategy, View
from oddslib._ext.montecarlo.rng cimport random_fraction

MAX_SHOTS = 10_000
NO_TOLERANCE = 10 * MAX_SHOTS + 1


# A table asks these two only to act, so they give no probabilities of their own.
@cython.final
cdef class CheckOrFold(Strategy):
    cdef int64_t act(self, const View* view) except FAILED nogil:
        return FOLD if to_call(view.betting) else CALL


@cython.final
cdef class PotMinded(Strategy):
    """A strategy, overruled by the rules that go by the street and the size of the pot."""

    cdef Strategy usual
    cdef Rules rules

    def __cinit__(self, Strategy usual not None):
        self.usual = usual

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef const Betting* betting = view.betting
        cdef int64_t action = self.usual.act(view), least, most
        if action == FOLD and betting.pot >= self.rules.commit:
            return CALL
        if betting.round < self.rules.trap:
            return min(action, CALL)
        if action == CALL and betting.pot >= self.rules.press:
            return least if raise_range(betting, &least, &most) else CALL
        return action


cdef void* borrowed(object function) noexcept:
    return NULL if function is None else <void*>function


cdef Tolerances read_tolerances(object given, list owner) except *:
    values, cumulative = given
    cdef const int64_t[::1] shots = np.array([index(value) for value in values], np.int64)
    cdef const double[::1] chances = np.array(cumulative, float)
    if not 0 < shots.shape[0] == chances.shape[0] or np.min(shots) < 1:
        raise ValueError("expected tolerances of at least 1, each with a chance")
    owner.append((shots, chances))
    return Tolerances(&shots[0], &chances[0], shots.shape[0])


cdef Drinker read_drinker(object given, list owner) except *:
    cdef Drinker read
    cdef PotMinded overruled
    shots, tolerances, share, target, read.mistakes, player, habits, *rest = given
    strength, read.counts_alcohol, tactics, read.drunk = rest
    read.tolerances = read_tolerances(tolerances, owner)
    assign, decline, withdraw = habits
    owner.append((assign, decline, withdraw))
    if not (1 <= shots <= MAX_SHOTS and read.mistakes >= 0 and 0 <= strength <= 1):
        raise ValueError("a drinker's number is out of range")
    if not 0 <= read.drunk <= MAX_SHOTS:
        raise ValueError("the shots drunk are out of range")
    read.brought, read.strength = shots, int(strength * <int>FULL_STRENGTH)
    read.assign, read.decline = borrowed(assign), borrowed(decline)
    read.withdraw = borrowed(withdraw)

    rules, gambler = (None, None) if tactics is None else tactics
    read.tactics = read_tactics(share, target, rules)
    if read.tactics.has_rules:
        overruled = PotMinded(player[0])
        overruled.rules, player = read.tactics.rules, (overruled, player[1])
        read.players[<int>SITTING_OUT] = read_impaired((CheckOrFold(), player[1]), True, owner)
        read.players[<int>GAMBLING] = read_impaired(gambler, True, owner)
    read.players[<int>AS_USUAL] = read_impaired(player, True, owner)
    return read


cdef int64_t draw_tolerance(const Tolerances* tolerances, Rng* rng) noexcept nogil:
    cdef double chance = random_fraction(rng)
    cdef Py_ssize_t low = 0, high = tolerances.count - 1, middle
    while low < high:
        middle = (low + high) // 2
        if chance < tolerances.chances[middle]:
            high = middle
        else:
            low = middle + 1
    return tolerances.shots[low]
