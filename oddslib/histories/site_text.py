"""The hand history text that PokerStars began, and that GGPoker writes a dialect of.

Names may hold any words and marks, so a line is matched against the names in its hand's list of
seats. The money is added up from the text alone, for the engine to check afterwards.
"""

import re
from functools import lru_cache
from typing import ClassVar

from oddslib.cards.notation import Cards, check_disjoint
from oddslib.engine.rules import Stakes
from oddslib.errors import InputError, quoted
from oddslib.histories.record import (
    BOARD,
    CALL,
    FOLD,
    RAISE,
    UNCAPPED,
    CancelledError,
    Payments,
    Record,
    Step,
    stakes_name,
)
from oddslib.histories.site_headers import FractionError, read_cards, read_chips, read_header
from oddslib.histories.site_seating import Seating, SeatLine

_SEAT = re.compile(r"Seat (\d\d?): (.+) \(([^\s()]+) in chips(?:, [^()]*)?\)")
_BUTTON = re.compile(r"Seat #(\d\d?) is the button")
_BET = re.compile(
    r"(calls|bets|raises(?: \S+)? to) (\S+)(?: and is all-in| and has (reached) the \S+ cap)?"
)
_POST = re.compile(
    r"(?:posts (?:the )?)?(small blind|big blind|small & big blinds|missed blind|ante|straddle) "
    r"(\S+)(?: and is all-in)?"
)
_CARDS = re.compile(r"\[([^\[\]]*)\]")
_STREET = re.compile(r"\*\*\* (?:(FIRST|SECOND|THIRD) )?(FLOP|TURN|RIVER) \*\*\*")
_RUNS = {None: 0, "FIRST": 0, "SECOND": 1, "THIRD": 2}
_BOARD_BEFORE = {"FLOP": 0, "TURN": 3, "RIVER": 4}
_COLLECTED = re.compile(r"(.+) collected (\S+) from (?:main |side )?pot(?:-\d+)?")
_UNCALLED = re.compile(r"Uncalled bet \((\S+)\) returned to (.+)")
_POT = re.compile(r"(?:Main|Side) pot(?:-\d+)? (\S+?)\.?(?: |$)")
_REVEALED = re.compile(r"(?:showed|mucked) \[([^\[\]]*)\]")
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=8192)
def _bet(text: str, scale: int) -> tuple[int, int, bool] | None:
    """The verb, the amount and whether it reaches a cap, if this is a betting action."""
    if text in ("folds", "checks"):
        return FOLD if text == "folds" else CALL, 0, False
    if match := _BET.fullmatch(text):
        return CALL if match[1] == "calls" else RAISE, read_chips(match[2], scale), bool(match[3])
    return None


class SiteHand:
    """Reads one hand. A site's subclass reads the lines that only that site writes."""

    site: ClassVar[str]
    # What stands before the number of a hand.
    headings: ClassVar[tuple[str, ...]]

    @classmethod
    def read(cls, text: str, first_line: int) -> Record:
        try:
            return cls(text, first_line, whole_chips=True).record()
        except FractionError:
            return cls(text, first_line, whole_chips=False).record()

    def __init__(self, text: str, first_line: int, whole_chips: bool) -> None:
        self.text, self.first_line = text, first_line
        self.header, self.time = read_header(text.partition("\n")[0].partition(":")[2])
        self.scale = 1 if whole_chips and not self.header.is_money else 100
        body, has_summary, self.summary = text.partition("*** SUMMARY ***\n")
        if "Hand cancelled" in body and re.search(r"^\s*Hand cancelled\s*$", body, re.MULTILINE):
            raise CancelledError("The site cancelled the hand.")
        if not has_summary:
            raise InputError("the text stops before the hand's summary. Export the hand again.")
        self.lines = body.split("\n")
        self.seating, self.first_action = self._read_seats()
        self.seat_of = self.seating.seat_of
        count = len(self.seat_of)
        self.payments = Payments([0] * count, [0] * count, [0] * count, [0] * count)
        self.bets = [0] * count
        self.steps: list[Step] = []
        self.holes: list[Cards] = [()] * count
        self.boards: list[Cards] = [()]
        self.dealt = self.mucked = self.added = self.number = 0
        self.cap = self.chips(self.header.cap) if self.header.cap else None

    def chips(self, text: str) -> int:
        return read_chips(text, self.scale)

    def own_action(self, seat: int, text: str) -> bool:
        """Read what follows a player's name and a colon, and say whether it was understood."""
        return False

    def own_line(self, line: str) -> bool:
        """Read any other line before the summary, and say whether it was understood."""
        return False

    def own_result(self, seat: int, text: str) -> None:
        """Read what follows a player's name in the summary, if it has cards."""

    def _read_seats(self) -> tuple[Seating, int]:
        seats: list[SeatLine] = []
        button, after = None, 1
        for index, line in enumerate(self.lines):
            if match := _SEAT.match(line):
                number, name, stack = match.groups()
                seats.append((int(number), name.strip(), read_chips(stack, self.scale)))
                after = index + 1
            elif seats and line:
                break
            elif match := _BUTTON.search(line):
                button = int(match[1])
        return Seating(seats, button), after

    def record(self) -> Record:
        self._read_body()
        self._read_summary()
        return self._finished()

    def _read_body(self) -> None:
        seat_of, scale = self.seat_of, self.scale
        lines = self.lines[self.first_action :]
        try:
            for number, line in enumerate(lines, self.first_line + self.first_action):
                self.number = number
                name, _, action = line.rpartition(": ")
                seat = seat_of.get(name)
                if seat is not None and (bet := _bet(action, scale)):
                    self.bet(seat, line, *bet)
                # Chat, which ends with a quote, may look like anything.
                elif line and line[-1] != '"':
                    self._read_other(line, seat, action)
        except InputError as error:
            raise type(error)(f"line {self.number} {quoted(line)}: {error}") from None

    def bet(self, seat: int, line: str, verb: int, amount: int, capped: bool = False) -> None:
        if amount:
            added = amount - self.bets[seat] if verb == RAISE else amount
            self.bets[seat] += added
            self.payments.put_in[seat] += added
            if capped:
                self.cap = self.payments.put_in[seat]
        self.steps.append((verb, seat, amount, self.number, line))

    def _read_other(self, line: str, seat: int | None, action: str) -> None:
        if seat is not None and self._read_action(seat, line, action):
            return
        if line.startswith("Dealt to "):
            name, _, cards = line[9:].rpartition(" [")
            if name in self.seat_of and line[9:] not in self.seat_of:
                self._reveal(self.seat_of[name], cards)
                self.dealt |= 1 << self.seat_of[name]
                return
            if line[9:] in self.seat_of:
                return
        if line[0] == "*" and (match := _STREET.match(line)):
            self._deal(_RUNS[match[1]], _BOARD_BEFORE[match[2]], line)
        elif line.startswith("Uncalled") and (match := _UNCALLED.fullmatch(line)):
            self.payments.put_in[self.named(match[2])] -= self.chips(match[1])
            self.payments.returns_stated = True
        elif " collected " in line and (match := _COLLECTED.fullmatch(line)):
            self.payments.collected[self.named(match[1])] += self.chips(match[2])
        elif not self.own_line(line) and seat is not None and _DIGIT.search(action):
            self._note_unknown(line)

    def _note_unknown(self, line: str) -> None:
        # The line may only be about someone whose name starts with another's and a colon.
        if not any(line.startswith(f"{name} ") for name in self.seat_of if ": " in name):
            self.payments.unknown_line = f"line {self.number} {quoted(line)}"

    def _read_action(self, seat: int, line: str, action: str) -> bool:
        if match := _POST.fullmatch(action):
            kind, amount = match[1], self.chips(match[2])
            self.payments.put_in[seat] += self.seating.post(seat, kind, amount, self._sizes()[0])
            self.bets[seat] = self.seating.blinds[seat]
        elif action.startswith(("shows [", "folds [", "mucks [")):
            self._reveal(seat, action[7:].partition("]")[0])
            if action[0] == "f":
                self.bet(seat, line, FOLD, 0)
            self.mucked |= (action[0] == "m") << seat
        elif action == "mucks hand":
            self.mucked |= 1 << seat
        else:
            return self.own_action(seat, action)
        return True

    def named(self, name: str) -> int:
        seat = self.seat_of.get(name.strip())
        if seat is None:
            raise InputError(f"{quoted(name)} has no seat.")
        return seat

    def _reveal(self, seat: int, text: str) -> None:
        cards, held = read_cards(text), self.holes[seat]
        self.holes[seat] = tuple(dict.fromkeys(held + cards)) if held else cards
        if len(self.holes[seat]) > 2:
            raise InputError(f"{quoted(self.seating.names[seat])} has more than two cards.")

    def _deal(self, run: int, before: int, line: str) -> None:
        groups = _CARDS.findall(line)
        # A later run shares the first one's cards up to the street at which it starts.
        if run == len(self.boards):
            self.boards.append(self.boards[0][:before])
        cards = read_cards(groups[-1]) if groups else ()
        new = cards[-1:] if before and len(cards) == before + 1 else cards
        if run >= len(self.boards) or len(self.boards[run]) != before:
            raise InputError("The streets are out of order.")
        if len(new) != (1 if before else 3):
            raise InputError("The flop has three cards, and the turn and the river one each.")
        self.boards[run] += new
        self.bets = [0] * len(self.bets)
        if not run:
            self.steps.append((BOARD, 0, len(new), self.number, line))

    def _read_summary(self) -> None:
        total, _, rest = self.summary.lstrip().partition("\n")
        if not total.startswith("Total pot "):
            raise InputError("the summary gives no total pot. Export the hand again.")
        payments = self.payments
        payments.total_pot, payments.pots, payments.fees = _totals(total, self.scale)
        if "\n*** " in rest:
            raise InputError("the summary runs into a hand that has lost its first line.")
        for line in rest.split("\n") if "ed [" in rest else ():
            if line.startswith("Seat ") and "ed [" in line:
                number, _, result = line[5:].partition(": ")
                seat = self.seating.seat_numbered(number)
                if seat is not None and result.startswith(name := self.seating.names[seat]):
                    if match := _REVEALED.search(result, len(name)):
                        self._reveal(seat, match[1])
                    self.own_result(seat, result[len(name) :])

    def _sizes(self) -> tuple[int, int]:
        """The big blind, and fixed limit's late bet."""
        small, big = self.chips(self.header.small), self.chips(self.header.big)
        # Fixed limit is named by its bets, except where the posts show that these are its blinds.
        if self.header.limit == "fixed" and not self.seating.has_blinds(small, big):
            return small, big
        return big, 2 * big

    def _finished(self) -> Record:
        seating, payments, limit = self.seating, self.payments, self.header.limit
        big_blind, late_bet = self._sizes()
        if not big_blind * late_bet:
            raise InputError("the stakes must be above 0.")
        self._check_cards()
        order = seating.dealt_in(self.steps, payments)
        place = {seat: at for at, seat in enumerate(order)}
        steps, holes, dealt, mucked = self.steps, self.holes, self.dealt, self.mucked
        if order != list(range(len(holes))):
            steps = [(verb, place.get(seat, 0), a, n, line) for verb, seat, a, n, line in steps]
            holes = [holes[seat] for seat in order]
            dealt, mucked = (
                sum((mask >> seat & 1) << at for seat, at in place.items())
                for mask in (dealt, mucked)
            )
            for name in ("put_in", "collected", "forfeited", "side_payments"):
                setattr(payments, name, [getattr(payments, name)[seat] for seat in order])
            seating.keep(order)
        stakes = Stakes(limit, big_blind, late_bet, UNCAPPED, False)
        setup, big_blind_seat = seating.setup(stakes, steps)
        named = (big_blind, late_bet)
        if limit != "fixed":
            named = (self.chips(self.header.small), big_blind)
        return Record(
            setup,
            self.scale,
            seating.names,
            seating.stacks,
            steps,
            holes,
            self.boards,
            big_blind,
            big_blind_seat,
            stakes_name("holdem", limit, *named, self.scale),
            self.header.currency,
            self.site,
            self.time,
            # A converter may deal every hand face up, and then nobody is the hero.
            hero=dealt.bit_length() - 1 if dealt.bit_count() == 1 else None,
            known_from_deal=dealt,
            mucked=mucked,
            added=self.added,
            cap=self.cap,
            payments=payments,
        )

    def _check_cards(self) -> None:
        first, *others = self.boards
        groups = [*self.holes, first]
        for board in others:
            if len(board) != len(first):
                raise InputError("a board that was run again is not whole.")
            shared = next((size for size in (4, 3) if board[:size] == first[:size]), 0)
            groups.append(board[shared:])
        cards = sum(groups, ())
        if len(set(cards)) < len(cards):
            names = [f"the hand of {quoted(name)}" for name in self.seating.names]
            names += ["the board", "the second board", "the third board"]
            check_disjoint(dict(zip(names, groups, strict=False)))
            raise InputError("the board has a card twice.")


@lru_cache(maxsize=4096)
def _totals(line: str, scale: int) -> tuple[int, list[int], int | None]:
    """The whole pot, each pot after fees, and the fees, from a summary's first line."""
    pots, *fees = line.split("|")
    amounts = [fee.strip().rpartition(" ")[2] for fee in fees]
    return (
        read_chips(pots[10:].strip().partition(" ")[0], scale),
        [read_chips(pot, scale) for pot in _POT.findall(pots)],
        sum(read_chips(amount, scale) for amount in amounts) if fees else None,
    )
