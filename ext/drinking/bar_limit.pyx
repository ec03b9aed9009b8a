"""Games of Bar Limit. The steps of a hand are numbered as in docs/games.md."""
cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from operator import index

from oddslib.errors import InputError

from oddslib._ext.drinking.bar_state cimport (
    DRY,
    FORCED_OUT,
    FULL_STRENGTH,
    STILL_IN,
    WITHDREW,
    Record,
    alcohol_in,
    alcohol_so_far,
    drink_round_shot,
    is_playing,
    leave,
    left_of,
    look,
    room,
    share_out_pot,
    take_winnings,
)
from oddslib._ext.drinking.drinkers cimport draw_tolerance, read_drinker
from oddslib._ext.drinking.impaired cimport set_bet_mistakes
from oddslib._ext.drinking.python_habits cimport ask_for_shots, ask_to_leave
from oddslib._ext.drinking.tactics cimport (
    AS_USUAL,
    SITTING_OUT,
    Rules,
    Seen,
    choose_shots,
    leaves,
    way_to_bet,
)
from oddslib._ext.engine.betting cimport several
from oddslib._ext.engine.games cimport BOARD_SIZE
from oddslib._ext.engine.hand cimport (
    play_out,
    prepare_hand,
    read_deal,
    read_setup,
    shuffle,
    start_hand,
)
from oddslib._ext.engine.strategy cimport Player
from oddslib._ext.montecarlo.rng cimport (
    random_below,
    random_bits,
    random_fraction,
    seed_rng,
    seed_unit,
)

cdef enum:
    # A game is never cut short, so the longest must end well within the second that Ctrl-C allows.
    LONGEST_GAME = 200_000
    MOST_CARRIED = 100_000
MAX_CARRIED = MOST_CARRIED


cdef void place_button(Bar* bar, int seat) noexcept nogil:
    """If that seat is the last one in, it wins the game and any shots that were carried."""
    bar.button = seat
    if not several(bar.playing):
        bar.records[seat].stack += bar.carried
        bar.records[seat].alcohol_held += bar.carried_alcohol
        bar.carried = bar.carried_alcohol = 0


@cython.final
cdef class BarLimit:
    """A table. drinkers.pyx says how each drinker is given."""

    def __cinit__(
        self, drinkers, stakes, bint round_shot, bint winner_shot, button=None, carried=0
    ):
        cdef Bar* bar = &self.bar
        self.owned = []
        self.round_shot, self.winner_shot = round_shot, winner_shot
        for drinker in drinkers:
            if bar.seats == MAX_SEATS:
                raise ValueError("expected at most ten drinkers")
            self.drinkers[bar.seats] = read_drinker(drinker, self.owned)
            bar.counts_alcohol |= self.drinkers[bar.seats].counts_alcohol << bar.seats
            bar.seats += 1
        if bar.seats < 2:
            raise ValueError("expected at least two drinkers")
        for count in range(2, bar.seats + 1):
            blinds = [1, 1] + [0] * (count - 2)
            setup = (stakes, "holdem", [0] * count, blinds, False, False, (), None)
            self.setups[count] = read_setup(setup)
        self.history = prepare_hand(&self.hand, &self.choices)
        self.first_button = -1 if button is None else range(bar.seats).index(button)
        self.first_carried, self.first_giver = carried, -1
        if not 0 <= self.first_carried <= MOST_CARRIED:
            raise ValueError("the carried shots are out of range")

    def start_by_assigning(self, int giver, shots, bint accepted=False):
        """Start every game at step 6 of a hand, where one seat gives the others these shots.

        If they are `accepted`, only a tolerance makes anyone decline them.
        """
        cdef list counts = [index(count) for count in shots]
        if not (0 <= giver < self.bar.seats == len(counts) and min(counts) == counts[giver] == 0):
            raise ValueError("expected a seat, and shots for the other seats")
        if sum(counts) >= self.drinkers[giver].brought:
            raise ValueError("the assignment is not legal")
        self.first_giver, self.first_accepted = giver, accepted
        for seat in range(self.bar.seats):
            self.first_offers[seat] = counts[seat]

    def start(self, uint64_t seed, uint64_t game=0):
        """Start a game to be played with `play_hand`."""
        self.new_game(seed, game)

    @property
    def over(self):
        return not several(self.bar.playing)

    @property
    def button(self):
        return self.bar.button

    @property
    def carried(self):
        return self.bar.carried

    def play_hand(self, holes=None, board=None):
        """Play one hand, with the given cards if any, and say what happened.

        That is a dict: the `records` of FIELDS by seat; the `board`; the `offers` as (assigner,
        seat, shots, whether drunk); and `hands`, from the button's left, as (seat, cards, shots
        put in, shots won, whether still in at the end).
        """
        cdef Bar* bar = &self.bar
        cdef Deal deal
        cdef const Hand* hand = &self.hand
        cdef int i
        if self.over:
            raise ValueError("no game is being played")
        self.deal(&deal)
        if holes is not None:
            deal = read_deal(holes, board, bar.seats, 2)
        self.offers = []
        self.play(&deal)
        offers, self.offers = self.offers, None
        return {
            "records": [bar.records[i] for i in range(bar.seats)],
            "board": [deal.board[i] for i in range(BOARD_SIZE[hand.street])],
            "offers": offers,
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

    cdef int new_game(self, uint64_t seed, uint64_t game) except -1 nogil:
        cdef Bar* bar = &self.bar
        cdef const Drinker* drinker
        cdef Record* record
        cdef int64_t shots = 0, alcohol = 0
        cdef int seat, i
        # Cards have a stream of their own, so a seed deals the same whatever the players do.
        seed_unit(&self.cards, seed, game)
        seed_rng(&self.choices, random_bits(&self.cards))
        seed_rng(&self.people, random_bits(&self.cards))
        memset(bar.records, 0, sizeof(bar.records))
        for seat in range(bar.seats):
            drinker, record = &self.drinkers[seat], &bar.records[seat]
            record.tolerance = draw_tolerance(&drinker.tolerances, &self.people)
            record.shots_before = drinker.drunk
            record.alcohol_before = drinker.drunk * drinker.strength
            shots += drinker.brought
            alcohol += drinker.brought * drinker.strength
        self.pour_stacks((1U << bar.seats) - 1)
        if self.first_button >= 0:
            bar.button = self.first_button
        bar.carried = self.first_carried
        bar.carried_alcohol = alcohol_in(bar.carried, shots, alcohol)
        if self.first_giver >= 0:
            # The shots just won are taken to be like the rest of the winner's stack.
            record = &bar.records[self.first_giver]
            bar.pot, bar.pot_alcohol = record.stack, record.alcohol_held
            self.offer(self.first_giver, self.first_offers, self.first_accepted)
            return self.end_hand()
        for i in range(bar.seats):
            seat = (bar.button + 1 + i) % bar.seats
            if room(bar, seat) <= 0 and several(bar.playing):
                leave(bar, seat, WITHDREW, &bar.carried, &bar.carried_alcohol)
        place_button(bar, bar.button if is_playing(bar, bar.button) else left_of(bar, bar.button))
        return 0

    cdef void pour_stacks(self, unsigned seats) noexcept nogil:
        cdef Bar* bar = &self.bar
        cdef const Drinker* drinker
        cdef const Rules* rules
        cdef Record* record
        cdef int seat
        bar.playing, self.skipping = seats, 0
        bar.carried = bar.carried_alcohol = 0
        for seat in range(bar.seats):
            drinker, record = &self.drinkers[seat], &bar.records[seat]
            record.stack = drinker.brought * is_playing(bar, seat)
            record.alcohol_held = record.stack * drinker.strength
            record.hands, record.exit = 0, STILL_IN if record.stack else WITHDREW
            rules = &drinker.tactics.rules
            if random_fraction(&self.people) < rules.skip or room(bar, seat) < rules.need:
                self.skipping |= 1U << seat
        bar.button = random_below(&self.cards, bar.seats)
        while not is_playing(bar, bar.button):
            bar.button = random_below(&self.cards, bar.seats)

    cdef void deal(self, Deal* deal) noexcept nogil:
        cdef uint8_t[52] deck
        memset(deal, 0, sizeof(Deal))
        shuffle(deal, deck, self.bar.seats, 2, &self.cards)

    cdef int play(self, const Deal* deal) except -1 nogil:
        cdef Bar* bar = &self.bar
        cdef int64_t[MAX_SEATS] won
        cdef int i, seat = bar.button, count = 0
        cdef unsigned waiting = bar.playing
        while waiting:
            seat = left_of(bar, seat)
            self.order[count] = seat
            count += 1
            waiting &= waiting - 1
        if bar.records[seat].hands == LONGEST_GAME:
            with gil:
                raise InputError(
                    f"A game passed the limit of {<int>LONGEST_GAME:,} hands, because so little is "
                    "drunk. Turn on round_shot or winner_shot, raise the bet, or bring less beer."
                )

        # Tables that share their cards then share each hand's luck in choosing actions too.
        seed_rng(&self.choices, random_bits(&self.people))
        self.play_holdem(deal, count)
        memcpy(won, self.hand.won, sizeof(won))
        for i in range(count):
            seat = self.order[i]
            # 4. The winner's shot.
            if self.winner_shot and won[i] and bar.records[seat].stack > 1 and room(bar, seat) > 0:
                won[i] -= 1
                bar.records[seat].alcohol_drunk += take_winnings(bar, seat, 1)
                bar.records[seat].winner_shots += 1
            # 5. Players with no shots are out.
            if bar.records[seat].stack == 0:
                leave(bar, seat, DRY, &bar.carried, &bar.carried_alcohol)
        # 6. Assigning.
        for i in range(count):
            if won[i] and is_playing(bar, self.order[i]) and several(bar.playing):
                self.assign(self.order[i], won[i])
        return self.end_hand()

    cdef int end_hand(self) except -1 nogil:
        """Step 7."""
        cdef Bar* bar = &self.bar
        cdef int seat = bar.button
        for _ in range(bar.seats):
            seat = seat + 1 if seat + 1 < bar.seats else 0
            if is_playing(bar, seat) and several(bar.playing):
                if room(bar, seat) <= 0 or self.chooses_to_leave(seat, 0, -1):
                    leave(bar, seat, WITHDREW, &bar.carried, &bar.carried_alcohol)
        place_button(bar, left_of(bar, bar.button))
        return 0

    cdef int play_holdem(self, const Deal* deal, int count) except -1 nogil:
        """Steps 1 to 3."""
        cdef Bar* bar = &self.bar
        cdef int64_t[MAX_SEATS] stacks
        cdef Player[MAX_SEATS] players
        cdef Deal seated = deal[0]
        cdef const Drinker* drinker
        cdef Record* record
        cdef Seen seen
        cdef int i, way
        memset(stacks, 0, sizeof(stacks))
        for i in range(count):
            drinker, way = &self.drinkers[self.order[i]], AS_USUAL
            if self.skipping >> self.order[i] & 1:
                way = SITTING_OUT
            elif drinker.tactics.has_rules:
                look(bar, self.order[i], &seen)
                way = way_to_bet(&drinker.tactics.rules, &seen)
            players[i] = drinker.players[way]
        for i in range(count):
            drinker, record = &self.drinkers[self.order[i]], &bar.records[self.order[i]]
            record.hands += 1
            # The blinds come before the round, so a blind's last shot is not drunk.
            if self.round_shot and record.stack > (i < 2):
                drink_round_shot(record)
            stacks[i] = record.stack
            set_bet_mistakes(&players[i], drinker.mistakes * alcohol_so_far(record) / FULL_STRENGTH)
            memcpy(seated.hole[i], deal.hole[self.order[i]], 5)
        start_hand(&self.hand, &self.setups[count], &seated, stacks, bar.carried)
        play_out(&self.hand, players)
        share_out_pot(bar, &self.hand, self.order)
        return 0

    cdef int chooses_to_leave(self, int seat, int64_t offer, int assigner) except -1 nogil:
        """Whether the seat declines an offer, or with none withdraws, within its tolerance."""
        cdef const Drinker* drinker = &self.drinkers[seat]
        cdef void* habit = drinker.decline if offer else drinker.withdraw
        cdef Seen seen
        if drinker.tactics.has_rules:
            look(&self.bar, seat, &seen)
            if self.skipping >> seat & 1 or leaves(&drinker.tactics.rules, &seen, offer):
                return True
        return ask_to_leave(habit, &self.bar, &self.choices, seat, offer, assigner) if habit else 0

    cdef int assign(self, int winner, int64_t winnings) except -1 nogil:
        cdef Bar* bar = &self.bar
        cdef int64_t[MAX_SEATS] shots
        cdef const Drinker* drinker = &self.drinkers[winner]
        cdef Seen seen
        memset(shots, 0, sizeof(shots))
        if drinker.assign:
            ask_for_shots(drinker.assign, bar, &self.choices, winner, winnings, shots)
        elif not self.skipping >> winner & 1:
            look(bar, winner, &seen)
            choose_shots(&drinker.tactics, &seen, winnings, shots)
        return self.offer(winner, shots, False)

    cdef int offer(self, int winner, const int64_t* shots, bint accepted) except -1 nogil:
        cdef Bar* bar = &self.bar
        cdef Record* record = &bar.records[winner]
        cdef int seat = winner
        cdef int64_t alcohol
        cdef bint declined
        while several(bar.playing):
            seat = left_of(bar, seat)
            if shots[seat]:
                declined = seat != winner and (
                    shots[seat] > room(bar, seat)
                    or not accepted and self.chooses_to_leave(seat, shots[seat], winner)
                )
                alcohol = take_winnings(bar, winner, shots[seat])
                if declined:
                    bar.carried += shots[seat]
                    bar.carried_alcohol += alcohol
                    leave(bar, seat, FORCED_OUT, &record.stack, &record.alcohol_held)
                else:
                    bar.records[seat].assigned_shots += shots[seat]
                    bar.records[seat].alcohol_drunk += alcohol
                if self.offers is not None:
                    with gil:
                        self.offers.append((winner, seat, shots[seat], not declined))
            if seat == winner:
                break
        return 0
