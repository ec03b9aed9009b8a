"""Locked decisions, at which some or all hands play as the user says."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from oddslib.cards.class_filter import class_weights, names_classes
from oddslib.cards.combos import COMBO_NAMES, avoiding
from oddslib.cards.notation import Cards
from oddslib.cards.ranges import Range, combo_weights
from oddslib.engine.lines import read_step
from oddslib.errors import InputError, is_list, listed, quoted
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import UNLOCKED, Lock
from oddslib.solving.lines import Line, actions_at, line_to_decision, matching_action
from oddslib.solving.menus import PLAYERS
from oddslib.solving.spots import Spot
from oddslib.solving.trees import node_of

REST, FREE = "rest", "free"
_ROUNDING = 1e-6
_EXAMPLE = "{'check, bet 100': {'call': 'top pair+', 'fold': 'rest'}}"


def read_locks(spot: Spot, locks: Any) -> list[Lock]:
    read: dict[str, Lock] = {}
    for given, play in _pairs(locks):
        line = line_to_decision(spot, given, "locks")
        if line.text in read:
            raise _fault(f"The decision {line.place} is locked twice. Give it once.")
        read[line.text] = Lock(line.node, line.board, _probabilities(spot, line, play), line.text)
    return list(read.values())


def _pairs(locks: Any) -> list[tuple[Any, Any]]:
    if locks is None or isinstance(locks, Mapping):
        return list((locks or {}).items())
    texts = list(locks) if is_list(locks) else [locks]
    if not all(isinstance(text, str) and ":" in text for text in texts):
        raise _fault(
            f"Give locks as {_EXAMPLE}, or as text such as "
            f"'check, bet 100: call=top pair+; fold=rest', not {quoted(locks)}."
        )
    return [(line, play) for line, _, play in (text.partition(":") for text in texts)]


def _probabilities(spot: Spot, line: Line, play: Any) -> Floats:
    actions, player = actions_at(spot, line.node), node_of(spot.tree, line.node).player
    if isinstance(play, str):
        parts = [part.partition("=") for part in play.split(";") if part.strip()]
        named = [(action, hands or REST) for action, _, hands in parts]
    else:
        named = list(play.items()) if isinstance(play, Mapping) else []
    if not named:
        raise _fault(f"Give the hands for each action, as in {_EXAMPLE}, not {quoted(play)}.")
    # The last row is for the hands that stay free.
    rows, rest = np.zeros((len(actions) + 1, len(COMBO_NAMES))), []
    for name, hands in named:
        word = str(name).strip().lower()
        row = len(actions) if word == FREE else matching_action(spot, line.node, read_step(word))
        if row is None:
            raise _fault(
                f"{quoted(word)} is not in the tree {line.place}: the {PLAYERS[player]} player may "
                f"{listed(actions)}."
            )
        if isinstance(hands, str) and hands.strip().lower() == REST:
            rest.append(row)
        else:
            rows[row] += _weights(hands, line.board)
    if len(rest) > 1:
        raise _fault(f"The lock {line.place} gives the {REST!r} twice. Give it to one action.")
    rows[rest] += np.maximum(1 - rows.sum(axis=0), 0)
    rows *= (spot.weights[player] > 0) & avoiding(line.board)
    total = rows[:-1].sum(axis=0)
    locked = total > _ROUNDING
    for combo in np.flatnonzero(locked & (np.maximum(abs(total - 1), rows[-1]) > _ROUNDING)):
        advice = (
            f"Give the {REST!r} to an action"
            if total[combo] + rows[-1, combo] < 1
            else "Name it once"
        )
        raise _fault(
            f"The lock {line.place} gives {COMBO_NAMES[combo]} chances that add up to "
            f"{total[combo]:g}{', and also leaves it free' * bool(rows[-1, combo])}. {advice}."
        )
    if not locked.any():
        raise _fault(
            f"The lock {line.place} names no hand of the {PLAYERS[player]} player's range."
        )
    return np.where(locked, rows[:-1] / np.where(locked, total, 1), UNLOCKED)


def _weights(hands: Any, board: Cards) -> Floats:
    """A range, or classes of hands such as "top pair+, flush draw"."""
    return class_weights(hands, board) if names_classes(hands) else combo_weights(Range(hands))


def _fault(message: str) -> InputError:
    return InputError(message, argument="locks")
