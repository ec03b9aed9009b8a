"""One seat's walk over whole ranges. The method is explained in range_walk.pxd."""
cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from oddslib._ext.cards.evaluator cimport popcount
from oddslib._ext.engine.betting cimport (
    CALL,
    FIXED_LIMIT,
    FOLD,
    next_round,
    rake_of,
    several,
    take_action,
    to_call,
)
from oddslib._ext.engine.games cimport RIVER
from oddslib._ext.learning.range_table cimport FULL_VISIT
from oddslib._ext.learning.regrets cimport PLAYS
from oddslib._ext.montecarlo.rng cimport random_below, random_bits, random_fraction
from oddslib._ext.strategies.summaries cimport (
    SIZES,
    add_to_past,
    flop_key,
    list_options,
    row_count,
    summary_of,
    unusual_action,
    unusual_key,
)


cdef extern from "vectors/vectors.h" nogil:
    float vectors_dot(const float* a, const float* b, int count)
    void vectors_add_product(float* out, float scale, const float* a, const float* b, int count)
    void vectors_narrow(float*, const float*, const float*, float floor, float scale, int count)

# `Path.effort` on the flop.
cdef float FLOP_EFFORT = 4
# A hand goes on learning after an action that it never takes, at this weight.
cdef float EXPLORING = 0.2
# An action that a range takes less often than this is taken by every hand alike.
cdef float RARE = 0.003
# The chance that an unusual size is offered, before the flop and after it.
cdef float[2] OFFERS = [0.5, 0.25]
# The share of the hands that play which take an offer by mistake, and which bet by mistake in a pot
# of three or more. Without them, a rare bet can come to mean the nuts and nothing else.
cdef float MISTAKEN_OFFERS = 0.05, MISTAKEN_BETS = 0.015
# By street, in pots: an action that is always taken is charged this much, so that close actions are
# mixed. A bucket covers many boards, and a sharp line between calling and folding, or bluffing and
# checking, gives the wrong frequency on nearly all of them.
cdef float[RIVER + 1] SOFTNESS = [0, 0.02, 0.02, 0.05]
# An offer is met too seldom to settle without more of it.
cdef float OFFER_SOFTNESS = 0.05
cdef float[HANDS] ONES = [1 for _ in range(HANDS)]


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


@cython.final
cdef class RangeWalk:
    def __cinit__(
        self, RangeTable table not None, Matchups matchups not None, PoolDealer dealer not None
    ):
        if table.game != dealer.game or table.detail != dealer.detail:
            raise ValueError("the dealer is for another table")
        self.table, self.matchups, self.dealer, self.notes = table, matchups, dealer, Notes(table)

    cdef const Pool* pool(self, int seat) noexcept nogil:
        return &self.dealer.pools[seat != self.learner]

    cdef int size(self, int street) noexcept nogil:
        """Of a vector."""
        return self.table.widths[RIVER] if street == RIVER else HANDS

    cdef void by_bucket(self, const Betting* b, const float* vector, float* sums) noexcept nogil:
        """For the seat to act, as `by_hand` is."""
        cdef int i, street = b.round
        cdef const uint8_t* bucket = self.pool(b.to_act).bucket[street]
        if street == 0 or street == RIVER:
            memcpy(sums, vector, self.size(street) * sizeof(float))
            return
        memset(sums, 0, self.table.widths[street] * sizeof(float))
        for i in range(HANDS):
            sums[bucket[i]] += vector[i]

    cdef const float* by_hand(self, const Betting* b, const float* row, float* out) noexcept nogil:
        cdef int i, street = b.round
        cdef const uint8_t* bucket = self.pool(b.to_act).bucket[street]
        if street == 0 or street == RIVER:
            return row
        for i in range(HANDS):
            out[i] = row[bucket[i]]
        return out

    cdef void read_decision(self, const Betting* b, const Path* path, Node* node) noexcept nogil:
        cdef int action, size, width = self.table.widths[b.round]
        cdef int64_t code
        self.by_bucket(b, self.ranges[b.to_act].weights, node.held)
        list_options(b, &path.past, &node.menu)
        cdef uint64_t key = summary_of(b, &path.past, &node.menu, self.dealer.board[b.round])
        node.place, node.width, node.has_offer = self.table.find(key), width, False
        node.chances = node.usual_chances = self.table.current(node.place)
        if self.looseness and not b.round and b.to_act != self.learner:
            self.make_offer(b, 0, CALL, self.looseness, node)
        elif random_fraction(&self.rng) < OFFERS[b.round > 0]:
            size = random_below(&self.rng, SIZES)
            if b.stakes.limit == FIXED_LIMIT:
                size = 0
            elif random_below(&self.rng, 2):
                # People mostly bet near the usual sizes.
                size = random_below(&self.rng, SIZES // 2) + (b.round > 0)
            code = unusual_action(b, &node.menu, size, random_fraction(&self.rng))
            if code != FOLD:
                # People limp with much that they would not raise.
                self.make_offer(b, size, code, 0.03 if code == CALL else RARE, node)
        cdef float total = max(vectors_dot(node.held, ONES, width), <float>1e-30)
        for action in range(node.menu.count):
            node.frequencies[action] = vectors_dot(node.held, &node.chances[action * width], width)
            node.frequencies[action] /= total

    cdef void make_offer(
        self, const Betting* b, int size, int64_t action, float any_hand, Node* node
    ) noexcept nogil:
        """`any_hand` is the chance that a hand takes it by mistake, even one that would fold."""
        cdef int usual, i, width = node.width, count = node.menu.count
        cdef int first = node.menu.actions[0] == FOLD
        cdef const float* chances = node.chances
        cdef float* taken = &node.mixed[count * width]
        node.offer = self.table.find(unusual_key(node.place.key, size))
        node.has_offer, node.offer_chances = True, self.table.current(node.offer)
        first += node.menu.actions[first] == CALL < action and first + 1 < count
        for i in range(width):
            taken[i] = any_hand
        for usual in range(first, count):
            vectors_add_product(taken, MISTAKEN_OFFERS, &chances[usual * width], ONES, width)
        for i in range(width):
            taken[i] = taken[i] * node.offer_chances[i] + node.offer_chances[width + i]
        for usual in range(count):
            for i in range(width):
                node.mixed[usual * width + i] = chances[usual * width + i] * (1 - taken[i])
        node.menu.actions[count], node.menu.count, node.chances = action, count + 1, node.mixed

    cdef void narrow(
        self, const Betting* b, const float* chances, float floor, float scale, Range* after
    ) noexcept nogil:
        """The range of the seat to act, times its chances by bucket with a floor added."""
        cdef const float* weights = self.ranges[b.to_act].weights
        cdef float[HANDS] spread
        chances, after.has_shares = self.by_hand(b, chances, spread), False
        vectors_narrow(after.weights, weights, chances, floor, scale, self.size(b.round))

    cdef void narrow_opponent(
        self, const Betting* b, const Node* node, int action, Range* after
    ) noexcept nogil:
        cdef float frequency = node.frequencies[action], floor = RARE * (frequency < RARE)
        cdef const float* chances = &node.chances[action * node.width]
        cdef bint may_fold = node.menu.actions[0] == FOLD
        cdef float[HANDS] blurred
        cdef int i
        if b.round and node.menu.actions[action] > CALL and popcount(b.live) > 2:
            for i in range(node.width):
                blurred[i] = chances[i] + MISTAKEN_BETS * (1 - may_fold * node.chances[i])
            chances = blurred
            frequency += MISTAKEN_BETS * (1 - may_fold * node.frequencies[0])
        self.narrow(b, chances, floor, 1 / (frequency + floor), after)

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
        cdef const uint8_t* grade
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
                grade = self.pool(seat).bucket[RIVER]
                memset(graded[seat].weights, 0, self.size(RIVER) * sizeof(float))
                for i in range(HANDS):
                    graded[seat].weights[grade[i]] += before[seat].weights[i]
                graded[seat].has_shares, self.ranges[seat] = False, &graded[seat]
        grade = self.pool(self.learner).bucket[RIVER]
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
        cdef Node node
        self.read_decision(b, path, &node)
        if b.to_act == self.learner:
            return self.try_actions(b, path, &node, out)
        # The average strategy counts a play as often as the player's own choices lead to it. That
        # is how often the walk gets here at an opponent's turn, but not at the learning seat's.
        cdef float* reach = self.notes.take(node.place, PLAYS, node.width)
        vectors_narrow(reach, node.held, ONES, 0, path.weight, node.width)
        return self.meet_actions(b, path, &node, out)

    cdef int try_actions(
        self, const Betting* b, const Path* path, const Node* node, float* out
    ) except -1 nogil:
        cdef float[MOST_OPTIONS + 1][HANDS] values
        cdef int action, last = node.menu.count - 1
        cdef Range after
        cdef Path then = path[0]
        cdef float playing = 1 - node.frequencies[0] * (node.menu.actions[0] == FOLD) + RARE
        for action in range(node.menu.count):
            then.own = path.own * min(4 * node.frequencies[action] + EXPLORING, <float>1)
            then.effort = path.effort * max(node.frequencies[action] / playing, <float>0.3)
            if node.menu.actions[action] != FOLD:
                self.narrow(b, &node.chances[action * node.width], EXPLORING, 1, &after)
            self.follow(b, then, node.menu.actions[action], &after, values[action])
        self.learn(b, path, node, False, values, out)
        if node.has_offer:
            memcpy(values[last - 1], out, self.size(b.round) * sizeof(float))
            self.learn(b, path, node, True, &values[last - 1], out)
        return 0

    cdef int learn(
        self,
        const Betting* b,
        const Path* path,
        const Node* node,
        bint of_offer,
        const float (*values)[HANDS],
        float* out,
    ) except -1 nogil:
        """Find the value of a decision from those of its actions, and note their regrets."""
        cdef const float* weights = self.ranges[self.learner].weights
        cdef const float* chances = node.offer_chances if of_offer else node.usual_chances
        cdef Place place = node.offer if of_offer else node.place
        cdef int action, i, size = self.size(b.round), width = node.width
        cdef int actions = row_count(place.key)
        cdef float[HANDS] spread, usual_charge
        cdef float weight = path.weight
        cdef float charge = OFFER_SOFTNESS if of_offer else SOFTNESS[b.round]
        charge *= weight * (b.pot + to_call(b)) / b.stakes.min_bet
        cdef float* noted = self.notes.take(place, <int>(FULL_VISIT * path.own), actions * width)
        cdef const float* row
        memset(out, 0, size * sizeof(float))
        memset(usual_charge, 0, width * sizeof(float))
        for action in range(actions):
            row = &chances[action * width]
            vectors_add_product(out, 1, self.by_hand(b, row, spread), values[action], size)
            vectors_add_product(usual_charge, 1, row, row, width)
        for action in range(actions):
            for i in range(size):
                spread[i] = weight * weights[i] * (values[action][i] - out[i])
            self.by_bucket(b, spread, noted)
            for i in range(width):
                noted[i] -= charge * node.held[i] * (chances[action * width + i] - usual_charge[i])
            noted += width
        return 0

    cdef int meet_actions(
        self, const Betting* b, const Path* path, const Node* node, float* out
    ) except -1 nogil:
        cdef float[MOST_OPTIONS + 1] weights, efforts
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
            if node.has_offer and action == node.menu.count - 1:
                efforts[action] = max(efforts[action], path.effort / 2)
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
        for action in range(0 if b.round else node.menu.count):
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

    cdef int add_gains(
        self, const Betting* b, const Path* path, const float* share, float* out
    ) except -1 nogil:
        """A `flop_key` has a row of weighted gains, in pots, and a row of their weights."""
        cdef float pot = b.pot / <float>b.stakes.min_bet, slope = luck_slope(b, self.learner)
        # Rare lines see more than their share of the flops, and weigh less for it.
        cdef float chance = min(path.own * sqrtf(path.weight), <float>1)
        cdef Place place = self.table.find(flop_key(b, &path.past, self.learner))
        cdef const float* sums = &self.table.regrets[place.start] if place.start >= 0 else NULL
        cdef float[HANDS] usual, gains, weights
        cdef Path then = path[0]
        cdef int i
        for i in range(HANDS):
            usual[i] = sums[i] / (sums[HANDS + i] + <float>1e-20) if sums else 0
            out[i] += pot * (slope * share[i] + usual[i])
        then.weight /= chance
        if random_fraction(&self.rng) >= chance:
            return 0
        if not self.walk_flop(b, then, share, gains, weights):
            return 0
        # Heads-up fixed limit has so few lines that it can bear the noise of the true gains. They
        # show at once where the later streets are weak, which the usual gains can hide.
        for i in range(HANDS if b.seats == 2 and b.stakes.limit == FIXED_LIMIT else 0):
            out[i] += pot / chance * weights[i] * (gains[i] - usual[i])
        cdef float* noted = self.notes.take(place, FULL_VISIT // 16, 2 * HANDS)
        for i in range(HANDS):
            noted[HANDS + i] = then.weight * path.own * weights[i]
            noted[i] = noted[HANDS + i] * gains[i]
        if self.table.game.has_discards:
            blur_families(noted)
            blur_families(noted + HANDS)
        return 0

    cdef int walk_flop(
        self, const Betting* b, Path path, const float* expected, float* gains, float* weights
    ) except -1 nogil:
        """Finds what each hand gains from the betting on a pool's board, in pots and less its luck,
        and how likely that board is for it. Returns whether the board leaves the ranges any hands.
        """
        cdef float[HANDS] checked_down, share
        cdef Range* before[MAX_SEATS]
        cdef Range[MAX_SEATS] left
        cdef float total, likely = 1, pot = b.pot / <float>b.stakes.min_bet
        cdef float slope = luck_slope(b, self.learner)
        cdef int seat, i
        if not self.has_pool:
            self.dealer.fill(random_bits(&self.rng))
        self.has_pool, self.flops_walked = True, self.flops_walked + 1
        memcpy(before, self.ranges, sizeof(before))
        for seat in range(b.seats):
            if b.live >> seat & 1:
                total = vectors_dot(before[seat].weights, self.pool(seat).weight, HANDS)
                total = 1 if seat == self.learner else total
                likely *= total
                vectors_narrow(
                    left[seat].weights, before[seat].weights, self.pool(seat).weight, 0,
                    1 / max(total, <float>1e-9), HANDS,
                )
                self.ranges[seat] = &left[seat]
        if likely > <float>1e-6:
            # Pots of three or more are noisier, and so share their rows for longer.
            path.own = 1 if popcount(b.live) == 2 else 0.25
            path.effort, path.weight = FLOP_EFFORT, path.weight * likely
            self.deal_on(b[0], &path, gains, NULL)
            self.deal_on(b[0], &path, checked_down, share)
            for i in range(HANDS):
                gains[i] = (gains[i] - checked_down[i]) / pot - slope * share[i]
                if popcount(b.live) > 2:
                    # The share that was expected is rough here, and slights hands that draw.
                    gains[i] += (1 + slope) * (share[i] - expected[i])
                weights[i] = likely * self.pool(self.learner).weight[i]
        memcpy(self.ranges, before, sizeof(before))
        return likely > <float>1e-6
