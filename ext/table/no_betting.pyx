"""Hands played to showdown with no betting: what wins, and how ways of discarding fare."""
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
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


def try_players(setup, candidates, opponent, uint64_t seed, Py_ssize_t trials):
    """Give each candidate the last seat in the same deals. By candidate and deal, the result has
    its strength, the best strength, and how many seats have that.

    Players are (Strategy, Discarder) pairs that must not fold, nor keep a record of the betting.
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
    cdef Py_ssize_t trial
    owned = list(candidates)
    cdef int count = len(owned), i, seat, best, winners
    if not 1 <= count <= 32:
        raise ValueError("expected 1 to 32 candidates")
    memset(&deal, 0, sizeof(deal))
    for i in range(count):
        tried[i] = read_player(owned[i])
    for seat in range(rules.seats):
        players[seat], stacks[seat] = read_player(opponent), 1
    _history = prepare_hand(&hand, &choices)
    result = np.empty((3, count, trials), np.int16)
    cdef int16_t[:, :, ::1] out = result
    with nogil:
        seed_rng(&cards, seed)
        for trial in range(trials):
            shuffle(&deal, deck, rules.seats, rules.game.hole_size, &cards)
            choice_seed = random_bits(&cards)
            for i in range(count):
                seed_rng(&choices, choice_seed)
                players[rules.seats - 1] = tried[i]
                start_hand(&hand, &rules, &deal, stacks, 0)
                play_out(&hand, players)
                best = winners = 0
                for seat in range(rules.seats):
                    best = max(best, hand.strengths[seat])
                for seat in range(rules.seats):
                    winners += hand.strengths[seat] == best
                out[0, i, trial] = hand.strengths[rules.seats - 1]
                out[1, i, trial], out[2, i, trial] = best, winners
    return result
