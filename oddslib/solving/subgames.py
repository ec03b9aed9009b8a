"""Solving the rest of a hand from any state of the betting, with no tables and no text."""

from collections.abc import Mapping, Sequence

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.cards.combos import avoiding
from oddslib.cards.notation import Cards
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Run
from oddslib.solving.games import Game, Lock
from oddslib.solving.menus import Menus
from oddslib.solving.runouts import Sample
from oddslib.solving.training import DEFAULT_ITERATIONS, Goal, Solved, Trainer
from oddslib.solving.trees import Codes, Node

_ONE_THREAD = Executor(Run(seed=0, threads=1, progress=False))


def solve_rest(
    start: SeatView,
    board: Cards,
    weights: Floats,
    menus: Menus,
    target: float,
    *,
    included: Sequence[int] = (),
    first: Sequence[int] | None = None,
    fixed: Mapping[Codes, Floats] | None = None,
    sample: Sample | None = None,
    max_iterations: int = DEFAULT_ITERATIONS,
    executor: Executor = _ONE_THREAD,
) -> Solved:
    """`weights` has a row of COMBOS for each of the two seats left, from the button's left.

    The rake is that of the view's table. Whatever the menus say, the tree has the line `included`,
    and at its start just the bets or raises in `first`. `fixed` gives the probabilities at some
    lines of the first street, as `Lock` has them. `sample` deals only some later cards.

    >>> import numpy as np
    >>> from oddslib._ext.solving.tree import street_start
    >>> from oddslib.solving.menus import read_menus
    >>> start, board = street_start(("no", 1, 2, 3, False), 3, 100, 300), (0, 5, 22, 35, 48)
    >>> rest = solve_rest(start, board, np.ones((2, 1326)), read_menus(), 0.01, included=[40])
    >>> rest.game.root.actions, rest.probabilities(rest.game.root.after([40]), board).shape
    ([0, 40, 75], (3, 1326))
    """
    tree = menus.tree(start, included, first)
    locks = [Lock(Node(tree).after(line), board, rows) for line, rows in (fixed or {}).items()]
    game = Game(tree, board, weights * avoiding(board), locks, sample)
    if not game.deals:
        raise ValueError("the two ranges have no deal")
    return Trainer(game, Goal(target, max_iterations, None), executor).train(warn=False)
