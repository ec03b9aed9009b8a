"""The regrets of self-play. The interface is explained in range_table.pxd."""
cimport cython

import numpy as np

from oddslib._ext.learning.regrets cimport PLAYS, Note, try_summary
from oddslib._ext.strategies.buckets cimport BY_SIZE, bucket_count
from oddslib._ext.strategies.situations cimport street_of
from oddslib._ext.strategies.summaries cimport (
    LAST_LEARNED_LEVEL,
    coarser_summary,
    finest_level,
    row_count,
    saved_menu,
)


cdef extern from "vectors/vectors.h" nogil:
    void vectors_add_product(float* out, float scale, const float* a, const float* b, int count)
    void vectors_learn(float* regrets, float* chances, const float* update, int, int, float weight)

cdef float[MOST_OPTIONS * HANDS] NO_UPDATE


@cython.final
cdef class RangeTable(RegretTable):
    """`visits` has a number for each street."""

    def __cinit__(self, game, int detail, Py_ssize_t capacity, visits):
        cdef int street, classes
        if detail < BY_SIZE:
            raise ValueError("the detail is out of range")
        for street in range(RIVER + 1):
            classes = bucket_count(self.game, street, detail)
            self.widths[street] = (classes + 7) // 8 * 8 if street else HANDS
            self.credit_to_split[street] = visits[street] * FULL_VISIT
            for i in range(self.widths[street]):
                self.first_action[street][i] = 1
        self.chances, self.play_counts = np.zeros((2, capacity), np.float32)
        self.plays = self.play_counts

    cdef Place find(self, uint64_t key) noexcept nogil:
        cdef Place place = Place(key, 0, 0, -1)
        cdef int level = finest_level(key)
        while place.start < 0 and level <= LAST_LEARNED_LEVEL:
            try_summary(&place, self.index, coarser_summary(key, level))
            level += 1
        return place

    cdef const float* current(self, Place place) noexcept nogil:
        if place.start < 0:
            return self.first_action[street_of(place.key)]
        return &self.chances[place.start]

    cdef int cell_count(self, uint64_t key) noexcept:
        return row_count(key) * self.widths[street_of(key)]

    cdef void learn(
        self, uint64_t key, int64_t start, const float* update, float weight
    ) noexcept nogil:
        cdef int width = self.widths[street_of(key)]
        vectors_learn(
            &self.regrets[start], &self.chances[start], update, row_count(key), width, weight
        )

    cdef void refresh(self, uint64_t key, int64_t start) noexcept:
        self.learn(key, start, NO_UPDATE, 0)

    cdef void add_note(
        self, const Note* note, const float* numbers, float regret_weight, double play_weight
    ) noexcept nogil:
        cdef int64_t at = note.place.start
        if note.credit != PLAYS:
            self.learn(note.place.key, at, numbers, regret_weight)
            return
        for _ in range(row_count(note.place.key)):
            vectors_add_product(&self.plays[at], play_weight, numbers, &self.chances[at], note.size)
            at += note.size

    def by_bucket(self, uint64_t key, cells):
        return saved_menu(key), cells.reshape(row_count(key), -1).T
