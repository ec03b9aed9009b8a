"""Sampled deals of a push-or-fold hand. Every card comes from one deck, the folded ones too.

A strategy has one row per decision, with the chance of going all-in for each of the 169 starting
hands. They are in the order of the usual grid.
"""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport (
    FLUSH_STRENGTH,
    MAX_SEATS,
    RANK_KEY,
    Cards,
    cards_of,
    pair_strength,
    popcount,
    rank_strength,
    suit_count,
    suit_ranks,
    suit_with,
)
from oddslib._ext.montecarlo.rng cimport (
    Rng,
    draw_cards,
    random_below,
    random_fraction,
    seed_rng,
    seed_unit,
)
from oddslib._ext.tournaments.push_fold_tree cimport Decision, Tree


cdef enum:
    HANDS = 169
    # Ranges that need the same few cards seldom fit together, so the search for deals is bounded.
    TRIES_PER_DEAL = 50


cdef uint8_t[52][52] HAND_OF
cdef int[HANDS] COMBO_COUNT
cdef uint8_t[HANDS][12][2] COMBOS
# By the suits in which two ranks are left: the offsuit and the suited combos that they make.
cdef double[16][16][2] WAYS


cdef void fill_tables() noexcept:
    cdef int high, low, hand, first, second
    for high in range(52):
        for low in range(high):
            first, second = 12 - high // 4, 12 - low // 4
            hand = 13 * first + second if high % 4 == low % 4 else 13 * second + first
            HAND_OF[high][low] = HAND_OF[low][high] = hand
            COMBOS[hand][COMBO_COUNT[hand]][0], COMBOS[hand][COMBO_COUNT[hand]][1] = high, low
            COMBO_COUNT[hand] += 1
    for first in range(16):
        for second in range(16):
            WAYS[first][second][1] = popcount(first & second)
            WAYS[first][second][0] = popcount(first) * popcount(second) - popcount(first & second)


fill_tables()


# The hands with which a seat took an action, as running totals. Padding suits a binary search.
cdef struct Range:
    int seat
    double total
    double below[256]


cdef struct Deal:
    uint64_t used  # four bits for each rank
    uint8_t hole[MAX_SEATS][2]
    Cards board
    int strengths[MAX_SEATS]


# What going all-in gains over folding, as a step function of the strength of the seat's hand.
cdef struct Gains:
    int opponents
    int strengths[MAX_SEATS]
    double by_level[2 * MAX_SEATS]


# By the higher rank, the lower rank, and whether the hand is suited.
cdef struct Totals:
    double combos[13][13][2]
    double gains[13][13][2]


cdef void fill_range(Range* hands, const double* all_in, int action) noexcept nogil:
    cdef int hand
    cdef double chance
    hands.total = 0
    for hand in range(HANDS):
        chance = all_in[hand] if action else 1 - all_in[hand]
        hands.below[hand] = hands.total
        # With this floor, an action that is never taken says nothing about the hand.
        hands.total += COMBO_COUNT[hand] * max(chance, 1e-200)
    for hand in range(HANDS, 256):
        hands.below[hand] = 2 * hands.total


cdef inline bint deal_ranges(Deal* deal, const Range* ranges, int count, Rng* rng) noexcept nogil:
    """Draw from each range. Starting again after a clash keeps the deals in true proportion."""
    cdef const uint8_t* cards
    cdef uint64_t mask
    cdef double point
    cdef int i, bit, hand
    deal.used = 0
    for i in range(count):
        point, hand = random_fraction(rng) * ranges[i].total, 0
        for bit in range(7, -1, -1):
            hand += (ranges[i].below[hand + (1 << bit)] <= point) << bit
        cards = COMBOS[hand][random_below(rng, COMBO_COUNT[hand])]
        mask = 1ULL << cards[0] | 1ULL << cards[1]
        if deal.used & mask:
            return False
        deal.used |= mask
        deal.hole[ranges[i].seat][0], deal.hole[ranges[i].seat][1] = cards[0], cards[1]
    return True


cdef inline void deal_cards(Deal* deal, uint8_t* out, int count, Rng* rng) noexcept nogil:
    cdef int card, dealt = 0
    while dealt < count:
        card = out[dealt] = random_below(rng, 52)
        dealt += not deal.used >> card & 1
        deal.used |= 1ULL << card


cdef inline int play_on(
    const Decision* decisions, int at, const double* strategy, const Deal* deal, const double* luck
) noexcept nogil:
    """The ending that follows. Each seat's `luck` picks its action where it mixes."""
    cdef int seat, hand
    while at >= 0:
        seat = decisions[at].seat
        hand = HAND_OF[deal.hole[seat][0]][deal.hole[seat][1]]
        at = decisions[at].following[luck[seat] < strategy[at * HANDS + hand]]
    return ~at


cdef inline void show_down(Tree tree, int ending, Deal* deal, int skipped) noexcept nogil:
    cdef int i, seat
    for i in range(tree.endings[ending].players):
        seat = tree.endings[ending].seat_of[i]
        if seat != skipped:
            deal.strengths[seat] = pair_strength(deal.board, deal.hole[seat][0], deal.hole[seat][1])


cdef inline int level(const Gains* gains, int strength) noexcept nogil:
    cdef int i, total = (strength > gains.strengths[0]) + (strength >= gains.strengths[0])
    for i in range(1, gains.opponents):
        total += (strength > gains.strengths[i]) + (strength >= gains.strengths[i])
    return total


cdef inline double gain_at(const Gains* gains, int strength) noexcept nogil:
    return gains.by_level[level(gains, strength)]


cdef void find_gains(
    Gains* gains, Tree tree, int seat, int folded, int all_in, Deal* deal
) noexcept nogil:
    cdef double[MAX_SEATS] spare
    cdef int i, other, strength
    show_down(tree, folded, deal, seat)
    cdef double folding = tree.payoffs(folded, deal.strengths, spare)[seat]
    show_down(tree, all_in, deal, seat)
    # With no opponent, every hand is at the lowest level.
    gains.opponents, gains.strengths[0] = 0, 1 << 16
    for i in range(tree.endings[all_in].players):
        other = tree.endings[all_in].seat_of[i]
        if other != seat:
            gains.strengths[gains.opponents] = deal.strengths[other]
            gains.opponents += 1
    # The steps begin at the weakest hand, at each opponent's hand, and just above each.
    for i in range(-1, 2 * gains.opponents):
        strength = deal.strengths[seat] = 0 if i < 0 else gains.strengths[i // 2] + i % 2
        gains.by_level[level(gains, strength)] = (
            tree.payoffs(all_in, deal.strengths, spare)[seat] - folding
        )


cdef void add_all_hands(Totals* totals, const Gains* gains, const Deal* deal) noexcept nogil:
    """Score every pair of the cards that are left: by ranks first, and then the flushes."""
    cdef double[13][13] plain
    cdef int[13] ranks, suits
    cdef double gain, count, offsuit, suited
    cdef int i, j, high, low, strength, left = 0, suit = suit_with(deal.board, 3)
    cdef unsigned key, on_board = suit_ranks(deal.board.mask, suit) if suit >= 0 else 0
    cdef int least = FLUSH_STRENGTH[on_board]
    for high in range(13):
        ranks[left], suits[left] = high, ~deal.used >> 4 * high & 15
        left += suits[left] != 0
    for i in range(left):
        high = ranks[i]
        key = <unsigned>deal.board.key + RANK_KEY[high]
        for j in range(i):
            low = ranks[j]
            offsuit, suited = WAYS[suits[i]][suits[j]][0], WAYS[suits[i]][suits[j]][1]
            strength = max(least, rank_strength(key + RANK_KEY[low]))
            gain = plain[i][j] = gain_at(gains, strength)
            totals.combos[high][low][0] += offsuit
            totals.combos[high][low][1] += suited
            totals.gains[high][low][0] += offsuit * gain
            totals.gains[high][low][1] += suited * gain
        count, plain[i][i] = WAYS[suits[i]][suits[i]][0] / 2, 0
        if count:
            strength = max(least, rank_strength(key + RANK_KEY[high]))
            plain[i][i] = gain_at(gains, strength)
            totals.combos[high][high][0] += count
            totals.gains[high][high][0] += count * plain[i][i]
    if suit < 0 or not gains.opponents:
        return
    # Seven cards with a flush hold no full house or quads, so the flush is their best hand.
    for i in range(left):
        if not suits[i] >> suit & 1:
            continue
        key = on_board | 1U << ranks[i]
        for j in range(i):
            gain = gain_at(gains, FLUSH_STRENGTH[key | 1U << ranks[j]]) - plain[i][j]
            totals.gains[ranks[i]][ranks[j]][1] += (suits[j] >> suit & 1) * gain
        if suit_count(deal.board, suit) > 3:
            gain = gain_at(gains, FLUSH_STRENGTH[key])
            for j in range(left):
                high, low = max(i, j), min(i, j)
                count = WAYS[1 << suit][suits[j]][0]
                totals.gains[ranks[high]][ranks[low]][0] += count * (gain - plain[high][low])


cdef void sample_decision(
    Tree tree, const double* strategy, int number, int64_t deals, Rng* rng, double* out
) noexcept nogil:
    cdef Range[MAX_SEATS] ranges
    cdef double[MAX_SEATS] luck
    cdef int[MAX_SEATS] others
    cdef uint8_t[5] board
    cdef Totals totals
    cdef Gains gains
    cdef Deal deal
    cdef const Decision* decision = &tree.decisions[number]
    cdef const Decision* step = decision
    cdef unsigned acted = 1U << decision.seat
    cdef int i, high, low, hand, folded, all_in, earlier = 0, later = 0
    cdef int64_t tries = 0, dealt = 0
    memset(&totals, 0, sizeof(totals))
    memset(&deal, 0, sizeof(deal))
    while step.parent >= 0:
        fill_range(&ranges[earlier], strategy + step.parent * HANDS, step.parent_action)
        step = &tree.decisions[step.parent]
        ranges[earlier].seat = step.seat
        acted |= 1U << step.seat
        earlier += 1
    for i in range(tree.seats):
        others[later] = i
        later += not acted >> i & 1

    while dealt < deals and tries < TRIES_PER_DEAL * deals:
        tries += 1
        if not deal_ranges(&deal, ranges, earlier, rng):
            continue
        dealt += 1
        for i in range(later):
            deal_cards(&deal, deal.hole[others[i]], 2, rng)
            luck[others[i]] = random_fraction(rng)
        deal_cards(&deal, board, 5, rng)
        deal.board = cards_of(board, 5)
        folded = play_on(tree.decisions, decision.following[0], strategy, &deal, luck)
        all_in = play_on(tree.decisions, decision.following[1], strategy, &deal, luck)
        find_gains(&gains, tree, decision.seat, folded, all_in, &deal)
        add_all_hands(&totals, &gains, &deal)
    if not dealt:
        return

    # A search that stops at a success overstates the chance of one, unless that one is left out.
    cdef double fit = (dealt - 1.0) / (tries - 1) if dealt == deals else <double>dealt / tries
    cdef int unseen = 52 - 5 - 2 * (tree.seats - 1)
    cdef double scale = fit / (dealt * unseen * (unseen - 1) / 2.0)
    for i in range(earlier):
        scale *= 52.0 * 51 / ((52 - 2 * i) * (51 - 2 * i))
    for high in range(13):
        for low in range(high + 1):
            for i in range(1 + (low < high)):
                hand = HAND_OF[4 * high][4 * low + 1 - i]
                out[hand] = scale * totals.combos[high][low][i]
                out[HANDS + hand] = scale * totals.gains[high][low][i]


cdef object checked_strategy(Tree tree, object strategy):
    chances = np.ascontiguousarray(strategy, np.float64)
    if chances.shape != (tree.decision_count, HANDS) or not tree.decision_count:
        raise ValueError("the strategy has the wrong shape")
    if not 0 <= chances.min() <= chances.max() <= 1:
        raise ValueError("a chance is out of range")
    return chances


def sample_gains(Tree tree not None, strategy, tasks, uint64_t seed):
    """For each task, two rows with a column per starting hand.

    A task is a decision, a number of deals, and a number that picks its generator. The first row
    is the chance of reaching the decision with each hand, divided by the product of the shares of
    all hands in the ranges that lead there. The second is that times the gain of going all-in.
    """
    cdef const double[:, ::1] chances = checked_strategy(tree, strategy)
    cdef const int64_t[:, ::1] work = np.array(tasks).astype(np.int64, casting="safe")
    cdef Py_ssize_t task
    cdef Rng rng
    for task in range(work.shape[0]):
        if work.shape[1] != 3 or not 0 <= work[task, 0] < tree.decision_count:
            raise ValueError("a task names no decision")
        if not 2 <= work[task, 1] <= 1 << 24:
            raise ValueError("the number of deals is out of range")
    result = np.zeros((work.shape[0], 2, HANDS))
    cdef double[:, :, ::1] out = result
    with nogil:
        for task in range(work.shape[0]):
            seed_unit(&rng, seed, work[task, 2])
            sample_decision(
                tree, &chances[0, 0], work[task, 0], work[task, 1], &rng, &out[task, 0, 0]
            )
    return result


def sample_payoffs(Tree tree not None, strategy, int64_t deals, uint64_t seed):
    """Play whole hands. One row has the sum of each seat's payoffs, and one that of the squares."""
    cdef const double[:, ::1] chances = checked_strategy(tree, strategy)
    if not 0 <= deals <= 1 << 24:
        raise ValueError("the number of deals is out of range")
    result = np.zeros((2, tree.seats))
    cdef double[:, ::1] out = result
    cdef uint8_t[52] deck = list(range(52))
    cdef double[MAX_SEATS] luck, spare
    cdef const double* paid
    cdef uint8_t[5] board
    cdef int seat, ending
    cdef Deal deal
    cdef Rng rng
    memset(&deal, 0, sizeof(deal))
    with nogil:
        seed_rng(&rng, seed)
        for _ in range(deals):
            for seat in range(tree.seats):
                draw_cards(deal.hole[seat], 2, deck, 52 - 2 * seat, &rng)
                luck[seat] = random_fraction(&rng)
            ending = play_on(tree.decisions, 0, &chances[0, 0], &deal, luck)
            if tree.endings[ending].players > 1:
                draw_cards(board, 5, deck, 52 - 2 * tree.seats, &rng)
                deal.board = cards_of(board, 5)
                show_down(tree, ending, &deal, -1)
            paid = tree.payoffs(ending, deal.strengths, spare)
            for seat in range(tree.seats):
                out[0, seat] += paid[seat]
                out[1, seat] += paid[seat] * paid[seat]
    return result
