"""Whole games of Bar Limit. The steps of a hand are numbered as in docs/games.md."""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from operator import index

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit
from oddslib._ext.drinking.impaired cimport read_impaired, set_bet_mistakes
from oddslib._ext.engine.betting cimport several
from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.engine.hand cimport (
    Deal,
    Hand,
    Setup,
    play_out,
    prepare_hand,
    read_deal,
    read_setup,
    shuffle,
    start_hand,
)
from oddslib._ext.engine.strategy cimport Player
from oddslib._ext.montecarlo.rng cimport (
    Rng,
    random_below,
    random_bits,
    random_fraction,
    seed_rng,
    seed_unit,
)

TARGETS = ("leader", "drunkest", "spread", "self")
cdef enum Target:
    LEADER, DRUNKEST, SPREAD, SELF

EXITS = ("won", "dry", "forced out", "withdrew")
cdef enum Exit:
    STILL_IN, DRY, FORCED_OUT, WITHDREW

FIELDS = (
    "stack", "round_shots", "winner_shots", "assigned_shots", "hands", "exit", "tolerance", "pot"
)
cdef struct Record:
    int64_t stack, round_shots, winner_shots, assigned_shots, hands, exit, tolerance
    int64_t pot  # the largest that the seat played for

# A game is never cut short, so the longest must end well within the second that Ctrl-C allows.
MAX_SHOTS = 10_000
cdef enum:
    LONGEST_GAME = 200_000
MAX_HANDS = LONGEST_GAME
NO_TOLERANCE = 10 * MAX_SHOTS + 1

cdef struct Drinker:
    int64_t brought
    # The tolerances that may be drawn, and the chance of each or a lower one.
    const int64_t* tolerances
    const double* chances
    Py_ssize_t tolerance_count
    double assign_share, mistakes
    Target target
    # Borrowed Python callables, or NULL.
    void* assign
    void* decline
    void* withdraw


class EndlessGame(Exception):
    """A game has passed MAX_HANDS."""


cdef void* borrowed(object function) noexcept:
    return NULL if function is None else <void*>function


cdef Drinker read_drinker(object given, list owner) except *:
    cdef Drinker read
    shots, (values, cumulative), read.assign_share, target, read.mistakes, _, habits = given
    cdef const int64_t[::1] tolerances = np.array([index(value) for value in values], np.int64)
    cdef const double[::1] chances = np.array(cumulative, float)
    assign, decline, withdraw = habits
    owner.append((tolerances, chances, assign, decline, withdraw))
    if not (1 <= shots <= MAX_SHOTS and 0 <= read.assign_share <= 1 and read.mistakes >= 0):
        raise ValueError("a drinker's number is out of range")
    if not 0 < tolerances.shape[0] == chances.shape[0] or np.min(tolerances) < 1:
        raise ValueError("expected tolerances of at least 1, each with a chance")
    read.brought, read.target, read.tolerance_count = shots, TARGETS.index(target), len(chances)
    read.tolerances, read.chances = &tolerances[0], &chances[0]
    read.assign, read.decline = borrowed(assign), borrowed(decline)
    read.withdraw = borrowed(withdraw)
    return read


cdef int64_t draw_tolerance(const Drinker* drinker, Rng* rng) noexcept nogil:
    cdef double chance = random_fraction(rng)
    cdef Py_ssize_t low = 0, high = drinker.tolerance_count - 1, middle
    while low < high:
        middle = (low + high) // 2
        if chance < drinker.chances[middle]:
            high = middle
        else:
            low = middle + 1
    return drinker.tolerances[low]


@cython.final
cdef class BarLimit:
    """A table.

    Each drinker is (shots, (tolerances, cumulative chances), assign_share, target, the chance of
    a mistake for each shot drunk, player, (assign, decline, withdraw)). The last three are None,
    or take a BarView's fields and return shots by seat, a bool and a bool.
    """

    cdef Setup[MAX_SEATS + 1] setups  # by the number of seats in the hand
    cdef int seats
    cdef bint round_shot, winner_shot
    cdef Drinker[MAX_SEATS] drinkers
    cdef Player[MAX_SEATS] players
    cdef list owned
    cdef object history
    cdef list offers  # kept only for `play_hand`

    cdef Record[MAX_SEATS] records
    cdef unsigned playing
    cdef readonly int button
    cdef readonly int64_t carried
    cdef Rng cards, choices
    cdef Hand hand
    cdef int[MAX_SEATS] order  # the seats in the hand, from the button's left

    def __cinit__(self, drinkers, stakes, bint round_shot, bint winner_shot):
        self.owned = []
        self.round_shot, self.winner_shot = round_shot, winner_shot
        for drinker in drinkers:
            if self.seats == MAX_SEATS:
                raise ValueError("expected at most ten drinkers")
            self.drinkers[self.seats] = read_drinker(drinker, self.owned)
            self.players[self.seats] = read_impaired(drinker[5], True, self.owned)
            self.seats += 1
        if self.seats < 2:
            raise ValueError("expected at least two drinkers")
        for count in range(2, self.seats + 1):
            blinds = [1, 1] + [0] * (count - 2)
            setup = (stakes, "holdem", [0] * count, blinds, False, False, (), None)
            self.setups[count] = read_setup(setup)
        self.history = prepare_hand(&self.hand, &self.choices)

    def play_games(self, uint64_t seed, uint64_t first, Py_ssize_t games):
        """The FIELDS of each game from `first` on, and each seat, when the game ended."""
        result = np.empty((games, self.seats, len(FIELDS)), np.int64)
        cdef int64_t[:, :, ::1] out = result
        cdef Py_ssize_t game
        cdef Deal deal
        cdef uint8_t[52] deck
        memset(&deal, 0, sizeof(deal))
        self.offers = None
        with nogil:
            for game in range(games):
                self.new_game(seed, first + game)
                while several(self.playing):
                    shuffle(&deal, deck, self.seats, 2, &self.cards)
                    self.play(&deal)
                memcpy(&out[game, 0, 0], self.records, self.seats * sizeof(Record))
        return result

    def start(self, uint64_t seed, uint64_t game=0, button=None):
        """Start a game to be played with `play_hand`."""
        self.new_game(seed, game)
        if button is not None:
            self.button = range(self.seats)[button]

    @property
    def over(self):
        return not several(self.playing)

    def play_hand(self, holes=None, board=None):
        """Play one hand, with the given cards if any, and say what happened.

        That is a dict: the `records` of FIELDS by seat; the `board`; the `offers` as (assigner,
        seat, shots, whether drunk); and `hands`, from the button's left, as (seat, cards, shots
        put in, shots won, whether still in at the end).
        """
        cdef Deal deal
        cdef uint8_t[52] deck
        cdef const Hand* hand = &self.hand
        cdef int i
        if self.over:
            raise ValueError("no game is being played")
        memset(&deal, 0, sizeof(deal))
        shuffle(&deal, deck, self.seats, 2, &self.cards)
        if holes is not None:
            deal = read_deal(holes, board, self.seats, 2)
        self.offers = []
        self.play(&deal)
        return {
            "records": [self.records[i] for i in range(self.seats)],
            "board": [deal.board[i] for i in range(BOARD_SIZE[hand.street])],
            "offers": self.offers,
            "hands": [
                (
                    self.order[i],
                    (hand.deal.hole[i][0], hand.deal.hole[i][1]),
                    hand.betting.paid[i],
                    hand.won[i],
                    bool(hand.betting.live >> i & 1),
                )
                for i in range(hand.betting.seats)
            ],
        }

    cdef void new_game(self, uint64_t seed, uint64_t game) noexcept nogil:
        cdef Rng people
        cdef int seat
        # Cards have a stream of their own, so a seed deals the same whatever the players do.
        seed_unit(&self.cards, seed, game)
        seed_rng(&self.choices, random_bits(&self.cards))
        seed_rng(&people, random_bits(&self.cards))
        memset(self.records, 0, sizeof(self.records))
        for seat in range(self.seats):
            self.records[seat].stack = self.drinkers[seat].brought
            self.records[seat].tolerance = draw_tolerance(&self.drinkers[seat], &people)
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
        return self.records[seat].tolerance - self.drunk(seat)

    cdef inline bint is_playing(self, int seat) noexcept nogil:
        return self.playing >> seat & 1

    cdef inline void leave(self, int seat, Exit how) noexcept nogil:
        self.playing &= ~(1U << seat)
        self.records[seat].exit = how

    cdef int play(self, const Deal* deal) except -1 nogil:
        cdef int64_t[MAX_SEATS] won
        cdef int i, seat = self.button, count = 0
        cdef unsigned waiting = self.playing
        while waiting:
            seat = self.left_of(seat)
            self.order[count] = seat
            count += 1
            waiting &= waiting - 1
        if self.records[seat].hands == LONGEST_GAME:
            with gil:
                raise EndlessGame

        self.play_holdem(deal, count)
        memcpy(won, self.hand.won, sizeof(won))
        for i in range(count):
            seat = self.order[i]
            # 4. The winner's shot.
            if self.winner_shot and won[i] and self.records[seat].stack > 1 and self.room(seat) > 0:
                won[i] -= 1
                self.records[seat].stack -= 1
                self.records[seat].winner_shots += 1
            # 5. Players with no shots are out.
            if self.records[seat].stack == 0:
                self.leave(seat, DRY)
        # 6. Assigning.
        for i in range(count):
            if won[i] and self.is_playing(self.order[i]) and several(self.playing):
                self.assign(self.order[i], won[i])
        # 7. Withdrawing.
        for i in range(count):
            seat = self.order[i]
            if self.is_playing(seat) and several(self.playing) and self.withdraws(seat):
                self.leave(seat, WITHDREW)
                self.carried += self.records[seat].stack
                self.records[seat].stack = 0
        self.button = self.left_of(self.button)
        if not several(self.playing):
            self.records[self.button].stack += self.carried
            self.carried = 0
        return 0

    cdef int play_holdem(self, const Deal* deal, int count) except -1 nogil:
        """Steps 1 to 3."""
        cdef int64_t[MAX_SEATS] stacks
        cdef Player[MAX_SEATS] players
        cdef Deal seated = deal[0]
        cdef Record* record
        cdef int i, seat
        memset(stacks, 0, sizeof(stacks))
        for i in range(count):
            seat = self.order[i]
            record = &self.records[seat]
            record.hands += 1
            # The blinds come before the round, so a blind's last shot is not drunk.
            if self.round_shot and record.stack > (i < 2):
                record.stack -= 1
                record.round_shots += 1
            stacks[i], players[i] = record.stack, self.players[seat]
            set_bet_mistakes(&players[i], self.drinkers[seat].mistakes * self.drunk(seat))
            memcpy(seated.hole[i], deal.hole[seat], 5)
        start_hand(&self.hand, &self.setups[count], &seated, stacks, self.carried)
        self.carried = 0
        play_out(&self.hand, players)
        for i in range(count):
            record = &self.records[self.order[i]]
            record.stack = self.hand.betting.stack[i]
            record.pot = max(record.pot, self.hand.betting.pot)
        return 0

    cdef object ask(self, void* habit, int seat, int64_t winnings, int64_t offer, object assigner):
        """Show a user's callable what the seat knows."""
        cdef int other
        return (<object>habit)(
            seat=seat,
            hand=self.records[seat].hands,
            button=self.button,
            stacks=tuple([self.records[other].stack for other in range(self.seats)]),
            drunk=tuple([self.drunk(other) for other in range(self.seats)]),
            playing=tuple([self.is_playing(other) for other in range(self.seats)]),
            carried=self.carried,
            tolerance=self.records[seat].tolerance,
            winnings=winnings,
            offer=offer,
            assigner=assigner,
            _seed=random_bits(&self.choices),
        )

    cdef int withdraws(self, int seat) except -1 nogil:
        if self.room(seat) <= 0 or not self.drinkers[seat].withdraw:
            return self.room(seat) <= 0
        with gil:
            return bool(self.ask(self.drinkers[seat].withdraw, seat, 0, 0, None))

    cdef int declines(self, int seat, int64_t shots, int winner) except -1 nogil:
        if shots > self.room(seat) or seat == winner or not self.drinkers[seat].decline:
            return shots > self.room(seat)
        with gil:
            return bool(self.ask(self.drinkers[seat].decline, seat, 0, shots, winner))

    cdef int assign(self, int winner, int64_t winnings) except -1 nogil:
        cdef int64_t[MAX_SEATS] shots
        cdef int seat = winner
        cdef bint declined
        memset(shots, 0, sizeof(shots))
        if self.drinkers[winner].assign:
            self.ask_for_shots(winner, winnings, shots)
        else:
            self.choose_shots(winner, winnings, shots)
        while several(self.playing):
            seat = self.left_of(seat)
            if shots[seat]:
                declined = self.declines(seat, shots[seat], winner)
                self.records[winner].stack -= shots[seat]
                if declined:
                    self.carried += shots[seat]
                    self.records[winner].stack += self.records[seat].stack
                    self.records[seat].stack = 0
                    self.leave(seat, FORCED_OUT)
                else:
                    self.records[seat].assigned_shots += shots[seat]
                if self.offers is not None:
                    with gil:
                        self.offers.append((winner, seat, shots[seat], not declined))
            if seat == winner:
                break
        return 0

    cdef int ask_for_shots(self, int winner, int64_t winnings, int64_t* shots) except -1 with gil:
        cdef int seat
        cdef int64_t left = min(winnings, self.records[winner].stack - 1)
        given = self.ask(self.drinkers[winner].assign, winner, winnings, 0, None)
        for seat in range(self.seats):
            shots[seat] = given[seat]
            if not 0 <= shots[seat] <= left * self.is_playing(seat):
                raise ValueError("the assignment is not legal")
            left -= shots[seat]
        if shots[winner] > self.room(winner):
            raise ValueError("the assignment is not legal")
        return 0

    cdef void choose_shots(self, int winner, int64_t winnings, int64_t* shots) noexcept nogil:
        cdef const Drinker* drinker = &self.drinkers[winner]
        # The nudge makes 0.29 of 100 come to 29, as it does on paper.
        cdef int64_t total = <int64_t>(drinker.assign_share * winnings + 1e-9)
        cdef int[MAX_SEATS] opponents
        cdef int i, count = 0, best, seat = self.left_of(winner)
        total = min(total, self.records[winner].stack - 1)
        best = seat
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
            for i in range(1, count):
                seat = opponents[i]
                if (
                    self.records[seat].stack > self.records[best].stack
                    if drinker.target == LEADER
                    else self.drunk(seat) > self.drunk(best)
                ):
                    best = seat
            shots[best] = total
