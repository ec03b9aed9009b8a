"""Asking a strategy how it plays. The interface is explained in strategy_reader.pxd."""
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from oddslib._ext.engine.betting cimport FIXED_LIMIT, take_action
from oddslib._ext.engine.games cimport BOARD_SIZE, read_game
from oddslib._ext.engine.history cimport record_action
from oddslib._ext.engine.strategy cimport show_board
from oddslib._ext.montecarlo.rng cimport mixed_bits, seed_rng
from oddslib._ext.solving.kernels cimport WALK_DECISION, walk_node

# Products of smaller chances over four streets could be subnormal numbers, which are slow.
cdef float LEAST_CHANCE = 1e-8


@cython.final
cdef class StrategyReader:
    """`ignores_cards` says for each street whether the cards are known to make no difference."""

    def __cinit__(self, Tree tree not None, Strategy strategy not None, ignores_cards):
        cdef const walk_node* node
        cdef int street, seat, index, i, line, count
        if not tree.complete or tree.start.round or tree.start.stakes.limit != FIXED_LIMIT:
            raise ValueError("expected the tree of a whole hand of fixed limit")
        self.arena, self.tree, self.strategy = Arena(), tree, strategy
        self.recorded, self.ignores_cards = HistoryBuffer(), ignores_cards
        self.mix = RangeMix()
        self.view.history, self.view.rng = &self.recorded.history, &self.rng
        self.view.game, self.view.card_count = read_game("holdem"), 2
        seed_rng(&self.rng, 0)
        self.caches = <AnswerCache*>self.arena.take(WALK_STREETS, sizeof(AnswerCache))
        for street in range(WALK_STREETS):
            self.caches[street].answers = <float*>self.arena.take(
                MOST_KINDS * 2 * tree.lines[street], WALK_PATHS * sizeof(float)
            )
        for seat in range(2):
            self.path_of[seat] = <uint8_t*>self.arena.take(tree.size, 1)
            for street in range(WALK_STREETS):
                for line in range(tree.lines[street]):
                    count = 0
                    for index in range(tree.roots[street][line], tree.end_of_line(street, line)):
                        node = &tree.nodes[index]
                        for i in range(node.children if node.kind == WALK_DECISION else 0):
                            count += node.player == seat
                            self.path_of[seat][node.first_child + i] = (
                                count if node.player == seat else self.path_of[seat][index]
                            )
                    if count >= WALK_PATHS:
                        raise ValueError("a betting round has too many raises")

    cdef void set_view(self, const Kinds* kinds, walk_hand hand, int seat) noexcept nogil:
        self.view.cards[0], self.view.cards[1], self.view.seat = hand.first, hand.second, seat
        show_board(&self.view, kinds.board, BOARD_SIZE[kinds.street])

    cdef bint has_room(self, int street) noexcept nogil:
        return self.caches[street].kinds + WALK_HANDS <= MOST_KINDS

    cdef int sort_into_kinds(
        self, Kinds* kinds, int street, const uint8_t* board, walk_hand* hands, int count
    ) except -1 nogil:
        cdef AnswerCache* cache = &self.caches[street]
        cdef size_t stride = 2 * self.tree.lines[street] * WALK_PATHS
        cdef short[MOST_KINDS + 1] on_board
        cdef Betting b
        cdef uint64_t key
        cdef int i, slot, number, kind
        kinds.count, kinds.street, kinds.lines = 0, street, self.tree.lines[street]
        memcpy(kinds.board, board, BOARD_SIZE[street])
        if not self.has_room(street):
            memset(cache.answers, 0, cache.kinds * stride * sizeof(float))
            memset(cache.numbers, 0, sizeof(cache.numbers))
            cache.kinds = 0
        memset(on_board, -1, sizeof(on_board))
        # The key does not depend on the betting, but a view needs a state of the right street.
        self.view.betting = &b
        self.tree.replay(self.tree.roots[street][0], &b, &self.recorded.history)
        for i in range(count):
            self.set_view(kinds, hands[i], 0)
            key = 0 if self.ignores_cards[street] else self.strategy.cards_key(&self.view)
            slot = mixed_bits(key) % HASH_SIZE
            while cache.numbers[slot] and cache.keys[slot] != key:
                slot = (slot + 1) % HASH_SIZE
            if not cache.numbers[slot]:
                cache.kinds += 1
                cache.keys[slot], cache.numbers[slot] = key, cache.kinds
            number = cache.numbers[slot]
            if on_board[number] < 0:
                on_board[number] = kind = kinds.count
                kinds.count += 1
                kinds.example[kind], kinds.members[kind] = hands[i], 0
                kinds.answers[kind] = cache.answers + (number - 1) * stride
            hands[i].same = on_board[number]
            kinds.members[hands[i].same] += 1
        return 0

    cdef int ask(self, const Kinds* kinds, const uint8_t* held, int seat, int line) except -1 nogil:
        cdef Betting b
        cdef int i, kind, count = 0, root = self.tree.roots[kinds.street][line]
        for kind in range(kinds.count):
            self.wanted[count] = kind
            count += held[kind] != 0 and not paths_of(kinds, kind, seat, line)[0]
        if not count:
            return 0
        self.wanted_count = count
        memset(self.paths, 0, count * sizeof(self.paths[0]))
        for i in range(count):
            self.paths[i][0] = 1
        self.tree.replay(root, &b, &self.recorded.history)
        self.set_view(kinds, kinds.example[self.wanted[0]], seat)
        self.follow(kinds, root, &b)
        # If the strategy fails part way, nothing is kept.
        for i in range(count):
            kind = self.wanted[i]
            memcpy(paths_of(kinds, kind, seat, line), self.paths[i], sizeof(self.paths[i]))
        return 0

    cdef int follow(self, const Kinds* kinds, int index, const Betting* b) except -1 nogil:
        cdef const walk_node* node = &self.tree.nodes[index]
        cdef const uint8_t* path_of = self.path_of[self.view.seat]
        cdef short[WALK_HANDS] reaching
        cdef const double* chances
        cdef walk_hand hand
        cdef Betting after
        cdef int child, i, count = 0
        cdef int64_t action
        cdef float* paths
        cdef float chance
        for i in range(self.wanted_count if node.kind == WALK_DECISION else 0):
            hand = kinds.example[self.wanted[i]]
            self.hands[count][0], self.hands[count][1], reaching[count] = hand.first, hand.second, i
            count += self.paths[i][path_of[index]] > 0
        if not count:
            return 0
        if node.player == self.view.seat:
            self.view.betting = b
            if not self.strategy.range_probabilities(&self.view, self.hands[0], count, self.mix):
                with gil:
                    raise TypeError("the strategy gives no probabilities")
            for child in range(node.first_child, node.first_child + node.children):
                action = self.tree.nodes[child].action
                chances = self.mix.row(action, action)
                for i in range(count):
                    paths = self.paths[reaching[i]]
                    chance = chances[i] * paths[path_of[index]]
                    paths[path_of[child]] = chance if chance >= LEAST_CHANCE else 0
        for child in range(node.first_child, node.first_child + node.children):
            if self.tree.nodes[child].kind == WALK_DECISION:
                after = b[0]
                record_action(&self.recorded.history, b, self.tree.nodes[child].action)
                take_action(&after, self.tree.nodes[child].action)
                self.follow(kinds, child, &after)
        return 0
