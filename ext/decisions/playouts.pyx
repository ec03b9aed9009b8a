"""Playing each action out on the same deals, with little noise and no bias.

A playout is a tree. Its effort follows the chips: a branch is followed with a chance in proportion
to its probability times what is at stake in it, and a large pot is dealt several boards. Every
branch first counts at a baseline, which is its value if the hand were checked down, and one that is
followed corrects that. So a fold costs nothing, and with enough effort the walk is exact.

In hold'em, and after Shrinkage's last discard, the luck of the board is taken out as well, as
ext/table/board_luck.pxd describes it.

The turn, the river and the first branches are picked by points on the unit circle. Each point
starts a block at random and then moves by a fixed step, so the block's deals spread evenly.
"""
cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS, Cards, cards_of, joined, popcount
from oddslib._ext.cards.subsets cimport bits_of, members
from oddslib._ext.decisions.hidden_cards cimport HiddenCards, PairTable
from oddslib._ext.decisions.replay cimport Replay
from oddslib._ext.engine.betting cimport (
    FIXED_LIMIT,
    FOLD,
    Betting,
    is_legal,
    rake_of,
    several,
    split_pots,
)
from oddslib._ext.engine.games cimport BOARD_SIZE, RIVER
from oddslib._ext.engine.hand cimport Hand, copy_hand, play_action, play_discard, play_step
from oddslib._ext.engine.strategy cimport MOST_CHOICES, Mix, show_board, show_cards
from oddslib._ext.montecarlo.rng cimport (
    Rng,
    draw_cards,
    mixed_bits,
    random_below,
    random_bits,
    random_fraction,
    seed_rng,
)
from oddslib._ext.table.board_luck cimport BOARDS, Runouts, add_shares, draw_boards, run_out

cdef enum:
    MOST_ACTIONS = 64
    NOTE_BITS = 8
    # A deal has a point for the turn, one for the river, and one for each of its first decisions.
    CARD_POINTS = 2
    POINTS = 16

MAX_ACTIONS = MOST_ACTIONS

# These steer the effort, and no choice of them can bias a value. They were chosen by timing.
# How many times over a pot may grow, when the stacks allow.
cdef double GROWTH = 25
# A card's luck is taken on this many pots, as the better hand also wins the bets to come.
cdef double POTS_OF_LUCK = 1.7
cdef int MOST_ALL_IN_BOARDS = 4000
# An effort at which only a branch that is next to impossible is left out.
cdef double EVERY_BRANCH = 1e30
# The steps of the points. They keep out of time with those of the hidden cards.
cdef double[POINTS] STEPS = np.sqrt(
    [31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101]
) % 1
cdef double GOLDEN = (sqrt(5) - 1) / 2


cdef struct Note:
    uint64_t key
    double share


# The pot once a price has been matched.
cdef struct Matched:
    double pot
    double stack  # the deciding seat's
    double behind  # what can still be bet against it


cdef Matched matched(const Betting* b, int seat, unsigned live, int64_t price) noexcept nogil:
    """Suppose that the seat and one opponent match a price: the one to act, or the best placed."""
    cdef int64_t reach = 0, highest = 0, own = b.stack[seat] + b.bet[seat], level, pot = b.pot
    cdef int other
    for other in range(b.seats):
        if other != seat and live >> other & 1:
            reach, highest = max(reach, b.stack[other] + b.bet[other]), max(highest, b.bet[other])
    reach = min(reach, own)
    level = min(price, reach)
    for other in range(b.seats):
        pot -= max(b.bet[other] - level, 0)
    if b.to_act != seat and live >> b.to_act & 1:
        highest = b.bet[b.to_act]
    pot += max(level - highest, 0) + max(level - b.bet[seat], 0)
    return Matched(pot, own - level, reach - level)


cdef int64_t uncontested(const Betting* b, int seat) noexcept nogil:
    """What the seat is given if the last opponent folds: the pot, less any rake."""
    cdef int64_t called = 0
    cdef int other
    if not (b.round and b.stakes.rake):
        return b.pot
    for other in range(b.seats):
        called = max(called, b.bet[other] * (other != seat))
    return b.pot - rake_of(&b.stakes, b.pot - max(b.bet[seat] - called, 0))


cdef double at_stake(const Betting* b, Matched after) noexcept nogil:
    """Roughly, how far the result may stray from its baseline."""
    cdef double largest = after.pot * GROWTH
    if b.stakes.limit == FIXED_LIMIT:
        largest = after.pot + 2.0 * (RIVER - b.round) * b.stakes.big_bet
    return sqrt(after.pot * min(largest, after.pot + 2 * after.behind))


cdef double chips_won(const Betting* b, const Runouts* runouts, int own) noexcept nogil:
    """Over runouts for the live seats, with side pots and odd chips as the engine pays them."""
    cdef int[MAX_SEATS] strengths
    cdef int64_t[MAX_SEATS] won
    cdef int board, seat
    memset(won, 0, sizeof(won))
    for board in range(runouts.count):
        for seat in range(b.seats):
            strengths[seat] = runouts.strengths[popcount(b.live & ((1U << seat) - 1))][board]
        split_pots(b, strengths, won)
    return won[own]


@cython.final
cdef class Playouts:
    """`actions` are as the engine takes them, or for a discard places among the cards held.

    The players of `later`, a replay of the same spot, play on. Those of `hidden` only deal.
    """

    cdef Replay replay
    cdef HiddenCards hidden
    cdef int seat, count
    cdef int64_t actions[MOST_ACTIONS]
    # Of the deal in play: the cards that may come, and the source of its random numbers. Those are
    # drawn by the state of the hand, so that the actions share them wherever their playouts meet.
    cdef uint64_t stock, deal_seed
    cdef double points[POINTS]
    # Moves all the points, so that the boards of one deal do not all take the same branches.
    cdef double shift
    cdef Note notes[1 << NOTE_BITS]
    # Whether any choice was left to chance, and the work at which to give up.
    cdef bint sampled
    cdef uint64_t most_work

    def __cinit__(self, HiddenCards hidden not None, actions, Replay later=None):
        self.hidden, self.replay, self.seat = hidden, later or hidden.replay, hidden.replay.seat
        cdef const Hand* hand = &self.replay.hand
        if self.replay.spot != hidden.replay.spot:
            raise ValueError("the replays are of different spots")
        for action in actions:
            if self.count == MOST_ACTIONS or not (
                0 <= action < hand.views[self.seat].card_count
                if hand.to_discard
                else is_legal(&hand.betting, action)
            ):
                raise ValueError("an action is not legal, or there are too many")
            self.actions[self.count] = action
            self.count += 1

    cdef inline double point(self, int which) noexcept nogil:
        cdef double point = self.points[which] + self.shift
        return point - <int64_t>point

    cdef int cards_to_come(self, const Hand* hand, int street, uint8_t* deck) noexcept nogil:
        return members(self.stock & ~bits_of(hand.deal.board, BOARD_SIZE[street]), deck)

    cdef double showdowns(
        self, const Hand* hand, int street, unsigned live, int boards, bint in_chips, uint64_t key
    ) noexcept nogil:
        """The seat's mean share over ways to finish the board, or the chips that it is paid."""
        cdef const Betting* b = &hand.betting
        cdef int due = 5 - BOARD_SIZE[street], seats = 0, own = 0, done = 0, size = 1, i, count
        cdef int64_t pot = b.pot - rake_of(&b.stakes, b.pot) if in_chips else 1
        cdef bint is_even = popcount(live) == 2 and not pot & 1
        cdef Cards so_far = cards_of(hand.deal.board, 5 - due)
        cdef Cards[MAX_SEATS] held
        cdef Cards[BOARDS] rest
        cdef double[MAX_SEATS] totals
        cdef uint8_t[52] deck
        cdef Runouts runouts
        cdef Rng rng
        for i in range(b.seats):
            if live >> i & 1:
                held[seats], totals[seats] = joined(so_far, cards_of(hand.views[i].cards, 2)), 0
                own, seats = own + (i < self.seat), seats + 1
                is_even &= b.paid[i] == b.paid[self.seat]
        if due:
            size = self.cards_to_come(hand, street, deck)
            seed_rng(&rng, key)
        boards = boards if due > 1 else size
        self.replay.work += boards * seats // 24
        while done < boards:
            count = min(boards - done, <int>BOARDS)
            if due > 1:
                draw_boards(rest, count, due, deck, size, &rng)
            for i in range(count if due < 2 else 0):
                rest[i] = cards_of(&deck[done + i], due)
            run_out(&runouts, held, seats, rest, count)
            if in_chips and not is_even:
                totals[own] += chips_won(b, &runouts, self.seat)
            else:
                add_shares(&runouts, (1U << seats) - 1, pot, totals)
            done += count
        return totals[own] / boards

    cdef double share(self, const Hand* hand, int street, unsigned live, int boards) noexcept nogil:
        """An unbiased estimate of the seat's share at showdown, once no discard is to come."""
        cdef uint64_t key = self.deal_seed + bits_of(hand.deal.board, BOARD_SIZE[street])
        cdef int seat
        if hand.views[self.seat].game.held[street] > 2 or hand.to_discard:
            return 1.0 / popcount(live)
        for seat in range(hand.betting.seats):
            if live >> seat & 1:
                key = mixed_bits(key) + bits_of(hand.views[seat].cards, 2)
        key = mixed_bits(mixed_bits(key) + (boards if BOARD_SIZE[street] < 4 else 0))
        cdef Note* note = &self.notes[key >> (64 - NOTE_BITS)]
        if note.key != key:
            note.key, note.share = key, self.showdowns(hand, street, live, boards, False, key)
        return note.share

    cdef double over_boards(self, Hand* hand, double effort) except? -1 nogil:
        """A street has just been dealt. Deal it afresh, several times if much is at stake."""
        cdef const Betting* b = &hand.betting
        cdef int street = hand.street, shown = BOARD_SIZE[street - 1], size = BOARD_SIZE[street]
        cdef uint8_t[52] deck
        cdef int i, place, seat, left = self.cards_to_come(hand, street - 1, deck)
        cdef double shift = self.shift, first = self.point(street == RIVER) * left
        cdef double wanted = effort * at_stake(b, matched(b, self.seat, b.live, 0))
        cdef int copies = <int>min(max(wanted + 0.5, 1.0), left if shown else (left - 2) // 3)
        cdef double total = 0, luck = 0 if hand.to_discard else POTS_OF_LUCK * b.pot
        cdef Hand child
        cdef Hand* copy
        cdef Rng rng
        if luck:
            total = copies * luck * self.share(
                hand, street - 1, b.live, BOARDS * (copies if copies > 2 else 1)
            )
        if not shown:
            seed_rng(&rng, mixed_bits(self.deal_seed + 1))
        for i in range(copies):
            copy = hand if copies == 1 else &child
            if copies > 1:
                copy_hand(copy, hand)
            self.shift = shift + i * GOLDEN
            # The engine may run the board out, so any unused cards stand in for those to come.
            if shown:
                place = <int>(first + <double>i * left / copies) % left
                copy.deal.board[4] = deck[place == 0]
                copy.deal.board[shown] = deck[place]
            else:
                draw_cards(copy.deal.board, size, deck, left, &rng)
                left -= size
                memcpy(&copy.deal.board[size], deck, 5 - size)
            for seat in range(b.seats):
                show_board(&copy.views[seat], copy.deal.board, size)
            if luck:
                total -= luck * self.share(copy, street, b.live, BOARDS)
            total += self.final_stack(copy, street, effort / copies)
        self.shift = shift
        return total / copies

    cdef double baseline(self, const Hand* hand, unsigned live) noexcept nogil:
        """The seat's chips at the end, if the price now were called and nobody bet again."""
        cdef Matched called = matched(&hand.betting, self.seat, live, hand.betting.price)
        return called.stack + called.pot * self.share(hand, hand.street, live, BOARDS)

    cdef double final_stack(self, Hand* hand, int street, double effort) except? -1 nogil:
        """An estimate of the seat's chips at the end, given the cards up to a street.

        A branch is sure to be followed if its chance times its stake times `effort` is 1 or more.
        """
        cdef const Betting* b = &hand.betting
        cdef double total = 0, scale = 1, point, chance, followed
        cdef double[MOST_CHOICES] weights
        cdef int i, last, seat = self.seat
        cdef int64_t action
        cdef unsigned live
        cdef Hand child
        cdef Mix mix
        cdef Rng rng
        while b.live >> seat & 1 and not hand.over and self.replay.work < self.most_work:
            if hand.street > street:
                return total + scale * self.over_boards(hand, effort)
            if hand.to_discard:
                self.replay.work += 1
                play_step(hand, self.replay.players)
                continue
            self.sampled |= not self.replay.ask(&hand.views[b.to_act], &mix)
            seed_rng(&rng, mixed_bits(
                self.deal_seed + bits_of(hand.deal.board, BOARD_SIZE[street])
            ) + b.action_count + 2)
            i = CARD_POINTS + b.action_count - self.replay.hand.betting.action_count
            point, last = self.point(i) if i < POINTS else random_fraction(&rng), -1
            for i in range(mix.count):
                action, chance, weights[i] = mix.actions[i], mix.chances[i], 0
                if mix.up_to[i] > action:
                    action += random_below(&rng, mix.up_to[i] - action + 1)
                    mix.actions[i], self.sampled = action, True
                live = b.live & ~(<unsigned>(action == FOLD) << b.to_act)
                if not (live >> seat & 1 and several(live)):
                    total += scale * chance * (
                        b.stack[seat] + (uncontested(b, seat) if live >> seat & 1 else 0)
                    )
                    continue
                followed = at_stake(b, matched(b, seat, live, max(action, b.price)))
                followed *= effort * chance
                if followed >= 1:
                    weights[i] = chance
                else:
                    # One random point picks among the branches, which keeps their number steady.
                    point -= followed
                    if point < 0:
                        weights[i], point = chance / followed, point + 1
                    total += scale * (chance - weights[i]) * self.baseline(hand, live)
                    self.sampled = True
                if weights[i] and (last < 0 or weights[i] > weights[last]):
                    last = i
            if last < 0:
                return total
            for i in range(mix.count):
                if weights[i] and i != last:
                    copy_hand(&child, hand)
                    play_action(&child, mix.actions[i])
                    total += scale * weights[i] * self.final_stack(
                        &child, street, effort * weights[i]
                    )
            # The weightiest branch goes on in this loop, so that a long hand needs no deep stack.
            scale, effort = scale * weights[last], effort * weights[last]
            play_action(hand, mix.actions[last])
        if not (hand.over and b.live >> seat & 1 and several(b.live) and street < RIVER):
            return total + scale * b.stack[seat]
        i = <int>min(0.5 * BOARDS * (1 + effort * b.pot), MOST_ALL_IN_BOARDS)
        return total + scale * (
            b.stack[seat] - hand.won[seat]
            + self.showdowns(hand, street, b.live, i, True, mixed_bits(self.deal_seed + 2))
        )

    cdef int add_values(
        self, const Hand* dealt, double effort, double weight, double* totals
    ) except -1 nogil:
        cdef Hand hand
        cdef int i
        for i in range(self.count):
            copy_hand(&hand, dealt)
            seed_rng(&self.replay.choices, self.deal_seed + 3)
            if hand.to_discard:
                play_discard(&hand, self.seat, self.actions[i])
            elif self.actions[i] == FOLD:
                continue
            else:
                play_action(&hand, self.actions[i])
            totals[i] += weight * (
                self.final_stack(&hand, dealt.street, effort) - dealt.betting.stack[self.seat]
            )
        return 0

    def sample(self, uint64_t seed, uint64_t blocks, int block_size, double effort):
        """The sums of products of (1, the weight, each action's weighted value) over blocks.

        At an `effort` of 1, about one line is followed while the pot stays as it is.
        """
        cdef const Betting* b = &self.replay.hand.betting
        cdef double[MOST_ACTIONS + 2] sums
        cdef double weight
        cdef int i, j, size = self.count + 2
        cdef uint64_t _block
        cdef Hand hand
        cdef Rng rng
        if not 0 < effort <= 1000:
            raise ValueError("the effort is out of range")
        result = np.zeros((size, size))
        cdef double[:, ::1] products = result
        with nogil:
            effort /= at_stake(b, matched(b, self.seat, b.live, b.price))
            self.most_work = <uint64_t>-1
            seed_rng(&rng, seed)
            copy_hand(&hand, &self.replay.hand)
            for _block in range(blocks):
                memset(sums, 0, size * sizeof(double))
                sums[0] = 1
                self.hidden.start_block(&rng)
                for i in range(POINTS):
                    self.points[i] = random_fraction(&rng)
                for _ in range(block_size):
                    for i in range(POINTS):
                        self.points[i] += STEPS[i]
                        self.points[i] -= self.points[i] >= 1
                    seed_rng(&self.replay.choices, random_bits(&rng))
                    weight = self.hidden.deal(&hand, &rng)
                    if weight:
                        self.stock = bits_of(self.hidden.deck, self.hidden.left)
                        self.deal_seed = random_bits(&rng)
                        sums[1] += weight
                        self.add_values(&hand, effort, weight, &sums[2])
                for i in range(size):
                    for j in range(size):
                        products[i, j] += sums[i] * sums[j]
        return result

    def exact(self, uint64_t most_work):
        """Each action's value over every hand and line, for two seats on a hold'em river.

        It is None elsewhere, or if a player gives no chances, or if that is too much work.
        """
        cdef const PairTable* table = self.hidden.opponents[0].table
        cdef double[MOST_ACTIONS] totals
        cdef uint8_t[5] pair
        cdef Hand hand
        cdef int i
        copy_hand(&hand, &self.replay.hand)
        if hand.street < RIVER or self.hidden.count > 1 or not self.hidden.opponents[0].exact:
            return None
        memset(totals, 0, sizeof(totals))
        memset(pair, 0, sizeof(pair))
        self.sampled, self.most_work = False, self.replay.work + most_work
        with nogil:
            for i in range(table.count):
                memcpy(pair, table.cards[i], 2)
                show_cards(&hand.views[1 - self.seat], pair, 2)
                self.add_values(&hand, EVERY_BRANCH, table.weights[pair[0]][pair[1]], totals)
                if self.sampled or self.replay.work >= self.most_work:
                    with gil:
                        return None
        return np.array([totals[i] for i in range(self.count)]) / table.running[table.count - 1]
