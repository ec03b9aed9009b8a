"""Tournaments, played until one player has all the chips."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.engine.betting cimport check_chips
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

cdef uint8_t[MAX_SEATS] IN_ORDER = list(range(MAX_SEATS))


# These two seat the entries for the next hand, from the button's left, and return the number of
# seats.
cdef int move_button(uint8_t* seating, int seats, const int64_t* stacks) noexcept nogil:
    """The button moves to the first seat that is still in."""
    cdef int seat, left = 0
    for seat in range(seats):
        seating[left] = seating[seat]
        left += stacks[seat] > 0
    for seat in range(left - 1):
        seating[seat], seating[seat + 1] = seating[seat + 1], seating[seat]
    return left


cdef int move_big_blind(uint8_t* seating, int seats, const int64_t* stacks) noexcept nogil:
    """The big blind moves to the next seat that is still in, and the small blind to where it was.

    If that player is out, the seat stays for one hand with no chips. A button on an empty seat
    changes nobody's turn, so it needs no seat.
    """
    cdef uint8_t[MAX_SEATS] following
    cdef int step, seat, left = 0, big = seats > 2
    for step in range(1, seats + 1):
        seat = (big + step) % seats
        following[left] = seating[seat]
        left += stacks[seat] > 0
    if left <= 2:
        memcpy(seating, following, left)
        return left
    left -= stacks[big] > 0
    seating[0] = seating[big]
    memcpy(seating + 1, following, left)
    return left + 1


@cython.final
cdef class Freezeout:
    """`levels` has, for each level of the blinds, a setup for each number of seats from two up."""

    cdef Setup* setups
    cdef int levels, entries
    cdef double hands_per_level
    cdef bint dead_button
    cdef int64_t[MAX_SEATS] starting
    cdef Player[MAX_SEATS] players
    cdef list owned
    cdef object history
    cdef Rng cards, choices
    cdef Hand hand

    def __cinit__(self, levels, double hands_per_level, stacks, players, bint dead_button=False):
        cdef int level, i
        cdef Setup* setup
        self.owned = list(players)
        self.levels, self.entries = len(levels), len(self.owned)
        self.hands_per_level, self.dead_button = hands_per_level, dead_button
        if not (2 <= self.entries <= MAX_SEATS and self.levels and 1e-3 <= hands_per_level <= 1e6):
            raise ValueError("the entries or the levels are out of range")
        for i in range(self.entries):
            self.players[i], self.starting[i] = read_player(self.owned[i]), check_chips(stacks[i])
            if not self.starting[i]:
                raise ValueError("every seat needs chips")
        self.setups = <Setup*>calloc(self.levels * (MAX_SEATS + 1), sizeof(Setup))
        if self.setups == NULL:
            raise MemoryError
        for level in range(self.levels):
            for i in range(2, self.entries + 1):
                setup = &self.setups[level * (MAX_SEATS + 1) + i]
                setup[0] = read_setup(levels[level][i - 2])
                if setup.seats != i or not setup.blinds[setup.first_to_act - 1]:
                    raise ValueError("a level has the wrong seats, or no big blind")
                if not setup.dead_antes and len({setup.antes[seat] for seat in range(i)}) > 1:
                    raise ValueError("a level has an ante that nobody matches")
        self.history = prepare_hand(&self.hand, &self.choices)

    def __dealloc__(self):
        free(self.setups)

    def play_games(self, uint64_t seed, Py_ssize_t games):
        """One row per game: each entry's place, from 1, and then the number of hands."""
        result = np.zeros((games, self.entries + 1), np.int64)
        cdef int64_t[:, ::1] out = result
        cdef Py_ssize_t game
        with nogil:
            seed_rng(&self.cards, seed)
            seed_rng(&self.choices, random_bits(&self.cards))
            for game in range(games):
                self.play_game(&out[game, 0])
        return result

    cdef int play_game(self, int64_t* places) except -1 nogil:
        cdef uint8_t[MAX_SEATS] seating, undrawn
        cdef int64_t[MAX_SEATS] chips, stacks
        cdef Player[MAX_SEATS] players
        cdef uint8_t[52] deck
        cdef int seat, other, level, seats = self.entries
        cdef int64_t hands = 0
        cdef const int64_t* finish = self.hand.betting.stack
        cdef const Setup* setup
        cdef Deal deal
        memset(&deal, 0, sizeof(deal))
        memcpy(undrawn, IN_ORDER, MAX_SEATS)
        draw_cards(seating, seats, undrawn, seats, &self.cards)
        memcpy(chips, self.starting, sizeof(chips))
        while seats > 1:
            level = <int>min(hands / self.hands_per_level + 1e-9, self.levels - 1.0)
            setup = &self.setups[level * (MAX_SEATS + 1) + seats]
            for seat in range(seats):
                players[seat], stacks[seat] = self.players[seating[seat]], chips[seating[seat]]
            shuffle(&deal, deck, seats, setup.game.hole_size, &self.cards)
            start_hand(&self.hand, setup, &deal, stacks, 0)
            play_out(&self.hand, players)
            hands += 1

            for seat in range(seats):
                chips[seating[seat]] = finish[seat]
                if finish[seat] or not stacks[seat]:
                    continue
                # Of those who go out together, the larger stack places higher, then the first seat.
                places[seating[seat]] = 1
                for other in range(seats):
                    places[seating[seat]] += (
                        finish[other] > 0
                        or stacks[other] > stacks[seat]
                        or (stacks[other] == stacks[seat] and other < seat)
                    )
            if self.dead_button:
                seats = move_big_blind(seating, seats, finish)
            else:
                seats = move_button(seating, seats, finish)
        places[seating[0]], places[self.entries] = 1, hands
        return 0
