"""What a solution says about one point in its tree, as the columns of a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.cfr import EVALUATE
from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_NAMES, avoiding
from oddslib.cards.holdings import DRAWS, MADE_HANDS, classify_combos
from oddslib.cards.notation import Cards
from oddslib.errors import InputError
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import Game, Stored
from oddslib.solving.lines import PLAYERS, Action, Line, actions_at
from oddslib.solving.ranges import can_be_dealt, scaled_reaches, unblocked_reach
from oddslib.solving.training import run_passes
from oddslib.solving.trees import node_of

# As in ext/solving/walk/decisions.h.
_LEAST_AVERAGE = 1e-25
# Smaller probabilities are what is left of the first iterations, and are shown as 0.
_LEAST_SHOWN = 1e-9
# A hand that blocks nearly all of the opponent's reach has a value that is mostly rounding.
_LEAST_UNBLOCKED = 1e-5


def probabilities_at(game: Game, averages: Stored, board: Cards, node: int) -> Floats:
    """A row of COMBOS for each action, with 0 for those that the player cannot hold."""
    index, combos = game.runouts.find(board)
    weights = np.maximum(game.native.rows_at(averages, index, node), _LEAST_AVERAGE, dtype=float)
    probabilities = np.zeros((len(weights), len(COMBO_NAMES)))
    probabilities[:, combos[node_of(game.tree, node).player]] = weights / weights.sum(axis=0)
    return probabilities


def check_deal(game: Game, line: Line) -> None:
    if not can_be_dealt(game.spot.weights * avoiding(line.board)).any():
        raise InputError(
            f"The ranges have no deal {line.place}, as its cards block them. Choose other cards.",
            argument="line",
        )


class Position:
    """Both ranges at the end of a line. Arrays are over COMBOS."""

    def __init__(self, game: Game, averages: Stored, line: Line) -> None:
        check_deal(game, line)
        self._game, self._averages, self.line = game, averages, line
        self.node = node_of(game.tree, line.node)
        self.weights = game.spot.weights * avoiding(line.board)
        self._held = self.weights > 0
        for step in line.steps:
            chances = probabilities_at(game, averages, step.board, step.node)[step.choice]
            self.weights[node_of(game.tree, step.node).player] *= chances
        self._reaches = scaled_reaches(self.weights)
        self._against = unblocked_reach(self._reaches[::-1])
        deals = self._reaches * self._against
        self.frequencies = _ratio(deals, deals.sum(axis=1, keepdims=True), 0)

    def _values(self, player: int, executor: Executor) -> Floats:
        """Chips from here on: a row for the node, and one for each action."""
        game, board = self._game, self.line.board
        walker = game.walker(
            None, self._averages, executor.run.threads, board, self.line.node, self._reaches
        )
        (rows,) = run_passes(game, walker, [(EVALUATE, player, 0, 0)], executor)
        sums = np.zeros((len(rows), len(COMBO_NAMES)))
        sums[:, game.runouts.find(board)[1][player]] = rows
        against = self._against[player]
        against = against * (against > _LEAST_UNBLOCKED * self._reaches[1 - player].sum())
        # The walk counts from an even split of the matched chips. A bettor also has its bet out.
        unmatched = (self.node.pot - self.node.matched) * (player != self.node.player)
        return _ratio(sums, against) * game.spot.betting.pot + self.node.matched / 2 + unmatched

    def ranges(self, executor: Executor) -> dict[str, Any]:
        players, combos = np.nonzero(self._held)
        values = np.array([self._values(player, executor)[0] for player in range(2)])
        return {
            "player": [PLAYERS[player] for player in players],
            **self._combo_columns(combos),
            "weight": self.weights[self._held],
            "frequency": self.frequencies[self._held],
            "value": values[self._held],
        }

    def strategy(self, by: str, executor: Executor) -> dict[str, Any]:
        game, player = self._game, self.node.player
        actions = actions_at(game.tree, game.spot, self.line.node)
        chances = probabilities_at(game, self._averages, self.line.board, self.line.node)
        chances[chances < _LEAST_SHOWN] = 0
        values = self._values(player, executor)[1:]
        values[[action.kind == "fold" for action in actions]] = 0
        weights, frequencies = self.weights[player], self.frequencies[player]
        held = self._held[player]
        if by == "combo":
            combos = np.flatnonzero(held)
            hands = self._combo_columns(combos) | {
                "weight": weights[held],
                "frequency": frequencies[held],
            }
            return _by_action(hands, actions, chances.T[held], values.T[held])
        # A group's value is that of the hands that take the action, or of all if none does.
        taking = chances + _LEAST_SHOWN**2
        if by == "action":
            return {
                **_action_columns(actions),
                "probability": (frequencies * chances).sum(axis=1),
                "combos": (weights * chances).sum(axis=1),
                "value": _means(values, frequencies * taking),
            }
        names, members = self._groups(by)
        members &= held
        used = members.any(axis=1)
        hands = {column: np.array(texts)[used].tolist() for column, texts in names.items()}
        members = members[used]
        hands["weight"], hands["frequency"] = (
            (members * x).sum(axis=1) for x in (weights, frequencies)
        )
        shares = (members * frequencies)[:, None]
        return _by_action(hands, actions, _means(chances, shares), _means(values, shares * taking))

    def _combo_columns(self, combos: NDArray[np.intp]) -> dict[str, Any]:
        made = classify_combos(self.line.board)[0]
        return {
            "combo": [COMBO_NAMES[combo] for combo in combos],
            "hand": [CLASS_NAMES[number] for number in CLASS_OF_COMBO[combos]],
            "hand_class": [MADE_HANDS[number] for number in made[combos]],
        }

    def _groups(self, by: str) -> tuple[dict[str, tuple[str, ...]], NDArray[np.bool_]]:
        """The columns that name each group, and a row of its members."""
        if by == "hand":
            return {"hand": CLASS_NAMES}, np.arange(len(CLASS_NAMES))[:, None] == CLASS_OF_COMBO
        made, draws = classify_combos(self.line.board)
        members = [made == number for number in range(len(MADE_HANDS))]
        members += [draws >> number & 1 == 1 for number in range(len(DRAWS))]
        groups = ("made",) * len(MADE_HANDS) + ("draw",) * len(DRAWS)
        return {"group": groups, "hand_class": MADE_HANDS + DRAWS}, np.array(members)


def _ratio(top: Floats, bottom: Floats, otherwise: float = np.nan) -> Floats:
    return np.asarray(
        np.divide(top, bottom, out=np.full(top.shape, float(otherwise)), where=bottom > 0)
    )


def _means(values: Floats, shares: Floats) -> Floats:
    """Over the last axis, of the values that are known."""
    shares = shares * np.isfinite(values)
    return _ratio((np.nan_to_num(values) * shares).sum(axis=-1), shares.sum(axis=-1))


def _action_columns(actions: list[Action]) -> dict[str, Any]:
    return {
        "choice": [str(action) for action in actions],
        "action": [action.kind for action in actions],
        "amount": np.array([action.amount for action in actions]),
    }


def _by_action(
    hands: Mapping[str, Any], actions: list[Action], chances: Floats, values: Floats
) -> dict[str, Any]:
    """One row for each hand and action."""
    repeated = {name: np.repeat(cells, len(actions)) for name, cells in hands.items()}
    return {
        **{name: x.tolist() if x.dtype.kind == "U" else x for name, x in repeated.items()},
        **_action_columns(actions * len(chances)),
        "probability": chances.ravel(),
        "value": values.ravel(),
    }
