"""Shrinkage equity from sampled deals, where some players' cards are unknown."""
from libc.stdint cimport uint8_t, uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport Cards, cards_of, read_cards
from oddslib._ext.cards.subsets cimport bits_of, members
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.shrinkage.dealer cimport SEATS, Deal, Dealer, batch_row, last_pairs
from oddslib._ext.shrinkage.discard_policy cimport Pool, final_strength, flush_suit, set_flop


def sample_pots(Dealer dealer not None, board, dead, uint64_t seed, int trials):
    """A row for each batch of deals: every seat's pot shares, then their wins, then their ties."""
    cdef uint8_t[52] cards
    cdef uint8_t[5] shown
    cdef uint64_t used = 0, unseen = (1ULL << 52) - 1
    read_cards([c for c in range(52) if dealer.known >> c & 1], cards, 52, &used)
    cdef int on_board = read_cards(board, shown, 5, &used), seat, best, tied, suit, trial
    unseen ^= dealer.known | bits_of(shown, on_board)
    unseen ^= bits_of(cards, read_cards(dead, cards, 52, &used))
    if on_board in (1, 2) or members(unseen, cards) < 5 - on_board + dealer.drawn:
        raise ValueError("the board is not whole, or too few cards are left")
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
