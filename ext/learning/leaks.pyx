"""Where a strategy loses to a response.

Wherever a model player would have chosen otherwise, both choices are played out on the same cards,
with the model in every seat. The difference is what the strategy's choice gave the response.
"""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit
from oddslib._ext.engine.betting cimport check_chips
from oddslib._ext.engine.games cimport RIVER
from oddslib._ext.engine.hand cimport (
    Deal,
    Hand,
    Setup,
    copy_hand,
    play_action,
    play_discard,
    play_out,
    prepare_hand,
    read_setup,
    shuffle,
    start_hand,
)
from oddslib._ext.engine.history cimport RAISES, kind_of
from oddslib._ext.engine.strategy cimport Discarder, Player, Strategy, read_player
from oddslib._ext.montecarlo.rng cimport Rng, random_bits, seed_rng

# "none" stands for hands that the response gave up before the strategy had to decide.
ACTIONS = ("fold", "check", "call", "bet", "raise", "discard", "none")
cdef enum:
    DISCARDS = RAISES + 1
    NO_ACTION
    ACTION_COUNT

MEASURES = ("won", "leak", "taken", "taken_by_model")
cdef enum:
    WON, LEAK, TAKEN, TAKEN_BY_MODEL
    MEASURE_COUNT


cdef int64_t choice_of(const Player* player, Hand* hand, int seat, uint64_t key) except? -2 nogil:
    """With the same key, players who mix alike choose alike, and so show no leak by action."""
    cdef Rng before = hand.choices[0]
    cdef int64_t choice
    seed_rng(hand.choices, key)
    if hand.to_discard:
        choice = (<Discarder>player.discarder).choose(&hand.views[seat])
    else:
        choice = (<Strategy>player.strategy).act(&hand.views[seat])
    hand.choices[0] = before
    return choice


cdef inline int kind_of_choice(const Hand* hand, int64_t choice) noexcept nogil:
    return <int>DISCARDS if hand.to_discard else <int>kind_of(&hand.betting, choice)


cdef int play_choice(Hand* hand, int seat, int64_t choice) except -1 nogil:
    if hand.to_discard:
        play_discard(hand, seat, choice)
        return 0
    return play_action(hand, choice)


cdef int64_t stack_after(
    const Hand* hand, int seat, int64_t choice, const Player* models, int responder
) except -1 nogil:
    """The responder's final stack. The random numbers are put back, for the other choice."""
    cdef Rng before = hand.choices[0]
    cdef Hand copy
    copy_hand(&copy, hand)
    play_choice(&copy, seat, choice)
    play_out(&copy, models)
    hand.choices[0] = before
    return copy.betting.stack[responder]


cdef int play_hand(
    Hand* hand,
    const Player* players,
    const Player* models,
    int responder,
    const uint8_t[:, :, ::1] groups,
    double[:, ::1] got,
) except -1 nogil:
    cdef int64_t choice, other
    cdef uint64_t key
    cdef int seat, group = groups[0, (responder + 1) % hand.betting.seats, NO_ACTION]
    while not hand.over and hand.betting.live >> responder & 1:
        seat = lowest_bit(hand.to_discard) if hand.to_discard else hand.betting.to_act
        key = random_bits(hand.choices)
        choice = choice_of(&players[seat], hand, seat, key)
        if seat != responder:
            other = choice_of(&models[seat], hand, seat, key)
            group = groups[hand.street, seat, kind_of_choice(hand, choice)]
            got[group, TAKEN] += 1
            got[groups[hand.street, seat, kind_of_choice(hand, other)], TAKEN_BY_MODEL] += 1
            if choice != other:
                got[group, LEAK] += stack_after(hand, seat, choice, models, responder)
                got[group, LEAK] -= stack_after(hand, seat, other, models, responder)
        play_choice(hand, seat, choice)
    return group


def play_leaks(setup, stack, lineups, model, const uint8_t[:, :, ::1] groups, seed, uint64_t sets):
    """Play sets of hands, in which the response has each seat once on the same cards.

    `lineups` has, for each seat of the response, a (Strategy, Discarder) pair for every seat.
    `groups` gives the group of the other seats' decisions by street, seat and one of ACTIONS. The
    result has the sums and then the squares of a set's MEASURES, by group. What the response won
    in a hand goes to the group of the last decision that it faced.
    """
    cdef Setup rules = read_setup(setup)
    cdef int seats = rules.seats, responder, seat, group, i
    cdef Player[MAX_SEATS][MAX_SEATS] players
    cdef Player[MAX_SEATS] models
    cdef int64_t[MAX_SEATS] stacks
    cdef uint8_t[52] deck
    cdef Rng cards, choices
    cdef Deal deal
    cdef Hand hand
    if np.shape(groups) != (RIVER + 1, seats, ACTION_COUNT):
        raise ValueError("the groups have the wrong shape")
    owned = [[lineups[responder][seat] for seat in range(seats)] for responder in range(seats)]
    for seat in range(seats):
        stacks[seat], models[seat] = max(check_chips(stack), 1), read_player(model)
        for responder in range(seats):
            players[responder][seat] = read_player(owned[responder][seat])
    _history = prepare_hand(&hand, &choices)
    result = np.zeros((2, int(np.max(groups)) + 1, MEASURE_COUNT))
    cdef double[:, :, ::1] out = result
    cdef double[:, ::1] got = np.zeros_like(result[0])
    memset(&deal, 0, sizeof(deal))
    seed_rng(&cards, seed)
    with nogil:
        seed_rng(&choices, random_bits(&cards))
        for _ in range(sets):
            shuffle(&deal, deck, seats, rules.game.hole_size, &cards)
            for responder in range(seats):
                start_hand(&hand, &rules, &deal, stacks, 0)
                group = play_hand(&hand, players[responder], models, responder, groups, got)
                got[group, WON] += hand.betting.stack[responder] - stacks[responder]
            for group in range(got.shape[0]):
                for i in range(MEASURE_COUNT):
                    out[0, group, i] += got[group, i]
                    out[1, group, i] += got[group, i] * got[group, i]
                    got[group, i] = 0
    return result
