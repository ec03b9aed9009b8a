"""The reader for PokerStars' text."""

import re

from oddslib.histories.site_text import SiteHand

_CASH_OUT = re.compile(r"(.+) cashed out the hand for (\S+)(?: \| Cash Out Fee \S+)?")
_WON = re.compile(r"won \((\S+)\)")


class PokerStarsHand(SiteHand):
    site = "PokerStars"
    headings = tuple(
        f"PokerStars {kind}"
        for kind in ("Hand", "Game", "Zoom Hand", "Home Game", "Home Game Hand")
    )

    def own_line(self, line: str) -> bool:
        if match := _CASH_OUT.fullmatch(line):
            # The fee has already been taken from the amount.
            self.pay_on_the_side(match[1], self.chips(match[2]))
        return bool(match) or ": Table deposit " in line

    def own_result(self, name: str, text: str) -> None:
        if "pot not awarded" in text:
            seat, won = self.seat(name), sum(map(self.chips, _WON.findall(text)))
            self.payments.forfeited[seat] = won - self.payments.collected[seat]
