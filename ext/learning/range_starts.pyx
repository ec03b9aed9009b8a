"""Where self-play's walks start: at the deal for each seat, and at flops that the ranges reach."""
cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport CALL, FOLD, Betting, check_chips, several, take_action
from oddslib._ext.engine.hand cimport Setup, post_forced_bets, read_setup
from oddslib._ext.learning.pools cimport HANDS
from oddslib._ext.learning.range_table cimport FULL_VISIT
from oddslib._ext.learning.range_values cimport Range
from oddslib._ext.learning.range_walk cimport Node, Path, RangeWalk, luck_slope, total_of
from oddslib._ext.montecarlo.rng cimport random_below, random_bits, random_fraction, seed_rng
from oddslib._ext.strategies.summaries cimport add_to_past, flop_key, start_past

# `Path.effort` at the start of a hand, and on the flop.
cdef float[2] EFFORTS = [6, 4]


cdef void blur_families(float* sums) noexcept nogil:
    """In Shrinkage, neighbouring grades of a family of hands differ by less than their noise."""
    cdef float before, own
    cdef int family, i
    for _ in range(3):
        for family in range(13):
            before = sums[13 * family]
            for i in range(13 * family, 13 * family + 13):
                own = sums[i]
                sums[i], before = (before + own + sums[min(i + 1, 13 * family + 12)]) / 3, own


def blur_rows(float[::1] sums not None):
    """Blur rows over Shrinkage's starting buckets, in place."""
    cdef Py_ssize_t first
    for first in range(sums.shape[0] // HANDS):
        blur_families(&sums[first * HANDS])


@cython.final
cdef class Walks:
    """One thread's walks for a RangeTable. Each walk from the flop on has a pool of its own."""

    cdef RangeWalk walk
    cdef bint pool_is_new

    def __cinit__(self, table, matchups, dealer, int river_trips=0):
        self.walk = RangeWalk(table, matchups, dealer)
        self.walk.river_trips = river_trips

    @property
    def notes(self):
        return self.walk.notes

    def start(self, uint64_t seed):
        """Begin a part, on a new pool. Returns its hands' weights, and their strengths."""
        self.walk.notes.clear()
        self.pool_is_new = True
        return self.walk.dealer.deal(seed)

    def learn(self, setup, stacks, dead, int flops, uint64_t seed):
        """Walk the betting before the flop for each seat, and then some spots from the flop on."""
        cdef Setup rules = read_setup(setup)
        cdef int64_t[MAX_SEATS] chips
        cdef Range[MAX_SEATS] dealt
        cdef float[HANDS] values
        cdef Betting root
        cdef Path path
        cdef int seat
        if rules.game != self.walk.dealer.game:
            raise ValueError("the table has another game")
        for seat in range(rules.seats):
            chips[seat] = max(check_chips(stacks[seat]), 1)
        post_forced_bets(&root, &rules, chips, check_chips(dead))
        with nogil:
            seed_rng(&self.walk.rng, seed)
            start_past(&path.past, &root)
            path.effort, path.weight, path.own, path.aside = EFFORTS[0], 1, 1, False
            self.deal(dealt, rules.seats)
            for seat in range(rules.seats):
                self.walk.learner = seat
                self.walk.visit(&root, &path, values)
            for _ in range(20 * flops):
                if flops:
                    self.deal(dealt, rules.seats)
                    flops -= self.walk_a_flop(root, path)

    cdef void deal(self, Range* dealt, int seats) noexcept nogil:
        cdef int seat
        for seat in range(seats):
            memcpy(dealt[seat].weights, self.walk.matchups.dealt, sizeof(dealt[seat].weights))
            dealt[seat].has_shares, self.walk.ranges[seat] = False, &dealt[seat]

    cdef int play_to_flop(self, Betting* b, Path* path) except -1 nogil:
        """Draw each action by its frequency. Some tables call more, as people do."""
        cdef float looseness = 0.3 if random_below(&self.walk.rng, 8) == 0 else 0.02, total, chance
        cdef const float* held
        cdef int action, drawn = 0
        cdef int64_t code
        cdef Node node, unusual
        cdef Range after
        self.walk.learner = -1
        while b.to_act >= 0:
            held, total, code = self.walk.ranges[b.to_act].weights, 0, FOLD
            self.walk.read_decision(b, path, held, &node)
            if random_fraction(&self.walk.rng) < 0.05 + looseness:
                code = self.walk.draw_unusual(b, &node, held, &unusual)
            if code != FOLD:
                self.walk.narrow_unusual(b, &node, &unusual, code, &after)
            else:
                for action in range(node.menu.count):
                    chance = looseness if node.menu.actions[action] == CALL else 0.03
                    total += chance + node.frequencies[action]
                    if random_fraction(&self.walk.rng) * total < chance + node.frequencies[action]:
                        drawn = action
                code = node.menu.actions[drawn]
                self.walk.narrow_opponent(b, &node, drawn, &after)
            self.walk.ranges[b.to_act][0] = after
            add_to_past(&path.past, b, code)
            take_action(b, code)
        return 0

    cdef int walk_a_flop(self, Betting b, Path path) except -1 nogil:
        """Returns whether the betting that was drawn came to a flop with chips behind."""
        cdef float[HANDS] values, checked_down, share
        cdef float* weights
        cdef float* noted
        cdef float total, pot, slope
        cdef const float* left = self.walk.pool.weight
        cdef int seat, i
        self.play_to_flop(&b, &path)
        if not several(b.able):
            return False
        if not self.pool_is_new:
            self.walk.dealer.fill(random_bits(&self.walk.rng))
        self.pool_is_new = False
        self.walk.learner = random_below(&self.walk.rng, b.seats)
        while not b.able >> self.walk.learner & 1:
            self.walk.learner = random_below(&self.walk.rng, b.seats)
        for seat in range(b.seats):
            weights = self.walk.ranges[seat].weights
            for i in range(HANDS):
                if seat == self.walk.learner:
                    # Hands that the range lacks need a gain too.
                    weights[i] += <float>0.05 * self.walk.matchups.dealt[i]
                weights[i] *= left[i]
            if b.live >> seat & 1 and seat != self.walk.learner:
                if not (total := total_of(weights)):
                    return False
                path.weight *= total
                for i in range(HANDS):
                    weights[i] /= total
        path.effort, slope = EFFORTS[1], luck_slope(&b, self.walk.learner)
        pot = b.pot / <float>b.stakes.min_bet
        self.walk.deal_on(b, &path, values, NULL)
        self.walk.deal_on(b, &path, checked_down, share)
        noted = self.walk.notes.take(
            self.walk.table.find(flop_key(&b, &path.past, self.walk.learner)),
            FULL_VISIT // 16,
            3 * HANDS,
        )
        for i in range(HANDS):
            noted[HANDS + i], noted[2 * HANDS + i] = path.weight * left[i], 0
            noted[i] = noted[HANDS + i] * ((values[i] - checked_down[i]) / pot - slope * share[i])
        if self.walk.table.game.has_discards:
            blur_families(noted)
            blur_families(noted + HANDS)
        return True
