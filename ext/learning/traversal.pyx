"""External-sampling Monte Carlo CFR on the betting engine.

A whole batch of deals goes down the tree together. At an opponent's turn the deals part ways by
the action drawn for each, and at the learning seat's turn each action is tried. So the engine and
the summary of the betting are paid for once for many deals.
"""
cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit
from oddslib._ext.engine.betting cimport (
    CALL,
    FIXED_LIMIT,
    Betting,
    check_chips,
    next_round,
    several,
    split_pots,
    take_action,
)
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.hand cimport Setup, post_forced_bets, read_setup
from oddslib._ext.engine.history cimport HistoryBuffer, kind_of, record_action
from oddslib._ext.engine.strategy cimport Strategy, View, show_board, show_cards
from oddslib._ext.learning.board_luck cimport has_luck
from oddslib._ext.learning.regrets cimport Place, RegretTable, Updates
from oddslib._ext.montecarlo.rng cimport Rng, random_bits, random_fraction, seed_rng
from oddslib._ext.strategies.buckets cimport bucket_count
from oddslib._ext.strategies.situations cimport (
    BET_SIZE,
    LARGEST_BET,
    OPTIONS,
    SMALL_BET,
    Menu,
    Story,
    add_to_story,
    fill_menu,
    situation_of,
    sized_bet,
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
    int rows_draw(const rows_node*, uint64_t, uint32_t, int* groups, int, int* sizes, uint32_t*)
    void rows_plan(const rows_node*, uint64_t, rows_effort, float*, uint8_t*, uint8_t* learning)
    void rows_regrets(const rows_node*, float*, float*, uint8_t*, float* values, uint32_t* update)

cdef enum:
    # Frozen players who raise each other for longer than this are taken to call.
    MOST_ACTIONS = 300
    MOST_BUCKETS = 2048

# A street's luck is taken on this many pots, as the better hand also wins the bets to come.
cdef float POTS_OF_LUCK = 1.3

# The rows of a situation that is new.
cdef float[8 * MOST_BUCKETS] NO_REGRETS

# One decision, for the deals that reach it.
cdef struct Node:
    rows_node rows
    Menu menu
    Place place


cdef void* scratch(size_t size) except NULL nogil:
    cdef void* memory = malloc(size)
    if memory == NULL:
        with gil:
            raise MemoryError
    return memory


@cython.final
cdef class Traversal:
    """One thread's walks for a RegretTable. With a `frozen` strategy, it learns a response.

    An action whose regret is more than `patience` times its noise below zero is tried for only a
    share `exploring` of the deals. In self-play, opponents act at random with the chance
    `trembling`, and the sizes of their bets are swapped for others near them with the chance
    `resizing`. Both teach answers to bets that good players do not make. The learning seat keeps
    the sizes on the menu, which are those that it will play.
    """

    cdef RegretTable table
    cdef Strategy frozen
    cdef readonly Updates updates
    cdef rows_effort effort
    cdef float resizing
    cdef int trembling  # out of 65,536
    cdef Rng rng
    cdef HistoryBuffer buffer
    cdef Story story
    cdef int learner
    cdef const uint16_t[:, :, ::1] buckets
    cdef const int16_t[:, ::1] strengths
    cdef const uint8_t[:, :, ::1] cards
    cdef const uint8_t[:, ::1] boards
    cdef const float[:, ::1] luck
    cdef uint8_t[::1] learning  # by deal: whether it still learns, or is only being played out
    cdef float[::1] values  # by deal: the learner's result in big blinds, from the last node left

    def __cinit__(
        self,
        RegretTable table not None,
        Strategy frozen,
        rows_effort effort,
        float trembling,
        float resizing,
    ):
        self.table, self.frozen, self.updates = table, frozen, Updates()
        self.updates.table = table
        self.effort = effort
        self.trembling, self.resizing = <int>(65536 * trembling), resizing
        self.buffer = HistoryBuffer()

    def walk(self, setup, stacks, dead, batch, learners, uint64_t seed):
        """Add to `updates` those from a batch of `deal_batch`, for each of some seats."""
        cdef Setup rules = read_setup(setup)
        cdef int64_t[MAX_SEATS] chips
        cdef int seat
        cdef Betting root
        self.buckets, self.strengths, self.cards, self.boards, self.luck = batch
        self.check_batch(batch, &rules)
        for seat in range(rules.seats):
            chips[seat] = max(check_chips(stacks[seat]), 1)
        cdef int count = self.boards.shape[0]
        cdef int[::1] deals = np.arange(count, dtype=np.intc)
        self.values = np.empty(count, np.float32)
        self.learning = np.ones(count, np.uint8)
        seed_rng(&self.rng, seed)
        memset(&self.story, 0, sizeof(Story))
        for seat in learners:
            self.learner = range(rules.seats)[seat]
            post_forced_bets(&root, &rules, chips, check_chips(dead))
            with nogil:
                self.visit(&root, &deals[0], count)

    cdef check_batch(self, batch, const Setup* rules):
        count = self.boards.shape[0]
        shapes = [np.shape(part) for part in batch]
        seats = rules.seats
        expected = [(seats, 4, count), (seats, count), (seats, count, 5), (count, 5), (3, count)]
        if not count or shapes != expected:
            raise ValueError("the batch has the wrong shape")
        detail = self.table.detail
        counts = [bucket_count(rules.game, street, detail) for street in range(RIVER + 1)]
        if rules.game != self.table.game or (np.max(self.buckets, axis=(0, 2)) >= counts).any():
            raise ValueError("the batch is for another table")
        if np.min(self.strengths) < 0:
            raise ValueError("a strength is out of range")
        if self.frozen is not None:
            check_cards(rules, self.cards, self.boards)

    cdef int follow(
        self, const Betting* b, int64_t action, const int* deals, int count
    ) except -1 nogil:
        cdef Betting after = b[0]
        cdef Story story = self.story
        if self.frozen is not None:
            record_action(&self.buffer.history, b, action)
        add_to_story(&self.story, b.round, b.to_act, kind_of(b, action), b.pot)
        take_action(&after, action)
        self.visit(&after, deals, count)
        self.story = story
        return 0

    cdef int visit(self, Betting* b, const int* deals, int count) except -1 nogil:
        """Set the values of these deals. `b` may move on to a later street."""
        cdef int street = b.round
        while b.to_act < 0 and several(b.live) and b.round < RIVER and several(b.able):
            next_round(b)
        if b.to_act < 0 or not b.live >> self.learner & 1:
            self.pay_out(b, deals, count)
        else:
            self.decide(b, deals, count)
        if has_luck(&b.stakes, b.seats) and several(b.live):
            self.take_luck_out(b, street, deals, count)
        return 0

    cdef void take_luck_out(
        self, const Betting* b, int since, const int* deals, int count
    ) noexcept nogil:
        """That of the cards dealt since a street, and of those to come if the betting is over."""
        cdef bint over = b.to_act < 0
        cdef float pot = b.pot / <float>b.stakes.min_bet
        cdef float stake = pot * (1 if over else POTS_OF_LUCK) * (-1 if self.learner else 1)
        cdef float* values = &self.values[0]
        cdef const float* luck
        cdef int street, i
        for street in range(since, RIVER if over else b.round):
            luck = &self.luck[street, 0]
            for i in range(count):
                values[deals[i]] -= stake * luck[deals[i]]

    cdef int decide(self, const Betting* b, const int* deals, int count) except -1 nogil:
        cdef Node node
        if self.frozen is not None and b.to_act != self.learner:
            return self.ask_frozen(b, deals, count)
        fill_menu(b, &node.menu)
        node.place = self.table.find(situation_of(b, &self.story, &node.menu, self.table.detail))
        node.rows.regrets = &NO_REGRETS[0]
        if node.place.start >= 0:
            node.rows.regrets = &self.table.regrets[node.place.start]
        node.rows.buckets = &self.buckets[b.to_act, b.round, 0]
        node.rows.deals, node.rows.count, node.rows.actions = deals, count, node.menu.count
        node.rows.call = node.menu.actions[0] != CALL
        if b.to_act == self.learner:
            return self.try_actions(b, &node)
        if b.stakes.limit != FIXED_LIMIT and random_fraction(&self.rng) < self.resizing:
            self.resize_bets(b, &node.menu)
        return self.draw_actions(b, &node)

    cdef void resize_bets(self, const Betting* b, Menu* menu) noexcept nogil:
        """Draw each size anew, between the midpoints of the prices that its neighbours offer."""
        cdef double[OPTIONS] prices
        cdef double low, high, price
        cdef int i
        memset(prices, 0, sizeof(prices))
        for i in range(menu.count):
            price = BET_SIZE[menu.options[i]]
            prices[i] = 0.5 if menu.options[i] == LARGEST_BET else price / (1 + 2 * price)
        for i in range(1, menu.count - 1):
            if menu.options[i] >= SMALL_BET:
                low = (prices[i - 1] + prices[i]) / 2 if prices[i - 1] else 0
                high = (prices[i] + prices[i + 1]) / 2
                price = low + (high - low) * random_fraction(&self.rng)
                menu.actions[i] = sized_bet(b, price / (1 - 2 * price))

    cdef void pay_out(self, const Betting* b, const int* deals, int count) noexcept nogil:
        cdef int learner = self.learner, seat, deal, i, own, other
        cdef unsigned others = b.live & ~(1U << learner)
        cdef float unit = 1.0 / b.stakes.min_bet, paid = b.paid[learner] * unit, pot = b.pot * unit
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

    cdef int draw_actions(self, const Betting* b, const Node* node) except -1 nogil:
        """An opponent's turn in self-play, which is where the average strategy is counted."""
        cdef int actions = node.menu.count, count = node.rows.count, action, played
        cdef int[OPTIONS] sizes
        cdef int* groups = <int*>scratch((actions + 1) * count * sizeof(int))
        cdef uint32_t* cells = <uint32_t*>(groups + actions * count)
        memset(sizes, 0, sizeof(sizes))
        played = rows_draw(
            &node.rows, random_bits(&self.rng), self.trembling, groups, count, sizes, cells
        )
        try:
            if played:
                memcpy(self.note(node, played, False), cells, played * sizeof(uint32_t))
            for action in range(actions):
                if sizes[action]:
                    self.follow(
                        b, node.menu.actions[action], groups + action * count, sizes[action]
                    )
        finally:
            free(groups)
        return 0

    cdef inline uint32_t* note(self, const Node* node, int count, bint regrets) except NULL nogil:
        return self.updates.add_visit(&node.place, count, node.menu.count, regrets)

    cdef int ask_frozen(self, const Betting* b, const int* deals, int count) except -1 nogil:
        cdef View view
        cdef int i, size, waiting
        cdef int64_t action
        cdef int64_t* chosen = <int64_t*>scratch(count * (sizeof(int64_t) + 2 * sizeof(int)))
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
        cdef float* chances = <float*>scratch((2 * width + actions + 4) * count * sizeof(float))
        cdef float* results = chances + width * count
        cdef int* groups = <int*>(results + width * count)
        cdef int* deals = groups + actions * count
        cdef int* rest = deals + count
        cdef int* places = rest + count
        cdef uint8_t* tried = <uint8_t*>(places + count)
        cdef uint8_t* followed = tried + count
        cdef int* group
        for i in range(count):
            deals[learners] = rest[others] = node.rows.deals[i]
            others += not learning[deals[learners]]
            learners = i + 1 - others
        memset(sizes, 0, sizeof(sizes))
        node.rows.deals, node.rows.count = rest, others
        rows_draw(&node.rows, random_bits(&self.rng), 0, groups, count, sizes, <uint32_t*>places)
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
                rows_regrets(
                    &node.rows, chances, results, tried, values, self.note(node, learners, True)
                )
            if learners and self.frozen is not None and node.place.start >= 0:
                note_best(&node.rows, self.note(node, learners, False))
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
