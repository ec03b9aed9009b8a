"""A hand in the text that PokerStars began, and that GGPoker writes a dialect of.

The lines that both sites write are read natively. Those that only one writes are read here.
"""

import re

from oddslib._ext.histories.scanning import hundredths
from oddslib._ext.histories.site_table import SiteTable
from oddslib.engine.amounts import MAX_CHIPS
from oddslib.errors import InputError, quoted
from oddslib.histories.record import NoResultError, Payments, Record, whole_chips
from oddslib.histories.site_headers import read_header

# By what stands before the number of a hand.
SITES = {
    f"PokerStars {kind}": "PokerStars"
    for kind in ("Hand", "Game", "Zoom Hand", "Home Game", "Home Game Hand")
} | {"Poker Hand": "GGPoker"}

_CANCELLED = re.compile(r"^\s*Hand cancelled\s*$", re.MULTILINE)
# What passes between a seat and the site. A cash-out's fee has already been taken from its amount.
_CASH_OUT = re.compile(r"(.+) cashed out the hand for (\S+)(?: \| Cash Out Fee \S+)?")
_PAYS = re.compile(r"(.+): (?:Pays Cashout Risk|pay premium of all-in insurance) \((\S+)\)")
_RECEIVES = re.compile(
    r"(.+): (?:Receives Cashout|get \w+ compensation of all-in insurance) \((\S+)\)"
)
_SIDE_PAYMENTS = {"PokerStars": [(_CASH_OUT, 1)], "GGPoker": [(_PAYS, -1), (_RECEIVES, 1)]}
_CASH_DROP = re.compile(r"Cash Drop to Pot ?: total (\S+)")
_DIGIT = re.compile(r"\d")
_WON = re.compile(r"won \((\S+)\)")


def read_hand(site: str, text: str, first_line: int) -> Record:
    if "&" in text:
        # This is GGPoker's bet on the river that gives up if it is called.
        text = text.replace(": Bet & Muck folds", ": folds").replace(": Bet & Muck ", ": bets ")
    header, time = read_header(text[text.find(":") + 1 : text.find("\n")])
    if "Hand cancelled" in text and _CANCELLED.search(text):
        raise NoResultError("cancelled", "The site cancelled the hand.")
    table = SiteTable(text, first_line, header)
    record, paid = table.record, table.payments
    # In Rush & Cash an opponent's alias lasts for a few hands at most.
    record.site, record.time, record.anonymous = site, time, text.startswith("Poker Hand #RC")
    for number, line in table.unread:
        try:
            if not _read_own_line(line, record, paid) and _is_an_action(line, record):
                paid.unknown_line = f"line {number} {quoted(line)}"
        except InputError as error:
            raise InputError(f"line {number} {quoted(line)}: {error}") from None
    for name, result in table.shown:
        if "pot not awarded" in result:
            seat, won = _seat(name, record), sum(_chips(x, record) for x in _WON.findall(result))
            paid.forfeited[seat] = won - paid.collected[seat]
    return record


def _read_own_line(line: str, record: Record, paid: Payments) -> bool:
    """Say whether it was understood."""
    for pattern, sign in _SIDE_PAYMENTS[record.site]:
        if match := pattern.fullmatch(line):
            chips, seat = sign * _chips(match[2], record), _seat(match[1], record)
            paid.side_payments[seat] = paid.side_payments.get(seat, 0) + chips
            return True
    if match := _CASH_DROP.fullmatch(line):
        record.added = min(record.added + _chips(match[1], record), MAX_CHIPS)
    # Taking insurance moves no money until its premium or its compensation is paid.
    return bool(match) or ": get an all-in insurance" in line or ": Table deposit " in line


def _is_an_action(line: str, record: Record) -> bool:
    """Whether it has a player's name, a colon and an amount. Other lines move no chips."""
    name, _, action = line.rpartition(": ")
    if name not in record.players or not _DIGIT.search(action):
        return False
    return not any(line.startswith(f"{other} ") for other in record.players if ": " in other)


def _chips(text: str, record: Record) -> int:
    return whole_chips(hundredths(text), record.scale)


def _seat(name: str, record: Record) -> int:
    if name not in record.players:
        raise InputError(f"{quoted(name)} is not in the hand.")
    return record.players.index(name)
