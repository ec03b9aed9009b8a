"""The record of a hand in a site's text: who was dealt in, and the forced bets for the engine."""
cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcmp

from oddslib._ext.cards.evaluator cimport MAX_SEATS, lowest_bit, popcount
from oddslib._ext.cards.subsets cimport bits_of
from oddslib._ext.histories.scanning cimport text_of
from oddslib._ext.histories.site_lines cimport MAX_LISTED, Player, SiteLines, Step

from oddslib.errors import InputError, counted, quoted
from oddslib.histories.record import (
    Payments, Record, refuse_cards, site_setup, stakes_name, uncapped
)

cdef int64_t MOST_CHIPS = 10**12


@cython.final
cdef class SiteTable(SiteLines):
    """Reads a hand's text, given its `site_headers.Header`. Raises InputError."""

    # From the button's left, without those who sat out.
    cdef Player seated[MAX_SEATS]
    cdef int seat_of[MAX_LISTED]
    cdef int seats, big_blind_seat, first_to_act
    cdef int64_t chip  # in hundredths
    cdef readonly object record, payments

    def __cinit__(self, str text not None, int first_line, header):
        cdef int64_t small, big
        limit, small, big, cap, currency, is_money = header
        if not (0 <= small <= 100 * MOST_CHIPS and 0 <= big <= 100 * MOST_CHIPS):
            raise ValueError("a stake is out of range")
        self.is_fixed_limit, self.small_stake, self.big_stake = limit == "fixed", small, big
        self.has_fraction, self.largest = small % 100 or big % 100, max(small, big)
        self.read(text, first_line)
        self.chip = 1 if is_money or self.has_fraction else 100
        if self.largest // self.chip > MOST_CHIPS:
            raise InputError(f"an amount is over the limit of {MOST_CHIPS:,} chips.")
        if not self.big_blind():
            raise InputError("the stakes must be above 0.")
        self.deal_in()
        self.place_blinds()
        self.write_record(limit, self.cap if self.cap > 0 else cap, currency)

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
            self.seated[at] = self.players[playing[(first + at) % seats]]
            self.seat_of[playing[(first + at) % seats]] = at
        self.seats = seats

    cdef void place_blinds(self) noexcept:
        cdef int big = self.seat_of[self.big] if self.big >= 0 else -1
        cdef int small = self.seat_of[self.small] if self.small >= 0 else -1
        if big < 0:
            big = (small + 1) % self.seats if small >= 0 else self.seats > 2
        cdef Player* player = &self.seated[big]
        if player.ante + player.blind >= player.stack:
            # A big blind that is short, or that the ante took, does not lower the price to call.
            player.blind = max(player.blind, self.big_blind())
        self.big_blind_seat, self.first_to_act = big, (big + 1) % self.seats
        if self.straddled and self.step_count and self.steps[0].player >= 0:
            # Sites differ on who acts after a straddle.
            self.first_to_act = self.seat_of[self.steps[0].player]

    cdef void write_record(self, limit, int64_t cap, currency) except *:
        cdef int64_t chip = self.chip, blind = self.big_blind() // chip
        cdef int64_t small = self.small_stake // chip, big = self.big_stake // chip
        cdef int seats = self.seats, seat, run, i
        cdef unsigned dealt = 0, mucked = 0
        cdef Player each
        # GGPoker's heading may be a level ahead of the posts, and a converter's may lack a blind.
        if self.is_fixed_limit:
            small, big = blind, big if small == blind else 2 * blind
        elif big != blind or not small:
            small, big = self.whole_blind(self.small) // chip or blind // 2, blind
        names = [text_of(each.name) for each in self.seated[:seats]]
        holes = [tuple(each.cards[: each.card_count]) for each in self.seated[:seats]]
        boards = [tuple(self.boards[run][: self.board_sizes[run]]) for run in range(self.runs)]
        if self.has_a_card_twice():
            refuse_cards(names, holes, boards)
        for seat in range(seats):
            dealt |= (self.seated[seat].dealt_face_up and self.seated[seat].card_count == 2) << seat
            mucked |= self.seated[seat].mucked << seat
        self.payments = Payments(
            [each.put_in // chip for each in self.seated[:seats]],
            [each.collected // chip for each in self.seated[:seats]],
            self.returns_stated,
            self.total_pot // chip,
            self.fees // chip if self.fees >= 0 else None,
            [self.pots[i] // chip for i in range(self.pot_count)],
        )
        setup = site_setup(
            uncapped(limit, blind, big or blind),
            [min(each.ante // chip, MOST_CHIPS) for each in self.seated[:seats]],
            [min(each.blind // chip, MOST_CHIPS) for each in self.seated[:seats]],
            [min(each.dead_blind // chip, MOST_CHIPS) for each in self.seated[:seats]],
            self.first_to_act,
        )
        self.record = record = Record(
            setup,
            100 // chip,
            names,
            [each.stack // chip for each in self.seated[:seats]],
            [self.step_of(&self.steps[i]) for i in range(self.step_count)],
            holes,
            boards,
            blind,
            self.big_blind_seat,
            stakes_name("holdem", limit, small, big, 100 // chip),
            currency,
        )
        # A converter may deal every hand face up, and then nobody is the hero.
        record.hero = lowest_bit(dealt) if popcount(dealt) == 1 else None
        record.known_from_deal, record.mucked = dealt, mucked
        record.cap, record.payments = cap // chip or None, self.payments

    cdef tuple step_of(self, const Step* step):
        seat = self.seat_of[step.player] if step.player >= 0 else 0
        size = step.amount // self.chip if step.player >= 0 else step.amount
        return step.verb, seat, size, step.line_number, text_of(step.line)

    cdef bint has_a_card_twice(self) except -1:
        cdef uint64_t seen = 0
        cdef int seat, run, shared, count = 0, size = self.board_sizes[0]
        for seat in range(self.seats):
            seen |= bits_of(self.seated[seat].cards, self.seated[seat].card_count)
            count += self.seated[seat].card_count
        for run in range(self.runs):
            if self.board_sizes[run] != size:
                raise InputError("a board that was run again is not whole.")
            # A later run starts at the first street that differs.
            shared = min(4, size) if run else 0
            while shared and memcmp(self.boards[run], self.boards[0], shared):
                shared = 3 if shared == 4 else 0
            seen |= bits_of(self.boards[run] + shared, size - shared)
            count += size - shared
        return popcount(seen) < count
