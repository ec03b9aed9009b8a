"""The value of each action when the rest of the hand is solved from both players' ranges.

Only one hand's values are wanted, so the game is thinned around it. The cards to come and the
opponent's hands are picked evenly in order of that hand's share at showdown, and what the picked
cards still miss of its exact share is added back.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import COMBO_INDEX, COMBOS, avoiding
from oddslib.cards.hand_values import evaluate_many
from oddslib.cards.notation import Cards
from oddslib.decisions.beliefs import Question, combo_strengths
from oddslib.decisions.people import DOUBTS, is_person
from oddslib.decisions.spots import Spot
from oddslib.decisions.values import Appraisal
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import in_chips
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.menus import Menus, read_menus
from oddslib.solving.plays import Play
from oddslib.solving.subgames import solve_rest


class Detail(NamedTuple):
    """How finely a spot is solved."""

    # The first bets or raises, as shares of the pot. The least and the most are there too.
    sizes: Sequence[float]
    # The most hands in the seat's own range and in the opponent's.
    hands: tuple[int, int]
    # How many turns are dealt, and how many rivers on each.
    turns: int
    rivers: int
    # The exploitability to reach, and the error that is then left in a value as a share of the
    # geometric mean of the pot now and after the action. `tools/solved_errors.py` measures it.
    target: float
    error: float
    menus: Menus


def menus_of(bets: Any, flop: Any = (), turn: Any = (), river: Any = ()) -> Menus:
    """With each street's raises. A street that has any can be raised again, all-in."""
    raises = {"flop": flop, "turn": turn, "river": river}
    again = {street: ["all-in"] * bool(sizes) for street, sizes in raises.items()}
    return read_menus(bets, raises, again, all_in_at=0.6)


_ONE_BET = {"flop": [0.5], "turn": [0.67], "river": [0.75]}
_RIVER = menus_of([0.33, 0.75, 1.5], river=[0.7, "all-in"])
# By street.
USUAL = {
    1: Detail((0.4, 1), (200, 250), 24, 12, 0.005, 0.03, menus_of(_ONE_BET, [0.7], [0.7])),
    2: Detail(
        (0.33, 0.67, 1.25), (320, 380), 0, 48, 0.002, 0.02, menus_of(_ONE_BET, (), [0.7], [0.7])
    ),
    3: Detail((0.33, 0.5, 0.75, 1, 1.5, 2.5), (1326, 1326), 0, 0, 0.0008, 0.003, _RIVER),
}
QUICK = {
    1: Detail((0.4, 1), (150, 200), 14, 8, 0.01, 0.07, menus_of(_ONE_BET, [0.7])),
    2: Detail((0.4, 1), (150, 200), 0, 24, 0.005, 0.045, menus_of(_ONE_BET, (), [0.7], ["all-in"])),
    3: Detail((0.33, 0.67, 1.25), (400, 400), 0, 0, 0.002, 0.005, _RIVER),
}
# A size within this ratio of another is left out.
_ALIKE = 1.25
_UNUSED_ERROR, _SELDOM = 0.03, 0.02


def can_solve(question: Question) -> bool:
    """Whether two people are left after the flop, each with two cards, and one is to bet."""
    spot = question.spot
    seats = [spot.seat, *spot.live]
    is_due = spot.terms is not None and bool(spot.board) and len(seats) == len(spot.cards) == 2
    return is_due and all(is_person(question.entries[seat]) for seat in seats)


def _evenly(weights: Floats, order: Floats, count: int, offset: float) -> Floats:
    """About `count` of the weights, picked at even steps in some order, to stand for all."""
    if np.count_nonzero(weights) <= count:
        return weights
    # One that is heavier than a step is always picked, and keeps its weight.
    heaviest = np.sort(weights)[::-1]
    steps = (heaviest.sum() - heaviest.cumsum() + heaviest)[:count] / np.arange(count, 0, -1)
    step = steps[np.argmax(heaviest[:count] <= steps)]
    ranked, picked = np.argsort(order, kind="stable"), np.zeros(len(weights))
    light = np.where(weights < step, weights, 0)[ranked]
    picked[ranked] = np.diff(np.floor(light.cumsum() / step + offset), prepend=0) * step
    return np.where(weights < step, picked, weights)


class _Runouts:
    """The ways to finish the board, with the seat's share on each against each of COMBOS."""

    def __init__(self, spot: Spot) -> None:
        self.board, self.deck = spot.board, np.setdiff1d(np.arange(52), spot.seen)
        to_come = 5 - len(spot.board)
        self.cards = np.array(list(combinations(self.deck, to_come)), np.uint8, ndmin=2)
        self.free = np.array([avoiding((*spot.seen, *each)) for each in self.cards.tolist()])
        self.shares = np.zeros(self.free.shape, np.float32)
        hands = np.empty((1 + len(COMBOS), 7), np.uint8)
        for cards, free, shares in zip(self.cards, self.free, self.shares, strict=True):
            rows = hands[: 1 + np.count_nonzero(free)]
            rows[0, :2], rows[1:, :2], rows[:, 2:] = spot.cards, COMBOS[free], (*spot.board, *cards)
            strengths = evaluate_many(rows).astype(int)
            shares[free] = (np.sign(strengths[0] - strengths[1:]) + 1) / 2

    def mean_shares(self, counts: NDArray[np.floating]) -> Floats:
        """Against each of COMBOS, when each runout counts so often."""
        won, dealt = ((counts[:, None] * each).sum(axis=0) for each in (self.shares, self.free))
        return np.asarray(won / np.maximum(dealt, 1e-9), float)

    def picked(
        self, against: Floats, turns: int, rivers: int, rng: np.random.Generator
    ) -> tuple[dict[Cards, list[tuple[int, float]]], Floats]:
        """The cards to deal on each board with their weights, and how often each runout counts."""
        won, dealt = ((each * against).sum(axis=1) for each in (self.shares, self.free))
        table, counts = np.zeros((2, 52, 52))
        first, last = self.cards[:, 0], self.cards[:, -1]
        table[first, last] = table[last, first] = won / np.maximum(dealt, 1e-300)
        unseen = np.isin(range(52), self.deck).astype(float)
        boards: dict[Cards, list[tuple[int, float]]] = {}

        def pick(board: Cards, order: Floats, count: int) -> Floats:
            weights = _evenly(unseen * (np.arange(52) != board[-1]), order, count, rng.random())
            boards[board] = [(card, weights[card]) for card in np.flatnonzero(weights).tolist()]
            return weights

        if len(self.board) == 4:
            return boards, pick(self.board, table.diagonal(), rivers)[last]
        for turn in np.flatnonzero(pick(self.board, table.sum(axis=1), turns)).tolist():
            counts[turn] = pick((*self.board, turn), table[turn], rivers)
        return boards, (counts + counts.T)[first, last]


def _first_amounts(spot: Spot, sizes: Sequence[float], wanted: Sequence[int]) -> list[int]:
    """Other amounts are valued between these, so that the values of neighbours are near."""
    terms = spot.terms
    if terms is None or terms.least is None or terms.most is None:
        return []
    most = max(min(terms.most, terms.reach), terms.least)
    amounts, pot = [terms.least, most], spot.pot + terms.to_call
    largest = max((code for code in wanted if code < most), default=0)
    overbets = [2.5 * sizes[-1], 7 * sizes[-1]] * (largest > terms.price + 1.6 * sizes[-1] * pot)
    for share in (*sizes, *overbets):
        amount = terms.price + round(share * pot)
        amounts += [amount] * (terms.least * _ALIKE < amount < most / _ALIKE)
    return sorted(set(amounts))


def solved_values(
    question: Question,
    codes: Sequence[int],
    executor: Executor,
    details: Mapping[int, Detail] = USUAL,
) -> dict[str, Appraisal]:
    """Under "value", and under each of DOUBTS against the range of such an opponent."""
    spot, rng = question.spot, np.random.default_rng(question.seed)
    view, terms, runouts = question.view, spot.terms, _Runouts(spot)
    assert terms is not None
    detail, (other,), combo = details[spot.street], spot.live, COMBO_INDEX[spot.cards]
    ranges = {"value": question.by_combo(other)}
    ranges |= {name: question.doubting(name).by_combo(other) for name in DOUBTS}
    exact, free = runouts.mean_shares(np.ones(len(runouts.cards), np.float32)), avoiding(spot.seen)
    is_all_in = not view.stacks[other] or view.stacks[spot.seat] == view.to_call
    ends = is_all_in or (spot.street == 3 and bool(terms.to_call or spot.seat > other))
    # The value of a call that ends the betting, and the error that a sampled range leaves in it.
    pot, called, noise = _pot_after(spot, view, CALL), {}, {}
    for name, (weights, squares) in ranges.items():
        share = weights @ exact / (weights @ free)
        called[name] = pot * share - terms.to_call
        noise[name] = pot * np.sqrt(squares @ (free * (exact - share) ** 2)) / (weights @ free)
    stays = np.array(codes) != FOLD
    if is_all_in:
        return {x: Appraisal.solved(called[x] * stays + 0.0, noise[x] * stays) for x in ranges}

    strengths, theirs = combo_strengths(spot.board), ranges["value"][0]
    own = _evenly(question.by_combo(spot.seat)[0], strengths, detail.hands[0], rng.random())
    # The hand may be one that the range lacks. It then plays its best, and changes nothing.
    own[combo] = max(own[combo], 1e-5 * own.sum())
    order = np.where(free, exact.round(2) - 1e-7 * strengths, 2 + strengths)
    kept = _evenly(theirs, order, detail.hands[1], rng.random())
    kept = kept if kept @ free else theirs
    boards, missed = None, 0 * exact
    if spot.street < 3:
        boards, counts = runouts.picked(kept, detail.turns, detail.rivers, rng)
        missed = exact - runouts.mean_shares(counts)
    by_seat = 1 if spot.seat < other else -1
    rest = solve_rest(
        view,
        spot.board,
        np.array([own, kept][::by_seat]),
        detail.menus,
        detail.target,
        first=_first_amounts(spot, detail.sizes, codes),
        sample=boards.__getitem__ if boards else None,
        executor=executor,
    )
    root = rest.game.root
    actions, found = np.array(root.actions), {}
    pots = np.array([_pot_after(spot, view, code) for code in actions])
    staying = np.array([_staying(rest, code) for code in actions.tolist()])
    is_exact = (actions == FOLD) | ((actions == CALL) & ends)
    # The answer to an action that the range seldom takes is not pinned down, so it varies more.
    usage = (rest.probabilities(root, spot.board) * own).sum(axis=1) / own.sum()
    errors = (detail.error + _UNUSED_ERROR * _SELDOM / (_SELDOM + usage)) * ~is_exact
    errors *= np.sqrt(pots * pot)
    for name, (weights, _) in ranges.items():
        against = kept * weights / np.maximum(theirs, 1e-300)
        both = np.array([own, against][::by_seat])
        values = rest.values(root.player, root, spot.board, both, executor, best=True)[1:, combo]
        values += pots * (staying @ (against * free * missed)) / (against @ free)
        values = np.where(is_exact, np.where(actions == CALL, called[name], 0), values)
        stderr = np.hypot(_between(codes, actions, errors), noise[name] * stays)
        found[name] = Appraisal.solved(_between(codes, actions, values), stderr)
    return found


def _pot_after(spot: Spot, view: SeatView, code: int) -> int:
    """What the winner is paid, if the action is a call or is called."""
    assert spot.terms is not None
    stakes, (to_call, price, *_, reach) = spot.setup.stakes, spot.terms
    uncalled = max(in_chips(max(view.bets), stakes.scale) - price, 0)
    pot = spot.pot - uncalled + to_call + 2 * max(min(code, reach) - price, 0)
    return pot - min(int(stakes.rake * pot + 1e-6), stakes.rake_cap)


def _staying(rest: Play, code: int) -> Floats:
    """How often each of the opponent's hands goes on after an action."""
    node, board = rest.game.root.after([code]), rest.game.board
    return 1 - rest.probabilities(node, board)[0] if code > CALL else np.ones(len(COMBOS))


def _between(codes: Sequence[int], actions: NDArray[np.int64], values: Floats) -> Floats:
    bets = actions > CALL
    return np.array(
        [
            np.interp(np.log(code), np.log(actions[bets]), values[bets])
            if code > CALL and bets.any()
            else values[actions == min(code, CALL)].sum()
            for code in codes
        ]
    )
