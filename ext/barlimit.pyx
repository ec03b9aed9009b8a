"""Whole games of Bar Limit. The steps of a hand are numbered as in docs/games.md."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.betting cimport several
from oddslib._ext.evaluator cimport MAX_SEATS, lowest_bit
from oddslib._ext.hand cimport (
    Deal,
    Hand,
    Setup,
    play_out,
    read_deal,
    read_setup,
    shuffle,
    start_hand,
)
from oddslib._ext.rng cimport Rng, random_below, random_bits, seed_rng
from oddslib._ext.strategy cimport Player, read_player, wants_actions

TARGETS = ("leader", "drunkest", "spread", "self")
cdef enum Target:
    LEADER, DRUNKEST, SPREAD, SELF

EXITS = ("won", "dry", "forced out", "withdrew")
cdef enum Exit:
    STILL_IN, DRY, FORCED_OUT, WITHDREW

FIELDS = ("stack", "round_shots", "winner_shots", "assigned_shots", "hands", "exit")
cdef struct Record:
    int64_t stack, round_shots, winner_shots, assigned_shots, hands, exit

# A game is never cut short, so the longest must end well within the second that Ctrl-C allows.
MAX_SHOTS = 10_000

cdef struct Drinker:
    int64_t brought, tolerance
    double assign_share
    Target target


@cython.final
cdef class BarLimit:
    """A table. Each drinker is (shots, tolerance, assign_share, target, player)."""

    cdef Setup[MAX_SEATS + 1] setups  # by the number of seats in the hand
    cdef int seats
    cdef Drinker[MAX_SEATS] drinkers
    cdef Player[MAX_SEATS] players
    cdef list owned_players, actions

    cdef Record[MAX_SEATS] records
    cdef unsigned playing
    cdef readonly int button
    cdef readonly int64_t carried
    cdef Rng cards, choices
    cdef Hand hand

    def __cinit__(self, drinkers, stakes):
        cdef Drinker* drinker
        self.owned_players, self.actions = [], []
        for shots, tolerance, assign_share, target, player in drinkers:
            if self.seats == MAX_SEATS:
                raise ValueError("expected at most ten drinkers")
            if not (1 <= shots <= MAX_SHOTS and tolerance >= 1 and 0 <= assign_share <= 1):
                raise ValueError("a drinker's number is out of range")
            drinker = &self.drinkers[self.seats]
            drinker.brought, drinker.tolerance = shots, tolerance
            drinker.assign_share, drinker.target = assign_share, TARGETS.index(target)
            self.owned_players.append(player)
            self.players[self.seats] = read_player(player)
            self.seats += 1
        if self.seats < 2:
            raise ValueError("expected at least two drinkers")
        for count in range(2, self.seats + 1):
            blinds = [1, 1] + [0] * (count - 2)
            self.setups[count] = read_setup((stakes, 2, [0] * count, blinds, False, False))
        self.hand.choices = &self.choices
        if wants_actions(self.players, self.seats):
            self.hand.actions = <void*>self.actions

    def play_games(self, uint64_t seed, Py_ssize_t games):
        """The FIELDS of each game and seat when the game ended."""
        result = np.empty((games, self.seats, len(FIELDS)), np.int64)
        cdef int64_t[:, :, ::1] out = result
        cdef Py_ssize_t game
        cdef Rng seeds
        cdef Deal deal
        cdef uint8_t[52] deck
        memset(&deal, 0, sizeof(deal))
        with nogil:
            seed_rng(&seeds, seed)
            for game in range(games):
                self.new_game(random_bits(&seeds))
                while several(self.playing):
                    shuffle(&deal, deck, self.seats, 2, &self.cards)
                    self.play(&deal)
                memcpy(&out[game, 0, 0], self.records, self.seats * sizeof(Record))
        return result

    def start(self, uint64_t seed, button=None):
        """Start a game to be played with `play_hand`."""
        self.new_game(seed)
        if button is not None:
            self.button = range(self.seats)[button]

    def play_hand(self, holes=None, board=None):
        """Play one hand, with the given cards if any. Returns a dict of FIELDS for each seat."""
        cdef Deal deal
        cdef uint8_t[52] deck
        if not several(self.playing):
            raise ValueError("no game is being played")
        memset(&deal, 0, sizeof(deal))
        shuffle(&deal, deck, self.seats, 2, &self.cards)
        if holes is not None:
            deal = read_deal(holes, board, self.seats, 2)
        self.play(&deal)
        return [self.records[seat] for seat in range(self.seats)]

    cdef void new_game(self, uint64_t seed) noexcept nogil:
        cdef int seat
        # Cards have a stream of their own, so a seed deals the same whatever the players do.
        seed_rng(&self.cards, seed)
        seed_rng(&self.choices, random_bits(&self.cards))
        memset(self.records, 0, sizeof(self.records))
        for seat in range(self.seats):
            self.records[seat].stack = self.drinkers[seat].brought
        self.playing = (1U << self.seats) - 1
        self.button = random_below(&self.cards, self.seats)
        self.carried = 0

    cdef inline int left_of(self, int seat) noexcept nogil:
        """The next seat that is still in the game."""
        cdef unsigned ahead = self.playing >> (seat + 1) << (seat + 1)
        return lowest_bit(ahead if ahead else self.playing)

    cdef inline int64_t drunk(self, int seat) noexcept nogil:
        cdef const Record* record = &self.records[seat]
        return record.round_shots + record.winner_shots + record.assigned_shots

    cdef inline int64_t room(self, int seat) noexcept nogil:
        """How many more shots the seat will drink."""
        return self.drinkers[seat].tolerance - self.drunk(seat)

    cdef inline bint is_playing(self, int seat) noexcept nogil:
        return self.playing >> seat & 1

    cdef inline void leave(self, int seat, Exit how) noexcept nogil:
        self.playing &= ~(1U << seat)
        self.records[seat].exit = how

    cdef int play(self, const Deal* deal) except -1 nogil:
        cdef int[MAX_SEATS] order
        cdef int i, seat = self.button, count = 0
        cdef int64_t* won = self.hand.won
        cdef unsigned waiting = self.playing
        while waiting:
            seat = self.left_of(seat)
            order[count] = seat
            count += 1
            waiting &= waiting - 1

        self.play_holdem(deal, order, count)
        for i in range(count):
            seat = order[i]
            # 4. The winner's shot.
            if won[i] and self.records[seat].stack > 1 and self.room(seat) > 0:
                won[i] -= 1
                self.records[seat].stack -= 1
                self.records[seat].winner_shots += 1
            # 5. Players with no shots are out.
            if self.records[seat].stack == 0:
                self.leave(seat, DRY)
        # 6. Assigning.
        for i in range(count):
            if won[i] and self.is_playing(order[i]) and several(self.playing):
                self.assign(order[i], won[i])
        # 7. Withdrawing.
        for i in range(count):
            seat = order[i]
            if self.room(seat) <= 0 and self.is_playing(seat) and several(self.playing):
                self.leave(seat, WITHDREW)
                self.carried += self.records[seat].stack
                self.records[seat].stack = 0
        self.button = self.left_of(self.button)
        if not several(self.playing):
            self.records[self.button].stack += self.carried
            self.carried = 0
        return 0

    cdef int play_holdem(self, const Deal* deal, const int* order, int count) except -1 nogil:
        """Steps 1 to 3, for the seats in `order`, from the button's left."""
        cdef int64_t[MAX_SEATS] stacks
        cdef Player[MAX_SEATS] players
        cdef Deal seated = deal[0]
        cdef Record* record
        cdef int i
        for i in range(count):
            record = &self.records[order[i]]
            record.hands += 1
            # The blinds come before the round, so a blind's last shot is not drunk.
            if record.stack > (i < 2):
                record.stack -= 1
                record.round_shots += 1
            stacks[i], players[i] = record.stack, self.players[order[i]]
            memcpy(seated.hole[i], deal.hole[order[i]], 5)
        start_hand(&self.hand, &self.setups[count], &seated, stacks, self.carried)
        self.carried = 0
        play_out(&self.hand, players)
        for i in range(count):
            self.records[order[i]].stack = self.hand.betting.stack[i]
        return 0

    cdef void assign(self, int winner, int64_t winnings) noexcept nogil:
        cdef int64_t[MAX_SEATS] shots
        cdef int seat = winner
        cdef Record* record
        memset(shots, 0, sizeof(shots))
        self.choose_shots(winner, winnings, shots)
        while several(self.playing):
            seat = self.left_of(seat)
            record = &self.records[seat]
            self.records[winner].stack -= shots[seat]
            if shots[seat] <= self.room(seat):
                record.assigned_shots += shots[seat]
            else:
                self.carried += shots[seat]
                self.records[winner].stack += record.stack
                record.stack = 0
                self.leave(seat, FORCED_OUT)
            if seat == winner:
                break

    cdef void choose_shots(self, int winner, int64_t winnings, int64_t* shots) noexcept nogil:
        cdef const Drinker* drinker = &self.drinkers[winner]
        # The nudge makes 0.29 of 100 come to 29, as it does on paper.
        cdef int64_t total = <int64_t>(drinker.assign_share * winnings + 1e-9)
        cdef int[MAX_SEATS] opponents
        cdef int i, count = 0, best, seat = self.left_of(winner)
        total = min(total, self.records[winner].stack - 1)
        while seat != winner:
            opponents[count] = seat
            count += 1
            seat = self.left_of(seat)
        if drinker.target == SELF:
            shots[winner] = min(total, self.room(winner))
        elif drinker.target == SPREAD:
            for i in range(count):
                shots[opponents[i]] = (total + count - 1 - i) // count
        else:
            best = opponents[0]
            for i in range(1, count):
                seat = opponents[i]
                if (
                    self.records[seat].stack > self.records[best].stack
                    if drinker.target == LEADER
                    else self.drunk(seat) > self.drunk(best)
                ):
                    best = seat
            shots[best] = total
