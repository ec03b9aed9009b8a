"""Passes over a spot's tree and boards. The work itself is in walk/passes.h."""
cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np

from oddslib._ext.engine.betting cimport Betting
from oddslib._ext.solving.boards cimport Boards
from oddslib._ext.solving.kernels cimport (
    WALK_DECISION,
    WALK_EVALUATE,
    WALK_FOLD,
    WALK_RESPOND,
    WALK_RIVER,
    WALK_SHOWDOWN,
    WALK_SLOT,
    WALK_STREETS,
    WALK_STRIP,
    WALK_TRAIN,
    WALK_TRIO_SUMS,
    Arena,
    in_strips,
    read_build,
    start_schedule,
    walk_board,
    walk_game,
    walk_group,
    walk_lock,
    walk_node,
    walk_pass,
    walk_plan,
    walk_schedule,
    walk_scratch,
    walk_step,
    work_on,
)
from oddslib._ext.solving.tree cimport Tree

TRAIN, EVALUATE, RESPOND = WALK_TRAIN, WALK_EVALUATE, WALK_RESPOND
# A group of river lines has about this many nodes, which suits a first cache of 32 or 48 kB.
cdef int GROUP_NODES = 200
# A river is so little work that a task has a few, which leaves fewer sums to add up.
cdef int RIVERS_IN_A_TASK = 3


cdef inline int slot_of(const walk_group* group, int node) noexcept:
    return (node - group.first_node + 1) * WALK_SLOT


cdef inline int node_in(const walk_group* group, int slot) noexcept:
    return group.first_node + slot // WALK_SLOT - 1


@cython.final
cdef class Game:
    """A tree on some boards, with payoffs in units of the first pot.

    Each lock is a board, a node, and the probabilities of its actions by hand: a row for each
    action, with -1 for a hand that stays free.
    """

    cdef Arena arena
    cdef Tree tree
    cdef walk_game game
    cdef walk_board* boards
    cdef Boards board_owner
    cdef int longest_row, most_nodes
    cdef int most_leaves[WALK_STREETS]
    cdef readonly int64_t size  # of the regrets, and of the averages

    def __cinit__(self, Tree tree not None, Boards boards not None, locks):
        cdef walk_board* board
        cdef int index, player
        if not tree.complete or tree.start.round != boards.boards[0].street:
            raise ValueError("the tree does not suit the boards")
        self.arena, self.tree, self.board_owner = Arena(), tree, boards
        self.boards = <walk_board*>self.arena.copy(boards.boards, boards.size * sizeof(walk_board))
        self.game.boards, self.game.nodes = self.boards, tree.nodes
        self.longest_row = max(self.boards[0].padded[0], self.boards[0].padded[1]) + 1
        for player in range(2):
            for index in range(boards.size):
                board = &self.boards[index]
                board.offset[player] = self.size
                self.size += <int64_t>tree.edges[board.street][player] * board.padded[player]
        self.form_groups()
        self.read_locks(tuple(locks))

    cdef int32_t* integers(self, int count) except NULL:
        return <int32_t*>self.arena.take(count, sizeof(int32_t))

    cdef int form_groups(self) except -1:
        cdef Tree tree = self.tree
        cdef walk_group* groups = <walk_group*>self.arena.take(
            tree.lines[WALK_RIVER] + WALK_STREETS, sizeof(walk_group)
        )
        cdef walk_group* group = groups
        cdef int street, line, k, lanes, left, wanted, player
        self.game.groups = groups
        for street in range(WALK_STREETS):
            line = lanes = 0
            while line < tree.lines[street]:
                group.first_node, group.first_root = tree.roots[street][line], lanes
                left = tree.first_node[street + 1] - group.first_node
                wanted = left // max(left // GROUP_NODES if street == WALK_RIVER else 1, 1)
                while group.nodes < wanted:
                    group.nodes = tree.end_of_line(street, line) - group.first_node
                    group.lines += 1
                    line += 1
                group.roots = self.integers(in_strips(group.lines))
                for k in range(group.lines):
                    group.roots[k] = slot_of(group, tree.roots[street][line - group.lines + k])
                lanes += in_strips(group.lines)
                group.to_next = 1
                if line == tree.lines[street]:
                    group.to_next = groups + self.game.first_group[street] - group
                group += 1
            self.game.first_group[street + 1] = group - groups
        for street in range(WALK_STREETS):
            for k in range(self.game.first_group[street], self.game.first_group[street + 1]):
                self.list_leaves(&groups[k], street)
                self.find_edges(&groups[k])
                for player in range(2):
                    self.plan_steps(&groups[k], player)
                    self.plan_leaves(&groups[k], player)
                lanes = in_strips(groups[k].leaves) + WALK_STRIP
                self.most_leaves[street] = max(self.most_leaves[street], lanes)
                self.most_nodes = max(self.most_nodes, groups[k].nodes)
        return 0

    cdef list slots_of(self, const walk_group* group, int kind):
        return [
            slot_of(group, index)
            for index in range(group.first_node, group.first_node + group.nodes)
            if self.tree.nodes[index].kind == kind
        ]

    cdef int list_leaves(self, walk_group* group, int street) except -1:
        cdef const walk_group* below
        cdef int k, lane
        slots = self.slots_of(group, WALK_SHOWDOWN)
        group.showdowns = len(slots)
        slots += self.slots_of(group, WALK_FOLD)
        group.terminals = group.first_deal = group.leaves = len(slots)
        slots += [0] * (in_strips(len(slots)) - len(slots))
        if street < WALK_RIVER:
            group.first_deal = len(slots)
            for k in range(self.game.first_group[street + 1], self.game.first_group[street + 2]):
                below = &self.game.groups[k]
                for lane in range(below.lines):
                    root = self.tree.nodes[node_in(below, below.roots[lane])]
                    slots.append(slot_of(group, root.parent))
                slots += [0] * (in_strips(len(slots)) - len(slots))
            group.leaves = len(slots)
        group.leaf_slots = self.integers(len(slots))
        for k in range(len(slots)):
            group.leaf_slots[k] = slots[k]
        return 0

    cdef int plan_steps(self, walk_group* group, int player) except -1:
        cdef const walk_node* node
        cdef walk_plan* plan = &group.plans[player]
        cdef walk_step step
        cdef int k, above
        cdef int32_t* depths = self.integers(group.nodes + 1)
        plan.reach_of, decisions = self.integers(group.nodes + 1), []
        for k in range(1, group.nodes + 1):
            node, plan.reach_of[k] = &self.tree.nodes[group.first_node + k - 1], k * WALK_SLOT
            if node.parent >= group.first_node:
                above = node.parent - group.first_node + 1
                depths[k] = depths[above] + 1
                # The walker's own actions do not change the opponent's reach.
                if self.tree.nodes[node.parent].player == player:
                    plan.reach_of[k] = plan.reach_of[above]
            if node.kind == WALK_DECISION:
                decisions.append((depths[k], node.children, k * WALK_SLOT))
        plan.down = <walk_step*>self.arena.take(len(decisions), sizeof(walk_step))
        plan.up = <walk_step*>self.arena.take(len(decisions), sizeof(walk_step))
        # Steps of one depth do not wait for each other, so the processor can overlap them.
        for _, step.actions, step.slot in sorted(decisions):
            node = &self.tree.nodes[node_in(group, step.slot)]
            step.reach = plan.reach_of[step.slot // WALK_SLOT]
            step.first_child = slot_of(group, node.first_child)
            step.edge = (node.edge - group.first_edge[node.player]) * WALK_STRIP
            if node.player != player:
                plan.down[plan.down_count], step.edge = step, -1
                plan.down_count += 1
            plan.up_count += 1
            plan.up[len(decisions) - plan.up_count] = step
        return 0

    cdef int plan_leaves(self, walk_group* group, int player) except -1:
        cdef const walk_node* node
        cdef const Betting* start = &self.tree.start
        cdef walk_plan* plan = &group.plans[player]
        cdef int lane, lanes = in_strips(group.leaves)
        cdef double half, rake
        plan.leaf_reach = self.integers(lanes)
        plan.staked = <float*>self.arena.take(lanes, sizeof(float))
        plan.certain = <float*>self.arena.take(lanes, sizeof(float))
        for lane in range(lanes):
            plan.leaf_reach[lane] = plan.reach_of[group.leaf_slots[lane] // WALK_SLOT]
        for lane in range(group.terminals):
            node = &self.tree.nodes[node_in(group, group.leaf_slots[lane])]
            half = 0.5 * node.matched / start.pot
            rake = min(start.stakes.rake * node.matched, <double>start.stakes.rake_cap) / start.pot
            if node.kind == WALK_SHOWDOWN:
                plan.staked[lane], plan.certain[lane] = half - rake / 2, -rake / 2
            else:
                plan.certain[lane] = -half if node.player == player else half - rake
        return 0

    cdef void find_edges(self, walk_group* group) noexcept:
        cdef const walk_node* node
        cdef int index
        for index in range(group.first_node, group.first_node + group.nodes):
            node = &self.tree.nodes[index]
            if node.kind == WALK_DECISION:
                if not group.edges[node.player] or node.edge < group.first_edge[node.player]:
                    group.first_edge[node.player] = node.edge
                group.edges[node.player] += node.children

    cdef int read_locks(self, tuple locks) except -1:
        cdef walk_lock* read = <walk_lock*>self.arena.take(len(locks), sizeof(walk_lock))
        cdef const walk_node* node
        cdef int index
        for index, (board, at, probabilities) in enumerate(locks):
            node = self.node_on(board, at)
            if node.kind != WALK_DECISION:
                raise ValueError("a lock is not at a decision")
            size = node.children * self.boards[board].padded[node.player]
            read[index].board, read[index].node = board, at
            read[index].probabilities = <float*>self.arena.take(size, sizeof(float))
            read[index].bonus = <float*>self.arena.take(size, sizeof(float))
            self.pad(read[index].probabilities, probabilities, node.children, board, node.player)
        self.game.locks, self.game.lock_count = read, len(locks)
        return 0

    def set_bonus(self, int lock, rows):
        """What training adds to the value of each action at a lock, by hand."""
        if not 0 <= lock < self.game.lock_count:
            raise IndexError("there is no such lock")
        cdef const walk_lock* found = &self.game.locks[lock]
        cdef const walk_node* node = &self.tree.nodes[found.node]
        self.pad(found.bonus, rows, node.children, found.board, node.player)

    cdef const walk_node* node_on(self, int board, int node) except NULL:
        if not (0 <= board < self.board_owner.size and 0 <= node < self.tree.size):
            raise IndexError("there is no such board or node")
        if self.tree.nodes[node].street != self.boards[board].street:
            raise ValueError("the node is not on the board's street")
        return &self.tree.nodes[node]

    cdef int pad(self, float* padded, rows, int count, int board, int player) except -1:
        cdef const float[:, :] given = np.asarray(rows, np.float32)
        cdef Py_ssize_t row, i, length = self.boards[board].padded[player]
        if given.shape[0] != count or given.shape[1] != self.boards[board].count[player]:
            raise ValueError("expected a number for each action and hand")
        for row in range(count):
            for i in range(given.shape[1]):
                padded[row * length + i] = given[row, i]
        return 0

    def places(self, int index, int player, int first_edge, int end_edge):
        """Where some of a player's edges are stored on a board: a row of hands for each."""
        if not (0 <= index < self.board_owner.size and 0 <= player < 2):
            raise IndexError("there is no such board or player")
        if not 0 <= first_edge <= end_edge <= self.tree.edges[self.boards[index].street][player]:
            raise IndexError("there are no such edges")
        cdef const walk_board* board = &self.boards[index]
        cdef const walk_group* group = &self.game.groups[self.game.first_group[board.street]]
        cdef int64_t edge, i, start
        places = np.empty((end_edge - first_edge, board.count[player]), np.int64)
        cdef int64_t[:, ::1] out = places
        for edge in range(first_edge, end_edge):
            while group.first_edge[player] + group.edges[player] <= edge:
                group += 1
            start = board.offset[player] + <int64_t>group.first_edge[player] * board.padded[player]
            start += (edge - group.first_edge[player]) * WALK_STRIP
            for i in range(board.count[player]):
                out[edge - first_edge, i] = (
                    start + i // WALK_STRIP * WALK_STRIP * group.edges[player] + i % WALK_STRIP
                )
        return places


@cython.final
cdef class Walker:
    """Runs passes from one node, on up to `threads` threads. It may be used again and again.

    `regrets` and `averages` have floats of 16 or 32 bits. `regrets` is None if no pass is to train.
    """

    cdef Game owner
    cdef Arena arena, pass_arena
    cdef walk_game game
    cdef walk_schedule schedule
    cdef walk_scratch* scratches
    cdef list stored, outputs, idle
    cdef int board, node
    cdef readonly int threads, tasks_per_pass

    def __cinit__(
        self, Game game not None, regrets, averages, int board, int node, int threads, build
    ):
        cdef int thread, street = game.node_on(board, node).street
        cdef int cards = game.boards[board].children
        self.owner, self.arena, self.game, self.stored = game, Arena(), game.game, []
        self.board, self.node = board, node
        self.game.bytes = np.asarray(averages).itemsize
        self.game.averages = self.hold(averages)
        self.game.regrets = NULL if regrets is None else self.hold(regrets)
        self.tasks_per_pass = max(cards // (RIVERS_IN_A_TASK if street + 1 == WALK_RIVER else 1), 1)
        self.threads = min(max(threads, 1), self.tasks_per_pass)
        self.idle = list(range(self.threads))
        self.scratches = <walk_scratch*>self.arena.take(self.threads + 1, sizeof(walk_scratch))
        for thread in range(self.threads if cards else 0):
            self.allocate(&self.scratches[thread], street + 1, WALK_STREETS)
        self.schedule.top = &self.scratches[self.threads]
        self.allocate(self.schedule.top, street, street + 1)
        self.schedule.build, self.schedule.game = read_build(build), &self.game
        self.schedule.tasks_per_pass = self.tasks_per_pass
        cdef const walk_group* group = &self.game.groups[self.game.first_group[street]]
        self.schedule.sums = self.floats(
            <int64_t>self.tasks_per_pass * (group.leaves - group.first_deal) * game.longest_row
        )

    cdef char* hold(self, stored) except NULL:
        stored = np.asarray(stored)
        if stored.dtype not in (np.float16, np.float32) or stored.itemsize != self.game.bytes:
            raise ValueError("expected floats of 16 or 32 bits")
        if stored.shape != (self.owner.size,) or not stored.size:
            raise ValueError("the regrets or averages have the wrong size")
        cdef uint8_t[::1] view = stored.view(np.uint8)
        self.stored.append(view)
        return <char*>&view[0]

    cdef float* floats(self, int64_t count) except NULL:
        return <float*>self.arena.take(count, sizeof(float))

    cdef int allocate(self, walk_scratch* scratch, int first_street, int end_street) except -1:
        cdef int street
        cdef int64_t row = self.owner.longest_row
        scratch.slots = self.floats((self.owner.most_nodes + 1) * WALK_STRIP)
        if self.owner.boards.trios:
            scratch.trio_sums = self.floats(<int64_t>max(self.owner.most_leaves) * WALK_TRIO_SUMS)
        if first_street < WALK_RIVER:
            scratch.sums = self.floats(self.owner.most_leaves[WALK_RIVER - 1] * row)
        for street in range(first_street, end_street):
            scratch.reach[street] = self.floats(self.owner.most_leaves[street] * row)
            scratch.values[street] = self.floats(self.owner.most_leaves[street] * row)
        return 0

    def start(self, passes, reaches, bint whole_street=False):
        """Plan passes, each of a mode, a player and the fields of `walk_discounts`.

        `reaches` has each player's reach at the node. Returns an array for each player, which their
        last pass fills once `work` has done all the tasks: their values at the node, and then after
        each action. With `whole_street`, which is for the root, each node of its street has a row.
        """
        cdef const walk_node* node = &self.game.nodes[self.node]
        cdef const walk_board* board = &self.game.boards[self.board]
        cdef Arena arena = Arena()
        cdef float[:, :, ::1] values
        cdef float* reach[2]
        cdef int player, rows = 1 + (node.children if node.kind == WALK_DECISION else 0)
        if whole_street:
            if self.node:
                raise ValueError("a whole street starts at the root")
            rows = self.game.groups[self.game.first_group[node.street]].nodes
        for player in range(2):
            reach[player] = <float*>arena.take(board.padded[player], sizeof(float))
            self.owner.pad(reach[player], [reaches[player]], 1, self.board, player)
        passes = tuple(passes)
        cdef walk_pass* planned = <walk_pass*>arena.take(len(passes), sizeof(walk_pass))
        cdef walk_pass* one = planned
        values = output = np.zeros((2, rows, self.owner.longest_row), np.float32)
        for one.mode, one.player, discounts in passes:
            if one.mode not in (WALK_TRAIN, WALK_EVALUATE, WALK_RESPOND) or one.player & ~1:
                raise ValueError("there is no such mode or player")
            if one.mode == WALK_TRAIN:
                if not self.game.regrets:
                    raise ValueError("training needs regrets")
                (
                    one.discounts.old_regret, one.discounts.old_average,
                    one.discounts.new_average, one.discounts.unreached,
                ) = discounts
            one.board, one.node, one.reach = self.board, self.node, reach[1 - one.player]
            one.values, one.others = &values[one.player, 0, 0], rows - 1
            one.first_other = 1 if whole_street else node.first_child
            one += 1
        if not passes or len(self.idle) < self.threads:
            raise ValueError("there are no passes, or earlier ones are still running")
        self.pass_arena, self.outputs = arena, [
            output[player].ravel()[: rows * board.padded[player]]
            .reshape(rows, board.padded[player])[:, : board.count[player]]
            for player in range(2)
        ]
        self.schedule.passes, self.schedule.pass_count = planned, len(passes)
        start_schedule(&self.schedule)
        return tuple(self.outputs)

    def work(self, int64_t limit):
        """Do tasks until `limit` have been taken since the start. Threads may call it at once."""
        cdef int thread = self.idle.pop()
        limit = min(limit, <int64_t>self.schedule.pass_count * self.tasks_per_pass)
        with nogil:
            work_on(&self.schedule, &self.scratches[thread], limit)
        self.idle.append(thread)
