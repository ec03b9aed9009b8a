"""What a solution says about one point in its tree, as the columns of a table."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import COMBOS, avoiding
from oddslib.cards.holdings import MADE_HANDS, classify_combos
from oddslib.cards.notation import CARD_NAMES, Cards
from oddslib.engine.actions import FOLD
from oddslib.engine.amounts import as_typed
from oddslib.errors import InputError
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.lines import Line, actions_at
from oddslib.solving.menus import PLAYERS
from oddslib.solving.plays import Play
from oddslib.solving.ranges import can_be_dealt, deals_of, ratio, scaled_reaches, unblocked_reach
from oddslib.solving.tables import GROUPS, Columns, by_action, memberships, name_columns, stacked
from oddslib.solving.trees import Node

# Smaller probabilities are what is left of the first iterations, and are shown as 0.
_LEAST_SHOWN = 1e-9
# A hand with less equity than this has none to realise.
_LEAST_EQUITY = 1e-4


def has_deal(weights: Floats, line: Line) -> bool:
    return bool(can_be_dealt(weights * avoiding(line.board)).any())


def check_deal(weights: Floats, *lines: Line) -> None:
    """One of the lines must have a deal."""
    if not any(has_deal(weights, line) for line in lines):
        raise InputError(
            f"The ranges have no deal {lines[-1].place}, as its cards block them. Choose other "
            "cards.",
            argument="line",
        )


class _Groups:
    """The rows of a table, for some combos. Arrays over COMBOS become arrays over the rows."""

    def __init__(self, by: str, held: NDArray[np.bool_], board: Cards) -> None:
        groups, members = memberships(by, COMBOS[held], board)
        order = np.argsort(groups, kind="stable")
        self._by, self._combos = by, np.flatnonzero(held)[members[order]]
        used, self._starts = np.unique(groups[order], return_index=True)
        self.names = name_columns(by, [GROUPS[by][at] for at in used]) if by in GROUPS else {}
        if by == "combo":
            self.names["hand_class"] = np.take(MADE_HANDS, classify_combos(board)[0][held])

    def sums(self, numbers: Floats) -> Floats:
        return np.add.reduceat(numbers[..., self._combos], self._starts, axis=-1)

    def means(self, values: Floats, shares: Floats) -> Floats:
        """Of the values that are known. A combo has its own, whatever its share."""
        if self._by == "combo":
            return values[..., self._combos]
        shares = shares * np.isfinite(values)
        return ratio(self.sums(np.nan_to_num(values) * shares), self.sums(shares))


class Position:
    """Both ranges at the end of a line. Arrays are over COMBOS, and amounts are as typed."""

    def __init__(
        self, play: Play, line: Line, executor: Executor, weights: Floats | None = None
    ) -> None:
        self.play, self.executor, self.line, self.node = play, executor, line, line.node
        self.pot = as_typed(self.node.pot, play.game.tree.scale)
        self.weights = play.weights_at(line.node, line.board) if weights is None else weights
        reaches = scaled_reaches(self.weights)
        deals = reaches * unblocked_reach(reaches[::-1])
        self.frequencies = ratio(deals, deals.sum(axis=1, keepdims=True), 0)

    def _values(self, player: int) -> Floats:
        """Chips from here on: a row for the node, and one for each action."""
        play, board = self.play, self.line.board
        chips = play.final_values(player, self.node, board, self.weights, self.executor)
        return chips / play.game.tree.scale

    def _equities(self, player: int) -> Floats:
        return self.play.equities(player, self.line.board, self.weights, self.executor)

    def first_equity(self) -> float:
        return float(self._rows(0, "player")[0].means(self._equities(0), self.frequencies[0])[0])

    def _chances(self) -> Floats:
        chances = self.play.probabilities(self.node, self.line.board)
        return np.where(chances < _LEAST_SHOWN, 0, chances)

    def shares(self) -> Floats:
        """How often the range of the player to act takes each action."""
        return np.asarray((self._chances() * self.frequencies[self.node.player]).sum(axis=1))

    def _rows(self, player: int, by: str) -> tuple[_Groups, Columns]:
        board = self.line.board
        groups = _Groups(by, self.play.game.weights[player] * avoiding(board) > 0, board)
        totals = {"weight": self.weights[player], "frequency": self.frequencies[player]}
        return groups, groups.names | {name: groups.sums(each) for name, each in totals.items()}

    def ranges(self, by: str) -> Columns:
        """`by` is "combo", "hand" or "player"."""
        parts = []
        for player in range(2):
            groups, rows = self._rows(player, by)
            shares = self.frequencies[player] + _LEAST_SHOWN**3
            found = np.array([self._values(player)[0], self._equities(player)])
            value, equity = groups.means(found, shares)
            realisation = ratio(value, equity * self.pot * (equity >= _LEAST_EQUITY))
            rows |= {"value": value, "equity": equity, "realisation": realisation}
            parts.append({"player": PLAYERS[player], **rows})
        return stacked(parts)

    def strategy(self, by: str) -> Columns:
        player, actions, chances = self.node.player, action_columns(self.node), self._chances()
        (groups, rows), shares = self._rows(player, by), self.frequencies[player]
        values = self._values(player)[1:]
        values[np.equal(self.node.actions, FOLD)] = 0
        # A group's value is that of the hands that take the action, or of all if none does.
        values = groups.means(values, shares * (chances + _LEAST_SHOWN**2)).T
        if by == "action":
            combos = (self.weights[player] * chances).sum(axis=1)
            return actions | {"probability": self.shares(), "combos": combos, "value": values[0]}
        found = {"probability": groups.means(chances, shares).T, "value": values}
        return by_action(rows, actions | found)


def next_cards(play: Play, lines: Mapping[int, Line], executor: Executor) -> Columns:
    """A row for each card and action, with both ranges' totals at the end of the card's line."""
    parts = []
    for card, line in lines.items():
        if has_deal(play.game.weights, line):
            position = Position(play, line, executor)
            totals = position.ranges("player")
            parts.append(
                {
                    "card": CARD_NAMES[card],
                    "frequency": deals_of(position.weights),
                    "first_value": totals["value"][0],
                    "second_value": totals["value"][1],
                    "first_equity": totals["equity"][0],
                    **action_columns(line.node),
                    "probability": position.shares(),
                }
            )
    total = sum(part["frequency"] for part in parts) or 1
    return stacked([part | {"frequency": part["frequency"] / total} for part in parts])


def action_columns(node: Node) -> Columns:
    actions = actions_at(node)
    return {
        "choice": [str(action) for action in actions],
        "action": [action.kind for action in actions],
        "amount": np.array([action.amount for action in actions]),
    }
