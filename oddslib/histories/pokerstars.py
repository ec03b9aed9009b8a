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

    def own_action(self, seat: int, text: str) -> bool:
        return text.startswith("Table deposit ")

    def own_line(self, line: str) -> bool:
        if match := _CASH_OUT.fullmatch(line):
            # The fee has already been taken from the amount.
            self.payments.side_payments[self.named(match[1])] += self.chips(match[2])
        return bool(match)

    def own_result(self, seat: int, text: str) -> None:
        if "pot not awarded" in text:
            won = sum(map(self.chips, _WON.findall(text)))
            self.payments.forfeited[seat] = won - self.payments.collected[seat]
