"""Who was dealt into a hand of a site's text, in what order, and with what forced bets."""

from collections.abc import Sequence
from typing import TypeAlias

from oddslib.engine.games import GAMES
from oddslib.engine.rules import Setup, Stakes
from oddslib.errors import InputError, counted, quoted
from oddslib.histories.record import BOARD, Payments, Step

# The site's number for a seat, the player's name, and the stack.
SeatLine: TypeAlias = tuple[int, str, int]


class Seating:
    """The listed players, numbered from the button's left. The button's seat may be empty."""

    def __init__(self, seats: list[SeatLine], button: int | None) -> None:
        if not seats:
            raise InputError("the hand lists no seats.")
        seats.sort()
        before = sum([number <= (button or 0) for number, _, _ in seats])
        self.numbers, self.names, self.stacks = zip(*seats[before:], *seats[:before], strict=True)
        self.button = button
        self.seat_of = {name: seat for seat, name in enumerate(self.names)}
        if len(self.seat_of) < len(seats):
            raise InputError("two seats have the same name.")
        self.antes, self.blinds, self.dead_blinds = ([0] * len(seats) for _ in range(3))
        # The seats of the table's own two blinds, as against the posts of those who join.
        self.small: int | None = None
        self.big: int | None = None
        self.straddled = False

    def seat_numbered(self, text: str) -> int | None:
        number = int(text) if text.isascii() and text.isdigit() and len(text) < 3 else None
        return self.numbers.index(number) if number in self.numbers else None

    def has_blinds(self, small: int, big: int) -> bool:
        return (self.big is not None and self.blinds[self.big] == big) or (
            self.small is not None and self.blinds[self.small] == small
        )

    def post(self, seat: int, kind: str, amount: int, big_blind: int) -> int:
        """Take a forced bet, and return what it adds to the pot."""
        if kind == "ante":
            self.antes[seat] += amount
        elif kind == "big blind":
            self.blinds[seat] += amount
            self.big = seat if self.big is None else self.big
        elif kind == "small blind" and self._is_table_small_blind(seat):
            self.blinds[seat] += amount
            self.small = seat
        elif kind == "straddle":
            # The amount is the player's total, whatever they have posted already.
            amount -= self.blinds[seat]
            self.blinds[seat] += amount
            self.straddled = True
        else:
            live = min(amount, big_blind) if kind == "small & big blinds" else 0
            self.blinds[seat] += live
            self.dead_blinds[seat] += amount - live
        return amount

    def _is_table_small_blind(self, seat: int) -> bool:
        """A small blind that is posted after the table's own is a missed one, and is dead."""
        in_place = self.big is None or seat < self.big or len(self.names) == 2
        return self.small is None and in_place

    def dealt_in(self, steps: Sequence[Step], payments: Payments) -> list[int]:
        """The seats that took part, from the button's left. The others sat out."""
        seats, acted = len(self.names), {step[1] for step in steps if step[0] != BOARD}
        order = [
            seat
            for seat in range(seats)
            if seat in acted or self.blinds[seat] or payments.put_in[seat]
            or payments.collected[seat] or payments.side_payments[seat]
        ]  # fmt: skip
        if not 2 <= len(order) <= GAMES["holdem"].most_seats:
            raise InputError(f"the hand has {counted(len(order), 'player')}, and needs 2 to 10.")
        for seat in order:
            if not self.stacks[seat]:
                raise InputError(f"{quoted(self.names[seat])} plays with no chips.")
        heads_up, has_button = len(order) == 2, self.button == self.numbers[order[-1]]
        if self.small in order and (self.button is None or (heads_up and not has_button)):
            # The small blind shows where the button counts as being.
            first = order.index(self.small) + heads_up
            return order[first:] + order[:first]
        return order

    def keep(self, order: list[int]) -> None:
        """Number these seats from 0, and forget the others."""
        for name in ("names", "stacks", "antes", "blinds", "dead_blinds"):
            setattr(self, name, [getattr(self, name)[seat] for seat in order])
        self.small, self.big = (
            order.index(seat) if seat in order else None for seat in (self.small, self.big)
        )

    def setup(self, stakes: Stakes, steps: Sequence[Step]) -> tuple[Setup, int]:
        """The forced bets as the engine takes them, and the seat of the big blind."""
        seats, big = len(self.names), self.big
        if big is None:
            big = int(seats > 2) if self.small is None else (self.small + 1) % seats
        if self.antes[big] + self.blinds[big] >= self.stacks[big]:
            # A big blind that is short, or that the ante took, does not lower the price to call.
            self.blinds[big] = max(self.blinds[big], stakes.min_bet)
        first = (big + 1) % seats
        if self.straddled and steps and steps[0][0] != BOARD:
            # Sites differ on who acts after a straddle.
            first = steps[0][1]
        # An ante that one player pays for the table goes to the main pot whole.
        one_ante = self.antes.count(0) == seats - 1
        setup = Setup(
            stakes, "holdem", self.antes, self.blinds, one_ante, False, self.dead_blinds, first
        )
        return setup, big
