"""Passes over a spot's tree and boards. The work itself is in walk/passes.h."""
cimport cython
from libc.stdint cimport int32_t, int64_t

import numpy as np

from oddslib._ext.solving.boards cimport Boards
from oddslib._ext.solving.kernels cimport (
    WALK_DECISION,
    WALK_EVALUATE,
    WALK_FOLD,
    WALK_LANE_ROWS,
    WALK_PADDING,
    WALK_RESPOND,
    WALK_RIVER,
    WALK_SHOWDOWN,
    WALK_STREETS,
    WALK_TRAIN,
    Arena,
    read_build,
    start_schedule,
    walk_board,
    walk_game,
    walk_group,
    walk_lock,
    walk_node,
    walk_pass,
    walk_schedule,
    walk_scratch,
    work_on,
)
from oddslib._ext.solving.tree cimport Tree

TRAIN, EVALUATE, RESPOND = WALK_TRAIN, WALK_EVALUATE, WALK_RESPOND
# A group of river lines ends once its nodes times the hands pass this. It suits a cache of 512 kB.
cdef int GROUP_FLOATS = 28_000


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
    cdef int longest_row
    cdef readonly int64_t size  # of the regrets, and of the averages

    def __cinit__(self, Tree tree not None, Boards boards not None, locks):
        cdef walk_board* board
        cdef int index, player
        if not tree.complete or tree.start.round != boards.boards[0].street:
            raise ValueError("the tree does not suit the boards")
        self.arena, self.tree, self.board_owner = Arena(), tree, boards
        self.boards = <walk_board*>self.arena.copy(boards.boards, boards.size * sizeof(walk_board))
        self.game.boards, self.game.nodes = self.boards, tree.nodes
        self.game.payoff_scale = 0.5 / tree.start.pot
        self.longest_row = max(self.boards[0].padded[0], self.boards[0].padded[1])
        for player in range(2):
            for index in range(boards.size):
                board = &self.boards[index]
                board.offset[player] = self.size
                self.size += <int64_t>tree.edges[board.street][player] * board.padded[player]
        self.share_reach()
        self.form_groups()
        self.read_locks(tuple(locks))

    cdef int share_reach(self) except -1:
        """The walker's own actions do not change the opponent's reach."""
        cdef const walk_node* nodes = self.tree.nodes
        cdef int32_t* source
        cdef int player, index, above
        for player in range(2):
            source = <int32_t*>self.arena.take(self.tree.size, sizeof(int32_t))
            for index in range(1, self.tree.size):
                above = nodes[index].parent
                source[index] = source[above] if nodes[above].player == player else index
            self.game.reach_from[player] = source
        return 0

    cdef int form_groups(self) except -1:
        cdef Tree tree = self.tree
        cdef walk_group* group = <walk_group*>self.arena.take(
            tree.lines[WALK_RIVER] + WALK_STREETS, sizeof(walk_group)
        )
        cdef int32_t* terminals = <int32_t*>self.arena.take(tree.sequences, sizeof(int32_t))
        cdef int street, line, listed = 0
        cdef int64_t floats
        self.game.groups, self.game.terminals = group, terminals
        for street in range(WALK_STREETS):
            self.game.roots[street] = tree.roots[street]
            self.game.lines[street] = tree.lines[street]
            line = 0
            while line < tree.lines[street]:
                group.first_line, group.first_node = line, tree.roots[street][line]
                floats = 0
                while line < tree.lines[street] and (street < WALK_RIVER or floats < GROUP_FLOATS):
                    line += 1
                    group.end_line, group.end_node = line, tree.end_of_line(street, line - 1)
                    floats = <int64_t>(group.end_node - group.first_node) * self.longest_row
                self.game.rows_size[street] = max(self.game.rows_size[street], floats)
                group.first_fold = listed
                group.first_showdown = listed = self.list_nodes(group, WALK_FOLD, terminals, listed)
                listed = self.list_nodes(group, WALK_SHOWDOWN, terminals, listed)
                group.end_showdown = listed
                self.find_edges(group)
                group += 1
            self.game.first_group[street + 1] = group - self.game.groups
        return 0

    cdef void find_edges(self, walk_group* group) noexcept:
        cdef const walk_node* node
        cdef int index
        for index in range(group.first_node, group.end_node):
            node = &self.tree.nodes[index]
            if node.kind == WALK_DECISION:
                if not group.end_edge[node.player] or node.edge < group.first_edge[node.player]:
                    group.first_edge[node.player] = node.edge
                group.end_edge[node.player] = max(
                    group.end_edge[node.player], node.edge + node.children
                )

    cdef int list_nodes(self, const walk_group* group, int kind, int32_t* out, int count) noexcept:
        cdef int index
        for index in range(group.first_node, group.end_node):
            if self.tree.nodes[index].kind == kind:
                out[count] = index
                count += 1
        return count

    cdef int read_locks(self, tuple locks) except -1:
        cdef walk_lock* read = <walk_lock*>self.arena.take(len(locks), sizeof(walk_lock))
        cdef const walk_node* node
        cdef int index
        for index, (board, at, probabilities) in enumerate(locks):
            node = self.node_on(board, at)
            if node.kind != WALK_DECISION or len(probabilities) != node.children:
                raise ValueError("a lock needs a decision, and a row for each action")
            read[index] = walk_lock(
                board, at, self.padded_rows(self.arena, probabilities, board, node.player)
            )
        self.game.locks, self.game.lock_count = read, len(locks)
        return 0

    cdef const walk_node* node_on(self, int board, int node) except NULL:
        if not (0 <= board < self.board_owner.size and 0 <= node < self.tree.size):
            raise IndexError("there is no such board or node")
        if self.tree.nodes[node].street != self.boards[board].street:
            raise ValueError("the node is not on the board's street")
        return &self.tree.nodes[node]

    cdef float* padded_rows(self, Arena arena, rows, int board, int player) except NULL:
        cdef const float[:, :] given = np.asarray(rows, np.float32)
        cdef int row, i, length = self.boards[board].padded[player]
        cdef float* padded = <float*>arena.take(given.shape[0] * length, sizeof(float))
        if given.shape[1] != self.boards[board].count[player]:
            raise ValueError("expected a number for each hand")
        for row in range(given.shape[0]):
            for i in range(given.shape[1]):
                padded[row * length + i] = given[row, i]
        return padded

    def rows_at(self, stored, int board, int node):
        """A decision's part of the regrets or averages: a row of hands for each action."""
        cdef const walk_node* found = self.node_on(board, node)
        if found.kind != WALK_DECISION:
            raise ValueError("the node is not a decision")
        cdef int64_t length = self.boards[board].padded[found.player]
        cdef int64_t start = self.boards[board].offset[found.player] + found.edge * length
        rows = np.reshape(stored[start : start + found.children * length], (found.children, length))
        return rows[:, : self.boards[board].count[found.player]]


@cython.final
cdef class Walker:
    """Runs passes from one node, on up to `threads` threads. It may be used again and again.

    `reaches` has each player's reach at the node. `regrets` is None if no pass is to train.
    """

    cdef Game owner
    cdef Arena arena, pass_arena
    cdef walk_game game
    cdef walk_schedule schedule
    cdef walk_scratch* scratches
    cdef const float* reaches[2]
    cdef float[::1] regrets, averages
    cdef list outputs, idle
    cdef int board, node
    cdef readonly int threads, tasks_per_pass

    def __cinit__(
        self, Game game not None, float[::1] regrets, float[::1] averages not None,
        int board, int node, reaches, int threads, build,
    ):
        cdef int player, thread, street = game.node_on(board, node).street
        if averages.shape[0] != game.size or regrets is not None and regrets.shape[0] != game.size:
            raise ValueError("the regrets or averages have the wrong size")
        self.owner, self.arena, self.game = game, Arena(), game.game
        self.regrets, self.averages, self.board, self.node = regrets, averages, board, node
        self.game.averages = &averages[0]
        self.game.regrets = NULL if regrets is None else &regrets[0]
        for player in range(2):
            self.reaches[player] = game.padded_rows(self.arena, [reaches[player]], board, player)
        self.tasks_per_pass = max(game.boards[board].children, 1)
        self.threads = min(max(threads, 1), self.tasks_per_pass)
        self.idle = list(range(self.threads))
        self.scratches = <walk_scratch*>self.arena.take(self.threads + 1, sizeof(walk_scratch))
        for thread in range(self.threads):
            self.allocate(&self.scratches[thread], street + 1, WALK_STREETS)
        self.schedule.top = &self.scratches[self.threads]
        self.allocate(self.schedule.top, street, street + 1)
        self.schedule.build, self.schedule.game = read_build(build), &self.game
        self.schedule.tasks_per_pass = self.tasks_per_pass
        self.schedule.sums = self.floats(self.tasks_per_pass * self.sums_size(street))

    cdef float* floats(self, int64_t count) except NULL:
        return <float*>self.arena.take(count, sizeof(float))

    cdef int64_t sums_size(self, int street) noexcept:
        if street == WALK_RIVER:
            return 0
        return <int64_t>self.game.lines[street + 1] * self.owner.longest_row

    cdef int allocate(self, walk_scratch* scratch, int first_street, int end_street) except -1:
        cdef int street
        scratch.lanes = self.floats(WALK_LANE_ROWS * WALK_PADDING)
        for street in range(first_street, end_street):
            scratch.reach[street] = self.floats(self.game.rows_size[street])
            scratch.values[street] = self.floats(self.game.rows_size[street])
            scratch.sums[street] = self.floats(self.sums_size(street))
        return 0

    def start(self, passes):
        """Plan passes, each of (mode, player, keep_regret, keep_average).

        Returns an array for each that does not train, which is filled once `work` has done all
        the tasks: the walker's values at the node, and then after each action.
        """
        cdef const walk_node* node = &self.game.nodes[self.node]
        cdef const walk_board* board = &self.game.boards[self.board]
        cdef Arena arena = Arena()
        cdef float[:, ::1] values
        passes, outputs = tuple(passes), []
        cdef walk_pass* planned = <walk_pass*>arena.take(len(passes), sizeof(walk_pass))
        cdef walk_pass* one = planned
        for one.mode, one.player, one.keep_regret, one.keep_average in passes:
            if one.mode not in (WALK_TRAIN, WALK_EVALUATE, WALK_RESPOND) or one.player & ~1:
                raise ValueError("there is no such mode or player")
            if one.mode == WALK_TRAIN and self.regrets is None:
                raise ValueError("training needs regrets")
            one.board, one.node, one.reach = self.board, self.node, self.reaches[1 - one.player]
            if one.mode != WALK_TRAIN:
                rows = 1 + (node.children if node.kind == WALK_DECISION else 0)
                values = output = np.zeros((rows, max(board.padded[one.player], 1)), np.float32)
                one.values = &values[0, 0]
                outputs.append(output[:, : board.count[one.player]])
            one += 1
        if not passes or len(self.idle) < self.threads:
            raise ValueError("there are no passes, or earlier ones are still running")
        self.pass_arena, self.outputs = arena, outputs
        self.schedule.passes, self.schedule.pass_count = planned, len(passes)
        start_schedule(&self.schedule)
        return tuple(outputs)

    def work(self, int64_t limit):
        """Do tasks until `limit` have been taken since the start. Threads may call it at once."""
        cdef int thread = self.idle.pop()
        limit = min(limit, <int64_t>self.schedule.pass_count * self.tasks_per_pass)
        with nogil:
            work_on(&self.schedule, &self.scratches[thread], limit)
        self.idle.append(thread)
