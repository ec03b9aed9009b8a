"""The value of each discard, from sampled deals that are played to showdown.

Hands cost more to deal than boards do, so a deal is played on up to RUNS turns and rivers. It may
also have more hands than there are opponents, and is then scored against every choice of them.
"""
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from math import comb

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, joined, prefetch
from oddslib._ext.cards.hand_classes cimport CATEGORIES, CATEGORY
from oddslib._ext.cards.subsets cimport bits_of, members, subset_index
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.shrinkage.dealer cimport (
    SEATS,
    TURNS,
    Deal,
    Dealer,
    Held,
    batch_row,
    last_pairs,
    throw_from,
)
from oddslib._ext.shrinkage.discard_policy cimport (
    PAIR_RANKS,
    STATES,
    TOP_FLOP_SCORE,
    Pool,
    final_strength,
    flop_ranks,
    flush_suit,
    keep_score,
    set_flop,
    skip,
)
from oddslib._ext.shrinkage.discards cimport HIGH, LOW, PAIRS, Holding, Plan

cdef enum:
    RUNS = 2 * TURNS

cdef struct Table:
    Pool pool
    Rng rng
    Deal deal
    uint8_t flop[3]
    # A hand's share of the pot, by how many of the dealt hands it beats, and how many it matches.
    double shares[SEATS + 1][SEATS + 1]
    # The rest is of one deal.
    int hands, turn_count, runs
    uint8_t turns[TURNS]
    uint8_t turn_of[RUNS]
    uint8_t suits[RUNS]
    Cards boards[RUNS]
    int16_t strengths[SEATS][RUNS]


cdef int set_table(
    Table* table, Holding holding, Dealer dealer, int opponents, uint64_t seed, int trials
) except -1:
    """Returns the number of batches."""
    cdef int hands = dealer.size, beaten, matched
    if not 1 <= opponents <= hands or holding.deck_size < holding.to_come + dealer.drawn:
        raise ValueError("the opponents are too few, or too many for the deck")
    if dealer.known or (holding.size, holding.to_come) == (5, 2):
        raise ValueError("the holding or the opponents do not fit")
    memset(table.strengths, 0, sizeof(table.strengths))
    table.hands = hands
    for matched in range(hands + 1):
        for beaten in range(matched + 1):
            table.shares[beaten][matched] = sum(
                [
                    comb(matched - beaten, tied) * comb(beaten, opponents - tied) / (tied + 1.0)
                    for tied in range(opponents + 1)
                ]
            ) / comb(hands, opponents)
    seed_rng(&table.rng, seed)
    if holding.to_come < 5:
        memcpy(table.flop, holding.shown, 3)
        set_flop(&table.pool, table.flop)
        dealer.policy.fill_pool(&table.pool, ((1ULL << 52) - 1) ^ bits_of(table.flop, 3))
    return dealer.start(
        bits_of(holding.deck, holding.deck_size), max(trials, 0), &table.deal, &table.rng
    )


cdef double deal_table(
    Table* table, Holding holding, Dealer dealer, uint64_t unseen
) noexcept nogil:
    """Play the opponents' hands on the table's boards, and return the weight of the deal."""
    cdef Deal* deal = &table.deal
    cdef Cards[TURNS] pairs
    cdef uint8_t[RUNS] cards
    cdef double weight = dealer.deal(unseen, deal, &table.rng)
    cdef int seat, run, turn, river, count
    if not weight:
        return 0
    if holding.to_come == 5 and dealer.choosy:
        draw_cards(table.flop, 3, deal.deck, deal.left, &table.rng)
        set_flop(&table.pool, table.flop)
        deal.left -= 3
    cdef Cards flop = cards_of(table.flop, 3)
    count = min(deal.left, TURNS)
    draw_cards(cards, count, deal.deck, deal.left, &table.rng)
    if holding.to_come == 1:
        table.turns[0], table.turn_count, table.runs = holding.shown[3], 1, count
    else:
        memcpy(table.turns, cards, TURNS)
        # Hands of two cards cost little, so new ones pay more than a second river would.
        table.turn_count = count
        table.runs = count * min(count - 1, 1 + (dealer.drawn > 2 * dealer.size))
    turn, river = 0, table.turn_count > 1
    for run in range(table.runs):
        table.turn_of[run] = turn
        table.boards[run] = joined(flop, joined(CARD[table.turns[turn]], CARD[cards[river]]))
        table.suits[run] = flush_suit(table.boards[run])
        # After a round of the turns, each gets the river that is one further on.
        turn, river = turn + 1, river + 1
        if turn == table.turn_count:
            turn, river = 0, river + (turn > 1)
        river -= count * (river >= count)
    for seat in range(table.hands):
        if deal.hands[seat].size > 2:
            follow(table, dealer, deal.hands[seat], pairs)
            show_down(table, pairs, table.strengths[seat])
            continue
        pairs[0] = cards_of(deal.hands[seat].cards, 2)
        for run in range(table.runs):
            table.strengths[seat][run] = final_strength(
                table.boards[run], table.suits[run], pairs[0]
            )
    return weight


cdef inline void follow(Table* table, Dealer dealer, Held hand, Cards* pairs) noexcept nogil:
    cdef int turns = table.turn_count
    last_pairs(dealer.policy, &table.pool, table.flop, hand, table.turns, turns, pairs, &table.rng)


cdef inline void show_down(const Table* table, const Cards* pairs, int16_t* out) noexcept nogil:
    cdef int run
    for run in range(table.runs):
        out[run] = final_strength(table.boards[run], table.suits[run], pairs[table.turn_of[run]])


cdef inline int pay(const Table* table, const Cards* pairs, double* shares) noexcept nogil:
    """The share on each run of a player with these pairs. Returns the strength on the first."""
    cdef int16_t[RUNS] own, places
    cdef Py_ssize_t seat, run
    memset(own, 0, sizeof(own))
    memset(places, 0, sizeof(places))
    show_down(table, pairs, own)
    for seat in range(table.hands):
        for run in range(8 * ((table.runs + 7) >> 3)):
            places[run] += (SEATS + 1) * <int16_t>(own[run] > table.strengths[seat][run]) + (
                <int16_t>(own[run] >= table.strengths[seat][run])
            )
    for run in range(table.runs):
        shares[run] = (&table.shares[0][0])[places[run]]
    return own[0]


cdef inline Cards pair_of(Holding holding, int pair) noexcept nogil:
    return joined(CARD[holding.hand[LOW[pair]]], CARD[holding.hand[HIGH[pair]]])


def sample_discards(
    Holding holding not None,
    Plan plan,
    Dealer dealer not None,
    int opponents,
    uint64_t seed,
    int trials,
):
    """Play every discard on the same deals. With no plan, later discards follow the policy.

    A batch's row has the value of each card, in ascending order, and then for each card whether it
    ended in each category. A value is the pot share. At the deal, unless the opponents are choosy,
    the policy's flop score is taken off. That is a control variate, whose mean the caller adds.
    """
    cdef Table table
    cdef int batches = set_table(&table, holding, dealer, opponents, seed, trials)
    if plan is not None and plan.holding is not holding:
        raise ValueError("the plan is for another holding")
    cdef int size = holding.size, fetched = -1, step, trial, i, j
    cdef bint flop_first = size == 5 and not dealer.choosy
    result = np.zeros((batches, size * (1 + CATEGORIES) + 2))
    cdef double[:, ::1] out = result
    cdef const uint8_t[:, ::1] flops
    cdef const Py_ssize_t[::1] order
    flops, order = draw_flops(holding, trials * flop_first, &table.rng)
    cdef uint64_t unseen = bits_of(holding.deck, holding.deck_size), flop = 0
    cdef double[RUNS] shares
    cdef double weight, value
    cdef double* row
    cdef Cards[TURNS] pairs
    cdef Held hand
    cdef const uint8_t* triples = NULL
    cdef const uint8_t* planned[TURNS]
    cdef Cards[PAIRS] own_pairs
    for i in range(PAIRS):
        own_pairs[i] = pair_of(holding, i)
    hand.greedy = False
    with nogil:
        for step in range(trials if batches else 0):
            trial = order[step] if flop_first else step
            if flop_first:
                memcpy(table.flop, &flops[trial, 0], 3)
                set_flop(&table.pool, table.flop)
                flop = bits_of(table.flop, 3)
                if table.pool.flop_ranks != fetched:
                    fetched = table.pool.flop_ranks
                    for i in range(PAIR_RANKS * STATES // 4):
                        prefetch(&dealer.policy.by_flop[fetched, 0, 0, 0] + 64 * i)
            weight = deal_table(&table, holding, dealer, unseen ^ flop)
            if not weight:
                continue
            row = batch_row(out, trial, trials, weight)
            if size == 5:
                dealer.policy.fill_pool(&table.pool, bits_of(holding.hand, 5))
            if plan is not None:
                triples = plan_rows(&table, plan, planned)
            for i in range(size):
                if plan is None:
                    memcpy(hand.cards, holding.hand, 5)
                    hand.size = size
                    throw_from(&hand, i)
                    follow(&table, dealer, hand, pairs)
                else:
                    for j in range(table.turn_count):
                        pairs[j] = own_pairs[planned[j][triples[i]]]
                row[size + CATEGORIES * i + CATEGORY[pay(&table, pairs, shares)]] += weight
                value = 0
                for j in range(table.runs):
                    value += shares[j]
                row[i] += value * (weight / table.runs)
                if flop_first:
                    row[i] -= (1.0 / TOP_FLOP_SCORE) * keep_score(
                        &table.pool, skip(0, i), skip(1, i), skip(2, i), skip(3, i)
                    )
    return result


def sample_scores(
    Holding holding not None, Dealer dealer not None, int opponents, uint64_t seed, int trials
):
    """Scores to plan by on the flop, against opponents who have no exact ones."""
    cdef Table table
    cdef int batches = set_table(&table, holding, dealer, opponents, seed, trials)
    if holding.size != 4:
        raise ValueError("expected a flop")
    result = holding.new_scores()
    cdef double[:, ::1] scores = result
    cdef uint64_t unseen = bits_of(holding.deck, holding.deck_size)
    cdef double[RUNS] shares
    cdef Cards[TURNS] pairs
    cdef double weight
    cdef int pair, i
    with nogil:
        for _ in range(trials if batches else 0):
            weight = deal_table(&table, holding, dealer, unseen)
            for pair in range(6 if weight else 0):
                for i in range(TURNS):
                    pairs[i] = pair_of(holding, pair)
                pay(&table, pairs, shares)
                for i in range(table.runs):
                    scores[holding.place[table.turns[table.turn_of[i]]], pair] += weight * shares[i]
    return result


cdef draw_flops(Holding holding, int count, Rng* rng):
    """Independent flops, and an order for them that keeps the policy's scores in the cache."""
    flops, keys = np.empty((count, 3), np.uint8), np.empty(count, np.uint16)
    cdef uint8_t[:, ::1] cards = flops
    cdef uint16_t[::1] ranks = keys
    cdef uint8_t[52] deck
    cdef int i
    memcpy(deck, holding.deck, 52)
    with nogil:
        for i in range(count):
            draw_cards(&cards[i, 0], 3, deck, holding.deck_size, rng)
            members(bits_of(&cards[i, 0], 3), &cards[i, 0])
            ranks[i] = flop_ranks(&cards[i, 0])
    return flops, np.argsort(keys, kind="stable")


cdef const uint8_t* plan_rows(const Table* table, Plan plan, const uint8_t** rows) noexcept nogil:
    """The plan's triples on the table's flop. `rows` gets its pairs on each turn."""
    cdef uint64_t flop = 0, turn
    cdef int i
    for i in range(3 * (plan.holding.size == 5)):
        flop |= 1ULL << plan.holding.place[table.flop[i]]
    for i in range(table.turn_count):
        turn = <uint64_t>(plan.holding.size > 3) << plan.holding.place[table.turns[i]]
        rows[i] = &plan.pairs[subset_index(flop | turn), 0]
    return &plan.triples[subset_index(flop), 0]
