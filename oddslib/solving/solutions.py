"""A solved spot, which can be explored, locked and saved."""

from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib._version import VERSION
from oddslib.analysis.jobs import Answer
from oddslib.cards.combos import COMBO_NAMES
from oddslib.cards.notation import card_text
from oddslib.cards.ranges import Range
from oddslib.errors import InputError, PathLike, choice, read_path
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.solving import results
from oddslib.solving.exploring import Position
from oddslib.solving.games import Game, Stored
from oddslib.solving.lines import PLAYERS, Line, actions_at, follow_line, line_to_decision
from oddslib.solving.locks import read_locks
from oddslib.solving.storage import path_to_write, read_solution, write_solution
from oddslib.solving.training import DEFAULT_ITERATIONS, DEFAULT_TARGET, Goal, Outcome, train

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

BREAKDOWNS = ("action", "class", "hand", "combo", "range")


def line_for(game: Game, line: object, by: str) -> Line:
    """The ranges can be shown anywhere, and a strategy only where somebody is to act."""
    return (follow_line if by == "range" else line_to_decision)(game.tree, game.spot, line)


class Solution:
    """Both players' strategies in a spot. It comes from `solve` or `load_solution`.

    A line is the play from the start of the spot, such as "check, bet 100, call, 3c". The amount
    of a raise is the total that it is to. "all-in" names the bet of the whole stack, and "bet" or
    "raise" needs no amount where there is only one size.

    Attributes
    ----------
    value
        The first player's expected chips from the pot, less what they add from here on.
    exploitability
        In chips: the mean of the two players' gains from a best response. Locked hands stay as
        they are locked.
    iterations
        How many iterations it took.
    betting_sequences
        How many ways the betting can end, cards aside.

    Examples
    --------
    >>> import oddslib as ol
    >>> s = ol.solve(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100, bets=[1], raises=[])
    >>> s.actions("bet 100")
    ['fold', 'call']
    >>> s.strategy("bet 100", by="action")["probability"].round(1).tolist()
    [0.5, 0.5]
    """

    def __init__(self, game: Game, averages: Stored, outcome: Outcome) -> None:
        self._game, self._averages, self._outcome = game, averages, outcome
        self.value, self.exploitability, self.iterations = outcome
        self.betting_sequences: int = game.tree.sequences

    def __repr__(self) -> str:
        spot = self._game.spot
        return (
            f"<Solution on {card_text(spot.board)}: the first player's value is {self.value:,.2f} "
            f"of a pot of {spot.betting.pot:,}, exploitable for {self.exploitability:.2g}>"
        )

    def actions(self, line: str = "") -> list[str]:
        """The actions at the end of a line, as they are written in a line."""
        game = self._game
        node = line_to_decision(game.tree, game.spot, line).node
        return [str(action) for action in actions_at(game.tree, game.spot, node)]

    def strategy(self, line: str = "", *, by: str = "combo") -> "pd.DataFrame":
        """How the player to act at the end of a line plays.

        There is one row per combo and action. `by` may also be "hand" (such as AKs), "class"
        (such as top pair) or "action", which gives the totals for the whole range.

        `weight` is the range's weight times the chance of having played the line. `frequency` is
        the chance of holding the hand here, given the opponent's range. `value` is the expected
        chips from this point on, so that folding is 0. For a group of hands, it is the mean of
        those that take the action.
        """
        return self._frame(line, choice("by", by, BREAKDOWNS[:-1]))

    def ranges(self, line: str = "") -> "pd.DataFrame":
        """Both ranges at the end of a line: one row per player and combo, with its value."""
        return self._frame(line, "range")

    def range(self, player: str, line: str = "") -> Range:
        """The hands with which the "first" or the "second" player plays a line."""
        seat = PLAYERS.index(choice("player", player, PLAYERS))
        position = Position(self._game, self._averages, line_for(self._game, line, "range"))
        weights = position.weights[seat].round(4)
        if not weights.any():
            raise InputError(
                f"In this solution the {player} player never plays {position.line.text!r}, and a "
                "range cannot be empty.",
                argument="line",
            )
        return Range(
            {COMBO_NAMES[combo]: float(weights[combo]) for combo in np.flatnonzero(weights)}
        )

    def plot(self, line: str = "", *, ax: "Axes | None" = None) -> "Axes":
        """Draw the 13×13 grid of the hands of the player to act, coloured by action."""
        import oddslib

        return oddslib.plot(self.strategy(line), ax=ax)

    def lock(
        self,
        line: str,
        play: Any,
        *,
        target: float = DEFAULT_TARGET,
        max_iterations: int = DEFAULT_ITERATIONS,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> "Solution":
        """Fix the play at the end of a line, and solve the rest again. Returns a new solution.

        `play` gives the hands for each action, as a range, as classes of hands or as "rest". Hands
        that are not named, or are named as "free", are left to the solver. Earlier locks stay.

        >>> import oddslib as ol
        >>> s = ol.solve(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100, bets=[1])
        >>> round(s.lock("bet 100", {"free": "top pair+", "fold": "rest"}).value)
        100
        """
        old = self._game
        goal, run = Goal.checked(target, max_iterations, None), Run.checked(0, threads, progress)
        (new,) = read_locks(
            old.tree, old.spot, {line_to_decision(old.tree, old.spot, line).text: play}
        )
        kept = [lock for lock in old.locks if lock.line.text != new.line.text]
        game = Game(old.spot, old.tree, [*kept, new])
        game.check_memory(None)
        return Solution(game, *train(game, goal, Executor(run)))

    def save(self, path: PathLike) -> None:
        """Write it to a file, for `load_solution` or the `explore` command."""
        write_solution(path_to_write(path, "path"), self._game, self._averages, self._outcome)

    def _frame(self, line: object, by: str) -> "pd.DataFrame":
        executor = Executor(Run.checked(0, None, False))
        frame = answer_at(self, line_for(self._game, line, by), by, executor).frame()
        inputs = self._game.spot.arguments() | {"line": frame.attrs["line"], "by": by}
        frame.attrs = {
            "analysis": "solve_spot",
            "version": VERSION,
            "inputs": inputs,
            **frame.attrs,
        }
        return frame


def answer_at(solution: Solution, line: Line, by: str, executor: Executor) -> Answer:
    game = solution._game
    position = Position(game, solution._averages, line)
    columns = position.ranges(executor) if by == "range" else position.strategy(by, executor)
    if by == "action":
        columns |= {"spot_value": solution.value, "exploitability": solution.exploitability}
    return Answer(
        columns,
        results.SOLUTION[by],
        spot=game.spot.arguments(),
        line=line.text,
        board=card_text(line.board),
        pot=position.node.pot,
        to_act=None if by == "range" else PLAYERS[position.node.player],
        locks=[lock.line.text for lock in game.locks],
        betting_sequences=solution.betting_sequences,
        **solution._outcome._asdict(),
    )


def load_solution(path: PathLike) -> Solution:
    """Load a solution that `Solution.save` wrote. Loading runs no code from the file.

    >>> import oddslib as ol, pathlib, tempfile
    >>> s = ol.solve(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     s.save(path := pathlib.Path(folder, "river.solution"))
    ...     load_solution(path).value == s.value
    True
    """
    return Solution(*read_solution(read_path(path, "the solution")))
