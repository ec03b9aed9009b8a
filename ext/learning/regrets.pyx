"""The regrets and the average strategy. The interface is explained in regrets.pxd."""
cimport cython
from libc.stdlib cimport free

from array import array

import numpy as np

from oddslib._ext.engine.games cimport read_game
from oddslib._ext.engine.strategy cimport grown
from oddslib._ext.montecarlo.rng cimport mixed_bits
from oddslib._ext.strategies.buckets cimport bucket_count, check_detail
from oddslib._ext.strategies.situations cimport OPTIONS, street_of


@cython.final
cdef class Notes:
    """What one part of a step found."""

    def __cinit__(self, RegretTable table not None):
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
        self.notes[self.count] = Note(place, self.used, size, credit)
        self.count, self.used = self.count + 1, self.used + size
        return self.numbers + self.used - size


cdef class RegretTable:
    """Summaries get cells of their own after some `visits`, until `capacity` cells are in use."""

    def __cinit__(self, game, int detail, Py_ssize_t capacity, visits):
        self.game, self.detail = read_game(game), check_detail(detail)
        self.index, self.credits, self.keys = SituationIndex(), SituationIndex(), array("Q")
        # The system gives memory only to the pages that are written.
        self.regrets = np.zeros(capacity, np.float32)

    cdef int cell_count(self, uint64_t key) noexcept:
        return 0

    cdef void add_note(
        self, const Note* note, const float* numbers, float regret_weight, double play_weight
    ) noexcept nogil:
        pass

    cdef void refresh(self, uint64_t key, int64_t start) noexcept:
        pass

    cdef int64_t admit(self, uint64_t key) except -2:
        """Where its cells start, or -1 if there is no room."""
        cdef int64_t start = self.index.find(key)
        if start < 0 and self.used + self.cell_count(key) <= self.regrets.shape[0]:
            start = self.index.add(key, self.used)
            self.keys.append(key)
            self.used += self.cell_count(key)
            self.refresh(key, start)
        return start

    cdef int give_credit(self, const Note* note) except -1:
        cdef Place place = note.place
        cdef int64_t shared = self.credits.add(place.summary, note.credit)
        cdef int64_t own = self.credits.add(place.finer, note.credit), start = self.used, cell
        # The last tenth of the table is kept for the coarsest summaries.
        if own < self.credit_to_split[street_of(place.key)] or start > 0.9 * self.regrets.shape[0]:
            return 0
        if self.admit(place.finer) == start:
            for cell in range(self.used - start):
                self.regrets[start + cell] = self.regrets[place.start + cell] * own / shared
            self.refresh(place.finer, start)
        return 0

    def admit_new(self, Notes notes not None):
        """Give cells to the summaries that have earned them. Call it before `add`."""
        cdef Note* note
        cdef size_t i
        if notes.table is not self:
            raise ValueError("the notes are for another table")
        for i in range(notes.count):
            note = &notes.notes[i]
            if note.place.start < 0:
                note.place.start = self.admit(note.place.summary)
            elif note.place.finer and note.credit > 0:
                self.give_credit(note)

    def add(self, parts, unsigned share, unsigned shares, float regret_weight, double play_weight):
        """Add the notes of one share of the keys. Other threads may add the others."""
        cdef Notes notes
        cdef const Note* note
        cdef int64_t start
        cdef size_t i
        for notes in parts:
            if notes is None or notes.table is not self or share >= shares:
                raise ValueError("the notes are for another table, or the share is out of range")
            with nogil:
                for i in range(notes.count):
                    note, start = &notes.notes[i], notes.notes[i].place.start
                    if start >= 0 and (mixed_bits(start) >> 32) * shares >> 32 == share:
                        self.add_note(note, notes.numbers + note.first, regret_weight, play_weight)

    def state(self):
        """The arrays that `restore` takes. The regrets and the plays are not copies."""
        return {
            "keys": np.array(self.keys, np.uint64),
            "regrets": np.asarray(self.regrets)[:self.used],
            "plays": self.play_counts[:self.used],
            "credits": self.credits.items(),
        }

    def restore(self, state):
        for key in state["keys"]:
            self.admit(key)
        for key, credit in state["credits"].tolist():
            self.credits.add(key, max(credit, 0))
        own = self.state()
        own["regrets"][:], own["plays"][:] = state["regrets"], state["plays"]
        for key in self.keys:
            self.refresh(key, self.index.find(key))

    def played(self, int street):
        """A street's keys, and the weighted counts of their plays by bucket and option.

        `by_bucket(key, cells)` gives a key's menu as a mask, and its cells by bucket and action.
        """
        cdef int buckets = bucket_count(self.game, range(RIVER + 1)[street], self.detail)
        keys = [key for key in self.keys if street_of(key) == street]
        counts, kept = np.zeros((len(keys), buckets, OPTIONS), np.float32), []
        for key in keys:
            cells = self.play_counts[self.index.find(key):][:self.cell_count(key)]
            menu, rows = self.by_bucket(key, cells)
            if options := [option for option in range(<int>OPTIONS) if menu >> option & 1]:
                counts[len(kept)][:, options] = rows[:buckets, :len(options)]
                kept.append(key)
        return np.array(kept, np.uint64), counts[:len(kept)]
