"""The betting tree, built by copying the betting engine's state."""
cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from oddslib._ext.engine.betting cimport (
    CALL,
    FOLD,
    Betting,
    Stakes,
    check_chips,
    next_round,
    open_round,
    post_ante,
    post_blind,
    raise_range,
    read_stakes,
    several,
    start_betting,
    take_action,
    to_call,
)
from oddslib._ext.engine.hand cimport Setup, read_setup
from oddslib._ext.engine.history cimport History, record_action
from oddslib._ext.solving.kernels cimport (
    WALK_DEAL,
    WALK_DECISION,
    WALK_FOLD,
    WALK_RIVER,
    WALK_SHOWDOWN,
    WALK_STREETS,
    Arena,
    walk_node,
)


cdef enum:
    NODE_LIMIT = 2_000_000
    DEPTH_LIMIT = 200

MOST_NODES, MOST_ACTIONS, MOST_BET_SIZES = NODE_LIMIT, DEPTH_LIMIT, MOST_SIZES
DECISION, FOLDED, SHOWDOWN, DEAL = WALK_DECISION, WALK_FOLD, WALK_SHOWDOWN, WALK_DEAL


@cython.final
cdef class Tree:
    """Made by `tree_after_flop` or `tree_of_hand`."""

    def __init__(self):
        raise TypeError("trees are made by tree_after_flop and tree_of_hand")

    def node(self, int index):
        """A node's fields, as a dict."""
        if not (self.complete and 0 <= index < self.size):
            raise IndexError("there is no such node")
        return self.nodes[index]

    @property
    def edge_counts(self):
        """For each street, how many actions each player has in all."""
        return [(self.edges[street][0], self.edges[street][1]) for street in range(WALK_STREETS)]

    cdef bint grow_all(self) noexcept nogil:
        """Without `nodes`, this only counts."""
        cdef walk_node root
        memset(&root, 0, sizeof(root))
        memset(self.node_count, 0, sizeof(self.node_count))
        memset(self.lines, 0, sizeof(self.lines))
        memset(self.edges, 0, sizeof(self.edges))
        self.size = self.sequences = 0
        self.lines[self.start.round], root.parent = 1, -1
        return self.grow(&self.start, self.allot(self.start.round, 1), root, 0)

    cdef int allot(self, int street, int count) noexcept nogil:
        self.size += count
        self.node_count[street] += count
        return self.first_node[street] + self.node_count[street] - count

    cdef int list_actions(self, const Betting* b, int64_t* actions) noexcept nogil:
        cdef const Sizes* sizes = &self.sizes[b.round][b.price > 0]
        cdef int64_t least, most, amount
        cdef int i, count = to_call(b) > 0 or self.free_folds
        cdef double added
        actions[0] = FOLD
        actions[count] = CALL
        count += 1
        if raise_range(b, &least, &most):
            for i in range(sizes.count):
                added = min(sizes.pots[i] * (b.pot + to_call(b)) + 0.5, <double>most)
                amount = min(max(b.price + <int64_t>added, least), most)
                if amount > actions[count - 1]:
                    actions[count] = amount
                    count += 1
        return count

    cdef bint grow(self, const Betting* b, int index, walk_node node, int depth) noexcept nogil:
        """`node` comes with its parent, action and line. Returns false past the limits."""
        cdef int64_t[MOST_SIZES + 2] actions
        cdef Betting after
        cdef walk_node child = node
        cdef int i
        if self.size > NODE_LIMIT or depth > DEPTH_LIMIT:
            return False
        node.street, node.player, node.pot = b.round, b.to_act, b.pot
        node.matched = b.pot - max(b.bet[0] - b.bet[1], b.bet[1] - b.bet[0])
        node.first_child = node.children = node.edge = 0
        if b.to_act >= 0:
            node.kind, node.children = WALK_DECISION, self.list_actions(b, actions)
            node.first_child = self.allot(b.round, node.children)
            node.edge = self.edges[b.round][b.to_act]
            self.edges[b.round][b.to_act] += node.children
        elif not several(b.live):
            node.kind, node.player = WALK_FOLD, b.live & 1
        elif b.round == WALK_RIVER:
            node.kind = WALK_SHOWDOWN
        else:
            node.kind, node.children, node.first_child = WALK_DEAL, 1, self.allot(b.round + 1, 1)
            child.line, actions[0] = self.lines[b.round + 1], CALL
            self.lines[b.round + 1] += 1
            if self.nodes:
                self.roots[b.round + 1][child.line] = node.first_child
        self.sequences += not node.children
        if self.nodes:
            self.nodes[index] = node
        for i in range(node.children):
            after, child.parent, child.action = b[0], index, actions[i]
            if node.kind == WALK_DEAL:
                next_round(&after)
            else:
                take_action(&after, actions[i])
            if not self.grow(&after, node.first_child + i, child, depth + 1):
                return False
        return True

    cdef int end_of_line(self, int street, int line) noexcept nogil:
        if line + 1 < self.lines[street]:
            return self.roots[street][line + 1]
        return self.first_node[street + 1]

    cdef int replay(self, int index, Betting* b, History* history) except -1 nogil:
        cdef const walk_node* node = &self.nodes[index]
        if node.parent < 0:
            b[0] = self.start
            return 0
        self.replay(node.parent, b, history)
        if self.nodes[node.parent].kind == WALK_DEAL:
            next_round(b)
        else:
            record_action(history, b, node.action)
            take_action(b, node.action)
        return 0


cdef Tree built(Tree tree):
    cdef int street
    tree.arena = Arena()
    if tree.grow_all():
        tree.nodes = <walk_node*>tree.arena.take(tree.size, sizeof(walk_node))
        for street in range(WALK_STREETS):
            tree.first_node[street + 1] = tree.first_node[street] + tree.node_count[street]
            tree.roots[street] = <int32_t*>tree.arena.take(tree.lines[street], sizeof(int32_t))
        tree.complete = tree.grow_all()
    return tree


cdef Sizes read_sizes(object given) except *:
    cdef Sizes sizes
    if len(given) > MOST_SIZES or not all([size > 0 for size in given]):
        raise ValueError("expected a few sizes above 0")
    sizes.count = 0
    for size in sorted(given):
        sizes.pots[sizes.count] = size
        sizes.count += 1
    return sizes


def tree_after_flop(stakes, int street, pot, stack, bets, raises):
    """`bets` and `raises` have a list of multiples of the pot for the flop, turn and river."""
    cdef Tree tree = Tree.__new__(Tree)
    cdef Stakes read = read_stakes(stakes)
    cdef int64_t[2] stacks = [check_chips(stack), check_chips(stack)]
    cdef int later
    if not (1 <= street <= WALK_RIVER and stacks[0] and check_chips(pot)):
        raise ValueError("the street, the pot or the stack is out of range")
    for later in range(1, WALK_STREETS):
        tree.sizes[later][0] = read_sizes(bets[later - 1])
        tree.sizes[later][1] = read_sizes(raises[later - 1])
    start_betting(&tree.start, &read, 2, stacks, pot)
    tree.start.round = street - 1
    next_round(&tree.start)
    return built(tree)


def tree_of_hand(setup, stack):
    """A whole hand with the least bets, which in fixed limit are all. A check may be a fold."""
    cdef Tree tree = Tree.__new__(Tree)
    cdef Setup read = read_setup(setup)
    cdef int64_t[2] stacks = [check_chips(stack), check_chips(stack)]
    cdef int seat, street
    if read.seats != 2 or not stacks[0]:
        raise ValueError("expected two seats with chips")
    tree.free_folds = True
    for street in range(WALK_STREETS):
        tree.sizes[street][0].count = tree.sizes[street][1].count = 1
    start_betting(&tree.start, &read.stakes, 2, stacks, 0)
    for seat in range(2):
        post_ante(&tree.start, seat, read.antes[seat], read.dead_antes)
        post_blind(&tree.start, seat, read.blinds[seat])
    open_round(&tree.start, read.first_to_act)
    return built(tree)
