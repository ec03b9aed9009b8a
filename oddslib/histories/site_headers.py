"""The first line of a hand in a site's text, and the amounts and cards in the rest."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from oddslib.cards.notation import Cards, parse_cards
from oddslib.engine.rules import MAX_CHIPS
from oddslib.errors import InputError, quoted
from oddslib.histories.record import CURRENCIES

_LIMITS = {
    "no limit": "no",
    "pot limit": "pot",
    "limit": "fixed",
    "fixed limit": "fixed",
    "pot limit pre-flop, no limit post-flop": "no",
}
# Games with hold'em in their name that have another deck, or other rules for the cards.
_NOT_HOLDEM = ("6+", "split", "swap", "shortdeck", "short deck")

_AMOUNT = re.compile(r"([^\d.,-]{0,3})(\d{1,15}|\d{1,3}(?:,\d{2,3}){0,4},\d{3})(?:\.(\d\d?)0*)?")
_TIME = re.compile(r"(\d{4})[/-](\d\d?)[/-](\d\d?)[ -]+(\d\d?):(\d\d)(?::(\d\d))?")
_STAKES = re.compile(r"(.*)\(([^\s()/]*\d)/([^\s()/]*\d)(.*)")
_LEVEL = re.compile(r"(?: ?- ?Match [^,]*,| ?-)? ?Level ?\w*$", re.IGNORECASE)
_GAME = re.compile(rf"(.*?) ?Hold['’]?em ({'|'.join(_LIMITS)})\)?,?", re.IGNORECASE)
_CAP = re.compile(r"(\S+) Cap\b")
_CODE = re.compile(r"\b([A-Z]{3})\)")


class FractionError(InputError):
    """An amount has decimals, in a hand that was taken to be in whole chips."""


class Header(NamedTuple):
    limit: str
    # The blinds, or in fixed limit usually the bet sizes, and the cap, as they are written.
    small: str
    big: str
    cap: str | None
    currency: str
    is_money: bool


@lru_cache(maxsize=16384)
def read_chips(text: str, scale: int) -> int:
    """An amount such as $1,250.50, in chips of which `scale`, 1 or 100, make one unit."""
    match = _AMOUNT.fullmatch(text)
    if not match:
        raise InputError(f"{quoted(text)} is not an amount such as 1,250 or $0.50.")
    hundredths = int(match[2].replace(",", "")) * 100 + int((match[3] or "").ljust(2, "0"))
    chips, rest = divmod(hundredths * scale, 100)
    if rest:
        raise FractionError(f"{quoted(text)} is not a whole number of chips.")
    if chips > MAX_CHIPS:
        raise InputError(f"{quoted(text)} is over the limit of {MAX_CHIPS:,} chips.")
    return chips


@lru_cache(maxsize=8192)
def read_cards(text: str) -> Cards:
    return parse_cards(text)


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
    text = " ".join(text[-400:].split())
    stakes = _STAKES.fullmatch(text)
    # A tournament's name may hold any words, so the game is what stands last before the level.
    game = stakes and _GAME.fullmatch(_LEVEL.sub("", stakes[1].strip()))
    if not (stakes and game) or game[1].lower().endswith(_NOT_HOLDEM):
        raise InputError(
            f"the game {quoted(text.strip(' -'))} cannot be replayed. Only hold'em with two "
            "blinds can, under any of the three limits."
        )
    _, small, big, rest = stakes.groups()
    symbol, cap, code = big.rstrip("0123456789.,"), _CAP.search(rest), _CODE.search(rest)
    if "tournament #" in text.lower():
        currency = "tournament chips"
    else:
        currency = code[1] if code else CURRENCIES.get(symbol, symbol) or "play money"
    is_money = bool(symbol or code)
    return Header(_LIMITS[game[2].lower()], small, big, cap and cap[1], currency, is_money)
