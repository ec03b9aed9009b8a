"""The reader for GGPoker's text."""

import re

from oddslib.engine.amounts import MAX_CHIPS
from oddslib.histories.site_text import SiteHand

_PAYS = re.compile(r"(.+): (?:Pays Cashout Risk|pay premium of all-in insurance) \((\S+)\)")
_RECEIVES = re.compile(
    r"(.+): (?:Receives Cashout|get \w+ compensation of all-in insurance) \((\S+)\)"
)
_CASH_DROP = re.compile(r"Cash Drop to Pot ?: total (\S+)")


class GGPokerHand(SiteHand):
    site = "GGPoker"
    headings = ("Poker Hand",)

    def __init__(self, text: str, first_line: int) -> None:
        if "&" in text:
            # This is a bet on the river that gives up if it is called.
            text = text.replace(": Bet & Muck folds", ": folds").replace(": Bet & Muck ", ": bets ")
        super().__init__(text, first_line)
        # In Rush & Cash an opponent's alias lasts for a few hands at most.
        self.record.anonymous = text.startswith("Poker Hand #RC")

    def own_line(self, line: str) -> bool:
        if match := _PAYS.fullmatch(line):
            self.pay_on_the_side(match[1], -self.chips(match[2]))
        elif match := _RECEIVES.fullmatch(line):
            self.pay_on_the_side(match[1], self.chips(match[2]))
        elif match := _CASH_DROP.fullmatch(line):
            self.record.added = min(self.record.added + self.chips(match[1]), MAX_CHIPS)
        # Taking insurance moves no money until its premium or its compensation is paid.
        return bool(match) or ": get an all-in insurance" in line
