"""Exact equity for any number of ranges.

Deals are listed rank by rank. All deals with the same ranks share one count of the boards, and
those that hold the same cards of a suit share that suit's correction (see patterns.pxd). Suits
that the board and dead cards do not tell apart count as one.
"""
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    CARD,
    MAX_SEATS,
    RANK_KEY,
    Cards,
    popcount,
    rank_count,
    suit_count,
    suit_ranks,
)
from oddslib._ext.montecarlo.rng cimport Rng, random_below, seed_rng
from oddslib._ext.odds.patterns cimport Patterns, correct_for_suit, count_by_ranks
from oddslib._ext.odds.spot cimport COMBOS, Combo, Spot

cdef enum:
    SLOT_BITS = 11
    SLOTS = 1 << SLOT_BITS
    # The most combos with the same two ranks.
    RUN = 16
    # A layout has two bits per seat, for its high and low card being in the suit, then the suit.
    SUIT_SHIFT = 2 * MAX_SEATS
    IN_USE = 4 << SUIT_SHIFT


cdef struct Layouts:
    uint32_t of_suit[4]

# Deals with one layout, weighed by which of its run the first seat holds.
cdef struct Slot:
    uint32_t layout
    double weights[RUN]

cdef struct Walk:
    int seats
    const Combo* combos[MAX_SEATS]
    int first[MAX_SEATS]
    int last[MAX_SEATS]
    Layouts layouts[MAX_SEATS][COMBOS]
    int suits  # that can still make a flush
    Layouts no_cards
    Cards board
    uint64_t gone
    double* out

    # The ranks being walked, as a run of combos for each seat, and their deals so far.
    int run_first[MAX_SEATS]
    int run_last[MAX_SEATS]
    int hero
    double weights[RUN]
    double deals[RUN]
    Slot slots[SLOTS]
    int used_slots[SLOTS]
    int used
    Patterns patterns


cdef void add_result(Walk* w, const double* weights, const double* deals) noexcept nogil:
    """Add the patterns' result for deals of these weights. Corrections pass no `deals`."""
    cdef Patterns* p = &w.patterns
    cdef double[MAX_SEATS][MAX_SEATS + 1] pots
    cdef double* row
    cdef double boards = 0, weight = 0, count = 0
    cdef int group, seat, ways, i, outcomes = w.seats + 1
    memset(pots, 0, w.seats * sizeof(pots[0]))
    for group in range(p.groups):
        if p.boards[group]:
            boards += p.boards[group]
            ways = popcount(p.winners[group])
            for seat in range(w.seats):
                pots[seat][ways * (p.winners[group] >> seat & 1)] += p.boards[group]
    for i in range(w.run_last[0] - w.run_first[0]):
        row = w.out + (outcomes + 1) * (w.seats + w.run_first[0] + i)
        weight += weights[i]
        for ways in range(outcomes):
            row[ways] += weights[i] * pots[0][ways]
        if deals:
            count += deals[i]
            row[outcomes] += deals[i] * boards
    for seat in range(w.seats):
        row = w.out + (outcomes + 1) * seat
        for ways in range(outcomes):
            row[ways] += weight * pots[seat][ways]
        row[outcomes] += count * boards


cdef void score_deals(Walk* w) noexcept nogil:
    """Score the deals gathered so far, and forget them."""
    cdef unsigned[MAX_SEATS] suited
    cdef unsigned in_deck, held
    cdef const Combo* ranks
    cdef Slot* slot
    cdef int i, seat, suit
    cdef double deals = 0
    for i in range(RUN):
        deals += w.deals[i]
    if not deals:
        return
    count_by_ranks(&w.patterns)
    add_result(w, w.weights, w.deals)
    for i in range(w.used):
        slot = &w.slots[w.used_slots[i]]
        suit = slot.layout >> SUIT_SHIFT & 3
        in_deck = suit_ranks(~w.gone, suit)
        for seat in range(w.seats):
            ranks = &w.combos[seat][w.run_first[seat]]
            held = (slot.layout >> 2 * seat & 1) << (ranks.high >> 2)
            held |= (slot.layout >> (2 * seat + 1) & 1) << (ranks.low >> 2)
            in_deck &= ~held
            suited[seat] = held | suit_ranks(w.board.mask, suit)
        memset(w.patterns.boards, 0, w.patterns.groups * sizeof(w.patterns.boards[0]))
        correct_for_suit(&w.patterns, suited, in_deck, 1)
        add_result(w, slot.weights, NULL)
        memset(slot, 0, sizeof(Slot))
    w.used = 0
    memset(w.weights, 0, sizeof(w.weights))
    memset(w.deals, 0, sizeof(w.deals))


cdef inline void gather(Walk* w, const Layouts* layouts, double weight) noexcept nogil:
    cdef uint32_t layout, at
    cdef int i
    w.weights[w.hero] += weight
    w.deals[w.hero] += 1
    for i in range(w.suits):
        layout = layouts.of_suit[i]
        at = <uint32_t>(layout * 0x9E3779B1U) >> (32 - SLOT_BITS)
        while w.slots[at].layout != layout:
            if w.slots[at].layout:
                at = (at + 1) % SLOTS
            else:
                w.slots[at].layout = layout
                w.used_slots[w.used] = at
                w.used += 1
        w.slots[at].weights[w.hero] += weight
    if w.used > SLOTS // 2:
        score_deals(w)


cdef void walk_suits(
    Walk* w, int seat, uint64_t taken, const Layouts* before, double weight
) noexcept nogil:
    cdef const Combo* combo
    cdef Layouts after
    cdef int i, suit
    for i in range(w.run_first[seat], w.run_last[seat]):
        combo = &w.combos[seat][i]
        if combo.mask & taken:
            continue
        if seat == 0:
            w.hero = i - w.run_first[0]
        for suit in range(4):
            after.of_suit[suit] = before.of_suit[suit] | w.layouts[seat][i].of_suit[suit]
        if seat + 1 == w.seats:
            gather(w, &after, weight * combo.weight)
        else:
            walk_suits(w, seat + 1, taken | combo.mask, &after, weight * combo.weight)


cdef void walk_ranks(Walk* w, int seat) noexcept nogil:
    if seat == w.seats:
        walk_suits(w, 0, 0, &w.no_cards, 1)
        score_deals(w)
        return
    cdef const Combo* combos = w.combos[seat]
    cdef int* left = w.patterns.left
    cdef int high, low, end = w.first[seat]
    while end < w.last[seat]:
        w.run_first[seat] = end
        high, low = combos[end].high >> 2, combos[end].low >> 2
        while end < w.last[seat] and combos[end].high >> 2 == high and combos[end].low >> 2 == low:
            end += 1
        w.run_last[seat] = end
        left[high] -= 1
        left[low] -= 1
        if left[high] >= 0 and left[low] >= 0:
            w.patterns.keys[seat] = <uint32_t>w.board.key + RANK_KEY[high] + RANK_KEY[low]
            walk_ranks(w, seat + 1)
        left[high] += 1
        left[low] += 1


cdef void lay_out_suit(Walk* w, int suit) noexcept nogil:
    cdef const Combo* combo
    cdef int twin = 0, seat, i
    cdef uint32_t bits
    while (
        suit_ranks(w.gone, twin) != suit_ranks(w.gone, suit)
        or suit_ranks(w.board.mask, twin) != suit_ranks(w.board.mask, suit)
    ):
        twin += 1
    w.no_cards.of_suit[w.suits] = IN_USE | twin << SUIT_SHIFT
    for seat in range(w.seats):
        for i in range(w.first[seat], w.last[seat]):
            combo = &w.combos[seat][i]
            bits = ((combo.high & 3) == suit) | ((combo.low & 3) == suit) << 1
            if bits and combo.high >> 2 == combo.low >> 2:
                bits = 1
            w.layouts[seat][i].of_suit[w.suits] = bits << 2 * seat
    w.suits += 1


def enumerate_deals(Spot spot not None, slices):
    """The tally of the deals in which each seat holds a combo of its slice (see outcomes.pxd).

    It has a row for each seat, and then for each combo of the first seat. It is quickest when
    combos with the same ranks are adjacent.
    """
    cdef int seat, rank, suit
    totals = np.zeros((spot.seats + spot.sizes[0], spot.seats + 2))
    cdef double[:, ::1] out = totals
    cdef uint64_t[::1] memory = np.zeros(sizeof(Walk) // 8, np.uint64)
    cdef Walk* w = <Walk*>&memory[0]
    for seat in range(spot.seats):
        w.combos[seat] = spot.combos[seat]
        w.first[seat], w.last[seat] = slices[seat]
        if not 0 <= w.first[seat] <= w.last[seat] <= spot.sizes[seat]:
            raise ValueError("a slice is out of range")
    w.seats = w.patterns.seats = spot.seats
    w.patterns.to_come = 5 - spot.board_size
    w.board, w.gone, w.out = spot.board, spot.gone, &out[0, 0]
    with nogil:
        for rank in range(13):
            w.patterns.left[rank] = 4 - rank_count(spot.gone, rank)
        for suit in range(4):
            if suit_count(spot.board, suit) + w.patterns.to_come >= 3:
                lay_out_suit(w, suit)
        walk_ranks(w, 0)
    return totals


cdef inline bint fits_by_rank(const Combo* combo, uint64_t taken) noexcept nogil:
    cdef int high = combo.high >> 2, low = combo.low >> 2
    return rank_count(taken, high) + (high == low) < 4 and rank_count(taken, low) < 4


cdef inline uint64_t with_rank(uint64_t taken, int card) noexcept nogil:
    """Take any free card of this card's rank."""
    card &= ~3
    while taken & CARD[card].mask:
        card += 1
    return taken | CARD[card].mask


cdef double probe(Spot spot, bint by_rank, Rng* rng, double* steps) noexcept nogil:
    """Follow one random path. The product of its choices estimates the leaves without bias."""
    cdef const Combo* options[COMBOS]
    cdef const Combo* combo
    cdef uint64_t taken = spot.gone
    cdef double paths = 1
    cdef int seat, i, count, ranks, previous
    for seat in range(spot.seats):
        count, previous = 0, -1
        for i in range(spot.sizes[seat]):
            combo = options[count] = &spot.combos[seat][i]
            if by_rank:
                ranks = (combo.high >> 2) * 13 + (combo.low >> 2)
                count += ranks != previous and fits_by_rank(combo, taken)
                previous = ranks
            else:
                count += not combo.mask & taken
        # A blocked combo costs a fraction of a step.
        steps[0] += paths * (count + 0.2 * spot.sizes[seat])
        if not count:
            return 0
        paths *= count
        combo = options[random_below(rng, count)]
        if by_rank:
            taken = with_rank(with_rank(taken, combo.high), combo.low)
        else:
            taken |= combo.mask
    return paths


def probe_size(Spot spot not None, int probes):
    """Knuth's estimates of the deals, the steps to list them, and the deals by rank alone."""
    cdef double deals = 0, rank_deals = 0, steps = 0, rank_steps = 0
    cdef Rng rng
    if not 1 <= probes <= 100_000:
        raise ValueError("the number of probes is out of range")
    seed_rng(&rng, 0)
    for _ in range(probes):
        deals += probe(spot, False, &rng, &steps)
        rank_deals += probe(spot, True, &rng, &rank_steps)
    return deals / probes, steps / probes, rank_deals / probes
