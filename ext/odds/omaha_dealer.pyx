"""Dealing from Omaha ranges. The method is explained in omaha_dealer.pxd."""
cimport cython

import math

import numpy as np

from oddslib._ext.cards.omaha_hands cimport Hands, pop_card
from oddslib._ext.cards.vector_kernel cimport LANES_STRIDE
from oddslib._ext.montecarlo.rng cimport random_below, random_fraction, seed_rng


cdef enum:
    ROOTS = 512
    ROOM = 4096
    PILOT_DEALS = 512
    PILOT_DRAWS = 10_000_000

# With fewer deals than this among the choices of hands, splitting is quicker than rejection.
cdef double LEAST_UNSPLIT = 0.1
# How many survivors a deal should leave. More would make large clusters, and fewer waste draws.
cdef double SURVIVORS = 0.7

_PARTIAL = np.dtype([("taken", "u8"), ("parent", "u4"), ("root", "u4")])


cdef inline uint64_t draw(const Hands* hands, const double* group_ends, Rng* rng) noexcept nogil:
    cdef int group = 0, g
    cdef double fraction
    if hands.groups > 1:
        fraction = random_fraction(rng)
        for g in range(hands.groups - 1):
            group += fraction >= group_ends[g]
    cdef Py_ssize_t first = hands.starts[group]
    return hands.masks[first + random_below(rng, hands.starts[group + 1] - first)]


cdef list survival(OmahaDealer dealer):
    """For each seat, the chance that its hand is free, from a short run with a fixed seed."""
    cdef uint64_t[2][PILOT_DEALS] deals
    cdef uint64_t hand, taken
    cdef int seat, draws, found, parents = 1
    cdef Rng rng
    seed_rng(&rng, 0)
    deals[1][0] = dealer.spot.gone
    chances = []
    for seat in range(dealer.spot.table.drawn):
        draws = found = 0
        while parents and found < PILOT_DEALS and draws < PILOT_DRAWS:
            taken = deals[1 - seat % 2][draws % parents]
            hand = draw(dealer.spot.ranges[seat], dealer.group_ends[seat], &rng)
            deals[seat % 2][found] = taken | hand
            found += not taken & hand
            draws += 1
        parents = found
        chances.append(<double>found / max(draws, 1))
    return chances


@cython.final
cdef class OmahaDealer:
    """How to deal the ranges of a spot."""

    def __cinit__(self, OmahaSpot spot not None):
        cdef const Hands* hands
        cdef double total, deals = 1, draws = 0
        cdef int seat, group
        self.spot = spot
        for seat in range(spot.table.drawn):
            hands, total = spot.ranges[seat], 0
            for group in range(hands.groups):
                total += hands.weights[group] * (hands.starts[group + 1] - hands.starts[group])
                self.group_ends[seat][group] = total
            for group in range(hands.groups):
                self.group_ends[seat][group] /= total
        self.chances = chances = tuple(survival(self))
        self.splits = 0 < math.prod(chances) < LEAST_UNSPLIT
        for seat, chance in enumerate(chances):
            self.tries[seat] = min(round(SURVIVORS / chance), ROOM // 2) if self.splits else 1
            draws += deals * self.tries[seat]
            deals *= self.tries[seat] * chance
        self.acceptance = deals * len(chances) / draws if chances else 1

    def __reduce__(self):
        return OmahaDealer, (self.spot,)


cdef void refill(DealQueue queue, int level, Rng* rng) noexcept nogil:
    cdef Partial* deals = &queue.levels[level, 0]
    cdef int count = 0, parent
    if not level:
        for count in range(ROOTS):
            queue.roots += 1
            deals[count].taken, deals[count].root = queue.dealer.spot.gone, queue.roots
        queue.counts[0], queue.used[0] = ROOTS, 0
        return
    cdef const Partial* parents = &queue.levels[level - 1, 0]
    cdef const Hands* hands = queue.dealer.spot.ranges[level - 1]
    cdef const double* group_ends = queue.dealer.group_ends[level - 1]
    cdef int tries = queue.dealer.tries[level - 1]
    cdef uint64_t hand, taken
    cdef Rng local
    while not count:
        if queue.used[level - 1] == queue.counts[level - 1]:
            refill(queue, level - 1, rng)
        parent, local = queue.used[level - 1], rng[0]
        while parent < queue.counts[level - 1] and count + tries <= ROOM:
            taken = parents[parent].taken
            # Every draw is written and the free ones are kept, which needs no branch.
            for _ in range(tries):
                hand = draw(hands, group_ends, &local)
                deals[count] = Partial(taken | hand, parent, parents[parent].root)
                count += not taken & hand
            parent += 1
        queue.used[level - 1], rng[0] = parent, local
    queue.counts[level], queue.used[level] = count, 0


@cython.final
cdef class DealQueue:
    """A stream of deals, cluster after cluster."""

    def __cinit__(self, OmahaDealer dealer not None):
        if not dealer.acceptance:
            raise ValueError("the trials cannot be dealt")
        self.dealer = dealer
        self.levels = np.empty((dealer.spot.table.drawn + 1, ROOM), _PARTIAL)

    cdef uint32_t deal(self, Rng* rng, uint16_t* cards, int copies) noexcept nogil:
        cdef int last = self.dealer.spot.table.drawn, size = self.dealer.spot.table.hand_size
        cdef int seat, i, copy, card
        cdef uint16_t* row
        cdef uint64_t hand
        if self.used[last] == self.counts[last]:
            refill(self, last, rng)
        cdef const Partial* dealt = &self.levels[last, self.used[last]]
        self.used[last] += 1
        for seat in range(last - 1, -1, -1):
            hand = dealt.taken
            dealt = &self.levels[seat, dealt.parent]
            hand ^= dealt.taken
            row = cards + seat * size * LANES_STRIDE
            while hand:
                row[0] = pop_card(&hand)
                row += LANES_STRIDE
        for i in range(last * size if copies > 1 else 0):
            row = cards + i * LANES_STRIDE
            card = row[0]
            for copy in range(1, copies):
                row[copy] = card
        return dealt.root
