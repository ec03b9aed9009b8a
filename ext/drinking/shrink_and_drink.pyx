"""Nights of Shrink & Drink: Shrinkage with face-up discards, and a race at each."""
cimport cython
from libc.math cimport exp, isfinite, log, sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.drinking.drinkers cimport Tolerances, draw_tolerance, read_tolerances
from oddslib._ext.drinking.impaired cimport read_impaired, set_bet_mistakes, set_discard_mistakes
from oddslib._ext.engine.betting cimport check_chips
from oddslib._ext.engine.hand cimport (
    Deal,
    Hand,
    Setup,
    play_step,
    prepare_hand,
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

# Each counts from the start of the night. The sober share is the heaviest drinker's, had the same
# races been run with nobody's pace changed by drink.
MEASURES = (
    *("drinks", "chips", "races_run", "races_lost", "heaviest"),
    *("races", "heaviest_share", "sober_share", "spiral"),
)
cdef enum:
    DRINKS, CHIPS, RACES_RUN, RACES_LOST, HEAVIEST
    RACES, HEAVIEST_SHARE, SOBER_SHARE, SPIRAL, MEASURE_COUNT

MAX_HANDS = 10_000

# Times are logs of their ratio to the time that a careful discard takes. Rates are by the drink.
cdef struct Shrinker:
    double sober_time, spread, slowdown
    double discard_mistakes, haste_mistakes, bet_mistakes

cdef struct Course:
    double tolerance, drinks, sober_drinks, chips, races_run, races_lost


cdef double random_normal(Rng* rng) noexcept nogil:
    """By Marsaglia's polar method."""
    cdef double x = 0, y, square = 0
    while not 0 < square < 1:
        x, y = 2 * random_fraction(rng) - 1, 2 * random_fraction(rng) - 1
        square = x * x + y * y
    return x * sqrt(-2 * log(square) / square)


@cython.final
cdef class Night:
    """A shrinker is six numbers of `Shrinker`, tolerances, whether they watch, and a player."""

    cdef Setup setup
    cdef int seats, hands, button
    cdef int64_t[MAX_SEATS] stacks
    cdef Shrinker[MAX_SEATS] shrinkers
    cdef Tolerances[MAX_SEATS] tolerances
    cdef Player[MAX_SEATS] players
    cdef list owned
    cdef object history

    cdef Course[MAX_SEATS] courses
    cdef double races
    cdef Rng cards, reactions, choices
    cdef Hand hand

    def __cinit__(self, shrinkers, setup, stack, int hands):
        cdef int seat
        self.setup, self.hands = read_setup(setup), hands
        self.seats = self.setup.seats
        if not (self.setup.game.has_discards and 1 <= hands <= MAX_HANDS and check_chips(stack)):
            raise ValueError("expected Shrinkage, with chips and a fair number of hands")
        self.owned = []
        for seat in range(self.seats):
            *numbers, tolerances, watches, player = shrinkers[seat]
            if not all([isfinite(number) for number in numbers]):
                raise ValueError("a shrinker's number is out of range")
            time, spread, slowdown, drink, haste, bets = numbers
            self.shrinkers[seat] = Shrinker(time, spread, slowdown, drink, haste, bets)
            self.tolerances[seat] = read_tolerances(tolerances, self.owned)
            self.players[seat] = read_impaired(player, watches, self.owned)
            self.stacks[seat] = stack
        self.history = prepare_hand(&self.hand, &self.choices)

    def play_games(self, uint64_t seed, uint64_t first, uint64_t games):
        """Sums and sums of squares, by MEASURES, hand and seat, of the games from `first` on."""
        result = np.zeros((self.hands, self.seats, MEASURE_COUNT, 2))
        cdef double[:, :, :, ::1] out = result
        cdef uint64_t game
        cdef int hand, seat
        with nogil:
            for game in range(first, first + games):
                # Cards and reactions have their own streams, so that tables can share them.
                seed_unit(&self.cards, seed, game)
                seed_rng(&self.reactions, random_bits(&self.cards))
                seed_rng(&self.choices, random_bits(&self.cards))
                memset(self.courses, 0, sizeof(self.courses))
                for seat in range(self.seats):
                    self.courses[seat].tolerance = draw_tolerance(
                        &self.tolerances[seat], &self.reactions
                    )
                self.races, self.button = 0, random_below(&self.cards, self.seats)
                for hand in range(self.hands):
                    self.play_hand()
                    self.count(&out[hand, 0, 0, 0])
        return result.transpose(3, 2, 0, 1)

    cdef inline int seat_at(self, int place) noexcept nogil:
        return (self.button + 1 + place) % self.seats

    cdef int play_hand(self) except -1 nogil:
        cdef Player[MAX_SEATS] players
        cdef uint8_t[52] deck
        cdef Deal deal
        cdef int place, raced_on = -1
        cdef uint64_t reactions = random_bits(&self.reactions)
        memset(&deal, 0, sizeof(deal))
        shuffle(&deal, deck, self.seats, 5, &self.cards)
        for place in range(self.seats):
            memcpy(&players[place], &self.players[self.seat_at(place)], sizeof(Player))
        start_hand(&self.hand, &self.setup, &deal, self.stacks, 0)
        while not self.hand.over:
            if self.hand.to_discard and self.hand.street != raced_on:
                raced_on = self.hand.street
                self.race(reactions)
            play_step(&self.hand, players)
        for place in range(self.seats):
            self.courses[self.seat_at(place)].chips += (
                self.hand.betting.stack[place] - self.stacks[place]
            )
        self.button = self.seat_at(0)
        return 0

    cdef void race(self, uint64_t seed) noexcept nogil:
        """Give the last to discard a drink, and set each player's chance of a mistake."""
        cdef const Shrinker* shrinker
        cdef Course* course
        cdef Rng rng
        cdef int place, seat, last = -1, sober_last = -1
        cdef double luck, time, sober_time, slowest = 0, sober_slowest = 0, haste
        seed_unit(&rng, seed, self.hand.street)
        for place in range(self.seats):
            luck = random_normal(&rng)
            if not self.hand.to_discard >> place & 1:
                continue
            seat = self.seat_at(place)
            shrinker, course = &self.shrinkers[seat], &self.courses[seat]
            # The least spread settles what would be a tie.
            sober_time = shrinker.sober_time + max(shrinker.spread, 1e-9) * luck
            time = sober_time + shrinker.slowdown * course.drinks
            if last < 0 or time > slowest:
                last, slowest = seat, time
            if sober_last < 0 or sober_time > sober_slowest:
                sober_last, sober_slowest = seat, sober_time
            haste = 1 - exp(time) if time < 0 else 0
            set_discard_mistakes(
                &self.players[seat],
                shrinker.discard_mistakes * course.drinks + shrinker.haste_mistakes * haste,
            )
            set_bet_mistakes(&self.players[seat], shrinker.bet_mistakes * course.drinks)
            course.races_run += 1
        course = &self.courses[last]
        course.races_lost += 1
        course.drinks = min(course.races_lost, course.tolerance)
        course = &self.courses[sober_last]
        course.sober_drinks = min(course.sober_drinks + 1, course.tolerance)
        self.races += 1

    cdef void count(self, double* out) noexcept nogil:
        cdef double[MEASURE_COUNT] got
        cdef double most = 0, sober_most = 0, total = 0, sober_total = 0, tied = 0
        cdef const Course* course
        cdef int seat, i
        for seat in range(self.seats):
            most = max(most, self.courses[seat].drinks)
            sober_most = max(sober_most, self.courses[seat].sober_drinks)
            total += self.courses[seat].drinks
            sober_total += self.courses[seat].sober_drinks
        for seat in range(self.seats):
            tied += self.courses[seat].drinks == most
        got[HEAVIEST_SHARE], got[SOBER_SHARE] = most / total, sober_most / sober_total
        got[RACES], got[SPIRAL] = self.races, got[HEAVIEST_SHARE] - got[SOBER_SHARE]
        for seat in range(self.seats):
            course = &self.courses[seat]
            got[DRINKS], got[CHIPS], got[RACES_RUN] = course.drinks, course.chips, course.races_run
            got[RACES_LOST], got[HEAVIEST] = course.races_lost, (course.drinks == most) / tied
            for i in range(MEASURE_COUNT):
                out[0] += got[i]
                out[1] += got[i] * got[i]
                out += 2
