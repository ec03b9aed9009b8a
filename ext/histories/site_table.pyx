"""Who was dealt into a hand of a site's text, with the forced bets as the engine takes them."""
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcmp

from oddslib._ext.cards.evaluator cimport MAX_SEATS
from oddslib._ext.histories.scanning cimport text_of
from oddslib._ext.histories.site_lines cimport MAX_LISTED, Player, SiteLines, Step

from oddslib.errors import InputError, counted, quoted

cdef int64_t MOST_CHIPS = 10**12


@cython.final
cdef class SiteTable(SiteLines):
    """Reads a hand's text, given the two stakes in its heading in hundredths.

    Amounts are in chips, of which `scale` make one unit of money. Lists go from the button's left,
    without the players who sat out, and sets of seats are bit masks. Raises InputError.
    """

    cdef int order[MAX_LISTED]
    cdef int seat_of[MAX_LISTED]
    cdef int seats
    cdef int64_t chip

    cdef readonly int scale, big_blind_seat, first_to_act
    cdef readonly int64_t min_bet, small_blind
    cdef readonly unsigned known_from_deal, mucked
    cdef readonly bint has_a_card_twice
    cdef readonly list names, stacks, antes, blinds, dead_blinds, holes, runouts, actions
    cdef readonly list put_in, collected

    def __cinit__(
        self,
        str text not None,
        int first_line,
        bint is_fixed_limit,
        int64_t small,
        int64_t big,
        bint is_money,
    ):
        if not (0 <= small <= 100 * MOST_CHIPS and 0 <= big <= 100 * MOST_CHIPS):
            raise ValueError("a stake is out of range")
        self.is_fixed_limit, self.small_stake, self.big_stake = is_fixed_limit, small, big
        self.has_fraction, self.largest = small % 100 or big % 100, max(small, big)
        self.read(text, first_line)
        self.chip = 1 if is_money or self.has_fraction else 100
        self.scale, self.min_bet = 100 // self.chip, self.big_blind() // self.chip
        self.small_blind = self.whole_blind(self.small) // self.chip
        if self.largest // self.chip > MOST_CHIPS:
            raise InputError(f"an amount is over the limit of {MOST_CHIPS:,} chips.")
        if not self.min_bet:
            raise InputError("the stakes must be above 0.")
        self.deal_in()
        self.place_blinds()
        self.list_seats()
        self.list_play()

    cdef void deal_in(self) except *:
        cdef const Player* player
        cdef int[MAX_LISTED] playing
        cdef int at, first = 0, small = -1, seats = 0
        for at in range(self.listed):
            player, self.seat_of[at] = &self.players[at], -1
            if player.acted or player.blind or player.put_in or player.collected:
                if not player.stack:
                    raise InputError(f"{quoted(text_of(player.name))} plays with no chips.")
                small = seats if at == self.small else small
                playing[seats] = at
                seats += 1
        if not 2 <= seats <= MAX_SEATS:
            raise InputError(f"the hand has {counted(seats, 'player')}, and needs 2 to 10.")
        cdef bint has_button = self.players[playing[seats - 1]].number == self.button
        if small >= 0 and not has_button:
            # The small blind shows where the button counts as being.
            first = small + (seats == 2)
        for at in range(seats):
            self.order[at] = playing[(first + at) % seats]
            self.seat_of[self.order[at]] = at
        self.seats = seats

    cdef void place_blinds(self) noexcept:
        cdef int big = self.seat_of[self.big] if self.big >= 0 else -1
        cdef int small = self.seat_of[self.small] if self.small >= 0 else -1
        if big < 0:
            big = (small + 1) % self.seats if small >= 0 else self.seats > 2
        cdef Player* player = &self.players[self.order[big]]
        if player.ante + player.blind >= player.stack:
            # A big blind that is short, or that the ante took, does not lower the price to call.
            player.blind = max(player.blind, self.min_bet * self.chip)
        self.big_blind_seat, self.first_to_act = big, (big + 1) % self.seats
        if self.straddled and self.step_count and self.steps[0].player >= 0:
            # Sites differ on who acts after a straddle.
            self.first_to_act = self.seat_of[self.steps[0].player]

    cdef void list_seats(self) except *:
        cdef const Player* player
        cdef int seat, i
        self.names, self.stacks, self.holes, self.put_in, self.collected = [], [], [], [], []
        self.antes, self.blinds, self.dead_blinds = [], [], []
        for seat in range(self.seats):
            player = &self.players[self.order[seat]]
            self.names.append(text_of(player.name))
            self.stacks.append(player.stack // self.chip)
            self.antes.append(min(player.ante // self.chip, MOST_CHIPS))
            self.blinds.append(min(player.blind // self.chip, MOST_CHIPS))
            self.dead_blinds.append(min(player.dead_blind // self.chip, MOST_CHIPS))
            self.put_in.append(player.put_in // self.chip)
            self.collected.append(player.collected // self.chip)
            self.holes.append(tuple([player.cards[i] for i in range(player.card_count)]))
            self.known_from_deal |= (player.dealt_face_up and player.card_count == 2) << seat
            self.mucked |= player.mucked << seat

    cdef void list_play(self) except *:
        cdef const Step* step
        cdef const Player* player
        cdef unsigned long long seen = 0, card
        cdef int i, run, shared, seat
        self.actions, self.runouts = [], []
        for i in range(self.step_count):
            step = &self.steps[i]
            seat = self.seat_of[step.player] if step.player >= 0 else 0
            size = step.amount // self.chip if step.player >= 0 else step.amount
            self.actions.append((step.verb, seat, size, step.line_number, text_of(step.line)))
        for seat in range(self.seats):
            player = &self.players[self.order[seat]]
            for i in range(player.card_count):
                card = 1ULL << player.cards[i]
                self.has_a_card_twice |= seen & card != 0
                seen |= card
        for run in range(self.runs):
            if self.board_sizes[run] != self.board_sizes[0]:
                raise InputError("a board that was run again is not whole.")
            shared = min(4, self.board_sizes[run]) if run else 0
            while shared and memcmp(self.boards[run], self.boards[0], shared):
                shared = 3 if shared == 4 else 0
            for i in range(shared, self.board_sizes[run]):
                card = 1ULL << self.boards[run][i]
                self.has_a_card_twice |= seen & card != 0
                seen |= card
            self.runouts.append(tuple([self.boards[run][i] for i in range(self.board_sizes[run])]))

    @property
    def totals(self):
        """Whether uncalled bets are stated, the whole pot, the fees or None, and each pot."""
        fees = self.fees // self.chip if self.fees >= 0 else None
        pots = [self.pots[i] // self.chip for i in range(self.pot_count)]
        return self.returns_stated, self.total_pot // self.chip, fees, pots

    @property
    def cap_reached(self):
        """What a player had put in on reaching the table's cap, or None."""
        return self.cap // self.chip if self.cap > 0 else None
