"""Playing from a learned table of probabilities."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

import numpy as np

from oddslib._ext.engine.betting cimport CALL, NO_LIMIT, Betting, Limit
from oddslib._ext.engine.games cimport Game, read_game
from oddslib._ext.engine.strategy cimport FAILED, Mix, Strategy, View, add_choice, draw_action
from oddslib._ext.strategies.buckets cimport COARSE, FINE, CardBuckets, bucket_count
from oddslib._ext.strategies.situations cimport (
    BET_SIZE,
    FIRST_VAGUE_LEVEL,
    LARGEST_BET,
    LEVELS,
    OPTIONS,
    POT_BET,
    Menu,
    SituationIndex,
    Story,
    coarser,
    fill_menu,
    option_action,
    read_story,
    situation_of,
    sized_bet,
    street_of,
)

from oddslib._ext.engine.betting import LIMITS


@cython.final
cdef class StrategyTable:
    """Each situation has a code for each bucket. A code is a row of `palette`, which weighs the
    options. Code 0 leaves the decision to the next coarser summary of the situation.
    """

    cdef const Game* game
    cdef Limit limit
    cdef int detail
    cdef SituationIndex index
    cdef const uint16_t[::1] codes
    cdef const uint8_t[:, ::1] palette

    def __cinit__(
        self, game, limit, int detail, const uint64_t[::1] situations not None, codes, palette
    ):
        cdef int64_t start = 0
        cdef Py_ssize_t i
        self.game, self.detail, self.index = read_game(game), detail, SituationIndex()
        self.limit = <Limit><int>LIMITS.index(limit)
        self.codes, self.palette = np.array(codes), np.array(palette)
        if not COARSE <= detail <= FINE or self.palette.shape[1] != OPTIONS:
            raise ValueError("the detail or the palette is out of range")
        for i in range(situations.shape[0]):
            if self.index.add(situations[i], start) != start or self.index.size <= <size_t>i:
                raise ValueError("a situation is there twice")
            start += bucket_count(self.game, street_of(situations[i]), detail)
        if start != self.codes.shape[0] or np.max(self.codes, initial=0) >= self.palette.shape[0]:
            raise ValueError("the rows do not match the situations")
        if not np.asarray(self.palette)[1:].any(axis=1).all():
            raise ValueError("a row has no action")

    cdef void look_up(self, const View* view, int bucket, Mix* mix) noexcept nogil:
        cdef Menu menu
        cdef Story story
        cdef int64_t start
        cdef int level
        # A no-limit table plays pot limit too, with its larger bets cut down to the pot.
        cdef Betting as_learned = view.betting[0]
        as_learned.stakes.limit = self.limit
        fill_menu(&as_learned, &menu)
        read_story(&story, view.history, view.betting.action_count)
        cdef uint64_t situation = situation_of(&as_learned, &story, &menu, self.detail)
        mix.count = 0
        for level in range(LEVELS):
            start = self.index.find(coarser(situation, level))
            if start >= 0 and self.codes[start + bucket]:
                fill_mix(view.betting, &self.palette[self.codes[start + bucket], 0], level, mix)
                return
        add_choice(mix, CALL, 1)


cdef void fill_mix(const Betting* b, const uint8_t* weights, int level, Mix* mix) noexcept nogil:
    cdef int option, total = 0
    cdef int64_t action
    for option in range(OPTIONS):
        total += weights[option]
    for option in range(OPTIONS):
        if not weights[option]:
            continue
        if option == LARGEST_BET and level >= FIRST_VAGUE_LEVEL and b.stakes.limit == NO_LIMIT:
            # The row may come from short stacks, where going all-in risked far less.
            action = sized_bet(b, BET_SIZE[POT_BET])
        else:
            action = option_action(b, option)
        add_choice(mix, action, <double>weights[option] / total)


@cython.final
cdef class LearnedStrategy(Strategy):
    """`load(limit, heads_up)` gives the StrategyTable to play by, when it is first needed."""

    cdef CardBuckets buckets
    cdef object load
    cdef list loaded
    cdef void* tables[3][2]

    def __cinit__(self, CardBuckets buckets not None, load):
        self.buckets, self.load, self.loaded = buckets, load, []

    cdef void* table_for(self, const View* view) except NULL nogil:
        cdef int limit = view.betting.stakes.limit
        cdef bint heads_up = view.betting.seats == 2
        if self.tables[limit][heads_up] == NULL:
            self.load_table(view.game, limit, heads_up)
        return self.tables[limit][heads_up]

    # It stands apart because a function with a Python variable takes the GIL at every call.
    cdef int load_table(self, const Game* game, int limit, bint heads_up) except -1 with gil:
        table = self.load(LIMITS[limit], heads_up)
        if not isinstance(table, StrategyTable) or (<StrategyTable>table).game != game:
            raise ValueError("the table is for another game")
        self.loaded.append(table)
        self.tables[limit][heads_up] = <void*>table
        return 0

    cdef int64_t act(self, const View* view) except FAILED nogil:
        cdef Mix mix
        self.probabilities(view, &mix)
        return draw_action(&mix, view.rng)

    cdef int probabilities(self, const View* view, Mix* mix) except -1 nogil:
        cdef void* table = self.table_for(view)
        cdef int bucket = self.buckets.bucket(view, (<StrategyTable>table).detail)
        (<StrategyTable>table).look_up(view, bucket, mix)
        return 1

    cdef uint64_t cards_key(self, const View* view) except? 0 nogil:
        return self.buckets.bucket(view, (<StrategyTable>self.table_for(view)).detail)
