"""Solving the rest of a hand from any state of the betting, with no tables and no text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from oddslib._ext.solving.tree import State
from oddslib.cards.combos import avoiding
from oddslib.cards.notation import Cards
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Run
from oddslib.solving.games import Game, Lock
from oddslib.solving.menus import Menus
from oddslib.solving.plays import Play
from oddslib.solving.runouts import Sample
from oddslib.solving.training import DEFAULT_ITERATIONS, Goal, Outcome, train
from oddslib.solving.trees import actions_of, node_after, node_of

_ONE_THREAD = Executor(Run(seed=0, threads=1, progress=False))


@dataclass(frozen=True, eq=False)
class Subgame:
    """A line is the engine's actions from the start. Give `board` once it has grown."""

    play: Play
    outcome: Outcome

    def actions(self, line: Sequence[int] = ()) -> list[int]:
        tree = self.play.game.tree
        return actions_of(tree, node_after(tree, line))

    def probabilities(self, line: Sequence[int] = (), board: Cards = ()) -> Floats:
        """A row of COMBOS for each action, with 0 for the hands that the range lacks."""
        game = self.play.game
        return self.play.probabilities(node_after(game.tree, line), board or game.board)

    def values(
        self,
        line: Sequence[int] = (),
        board: Cards = (),
        *,
        player: int | None = None,
        weights: Floats | None = None,
        best: bool = False,
    ) -> Floats:
        """As from `Play.values`, by default for the player to act and the ranges that get there.

        Other `weights` must treat alike any suits that the solved ranges do.
        """
        game = self.play.game
        node, board = node_after(game.tree, line), board or game.board
        player = node_of(game.tree, node).player if player is None else player
        if weights is None:
            weights = self.play.weights_at(node, board)
        weights = weights * (game.weights > 0) * avoiding(board)
        return self.play.values(player, node, board, weights, _ONE_THREAD, best)


def solve_rest(
    start: State,
    board: Cards,
    weights: Floats,
    menus: Menus,
    target: float,
    *,
    included: Sequence[int] = (),
    first: Sequence[int] | None = None,
    fixed: Mapping[tuple[int, ...], Floats] | None = None,
    sample: Sample | None = None,
    max_iterations: int = DEFAULT_ITERATIONS,
    executor: Executor = _ONE_THREAD,
) -> Subgame:
    """`weights` has a row of COMBOS for each of the two seats left, from the button's left.

    The rake is that of the state's stakes. Whatever the menus say, the tree has the line
    `included`, and at its start just the bets or raises in `first`. `fixed` gives the probabilities
    at some lines of the first street, as `Lock` has them. `sample` deals only some later cards.

    >>> import numpy as np
    >>> from oddslib._ext.solving.tree import street_state
    >>> from oddslib.solving.menus import read_menus
    >>> start, board = street_state(("no", 1, 2, 3, False), 3, 100, 300), (0, 5, 22, 35, 48)
    >>> rest = solve_rest(start, board, np.ones((2, 1326)), read_menus(), 0.01, included=[40])
    >>> rest.actions(), rest.values([40]).shape
    ([0, 40, 75], (4, 1326))
    """
    tree = menus.tree(start, included, first)
    locks = [Lock(node_after(tree, line), board, rows) for line, rows in (fixed or {}).items()]
    game = Game(tree, board, weights * avoiding(board), locks, sample)
    if not game.deals:
        raise ValueError("the two ranges have no deal")
    return Subgame(*train(game, Goal(target, max_iterations, None), executor))
