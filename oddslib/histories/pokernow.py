"""The reader for one hand of a PokerNow log."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from oddslib._ext.histories.scanning import hundredths
from oddslib.cards.notation import CARD_NAMES, Cards
from oddslib.errors import InputError, quoted, whole_number
from oddslib.histories.record import (
    BOARD,
    CALL,
    FOLD,
    RAISE,
    OtherGameError,
    Payments,
    Record,
    Step,
    refuse_cards,
    site_setup,
    stakes_name,
    uncapped,
    whole_chips,
)

# A name may hold anything, so a player is known by the ID that follows it.
PLAYER, AMOUNT = r'"(?:.* [@#] )([\w-]+)"', r"(\d+(?:\.\d+)?)"

_START = re.compile(
    rf"-- starting hand #\d+(?: \(id: \S+\))? *(.*?) *\((?:dealer: {PLAYER}|dead button)\) --"
)
_HOLDEM = re.compile(r"(?:(No|Pot) Limit )?(?:Texas Hold\S{1,3}em)?")
_BY_A_PLAYER = re.compile(rf"{PLAYER} (.+)")
# What a player does. Logs from 2020 have "calls with", "raises with", "gained" and "wins".
_DEEDS = {
    "bomb": rf"(?:posts a bet of|bets|calls) {AMOUNT}.*\(bomb pot bet\).*",
    "fold": r"folds",
    "check": r"checks",
    "bet": rf"(?:calls|bets|raises)(?: and all in)?(?: to| with)? {AMOUNT}(?: and go all in)?",
    "ante": rf"posts an? ante of {AMOUNT}.*",
    "small": rf"posts a small blind of {AMOUNT}.*",
    "big": rf"posts a big blind of {AMOUNT}.*",
    "straddle": rf"posts a straddle of {AMOUNT}.*",
    "live": rf"posts a miss(?:ed|ing) big blind of {AMOUNT}.*",
    "dead": rf"posts a miss(?:ed|ing) small blind of {AMOUNT}.*",
    "won": rf"(?:collected {AMOUNT} from pot|wins {AMOUNT} with).*",
    "gained": rf"gained {AMOUNT}",
    "paid": rf"paid {AMOUNT} for .*? to {PLAYER}",
    "show": r"shows a .*",
    # These move no chips. A bounty that is collected only adds up what the others have paid.
    "": r"collected \S+ from the .* bounty|will be playing .*|\D*",
}
_DEED_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _DEEDS.items()}
_RETURN = re.compile(rf"Uncalled bet of {AMOUNT} returned to {PLAYER}")
_STREET = re.compile(r"(?i:flop|turn|river)(?: \(second (run|board)\))?:(.*)")
# A spreadsheet that takes the log for Windows-1252 makes three letters of each suit, and may
# drop the last of a spade's, which is a space.
_SUITS = {"♣": "c", "♦": "d", "♥": "h", "♠": "s", "â™£": "c", "â™¦": "d", "â™¥": "h", "â™": "s"}
_CARDS = {
    rank.replace("T", "10") + mark: CARD_NAMES.index(rank + suit)
    for rank in "23456789TJQKA"
    for mark, suit in (*_SUITS.items(), *zip("cdhs", "cdhs", strict=True))
}
_CARD = re.compile(rf"(?:10|[2-9JQKA])(?:{'|'.join(_SUITS)}|[cdhs])")


class Seat(NamedTuple):
    id: str
    name: str
    stack: str


class Line(NamedTuple):
    """What a line of the log means. Its amount is in hundredths."""

    kind: str = ""
    id: str = ""
    amount: int = 0
    cards: Cards = ()
    payee: str = ""


_NOTHING = Line()


class Game(NamedTuple):
    """What holds for a whole log."""

    # What each ID's player is called, and who downloaded the log.
    names: Mapping[str, str]
    hero: str | None
    currency: str


@lru_cache(maxsize=8192)
def meaning(text: str) -> Line:
    if text.startswith(("-- ", "Player", "The ")):
        return _NOTHING
    if acted := _BY_A_PLAYER.fullmatch(text):
        for kind, pattern in _DEED_PATTERNS.items():
            if match := pattern.fullmatch(acted[2]):
                amount, payee, *_ = *filter(None, match.groups()), "", ""
                shown = acted[2][8:] if kind == "show" else acted[2].partition("(hand:")[2]
                return Line(
                    kind, acted[1], hundredths(amount or "0"), _cards(shown) if shown else (), payee
                )
        return Line("unknown", acted[1])
    if match := _STREET.fullmatch(text):
        return Line(match[1] or "street", cards=_cards(match[2]))
    if match := _RETURN.fullmatch(text):
        return Line("returned", match[2], hundredths(match[1]))
    if text.startswith("Your hand is "):
        return Line("dealt", cards=_cards(text[13:]))
    return _NOTHING


def _cards(text: str) -> Cards:
    if "?" in text:
        raise InputError("The suits were lost when the log was saved. Download it again.")
    return tuple(map(_CARDS.__getitem__, _CARD.findall(text)))


class _Hand:
    """What the lines say, seat by seat from the button's left. Amounts are in chips."""

    def __init__(self, roster: Sequence[Seat], game: Game, blind: Callable[[str], int]) -> None:
        self.game, self.names = game, [game.names[seat.id] for seat in roster]
        self.seats = {seat.id: at for at, seat in enumerate(roster)}
        self.scale = 100 if "." in roster[0].stack else 1
        self.stacks = [whole_chips(hundredths(seat.stack), self.scale) for seat in roster]
        self.small, self.big = (whole_chips(blind(kind), self.scale) for kind in ("small", "big"))
        if not (self.big and all(self.stacks)):
            raise InputError("the big blind and every stack must be above 0.")
        self.antes, self.blinds, self.dead, self.bets, self.put_in, self.won, self.side = (
            [0] * len(roster) for _ in range(7)
        )
        self.holes: list[Cards] = [()] * len(roster)
        self.boards: list[Cards] = [()]
        self.steps: list[Step] = []
        self.big_blind_seat = int(len(roster) > 2)
        self.kinds: set[str] = set()
        self.dealt: Cards = ()
        self.unknown_line = ""

    def seat(self, player_id: str) -> int:
        """An ID may change within a hand."""
        name = self.game.names.get(player_id)
        if name not in self.names:
            raise InputError("The player has no seat.")
        return self.names.index(name)

    def read(self, line: Line, number: int, text: str) -> None:
        kind, player_id, amount, cards, payee = line
        self.kinds.add(kind)
        if not player_id:
            self._deal(kind, cards, number, text)
            return
        seat = self.seats[player_id] if player_id in self.seats else self.seat(player_id)
        chips = amount and whole_chips(amount, self.scale)
        if kind in ("fold", "check"):
            self.steps.append((FOLD if kind == "fold" else CALL, seat, 0, number, text))
        elif kind in ("bet", "small", "big", "straddle", "live"):
            # Each is the player's total for the round. Old logs call a first bet a call.
            if kind == "bet":
                price = max(self.bets) if self.boards[0] else max(*self.bets, self.big)
                self.steps.append((RAISE if chips > price else CALL, seat, chips, number, text))
            else:
                # A short big blind does not lower the price to call.
                self.blinds[seat] = max(chips, self.big * (kind == "big"))
                self.big_blind_seat = seat if kind == "big" else self.big_blind_seat
            self.put_in[seat] += chips - self.bets[seat]
            self.bets[seat] = chips
        elif kind in ("ante", "bomb", "dead"):
            (self.dead if kind == "dead" else self.antes)[seat] += chips
            self.put_in[seat] += chips
        elif kind == "returned":
            self.put_in[seat] -= chips
        elif kind == "won":
            self.won[seat] += chips
        elif kind == "gained":
            # Old logs leave out some of the winner's own chips, and there is no rake.
            self.won[seat] = sum(self.put_in)
        elif kind == "paid":
            self.side[seat] -= chips
            self.side[self.seat(payee)] += chips
        elif kind == "unknown":
            self.unknown_line = f"line {number} {quoted(text)}"
        if cards:
            self.holes[seat] = tuple(dict.fromkeys(self.holes[seat] + cards))

    def _deal(self, kind: str, cards: Cards, number: int, text: str) -> None:
        if kind == "street":
            if (new := len(cards) - len(self.boards[0])) < 1:
                raise InputError("The streets are out of order.")
            self.steps.append((BOARD, 0, new, number, text))
            self.boards[0], self.bets = cards, [0] * len(self.bets)
        elif kind == "dealt":
            self.dealt = cards
        else:
            self.boards[1:] = [cards]


def read_hand(
    lines: Sequence[tuple[int, str]],
    roster: Sequence[Seat],
    time: datetime | None,
    game: Game,
    blind: Callable[[str], int],
) -> Record:
    """`blind` gives the table's "small" or "big" blind in hundredths, posted in full or not."""
    if not (start := _START.fullmatch(lines[0][1])):
        raise InputError(f"line {lines[0][0]} {quoted(lines[0][1])} does not start a hand.")
    title = start[1][1:-1] if start[1].startswith("(") else start[1]
    if not (holdem := _HOLDEM.fullmatch(title)):
        raise OtherGameError(title)
    if not roster:
        raise InputError("the log does not give the players' stacks.")
    whole_number("the number of players", len(roster), 2, 10)
    first = _left_of_button(lines, roster, start[2])
    hand = _Hand([*roster[first:], *roster[:first]], game, blind)
    for number, text in lines:
        try:
            if (line := meaning(text)).kind:
                hand.read(line, number, text)
        except InputError as error:
            raise InputError(f"line {number} {quoted(text)}: {error}") from None
    return _record(hand, (holdem[1] or "no").lower(), time)


def _left_of_button(
    lines: Sequence[tuple[int, str]], roster: Sequence[Seat], dealer: str | None
) -> int:
    """With a dead button, the blinds show where it counts as being."""
    ids = [seat.id for seat in roster]
    if dealer in ids:
        return ids.index(dealer) + 1
    posts = [meaning(text) for _, text in lines if '" posts a ' in text]
    for kind in ("small", "big", "bomb"):
        for post in posts:
            if post.kind == kind and post.id in ids:
                return ids.index(post.id) + (kind == "small" and len(ids) == 2)
    return 0


def _record(hand: _Hand, limit: str, time: datetime | None) -> Record:
    seats, game, big, steps = len(hand.names), hand.game, hand.big, hand.steps
    hero = next((seat for seat, name in enumerate(hand.names) if name == game.hero), None)
    dealt = 0
    if hero is not None and len(hand.dealt) == 2:
        hand.holes[hero], dealt = tuple(dict.fromkeys(hand.dealt + hand.holes[hero])), 1 << hero
    held, sizes = sum(hand.holes, ()), {*map(len, hand.boards)}
    if max(map(len, hand.holes)) > 2 or len(sizes) > 1 or max(sizes) > 5:
        raise InputError("a hand or a board has the wrong number of cards.")
    if any(len({*held, *board}) < len(held) + len(board) for board in hand.boards):
        refuse_cards(hand.names, hand.holes, hand.boards)
    # After a straddle, the log shows who acts first.
    first = steps[0][1] if "straddle" in hand.kinds and steps else (hand.big_blind_seat + 1) % seats
    payments = Payments(hand.put_in, hand.won, "returned" in hand.kinds, sum(hand.won), 0, ())
    payments.bounties = {seat: chips for seat, chips in enumerate(hand.side) if chips}
    payments.unknown_line = hand.unknown_line
    return Record(
        site_setup(uncapped(limit, big, big), hand.antes, hand.blinds, hand.dead, first),
        hand.scale,
        hand.names,
        hand.stacks,
        steps,
        hand.holes,
        hand.boards,
        big,
        hand.big_blind_seat,
        stakes_name("holdem", limit, hand.small, big, hand.scale),
        game.currency,
        "PokerNow",
        time,
        hero,
        known_from_deal=dealt,
        double_board="board" in hand.kinds,
        payments=payments,
    )
