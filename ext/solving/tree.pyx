"""The betting tree, built by copying the betting engine's state."""
cimport cython
from libc.math cimport INFINITY, pow
from libc.stdint cimport uint64_t
from libc.string cimport memset

from oddslib._ext.cards.evaluator cimport lowest_bit, popcount, read_cards
from oddslib._ext.engine.betting cimport (
    CALL,
    FOLD,
    Stakes,
    check_chips,
    next_round,
    raise_range,
    read_stakes,
    several,
    start_betting,
    take_action,
    to_call,
)
from oddslib._ext.engine.games cimport BOARD_SIZE, read_game
from oddslib._ext.engine.hand cimport Setup, post_forced_bets, read_setup
from oddslib._ext.engine.history cimport HistoryBuffer, record_action
from oddslib._ext.engine.strategy cimport View
from oddslib._ext.montecarlo.rng cimport Rng
from oddslib._ext.solving.kernels cimport (
    WALK_DEAL,
    WALK_DECISION,
    WALK_FOLD,
    WALK_RIVER,
    WALK_SHOWDOWN,
)
from oddslib._ext.strategies.seat_view cimport SeatView, snapshot


cdef enum:
    NODE_LIMIT = 2_000_000
    DEPTH_LIMIT = 200

MOST_NODES, MOST_ACTIONS, MOST_BET_SIZES = NODE_LIMIT, DEPTH_LIMIT, MOST_SIZES
DECISION, FOLDED, SHOWDOWN, DEAL = WALK_DECISION, WALK_FOLD, WALK_SHOWDOWN, WALK_DEAL
cdef tuple UNITS = ("pot", "x", "geometric", "normal")


cdef SeatView view_of(const Betting* b, HistoryBuffer recorded, board=(), hand=()):
    """As in hold'em, for the seat to act if there is one."""
    cdef uint64_t used = 0
    cdef View view
    cdef Rng rng
    memset(&view, 0, sizeof(view))
    memset(&rng, 0, sizeof(rng))
    view.board_size = read_cards(board, view.board, 5, &used)
    view.card_count = read_cards(hand, view.cards, 2, &used)
    view.betting, view.history, view.rng = b, &recorded.history, &rng
    view.game, view.seat = read_game("holdem"), max(b.to_act, 0)
    return snapshot(&view, b.to_act >= 0)


def street_start(stakes, int street, pot, stack):
    """Two equal stacks at the start of the flop, turn or river, with no cards."""
    cdef Betting b
    cdef Stakes read = read_stakes(stakes)
    cdef int64_t[2] stacks = [check_chips(stack), check_chips(stack)]
    if not (1 <= street <= WALK_RIVER and stacks[0] and check_chips(pot)):
        raise ValueError("the street, the pot or the stack is out of range")
    start_betting(&b, &read, 2, stacks, pot)
    b.round = street - 1
    next_round(&b)
    return view_of(&b, HistoryBuffer())


cdef Menu read_menu(object given) except *:
    cdef Menu menu
    menu.count = 0
    for size, unit in given:
        if menu.count == MOST_SIZES or not size >= 0:
            raise ValueError("expected a few sizes, none below 0")
        menu.sizes[menu.count], menu.units[menu.count] = size, <Unit><int>UNITS.index(unit)
        menu.count += 1
    return menu


cdef double size_in_chips(
    const Betting* b, Unit unit, double size, int64_t all_in
) noexcept nogil:
    """What it adds to the price."""
    cdef double pot = b.pot + to_call(b)
    if unit == TIMES:
        return size * b.price - b.price
    if unit == GEOMETRIC:
        size = (pow(1 + 2 * (all_in - b.price) / pot, 1.0 / (WALK_STREETS - b.round)) - 1) / 2
    if unit == NORMAL and 2 * (to_call(b) + size * pot) > all_in - b.bet[b.to_act]:
        return INFINITY
    return size * pot


cdef int insert_amount(int64_t* actions, int count, int64_t amount) noexcept nogil:
    """Keeps the actions in order and distinct, and returns their new number."""
    cdef int i, at = count
    while actions[at - 1] > amount:
        at -= 1
    if actions[at - 1] == amount:
        return count
    for i in range(count, at, -1):
        actions[i] = actions[i - 1]
    actions[at] = amount
    return count + 1


@cython.final
cdef class Tree:
    """The rest of a hand in which two seats are left, from the betting that `start` shows.

    `menus` has a list of (size, unit) by street, player and occasion: see tree.pxd. A round has at
    most `max_raises` raises. A size that takes `all_in_at` of the chips that can still be bet, or
    more, is all-in. `included` is a line of actions from the start, each of which is in the tree
    at its own place, whatever the menus say. `first` replaces the menu at the start with exact
    amounts. With `free_folds`, one who can check may fold.
    """

    def __cinit__(
        self, SeatView start not None, menus, int max_raises=DEPTH_LIMIT, double all_in_at=1,
        included=(), first=None, bint free_folds=False,
    ):
        cdef const Betting* b = &start.betting
        cdef int street, player, occasion, seat, i
        cdef int64_t most
        if popcount(b.live) != 2:
            raise ValueError("expected two seats to be left")
        self.arena, self.start, self.free_folds = Arena(), b[0], free_folds
        self.max_raises, self.all_in_at, self.start.action_count = max_raises, all_in_at, 0
        self.scale, self.raked = b.stakes.scale, b.stakes.rake > 0 and b.stakes.rake_cap > 0
        self.first.count = -1
        if first is not None:
            self.first = read_menu([(check_chips(amount), "pot") for amount in first])
        self.seats = [lowest_bit(b.live), lowest_bit(b.live & (b.live - 1))]
        most, self.dead = min([b.paid[seat] + b.stack[seat] for seat in self.seats]), b.dead
        for seat in range(b.seats):
            self.dead += 0 if b.live >> seat & 1 else min(b.paid[seat], most)
        for street in range(b.round, WALK_STREETS):
            for player in range(2):
                for occasion in range(<int>OCCASIONS):
                    self.menus[street][player][occasion] = read_menu(
                        menus[street][player][occasion]
                    )
        included = tuple(included)
        self.included = <int64_t*>self.arena.take(len(included), sizeof(int64_t))
        self.included_count = len(included)
        for i in range(self.included_count):
            self.included[i] = included[i]
        if self.grow_all():
            self.nodes = <walk_node*>self.arena.take(self.size, sizeof(walk_node))
            for street in range(WALK_STREETS):
                self.first_node[street + 1] = self.first_node[street] + self.node_count[street]
                self.roots[street] = <int32_t*>self.arena.take(self.lines[street], sizeof(int32_t))
            self.complete = self.grow_all()

    def node(self, int index):
        """A node's fields, as a dict."""
        if not (self.complete and 0 <= index < self.size):
            raise IndexError("there is no such node")
        return self.nodes[index]

    def view(self, int index, board, hand=()):
        """What the player to act sees at a node."""
        cdef HistoryBuffer recorded = HistoryBuffer()
        cdef Betting b
        if len(board) != BOARD_SIZE[<int>self.node(index)["street"]]:
            raise ValueError("the board is not of the node's street")
        self.replay(index, &b, &recorded.history)
        return view_of(&b, recorded, board, hand)

    cdef bint grow_all(self) noexcept nogil:
        """Without `nodes`, this only counts."""
        cdef walk_node root
        memset(&root, 0, sizeof(root))
        memset(self.node_count, 0, sizeof(self.node_count))
        memset(self.lines, 0, sizeof(self.lines))
        memset(self.edges, 0, sizeof(self.edges))
        self.size = self.sequences = 0
        self.lines[self.start.round], root.parent = 1, -1
        return self.grow(&self.start, self.allot(self.start.round, 1), root, False, 0)

    cdef int allot(self, int street, int count) noexcept nogil:
        self.size += count
        self.node_count[street] += count
        return self.first_node[street] + self.node_count[street] - count

    cdef int list_actions(
        self, const Betting* b, bint donk, int64_t also, int64_t* actions
    ) noexcept nogil:
        cdef int i, player = b.to_act == self.seats[1], count = to_call(b) > 0 or self.free_folds
        cdef int other = self.seats[1 - player]
        cdef Occasion occasion = DONK if donk else BET
        cdef int64_t least, most, all_in, amount, own = b.bet[b.to_act]
        cdef const Menu* menu
        cdef double added
        actions[0] = FOLD
        actions[count] = CALL
        count += 1
        if not raise_range(b, &least, &most):
            return count
        if self.first.count >= 0 and not b.action_count:
            for i in range(self.first.count):
                if least <= self.first.sizes[i] <= most:
                    count = insert_amount(actions, count, <int64_t>self.first.sizes[i])
            return insert_amount(actions, count, also) if least <= also <= most else count
        if b.price:
            occasion = RERAISE if b.round_raises else RAISE
        # More than the other player can call is the same bet.
        all_in = min(own + b.stack[b.to_act], b.bet[other] + b.stack[other])
        menu = &self.menus[b.round][player][<int>occasion]
        for i in range(menu.count if not b.price or b.round_raises < self.max_raises else 0):
            added = size_in_chips(b, menu.units[i], menu.sizes[i], all_in)
            if all_in <= most and b.price + added - own >= self.all_in_at * (all_in - own):
                added = INFINITY
            amount = b.price + <int64_t>min(added + 0.5, <double>most)
            amount = max(min(amount, most, all_in), least)
            if not (amount >= all_in and all_in <= also <= most):
                count = insert_amount(actions, count, amount)
        return insert_amount(actions, count, also) if least <= also <= most else count

    cdef bint grow(
        self, const Betting* b, int index, walk_node node, bint donk, int followed
    ) noexcept nogil:
        """`node` comes with its parent, action and line. Returns false past the limits.

        `followed` counts the included actions that led here, and is past their end on other lines.
        """
        cdef int64_t[MOST_SIZES + 3] actions
        cdef int64_t also = self.included[followed] if followed < self.included_count else CALL
        cdef int i, first = self.seats[0], second = self.seats[1]
        cdef Betting after
        cdef walk_node child = node
        cdef bint grown
        if self.size > NODE_LIMIT or b.action_count > DEPTH_LIMIT:
            return False
        node.street, node.player, node.pot = b.round, -1, b.pot
        node.matched = self.dead + 2 * min(b.paid[first], b.paid[second])
        node.first_child = node.children = node.edge = node.to_call = 0
        if b.to_act >= 0:
            node.kind, node.player, node.to_call = WALK_DECISION, b.to_act == second, to_call(b)
            node.children = self.list_actions(b, donk, also, actions)
            node.first_child = self.allot(b.round, node.children)
            node.edge = self.edges[b.round][node.player]
            self.edges[b.round][node.player] += node.children
        elif not several(b.live):
            node.kind, node.player = WALK_FOLD, b.live >> first & 1
        elif b.round == WALK_RIVER:
            node.kind = WALK_SHOWDOWN
        else:
            node.kind, node.children, node.first_child = WALK_DEAL, 1, self.allot(b.round + 1, 1)
            child.line = self.lines[b.round + 1]
            self.lines[b.round + 1] += 1
            if self.nodes:
                self.roots[b.round + 1][child.line] = node.first_child
        self.sequences += not node.children
        if self.nodes:
            self.nodes[index] = node
        for i in range(node.children):
            after, child.parent = b[0], index
            if node.kind == WALK_DEAL:
                child.action, child.all_in = CALL, False
                next_round(&after)
                grown = self.grow(&after, node.first_child, child, b.aggressor == second, followed)
            else:
                child.action = actions[i]
                child.all_in = actions[i] > 0 and actions[i] >= min(
                    b.bet[first] + b.stack[first], b.bet[second] + b.stack[second]
                )
                take_action(&after, actions[i])
                grown = self.grow(
                    &after, node.first_child + i, child, False,
                    followed + 1 if actions[i] == also else self.included_count,
                )
            if not grown:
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


def tree_of_hand(setup, stack):
    """A whole hand with the least bets, which in fixed limit are all. A check may be a fold."""
    cdef Betting b
    cdef Setup read = read_setup(setup)
    cdef int64_t[2] stacks = [check_chips(stack), check_chips(stack)]
    if read.seats != 2:
        raise ValueError("expected two seats")
    post_forced_bets(&b, &read, stacks, 0)
    least = [[[[(0, "pot")]] * OCCASIONS] * 2] * WALK_STREETS
    return Tree(view_of(&b, HistoryBuffer()), least, free_folds=True)
