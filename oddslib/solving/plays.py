"""Both players' strategies in a game, and what follows from them at any node.

Arrays of hands are over COMBOS, and values are in the engine's chips.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib._ext.solving.cfr import EVALUATE, RESPOND
from oddslib._ext.solving.tree import street_start
from oddslib._ext.strategies.ranges import RangeStrategy
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import COMBO_INDEX, avoiding
from oddslib.cards.notation import Cards, parse_cards
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import in_chips
from oddslib.engine.rules import Stakes
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import Game, Stored, Walk
from oddslib.solving.menus import read_menus
from oddslib.solving.ranges import ratio, scaled_reaches, unblocked_reach
from oddslib.solving.trees import Codes, Node
from oddslib.strategies.ranges import Hands, carried, combo_hands

# A hand that blocks nearly all of the opponent's reach has a value that is mostly rounding.
_LEAST_UNBLOCKED = 1e-5
# The walk cuts off a reach of 1e-12. From so large a start, it follows lines that are this rare.
# A larger start could overflow, as the walk divides by averages as small as 1e-25.
_ROOT_REACH, _RAREST_LINE = 2.0**40, 1e-16


def codes_of(actions: Iterable[tuple[Any, ...]], scale: int) -> Codes:
    """Of some of a view's `actions`."""
    codes = {"fold": FOLD, "check": CALL, "call": CALL}
    return tuple(codes.get(kind, in_chips(amount, scale)) for _, _, kind, amount in actions)


@dataclass(frozen=True, eq=False)
class Play:
    """The strategies are in proportion to `stored`."""

    game: Game
    stored: Stored
    _flop_sums: dict[int, Floats] = field(default_factory=dict, init=False, repr=False)

    def probabilities(self, node: Node, board: Cards) -> Floats:
        """A row for each action, with 0 for the hands that the player cannot hold."""
        hands, places = self.game.places(node, board)
        weights = np.maximum(self.stored[places], 1e-25, dtype=float)
        chances = np.zeros((node.children, self.game.reaches.shape[1]))
        chances[:, hands] = weights / weights.sum(axis=0)
        lock = self.game.lock_at(node, board)
        return np.where(lock.probabilities < 0, chances, lock.probabilities) if lock else chances

    def node_seen(self, view: SeatView) -> Node:
        """Raises KeyError if the betting since the game's first street is not in the tree."""
        game, streets = self.game, STREETS[self.game.root.street :]
        since = [action for action in view.actions if action[0] in streets]
        return game.root.after(codes_of(since, game.tree.scale))

    def as_strategy(self) -> Strategy:
        def weigh(view: SeatView, hands: Hands) -> tuple[list[int], Floats]:
            node, scale = self.node_seen(view), self.game.tree.scale
            board = self.game.board + parse_cards(view.board)[len(self.game.board) :]
            codes = [x if x <= CALL else in_chips(x / scale, view._scale) for x in node.actions]
            return codes, self.probabilities(node, board)[:, COMBO_INDEX[hands[:, 0], hands[:, 1]]]

        return RangeStrategy(weigh, Strategy())

    def weights_at(self, node: Node, board: Cards) -> Floats:
        """Each range's weights, times the chance of playing the way to a node."""
        tree, weights = self.game.tree, self.game.weights * avoiding(board)
        view, player = tree.view(node.index, board), (self.as_strategy(), Discarder())
        for seat, own in zip(tree.seats, weights, strict=True):
            held = np.flatnonzero(own)
            if node.index and len(held):
                _, left, readings = carried(player, view, seat, combo_hands(held), own[held])
                own[held] = left * all(each.read_as == each.done for each in readings)
        return np.asarray(weights)

    def reaches_of(self, weights: Floats) -> Floats:
        """Weights from `weights_at`, on the scale of the game's own reaches."""
        return self.game.reaches * ratio(weights, self.game.weights, 0)

    def walk(self, node: Node, board: Cards, executor: Executor) -> Walk:
        return Walk(self.game, node, board, None, self.stored, executor)

    def values(
        self,
        player: int,
        node: Node,
        board: Cards,
        weights: Floats,
        executor: Executor,
        best: bool = False,
    ) -> Floats:
        """Each hand's chips from here on: a row for the node, and one for each action.

        With `best`, the player goes on with a best response. `weights` must treat alike any suits
        that the game's ranges do.
        """
        reaches = scaled_reaches(weights * (self.game.weights > 0) * avoiding(board))
        mode = RESPOND if best else EVALUATE
        sums = self.walk(node, board, executor).sums((mode, player, ()), reaches)
        return self._in_chips(sums, reaches[1 - player], player, node)

    def final_values(
        self, player: int, node: Node, board: Cards, weights: Floats, executor: Executor
    ) -> Floats:
        """`values`, once training is over, where `weights` are from `weights_at`.

        A walk from anywhere on the flop covers the whole tree, so one is kept for all of the flop.
        """
        game, reach = self.game, self.reaches_of(weights)[1 - player]
        if len(board) > 3 or 0 < reach.max() < _RAREST_LINE:
            return self.values(player, node, board, weights, executor)
        if player not in self._flop_sums:
            walk = self.walk(game.root, board, executor)
            sums = walk.sums((EVALUATE, player, ()), game.reaches * _ROOT_REACH, whole_street=True)
            self._flop_sums[player] = sums / _ROOT_REACH
        rows = [each.index for each in (node, *node.below) if each.street == node.street]
        return self._in_chips(self._flop_sums[player][rows], reach, player, node)

    def _in_chips(self, sums: Floats, reach: Floats, player: int, node: Node) -> Floats:
        against = unblocked_reach(reach)
        against *= against > _LEAST_UNBLOCKED * reach.sum()
        return ratio(sums * self.game.root.pot, against) + node.even_split(player)

    @cached_property
    def _checked_down(self) -> "Play":
        """The same hands on the same boards, with a pot of 1 and no betting."""
        board = self.game.board
        start = street_start(Stakes("no", 1, 1, 0, False), len(board) - 2, 1, 1)
        game = Game(read_menus(bets=[]).tree(start), board, self.game.weights)
        game.runouts = self.game.runouts
        return Play(game, np.zeros(game.native.size, np.float16))

    def equities(self, player: int, board: Cards, weights: Floats, executor: Executor) -> Floats:
        """Each hand's share of the pot against the other range, with `weights` from a line."""
        play, checks = self._checked_down, [CALL, CALL] * (len(board) - len(self.game.board))
        node = play.game.root.after(checks)
        return np.asarray(play.values(player, node, board, weights, executor)[0])
