"""Playing from a learned table of probabilities."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport lowest_bit, prefetch
from oddslib._ext.engine.betting cimport CALL, NO_LIMIT, Betting
from oddslib._ext.engine.games cimport Game, read_game
from oddslib._ext.engine.strategy cimport (
    FAILED,
    Mix,
    RangeMix,
    Strategy,
    View,
    add_choice,
    draw_action,
    show_cards,
)
from oddslib._ext.strategies.buckets cimport (
    BY_BOARD,
    BY_SIZE,
    CardBuckets,
    board_class,
    bucket_count,
    check_detail,
)
from oddslib._ext.strategies.quick_odds cimport holds_the_nuts
from oddslib._ext.strategies.situations cimport (
    BET_SIZE,
    FIRST_VAGUE_LEVEL,
    LARGEST_BET,
    LEVELS,
    OPTIONS,
    POT_BET,
    TO_CALL,
    TO_FOLD,
    Menu,
    SituationIndex,
    coarser,
    fill_menu,
    option_action,
    read_story,
    situation_of,
    sized_bet,
    street_of,
)
from oddslib._ext.strategies.summaries cimport (
    SUMMARY_LEVELS,
    Past,
    coarser_summary,
    finest_level,
    list_options,
    read_past,
    summary_of,
)

from oddslib._ext.engine.betting import LIMITS


# All that a decision needs of the betting, which is the same for every hand.
cdef struct Decision:
    uint64_t situation
    Menu menu
    int64_t start  # from format 2 on, of the codes of its finest summary that has any, or -1


@cython.final
cdef class StrategyTable:
    """Each situation has a code for each bucket. A code is a row of `palette`, which weighs the
    options. Code 0 leaves the decision to the next coarser summary of the situation.

    From a `detail` of BY_BOARD on, the situations are those of summaries.pxd.
    """

    cdef const Game* game
    cdef int detail
    cdef SituationIndex index
    cdef uint16_t[::1] codes
    # By code: the chance of each option, and a bit for each that has any.
    cdef const double[:, ::1] chances
    cdef const uint8_t[::1] played

    def __cinit__(self, game, int detail, const uint64_t[::1] situations not None, codes, palette):
        cdef int64_t start = 0
        cdef Py_ssize_t i
        cdef int level
        self.game, self.detail = read_game(game), check_detail(detail)
        self.index = SituationIndex()
        if palette.dtype != np.uint8 or palette.shape[1:] != (OPTIONS,):
            raise ValueError("the palette is out of range")
        self.codes = np.array(codes)
        self.chances = np.ascontiguousarray(palette / palette.sum(axis=1, keepdims=True).clip(1))
        self.played = np.packbits(palette, axis=1, bitorder="little").ravel()
        for i in range(situations.shape[0]):
            if self.index.add(situations[i], start) != start or self.index.size <= <size_t>i:
                raise ValueError("a situation is there twice")
            start += bucket_count(self.game, street_of(situations[i]), detail)
        if start != self.codes.shape[0] or np.max(self.codes, initial=0) >= len(palette):
            raise ValueError("the rows do not match the situations")
        if not palette[1:].any(axis=1).all():
            raise ValueError("a row has no action")
        for level in range(SUMMARY_LEVELS - 2 if detail >= BY_BOARD else -1, -1, -1):
            for i in range(situations.shape[0]):
                if situations[i] == coarser_summary(situations[i], level):
                    self.inherit(situations[i], level)

    cdef int64_t find_from(self, uint64_t situation, int level) noexcept nogil:
        cdef int64_t start = -1
        while start < 0 and level < SUMMARY_LEVELS:
            start, level = self.index.find(coarser_summary(situation, level)), level + 1
        return start

    cdef void inherit(self, uint64_t summary, int level) noexcept nogil:
        """Fill in the codes that are left to a coarser summary, so that a decision reads one."""
        cdef int64_t own = self.index.find(summary), above = self.find_from(summary, level + 1)
        cdef int i
        for i in range(bucket_count(self.game, street_of(summary), self.detail) * (above >= 0)):
            self.codes[own + i] = self.codes[own + i] or self.codes[above + i]

    cdef void read_betting(self, const View* view, Decision* decision) noexcept nogil:
        cdef const Betting* b = view.betting
        cdef Past past
        if self.detail >= BY_BOARD:
            read_past(&past, view.history, b)
            past.in_format_2 = self.detail < BY_SIZE
            list_options(b, &past, &decision.menu)
            decision.situation = summary_of(
                b, &past, &decision.menu, board_class(view.board, view.board_size)
            )
            decision.start = self.find_from(decision.situation, finest_level(decision.situation))
            if decision.start >= 0:
                # The row comes from memory while the hand's bucket is worked out.
                prefetch(&self.codes[decision.start])
                prefetch(&self.codes[decision.start] + 32)
        else:
            read_story(&past.story, view.history, b.action_count)
            fill_menu(b, &decision.menu)
            decision.situation = situation_of(b, &past.story, &decision.menu, self.detail)

    cdef void look_up(
        self, const View* view, const Decision* decision, int bucket, Mix* mix
    ) noexcept nogil:
        cdef bint is_new = self.detail >= BY_BOARD
        cdef int level = 0, option, code = 0
        cdef int64_t start, action
        if is_new and decision.start >= 0:
            code = self.codes[decision.start + bucket]
        for level in range(0 if is_new else <int>LEVELS):
            start = self.index.find(coarser(decision.situation, level))
            if start >= 0 and (code := self.codes[start + bucket]):
                break
        cdef unsigned played = self.played[code] if code else 0
        mix.count = 0
        add_choice(mix, CALL, not code)
        while played:
            option, played = lowest_bit(played), played & (played - 1)
            if not is_new:
                action = sized_action(view.betting, option, level)
            elif option == TO_FOLD and holds_the_nuts(view):
                action = CALL
            else:
                action = nearest_on_menu(&decision.menu, option)
            add_choice(mix, action, self.chances[code, option])


cdef int64_t sized_action(const Betting* b, int option, int level) noexcept nogil:
    if option == LARGEST_BET and level >= FIRST_VAGUE_LEVEL and b.stakes.limit == NO_LIMIT:
        # The row may come from short stacks, where going all-in risked far less.
        return sized_bet(b, BET_SIZE[POT_BET])
    return option_action(b, option)


cdef int64_t nearest_on_menu(const Menu* menu, int option) noexcept nogil:
    """The coarsest summaries pool rows with other menus."""
    cdef int i = 0
    while i + 1 < menu.count and (
        menu.options[i + 1] <= option or menu.options[i] <= TO_CALL < option
    ):
        i += 1
    return menu.actions[i]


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
        cdef Decision decision
        (<StrategyTable>table).read_betting(view, &decision)
        cdef int bucket = self.buckets.bucket(view, (<StrategyTable>table).detail)
        (<StrategyTable>table).look_up(view, &decision, bucket, mix)
        return 1

    cdef int range_probabilities(
        self, const View* view, const uint8_t* hands, int count, RangeMix mix
    ) except -1 nogil:
        cdef void* table = self.table_for(view)
        cdef View own = view[0]
        cdef Decision decision
        cdef int hand, bucket
        cdef Mix one
        (<StrategyTable>table).read_betting(view, &decision)
        mix.count, mix.hands = 0, count
        for hand in range(count):
            show_cards(&own, hands + 5 * hand, view.card_count)
            bucket = self.buckets.bucket(&own, (<StrategyTable>table).detail)
            (<StrategyTable>table).look_up(&own, &decision, bucket, &one)
            mix.add(hand, &one)
        return 1

    cdef uint64_t cards_key(self, const View* view) except? 0 nogil:
        cdef int detail = (<StrategyTable>self.table_for(view)).detail
        cdef uint64_t key = self.buckets.bucket(view, detail)
        if detail >= BY_BOARD:
            key |= board_class(view.board, view.board_size) << 16 | holds_the_nuts(view) << 24
        return key
