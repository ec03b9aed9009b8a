"""Locked decisions, at which the user says how some hands play, or how often the range does."""

import numbers
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from oddslib.cards.class_filter import class_weights, names_classes
from oddslib.cards.combos import COMBO_NAMES, avoiding
from oddslib.cards.notation import Cards
from oddslib.cards.ranges import Range, combo_weights
from oddslib.engine.lines import read_step
from oddslib.errors import InputError, about, is_list, quoted
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import UNLOCKED, Lock
from oddslib.solving.lines import Line, line_to_decision, matching_action
from oddslib.solving.menus import PLAYERS
from oddslib.solving.spots import Spot

REST, FREE = "rest", "free"
_FREQUENCY = re.compile(r"(\d*\.?\d+) ?(%?)( of the time)?")
# The line ends at the last colon before any hands, as both may have others: "BB: bet: call=AA:0.5".
_LOCK = re.compile(r"([^=]*):(.*)", re.DOTALL)
_ROUNDING = 1e-6
_EXAMPLE = "{'check, bet 100': {'call': 'top pair+', 'fold': 'rest'}}"


@about("locks")
def read_locks(spot: Spot, locks: Any) -> list[Lock]:
    read: dict[str, Lock] = {}
    for given, play in _pairs(locks):
        line = line_to_decision(spot, given)
        if line.text in read:
            raise InputError(f"The decision {line.place} is locked twice. Give it once.")
        read[line.text] = _read_lock(spot, line, play)
    return list(read.values())


def _pairs(locks: Any) -> list[tuple[Any, Any]]:
    if locks is None or isinstance(locks, Mapping):
        return list((locks or {}).items())
    texts = list(locks) if is_list(locks) else [locks]
    found = [match for text in texts if isinstance(text, str) and (match := _LOCK.fullmatch(text))]
    if len(found) < len(texts):
        raise InputError(
            f"Give locks as {_EXAMPLE}, or as text such as "
            f"'check, bet 100: call=top pair+; fold=rest', not {quoted(locks)}."
        )
    return [(match[1], match[2]) for match in found]


def _read_lock(spot: Spot, line: Line, play: Any) -> Lock:
    actions = line.node.children
    if isinstance(play, str):
        parts = [part.partition("=") for part in play.split(";") if part.strip()]
        named = [(action, hands or REST) for action, _, hands in parts]
    else:
        named = list(play.items()) if isinstance(play, Mapping) else []
    if not named:
        raise InputError(f"Give the hands for each action, as in {_EXAMPLE}, not {quoted(play)}.")
    # By the place of the action. The last place is for the hands that stay free.
    given, rest = [], []
    for name, hands in named:
        word = str(name).strip().lower()
        row = actions if word == FREE else matching_action(spot, line.node, read_step(word))
        if row is None:
            raise line.refusal(f"{quoted(word)} is not in the tree")
        if isinstance(hands, str) and hands.strip().lower() == REST:
            rest.append(row)
        else:
            given.append((row, hands))
    if len(rest) > 1:
        raise InputError(f"The lock {line.place} gives the {REST!r} twice. Give it to one action.")
    shares = [(row, share) for row, hands in given if (share := _frequency(hands)) is not None]
    if not shares:
        return Lock(line.node, line.board, _probabilities(spot, line, given, rest), line.text)
    if len(shares) < len(given):
        raise InputError(f"The lock {line.place} has both frequencies and hands. Give one kind.")
    free = np.full((actions, len(COMBO_NAMES)), UNLOCKED)
    return Lock(line.node, line.board, free, line.text, _shares(line, actions, shares, rest))


def _frequency(given: Any) -> float | None:
    if not isinstance(given, str):
        is_number = isinstance(given, numbers.Real) and not isinstance(given, bool)
        return float(given) if is_number else None
    match = _FREQUENCY.fullmatch(given.strip().lower())
    if match and match[2] and not match[3]:
        raise InputError(
            f"{quoted(given.strip())} in a lock could be a frequency or a range. Write "
            f"'{match[1]}% of the time' or 'top {match[1]}%'."
        )
    # "22" and "98" are hands.
    if not match or (len(match[0]) == 2 and match[0].isdecimal()):
        return None
    return float(match[1]) / (100 if match[2] else 1)


def _shares(
    line: Line, actions: int, given: list[tuple[int, float]], rest: list[int]
) -> tuple[float, ...]:
    shares = dict(given)
    total = sum(shares.values())
    if len(shares) < len(given) or shares.keys() & rest:
        raise InputError(f"The lock {line.place} names an action twice. Give it once.")
    if not (min(shares.values()) >= 0 and total <= 1 + _ROUNDING) or (
        total < 1 - _ROUNDING and shares.keys() >= set(range(actions))
    ):
        raise InputError(
            f"The frequencies of the lock {line.place} add up to {total:g}. Give shares from 0 to "
            "1, such as 0.6, and leave what remains to another action."
        )
    shares |= dict.fromkeys(rest, max(1 - total, 0))
    if shares.keys() <= {actions}:
        raise InputError(f"The lock {line.place} gives no action a frequency.")
    # What is left over is shared as the solver likes, unless there is nothing.
    others = 0 if sum(shares.values()) - shares.get(actions, 0) > 1 - _ROUNDING else np.nan
    return tuple(shares.get(row, others) for row in range(actions))


def _probabilities(spot: Spot, line: Line, given: list[tuple[int, Any]], rest: list[int]) -> Floats:
    player, rows = line.node.player, np.zeros((line.node.children + 1, len(COMBO_NAMES)))
    for row, hands in given:
        rows[row] += _weights(hands, line.board)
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
        raise InputError(
            f"The lock {line.place} gives {COMBO_NAMES[combo]} chances that add up to "
            f"{total[combo]:g}{', and also leaves it free' * bool(rows[-1, combo])}. {advice}."
        )
    if not locked.any():
        raise InputError(
            f"The lock {line.place} names no hand of the {PLAYERS[player]} player's range."
        )
    return np.where(locked, rows[:-1] / np.where(locked, total, 1), UNLOCKED)


def _weights(hands: Any, board: Cards) -> Floats:
    """A range, or classes of hands such as "top pair+, flush draw"."""
    if isinstance(hands, str):
        hands = re.sub(r"(?i)^\s*top (?=[\d.])", "", hands)
    return class_weights(hands, board) if names_classes(hands) else combo_weights(Range(hands))
