"""Hands played to showdown with no betting: what wins, and how ways of discarding fare."""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.hand cimport (
    Deal,
    Hand,
    Setup,
    play_out,
    prepare_hand,
    read_setup,
    shuffle,
    start_hand,
)
from oddslib._ext.engine.strategy cimport Player, read_player
from oddslib._ext.montecarlo.rng cimport Rng, random_bits, seed_rng
from oddslib._ext.shrinkage.discards cimport CATEGORIES, CATEGORY


def try_players(setup, candidates, opponent, uint64_t seed, uint64_t trials):
    """A row a candidate: the sums of its pot shares, and of what it won less than the first did,
    each followed by its squares. Players are (Strategy, Discarder) pairs that must not fold.
    """
    cdef Setup rules = read_setup(setup)
    cdef Player[MAX_SEATS] players
    cdef Player[32] tried
    cdef int64_t[MAX_SEATS] stacks
    cdef uint8_t[52] deck
    cdef Rng cards, choices
    cdef uint64_t choice_seed
    cdef Deal deal
    cdef Hand hand
    cdef double share, first = 0
    owned = list(candidates)
    cdef int count = len(owned), i, seat, winners
    if not 1 <= count <= 32:
        raise ValueError("expected 1 to 32 candidates")
    memset(&deal, 0, sizeof(deal))
    for i in range(count):
        tried[i] = read_player(owned[i])
    for seat in range(rules.seats):
        players[seat], stacks[seat] = read_player(opponent), 1
    _history = prepare_hand(&hand, &choices)
    result = np.zeros((count, 4))
    cdef double[:, ::1] out = result
    with nogil:
        seed_rng(&cards, seed)
        for _ in range(trials):
            shuffle(&deal, deck, rules.seats, rules.game.hole_size, &cards)
            choice_seed = random_bits(&cards)
            for i in range(count):
                seed_rng(&choices, choice_seed)
                players[rules.seats - 1] = tried[i]
                start_hand(&hand, &rules, &deal, stacks, 0)
                play_out(&hand, players)
                winners, share = 1, 1
                for seat in range(rules.seats - 1):
                    share *= hand.strengths[rules.seats - 1] >= hand.strengths[seat]
                    winners += hand.strengths[rules.seats - 1] == hand.strengths[seat]
                share /= winners
                first = first if i else share
                out[i, 0] += share
                out[i, 1] += share * share
                out[i, 2] += first - share
                out[i, 3] += (first - share) * (first - share)
    return result


def count_showdowns(setup, tuple player not None, uint64_t seed, uint64_t trials):
    """By category: the pots won with it, the first seat's hands, and those that were not beaten.

    Every seat has `player`, a (Strategy, Discarder) pair that keeps no record of the betting.
    """
    cdef Setup rules = read_setup(setup)
    cdef Player[MAX_SEATS] players
    cdef int64_t[MAX_SEATS] stacks
    cdef uint8_t[52] deck
    cdef Rng cards, choices
    cdef Deal deal
    cdef Hand hand
    cdef int seat, best
    memset(&deal, 0, sizeof(deal))
    for seat in range(rules.seats):
        players[seat], stacks[seat] = read_player(player), 1
    _history = prepare_hand(&hand, &choices)
    result = np.zeros((3, CATEGORIES), np.int64)
    cdef int64_t[:, ::1] out = result
    with nogil:
        seed_rng(&cards, seed)
        seed_rng(&choices, random_bits(&cards))
        for _ in range(trials):
            shuffle(&deal, deck, rules.seats, rules.game.hole_size, &cards)
            start_hand(&hand, &rules, &deal, stacks, 0)
            play_out(&hand, players)
            best = 0
            for seat in range(rules.seats):
                best = max(best, hand.strengths[seat])
            out[0, CATEGORY[best]] += 1
            out[1, CATEGORY[hand.strengths[0]]] += 1
            out[2, CATEGORY[best]] += hand.strengths[0] == best
    return result
