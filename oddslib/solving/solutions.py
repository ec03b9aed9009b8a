"""A solved spot, which can be explored, locked and saved."""

import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib._ext.strategies.seat_view import SeatView
from oddslib.analysis.declaration import with_record
from oddslib.analysis.jobs import Answer
from oddslib.cards.combos import COMBO_NAMES
from oddslib.cards.notation import card_text, parse_cards
from oddslib.cards.ranges import Range
from oddslib.engine.amounts import as_typed
from oddslib.errors import InputError, PathLike, choice, quoted, read_path
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.outputs import output_path
from oddslib.solving import results
from oddslib.solving.browsing import view_for
from oddslib.solving.exploring import Position, check_deal, next_cards
from oddslib.solving.findings import two_digits
from oddslib.solving.games import Lock, Stored
from oddslib.solving.lines import (
    Line,
    actions_at,
    follow_line,
    line_to_decision,
    lines_by_card,
    without_card,
)
from oddslib.solving.locks import read_locks
from oddslib.solving.menus import PLAYERS
from oddslib.solving.ranges import deals_of
from oddslib.solving.spots import Spot
from oddslib.solving.storage import read_solution, write_solution
from oddslib.solving.training import (
    DEFAULT_ITERATIONS,
    DEFAULT_TARGET,
    Goal,
    Outcome,
    Solved,
    Trainer,
)
from oddslib.solving.trees import Node
from oddslib.strategies.ranges import range_frame
from oddslib.widgets import widget

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from oddslib.widgets.pages import Page


# The breakdowns of both ranges, by what `Solution.ranges` calls them.
_RANGE_VIEWS = {"combo": "range", "hand": "equity", "player": "player"}


def lines_for(spot: Spot, line: object, by: str) -> dict[int, Line]:
    """One line, or one for each card. A strategy is shown only where somebody is to act."""
    follow = follow_line if by in _RANGE_VIEWS.values() else line_to_decision
    lines = lines_by_card(spot, line) if by == "card" else {0: follow(spot, line)}
    check_deal(spot.weights, *lines.values())
    return lines


class Solution:
    """Both players' strategies in a spot. It comes from `solve` or `load_solution`.

    A line is the play from the start of the spot, such as "check, bet 33%, call, turn 3c". The
    amount of a raise is the total that it is to. "all-in" names the bet of the whole stack, and
    "bet" or "raise" needs no amount where there is only one size.

    Attributes
    ----------
    value
        The first player's expected chips from the pot, less what they add from here on.
    values
        The same for both players. With rake they add up to less than the pot.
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

    def __init__(self, spot: Spot, play: Solved) -> None:
        self._spot, self._play, found = spot, play, play.record()
        self.value: float = found["value"]
        self.values: tuple[float, float] = found["values"]
        self.exploitability: float = found["exploitability"]
        self.iterations, self.betting_sequences = play.outcome.iterations, spot.tree.sequences

    def __reduce__(self) -> tuple[Any, ...]:
        play = self._play
        locks = [vars(lock) | {"node": lock.node.index} for lock in play.game.locks]
        return _unpickled, (self._spot, locks, play.stored, play.outcome)

    def __repr__(self) -> str:
        spot = self._spot
        return (
            f"<Solution on {card_text(spot.board)}: the first player's value is {self.value:z,.2f} "
            f"of a pot of {spot.betting.pot:,}, exploitable for {two_digits(self.exploitability)}>"
        )

    def actions(self, line: str = "") -> list[str]:
        """The actions at the end of a line, as they are written in a line."""
        return [str(action) for action in actions_at(line_to_decision(self._spot, line).node)]

    def strategy(self, line: str = "", *, by: str = "combo") -> "pd.DataFrame":
        """How the player to act at the end of a line plays.

        There is one row per combo and action. `by` may also be "hand" (such as AKs), "class"
        (such as top pair) or "action", which gives the totals for the whole range.

        `weight` is the range's weight times the chance of having played the line. `frequency` is
        the chance of holding the hand here, given the opponent's range. `value` is the expected
        chips from this point on, so that folding is 0. For a group of hands, it is the mean of
        those that take the action.
        """
        return self._frame(line, choice("by", by, ("action", "class", "hand", "combo")))

    def ranges(self, line: str = "", *, by: str = "combo") -> "pd.DataFrame":
        """Both ranges at the end of a line: one row per player and combo, "hand" or "player".

        `equity` is against the other range, and `realisation` is the `value` divided by that
        share of the pot.
        """
        return self._frame(line, _RANGE_VIEWS[choice("by", by, _RANGE_VIEWS)])

    def next_cards(self, line: str) -> "pd.DataFrame":
        """How each turn or river changes the values and the play: a row per card and action.

        The card comes at the end of the line, or in place of the word "turn" or "river", as in
        "check, bet, call, turn, check".
        """
        return self._frame(line, "card")

    def range(self, player: str, line: str = "") -> Range:
        """The hands with which the "first" or the "second" player plays a line."""
        seat = PLAYERS.index(choice("player", player, PLAYERS))
        (followed,) = lines_for(self._spot, line, "range").values()
        weights = self._play.weights_at(followed.node, followed.board)[seat]
        if not weights.round(4).any():
            raise InputError(
                f"In this solution the {player} player never plays {followed.text!r}, and a "
                "range cannot be empty.",
                argument="line",
            )
        # The largest weight keeps four digits, however seldom the line is played.
        weights = weights.round(4 + int(-np.log10(weights.max())))
        return Range(
            {COMBO_NAMES[combo]: float(weights[combo]) for combo in np.flatnonzero(weights)}
        )

    def range_probabilities(self, view: SeatView) -> "pd.DataFrame":
        """How each combo plays in a hand that has come to this spot, as `Bot` gives it.

        A combo that is not in the player's range has 0 for every action.
        """
        spot, node = self._spot, None
        if isinstance(view, SeatView) and view.opponents == 1:
            board = parse_cards(view.board)
            with suppress(KeyError):
                node = self._play.node_seen(view)
        if (
            node is None
            or set(board[: len(spot.board)]) != set(spot.board)
            or node.pot / spot.betting.scale != view.pot
        ):
            raise InputError(
                f"{quoted(view)} is not in this solution. It needs two players, the spot's board "
                "and pot, and only the bets that the tree has.",
                argument="view",
            )
        return range_frame(self._play.as_strategy(), view)

    def plot(self, line: str = "", *, ax: "Axes | None" = None) -> "Axes":
        """Draw the 13×13 grid of the hands of the player to act, coloured by action."""
        import oddslib

        return oddslib.plot(self.strategy(line), ax=ax)

    def widget(self, line: str = "") -> "Page":
        """Browse it in a notebook, from the end of a line. It needs the `notebooks` extra.

        Click an action or a card to follow it, and a hand in the grid to see how each of its
        combos plays and what each action is worth.

        >>> import oddslib as ol
        >>> ol.solve(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100).widget("check")
        A browser of the solution on KsQd7h4c2s, which needs a running notebook.
        """
        spot, executor = self._spot, Executor(Run.checked(0, None, False))
        answer = partial(view_for, spot, self._play, follow_line(spot, line), executor)
        board = card_text(spot.board)
        summary = f"A browser of the solution on {board}, which needs a running notebook."
        return widget(Path(__file__).with_name("browsing"), answer, summary)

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
        that are not named, or are named as "free", are left to the solver. It may instead give
        frequencies, as in {"fold": 0.6}, and the solver chooses the hands. Earlier locks stay.

        >>> import oddslib as ol
        >>> s = ol.solve(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100, bets=[1])
        >>> round(s.lock("bet 100", {"free": "top pair+", "fold": "rest"}).value)
        100
        """
        spot = self._spot
        goal, run = Goal.checked(target, max_iterations, None), Run.checked(0, threads, progress)
        (new,) = read_locks(spot, {line_to_decision(spot, line).text: play})
        game = spot.game([*(lock for lock in self._play.game.locks if lock.text != new.text), new])
        goal.check_memory(game)
        return Solution(spot, Trainer(game, goal, Executor(run)).train())

    def save(self, path: PathLike) -> None:
        """Write it to a file, for `load_solution` or the `explore` command."""
        write_solution(output_path(path, "path"), self._spot, self._play)

    def _frame(self, line: object, by: str) -> "pd.DataFrame":
        executor = Executor(Run.checked(0, None, False))
        frame = answer_at(self, lines_for(self._spot, line, by), by, executor).frame()
        inputs = self._spot.arguments() | {"line": frame.attrs["line"], "by": by}
        return with_record(frame, "solve_spot", inputs)


def _unpickled(spot: Spot, locks: list[Any], averages: Stored, outcome: Outcome) -> Solution:
    game = spot.game([Lock(**lock | {"node": Node(spot.tree, lock["node"])}) for lock in locks])
    return Solution(spot, Solved(game, averages, outcome))


def answer_at(solution: Solution, lines: dict[int, Line], by: str, executor: Executor) -> Answer:
    spot, play, (line, *_) = solution._spot, solution._play, lines.values()
    node, views = line.node, {view: by for by, view in _RANGE_VIEWS.items()}
    if by == "card":
        columns = next_cards(play, lines, executor)
        line = without_card(line, next(iter(lines)))
    elif by in views:
        columns = Position(play, line, executor).ranges(views[by])
    else:
        columns = Position(play, line, executor).strategy(by)
    if play.game.locks and not any(
        deals_of(play.weights_at(each.node, each.board)) for each in lines.values()
    ):
        warnings.warn(
            f"With these locks no deal comes to {line.text!r}, so it has no play to show.",
            stacklevel=1,
        )
        for name in columns.keys() & {"probability", "combos"}:
            columns[name] = np.full(len(columns[name]), np.nan)
    if by == "action":
        columns |= {"spot_value": solution.value, "exploitability": solution.exploitability}
    return Answer(
        columns,
        results.SOLUTION[by],
        spot=spot.arguments(),
        line=line.text,
        board=card_text(line.board),
        pot=as_typed(node.pot, spot.betting.scale),
        to_act=None if by in views else PLAYERS[node.player],
        locks=[lock.text for lock in play.game.locks],
        **play.record(),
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
