"""Locks by frequency, where the solver chooses the hands.

In training each locked action has a price, which rises while the action is taken too often. So
the hands that gain most from it take it, and earlier decisions allow for the lock. The average
strategy comes close to the frequencies, and is then tilted to meet them.
"""

from itertools import zip_longest
from typing import Any

import numpy as np

from oddslib._ext.solving.cfr import RESPOND
from oddslib._ext.solving.tree import DECISION
from oddslib.cards.notation import Cards
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import Lock
from oddslib.solving.plays import Play
from oddslib.solving.ranges import ratio, unblocked_reach

# In pots, for each unit by which an action is too frequent: the rise of its price in one
# iteration, and a surcharge for that iteration alone, which damps the swings.
_RISE, _SURCHARGE = 0.3, 0.3
_MOST_TILTS, _CLOSE_ENOUGH = 500, 1e-6


def _against(play: Play, lock: Lock) -> tuple[Floats, Floats]:
    """The locked player's reach, and the opponent's reach that each hand does not block."""
    player, reaches = lock.node.player, play.reaches_of(play.weights_at(lock.node, lock.board))
    twins = play.game.runouts.twins(lock.board)
    return reaches[player], unblocked_reach(reaches[1 - player])[twins]


def steer(current: Play, number: int, memory: Floats, scale: float) -> None:
    """Set a lock's prices for the next pass, from the current strategies.

    `memory` has each action's price, and then how often the decision has come up of late. `scale`
    is that of the opponent's reach in the walk.
    """
    game, lock = current.game, current.game.locks[number]
    node, locked = lock.node, np.isfinite(lock.shares)
    own, against = _against(current, lock)
    deals, shares = own * against, np.nan_to_num(lock.shares)
    taken = (current.probabilities(lock.node, lock.board) * deals).sum(axis=1)
    memory[-1] += (deals.sum() - memory[-1]) / 4
    excess = locked * (taken - shares * deals.sum()) / (max(memory[-1], deals.sum()) or 1)
    memory[:-1] += _RISE * excess
    prices = (memory[:-1] + _SURCHARGE * excess) * node.pot / game.root.pot
    # A player who meets the frequencies pays nothing in all for coming here.
    prices -= (prices * shares).sum()
    combos = game.runouts.find(lock.board)[1][node.player]
    game.native.set_bonus(number, -prices[:, None] * against[combos] * scale)


def tilt(play: Play, lock: Lock) -> None:
    """Scale the chances of each action, for all hands alike, until the frequencies are met."""
    game, locked = play.game, np.isfinite(lock.shares)
    own, against = _against(play, lock)
    combos, places = game.places(lock.node, lock.board)
    deals = (own * against)[combos]
    totals = np.maximum(play.stored[places].sum(axis=0, dtype=float), 1e-3)
    chances, wanted = play.stored[places] / totals + 1e-9, np.nan_to_num(lock.shares)
    for _ in range(_MOST_TILTS if deals.any() else 0):
        chances /= chances.sum(axis=0)
        taken = (chances * deals).sum(axis=1) / deals.sum()
        if abs(taken - wanted)[locked].max() < _CLOSE_ENOUGH:
            break
        free = (1 - wanted.sum()) / (taken[~locked].sum() or 1)
        chances *= np.where(locked, ratio(wanted, taken, 0), free)[:, None]
    play.stored[places] = chances / chances.sum(axis=0) * totals


def cost_to_best_response(play: Play, player: int, executor: Executor) -> float:
    """The least that a player gives up, against a free best response, to meet their frequencies.

    It is a share of the pot. Away from the lines to the locks the free response serves, so a small
    linear program is enough. Its variables are the chances of playing each action on those lines.
    """
    game, program = play.game, _Program()
    weights = game.reaches[player]
    held = weights > 0
    # By node and board: the variables for each action and hand.
    flows: dict[tuple[int, Cards], Any] = {}
    for lock in game.locks:
        if not lock.shares or lock.node.player != player:
            continue
        before, path = None, lock.node.path
        for node, following in zip_longest(path, path[1:]):
            if node.kind != DECISION or node.player != player:
                continue
            board = lock.board[: node.street + 2]
            if (node.index, board) not in flows:
                reaches = play.reaches_of(play.weights_at(node, board))
                sums = play.walk(node, board, executor).sums((RESPOND, player, ()), reaches)
                # Two hands and the board leave 45 turns and 44 rivers.
                runouts = np.prod([48 - size for size in range(len(game.board), len(board))])
                losses = ((sums[0] - sums[1:]) * weights)[:, held] / runouts
                fixed = game.lock_at(node, board)
                flows[node.index, board] = program.add_decision(
                    losses, before, fixed.probabilities[:, held] if fixed else None
                )
            flow = flows[node.index, board]
            before = following and flow[following.index - node.first_child]
        deals = (weights * _against(play, lock)[1])[held]
        for action, share in enumerate(lock.shares):
            if np.isfinite(share) and deals.any():
                parts = (np.arange(len(lock.shares)) == action) - share
                program.add_rows([flow.ravel()], [np.outer(parts, deals / deals.max()).ravel()], 0)
    return program.least_cost() / game.deals if flows else 0.0


class _Program:
    """A linear program with equalities, whose variables are at least 0."""

    def __init__(self) -> None:
        self._costs: list[float] = []
        self._totals: list[float] = []
        self._entries: list[tuple[Any, Any, Any]] = []

    def add_rows(self, variables: Any, factors: Any, total: float) -> None:
        variables, factors = np.broadcast_arrays(variables, factors)
        rows = len(self._totals) + np.indices(variables.shape)[0]
        self._entries.append((factors.ravel(), rows.ravel(), variables.ravel()))
        self._totals += [total] * len(variables)

    def add_decision(self, losses: Floats, before: Any, fixed: Floats | None) -> Any:
        """Each hand's actions share out its chance of coming here, as `fixed` says unless -1."""
        flow = len(self._costs) + np.arange(losses.size).reshape(losses.shape)
        self._costs += losses.ravel().tolist()
        if before is None:
            self.add_rows(flow.T, 1.0, 1)
        else:
            self.add_rows(np.vstack([flow, before]).T, [1.0] * len(flow) + [-1.0], 0)
        if fixed is not None:
            hands = fixed[0] >= 0
            for action, chances in enumerate(fixed[1:, hands], 1):
                factors = (np.arange(len(flow)) == action) - chances[:, None]
                self.add_rows(flow.T[hands], factors, 0)
        return flow

    def least_cost(self) -> float:
        from scipy.optimize import linprog
        from scipy.sparse import csr_array

        factors, rows, variables = map(np.concatenate, zip(*self._entries, strict=True))
        matrix: Any = csr_array((factors, (rows, variables)), (len(self._totals), len(self._costs)))
        scale = float(np.abs(self._costs).max()) or 1.0
        found = linprog(np.divide(self._costs, scale), A_eq=matrix, b_eq=self._totals)
        # Without an answer, a cost of nothing can only overstate the exploitability.
        return float(found.fun or 0) * scale
