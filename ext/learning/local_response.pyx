"""A local best response (Lisý and Bowling, 2017), which is exact on the river.

The strategy plays a deal against itself until the response begins, in a pot of two. Each of the
two is then the responder in turn, with several hands from its range at once, against the other's
whole range. Before the river one line is sampled, and folds count at their exact chance.

A `reach` has, for each group of a range, its chance of having played so on this street.
"""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit, popcount
from oddslib._ext.cards.subsets cimport bits_of
from oddslib._ext.engine.betting cimport (
    CALL,
    FOLD,
    Betting,
    check_chips,
    next_round,
    raise_range,
    rake_of,
    several,
    take_action,
    to_call,
)
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.hand cimport (
    Deal,
    Hand,
    Setup,
    play_step,
    post_forced_bets,
    prepare_hand,
    read_setup,
    shuffle,
    start_hand,
)
from oddslib._ext.engine.history cimport code_of, record_action
from oddslib._ext.engine.strategy cimport (
    Discarder,
    Player,
    RangeMix,
    Strategy,
    View,
    read_player,
    show_board,
    show_cards,
)
from oddslib._ext.learning.held_ranges cimport (
    BELIEVED,
    BELIEVED_SHARE,
    MOST_HELD,
    MOST_OWN,
    PARTS,
    REAL,
    Held,
    add_hand,
    fill_contest,
    fill_deck,
    fill_range,
    group_hands,
    move_on,
)
from oddslib._ext.montecarlo.rng cimport (
    Rng,
    draw_cards,
    random_below,
    random_fraction,
    seed_unit,
)

cdef enum:
    MOST_SIZES = 16
    # The responder only calls after this many raises in a round, which bounds the depth.
    MOST_RAISES = 6
    DEPTH = (RIVER + 1) * (MOST_RAISES + 6)
    ALL_IN_BOARDS = 4

# What one decision of the walk works in.
cdef struct Level:
    void* mix
    int asked
    int groups[MOST_HELD]  # those that were asked
    double reach[MOST_HELD]
    double holds[MOST_OWN]
    double values[2 * MOST_OWN]

# Amounts that no hand's chances tell apart. Most are one action.
cdef struct Span:
    int64_t low, high


cdef bint next_span(RangeMix mix, Span* span) noexcept nogil:
    """Step to the next in ascending order. Start from one that ends below FOLD."""
    cdef int row
    cdef int64_t after = span.high
    span.low = span.high = 1LL << 62
    for row in range(mix.count):
        if mix.up_to[row] > after:
            span.low = min(span.low, max(mix.actions[row], after + 1))
    for row in range(mix.count):
        if mix.actions[row] > span.low:
            span.high = min(span.high, mix.actions[row] - 1)
        elif mix.up_to[row] >= span.low:
            span.high = min(span.high, mix.up_to[row])
    return span.low < 1LL << 62


cdef int drawn(const double* weights, int count, Rng* rng) noexcept nogil:
    """An index in proportion to the weights, some of which are positive."""
    cdef double left = 0
    cdef int i, last = 0
    for i in range(count):
        left += weights[i]
    left *= random_fraction(rng)
    for i in range(count):
        if weights[i] and left >= 0:
            last, left = i, left - weights[i]
    return last


@cython.final
cdef class LocalResponse:
    """`players` has a (Strategy, Discarder) pair for each seat, and the responder discards by
    `discarder`. It begins on the street `start`, and with `calls` it only calls from when the pot
    has two players until then. `bets` and `raises` are shares of the pot.

    `sizes` are how many hands the responder holds at once, and how many are in the believed and the
    real sample of a range. With none in those, a range is every combo. A strategy that `only_acts`
    is asked about each hand apart.
    """

    cdef Setup setup
    cdef int64_t stacks[MAX_SEATS]
    cdef Player players[MAX_SEATS]
    cdef Discarder discarder
    cdef int start, own_size, believed_size, real_size
    cdef bint calls, only_acts
    cdef int size_count[2]
    cdef double sizes[2][MOST_SIZES]
    cdef list owned
    cdef Rng rng
    cdef Hand hand
    cdef uint8_t board[5]
    cdef uint64_t unseen  # the cards of those who folded

    # The two who are left have their ranges by street, and their reach as the response begins.
    cdef Held ranges[2][RIVER + 1]
    cdef double reaches[2][MOST_HELD]
    cdef int seat, opponent
    cdef Held* theirs
    cdef Held own[RIVER + 1]
    cdef double[:, ::1] contests
    cdef Level levels[DEPTH]
    cdef Held dealt
    cdef uint8_t asked[MOST_HELD][5]
    cdef double ones[MOST_HELD]

    def __cinit__(
        self, setup, stack, players, Discarder discarder not None, int start, bint calls,
        bets, raises, sizes, bint only_acts,
    ):
        cdef int i
        self.setup, self.discarder = read_setup(setup), discarder
        self.start, self.calls, self.only_acts = start, calls, only_acts
        self.own_size, self.believed_size, self.real_size = sizes
        sampled = min(sizes) > 0 and sizes[1] + sizes[2] <= MOST_HELD
        whole = not (sizes[1] or only_acts or self.setup.game.has_discards)
        if not (0 < self.own_size <= MOST_OWN and (sampled or whole)):
            raise ValueError("a number of hands is out of range")
        if self.setup.face_up or not 0 <= start <= RIVER:
            raise ValueError("the discards are face up, or the street is out of range")
        for i, shares in enumerate([sorted(bets), sorted(raises)]):
            if len(shares) > MOST_SIZES or not all([0 <= share for share in shares]):
                raise ValueError("the sizes are out of range")
            self.size_count[i] = len(shares)
            for at, share in enumerate(shares):
                self.sizes[i][at] = share
        self.owned = [players[i] for i in range(self.setup.seats)]
        for i in range(self.setup.seats):
            self.stacks[i], self.players[i] = max(check_chips(stack), 1), read_player(self.owned[i])
        for i in range(DEPTH):
            self.owned.append(mix := RangeMix())
            self.levels[i].mix = <void*>mix
        self.owned.append(prepare_hand(&self.hand, &self.rng))
        self.contests = np.empty((RIVER + 1, MOST_HELD * PARTS * self.own_size))
        for i in range(MOST_HELD):
            self.ones[i] = 1

    def play(self, uint64_t seed, uint64_t first, int count):
        """For each of some numbered deals, the chips that responding wins, over all the seats."""
        won = np.empty(count)
        cdef double[::1] out = won
        cdef int i
        with nogil:
            for i in range(count):
                seed_unit(&self.rng, seed, first + i)
                self.play_deal(&out[i])
        return won

    cdef int play_deal(self, double* won) except -1 nogil:
        cdef const Betting* b = &self.hand.betting
        cdef uint8_t[52] deck
        cdef int[2] pair
        cdef int seat, side
        cdef Deal deal
        memset(&deal, 0, sizeof(deal))
        shuffle(&deal, deck, self.setup.seats, self.setup.game.hole_size, &self.rng)
        start_hand(&self.hand, &self.setup, &deal, self.stacks, 0)
        while not self.hand.over and (self.hand.to_discard or not self.begins(b)):
            play_step(&self.hand, self.players)
        won[0], self.unseen = 0, 0
        for seat in range(b.seats):
            won[0] -= self.stacks[seat]
            if self.hand.over or not b.live >> seat & 1:
                won[0] += b.stack[seat]
                self.unseen |= bits_of(deal.hole[seat], self.setup.game.hole_size)
        if self.hand.over:
            return 0
        memcpy(self.board, deal.board, 5)
        pair[0], pair[1] = lowest_bit(b.live), lowest_bit(b.live & (b.live - 1))
        for side in range(2):
            self.opponent, self.theirs = pair[side], self.ranges[side]
            self.catch_up(self.reaches[side])
        for side in range(2):
            self.seat, self.opponent = pair[side], pair[1 - side]
            self.theirs = self.ranges[1 - side]
            self.draw_own_hands(&self.ranges[side][b.round], self.reaches[side])
            won[0] += self.enter_street(b, self.reaches[1 - side], self.levels)
        return 0

    cdef bint begins(self, const Betting* b) noexcept nogil:
        return popcount(b.live) == 2 and (self.calls or b.round >= self.start)

    cdef View view_of(self, const Betting* b, int seat) noexcept nogil:
        cdef View view = self.hand.views[seat]
        view.betting = b
        show_board(&view, self.board, BOARD_SIZE[b.round])
        return view

    cdef int move_theirs(
        self, const Held* held, const double* reach, const Betting* b, int thrown
    ) except -1 nogil:
        cdef View view = self.view_of(b, self.opponent)
        cdef const Player* player = &self.players[self.opponent]
        move_on(held, reach, &self.theirs[b.round], &view, <Discarder>player.discarder, thrown)
        if not self.only_acts:
            group_hands(&self.theirs[b.round], &view, <Strategy>player.strategy)
        return 0

    cdef int catch_up(self, double* reach) except -1 nogil:
        """Take the opponent's range through the hand so far."""
        cdef const View* now = &self.hand.views[self.opponent]
        cdef const Held* held = &self.dealt
        cdef Level* level = self.levels
        cdef int64_t action
        cdef Betting b
        fill_range(
            &self.dealt, self.hand.deal.hole[self.opponent], now.game.hole_size,
            bits_of(now.board, now.board_size), self.unseen, self.believed_size, self.real_size,
            &self.rng,
        )
        memcpy(reach, self.ones, sizeof(self.ones))
        post_forced_bets(&b, &self.setup, self.stacks, 0)
        while True:
            self.move_theirs(held, reach, &b, now.cards[now.game.held[b.round]])
            held = &self.theirs[b.round]
            memcpy(reach, self.ones, sizeof(self.ones))
            while b.to_act >= 0 and b.action_count < now.betting.action_count:
                action = code_of(&now.history.actions[b.action_count])
                if b.to_act == self.opponent:
                    self.ask(&b, reach, level)
                    self.follow(&b, reach, level, Span(action, action))
                    memcpy(reach, level.reach, held.groups * sizeof(double))
                    # The real hand did act so, whatever a strategy that only acts says this time.
                    reach[0] = reach[0] or 1
                take_action(&b, action)
            if b.round == now.betting.round:
                return 0
            next_round(&b)

    cdef void draw_own_hands(self, const Held* held, const double* reach) noexcept nogil:
        cdef Held* own = &self.own[self.hand.street]
        cdef double* weights = self.levels[0].reach
        cdef int hand
        for hand in range(held.size):
            weights[hand] = held.real[hand] * reach[held.group_of[hand]]
        own.size = hand = 0
        while own.size < self.own_size:
            add_hand(own, held.hands[hand], self.setup.game.hole_size, 0, 1)
            hand = drawn(weights, held.size, &self.rng)

    cdef int ask(self, const Betting* b, const double* reach, Level* level) except -1 nogil:
        cdef const Held* held = &self.theirs[b.round]
        cdef View view = self.view_of(b, self.opponent)
        cdef int group
        level.asked = 0
        for group in range(held.groups):
            if reach[group]:
                memcpy(self.asked[level.asked], held.hands[held.example[group]], 5)
                level.groups[level.asked] = group
                level.asked += 1
        show_cards(&view, self.asked[0], view.game.held[b.round])
        (<Strategy>self.players[self.opponent].strategy).range_probabilities(
            &view, self.asked[0], level.asked, <RangeMix>level.mix
        )
        return 0

    cdef bint follow(
        self, const Betting* b, const double* reach, Level* level, Span span
    ) noexcept nogil:
        """Set the level's reach to that after an action in the span, and say if there is any."""
        cdef int row, i, group
        cdef double part, total = 0
        cdef const double* chances
        cdef Span amounts
        memset(level.reach, 0, self.theirs[b.round].groups * sizeof(double))
        for row in range((<RangeMix>level.mix).count):
            amounts = Span((<RangeMix>level.mix).actions[row], (<RangeMix>level.mix).up_to[row])
            if amounts.low <= span.low <= amounts.high:
                part = (span.high - span.low + 1.0) / (amounts.high - amounts.low + 1)
                chances = (<RangeMix>level.mix).chances + row * level.asked
                for i in range(level.asked):
                    group = level.groups[i]
                    level.reach[group] += reach[group] * chances[i] * part
                    total += level.reach[group]
        return total > 0

    cdef void add_up(self, int street, const double* reach, double* totals) noexcept nogil:
        """One row of the contest for the whole range."""
        cdef int group, i, width = PARTS * self.own[street].size
        cdef const double* row = &self.contests[street, 0]
        memset(totals, 0, width * sizeof(double))
        for group in range(self.theirs[street].groups):
            if reach[group]:
                for i in range(width):
                    totals[i] += reach[group] * row[group * width + i]

    cdef double weight_of(
        self, int street, const double* reach, const double* holds
    ) noexcept nogil:
        """Of all the pairs of hands. `holds` is 1 for each own hand that has played so."""
        cdef double[PARTS * MOST_OWN] totals
        cdef double weight = 0
        cdef int i, n = self.own[street].size
        self.add_up(street, reach, totals)
        for i in range(n):
            weight += holds[i] * totals[REAL * n + i]
        return weight

    cdef double stack_after_fold(self, const Betting* b) noexcept nogil:
        cdef int64_t pot = b.pot - (rake_of(&b.stakes, b.pot) if b.round else 0)
        return b.stack[self.seat] + (pot if b.live >> self.seat & 1 else 0)

    cdef void settle(self, const Betting* b, const double* reach, double* values) noexcept nogil:
        """Each own hand's final stack if there is no more betting, times the weight against it.

        The believed values come first, and then the real ones.
        """
        cdef double[PARTS * MOST_OWN] totals
        cdef int i, n = self.own[b.round].size
        cdef double stack = b.stack[self.seat], pot = b.pot - rake_of(&b.stakes, b.pot)
        if not several(b.live):
            stack, pot = self.stack_after_fold(b), 0
        self.add_up(b.round, reach, totals)
        for i in range(2 * n):
            values[i] = stack * totals[BELIEVED * n + i] + pot * totals[BELIEVED_SHARE * n + i]

    cdef int own_actions(self, const Betting* b, int64_t* actions) noexcept nogil:
        cdef int64_t least, most, amount
        cdef int i, count = 1, raising = b.price > 0
        cdef double size
        actions[0] = CALL
        if b.round < self.start:
            return 1
        if to_call(b):
            actions[1], count = FOLD, 2
        if b.round_raises < MOST_RAISES and raise_range(b, &least, &most):
            for i in range(self.size_count[raising]):
                size = min(self.sizes[raising][i] * (b.pot + to_call(b)) + 0.5, <double>most)
                amount = min(max(b.price + <int64_t>size, least), most)
                if amount != actions[count - 1]:
                    actions[count] = amount
                    count += 1
        return count

    cdef int act(self, const Betting* b, int64_t action, Betting* after) except -1 nogil:
        record_action(self.hand.history, b, action)
        after[0] = b[0]
        take_action(after, action)
        return 0

    cdef int64_t amount_in(self, Span span) noexcept nogil:
        return span.low + random_below(&self.rng, span.high - span.low + 1)

    cdef int best_on_river(
        self, const Betting* b, const double* reach, Level* level, double* values
    ) except -1 nogil:
        """As `settle`, when each own hand takes the actions that it believes to be best."""
        cdef int64_t[MOST_SIZES + 2] actions
        cdef int i, choice, n = self.own[RIVER].size
        cdef Span span = Span(0, FOLD - 1)
        cdef Betting after
        if b.to_act < 0:
            self.settle(b, reach, values)
        elif b.to_act == self.seat:
            for choice in range(self.own_actions(b, actions)):
                self.act(b, actions[choice], &after)
                self.best_on_river(&after, reach, level + 1, level.values)
                for i in range(n):
                    if not choice or level.values[i] > values[i]:
                        values[i], values[n + i] = level.values[i], level.values[n + i]
        else:
            self.ask(b, reach, level)
            memset(values, 0, 2 * n * sizeof(double))
            while next_span(<RangeMix>level.mix, &span):
                for choice in range(2 * self.follow(b, reach, level, span)):
                    # Of many amounts, one is drawn to choose by and another to score by.
                    if not choice or span.high > span.low:
                        self.act(b, self.amount_in(span), &after)
                        self.best_on_river(&after, level.reach, level + 1, level.values)
                    for i in range(choice * n, choice * n + n):
                        values[i] += level.values[i]
        return 0

    cdef int choose_locally(
        self, const Betting* b, const double* reach, Level* level, int64_t* chosen
    ) except -1 nogil:
        """Each own hand's best action, if the opponent then folds, or calls and checks down."""
        cdef int64_t[MOST_SIZES + 2] actions
        cdef double[MOST_OWN] best
        cdef double* folded = level[1].values
        cdef int i, choice, n = self.own[b.round].size
        cdef Betting after, ended
        for choice in range(self.own_actions(b, actions)):
            self.act(b, actions[choice], &after)
            memset(folded, 0, n * sizeof(double))
            memset(level.reach, 0, self.theirs[b.round].groups * sizeof(double))
            if actions[choice] > CALL and after.to_act >= 0:
                self.ask(&after, reach, level)
                self.follow(&after, reach, level, Span(FOLD, FOLD))
                ended = after
                take_action(&ended, FOLD)
                self.settle(&ended, level.reach, folded)
                take_action(&after, CALL)
            for i in range(self.theirs[b.round].groups):
                level.reach[i] = reach[i] - level.reach[i]
            self.settle(&after, level.reach, level.values)
            for i in range(n):
                if not choice or level.values[i] + folded[i] > best[i]:
                    best[i], chosen[i] = level.values[i] + folded[i], actions[choice]
        return 0

    cdef double enter_street(
        self, const Betting* b, const double* reach, Level* level
    ) except -1 nogil:
        """The responder's mean final stack, as the next three functions return it too."""
        cdef View view = self.view_of(b, self.seat)
        cdef int i, n = self.own[b.round].size
        cdef double total = 0
        fill_contest(
            &self.contests[b.round, 0], &self.own[b.round], &self.theirs[b.round], &view,
            b.round >= self.start and b.to_act >= 0,
        )
        if b.round < RIVER:
            return self.walk(b, reach, self.ones, level)
        self.best_on_river(b, reach, level + 1, level.values)
        for i in range(n):
            total += level.values[n + i]
        return total / self.weight_of(RIVER, reach, self.ones)

    cdef double walk(
        self, const Betting* b, const double* reach, const double* holds, Level* level
    ) except -1 nogil:
        cdef int boards = 1 if several(b.able) else ALL_IN_BOARDS
        cdef double total = 0
        if b.to_act >= 0:
            return self.decide(b, reach, holds, level)
        for _ in range(boards):
            total += self.deal_on(b, reach, holds, level)
        return total / boards

    cdef double decide(
        self, const Betting* b, const double* reach, const double* holds, Level* level
    ) except -1 nogil:
        cdef int64_t[MOST_OWN] chosen
        cdef double[PARTS * MOST_OWN] totals
        cdef double weight, folds = 0, stays = 0
        cdef int i, n = self.own[b.round].size
        cdef Span span = Span(0, FOLD - 1), taken = Span(CALL, CALL)
        cdef int64_t action
        cdef Betting after
        if b.to_act == self.seat:
            self.choose_locally(b, reach, level, chosen)
            self.add_up(b.round, reach, totals)
            for i in range(n):
                weight = holds[i] * totals[REAL * n + i]
                level.holds[i] = weight if chosen[i] != FOLD else 0
                folds, stays = folds + (weight - level.holds[i]), stays + level.holds[i]
            action = chosen[drawn(level.holds, n, &self.rng)]
            for i in range(n):
                level.holds[i] = holds[i] if chosen[i] == action else 0
            holds = level.holds
        else:
            self.ask(b, reach, level)
            while next_span(<RangeMix>level.mix, &span):
                self.follow(b, reach, level, span)
                weight = self.weight_of(b.round, level.reach, holds)
                if span.low == FOLD:
                    folds = weight
                    continue
                stays += weight
                if random_fraction(&self.rng) * stays < weight:
                    taken = span
            action = self.amount_in(taken)
            self.follow(b, reach, level, taken)
            reach = level.reach
        self.act(b, FOLD, &after)
        weight = folds * self.stack_after_fold(&after)
        if stays:
            self.act(b, action, &after)
            weight += stays * self.walk(&after, reach, holds, level + 1)
        return weight / (folds + stays)

    cdef double deal_on(
        self, const Betting* b, const double* reach, const double* holds, Level* level
    ) except -1 nogil:
        """Deal the next street from the cards that one likely pair of hands leaves."""
        cdef const Held* own = &self.own[b.round]
        cdef const Held* theirs = &self.theirs[b.round]
        cdef double[PARTS * MOST_OWN] totals
        cdef uint8_t[52] deck
        cdef int i, shown = BOARD_SIZE[b.round]
        cdef Betting after = b[0]
        self.add_up(b.round, reach, totals)
        for i in range(own.size):
            totals[i] = holds[i] * totals[REAL * own.size + i]
        cdef uint64_t gone = own.bits[drawn(totals, own.size, &self.rng)]
        for i in range(theirs.size):
            level.reach[i] = theirs.real[i] * reach[theirs.group_of[i]]
            level.reach[i] *= not theirs.bits[i] & gone
        gone |= theirs.bits[drawn(level.reach, theirs.size, &self.rng)]
        i = fill_deck(deck, gone | self.unseen | bits_of(self.board, shown))
        next_round(&after)
        draw_cards(self.board + shown, BOARD_SIZE[after.round] - shown, deck, i, &self.rng)
        cdef View view = self.view_of(&after, self.seat)
        move_on(own, holds, &self.own[after.round], &view, self.discarder, -1)
        self.move_theirs(theirs, reach, &after, -1)
        return self.enter_street(&after, self.ones, level + 1)
