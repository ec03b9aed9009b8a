"""Both players' strategies in a game, and what follows from them at any node.

Arrays of hands are over COMBOS, and values are in the engine's chips.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib._ext.solving.cfr import EVALUATE, RESPOND
from oddslib._ext.solving.tree import DECISION, street_state
from oddslib._ext.strategies.ranges import RangeStrategy
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import COMBO_INDEX, avoiding
from oddslib.cards.notation import Cards, parse_cards
from oddslib.engine.actions import CALL, FOLD
from oddslib.engine.amounts import in_chips
from oddslib.engine.rules import Stakes
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.solving.games import Game, Stored
from oddslib.solving.menus import read_menus
from oddslib.solving.ranges import ratio, scaled_reaches, unblocked_reach
from oddslib.solving.trees import actions_of, node_after, node_of
from oddslib.strategies.ranges import Hands, carried, combo_hands

# A hand that blocks nearly all of the opponent's reach has a value that is mostly rounding.
_LEAST_UNBLOCKED = 1e-5
# The walk cuts off a reach of 1e-12. From so large a start, it follows lines that are this rare.
# A larger start could overflow, as the walk divides by averages as small as 1e-25.
_ROOT_REACH, _RAREST_LINE = 2.0**40, 1e-16


@dataclass(frozen=True, eq=False)
class Play:
    """The strategies are in proportion to `stored`."""

    game: Game
    stored: Stored
    _flop_sums: dict[int, Floats] = field(default_factory=dict, init=False, repr=False)

    def probabilities(self, node: int, board: Cards) -> Floats:
        return self.game.probabilities(self.stored, node, board)

    def node_seen(self, view: SeatView) -> int:
        """Raises KeyError if the betting since the game's first street is not in the tree."""
        tree, streets = self.game.tree, STREETS[len(self.game.board) - 2 :]
        codes = {"fold": FOLD, "check": CALL, "call": CALL}
        line = [
            codes.get(kind, in_chips(amount, tree.scale))
            for street, _, kind, amount in view.actions
            if street in streets
        ]
        return node_after(tree, line)

    def as_strategy(self) -> Strategy:
        def weigh(view: SeatView, hands: Hands) -> tuple[list[int], Floats]:
            tree, node = self.game.tree, self.node_seen(view)
            board = self.game.board + parse_cards(view.board)[len(self.game.board) :]
            chances = self.probabilities(node, board)
            codes = [
                code if code <= CALL else in_chips(code / tree.scale, view._scale)
                for code in actions_of(tree, node)
            ]
            return codes, chances[:, COMBO_INDEX[hands[:, 0], hands[:, 1]]]

        return RangeStrategy(weigh, Strategy())

    def weights_at(self, node: int, board: Cards) -> Floats:
        """Each range's weights, times the chance of playing the way to a node."""
        tree, weights = self.game.tree, self.game.weights * avoiding(board)
        view, player = tree.view(node, board), (self.as_strategy(), Discarder())
        for seat, own in zip(tree.seats, weights, strict=True):
            held = np.flatnonzero(own)
            if node and len(held):
                _, left, readings = carried(player, view, seat, combo_hands(held), own[held])
                own[held] = left * all(each.read_as == each.done for each in readings)
        return np.asarray(weights)

    def values(
        self,
        player: int,
        node: int,
        board: Cards,
        weights: Floats,
        executor: Executor,
        best: bool = False,
    ) -> Floats:
        """Each hand's chips from here on: a row for the node, and one for each action.

        With `best`, the player goes on with a best response.
        """
        reaches, mode = scaled_reaches(weights), RESPOND if best else EVALUATE
        sums = self.game.sums(self.stored, mode, player, node, board, reaches, executor)
        return self._in_chips(sums, reaches[1 - player], player, node)

    def final_values(
        self, player: int, node: int, board: Cards, weights: Floats, executor: Executor
    ) -> Floats:
        """`values`, once training is over, where `weights` are from `weights_at`.

        A walk from anywhere on the flop covers the whole tree, so one is kept for all of the flop.
        """
        game, here = self.game, node_of(self.game.tree, node)
        reach = ratio(game.reaches * weights, game.weights, 0)[1 - player]
        if len(board) > 3 or 0 < reach.max() < _RAREST_LINE:
            return self.values(player, node, board, weights, executor)
        if player not in self._flop_sums:
            reaches = game.reaches * _ROOT_REACH
            sums = game.sums(self.stored, EVALUATE, player, 0, board, reaches, executor, True)
            self._flop_sums[player] = sums / _ROOT_REACH
        rows = [node, *(here.child_indexes if here.kind == DECISION else ())]
        return self._in_chips(self._flop_sums[player][rows], reach, player, node)

    def _in_chips(self, sums: Floats, reach: Floats, player: int, node: int) -> Floats:
        against = unblocked_reach(reach)
        against *= against > _LEAST_UNBLOCKED * reach.sum()
        return ratio(sums, against) + node_of(self.game.tree, node).even_split(player)

    @cached_property
    def _checked_down(self) -> "Play":
        """The same hands on the same boards, with a pot of 1 and no betting."""
        board = self.game.board
        start = street_state(Stakes("no", 1, 1, 0, False), len(board) - 2, 1, 1)
        game = Game(read_menus(bets=[]).tree(start), board, self.game.weights)
        game.runouts = self.game.runouts
        return Play(game, np.zeros(game.native.size, np.float16))

    def equities(self, board: Cards, weights: Floats, executor: Executor) -> Floats:
        """Each hand's share of the pot against the other range, with `weights` from a line."""
        play, checks = self._checked_down, [CALL, CALL] * (len(board) - len(self.game.board))
        node = node_after(play.game.tree, checks)
        return np.array([play.values(each, node, board, weights, executor)[0] for each in range(2)])
