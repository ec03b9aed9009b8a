"""The values of hands against ranges. The interface is explained in range_values.pxd."""
cimport cython
from libc.stdint cimport INT64_MAX, int64_t

import numpy as np

from oddslib._ext.engine.betting cimport rake_of


cdef extern from "vectors/vectors.h" nogil:
    void vectors_mix_rows(float* out, const float* rows, const float* weights, int count)
    void vectors_unblocked(float*, const float* ranks, const float* own, const float*, int count)

BUCKETS = HANDS
cdef float TINY = 1e-6


@cython.final
cdef class Matchups:
    """`counts` has the hands in each bucket. The caller may improve `shares` between steps."""

    def __cinit__(self, counts, shares, ranks, own):
        shapes = [np.shape(each) for each in (counts, shares, ranks, own)]
        if shapes != [(HANDS,), (HANDS, HANDS), (13, HANDS), (HANDS,)]:
            raise ValueError("expected a count, shares and ranks for each bucket")
        self.dealt, self.shares = (counts / np.sum(counts)).tolist(), shares
        self.ranks, self.own = ranks, own.tolist()

    cdef void unblocked(self, const float* weights, float* out) noexcept nogil:
        vectors_unblocked(out, &self.ranks[0, 0], self.own, weights, HANDS)

    cdef void find_shares(self, Range* other, int street, int count) noexcept nogil:
        cdef float[HANDS] sums, left
        cdef float below = 0
        cdef int i
        other.has_shares = True
        if street:
            for i in range(count):
                other.shares[i] = below + other.weights[i] / 2
                below += other.weights[i]
            return
        vectors_mix_rows(sums, &self.shares[0, 0], other.weights, HANDS)
        self.unblocked(other.weights, left)
        for i in range(HANDS):
            other.shares[i] = sums[i] / left[i] + TINY

    cdef void settle(
        self, const Betting* b, int seat, Range** ranges, int count, float* out, float* share
    ) noexcept nogil:
        cdef unsigned eligible = b.live, above
        cdef int64_t floor = 0, level, pot = b.dead, paid_out = 0
        cdef float unit = 1.0 / b.stakes.min_bet, prize
        cdef float[HANDS] side
        cdef const float* against
        cdef int other, i
        for i in range(count):
            out[i] = -b.paid[seat] * unit
        # The pots are layered as in `split_pots`.
        while eligible >> seat & 1:
            level, above = INT64_MAX, 0
            for other in range(b.seats):
                level = min(level, b.paid[other]) if eligible >> other & 1 else level
            for i in range(count):
                share[i] = 1
            for other in range(b.seats):
                above |= (b.paid[other] > level) << other
                if other == seat or not eligible >> other & 1:
                    continue
                if not ranges[other].has_shares:
                    self.find_shares(ranges[other], b.round, count)
                against = ranges[other].shares
                if b.round:
                    for i in range(count):
                        share[i] *= against[i]
                else:
                    # With cards to come, the odds against a hand add up over its opponents.
                    for i in range(count):
                        share[i] *= against[i] / (against[i] + share[i] * (1 - against[i]))
            eligible &= above
            level = level if eligible else INT64_MAX
            for other in range(b.seats):
                pot += max(min(b.paid[other], level) - floor, 0)
            prize = (pot - rake_of(&b.stakes, paid_out + pot) + rake_of(&b.stakes, paid_out)) * unit
            for i in range(count):
                out[i] += prize * share[i]
            floor, paid_out, pot, share = level, paid_out + pot, 0, &side[0]
