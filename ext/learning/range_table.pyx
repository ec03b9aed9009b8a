"""The regrets of self-play. The interface is explained in range_table.pxd."""
cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

import numpy as np

from oddslib._ext.engine.games cimport RIVER, read_game
from oddslib._ext.engine.strategy cimport grown
from oddslib._ext.learning.pools cimport HANDS
from oddslib._ext.learning.regrets cimport Place
from oddslib._ext.montecarlo.rng cimport mixed_bits
from oddslib._ext.strategies.buckets cimport BY_SIZE, bucket_count, check_detail
from oddslib._ext.strategies.situations cimport SituationIndex, street_of
from oddslib._ext.strategies.summaries cimport (
    LAST_LEARNED_LEVEL,
    MOST_OPTIONS,
    coarser_summary,
    finest_level,
    row_count,
)


cdef extern from "vectors/vectors.h" nogil:
    void vectors_add_product(float* out, float scale, const float* a, const float* b, int count)
    void vectors_learn(float* regrets, float* chances, const float* update, int, int, float weight)

cdef float[MOST_OPTIONS * HANDS] NO_UPDATE


@cython.final
cdef class Notes:
    """What one part of a step found."""

    def __cinit__(self, RangeTable table not None):
        self.table = table

    def __dealloc__(self):
        free(self.notes)
        free(self.numbers)

    def clear(self):
        self.count = self.used = 0

    cdef float* take(self, Place place, int credit, int size) except NULL nogil:
        if self.count == self.capacity:
            self.notes = <Note*>grown(self.notes, (2 * self.count + 64) * sizeof(Note))
            self.capacity = 2 * self.count + 64
        if self.used + size > self.room:
            self.numbers = <float*>grown(self.numbers, 2 * (self.used + size) * sizeof(float))
            self.room = 2 * (self.used + size)
        self.notes[self.count] = Note(place, self.used, credit)
        self.count, self.used = self.count + 1, self.used + size
        return self.numbers + self.used - size


@cython.final
cdef class RangeTable:
    """A summary gets its own rows after some visits, until `capacity` cells are in use.

    `visits_to_split` has that number by street.
    """

    def __cinit__(self, game, int detail, Py_ssize_t capacity, visits_to_split):
        cdef int street, classes
        self.game, self.detail = read_game(game), check_detail(detail)
        if detail < BY_SIZE:
            raise ValueError("the detail is out of range")
        for street in range(RIVER + 1):
            classes = bucket_count(self.game, street, detail)
            self.widths[street] = (classes + 7) // 8 * 8 if street else HANDS
            self.visits_to_split[street] = visits_to_split[street]
            for i in range(self.widths[street]):
                self.first_action[street][i] = 1
        self.index, self.credits, self.admitted = SituationIndex(), SituationIndex(), []
        # The system gives memory only to the pages that are written.
        self.regrets, self.chances, self.plays = np.zeros((3, max(capacity, 1)), np.float32)

    @property
    def row_widths(self):
        return self.widths

    cdef Place find(self, uint64_t key) noexcept nogil:
        cdef Place place = Place(key, -1, finest_level(key) - 1)
        while place.start < 0 and place.level < LAST_LEARNED_LEVEL:
            place.level += 1
            place.start = self.index.find(coarser_summary(key, place.level))
        return place

    cdef const float* current(self, Place place) noexcept nogil:
        if place.start < 0:
            return self.first_action[street_of(place.situation)]
        return &self.chances[place.start]

    cdef void learn(
        self, uint64_t key, int64_t start, const float* update, float weight
    ) noexcept nogil:
        cdef int width = self.widths[street_of(key)]
        vectors_learn(
            &self.regrets[start], &self.chances[start], update, row_count(key), width, weight
        )

    cdef void count_play(self, Place place, const float* reach, float weight) noexcept nogil:
        cdef int action, width = self.widths[street_of(place.situation)]
        cdef int64_t row
        for action in range(row_count(place.situation)):
            row = place.start + action * width
            vectors_add_product(&self.plays[row], weight, reach, &self.chances[row], width)

    cdef int64_t admit(self, uint64_t key) except -2:
        """Where its rows start, or -1 if there is no room."""
        cdef int64_t start = self.index.find(key)
        cdef int cells = row_count(key) * self.widths[street_of(key)]
        if start < 0 and self.used + cells <= self.regrets.shape[0]:
            start = self.index.add(key, self.used)
            self.admitted.append(key)
            self.used += cells
            self.learn(key, start, NO_UPDATE, 0)
        return start

    cdef int give_credit(self, const Note* note) except -1:
        cdef Place place = note.place
        cdef uint64_t finer = coarser_summary(place.situation, place.level - 1)
        cdef int64_t shared = self.credits.add(coarser_summary(finer, place.level), note.credit)
        cdef int64_t own = self.credits.add(finer, note.credit), start = self.used, cell
        cdef int64_t needed = self.visits_to_split[street_of(finer)] * FULL_VISIT
        # The last tenth of the table is kept for the coarsest summaries.
        if own < needed or 10 * start > 9 * self.regrets.shape[0]:
            return 0
        if self.admit(finer) == start:
            for cell in range(self.used - start):
                self.regrets[start + cell] = self.regrets[place.start + cell] * own / shared
            self.learn(finer, start, NO_UPDATE, 0)
        return 0

    def admit_new(self, Notes notes not None):
        """Give rows to the summaries that have earned them. Call it before `add`."""
        cdef Note* note
        cdef size_t i
        if notes.table is not self:
            raise ValueError("the notes are for another table")
        for i in range(notes.count):
            note = &notes.notes[i]
            if note.place.start < 0:
                note.place.start = self.admit(
                    coarser_summary(note.place.situation, LAST_LEARNED_LEVEL)
                )
            elif note.place.level > finest_level(note.place.situation) and note.credit > 0:
                self.give_credit(note)

    def add(self, parts, unsigned share, unsigned shares, float regret_weight, float play_weight):
        """Add the notes of one share of the keys. Other threads may add the others."""
        cdef Notes notes
        cdef const Note* note
        cdef const float* numbers
        cdef int64_t start
        cdef size_t i
        for notes in parts:
            if notes is None or notes.table is not self or share >= shares:
                raise ValueError("the notes are for another table, or the share is out of range")
            with nogil:
                for i in range(notes.count):
                    note, start = &notes.notes[i], notes.notes[i].place.start
                    if start < 0 or (mixed_bits(start) >> 32) * shares >> 32 != share:
                        continue
                    numbers = notes.numbers + note.first
                    if note.credit == REACH:
                        self.count_play(note.place, numbers, play_weight)
                    else:
                        self.learn(note.place.situation, start, numbers, regret_weight)

    def keys(self, Py_ssize_t first=0):
        """In the order of their rows."""
        return np.array(self.admitted[first:], np.uint64)

    def cells(self):
        """The regrets, and the weighted counts of the actions played. They are not copies."""
        return np.asarray(self.regrets)[:self.used], np.asarray(self.plays)[:self.used]

    def restore(self, keys, regrets, plays, credits):
        for key in keys:
            self.admit(key)
        for key, count in credits.tolist():
            self.credits.add(key, max(count, 0))
        self.cells()[0][:], self.cells()[1][:] = regrets, plays
        for key in self.admitted:
            self.learn(key, self.index.find(key), NO_UPDATE, 0)
