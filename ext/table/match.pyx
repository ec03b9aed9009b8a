"""Cash-game hands between strategies, in sets that give every entry every seat."""
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport check_chips, several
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
from oddslib._ext.montecarlo.rng cimport Rng, draw_cards, random_bits, seed_rng
from oddslib._ext.table.board_luck cimport DealLuck, remove_luck, start_luck

from oddslib._ext.engine.games import STREETS

LUCK_REMOVALS = ("none", "duplicate", "all")
cdef enum:
    NONE, DUPLICATE, ALL

# What is totalled for each entry. `chips` has luck removed, and `raw_chips` has not. The streets
# have the raw chips of the hands that ended there for the entry, and the seats have `chips`.
MEASURES = (
    *("chips", "entered", "raised", "showdown", "raw_chips", "raw_squares"),
    *[f"{kind}_{street}" for kind in ("chips", "ends") for street in STREETS],
    *[f"seat_{seat}" for seat in range(MAX_SEATS)],
)
cdef enum:
    CHIPS, ENTERED, RAISED, SHOWDOWN, RAW_CHIPS, RAW_SQUARES
    STREET_CHIPS
    STREET_ENDS = STREET_CHIPS + 4
    SEAT_CHIPS = STREET_ENDS + 4
    MEASURE_COUNT = SEAT_CHIPS + MAX_SEATS

cdef uint8_t[MAX_SEATS] IN_ORDER = list(range(MAX_SEATS))


cdef inline void count_play(const Hand* hand, int seat, double net, double* got) noexcept nogil:
    got[ENTERED] += hand.entered >> seat & 1
    got[RAISED] += hand.raised >> seat & 1
    got[SHOWDOWN] += several(hand.betting.live) & hand.betting.live >> seat
    got[RAW_CHIPS] += net
    got[RAW_SQUARES] += net * net


cdef void count_street(const Hand* hand, int seat, double net, double* got) noexcept nogil:
    cdef int street = hand.street
    while not hand.live_at[street] >> seat & 1:
        street -= 1
    got[STREET_CHIPS + street] += net
    got[STREET_ENDS + street] += 1


def play_sets(setup, stack, lineups, luck_removal, uint64_t seed, uint64_t sets, breakdown=False):
    """Play sets of hands, and total what each entry got from a set.

    `lineups` has, for each rotation of the seats, a (Strategy, Discarder) pair for each entry. A
    strategy with a memory needs its own copy in each, or it could learn the others' cards.

    The result has a row an entry: the sums of MEASURES, their squares, and the products of its
    chips with each entry's. The streets and seats are counted only with `breakdown`.
    """
    cdef Setup rules = read_setup(setup)
    cdef int seats = rules.seats, removal = LUCK_REMOVALS.index(luck_removal)
    cdef int turn, seat, entry, i, measures = MEASURE_COUNT if breakdown else STREET_CHIPS
    cdef Player[MAX_SEATS][MAX_SEATS] entries
    cdef Player[MAX_SEATS] players
    cdef int64_t[MAX_SEATS] stacks
    cdef uint8_t[MAX_SEATS] seating, undrawn
    cdef double[MAX_SEATS] finish
    cdef double[MAX_SEATS][MEASURE_COUNT] got
    cdef uint8_t[52] deck
    cdef Rng cards, choices
    cdef uint64_t board_seed = 0
    cdef double net
    cdef Deal deal
    cdef Hand hand
    cdef DealLuck luck
    memset(&deal, 0, sizeof(deal))
    owned = [[lineups[turn][i] for i in range(seats)] for turn in range(seats)]
    for turn in range(seats):
        stacks[turn] = max(check_chips(stack), 1)
        for i in range(seats):
            entries[turn][i] = read_player(owned[turn][i])
    _history = prepare_hand(&hand, &choices)
    if rules.game.has_discards:
        # Each other board would need a round of discards, which costs as much as it saves.
        removal = min(removal, DUPLICATE)
    result = np.zeros((seats, 2 * MEASURE_COUNT + seats))
    cdef double[:, ::1] out = result

    with nogil:
        seed_rng(&cards, seed)
        seed_rng(&choices, random_bits(&cards))
        for _ in range(sets):
            memcpy(undrawn, IN_ORDER, MAX_SEATS)
            draw_cards(seating, seats, undrawn, seats, &cards)
            for entry in range(seats):
                memset(got[entry], 0, measures * sizeof(double))
            for turn in range(seats):
                if turn == 0 or removal == NONE:
                    shuffle(&deal, deck, seats, rules.game.hole_size, &cards)
                    board_seed = random_bits(&cards)
                    if removal == ALL:
                        start_luck(&luck, &deal, deck, seats, board_seed)
                for seat in range(seats):
                    players[seat] = entries[turn][seating[seat]]
                start_hand(&hand, &rules, &deal, stacks, 0)
                play_out(&hand, players)
                for seat in range(seats):
                    finish[seat] = hand.betting.stack[seat]
                if removal == ALL:
                    remove_luck(&luck, &hand, finish)
                for seat in range(seats):
                    entry, net = seating[seat], hand.betting.stack[seat] - stacks[seat]
                    got[entry][CHIPS] += finish[seat] - stacks[seat]
                    count_play(&hand, seat, net, got[entry])
                    if measures > STREET_CHIPS:
                        got[entry][SEAT_CHIPS + seat] += finish[seat] - stacks[seat]
                        count_street(&hand, seat, net, got[entry])
                for seat in range(seats - 1):
                    seating[seat], seating[seat + 1] = seating[seat + 1], seating[seat]
            for entry in range(seats):
                # Luck that cancels leaves rounding behind, which is no result.
                if -1e-13 < got[entry][CHIPS] / stacks[0] < 1e-13:
                    got[entry][CHIPS] = 0
            for entry in range(seats):
                for i in range(measures):
                    out[entry, i] += got[entry][i]
                    out[entry, MEASURE_COUNT + i] += got[entry][i] * got[entry][i]
                for i in range(seats):
                    out[entry, 2 * MEASURE_COUNT + i] += got[entry][CHIPS] * got[i][CHIPS]
    return result
