"""The one record of a hand, which every reader makes and the replayer plays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, lru_cache
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from oddslib._ext.table.stepper import VERBS
from oddslib.cards.notation import Cards, check_disjoint
from oddslib.engine.amounts import MAX_CHIPS
from oddslib.engine.games import GAMES
from oddslib.engine.positions import position_names
from oddslib.engine.rules import Setup, Stakes
from oddslib.errors import InputError, quoted

FOLD, CALL, RAISE, BOARD, HOLE, DISCARD, SHOW, MUCK = range(len(VERBS))
# (verb, seat, the total of a raise or a count of cards, the number of its line or action, its text)
Step: TypeAlias = tuple[int, int, int, int, str]

TOURNAMENT_CHIPS, PLAY_MONEY = "tournament chips", "play money"
EPOCH = datetime(1970, 1, 1)
POSITIONS = (*position_names(10)[2:], "SB", "BB")
CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "CNY", "₹": "INR"}


@dataclass(slots=True)
class Payments:
    """What a site's text says was paid, in chips, seat by seat."""

    # Less the uncalled bets that the text returns.
    put_in: list[int]
    collected: list[int]
    returns_stated: bool
    total_pot: int
    # The rake and every other fee, or None if the text gives none.
    fees: int | None
    # The main pot and each side pot after fees, where the text lists them.
    pots: Sequence[int]
    # Pots that a seat won and was not given, having cashed out.
    forfeited: dict[int, int] = field(default_factory=dict)
    # Cash-outs and insurance, which pass between a seat and the site.
    side_payments: dict[int, int] = field(default_factory=dict)
    # What the players paid each other beside the pot, as for a win with 7-2.
    bounties: dict[int, int] = field(default_factory=dict)
    # A line with an amount that the reader does not know.
    unknown_line: str = ""


@dataclass(slots=True)
class Record:
    """Seat 0 is left of the button. Amounts are whole chips, and sets of seats are bit masks."""

    setup: Setup
    # Chips to one unit of the file's money.
    scale: int
    players: Sequence[str]
    stacks: Sequence[int | None]  # None where unknown
    steps: list[Step]
    # The known cards that each seat held last.
    holes: Sequence[Cards]
    # One for each run, as far as its cards are known.
    boards: Sequence[Cards]
    big_blind: int
    big_blind_seat: int
    stakes: str
    currency: str
    site: str = ""
    time: datetime | None = None
    # The player whose export this is.
    hero: int | None = None
    # Whether the other players' names are throwaway aliases.
    anonymous: bool = False
    known_from_deal: int = 0
    shown: int = 0
    mucked: int = 0
    # Each seat's discards in order, with None for an unknown one. Empty in hold'em.
    discards: Sequence[Sequence[int | None]] = ()
    # Whether two boards are dealt side by side, with betting in between.
    double_board: bool = False
    # Chips that the site put into the pot, and the most that a player may bet in a capped game.
    added: int = 0
    cap: int | None = None
    # A site's text has payments. PHH may have the other two, in the file's money.
    payments: Payments | None = None
    finishing_stacks: Sequence[float] | None = None
    winnings: Sequence[float] | None = None

    @property
    def positions(self) -> tuple[str, ...]:
        return _positions(len(self.players), self.big_blind_seat)

    @property
    def dealt(self) -> list[Cards]:
        """Each seat's known cards: those that it kept, then those that it threw, in order."""
        return [
            (*held, *(card for card in thrown if card is not None))
            for held, thrown in zip_longest(self.holes, self.discards, fillvalue=())
        ]

    def written(self, chips: int) -> str:
        return written(chips, self.scale)

    def place_of(self, step: int) -> str:
        *_, number, text = self.steps[step]
        return f"{'line' if self.payments else 'action'} {number} {quoted(text)}"


@lru_cache(maxsize=256)
def uncapped(limit: str, min_bet: int, big_bet: int) -> Stakes:
    """Histories record no cap on raises, and card rooms differ."""
    return Stakes(limit, min_bet, big_bet, 2**30, False)


def site_setup(
    stakes: Stakes, antes: list[int], blinds: list[int], dead_blinds: list[int], first_to_act: int
) -> Setup:
    # An ante that one player pays for the table goes to the main pot whole.
    is_dead = antes.count(0) == len(antes) - 1
    return Setup(stakes, "holdem", antes, blinds, is_dead, False, dead_blinds, first_to_act)


@cache
def _positions(seats: int, big_blind_seat: int) -> tuple[str, ...]:
    """A site's table may have no small blind, or a player between the blinds."""
    after = seats - big_blind_seat - 1
    if not after:
        return (*["SB"] * (big_blind_seat - 1), "BTN", "BB")
    return (*["SB"] * big_blind_seat, "BB", *position_names(max(after + 2, 3))[2:])


class Entry(NamedTuple):
    """A hand that has been found in a file, and is read only on demand."""

    # What follows the file's name in `hand_id`: a heading or a site's number.
    key: str | None
    read: Callable[[], Record]
    # The site and its number for the hand, by which a second copy is known.
    identity: str = ""
    # What messages call a hand that has no key.
    label: object = None


class NoResultError(InputError):
    """The site has "cancelled" the hand, or it is "unfinished" in a log that has only a part."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class OtherGameError(InputError):
    """The hand is sound, but of a game that is not replayed."""

    def __init__(self, game: str) -> None:
        super().__init__(f"the game {quoted(game)} cannot be replayed. Only hold'em can.")
        self.game = game


class UnreadFileError(InputError):
    """A file, or the rest of one, cannot be read. Nobody knows how many hands that loses."""

    def __init__(self, reason: str, is_passed_over: bool = False) -> None:
        super().__init__(reason)
        # One that is passed over only lies in a folder. It is reported, but stops nothing.
        self.status = "passed over" if is_passed_over else "error"


def refused(key: str | None, error: InputError) -> Entry:
    """An entry for something that cannot be read."""

    def read() -> Record:
        raise error

    return Entry(key, read)


def whole_chips(hundredths: int, scale: int) -> int:
    chips, rest = divmod(hundredths * scale, 100)
    if rest or chips > MAX_CHIPS:
        raise InputError(f"An amount is not a whole number of chips up to {MAX_CHIPS:,}.")
    return chips


def refuse_cards(names: Sequence[str], holes: Sequence[Cards], boards: Sequence[Cards]) -> None:
    """Say which card is there twice."""
    hands = {f"the hand of {quoted(name)}": held for name, held in zip(names, holes, strict=True)}
    for board in boards:
        check_disjoint(hands | {"the board": board})
    raise InputError("the board has a card twice.")


def seats_in(mask: int) -> list[int]:
    return [seat for seat in range(mask.bit_length()) if mask >> seat & 1]


def written(chips: int, scale: int) -> str:
    """An amount in the file's money, as people write it."""
    whole, part = divmod(abs(chips), scale)
    decimals = f".{part:0{len(str(scale)) - 1}}" if part else ""
    return f"{'-' * (chips < 0)}{whole:,}{decimals}"


@lru_cache(maxsize=256)
def stakes_name(game: str, limit: str, small: int, big: int, scale: int) -> str:
    """The blinds, or in fixed limit the two bet sizes, as in "NL 0.50/1"."""
    name = f"{limit[0].upper()}L {written(small, scale)}/{written(big, scale)}"
    return name if game == "holdem" else f"{name} {GAMES[game].title}"
