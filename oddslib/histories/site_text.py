"""A hand in the text that PokerStars began, and that GGPoker writes a dialect of.

The lines that both sites write are read natively. A site's subclass reads its own.
"""

import re
from typing import ClassVar

from oddslib._ext.histories.scanning import hundredths
from oddslib._ext.histories.site_table import SiteTable
from oddslib.engine.rules import Setup, Stakes
from oddslib.errors import InputError, quoted
from oddslib.histories.record import (
    UNCAPPED,
    CancelledError,
    Payments,
    Record,
    refuse_cards,
    stakes_name,
    whole_chips,
)
from oddslib.histories.site_headers import read_header

_CANCELLED = re.compile(r"^\s*Hand cancelled\s*$", re.MULTILINE)
_DIGIT = re.compile(r"\d")


class SiteHand:
    site: ClassVar[str]
    # What may stand before the number of a hand.
    headings: ClassVar[tuple[str, ...]]

    @classmethod
    def read(cls, text: str, first_line: int) -> Record:
        return cls(text, first_line).record

    def __init__(self, text: str, first_line: int) -> None:
        header, time = read_header(text[text.find(":") + 1 : text.find("\n")])
        limit, small, big, cap, currency, is_money = header
        if "Hand cancelled" in text and _CANCELLED.search(text):
            raise CancelledError("The site cancelled the hand.")
        table = SiteTable(text, first_line, limit == "fixed", small, big, is_money)
        if table.has_a_card_twice:
            refuse_cards(table.names, table.holes, table.runouts)
        antes = table.antes
        big_blind = table.min_bet
        scale = table.scale
        dealt = table.known_from_deal
        small, big = small * scale // 100, big * scale // 100
        # GGPoker's heading may be a level ahead of the posts, and a converter's may lack a blind.
        if limit == "fixed":
            small, big = big_blind, big if small == big_blind else 2 * big_blind
        elif big != big_blind or not small:
            small, big = table.small_blind or big_blind // 2, big_blind
        setup = Setup(
            Stakes(limit, big_blind, big or big_blind, UNCAPPED, False),
            "holdem",
            antes,
            table.blinds,
            # An ante that one player pays for the table goes to the main pot whole.
            antes.count(0) == len(antes) - 1,
            False,
            table.dead_blinds,
            table.first_to_act,
        )
        self.payments = Payments(table.put_in, table.collected, *table.totals)
        self.record = Record(
            setup,
            scale,
            table.names,
            table.stacks,
            table.actions,
            table.holes,
            table.runouts,
            big_blind,
            table.big_blind_seat,
            stakes_name("holdem", limit, small, big, scale),
            currency,
            self.site,
            time,
            # A converter may deal every hand face up, and then nobody is the hero.
            hero=dealt.bit_length() - 1 if dealt.bit_count() == 1 else None,
            known_from_deal=dealt,
            mucked=table.mucked,
            cap=table.cap_reached or cap * scale // 100 or None,
            payments=self.payments,
        )
        for number, line in table.unread:
            try:
                if not self.own_line(line) and self._is_an_action(line):
                    self.payments.unknown_line = f"line {number} {quoted(line)}"
            except InputError as error:
                raise InputError(f"line {number} {quoted(line)}: {error}") from None
        for name, result in table.shown:
            self.own_result(name, result)

    def own_line(self, line: str) -> bool:
        """Read a line of the play that has a digit, and say whether it was understood."""
        return False

    def own_result(self, name: str, text: str) -> None:
        """Read what follows a player's name in the summary, if it has cards."""

    def chips(self, text: str) -> int:
        return whole_chips(hundredths(text), self.record.scale)

    def seat(self, name: str) -> int:
        if name not in self.record.players:
            raise InputError(f"{quoted(name)} is not in the hand.")
        return self.record.players.index(name)

    def pay_on_the_side(self, name: str, chips: int) -> None:
        paid = self.payments.side_payments
        paid[self.seat(name)] = paid.get(self.seat(name), 0) + chips

    def _is_an_action(self, line: str) -> bool:
        """Whether it has a player's name, a colon and an amount. Other lines move no chips."""
        name, _, action = line.rpartition(": ")
        players = self.record.players
        if name not in players or not _DIGIT.search(action):
            return False
        return not any(line.startswith(f"{other} ") for other in players if ": " in other)
