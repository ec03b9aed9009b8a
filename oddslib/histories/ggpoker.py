"""The reader for GGPoker's text."""

import re

from oddslib.histories.record import FOLD, RAISE, Record
from oddslib.histories.site_text import SiteHand

_PAYS = re.compile(r"(?:Pays Cashout Risk|pay premium of all-in insurance) \((\S+)\)")
_RECEIVES = re.compile(r"(?:Receives Cashout|get \w+ compensation of all-in insurance) \((\S+)\)")
_BET_AND_MUCK = re.compile(r"Bet & Muck (\S+)(?: and is all-in)?")
_CASH_DROP = re.compile(r"Cash Drop to Pot ?: total (\S+)")


class GGPokerHand(SiteHand):
    site = "GGPoker"
    headings = ("Poker Hand",)

    def record(self) -> Record:
        record = super().record()
        # In Rush & Cash an opponent's alias lasts for a few hands at most.
        record.anonymous = self.text.startswith("Poker Hand #RC")
        return record

    def own_action(self, seat: int, text: str) -> bool:
        if match := _PAYS.fullmatch(text):
            self.payments.side_payments[seat] -= self.chips(match[1])
        elif match := _RECEIVES.fullmatch(text):
            self.payments.side_payments[seat] += self.chips(match[1])
        elif match := _BET_AND_MUCK.fullmatch(text):
            bet = (FOLD, 0) if match[1] == "folds" else (RAISE, self.chips(match[1]))
            self.bet(seat, text, *bet)
        # Taking insurance moves no money until its premium or its compensation is paid.
        return bool(match) or text.startswith("get an all-in insurance")

    def own_line(self, line: str) -> bool:
        if match := _CASH_DROP.fullmatch(line):
            self.added += self.chips(match[1])
        return bool(match)
