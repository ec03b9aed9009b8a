"""Learning a response to a frozen strategy, by external-sampling Monte Carlo CFR.

A whole batch of deals goes down the tree together. At an opponent's turn the deals part ways by
the action drawn for each, and at the learning seat's turn each action is tried. So the engine and
the summary of the betting are paid for once for many deals.
"""
cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit, popcount
from oddslib._ext.engine.betting cimport (
    CALL,
    Betting,
    check_chips,
    next_round,
    several,
    rake_of,
    split_pots,
    take_action,
)
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.hand cimport Setup, post_forced_bets, read_setup
from oddslib._ext.engine.history cimport HistoryBuffer, kind_of, record_action
from oddslib._ext.engine.strategy cimport Strategy, View, grown, show_board, show_cards
from oddslib._ext.learning.regrets cimport PLAYS, Note, Notes, Place, RegretTable, try_summary
from oddslib._ext.montecarlo.rng cimport Rng, random_bits, seed_rng
from oddslib._ext.strategies.buckets cimport FINE, bucket_count
from oddslib._ext.strategies.situations cimport (
    OPTIONS,
    ROOT_LEVEL,
    Menu,
    Story,
    add_to_story,
    coarser_with_menu,
    fill_menu,
    menu_of,
    situation_of,
    street_of,
)


cdef extern from "rows/rows.h" nogil:
    ctypedef struct rows_node:
        const float* regrets
        const uint16_t* buckets
        const int* deals
        int count, actions, call

    ctypedef struct rows_effort:
        float patience, exploring, following

    int rows_width(int actions)
    void rows_draw(const rows_node*, uint64_t, int* groups, int, int* sizes)
    void rows_plan(const rows_node*, uint64_t, rows_effort, float*, uint8_t*, uint8_t* learning)
    void rows_regrets(const rows_node*, float*, float*, uint8_t*, float* values, uint32_t* update)
    void rows_add(float* rows, int actions, const uint32_t* update, int count, float weight)

cdef enum:
    # Frozen players who raise each other for longer than this are taken to call.
    MOST_ACTIONS = 300
    MOST_BUCKETS = 2048

# The rows of a situation that is new.
cdef float[8 * MOST_BUCKETS] NO_REGRETS

# One decision, for the deals that reach it.
cdef struct Node:
    rows_node rows
    Menu menu
    Place place


@cython.final
cdef class ResponseTable(RegretTable):
    """A key has a row for each bucket, as rows/rows.h describes it. `visits` are for each bucket.

    A note has regrets as `rows_regrets` writes them, or for PLAYS the cell of each action taken.
    """

    # A float would stop counting in a long run.
    cdef double[::1] plays

    def __cinit__(self, game, int detail, Py_ssize_t capacity, visits):
        if detail > FINE:
            raise ValueError("the detail is out of range")
        for street in range(RIVER + 1):
            self.credit_to_split[street] = visits[street] * bucket_count(self.game, street, detail)
        self.plays = self.play_counts = np.zeros(capacity)

    cdef Place find(self, uint64_t key) noexcept nogil:
        cdef Place place = Place(key, 0, 0, -1)
        cdef int level = 0
        while place.start < 0 and level <= ROOT_LEVEL:
            try_summary(&place, self.index, coarser_with_menu(key, level))
            level += 1
        return place

    cdef int cell_count(self, uint64_t key) noexcept:
        cdef int buckets = bucket_count(self.game, street_of(key), self.detail)
        return buckets * rows_width(popcount(menu_of(key)))

    cdef void add_note(
        self, const Note* note, const float* numbers, float regret_weight, double play_weight
    ) noexcept nogil:
        cdef const uint32_t* words = <const uint32_t*>numbers
        cdef int i, actions = popcount(menu_of(note.place.key))
        if note.credit == PLAYS:
            for i in range(note.size):
                self.plays[note.place.start + words[i]] += play_weight
        else:
            rows_add(&self.regrets[note.place.start], actions, words, note.credit, regret_weight)

    def by_bucket(self, uint64_t key, cells):
        return menu_of(key), cells.reshape(-1, rows_width(popcount(menu_of(key))))


@cython.final
cdef class Traversal:
    """One thread's walks for a ResponseTable.

    An action whose regret is more than `patience` times its noise below zero is tried for only a
    share `exploring` of the deals.
    """

    cdef ResponseTable table
    cdef Strategy frozen
    cdef readonly Notes notes
    cdef rows_effort effort
    cdef Rng rng
    cdef HistoryBuffer buffer
    cdef Story story
    cdef int learner
    cdef const uint16_t[:, ::1] buckets
    cdef const int16_t[:, ::1] strengths
    cdef const uint8_t[:, :, ::1] cards
    cdef const uint8_t[:, ::1] boards
    cdef uint8_t[::1] learning  # by deal: whether it still learns, or is only being played out
    cdef float[::1] values  # by deal: the learner's result in big blinds, from the last node left

    def __cinit__(self, ResponseTable table not None, Strategy frozen not None, rows_effort effort):
        self.table, self.frozen, self.effort = table, frozen, effort
        self.notes, self.buffer = Notes(table), HistoryBuffer()

    def walk(self, setup, stack, batch, learner, uint64_t seed):
        """Take notes on a batch of `deal_batch`, for one seat."""
        cdef Setup rules = read_setup(setup)
        cdef int64_t[MAX_SEATS] chips
        cdef int seat
        cdef Betting root
        self.buckets, self.strengths, self.cards, self.boards = batch
        self.check_batch(batch, &rules)
        for seat in range(rules.seats):
            chips[seat] = max(check_chips(stack), 1)
        cdef int count = self.boards.shape[0]
        cdef int[::1] deals = np.arange(count, dtype=np.intc)
        self.values = np.empty(count, np.float32)
        self.learning = np.ones(count, np.uint8)
        seed_rng(&self.rng, seed)
        memset(&self.story, 0, sizeof(Story))
        self.learner = range(rules.seats)[learner]
        post_forced_bets(&root, &rules, chips, 0)
        with nogil:
            self.visit(&root, &deals[0], count)

    cdef check_batch(self, batch, const Setup* rules):
        count = self.boards.shape[0]
        shapes = [np.shape(part) for part in batch]
        seats = rules.seats
        expected = [(4, count), (seats, count), (seats, count, 5), (count, 5)]
        if not count or shapes != expected:
            raise ValueError("the batch has the wrong shape")
        detail = self.table.detail
        counts = [bucket_count(rules.game, street, detail) for street in range(RIVER + 1)]
        if rules.game != self.table.game or (np.max(self.buckets, axis=1) >= counts).any():
            raise ValueError("the batch is for another table")
        if np.min(self.strengths) < 0:
            raise ValueError("a strength is out of range")
        check_cards(rules, self.cards, self.boards)

    cdef int follow(
        self, const Betting* b, int64_t action, const int* deals, int count
    ) except -1 nogil:
        cdef Betting after = b[0]
        cdef Story story = self.story
        record_action(&self.buffer.history, b, action)
        add_to_story(&self.story, b.round, b.to_act, kind_of(b, action), b.pot)
        take_action(&after, action)
        self.visit(&after, deals, count)
        self.story = story
        return 0

    cdef int visit(self, Betting* b, const int* deals, int count) except -1 nogil:
        """Set the values of these deals. `b` may move on to a later street."""
        while b.to_act < 0 and several(b.live) and b.round < RIVER and several(b.able):
            next_round(b)
        if b.to_act < 0 or not b.live >> self.learner & 1:
            self.pay_out(b, deals, count)
        else:
            self.decide(b, deals, count)
        return 0

    cdef int decide(self, const Betting* b, const int* deals, int count) except -1 nogil:
        cdef Node node
        if b.to_act != self.learner:
            return self.ask_frozen(b, deals, count)
        fill_menu(b, &node.menu)
        node.place = self.table.find(situation_of(b, &self.story, &node.menu, self.table.detail))
        node.rows.regrets = &NO_REGRETS[0]
        if node.place.start >= 0:
            node.rows.regrets = &self.table.regrets[node.place.start]
        node.rows.buckets = &self.buckets[b.round, 0]
        node.rows.deals, node.rows.count, node.rows.actions = deals, count, node.menu.count
        node.rows.call = node.menu.actions[0] != CALL
        return self.try_actions(b, &node)

    cdef void pay_out(self, const Betting* b, const int* deals, int count) noexcept nogil:
        cdef int learner = self.learner, seat, deal, i, own, other
        cdef unsigned others = b.live & ~(1U << learner)
        cdef float unit = 1.0 / b.stakes.min_bet, paid = b.paid[learner] * unit
        cdef bint raked = b.round > 0 or (others != 0 and others != b.live)
        cdef float pot = (b.pot - raked * rake_of(&b.stakes, b.pot)) * unit
        cdef float* values = &self.values[0]
        cdef const int16_t* mine = &self.strengths[learner, 0]
        cdef const int16_t* theirs
        cdef int[MAX_SEATS] strengths
        cdef int64_t[MAX_SEATS] won
        if not others or others == b.live:
            for i in range(count):
                values[deals[i]] = -paid if others else pot - paid
        elif not several(others) and b.paid[learner] == b.paid[lowest_bit(others)]:
            theirs = &self.strengths[lowest_bit(others), 0]
            for i in range(count):
                deal = deals[i]
                own, other = mine[deal], theirs[deal]
                values[deal] = <float>0.5 * pot * ((own > other) + (own >= other)) - paid
        else:
            for i in range(count):
                for seat in range(b.seats):
                    strengths[seat], won[seat] = self.strengths[seat, deals[i]], 0
                split_pots(b, strengths, won)
                values[deals[i]] = won[learner] * unit - paid

    cdef int ask_frozen(self, const Betting* b, const int* deals, int count) except -1 nogil:
        cdef View view
        cdef int i, size, waiting
        cdef int64_t action
        cdef int64_t* chosen = <int64_t*>grown(NULL, count * (sizeof(int64_t) + 2 * sizeof(int)))
        cdef int* left = <int*>(chosen + count)
        cdef int* group = left + count
        view.betting, view.history, view.rng = b, &self.buffer.history, &self.rng
        view.game, view.seat, view.face_up = self.table.game, b.to_act, 0
        try:
            for i in range(count):
                show_cards(&view, &self.cards[b.to_act, deals[i], 0], view.game.held[b.round])
                show_board(&view, &self.boards[deals[i], 0], BOARD_SIZE[b.round])
                chosen[i] = self.frozen.act(&view) if b.action_count < MOST_ACTIONS else CALL
                left[i] = deals[i]
            while count:
                action, size, waiting = chosen[0], 0, 0
                for i in range(count):
                    if chosen[i] == action:
                        group[size] = left[i]
                        size += 1
                    else:
                        chosen[waiting], left[waiting] = chosen[i], left[i]
                        waiting += 1
                self.follow(b, action, group, size)
                count = waiting
        finally:
            free(chosen)
        return 0

    cdef int try_actions(self, const Betting* b, Node* node) except -1 nogil:
        """The learning seat's turn. Deals that learn try several actions, and the others one."""
        cdef int count = node.rows.count, actions = node.menu.count, width = rows_width(actions)
        cdef int action, i, size, learners = 0, others = 0
        cdef int[OPTIONS] sizes
        cdef float* values = &self.values[0]
        cdef uint8_t* learning = &self.learning[0]
        cdef size_t room = (2 * width + actions + 4) * count * sizeof(float)
        cdef float* chances = <float*>grown(NULL, room)
        cdef float* results = chances + width * count
        cdef int* groups = <int*>(results + width * count)
        cdef int* deals = groups + actions * count
        cdef int* rest = deals + count
        cdef int* places = rest + count
        cdef uint8_t* tried = <uint8_t*>(places + count)
        cdef uint8_t* followed = tried + count
        cdef int* group
        cdef uint32_t* noted
        for i in range(count):
            deals[learners] = rest[others] = node.rows.deals[i]
            others += not learning[deals[learners]]
            learners = i + 1 - others
        memset(sizes, 0, sizeof(sizes))
        node.rows.deals, node.rows.count = rest, others
        rows_draw(&node.rows, random_bits(&self.rng), groups, count, sizes)
        node.rows.deals, node.rows.count = deals, learners
        rows_plan(&node.rows, random_bits(&self.rng), self.effort, chances, tried, followed)
        memset(results, 0, width * learners * sizeof(float))
        try:
            for action in range(actions):
                group, size = groups + action * count + sizes[action], 0
                for i in range(learners):
                    group[size], places[size] = deals[i], width * i + action
                    size += tried[i] >> action & 1
                    learning[deals[i]] = followed[i] >> action & 1
                if sizes[action] + size:
                    self.follow(
                        b, node.menu.actions[action], group - sizes[action], sizes[action] + size
                    )
                for i in range(size):
                    results[places[i]] = values[group[i]]
            for i in range(learners):
                learning[deals[i]] = True
            if learners:
                noted = <uint32_t*>self.notes.take(node.place, learners, learners * (1 + width))
                rows_regrets(&node.rows, chances, results, tried, values, noted)
            if learners and node.place.start >= 0:
                note_best(&node.rows, <uint32_t*>self.notes.take(node.place, PLAYS, learners))
        finally:
            free(chances)
        return 0


cdef void note_best(const rows_node* node, uint32_t* cells) noexcept nogil:
    """Against frozen players, what counts as played is the action with the most regret."""
    cdef int width = rows_width(node.actions), first, action, i
    for i in range(node.count):
        cells[i] = first = width * node.buckets[node.deals[i]]
        for action in range(first + 1, first + node.actions):
            if node.regrets[action] > node.regrets[cells[i]]:
                cells[i] = action


cdef check_cards(const Setup* rules, const uint8_t[:, :, ::1] cards, const uint8_t[:, ::1] boards):
    cdef uint64_t used
    cdef int seat, deal, i, card
    for seat in range(rules.seats):
        for deal in range(boards.shape[0]):
            used = 0
            for i in range(5 + rules.game.hole_size):
                card = boards[deal, i] if i < 5 else cards[seat, deal, i - 5]
                if card >= 52 or used >> card & 1:
                    raise ValueError("a card is out of range, or is there twice")
                used |= 1ULL << card
