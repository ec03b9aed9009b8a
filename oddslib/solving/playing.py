"""The strategy "solver", which solves the turn and the river of a pot of two as it plays.

Every answer follows from the public state alone, so the caches change nothing but the time.
"""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from oddslib._ext.engine import strategy as native
from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.ranges import RangeStrategy, moments_of, unbeatable, without_chance
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import COMBO_INDEX, avoiding
from oddslib.cards.notation import parse_cards
from oddslib.engine.actions import CALL, FOLD
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.menus import Menus, read_menus
from oddslib.solving.played import possible_hands
from oddslib.solving.plays import codes_of
from oddslib.solving.subgames import solve_rest
from oddslib.solving.trees import Codes, Node
from oddslib.strategies.bots import Bot
from oddslib.strategies.pace import SOLVER
from oddslib.strategies.ranges import Carried, Hands, carried
from oddslib.strategies.seating import seat_players
from oddslib.strategies.styles import STYLES, Style


class _Effort(NamedTuple):
    menus: Menus
    # The exploitability to reach, as a share of the pot.
    target: float
    iterations: int


# All-in, unless the stacks are so deep that a solve would not settle.
_MOST = "50pots"
_EFFORTS = {
    # The river is coarse here, since it is solved again when it comes.
    "turn": _Effort(
        read_menus(
            {"turn": [0.4, 1], "river": [0.75]},
            {"turn": ["normal"], "river": []},
            {"turn": [_MOST], "river": []},
            max_raises=3,
            all_in_at=0.67,
        ),
        0.01,
        100,
    ),
    "river": _Effort(
        read_menus([0.35, 0.75, 1.5, _MOST], [0.6, _MOST], _MOST, max_raises=3, all_in_at=0.67),
        0.004,
        300,
    ),
}
# How much of any two cards is added to a range. Its own then has a play for every hand.
_OWN_SPREAD, _THEIR_SPREAD = 0.002, 0.02
# On the turn an opponent may have strayed from "expert", above all one who has only called.
_BETTOR_SPREAD, _CALLER_SPREAD = 0.08, 0.3
# For an opponent's turn: the odds that it plays as "expert", and the least chance of any action.
_ODDS_OF_EXPERT, _ANY_ACTION = 0.4, 0.01
# Rarer actions are what is left of the first iterations.
_LEAST_CHANCE = 0.005
# How many dealt hands stand for a range in Shrinkage.
_DEALT = 24_000


class _Decision(NamedTuple):
    seat: int
    actions: list[int]
    # A row of COMBOS for each action.
    chances: Floats


@dataclass(frozen=True)
class _Street:
    """Where solving begins on a street, for one of the two seats."""

    seat: int
    face_up: tuple[str, ...]
    public: tuple[Any, ...]
    view: SeatView = field(compare=False)

    @property
    def seats(self) -> list[int]:
        return [seat for seat, folded in enumerate(self.view.folded) if not folded]


def _street_of(
    view: SeatView, name: str, seat: int, face_up: tuple[str, ...]
) -> tuple[_Street, Codes] | None:
    """With the actions since. None if the street had no decision while just two were left."""
    actions, start = view.actions, None
    for at, (street, _, kind, _) in enumerate([*actions, (view.street, 0, "", 0)]):
        if kind == "fold":
            start = None
        elif street == name and start is None:
            start = at
    if start is None:
        return None
    line = codes_of([each for each in actions[start:] if each[0] == name], view._scale)
    first = view
    if line:
        moments = moments_of(view, actions[start][1])
        first = next(
            then for then, code in moments if code is not None and len(then.actions) == start
        )
    public = first.game, first._stakes, first.stacks, first.pot, first.actions, first.board
    return _Street(seat, face_up, public, without_chance(first)), line


@lru_cache(maxsize=64)
def _ranges(street: _Street) -> Floats:
    """A row of COMBOS for each of the two seats."""
    view, possible = street.view, avoiding(parse_cards(street.view.board))
    if view.street == "river" and (turn := _street_of(view, "turn", street.seat, street.face_up)):
        weights = _after_turn(*turn, view)
    else:
        weights = np.array([_as_expert(view, seat, _DEALT).by_combo() for seat in street.seats])
    theirs = _THEIR_SPREAD
    if view.street == "turn":
        kinds = {
            kind
            for _, seat, kind, _ in view.actions
            if seat != street.seat and seat in street.seats
        }
        theirs = _BETTOR_SPREAD if kinds & {"bet", "raise"} else _CALLER_SPREAD
    spread = np.where(np.equal(street.seats, street.seat), _OWN_SPREAD, theirs)[:, None]
    known = _shares(weights * possible * avoiding(parse_cards(street.face_up)))
    return np.asarray(known + spread * possible / possible.sum())


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300))


def _as_expert(view: SeatView, seat: int, dealt: int) -> Carried:
    expert = seat_players([Bot("expert")] * len(view.stacks), view.game)[0][0]
    return carried(expert, view, seat, possible_hands(view, dealt, seat))


def _after_turn(turn: _Street, line: Codes, river: SeatView) -> Floats:
    """The opponent may have played the turn as it was solved, or as "expert" does, or anyhow."""
    weights, decisions = _ranges(turn).copy(), _solved(turn, _surprises(turn, line))
    for at, action in enumerate(line):
        seat, actions, chances = decisions[line[:at]]
        doubt = _ANY_ACTION * (seat != turn.seat)
        weights[turn.seats.index(seat)] *= chances[actions.index(action)] + doubt
    other = 1 - turn.seats.index(turn.seat)
    found = _as_expert(river, turn.seats[other], _DEALT // 4)
    since = len(turn.view.actions)
    chance = math.prod(each.share for each in found.readings if len(each.view.actions) >= since)
    weights[other] += _ODDS_OF_EXPERT * chance * _shares(found.by_combo())
    return weights


def _surprises(street: _Street, line: Codes) -> Codes:
    """The line up to its last action that the tree lacks until it is added."""
    included: Codes = ()
    for at, action in enumerate(line):
        if action > CALL:
            tree = _EFFORTS[street.view.street].menus.tree(street.view, included)
            if action not in Node(tree).after(line[:at]).actions:
                included = line[: at + 1]
    return included


@lru_cache(maxsize=128)
def _solved(street: _Street, included: Codes) -> dict[Codes, _Decision]:
    """Every decision of the street. The seat's own before a surprise stay as they were."""
    view, fixed = street.view, {}
    menus, target, most = _EFFORTS[view.street]
    for at, action in enumerate(included):
        if street.seats[(street.seats.index(view.seat) + at) % 2] == street.seat:
            before = _solved(street, _surprises(street, included[:at]))[included[:at]]
            if action in before.actions:
                fixed[included[:at]] = before.chances
    board, weights, decisions = parse_cards(view.board), _ranges(street), {}
    play = solve_rest(
        view, board, weights, menus, target, included=included, fixed=fixed, max_iterations=most
    )
    for line, node in play.game.root.decisions(play.game.root.street):
        chances = play.probabilities(node, board)
        chances = fixed.get(line, _shares((chances * (chances >= _LEAST_CHANCE)).T).T)
        decisions[line] = _Decision(street.seats[node.player], node.actions, chances)
    return decisions


def _weigh(view: SeatView, hands: Hands) -> tuple[list[int], Floats] | None:
    solves = view.street in _EFFORTS and view.opponents == 1
    if not (solves and (found := _street_of(view, view.street, view.seat, view.face_up))):
        return None
    street, line = found
    _, actions, by_combo = _solved(street, _surprises(street, line))[line]
    chances = by_combo[:, COMBO_INDEX[hands[:, 0], hands[:, 1]]]
    if actions[0] == FOLD:
        # A solve is only near to right, and does not know a player's own discards.
        folding = np.flatnonzero(chances[0])
        safe = folding[unbeatable(view, hands[folding])] if len(folding) else folding
        chances[1, safe] += chances[0, safe]
        chances[0, safe] = 0
    return actions, chances


def _compiled(game: str, assessor: Assessor) -> native.Strategy:
    return RangeStrategy(_weigh, STYLES["expert"].compiled(game, assessor))


# The solver imports the strategies, so this one adds itself to their register.
STYLES[SOLVER] = Style(_compiled)
