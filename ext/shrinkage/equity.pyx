"""Shrinkage equity: from sampled deals, or over every board where all the hands are known."""
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, joined, read_cards, strength
from oddslib._ext.cards.subsets cimport bits_of, members, next_subset, subset_index
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.shrinkage.dealer cimport SEATS, Deal, Dealer, batch_row, last_pairs
from oddslib._ext.shrinkage.discard_policy cimport (
    Pool,
    final_strength,
    flop_choice,
    flush_suit,
    lane_of,
    options,
    set_flop,
    turn_choice,
)
from oddslib._ext.shrinkage.discards cimport PAIRS


cdef int read_board(Dealer dealer, board, dead, uint8_t* shown, uint64_t* unseen) except -1:
    """Returns the board's size. `unseen` gets the cards that can still be dealt, as bits."""
    cdef uint8_t[52] cards
    cdef uint64_t used = 0
    cdef int size = read_cards(board, shown, 5, &used)
    out = [*dead, *[card for card in range(52) if dealer.known >> card & 1]]
    unseen[0] = (1ULL << 52) - 1
    unseen[0] ^= bits_of(shown, size) | bits_of(cards, read_cards(out, cards, 52, &used))
    if size in (1, 2) or members(unseen[0], cards) < 5 - size + dealer.drawn:
        raise ValueError("the board is not whole, or too few cards are left")
    return size


def sample_pots(Dealer dealer not None, board, dead, uint64_t seed, int trials):
    """A row for each batch of deals: every seat's pot shares, then their wins, then their ties."""
    cdef uint8_t[5] shown
    cdef uint64_t unseen
    cdef int on_board = read_board(dealer, board, dead, shown, &unseen)
    cdef int seat, best, tied, suit, trial
    cdef int[SEATS] strengths
    cdef double weight
    cdef double* row
    cdef Cards whole, pair
    cdef Deal deal
    cdef Pool pool
    cdef Rng rng
    seed_rng(&rng, seed)
    cdef int batches = dealer.start(unseen, trials, &deal, &rng)
    result = np.zeros((batches, 3 * dealer.size + 2))
    cdef double[:, ::1] out = result
    with nogil:
        if on_board:
            set_flop(&pool, shown)
            dealer.policy.fill_pool(&pool, unseen | dealer.known)
        for trial in range(trials if batches else 0):
            weight = dealer.deal(unseen, &deal, &rng)
            if not weight:
                continue
            draw_cards(&shown[0] + on_board, 5 - on_board, deal.deck, deal.left, &rng)
            if not on_board:
                set_flop(&pool, shown)
            whole, best, tied = cards_of(shown, 5), 0, 0
            suit = flush_suit(whole)
            for seat in range(dealer.size):
                last_pairs(dealer.policy, &pool, shown, deal.hands[seat], &shown[3], 1, &pair, &rng)
                strengths[seat] = final_strength(whole, suit, pair)
                tied = 1 if strengths[seat] > best else tied + (strengths[seat] == best)
                best = max(best, strengths[seat])
            row = batch_row(out, trial, trials, weight)
            for seat in range(dealer.size):
                row[seat] += (strengths[seat] == best) * (weight / tied)
                row[dealer.size * min(tied, 2) + seat] += (strengths[seat] == best) * weight
    return result


# The pairs that a player may end with on one turn, each with its chance.
cdef struct Ending:
    int count
    Cards pairs[PAIRS]
    double chance[PAIRS]


def known_shares(Dealer dealer not None, board, dead, int part, int parts):
    """For one of several parts: each player's pot shares, wins and ties, and the boards."""
    cdef uint8_t[52] deck
    cdef uint8_t[5] shown
    cdef uint64_t unseen, turns, rivers, held
    cdef unsigned whole, first
    cdef int on_board = read_board(dealer, board, dead, shown, &unseen), number = 0, turn, i
    cdef int size = members(unseen, deck), players = dealer.size
    if dealer.drawn or players < 2 or not 0 <= part < parts:
        raise ValueError("expected two hands or more, all known, and a part of the job")
    result = np.zeros((players, 4))
    cdef double[:, ::1] out = result
    cdef int[3] chosen = [0, 1, 2]
    cdef Ending[52][SEATS] endings
    cdef Pool pool
    with nogil:
        while True:
            for i in range(0 if on_board else 3):
                shown[i] = deck[chosen[i]]
            if number % parts == part:
                turns = 1ULL << shown[3] if on_board > 3 else unseen & ~bits_of(shown, 3)
                set_flop(&pool, shown)
                for i in range(players):
                    held = bits_of(dealer.seats[i].hand.cards, dealer.seats[i].hand.size)
                    dealer.policy.fill_pool(&pool, held)
                    whole = (1 << pool.size) - 1
                    first = dealer.policy.deal[subset_index(held)] if pool.size == 5 else 0
                    for turn in range(52):
                        if turns >> turn & 1:
                            endings[turn][i].count = 0
                            end_with(&endings[turn][i], &pool, whole, first, lane_of(turn), 1)
                for turn in range(52):
                    if turns >> turn & 1:
                        shown[3] = turn
                        rivers = 1ULL << shown[4] if on_board == 5 else unseen & ~bits_of(shown, 4)
                        play_rivers(endings[turn], players, cards_of(shown, 4), rivers, &out[0, 0])
            number += 1
            if on_board or not next_subset(chosen, 3, size):
                break
    return result


cdef void end_with(
    Ending* ending, const Pool* pool, unsigned places, unsigned choice, int lane, double chance
) noexcept nogil:
    """Follow the policy from some places in the pool. `choice` is its discard from five cards."""
    cdef uint8_t[5] at
    cdef int size = members(places, at), i = 0
    cdef Cards pair
    if size == 2:
        pair = joined(CARD[pool.cards[at[0]]], CARD[pool.cards[at[1]]])
        while i < ending.count and ending.pairs[i].mask != pair.mask:
            i += 1
        if i == ending.count:
            ending.pairs[i], ending.chance[i], ending.count = pair, 0, i + 1
        ending.chance[i] += chance
        return
    if size == 4:
        choice = flop_choice(pool, at[0], at[1], at[2], at[3])
    elif size == 3:
        choice = turn_choice(pool, at[0], at[1], at[2], lane)
    for i in range(size):
        if choice >> i & 1:
            end_with(ending, pool, places ^ 1 << at[i], 0, lane, chance / options(choice))


cdef void play_rivers(
    const Ending* endings, int players, Cards board, uint64_t rivers, double* out
) noexcept nogil:
    cdef uint8_t[52] deck
    cdef int[SEATS][PAIRS] strengths
    cdef int river, seat, i, weakest, floor
    cdef Cards whole
    for river in range(members(rivers, deck)):
        # Nobody wins with less than another player's weakest ending.
        whole, floor = joined(board, CARD[deck[river]]), 0
        for seat in range(players):
            weakest = 1 << 16
            for i in range(endings[seat].count):
                strengths[seat][i] = strength(joined(whole, endings[seat].pairs[i]))
                weakest = min(weakest, strengths[seat][i])
            floor = max(floor, weakest)
        for seat in range(players):
            out[4 * seat + 3] += 1
            for i in range(endings[seat].count):
                if strengths[seat][i] >= floor:
                    pay(endings, players, strengths, seat, i, out + 4 * seat)


cdef inline void pay(
    const Ending* endings, int players, int[SEATS][PAIRS] strengths, int seat, int way, double* out
) noexcept nogil:
    # The chance of being unbeaten with this many others tied.
    cdef double[SEATS + 1] shared
    cdef double lower, level
    cdef int other, i, most = 0, own = strengths[seat][way]
    memset(shared, 0, sizeof(shared))
    shared[0] = endings[seat].chance[way]
    for other in range(players):
        if other != seat:
            lower = level = 0
            for i in range(endings[other].count):
                lower += endings[other].chance[i] * (strengths[other][i] < own)
                level += endings[other].chance[i] * (strengths[other][i] == own)
            most += level > 0
            for i in range(most, 0, -1):
                shared[i] = shared[i] * lower + shared[i - 1] * level
            shared[0] *= lower
    out[0] += shared[0]
    out[1] += shared[0]
    for i in range(1, most + 1):
        out[0] += shared[i] / (i + 1)
        out[2] += shared[i]
