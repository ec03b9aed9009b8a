"""Reading a discard question: the player's cards, and who they are up against."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oddslib._ext.shrinkage.discards import Holding
from oddslib.cards.combos import COMBOS, avoiding
from oddslib.cards.notation import (
    Cards,
    CardsLike,
    card_text,
    check_disjoint,
    parse_cards,
    two_cards,
)
from oddslib.cards.ranges import combo_weights
from oddslib.errors import InputError, counted, quoted, suggestion, whole_number
from oddslib.montecarlo.intervals import Floats

# The size of a hand that is about to discard, by the size of the board.
HAND_SIZES = {0: 5, 3: 4, 4: 3}


def checked_players(players: object, argument: str = "players") -> int:
    try:
        return whole_number("The number of players in Shrinkage", players, 2, 8)
    except InputError as error:
        raise InputError(str(error), argument=argument) from None


@dataclass(frozen=True)
class DiscardSpot:
    hand: Cards
    board: Cards
    dead: Cards
    opponents: int
    # "skilled", "random" or "range".
    versus: str
    # The weight of each of COMBOS as an opponent's last two cards. Equal unless there is a range.
    weights: Floats

    @classmethod
    def read(
        cls, hand: CardsLike, board: CardsLike, dead: CardsLike, versus: object, opponents: int
    ) -> Self:
        groups = {
            name: parse_cards(cards, name)
            for name, cards in {
                "the hand": hand,
                "the board": board,
                "the dead cards": dead,
            }.items()
        }
        held, shown, seen = groups.values()
        check_disjoint(groups | {"the opponent's hand": two_cards(versus) or ()})
        if HAND_SIZES.get(len(shown)) != len(held):
            raise InputError(
                f"The hand {card_text(held)!r} has {counted(len(held), 'card')} and the board has "
                f"{len(shown)}. A discard is from 5 cards with no board, from 4 with a flop "
                "(3 cards) or from 3 with a turn (4 cards).",
                argument="hand",
            )
        try:
            opponents = whole_number("opponents", opponents, 1, 7)
        except InputError as error:
            raise InputError(
                f"{error} Shrinkage seats eight players at most.", argument="opponents"
            ) from None
        kind, weights = _read_versus(versus)
        weights = weights * avoiding(held + shown + seen)
        if kind == "range" and opponents > 1:
            raise InputError(
                f"A hand or range is one opponent, not {opponents}. For more, use versus='skilled' "
                "or 'random'.",
                argument="opponents",
            )
        if len(held) + len(seen) + 5 + opponents * (5 if kind == "skilled" else 2) > 52:
            raise InputError(
                f"{len(seen)} dead cards leave too few for the board and "
                f"{counted(opponents, f'{kind} opponent')}.",
                argument="dead",
            )
        if not weights.any():
            raise InputError(
                f"No hand in {quoted(versus)} is left once your cards, the board and the dead "
                "cards are out. Widen the range.",
                argument="versus",
            )
        return cls(held, shown, seen, opponents, kind, weights / weights.max())

    def holding(self) -> Holding:
        return Holding(self.hand, self.board, self.dead)

    def combos(self) -> Floats:
        """The weights, by two cards in either order."""
        table = np.zeros((52, 52))
        table[COMBOS[:, 0], COMBOS[:, 1]] = table[COMBOS[:, 1], COMBOS[:, 0]] = self.weights
        return table


def _read_versus(versus: object) -> tuple[str, Floats]:
    if isinstance(versus, str) and versus.strip().lower() == "skilled":
        return "skilled", np.ones(len(COMBOS))
    try:
        weights = combo_weights(versus)
    except InputError as error:
        hint = suggestion(versus, ["skilled", "random"]) or f" {error}"
        raise InputError(
            f"versus must be 'skilled', 'random', or a hand or range of two cards, not "
            f"{quoted(versus)}.{hint}",
            argument="versus",
        ) from None
    return "random" if weights.min() == weights.max() else "range", weights
