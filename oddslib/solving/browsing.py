"""What the solution browser shows at each click. `browsing.js` draws it.

A request has the `steps` of a line, and how many of them lead to the point that is shown, `at`.
The later steps stay on show, so that the user can look back without losing the line.
"""

from typing import Any

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.solving.tree import DEAL, DECISION
from oddslib.cards.combos import CLASS_NAMES, COMBO_NAMES, avoiding
from oddslib.cards.holdings import DRAWS, MADE_HANDS, classify_combos, draw_names, draws_in
from oddslib.cards.notation import CARD_NAMES, card_text
from oddslib.montecarlo.executor import Executor
from oddslib.solving.exploring import Position, check_deal, has_deal
from oddslib.solving.lines import Line, actions_at, follow_line
from oddslib.solving.menus import PLAYERS
from oddslib.solving.plots import action_colours
from oddslib.solving.spots import Betting, Spot
from oddslib.solving.training import Solved
from oddslib.solving.trees import Node


def view_for(
    spot: Spot, play: Solved, first: Line, executor: Executor, request: dict[str, Any]
) -> dict[str, Any]:
    steps = request.get("steps", first.text.split(", ") if first.text else [])
    lines = [follow_line(spot, steps[:end]) for end in range(len(steps) + 1)]
    check_deal(spot.weights, lines[-1])
    positions = [Position(play, line, executor) for line in lines]
    here = positions[at := request.get("at", len(steps))]
    return {
        "spot": spot.arguments() | {"exploitability": play.record()["exploitability"]},
        "locks": [lock.text for lock in play.game.locks],
        "steps": steps,
        "at": at,
        "points": [_point(spot.betting, position) for position in positions],
        "board": card_text(here.line.board),
        "players": _players(here),
        "next_cards": _next_cards(here) if here.node.kind == DEAL else None,
        "names": {"hands": CLASS_NAMES, "made": MADE_HANDS, "draws": DRAWS},
    }


def _point(betting: Betting, position: Position) -> dict[str, Any]:
    """One box of the line: a decision, a card to come or the end of the hand."""
    if (node := position.node).kind != DECISION:
        street = STREETS[node.street + 1] if node.kind == DEAL else None
        return {"pot": position.pot, "street": street}
    return {
        "pot": position.pot,
        "behind": betting.stack - (node.matched / betting.scale - betting.pot) / 2,
        "player": node.player,
        "locked": position.play.game.lock_at(node, position.line.board) is not None,
        "actions": _actions(node),
        "shares": _listed(position.shares()),
    }


def _next_cards(here: Position) -> dict[str, Any]:
    """For each card that can come, how the first player's range then plays, unless all-in."""
    (after,), shares = here.node.below, {}
    actions = _actions(after) if after.kind == DECISION else []
    for card, name in enumerate(CARD_NAMES):
        line = here.line.then(name, after, card)
        if card not in here.line.board and has_deal(here.play.game.weights, line):
            then = Position(here.play, line, here.executor, here.weights * avoiding([card]))
            shares[name] = _listed(then.shares()) if actions else []
    return {"actions": actions, "shares": shares}


def _actions(node: Node) -> list[dict[str, Any]]:
    actions = actions_at(node)
    colours = action_colours([str(action) for action in actions])
    return [
        action._asdict() | {"choice": str(action), "colour": colours[str(action)]}
        for action in actions
    ]


def _players(position: Position) -> list[list[dict[str, Any]]]:
    """Each player's combos. Those of the player to act have their mixes and values."""
    table = position.ranges("combo")
    draws = dict(zip(COMBO_NAMES, classify_combos(position.line.board)[1].tolist(), strict=True))
    columns = {name: table[name] for name in ("player", "combo", "hand", "hand_class")}
    columns |= {name: _listed(table[name]) for name in ("weight", "frequency", "value", "equity")}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for row in rows:
        row |= {"draws": draws_in(bits := draws[row["combo"]]), "draw_names": draw_names(bits)}
    players = [[row for row in rows if row["player"] == player] for player in PLAYERS]
    if position.node.kind == DECISION:
        acting, play = players[position.node.player], position.strategy("combo")
        for name, column in {"mix": "probability", "values": "value"}.items():
            for row, own in zip(
                acting, _listed(play[column].reshape(len(acting), -1)), strict=True
            ):
                row[name] = own
    return players


def _listed(numbers: Any) -> Any:
    """With None for NaN, which JSON lacks."""
    return np.ma.masked_invalid(numbers).tolist()
