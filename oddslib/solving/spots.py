"""A spot to solve: the ranges, the board, the chips and the bet sizes."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from oddslib._ext.engine.betting import LIMITS
from oddslib._ext.engine.games import STREETS
from oddslib._ext.solving.tree import MOST_BET_SIZES
from oddslib.cards.notation import Cards, card_text, parse_cards
from oddslib.engine.lines import ALL_IN, is_all_in
from oddslib.engine.rules import MAX_CHIPS, MAX_RAISES, Stakes, spelled
from oddslib.errors import (
    InputError,
    choice,
    counted,
    is_list,
    positive_number,
    quoted,
    whole_number,
)
from oddslib.montecarlo.intervals import Floats

LATER_STREETS = STREETS[1:]
# For the flop, turn and river, in multiples of the pot. All-in is infinite.
Sizes: TypeAlias = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Betting:
    pot: int
    stack: int
    limit: str
    bet: int
    bets: Sizes
    raises: Sizes

    @property
    def stakes(self) -> Stakes:
        return Stakes(self.limit, self.bet, 2 * self.bet, MAX_RAISES, False)

    def arguments(self) -> dict[str, Any]:
        """As `read_betting` takes them, and as JSON can hold them."""
        sizes = {
            name: {
                street: [ALL_IN if size == math.inf else size for size in sizes]
                for street, sizes in zip(LATER_STREETS, getattr(self, name), strict=True)
            }
            for name in ("bets", "raises")
        }
        return vars(self) | sizes


@dataclass(frozen=True, eq=False)
class Spot:
    labels: list[str]
    # A row of COMBOS for each player.
    weights: Floats
    board: Cards
    betting: Betting

    @property
    def street(self) -> int:
        return len(self.board) - 2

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
    board: Cards, pot: Any, stack: Any, limit: Any, bet: Any, bets: Any, raises: Any
) -> Betting:
    limit = spelled("limit", limit, LIMITS)
    for name, value, meaning in [
        ("pot", pot, "the chips in the middle"),
        ("stack", stack, "the chips that the shorter stack has left"),
        ("bet", bet if limit == "fixed" else 1, "the size of a fixed-limit bet on the flop"),
    ]:
        if value is None:
            raise InputError(f"Give {name}: {meaning}.", argument=name)
    return Betting(
        whole_number("pot", pot, 1, MAX_CHIPS),
        whole_number("stack", stack, 1, MAX_CHIPS),
        limit,
        1 if bet is None else whole_number("bet", bet, 1, MAX_CHIPS),
        _read_sizes("bets", bets, board),
        _read_sizes("raises", raises, board),
    )


def _read_sizes(name: str, given: Any, board: Cards) -> Sizes:
    by_street = _by_street(name, given)
    for street in LATER_STREETS[len(board) - 3 :]:
        if street not in by_street:
            raise InputError(
                f"{name} has no sizes for the {street}. Give some, or an empty list ('none' on "
                "the command line) to allow none.",
                argument=name,
            )
    sizes = [
        sorted({_read_size(name, size) for size in by_street.get(street, ()) if size is not None})
        for street in LATER_STREETS
    ]
    if (most := max(map(len, sizes))) > MOST_BET_SIZES:
        raise InputError(
            f"{name} has {most} sizes for a street, over the limit of {MOST_BET_SIZES}.",
            argument=name,
        )
    return tuple(map(tuple, sizes))


def _by_street(name: str, given: Any) -> dict[str, list[Any]]:
    if isinstance(given, Mapping):
        return {
            choice(f"A street of {name}", street, LATER_STREETS): _as_list(sizes)
            for street, sizes in given.items()
        }
    items = _as_list(given)
    words = [item.strip().lower() if isinstance(item, str) else "" for item in items]
    if not words or words[0] not in LATER_STREETS:
        return dict.fromkeys(LATER_STREETS, items)
    # As a command gives them: flop 0.33 turn 0.75 all-in.
    by_street: dict[str, list[Any]] = {}
    for word, item in zip(words, items, strict=True):
        if word in LATER_STREETS:
            sizes = by_street.setdefault(word, [])
        else:
            sizes.append(item)
    return by_street


def _as_list(given: Any) -> list[Any]:
    return list(given) if is_list(given) else [given]


def _read_size(name: str, size: Any) -> float:
    if isinstance(size, str) and is_all_in(size):
        return math.inf
    with suppress(ValueError):
        if isinstance(size, str):
            text = size.strip()
            return positive_number(name, float(text.removesuffix("%")) / 100 ** text.endswith("%"))
        return positive_number(name, size)
    raise InputError(
        f"{quoted(size)} in {name} is not a size. Give a multiple of the pot above 0, such as 0.5, "
        f"or {ALL_IN!r}.",
        argument=name,
    )
