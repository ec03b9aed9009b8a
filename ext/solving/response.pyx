"""An exact best response to a strategy in heads-up fixed-limit hold'em, a board at a time.

Rows of hands are in the order of the hands that were given, with 0 for a blocked hand. Values are
the responder's, in chips, summed over the strategy's reach. Lines that it never takes are skipped.
"""
cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from threading import Lock

import numpy as np

from oddslib._ext.cards.evaluator cimport Cards, cards_of, read_cards
from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.solving.boards cimport hands_left, read_hands, sort_hands
from oddslib._ext.solving.kernels cimport (
    WALK_DEAL,
    WALK_FOLD,
    WALK_HANDS,
    WALK_MOST_LANES,
    WALK_NO_CARD,
    WALK_PATHS,
    WALK_RIVER,
    WALK_STREETS,
    WALK_TABLE_ROWS,
    Arena,
    read_build,
    walk_build,
    walk_bundle,
    walk_hand,
    walk_member,
    walk_node,
    walk_response,
    walk_tie,
)
from oddslib._ext.solving.strategy_reader cimport Kinds, StrategyReader, paths_of
from oddslib._ext.solving.tree cimport Tree


cdef enum:
    COMBOS = 1326
    TURN = 2
    RIVERS_AT_ONCE = 12

cdef float[WALK_PATHS] NO_PATHS


# One board of a street. A hand's `parent` is its place in a row.
cdef struct Street:
    int count
    walk_hand hands[WALK_HANDS]
    Kinds kinds
    # By the strategy's seat and the line: whether it is reached, and rows of hands at its root.
    uint8_t* reached
    float* reach
    float* values


# River lines of one shape, side by side.
cdef struct Block:
    int seat, used
    int lines[WALK_MOST_LANES]
    float* reach
    float* values


# A river card, with its hands sorted and bundled as walk/walk.h explains.
cdef struct River:
    int hand_count, bundle_count
    float chance
    Kinds kinds
    walk_hand hands[WALK_HANDS]
    walk_member members[WALK_HANDS]
    walk_bundle bundles[3 * WALK_HANDS]
    walk_tie ties[WALK_HANDS]


cdef void bundle_hands(River* river) noexcept nogil:
    cdef int[WALK_NO_CARD + 1] latest  # by card
    cdef walk_hand hand
    cdef walk_tie* tie = river.ties
    cdef int i, k, card, first_of_tie = 0, count = 0, kept = 0
    memset(latest, -1, sizeof(latest))
    memset(river.members, -1, sizeof(river.members))
    for i in range(river.hand_count):
        hand = river.hands[i]
        river.members[hand.parent].parent = hand.parent
        for k in range(3):
            card = hand.first if k == 0 else hand.second if k == 1 else WALK_NO_CARD
            if latest[card] < first_of_tie or river.bundles[latest[card]].kind != hand.same:
                river.bundles[count], latest[card] = walk_bundle(card, hand.same), count
                count += 1
            river.members[hand.parent].bundles[k] = latest[card]
        if i + 1 == river.hand_count or river.hands[i + 1].strength != hand.strength:
            tie[0], first_of_tie = walk_tie(i + 1, count), count
            tie += 1
    river.bundle_count = count
    for i in range(COMBOS):
        if river.members[i].parent == i:
            river.members[kept] = river.members[i]
            kept += 1


@cython.final
cdef class Responder:
    """`hands` lists all 1,326. Threads that share it take turns."""

    cdef Arena arena
    cdef StrategyReader reader
    cdef Tree tree
    cdef const walk_build* kernel
    cdef const walk_hand* all_hands
    cdef uint8_t board[5]
    cdef Street* streets
    cdef int* shapes  # by river line; equal for lines whose betting differs only in the pot
    cdef int shape_count, block_count, river_count
    cdef Block* blocks
    cdef River* rivers
    cdef float* block_rows
    cdef walk_response job
    cdef object lock

    def __cinit__(self, StrategyReader reader not None, const uint8_t[:, ::1] hands, build):
        cdef Street* here
        cdef int street, line, lines
        self.arena, self.reader, self.tree = Arena(), reader, reader.tree
        self.kernel, self.lock = read_build(build), Lock()
        if hands.shape[0] != COMBOS or hands.shape[1] != 2:
            raise ValueError("expected every hand")
        self.all_hands = read_hands(hands, 0, self.arena)
        self.streets = <Street*>self.arena.take(WALK_STREETS, sizeof(Street))
        for street in range(WALK_STREETS):
            here, lines = &self.streets[street], self.tree.lines[street]
            here.reached = <uint8_t*>self.arena.take(2, lines)
            here.reach = self.floats(2 * lines * COMBOS)
            here.values = self.floats(2 * lines * COMBOS)
        self.shapes, known = <int*>self.arena.take(lines, sizeof(int)), {}
        for line in range(lines):
            self.shapes[line] = known.setdefault(self.shape_of(line), len(known))
        self.shape_count = len(known)
        lines = 2 * (lines + self.shape_count * WALK_MOST_LANES)
        self.blocks = <Block*>self.arena.take(lines, sizeof(Block))
        self.block_rows = self.floats(2 * lines * WALK_HANDS)
        self.rivers = <River*>self.arena.take(RIVERS_AT_ONCE, sizeof(River))
        self.job.nodes = self.tree.nodes
        self.job.paths = <const float**>self.arena.take(COMBOS * WALK_MOST_LANES, sizeof(float*))
        self.job.table = self.floats(COMBOS * WALK_TABLE_ROWS * WALK_MOST_LANES)
        self.job.lanes = self.floats(4 * WALK_HANDS * WALK_MOST_LANES)

    cdef float* floats(self, size_t count) except NULL:
        return <float*>self.arena.take(count, sizeof(float))

    cdef tuple shape_of(self, int line):
        cdef const walk_node* nodes = self.tree.nodes
        cdef int i, end = self.tree.end_of_line(WALK_RIVER, line)
        return tuple([
            (nodes[i].kind, nodes[i].player, nodes[i].children, nodes[i].pot == nodes[i].matched)
            for i in range(self.tree.roots[WALK_RIVER][line], end)
        ])

    def preflop_reach(self):
        """By the strategy's seat, preflop node and hand: the chance that it plays that way."""
        cdef int seat, index, i
        reach = np.zeros((2, self.tree.first_node[1], COMBOS))
        cdef double[:, :, ::1] out = reach
        with self.lock:
            self.go_down(0)
            for seat in range(2):
                for index in range(self.tree.first_node[1]):
                    for i in range(COMBOS):
                        out[seat, index, i] = self.reach_of(0, seat, index, self.streets.hands[i])
        return reach

    def flop_values(self, flop, const float[:, :, ::1] later not None):
        """By seat, flop line and hand, given the values of the turn's lines."""
        if (later.shape[0], later.shape[1], later.shape[2]) != (2, self.tree.lines[TURN], COMBOS):
            raise ValueError("expected a value for each seat, line and hand")
        with self.lock:
            self.deal(flop, 1)
            return self.values_of(1, &later[0, 0, 0])

    def turn_values(self, board, rivers, const Py_ssize_t[::1] twins not None):
        """By seat, turn line and hand, on a board of four.

        `rivers` lists cards, each with how many it stands for. Hands with equal `twins` are then
        the same but for a change of suits.
        """
        cdef uint64_t used
        cdef float weight
        if twins.shape[0] != COMBOS or not 0 <= np.min(twins) <= np.max(twins) < COMBOS:
            raise ValueError("expected a twin for each hand")
        with self.lock:
            used = self.deal(board, TURN)
            with nogil:
                self.form_blocks()
            for card, weight in rivers:
                read_cards([card], &self.board[4], 1, &used)
                with nogil:
                    self.add_river(weight / 44)
            with nogil:
                self.score_rivers()
                self.empty_blocks(&twins[0])
            return self.values_of(TURN, self.streets[WALK_RIVER].values)

    cdef uint64_t deal(self, board, int street) except 0:
        """Go down to a board on the flop or turn, and return its mask."""
        cdef uint64_t used = 0
        cdef int each
        if read_cards(board, self.board, BOARD_SIZE[street], &used) != BOARD_SIZE[street]:
            raise ValueError(f"expected a board of {BOARD_SIZE[street]} cards")
        with nogil:
            for each in range(street + 1):
                self.go_down(each)
        return used

    cdef inline size_t row(self, int street, int seat, int line) noexcept nogil:
        return seat * self.tree.lines[street] + line

    cdef float reach_of(self, int street, int seat, int index, walk_hand hand) noexcept nogil:
        cdef const Street* here = &self.streets[street]
        cdef int line = self.tree.nodes[index].line, path = self.reader.path_of[seat][index]
        cdef float reach = here.reach[self.row(street, seat, line) * COMBOS + hand.parent]
        return reach * paths_of(&here.kinds, hand.same, seat, line)[path]

    cdef int go_down(self, int street) except -1 nogil:
        """Ask about a street before the river, and find the reach of the next one's lines."""
        cdef Street* here = &self.streets[street]
        cdef Street* below = here + 1
        cdef int seat, line, deal, i, lines = self.tree.lines[street]
        cdef size_t row
        cdef float* reach
        cdef bint reached
        cdef uint8_t[COMBOS] held
        cdef walk_hand hand
        here.count = hands_left(
            self.all_hands, COMBOS, cards_of(self.board, BOARD_SIZE[street]), here.hands
        )
        self.reader.sort_into_kinds(&here.kinds, street, self.board, here.hands, here.count)
        if not street:
            here.reached[0] = here.reached[1] = True
            for i in range(2 * COMBOS):
                here.reach[i] = 1
        for row in range(<size_t>(2 * lines)):
            if here.reached[row]:
                seat, line, reach = row // lines, row % lines, here.reach + row * COMBOS
                memset(held, 0, sizeof(held))
                for hand in here.hands[:here.count]:
                    held[hand.same] |= reach[hand.parent] > 0
                self.reader.ask(&here.kinds, held, seat, line)
        for seat in range(2):
            for line in range(self.tree.lines[street + 1]):
                deal = self.tree.nodes[self.tree.roots[street + 1][line]].parent
                row, reached = self.row(street + 1, seat, line), False
                if self.is_played(street, seat, deal):
                    reach = <float*>memset(below.reach + row * COMBOS, 0, COMBOS * sizeof(float))
                    for hand in here.hands[:here.count]:
                        reach[hand.parent] = self.reach_of(street, seat, deal, hand)
                        reached |= reach[hand.parent] > 0
                below.reached[row] = reached
        return 0

    cdef bint is_played(self, int street, int seat, int index) noexcept nogil:
        """False only if no hand reaches the node."""
        cdef const Street* here = &self.streets[street]
        cdef int kind, line = self.tree.nodes[index].line, path = self.reader.path_of[seat][index]
        if here.reached[self.row(street, seat, line)]:
            for kind in range(here.kinds.count):
                if paths_of(&here.kinds, kind, seat, line)[path] > 0:
                    return True
        return False

    cdef object values_of(self, int street, const float* later):
        values = np.zeros((2, self.tree.lines[street], COMBOS), np.float32)
        cdef float[:, :, ::1] out = values
        cdef int seat, line, root
        with nogil:
            for seat in range(2):
                for line in range(self.tree.lines[street]):
                    root = self.tree.roots[street][line]
                    self.score(street, seat, root, later, &out[seat, line, 0])
        return values

    cdef bint score(
        self, int street, int seat, int index, const float* later, float* out
    ) noexcept nogil:
        """Fills in a node's values. If they would all be 0, it may return false instead."""
        cdef const walk_node* node = &self.tree.nodes[index]
        cdef float[COMBOS] values
        cdef bint scored = False, own = node.player != seat
        cdef int child, i
        cdef size_t row
        if node.kind == WALK_DEAL:
            row = self.row(street + 1, seat, self.tree.nodes[node.first_child].line)
            if self.streets[street + 1].reached[row]:
                memcpy(out, later + row * COMBOS, sizeof(values))
            return self.streets[street + 1].reached[row]
        if not self.is_played(street, seat, index):
            return False
        if node.kind == WALK_FOLD:
            self.score_fold(street, seat, index, out)
            return True
        for child in range(node.first_child + node.children - 1, node.first_child - 1, -1):
            if own and self.tree.nodes[child].kind == WALK_FOLD and node.pot == node.matched:
                continue
            if not scored:
                scored = self.score(street, seat, child, later, out)
            elif self.score(street, seat, child, later, values):
                for i in range(COMBOS):
                    out[i] = max(out[i], values[i]) if own else out[i] + values[i]
        return scored

    cdef void score_fold(self, int street, int seat, int index, float* out) noexcept nogil:
        cdef Street* here = &self.streets[street]
        cdef const walk_node* node = &self.tree.nodes[index]
        cdef double stake = (0.5 if node.player == seat else -0.5) * node.matched, total = 0
        cdef double[52] by_card
        cdef walk_hand hand
        memset(by_card, 0, sizeof(by_card))
        memset(out, 0, COMBOS * sizeof(float))
        for hand in here.hands[:here.count]:
            out[hand.parent] = self.reach_of(street, seat, index, hand)
            total += out[hand.parent]
            by_card[hand.first] += out[hand.parent]
            by_card[hand.second] += out[hand.parent]
        for hand in here.hands[:here.count]:
            out[hand.parent] = stake * (
                total - by_card[hand.first] - by_card[hand.second] + out[hand.parent]
            )

    cdef void form_blocks(self) noexcept nogil:
        cdef const Street* river = &self.streets[WALK_RIVER]
        cdef int seat, shape, line, i, width = self.kernel.width
        cdef Block* block
        cdef size_t row
        self.block_count = self.river_count = 0
        for seat in range(2):
            for shape in range(self.shape_count):
                block = NULL
                for line in range(self.tree.lines[WALK_RIVER]):
                    row = self.row(WALK_RIVER, seat, line)
                    if self.shapes[line] != shape or not river.reached[row]:
                        continue
                    if block == NULL or block.used == width:
                        block = &self.blocks[self.block_count]
                        block.seat, block.used = seat, 0
                        block.reach = self.block_rows + self.block_count * 2 * width * WALK_HANDS
                        block.values = block.reach + width * WALK_HANDS
                        memset(block.reach, 0, 2 * width * WALK_HANDS * sizeof(float))
                        self.block_count += 1
                    for i in range(COMBOS):
                        block.reach[i * width + block.used] = river.reach[row * COMBOS + i]
                    block.lines[block.used] = line
                    block.used += 1

    cdef int add_river(self, float chance) except -1 nogil:
        if self.river_count == RIVERS_AT_ONCE or not self.reader.has_room(WALK_RIVER):
            self.score_rivers()
        cdef River* river = &self.rivers[self.river_count]
        cdef Cards cards = cards_of(self.board, 5)
        cdef walk_hand[WALK_HANDS] spare
        cdef int count = hands_left(self.all_hands, COMBOS, cards, river.hands)
        river.hand_count, river.chance = count, chance
        sort_hands(river.hands, count, cards, spare)
        self.reader.sort_into_kinds(&river.kinds, WALK_RIVER, self.board, river.hands, count)
        bundle_hands(river)
        self.river_count += 1
        return 0

    cdef int score_rivers(self) except -1 nogil:
        """The blocks are too many for the cache, so each meets several rivers while it is there."""
        cdef walk_response* job = &self.job
        cdef River* river
        cdef int block, index
        for block in range(self.block_count):
            for index in range(self.river_count):
                river = &self.rivers[index]
                job.hands, job.hand_count = river.hands, river.hand_count
                job.bundles, job.bundle_count = river.bundles, river.bundle_count
                job.members, job.ties = river.members, river.ties
                job.kinds, job.weight = river.kinds.count, river.chance
                self.plan_block(&self.blocks[block], &river.kinds)
                self.kernel.respond(job)
        self.river_count = 0
        return 0

    cdef int plan_block(self, const Block* block, const Kinds* kinds) except -1 nogil:
        cdef int kind, lane, line, width = self.kernel.width
        cdef const float* paths
        cdef uint8_t[COMBOS] held
        self.job.player, self.job.path_of = 1 - block.seat, self.reader.path_of[block.seat]
        self.job.reach, self.job.values = block.reach, block.values
        for lane in range(width):
            line = block.lines[min(lane, block.used - 1)]
            self.job.roots[lane] = self.tree.roots[WALK_RIVER][line]
        for lane in range(block.used):
            for kind in range(kinds.count):
                held[kind] = (
                    kinds.members[kind] > 1
                    or block.reach[kinds.example[kind].parent * width + lane] > 0
                )
            self.reader.ask(kinds, held, block.seat, block.lines[lane])
        for kind in range(kinds.count):
            for lane in range(width):
                paths = NO_PATHS
                if lane < block.used:
                    paths = paths_of(kinds, kind, block.seat, block.lines[lane])
                self.job.paths[kind * width + lane] = paths
        return 0

    cdef void empty_blocks(self, const Py_ssize_t* twins) noexcept nogil:
        """Twins share out their sums, as a card that stands for others has counted for all."""
        cdef float[COMBOS] sums, counts
        cdef int index, lane, i, width = self.kernel.width
        cdef const Block* block
        cdef float* out
        memset(counts, 0, sizeof(counts))
        for i in range(COMBOS):
            counts[twins[i]] += 1
        for index in range(self.block_count):
            block = &self.blocks[index]
            for lane in range(block.used):
                out = self.streets[WALK_RIVER].values
                out += self.row(WALK_RIVER, block.seat, block.lines[lane]) * COMBOS
                memset(sums, 0, sizeof(sums))
                for i in range(COMBOS):
                    sums[twins[i]] += block.values[i * width + lane]
                for i in range(COMBOS):
                    out[i] = sums[twins[i]] / counts[twins[i]]
