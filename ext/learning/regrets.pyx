"""The regrets and the average strategy. The interface is explained in regrets.pxd."""
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc

import numpy as np

from oddslib._ext.engine.games cimport read_game
from oddslib._ext.montecarlo.rng cimport mixed_bits
from oddslib._ext.strategies.buckets cimport COARSE, FINE, bucket_count
from oddslib._ext.strategies.situations cimport SituationIndex, menu_size, street_of


cdef extern from "rows/rows.h" nogil:
    int rows_width(int actions)
    void rows_add(float* rows, int actions, const uint32_t* update, int count, float weight)


cdef void* grown(void* memory, size_t size) except NULL nogil:
    memory = realloc(memory, size)
    if memory == NULL:
        with gil:
            raise MemoryError
    return memory


@cython.final
cdef class Updates:
    """What one part of a step found, for one RegretTable."""

    def __dealloc__(self):
        free(self.visits)
        free(self.words)

    cdef uint32_t* add_visit(
        self, uint64_t situation, int64_t start, int deals, int actions, bint has_regrets
    ) except NULL nogil:
        cdef size_t first = self.word_count
        cdef size_t end = first + deals * (1 + has_regrets * rows_width(actions))
        if self.visit_count == self.visit_capacity:
            self.visits = <Visit*>grown(self.visits, (2 * self.visit_count + 64) * sizeof(Visit))
            self.visit_capacity = 2 * self.visit_count + 64
        if end > self.word_capacity:
            self.words = <uint32_t*>grown(self.words, 2 * end * sizeof(uint32_t))
            self.word_capacity = 2 * end
        self.visits[self.visit_count] = Visit(situation, start, first, deals, actions, has_regrets)
        self.visit_count += 1
        self.word_count = end
        return self.words + first


@cython.final
cdef class RegretTable:
    """Once `capacity` cells are in use, new situations are played at random and not learned."""

    def __cinit__(self, game, int detail, Py_ssize_t capacity):
        if not COARSE <= detail <= FINE or capacity < 1:
            raise ValueError("the detail or the capacity is out of range")
        self.game, self.detail = read_game(game), detail
        self.index, self.admitted = SituationIndex(), []
        # The system gives memory only to the pages that are written.
        self.regrets, self.plays = np.zeros(capacity, np.float32), np.zeros(capacity)

    cdef int64_t admit(self, uint64_t situation) except -2:
        cdef int64_t start = self.index.find(situation)
        cdef int cells = bucket_count(self.game, street_of(situation), self.detail)
        cells *= rows_width(menu_size(situation))
        if start < 0 and self.used + cells <= self.regrets.shape[0]:
            start = self.used
            self.index.add(situation, start)
            self.admitted.append(situation)
            self.used += cells
        return start

    def admit_new(self, Updates updates not None):
        """Give rows to the situations that were met for the first time. Call it before `add`."""
        cdef size_t i
        if updates.table is not self:
            raise ValueError("the updates are for another table")
        for i in range(updates.visit_count):
            if updates.visits[i].start < 0:
                updates.visits[i].start = self.admit(updates.visits[i].situation)

    def add(self, parts, unsigned share, unsigned shares, float regret_weight, double play_weight):
        """Add the updates of one share of the situations. Other threads may add the others."""
        cdef Updates updates
        cdef const Visit* visit
        cdef size_t i
        for updates in parts:
            if updates is None or updates.table is not self or share >= shares:
                raise ValueError("the updates are for another table, or the share is out of range")
            with nogil:
                for i in range(updates.visit_count):
                    visit = &updates.visits[i]
                    if visit.start >= 0 and (mixed_bits(visit.start) >> 32) * shares >> 32 == share:
                        self.add_visit(
                            visit, updates.words + visit.first_word, regret_weight, play_weight
                        )

    cdef void add_visit(
        self, const Visit* visit, const uint32_t* words, float regret_weight, double play_weight
    ) noexcept nogil:
        cdef double* plays = &self.plays[visit.start]
        cdef int i
        if visit.has_regrets:
            rows_add(&self.regrets[visit.start], visit.actions, words, visit.deals, regret_weight)
        else:
            for i in range(visit.deals):
                plays[words[i]] += play_weight

    def situations(self, Py_ssize_t first=0):
        """In the order of their rows."""
        return np.array(self.admitted[first:], np.uint64)

    def cells(self):
        """The regrets, and the weighted counts of the actions played. They are not copies."""
        return np.asarray(self.regrets)[:self.used], np.asarray(self.plays)[:self.used]

    def restore(self, situations, regrets, plays):
        for situation in situations:
            self.admit(situation)
        self.cells()[0][:], self.cells()[1][:] = regrets, plays
