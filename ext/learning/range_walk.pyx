"""One seat's walk over whole ranges. The method is explained in range_walk.pxd."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from oddslib._ext.cards.evaluator cimport MAX_SEATS, popcount
from oddslib._ext.engine.betting cimport (
    CALL,
    FIXED_LIMIT,
    FOLD,
    Betting,
    next_round,
    rake_of,
    several,
    take_action,
)
from oddslib._ext.engine.games cimport RIVER
from oddslib._ext.learning.pools cimport HANDS, PoolDealer
from oddslib._ext.learning.range_table cimport FULL_VISIT, Notes, RangeTable
from oddslib._ext.learning.range_values cimport Matchups, Range
from oddslib._ext.learning.regrets cimport Place
from oddslib._ext.montecarlo.rng cimport random_below, random_fraction
from oddslib._ext.strategies.summaries cimport (
    MOST_OPTIONS,
    SIZES,
    add_to_past,
    flop_key,
    list_options,
    summary_of,
    unusual_action,
    unusual_key,
)


cdef extern from "vectors/vectors.h" nogil:
    float vectors_dot(const float* a, const float* b, int count)
    void vectors_add_product(float* out, float scale, const float* a, const float* b, int count)
    void vectors_narrow(float*, const float*, const float*, float floor, float scale, int count)

# A hand goes on learning after an action that it never takes, at this weight.
cdef float EXPLORING = 0.2
# An action that a range takes less often than this is taken by every hand alike.
cdef float RARE = 0.003
# The chance of a side trip at a decision, before the flop and after it, and its weight.
cdef float[2] SIDE_TRIPS = [0.5, 0.25]
cdef float SIDE_WEIGHT = 0.1
cdef float[HANDS] ONES = [1 for _ in range(HANDS)]


cdef float total_of(const float* weights) noexcept nogil:
    return vectors_dot(weights, ONES, HANDS)


@cython.final
cdef class RangeWalk:
    def __cinit__(
        self, RangeTable table not None, Matchups matchups not None, PoolDealer dealer not None
    ):
        if table.game != dealer.game or table.detail != dealer.detail:
            raise ValueError("the dealer is for another table")
        self.table, self.matchups, self.dealer, self.notes = table, matchups, dealer, Notes(table)
        self.pool = &dealer.pool

    cdef int size(self, int street) noexcept nogil:
        """Of a vector."""
        return self.table.widths[RIVER] if street == RIVER else HANDS

    cdef void by_bucket(self, int street, const float* vector, float* sums) noexcept nogil:
        cdef int i
        if street == 0 or street == RIVER:
            memcpy(sums, vector, self.size(street) * sizeof(float))
            return
        memset(sums, 0, self.table.widths[street] * sizeof(float))
        for i in range(HANDS):
            sums[self.pool.bucket[street][i]] += vector[i]

    cdef const float* by_hand(self, int street, const float* row, float* out) noexcept nogil:
        cdef const uint8_t* bucket = self.pool.bucket[street]
        cdef int i
        if street == 0 or street == RIVER:
            return row
        for i in range(HANDS):
            out[i] = row[bucket[i]]
        return out

    cdef void read_node(
        self, const Betting* b, uint64_t key, int actions, const float* held, Node* node
    ) noexcept nogil:
        """`held` is the range of the seat to act, by bucket."""
        cdef int action, width = self.table.widths[b.round]
        cdef float total = max(vectors_dot(held, ONES, width), <float>1e-30)
        node.place, node.width = self.table.find(key), width
        node.chances = self.table.current(node.place)
        for action in range(actions):
            node.frequencies[action] = vectors_dot(held, &node.chances[action * width], width)
            node.frequencies[action] /= total

    cdef void read_decision(
        self, const Betting* b, const Path* path, const float* held, Node* node
    ) noexcept nogil:
        list_options(b, &path.past, &node.menu)
        cdef uint64_t key = summary_of(b, &path.past, &node.menu, self.pool.board[b.round])
        self.read_node(b, key, node.menu.count, held, node)

    cdef void narrow(
        self, const Betting* b, const float* chances, float floor, float scale, Range* after
    ) noexcept nogil:
        """The range of the seat to act, times its chances by bucket with a floor added."""
        cdef const float* weights = self.ranges[b.to_act].weights
        cdef float[HANDS] spread
        chances, after.has_shares = self.by_hand(b.round, chances, spread), False
        vectors_narrow(after.weights, weights, chances, floor, scale, self.size(b.round))

    cdef void narrow_opponent(
        self, const Betting* b, const Node* node, int action, Range* after
    ) noexcept nogil:
        cdef float frequency = node.frequencies[action], floor = RARE * (frequency < RARE)
        self.narrow(b, &node.chances[action * node.width], floor, 1 / (frequency + floor), after)

    cdef int follow(
        self, const Betting* b, Path path, int64_t action, Range* after, float* out
    ) except -1 nogil:
        cdef Range* before = self.ranges[b.to_act]
        cdef Betting then = b[0]
        add_to_past(&path.past, b, action)
        take_action(&then, action)
        self.ranges[b.to_act] = after
        self.visit(&then, &path, out)
        self.ranges[b.to_act] = before
        return 0

    cdef int visit(self, const Betting* b, const Path* path, float* out) except -1 nogil:
        """The learning seat's result from the whole hand, in big blinds."""
        cdef float[HANDS] share
        cdef int64_t won = 0
        cdef int i
        if not (several(b.live) and b.live >> self.learner & 1):
            if b.live >> self.learner & 1:
                won = b.pot - rake_of(&b.stakes, b.pot) * (b.round > 0)
            share[0] = (won - b.paid[self.learner]) / <float>b.stakes.min_bet
            for i in range(self.size(b.round)):
                out[i] = share[0]
        elif b.to_act >= 0:
            self.decide(b, path, out)
        elif b.round == 0 or b.round == RIVER:
            self.matchups.settle(b, self.learner, self.ranges, self.size(b.round), out, share)
            if b.round == 0 and several(b.able) and b.able >> self.learner & 1:
                self.add_gains(b, path, share, out)
        else:
            self.deal_on(b[0], path, out, NULL)
        return 0

    cdef int deal_on(self, Betting b, const Path* path, float* out, float* share) except -1 nogil:
        """Go to the next street. With `share`, go to a showdown at once."""
        cdef const uint8_t* grade = self.pool.bucket[RIVER]
        cdef Range* before[MAX_SEATS]
        cdef Range[MAX_SEATS] graded
        cdef float[HANDS] values, shares
        cdef int seat, i
        next_round(&b)
        if b.round < RIVER and not share:
            return self.visit(&b, path, out)
        memcpy(before, self.ranges, sizeof(before))
        for seat in range(b.seats):
            if b.live >> seat & 1:
                memset(graded[seat].weights, 0, self.size(RIVER) * sizeof(float))
                for i in range(HANDS):
                    graded[seat].weights[grade[i]] += before[seat].weights[i]
                graded[seat].has_shares, self.ranges[seat] = False, &graded[seat]
        if share:
            self.matchups.settle(&b, self.learner, self.ranges, self.size(RIVER), values, shares)
            for i in range(HANDS):
                share[i] = shares[grade[i]]
        else:
            self.visit(&b, path, values)
        memcpy(self.ranges, before, sizeof(before))
        for i in range(HANDS):
            out[i] = values[grade[i]]
        return 0

    cdef int decide(self, const Betting* b, const Path* path, float* out) except -1 nogil:
        cdef float[HANDS] held
        cdef Node node
        self.by_bucket(b.round, self.ranges[b.to_act].weights, held)
        self.read_decision(b, path, held, &node)
        if b.to_act == self.learner:
            self.try_actions(b, path, &node, held, out)
        else:
            self.meet_actions(b, path, &node, out)
        if not path.aside and random_fraction(&self.rng) < SIDE_TRIPS[b.round > 0]:
            self.side_trip(b, path[0], &node, held, out)
        for _ in range(self.river_trips if b.round == RIVER and not path.aside else 0):
            self.side_trip(b, path[0], &node, held, out)
        return 0

    cdef int try_actions(
        self, const Betting* b, const Path* path, const Node* node, const float* held, float* out
    ) except -1 nogil:
        cdef float[MOST_OPTIONS][HANDS] values
        cdef int action
        cdef Range after
        cdef Path then = path[0]
        cdef float playing = 1 - node.frequencies[0] * (node.menu.actions[0] == FOLD) + RARE
        for action in range(node.menu.count):
            then.own = path.own * min(4 * node.frequencies[action] + EXPLORING, <float>1)
            then.effort = path.effort * max(node.frequencies[action] / playing, <float>0.3)
            if node.menu.actions[action] != FOLD:
                self.narrow(b, &node.chances[action * node.width], EXPLORING, 1, &after)
            self.follow(b, then, node.menu.actions[action], &after, values[action])
        return self.learn(b, path, node, node.menu.count, held, values, out)

    cdef int learn(
        self,
        const Betting* b,
        const Path* path,
        const Node* node,
        int actions,
        const float* held,
        const float (*values)[HANDS],
        float* out,
    ) except -1 nogil:
        """Find the value of a decision from those of its actions, and note their regrets."""
        cdef const float* weights = self.ranges[self.learner].weights
        cdef int action, i, size = self.size(b.round), width = node.width
        cdef float[HANDS] spread
        cdef const float* chances
        cdef float weight = path.weight
        cdef float* noted = self.notes.take(
            node.place, <int>(FULL_VISIT * path.own), (actions + 1) * width
        )
        memset(out, 0, size * sizeof(float))
        for action in range(actions):
            chances = self.by_hand(b.round, &node.chances[action * width], spread)
            vectors_add_product(out, 1, chances, values[action], size)
        for action in range(actions):
            for i in range(size):
                spread[i] = weight * weights[i] * (values[action][i] - out[i])
            self.by_bucket(b.round, spread, noted + action * width)
        for i in range(width):
            noted[actions * width + i] = weight * held[i]
        return 0

    cdef int meet_actions(
        self, const Betting* b, const Path* path, const Node* node, float* out
    ) except -1 nogil:
        cdef float[MOST_OPTIONS] weights, efforts
        cdef float[HANDS] values, chances, totals
        cdef float rest = 0, frequency
        cdef int action, i, drawn = -1, size = self.size(b.round)
        cdef bint last = popcount(b.live) == 2, blocks = False
        cdef int64_t code
        cdef Range after
        cdef Path then = path[0]
        for action in range(node.menu.count):
            code, frequency = node.menu.actions[action], node.frequencies[action]
            # A raise puts more at stake, and an action that ends the hand costs next to nothing.
            efforts[action] = path.effort * frequency * (3 if code > CALL and not b.round else 1)
            weights[action] = frequency * (frequency > <float>1e-6)
            if efforts[action] < 1 and not (
                last and (code == FOLD or (code == CALL and b.round == RIVER and b.price > 0))
            ):
                rest, weights[action] = rest + weights[action], 0
                if random_fraction(&self.rng) * rest < frequency * (frequency > <float>1e-6):
                    drawn = action
        if drawn >= 0:
            weights[drawn] = rest
        # Before the flop, a hand's cards make some actions likelier than others.
        for action in range(node.menu.count if self.matchups.has_blockers and not b.round else 0):
            blocks |= 0 < weights[action] < <float>0.999
        memset(out, 0, size * sizeof(float))
        memset(totals, 0, blocks * sizeof(totals))
        for action in range(node.menu.count):
            if not weights[action]:
                continue
            then.effort, then.weight = efforts[action], path.weight * weights[action]
            if blocks or node.menu.actions[action] != FOLD:
                self.narrow_opponent(b, node, action, &after)
            self.follow(b, then, node.menu.actions[action], &after, values)
            if blocks:
                self.matchups.unblocked(after.weights, chances)
                vectors_add_product(totals, weights[action], chances, ONES, size)
            vectors_add_product(out, weights[action], &chances[0] if blocks else ONES, values, size)
        for i in range(HANDS if blocks else 0):
            out[i] /= totals[i]
        return 0

    cdef int64_t draw_unusual(
        self, const Betting* b, const Node* usual, const float* held, Node* node
    ) noexcept nogil:
        """Sets up the choice of an unusual size, and returns it, or FOLD if there is none."""
        cdef int size = random_below(&self.rng, SIZES)
        if b.stakes.limit == FIXED_LIMIT:
            size = 0
        elif random_below(&self.rng, 2):
            # People mostly bet near the usual sizes.
            size = random_below(&self.rng, SIZES // 2) + (b.round > 0)
        cdef int64_t action = unusual_action(b, &usual.menu, size, random_fraction(&self.rng))
        if action != FOLD:
            self.read_node(b, unusual_key(usual.place.situation, size), 2, held, node)
        return action

    cdef float narrow_unusual(
        self, const Betting* b, const Node* usual, const Node* node, int64_t action, Range* after
    ) noexcept nogil:
        """The hands that prefer the unusual size, and a few that play. Returns their share."""
        cdef int first = usual.menu.actions[0] == FOLD, i
        cdef float[HANDS] chances
        cdef float total
        first += usual.menu.actions[first] == CALL < action and first + 1 < usual.menu.count
        for i in range(node.width):
            total = 1 - usual.chances[i] * (first > 0) - usual.chances[node.width + i] * (first > 1)
            chances[i] = node.chances[node.width + i] + <float>0.1 * max(total, <float>0)
        # People limp with much that they would not raise.
        self.narrow(b, chances, 0.03 if action == CALL else RARE, 1, after)
        total = vectors_dot(after.weights, ONES, self.size(b.round))
        for i in range(self.size(b.round) if b.to_act != self.learner else 0):
            after.weights[i] /= total
        return total

    cdef int side_trip(
        self, const Betting* b, Path path, const Node* usual, const float* held, const float* value
    ) except -1 nogil:
        cdef float[2][HANDS] values
        cdef float[HANDS] unused
        cdef Range after
        cdef Node node
        cdef int64_t action = self.draw_unusual(b, usual, held, &node)
        cdef Path then = path
        if action == FOLD:
            return 0
        cdef float share = self.narrow_unusual(b, usual, &node, action, &after)
        then.aside, then.effort = True, path.effort / 2
        then.weight *= SIDE_WEIGHT * (1 if b.to_act == self.learner else share)
        self.follow(b, then, action, &after, values[1])
        if b.to_act == self.learner:
            memcpy(values[0], value, self.size(b.round) * sizeof(float))
            self.learn(b, &path, &node, 2, held, values, unused)
        return 0

    cdef void add_gains(
        self, const Betting* b, const Path* path, const float* share, float* out
    ) noexcept nogil:
        """A `flop_key` has a row of weighted gains, in pots, and a row of their weights."""
        cdef float pot = b.pot / <float>b.stakes.min_bet, slope = luck_slope(b, self.learner)
        cdef Place place = self.table.find(flop_key(b, &path.past, self.learner))
        cdef const float* sums = &self.table.regrets[place.start] if place.start >= 0 else NULL
        cdef int i
        for i in range(HANDS if sums else 0):
            out[i] += pot * (slope * share[i] + sums[i] / (sums[HANDS + i] + <float>1e-20))
