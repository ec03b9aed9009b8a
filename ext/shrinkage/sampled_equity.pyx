"""Shrinkage equity from sampled deals, where some players' cards are unknown."""
from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from oddslib._ext.cards.evaluator cimport CARD, Cards, cards_of, read_cards
from oddslib._ext.cards.subsets cimport bits_of
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, seed_rng
from oddslib._ext.shrinkage.discard_policy cimport (
    Policy,
    Pool,
    bits_strength,
    lane_of,
    pick,
    set_flop,
    turn_choice,
)


cdef enum:
    SEATS = 8


def sample_pots(
    Policy policy not None, hands, int skilled, int random, board, dead, uint64_t seed, int trials
):
    """For each player, how often they lose, and how often they share the pot among 1 to 8.

    The players are the known hands, then the skilled ones, who are dealt five cards and follow the
    policy from the deal, and then the random ones, who are dealt two.
    """
    cdef uint8_t[52] deck
    cdef uint8_t[5] shown
    cdef uint8_t[SEATS][5] cards
    cdef uint64_t[SEATS] given, held
    cdef int[SEATS] sizes, strengths
    cdef uint64_t used = 0
    cdef int known = len(hands), on_board = read_cards(board, shown, 5, &used), seat
    if not (0 <= skilled <= SEATS and 0 <= random <= SEATS and on_board in (0, 3, 4, 5)):
        raise ValueError("the players or the board are out of range")
    cdef int players = known + skilled + random
    if not 2 <= players <= SEATS:
        raise ValueError("the players are too few or too many")
    for seat in range(players):
        if seat >= known:
            sizes[seat] = 5 if seat < known + skilled else 2
            continue
        sizes[seat] = read_cards(hands[seat], cards[seat], 5, &used)
        given[seat] = bits_of(cards[seat], sizes[seat])
        if sizes[seat] < 2:
            raise ValueError("a hand has too few cards")
    read_cards(dead, deck, 52, &used)
    cdef int unseen = 0, card
    for card in range(52):
        if not used & CARD[card].mask:
            deck[unseen] = card
            unseen += 1
    if unseen < 5 - on_board + 5 * skilled + 2 * random:
        raise ValueError("too few cards are left")

    result = np.zeros((players, SEATS + 1), np.int64)
    cdef int64_t[:, ::1] pots = result
    cdef int left, best, tied
    cdef Cards whole
    cdef Pool pool
    cdef Rng rng
    seed_rng(&rng, seed)
    with nogil:
        for _ in range(trials):
            draw_cards(&shown[0] + on_board, 5 - on_board, deck, unseen, &rng)
            left = unseen - (5 - on_board)
            for seat in range(known, players):
                draw_cards(cards[seat], sizes[seat], deck, left, &rng)
                left -= sizes[seat]
                given[seat] = bits_of(cards[seat], sizes[seat])
            for seat in range(players):
                held[seat] = given[seat]
                if sizes[seat] == 5:
                    policy.first_discards(cards[seat], 1, &held[seat], &rng)
            set_flop(&pool, shown)
            whole, best, tied = cards_of(shown, 5), 0, 0
            for seat in range(players):
                if sizes[seat] > 3:
                    held[seat] = policy.final_pair(&pool, held[seat], shown[3], &rng)
                elif sizes[seat] == 3:
                    held[seat] = after_turn(policy, &pool, held[seat], shown[3], &rng)
                strengths[seat] = bits_strength(whole, held[seat])
                tied = 1 if strengths[seat] > best else tied + (strengths[seat] == best)
                best = max(best, strengths[seat])
            for seat in range(players):
                pots[seat, tied if strengths[seat] == best else 0] += 1
    return result


cdef inline uint64_t after_turn(
    Policy policy, Pool* pool, uint64_t three, int turn, Rng* rng
) noexcept nogil:
    policy.fill_pool(pool, three)
    return three ^ 1ULL << pool.cards[pick(turn_choice(pool, 0, 1, 2, lane_of(turn)), rng)]
