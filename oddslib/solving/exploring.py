"""What a solution says about one point in its tree, as the columns of a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_NAMES, avoiding
from oddslib.cards.holdings import DRAWS, MADE_HANDS, classify_combos
from oddslib.cards.notation import CARD_NAMES
from oddslib.engine.amounts import as_typed
from oddslib.errors import InputError
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.lines import Action, Line, actions_at
from oddslib.solving.menus import PLAYERS
from oddslib.solving.plays import Play
from oddslib.solving.ranges import can_be_dealt, ratio, scaled_reaches, unblocked_reach
from oddslib.solving.spots import Spot
from oddslib.solving.trees import node_of

# Smaller probabilities are what is left of the first iterations, and are shown as 0.
_LEAST_SHOWN = 1e-9
# A hand with less equity than this has none to realise.
_LEAST_EQUITY = 1e-4


def check_deal(spot: Spot, line: Line) -> None:
    if not can_be_dealt(spot.weights * avoiding(line.board)).any():
        raise InputError(
            f"The ranges have no deal {line.place}, as its cards block them. Choose other cards.",
            argument="line",
        )


class Position:
    """Both ranges at the end of a line. Arrays are over COMBOS, and amounts are as typed."""

    def __init__(self, spot: Spot, play: Play, line: Line, weights: Floats | None = None) -> None:
        check_deal(spot, line)
        self._spot, self._play, self.line = spot, play, line
        self.node = node_of(spot.tree, line.node)
        self.pot = as_typed(self.node.pot, spot.betting.scale)
        self._held = spot.weights * avoiding(line.board) > 0
        self.weights = play.weights_at(line.node, line.board) if weights is None else weights
        reaches = scaled_reaches(self.weights)
        deals = reaches * unblocked_reach(reaches[::-1])
        self.frequencies = ratio(deals, deals.sum(axis=1, keepdims=True), 0)

    def _values(self, player: int, executor: Executor) -> Floats:
        """Chips from here on: a row for the node, and one for each action."""
        line = self.line
        chips = self._play.final_values(player, line.node, line.board, self.weights, executor)
        return chips / self._spot.betting.scale

    def _equities(self, executor: Executor) -> Floats:
        return self._play.equities(self.line.board, self.weights, executor)

    def range_equities(self, executor: Executor) -> Floats:
        return _means(self._equities(executor), self.frequencies)

    def shares(self) -> Floats:
        """How often the range of the player to act takes each action."""
        return np.asarray((self._chances() * self.frequencies[self.node.player]).sum(axis=1))

    def _chances(self) -> Floats:
        chances = self._play.probabilities(self.line.node, self.line.board)
        return np.where(chances < _LEAST_SHOWN, 0, chances)

    def ranges(self, by: str, executor: Executor) -> dict[str, Any]:
        """`by` is "combo", "hand" or "player"."""
        values = np.array([self._values(player, executor)[0] for player in range(2)])
        measures = {"value": values, "equity": self._equities(executor)}
        totals = {"weight": self.weights, "frequency": self.frequencies}
        if by == "combo":
            players, combos = np.nonzero(self._held)
            names = self._combo_columns(combos)
            numbers = {name: each[self._held] for name, each in (totals | measures).items()}
        else:
            groups = self._groups(by)[1] if by == "hand" else np.ones((1, len(COMBO_NAMES)), bool)
            players, places = np.nonzero((groups & self._held[:, None]).any(axis=2))
            names = {"hand": [CLASS_NAMES[place] for place in places]} if by == "hand" else {}
            members = groups[places] & self._held[players]
            shares = members * (self.frequencies[players] + _LEAST_SHOWN**3)
            numbers = {name: (each[players] * members).sum(axis=1) for name, each in totals.items()}
            numbers |= {name: _means(each[players], shares) for name, each in measures.items()}
        due = numbers["equity"] * self.pot * (numbers["equity"] >= _LEAST_EQUITY)
        return {
            "player": [PLAYERS[player] for player in players],
            **names,
            **numbers,
            "realisation": ratio(numbers["value"], due),
        }

    def strategy(self, by: str, executor: Executor) -> dict[str, Any]:
        player, actions = self.node.player, actions_at(self._spot, self.line.node)
        chances, values = self._chances(), self._values(player, executor)[1:]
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
                **action_columns(actions),
                "probability": self.shares(),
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


def next_cards(
    spot: Spot, play: Play, lines: Mapping[int, Line], executor: Executor
) -> dict[str, Any]:
    """A row for each card and action, with both ranges' totals at the end of the card's line."""
    rows = []
    for card, line in lines.items():
        if can_be_dealt(spot.weights * avoiding(line.board)).any():
            position = Position(spot, play, line)
            totals = position.ranges("player", executor)
            deals = (position.weights[0] * unblocked_reach(position.weights[1])).sum()
            rows.append((card, deals, *totals["value"], totals["equity"][0], *position.shares()))
    if not rows:
        check_deal(spot, line)
    table, actions = np.array(rows), actions_at(spot, line.node)
    cards = {
        "card": [CARD_NAMES[card] for card, *_ in rows],
        "frequency": table[:, 1] / (table[:, 1].sum() or 1),
        **dict(zip(("first_value", "second_value", "first_equity"), table.T[2:5], strict=True)),
    }
    return _by_action(cards, actions, table[:, 5:])


def _means(values: Floats, shares: Floats) -> Floats:
    """Over the last axis, of the values that are known."""
    shares = shares * np.isfinite(values)
    return ratio((np.nan_to_num(values) * shares).sum(axis=-1), shares.sum(axis=-1))


def action_columns(actions: list[Action]) -> dict[str, Any]:
    return {
        "choice": [str(action) for action in actions],
        "action": [action.kind for action in actions],
        "amount": np.array([action.amount for action in actions]),
    }


def _by_action(
    hands: Mapping[str, Any], actions: list[Action], chances: Floats, values: Floats | None = None
) -> dict[str, Any]:
    """One row for each hand and action."""
    repeated = {name: np.repeat(cells, len(actions)) for name, cells in hands.items()}
    return {
        **{name: x.tolist() if x.dtype.kind == "U" else x for name, x in repeated.items()},
        **action_columns(actions * len(chances)),
        "probability": chances.ravel(),
        **({} if values is None else {"value": values.ravel()}),
    }
