"""The first line of a hand in a site's text."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from oddslib._ext.histories.scanning import hundredths
from oddslib.errors import InputError, quoted
from oddslib.histories.record import CURRENCIES, PLAY_MONEY, TOURNAMENT_CHIPS, OtherGameError

_LIMITS = {
    "no limit": "no",
    "pot limit": "pot",
    "limit": "fixed",
    "fixed limit": "fixed",
    "pot limit pre-flop, no limit post-flop": "no",
}
# Some of these have hold'em in their name, but another deck or other rules for the cards.
_OTHER_GAME = re.compile(
    r"(?:\d[ -]Card )?(?:Omaha|Stud|Courchevel|PLO(?:-?\d)?\b)(?: Hi/Lo)?"
    r"|Razz|Badugi|Fusion|(?:Triple|Single|5 Card) Draw|(?:6\+|Split|Swap) Hold'em|Short ?Deck",
    re.IGNORECASE,
)
_NOT_HOLDEM = ("6+", "split", "swap", "shortdeck", "short deck")

_TIME = re.compile(r"(\d{4})[/-](\d\d?)[/-](\d\d?)[ -]+(\d\d?):(\d\d)(?::(\d\d))?")
_STAKES = re.compile(r"(.*)[( ]([^\s()/]*\d)/([^\s()/]*\d)(.*)")
_LEVEL = re.compile(r"(?: ?- ?Match [^,]*,| ?-)? ?Level ?\w*$", re.IGNORECASE)
_LIMIT = "|".join(_LIMITS)
# Converters from PokerNow keep its order of the words.
_GAME = re.compile(
    rf"(.*?) ?(?:Hold\S{{0,3}}em ({_LIMIT})|({_LIMIT}) Texas Hold'em)\)?,?", re.IGNORECASE
)
_CAP = re.compile(r"(\S+) Cap\b")
_CODE = re.compile(r"\b([A-Z]{3})\)")


class Header(NamedTuple):
    limit: str
    # The blinds, or in fixed limit usually the bet sizes, and the cap or 0, in hundredths.
    small: int
    big: int
    cap: int
    currency: str
    is_money: bool


def read_header(text: str) -> tuple[Header, datetime | None]:
    """From what follows a hand's number. Of two times, the first is the player's own."""
    match = _TIME.search(text)
    if not match:
        return _game(text), None
    try:
        time = datetime(*map(int, match.groups("0")))  # type: ignore[arg-type]
    except ValueError:
        time = None
    return _game(text[: match.start()]), time


@lru_cache(maxsize=1024)
def _game(text: str) -> Header:
    text = " ".join(text[-400:].replace("\N{EN DASH}", "-").split())
    stakes = _STAKES.fullmatch(text)
    # A tournament's name may hold any words, so the game is what stands last before the level.
    game = stakes and _GAME.fullmatch(_LEVEL.sub("", stakes[1].strip()))
    if not (stakes and game) or game[1].lower().endswith(_NOT_HOLDEM):
        if others := _OTHER_GAME.findall(text):
            raise OtherGameError(others[-1])
        raise InputError(
            f"the game {quoted(text.strip(' -'))} cannot be replayed. Only hold'em with two "
            "blinds can, under any of the three limits."
        )
    _, small, big, rest = stakes.groups()
    symbol, cap, code = big.rstrip("0123456789.,"), _CAP.search(rest), _CODE.search(rest)
    if "tournament #" in text.lower():
        currency = TOURNAMENT_CHIPS
    else:
        currency = code[1] if code else CURRENCIES.get(symbol, symbol) or PLAY_MONEY
    is_money = bool(symbol or code)
    amounts = hundredths(small), hundredths(big), hundredths(cap[1]) if cap else 0
    return Header(_LIMITS[(game[2] or game[3]).lower()], *amounts, currency, is_money)
