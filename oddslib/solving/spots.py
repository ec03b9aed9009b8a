"""A spot to solve: the ranges, the board, the chips and the bet sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oddslib._ext.engine.betting import LIMITS
from oddslib._ext.solving.tree import Tree, street_start
from oddslib.cards.notation import Cards, card_text, parse_cards
from oddslib.engine.amounts import HUNDREDTHS, MAX_CHIPS, checked_amount, in_chips, scale_for
from oddslib.engine.rules import MAX_RAISES, Stakes, checked_rake, spelled
from oddslib.errors import InputError, counted, quoted
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import Game, Lock
from oddslib.solving.menus import Menus, read_menus


@dataclass(frozen=True)
class Betting:
    """Amounts are as typed."""

    pot: float
    stack: float
    limit: str
    bet: float | None
    rake: float
    rake_cap: float | None
    menus: Menus
    # Whether the table has decimals, which the amounts above may happen not to show.
    decimals: bool = False

    @cached_property
    def scale(self) -> int:
        amounts = self.pot, self.stack, self.bet or 1, self.rake_cap or 1
        return HUNDREDTHS if self.decimals else scale_for(*amounts)

    def tree(self, street: int) -> Tree:
        scale, most_raises = self.scale, self.menus.max_raises
        bet = in_chips(self.bet, scale) if self.bet else 1
        cap = in_chips(MAX_CHIPS if self.rake_cap is None else self.rake_cap, scale)
        raises = MAX_RAISES if most_raises is None else most_raises
        stakes = Stakes(self.limit, bet, 2 * bet, raises, False, self.rake, cap, scale)
        pot, stack = in_chips(self.pot, scale), in_chips(self.stack, scale)
        self.menus.check_streets(street)
        return self.menus.tree(street_start(stakes, street, pot, stack))

    def arguments(self) -> dict[str, Any]:
        """As `solve` takes them, and as JSON can hold them."""
        chips = ("pot", "stack", "limit", "bet", "rake", "rake_cap")
        return {name: getattr(self, name) for name in chips} | self.menus.arguments()


@dataclass(frozen=True, eq=False)
class Spot:
    labels: list[str]
    # A row of COMBOS for each player.
    weights: Floats
    board: Cards
    betting: Betting
    # What the two players are called, if the play before the spot is known.
    positions: tuple[str, ...] = ()

    @cached_property
    def tree(self) -> Tree:
        return self.betting.tree(len(self.board) - 2)

    def __reduce__(self) -> tuple[Any, ...]:
        return Spot, (self.labels, self.weights, self.board, self.betting, self.positions)

    def game(self, locks: Sequence[Lock] = ()) -> Game:
        return Game(self.tree, self.board, self.weights, locks)

    def arguments(self) -> dict[str, Any]:
        return {"ranges": self.labels, "board": card_text(self.board)} | self.betting.arguments()


def read_board(board: object) -> Cards:
    cards = parse_cards(board, "the board")
    if not 3 <= len(cards) <= 5:
        raise InputError(
            f"A spot starts on the flop, turn or river, but the board {quoted(board)} has "
            f"{counted(len(cards), 'card')}. Give 3, 4 or 5.",
            argument="board",
        )
    return cards


def read_betting(
    pot: Any, stack: Any, limit: Any, bet: Any, rake: Any = 0, rake_cap: Any = None, **sizes: Any
) -> Betting:
    """From what `Betting.arguments` gives."""
    menus, limit = read_menus(**sizes), spelled("limit", limit, LIMITS)
    for name, value, meaning in [
        ("pot", pot, "the chips in the middle"),
        ("stack", stack, "the chips that the shorter stack has left"),
        ("bet", bet if limit == "fixed" else 1, "the size of a fixed-limit bet on the flop"),
    ]:
        if value is None:
            raise InputError(f"Give {name}: {meaning}.", argument=name)
    least = 1 / HUNDREDTHS
    return Betting(
        checked_amount("pot", pot, least),
        checked_amount("stack", stack, least),
        limit,
        None if bet is None else checked_amount("bet", bet, least),
        *checked_rake(rake, rake_cap),
        menus,
    )
