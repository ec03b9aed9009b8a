"""The players of a sampled Shrinkage pot. Their interface is explained in dealer.pxd."""
cimport cython
from libc.string cimport memcpy

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, cards_of, joined, lowest_bit, read_cards
from oddslib._ext.cards.subsets cimport bits_of, members, pair_index, subset_index
from oddslib._ext.montecarlo.rng cimport draw_cards, random_below, random_bits, random_fraction
from oddslib._ext.shrinkage.discard_policy cimport flop_choice, greedy_choice, lane_of, pick, skip

cdef enum:
    BATCHES = 500
    CHAIN_BATCHES = 50
    SWEEPS_IN_BATCH = 100

cdef int[6] ORDERS = [0x012, 0x021, 0x102, 0x120, 0x201, 0x210]


@cython.final
cdef class Dealer:
    """Each seat is (way, hands), with a way of "skilled" or "greedy" and the best share of all
    five cards, or "known" and the cards, or "random" and None, or "range" and the weights of any
    two cards.
    """

    def __cinit__(self, Policy policy not None, seats):
        cdef Seat* seat
        cdef uint64_t used = 0
        self.policy, self.size = policy, len(seats)
        if not 1 <= self.size <= SEATS:
            raise ValueError("the seats are too few or too many")
        haste = []
        for number in range(self.size):
            seat = &self.seats[number]
            way, hands = seats[number]
            seat.hand.size, seat.hand.greedy, seat.known = 2, way == "greedy", way == "known"
            if way == "known":
                seat.hand.size = read_cards(hands, seat.hand.cards, 5, &used)
                self.known |= sort_cards(seat.hand.cards, seat.hand.size)
            elif way == "range":
                read_range(seat, hands)
            elif way in ("skilled", "greedy") and 0.001 <= hands <= 1:
                seat.hand.size, seat.floor = 5, round(255 * (1 - hands) + 0.5 * (hands < 1))
                seat.tries = 2 / hands
            elif way != "random":
                raise ValueError("there is no such player")
            if seat.hand.size < 2:
                raise ValueError("a hand has too few cards")
            self.drawn += 0 if seat.known else seat.hand.size
            self.chained += seat.floor > 0
            self.choosy |= seat.combos or seat.floor
            # The narrowest range goes first, which keeps the weights most alike.
            haste.append((-seat.floor, seat.combos or 2000, number))
        for number, (_, _, first) in enumerate(sorted(haste)):
            self.order[number] = first

    cdef int start(self, uint64_t unseen, int trials, Deal* deal, Rng* rng) noexcept nogil:
        cdef uint8_t[52] deck
        cdef int i
        if not self.chained:
            return min(trials, BATCHES)
        deal.unseen = members(unseen, deck)
        deal.sweeps = 1 + (SWEEPS_IN_BATCH * min(trials, CHAIN_BATCHES) - 1) // max(trials, 1)
        # No move takes the hands further from fitting, so sweeps also find the first that do.
        for _ in range(20):
            draw_cards(deal.chain, deal.unseen, deck, deal.unseen, rng)
            for i in range(self.chained):
                deal.below[i] = below_floor(self, i, deal.chain + 5 * i)
            for _ in range(2 * SWEEPS_IN_BATCH):
                i = self.sweep(deal, rng)
            if not i:
                return min(trials, CHAIN_BATCHES)
        return 0

    cdef int sweep(self, Deal* deal, Rng* rng) noexcept nogil:
        """Try new hands and swaps of cards for each seat. Returns how far all fall short."""
        cdef uint8_t[52] spare
        cdef uint8_t[5] tried
        cdef uint8_t* cards = deal.chain
        cdef int held = 5 * self.chained, free = deal.unseen - held, total = 0
        cdef int seat, other, own, theirs, i, j
        for seat in range(self.chained):
            memcpy(spare, cards + held, free)
            memcpy(spare + free, cards + 5 * seat, 5)
            for _ in range(self.seats[self.order[seat]].tries):
                draw(tried, 5, spare, free + 5, rng)
                own = below_floor(self, seat, tried)
                if own <= deal.below[seat]:
                    memcpy(cards + held, spare, free)
                    memcpy(cards + 5 * seat, tried, 5)
                    deal.below[seat] = own
                    break
            for i in range(5 * seat, 5 * seat + 5):
                j = random_below(rng, deal.unseen)
                other = j // 5 if j < held else seat
                cards[i], cards[j] = cards[j], cards[i]
                own = theirs = below_floor(self, seat, cards + 5 * seat)
                if other != seat:
                    theirs = below_floor(self, other, cards + 5 * other)
                if own + theirs <= deal.below[seat] + deal.below[other]:
                    deal.below[seat], deal.below[other] = own, theirs
                else:
                    cards[i], cards[j] = cards[j], cards[i]
        for seat in range(self.chained):
            total += deal.below[seat]
        return total

    cdef double deal(self, uint64_t unseen, Deal* deal, Rng* rng) noexcept nogil:
        cdef double weight = 1
        cdef uint8_t[SEATS] choices
        cdef Seat* seat
        cdef Held* hand
        cdef int i
        for _ in range(deal.sweeps if self.chained else 0):
            self.sweep(deal, rng)
        deal.left = 0
        for i in range(self.size):
            seat, hand = &self.seats[self.order[i]], &deal.hands[self.order[i]]
            hand[0] = seat.hand
            if seat.floor:
                memcpy(hand.cards, deal.chain + 5 * i, 5)
                unseen ^= bits_of(hand.cards, 5)
            elif seat.combos:
                weight *= deal_combo(seat, &unseen, hand.cards, rng)
                if not weight:
                    return 0
            elif not seat.known:
                deal.left = deal.left or members(unseen, deal.deck)
                draw(hand.cards, hand.size, deal.deck, deal.left, rng)
                deal.left -= hand.size
        deal.left = deal.left or members(unseen, deal.deck)
        # The look-ups come first and together, as each misses the cache.
        for i in range(self.size):
            hand = &deal.hands[i]
            if hand.size == 5 and not hand.greedy:
                choices[i] = self.policy.deal[subset_index(sort_cards(hand.cards, 5))]
        for i in range(self.size):
            hand = &deal.hands[i]
            if hand.size == 5 and hand.greedy:
                throw_from(hand, greedy_choice(hand.cards, 5, cards_of(NULL, 0)))
            elif hand.size == 5:
                throw_from(hand, pick(choices[i], rng))
        return weight


cdef read_range(Seat* seat, const double[:, ::1] combos):
    cdef int high, low
    if np.shape(combos) != (52, 52) or not 0 < np.max(np.tril(combos, -1)) <= 1:
        raise ValueError("a range needs weights from 0 to 1 for any two cards")
    for high in range(52):
        for low in range(high):
            if combos[high, low] > 0:
                seat.bits[seat.combos] = 1ULL << high | 1ULL << low
                seat.weights[seat.combos] = combos[high, low]
                seat.combos += 1


cdef inline uint64_t sort_cards(uint8_t* cards, int count) noexcept nogil:
    cdef uint64_t bits = bits_of(cards, count)
    members(bits, cards)
    return bits


cdef inline void draw(uint8_t* out, int count, uint8_t* deck, int size, Rng* rng) noexcept nogil:
    """As `draw_cards`, for five at most, which the digits of one random fraction can choose."""
    cdef uint64_t fraction = random_bits(rng)
    cdef int i, at
    for i in range(count):
        fraction = (fraction & (1ULL << 58) - 1) * (size - i)
        at = fraction >> 58
        out[i] = deck[at]
        deck[at], deck[size - 1 - i] = deck[size - 1 - i], out[i]


cdef double deal_combo(const Seat* seat, uint64_t* unseen, uint8_t* cards, Rng* rng) noexcept nogil:
    cdef double[1326] up_to
    cdef double total = 0, drawn
    cdef int i
    for i in range(seat.combos):
        total += seat.weights[i] * (seat.bits[i] & ~unseen[0] == 0)
        up_to[i] = total
    drawn, i = random_fraction(rng) * total, 0
    while i < seat.combos - 1 and up_to[i] <= drawn:
        i += 1
    unseen[0] &= ~seat.bits[i]
    members(seat.bits[i], cards)
    return total / seat.combos


cdef inline int below_floor(Dealer dealer, int chained, const uint8_t* cards) noexcept nogil:
    cdef uint8_t[5] ordered
    cdef uint64_t bits = bits_of(cards, 5)
    members(bits, ordered)
    bits ^= 1ULL << ordered[lowest_bit(dealer.policy.deal[subset_index(bits)])]
    return max(
        dealer.seats[dealer.order[chained]].floor - dealer.policy.keep_ranks[subset_index(bits)], 0
    )


cdef void last_pairs(
    Policy policy,
    Pool* pool,
    const uint8_t* flop,
    Held hand,
    const uint8_t* turns,
    int count,
    Cards* pairs,
    Rng* rng,
) noexcept nogil:
    cdef Cards[3] without
    cdef Cards board
    cdef const uint8_t* scores[3]
    cdef int[4] at
    cdef int[3] ties
    cdef int i, lane, order
    if hand.size == 2:
        for i in range(count):
            pairs[i] = cards_of(hand.cards, 2)
    elif hand.greedy:
        board = cards_of(flop, 3)
        throw_from(&hand, greedy_choice(hand.cards, 4, board))
        pairs_of(hand.cards, without)
        for i in range(count):
            pairs[i] = without[greedy_choice(hand.cards, 3, joined(board, CARD[turns[i]]))]
    else:
        if bits_of(hand.cards, hand.size) & ~pool.held:
            policy.fill_pool(pool, bits_of(hand.cards, hand.size))
        if hand.size == 4:
            for i in range(4):
                at[i] = pool.place[hand.cards[i]]
            throw_from(&hand, pick(flop_choice(pool, at[0], at[1], at[2], at[3]), rng))
        pairs_of(hand.cards, without)
        # This is `turn_choice` with no branch: ties go by rank, and then by an order drawn once.
        order = ORDERS[random_below(rng, 6)]
        for i in range(3):
            scores[i] = pool.rows[
                pair_index(pool.place[hand.cards[skip(0, i)]], pool.place[hand.cards[skip(1, i)]])
            ].lanes
            ties[i] = (12 - (hand.cards[i] >> 2)) << 4 | (order >> 4 * i & 3) << 2 | i
        for i in range(count):
            lane = lane_of(turns[i])
            pairs[i] = without[
                3 & max(
                    scores[0][lane] << 8 | ties[0],
                    scores[1][lane] << 8 | ties[1],
                    scores[2][lane] << 8 | ties[2],
                )
            ]


cdef inline void pairs_of(const uint8_t* three, Cards* without) noexcept nogil:
    cdef int i
    for i in range(3):
        without[i] = joined(CARD[three[skip(0, i)]], CARD[three[skip(1, i)]])
