"""The regrets and the average strategy. The interface is explained in regrets.pxd."""
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

import numpy as np

from oddslib._ext.engine.games cimport read_game
from oddslib._ext.engine.strategy cimport grown
from oddslib._ext.montecarlo.rng cimport mixed_bits
from oddslib._ext.strategies.buckets cimport COARSE, FINE, bucket_count
from oddslib._ext.strategies.situations cimport (
    ROOT_LEVEL,
    SituationIndex,
    coarser_with_menu,
    menu_size,
    street_of,
)


cdef extern from "rows/rows.h" nogil:
    int rows_width(int actions)
    void rows_add(float* rows, int actions, const uint32_t* update, int count, float weight)


@cython.final
cdef class Updates:
    """What one part of a step found, for one RegretTable."""

    def __dealloc__(self):
        free(self.visits)
        free(self.words)

    def clear(self):
        self.visit_count = self.word_count = 0

    cdef uint32_t* add_visit(
        self, const Place* place, int deals, int actions, bint has_regrets
    ) except NULL nogil:
        cdef size_t first = self.word_count
        cdef size_t end = first + deals * (1 + has_regrets * rows_width(actions))
        if self.visit_count == self.visit_capacity:
            self.visits = <Visit*>grown(self.visits, (2 * self.visit_count + 64) * sizeof(Visit))
            self.visit_capacity = 2 * self.visit_count + 64
        if end > self.word_capacity:
            self.words = <uint32_t*>grown(self.words, 2 * end * sizeof(uint32_t))
            self.word_capacity = 2 * end
        self.visits[self.visit_count] = Visit(place[0], first, deals, actions, has_regrets)
        self.visit_count += 1
        self.word_count = end
        return self.words + first


@cython.final
cdef class RegretTable:
    """A summary gets its own rows after `visits_to_split` visits for each of its buckets, until
    `capacity` cells are in use.
    """

    def __cinit__(self, game, int detail, Py_ssize_t capacity, int visits_to_split):
        if not COARSE <= detail <= FINE or capacity < 1 or not 0 < visits_to_split < 10**5:
            raise ValueError("the detail, the capacity or the number of visits is out of range")
        self.game, self.detail, self.visits_to_split = read_game(game), detail, visits_to_split
        self.index, self.visits, self.admitted = SituationIndex(), SituationIndex(), []
        # The system gives memory only to the pages that are written.
        self.regrets, self.plays = np.zeros(capacity, np.float32), np.zeros(capacity)

    cdef Place find(self, uint64_t situation) noexcept nogil:
        cdef Place place
        place.situation, place.start, place.level = situation, self.index.find(situation), 0
        while place.start < 0 and place.level < ROOT_LEVEL:
            place.level += 1
            place.start = self.index.find(coarser_with_menu(situation, place.level))
        return place

    cdef int buckets(self, uint64_t situation) noexcept:
        return bucket_count(self.game, street_of(situation), self.detail)

    cdef int64_t admit(self, uint64_t summary) except -2:
        """Where its rows start, or -1 if there is no room."""
        cdef int64_t start = self.index.find(summary)
        cdef int cells = self.buckets(summary) * rows_width(menu_size(summary))
        if start < 0 and self.used + cells <= self.regrets.shape[0]:
            start = self.index.add(summary, self.used)
            self.admitted.append(summary)
            self.used += cells
        return start

    cdef int count_visit(self, const Visit* visit) except -1:
        cdef Place place = visit.place
        cdef uint64_t finer = coarser_with_menu(place.situation, place.level - 1)
        cdef int64_t shared = self.visits.add(coarser_with_menu(finer, place.level), visit.deals)
        cdef int64_t own = self.visits.add(finer, visit.deals), start = self.used, cell
        if own >= self.visits_to_split * self.buckets(finer) and self.admit(finer) == start:
            for cell in range(self.used - start):
                self.regrets[start + cell] = self.regrets[place.start + cell] * own / shared
        return 0

    def admit_new(self, Updates updates not None):
        """Give rows to the summaries that have earned them. Call it before `add`."""
        cdef Visit* visit
        cdef size_t i
        if updates.table is not self:
            raise ValueError("the updates are for another table")
        for i in range(updates.visit_count):
            visit = &updates.visits[i]
            if visit.place.start < 0:
                visit.place.start = self.admit(coarser_with_menu(visit.place.situation, ROOT_LEVEL))
            elif visit.has_regrets and visit.place.level:
                self.count_visit(visit)

    def add(self, parts, unsigned share, unsigned shares, float regret_weight, double play_weight):
        """Add the updates of one share of the situations. Other threads may add the others."""
        cdef Updates updates
        cdef const Visit* visit
        cdef int64_t start
        cdef size_t i
        for updates in parts:
            if updates is None or updates.table is not self or share >= shares:
                raise ValueError("the updates are for another table, or the share is out of range")
            with nogil:
                for i in range(updates.visit_count):
                    visit = &updates.visits[i]
                    start = visit.place.start
                    if start >= 0 and (mixed_bits(start) >> 32) * shares >> 32 == share:
                        self.add_visit(
                            visit, updates.words + visit.first_word, regret_weight, play_weight
                        )

    cdef void add_visit(
        self, const Visit* visit, const uint32_t* words, float regret_weight, double play_weight
    ) noexcept nogil:
        cdef float* regrets = &self.regrets[visit.place.start]
        cdef double* plays = &self.plays[visit.place.start]
        cdef int i
        if visit.has_regrets:
            rows_add(regrets, visit.actions, words, visit.deals, regret_weight)
        else:
            for i in range(visit.deals):
                plays[words[i]] += play_weight

    def situations(self, Py_ssize_t first=0):
        """In the order of their rows."""
        return np.array(self.admitted[first:], np.uint64)

    def cells(self):
        """The regrets, and the weighted counts of the actions played. They are not copies."""
        return np.asarray(self.regrets)[:self.used], np.asarray(self.plays)[:self.used]

    def restore(self, situations, regrets, plays, visits):
        for situation in situations:
            self.admit(situation)
        for situation, count in visits.tolist():
            self.visits.add(situation, max(count, 0))
        self.cells()[0][:], self.cells()[1][:] = regrets, plays
