"""Where self-play's walks start: at the deal, for each seat in turn."""
cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport Betting, check_chips
from oddslib._ext.engine.hand cimport Setup, post_forced_bets, read_setup
from oddslib._ext.learning.pools cimport HANDS
from oddslib._ext.learning.range_values cimport Range
from oddslib._ext.learning.range_walk cimport Path, RangeWalk, blur_families
from oddslib._ext.montecarlo.rng cimport random_fraction, seed_rng
from oddslib._ext.strategies.summaries cimport start_past

# `Path.effort` at the start of a hand.
cdef float EFFORT = 6
# Some walks are at tables that call too much, as people do, to learn the pots of many players. They
# weigh little, so that the rest of the strategy does not come to expect such tables.
cdef float LOOSE_WALKS = 0.15, LOOSENESS = 0.3, LOOSE_WEIGHT = 0.15


def blur_rows(float[::1] sums not None):
    """Blur rows over Shrinkage's starting buckets, in place."""
    cdef Py_ssize_t first
    for first in range(sums.shape[0] // HANDS):
        blur_families(&sums[first * HANDS])


@cython.final
cdef class Walks:
    """One thread's walks for a RangeTable. Each walk has pools of its own."""

    cdef RangeWalk walk

    def __cinit__(self, table, matchups, dealer):
        self.walk = RangeWalk(table, matchups, dealer)

    @property
    def notes(self):
        return self.walk.notes

    def start(self, uint64_t seed):
        """Begin a part, on new pools. Returns what `PoolDealer.deal` does."""
        self.walk.notes.clear()
        self.walk.has_pool = True
        return self.walk.dealer.deal(seed)

    def learn(self, setup, stacks, dead, int flops, uint64_t seed):
        """Walk for each seat in turn, until this many lines have gone on to a flop."""
        cdef Setup rules = read_setup(setup)
        cdef int64_t[MAX_SEATS] chips
        cdef Range[MAX_SEATS] dealt
        cdef float[HANDS] values
        cdef Betting root
        cdef Path path
        cdef int seat
        cdef bint loose
        if rules.game != self.walk.dealer.game:
            raise ValueError("the table has another game")
        for seat in range(rules.seats):
            chips[seat] = max(check_chips(stacks[seat]), 1)
        post_forced_bets(&root, &rules, chips, check_chips(dead))
        with nogil:
            seed_rng(&self.walk.rng, seed)
            start_past(&path.past, &root)
            for seat in range(rules.seats):
                memcpy(dealt[seat].weights, self.walk.matchups.dealt, sizeof(dealt[seat].weights))
                dealt[seat].has_shares, self.walk.ranges[seat] = False, &dealt[seat]
            self.walk.flops_walked = 0
            for _ in range(flops):
                for seat in range(rules.seats if self.walk.flops_walked < flops else 0):
                    loose = rules.seats > 2 and random_fraction(&self.walk.rng) < LOOSE_WALKS
                    path.effort, path.weight, path.own = EFFORT, LOOSE_WEIGHT if loose else 1, 1
                    self.walk.learner, self.walk.looseness = seat, LOOSENESS * loose
                    self.walk.visit(&root, &path, values)
                    self.walk.has_pool = False
