"""Solving a spot after the flop: for Python, and as tables for commands and studies."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Unpack

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.games import GAMES
from oddslib.errors import PathLike, choice, read_path, switch, whole_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Progress, Run, Threads
from oddslib.options import Option, documented, with_defaults, with_keywords
from oddslib.outputs import output_path
from oddslib.shrinkage.policies import TABLE_SIZES
from oddslib.solving import options, played, results
from oddslib.solving.games import Game
from oddslib.solving.locks import read_locks
from oddslib.solving.ranges import read_ranges
from oddslib.solving.solutions import Solution, answer_at, lines_for
from oddslib.solving.spots import Spot, read_board
from oddslib.solving.storage import SUFFIX, read_solution
from oddslib.solving.training import Goal, Trainer


def _checked_game(ranges: object, keywords: Any) -> tuple[Spot, Game, Goal]:
    given = with_defaults(options.OneSpot, options.DEFAULTS, keywords)
    start = played.start_of(ranges, given)
    solving = {name: given[name] for name in options.Solving.__annotations__}
    betting, goal = options.read_solving(start.pot, start.stack, solving | {"bet": start.bet})
    betting, cards = replace(betting, decimals=start.decimals), read_board(start.board)
    seats = whole_number("players", start.players, 2, GAMES["holdem"].most_seats)
    labels, weights = read_ranges(start.ranges, cards, min(seats, TABLE_SIZES[-1]))
    spot = Spot(labels, weights, cards, betting, start.positions)
    goal.check_memory(game := spot.game(read_locks(spot, given["locks"])))
    return spot, game, goal


@documented
@with_keywords(options.OneSpot, options.DEFAULTS)
def solve(
    ranges: options.Ranges = None,
    *,
    threads: Threads = None,
    progress: Progress = None,
    **given: Unpack[options.OneSpot],
) -> Solution:
    """Find equilibrium play for two ranges on a flop, turn or river. See docs/solving.md.

    Returns
    -------
    Solution
        Its `strategy` method gives the play at any line. For a table at once, use `solve_spot`.

    Examples
    --------
    >>> s = solve(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100, bets=[1], raises=[])
    >>> round(s.value), s.exploitability <= 0.5
    (64, True)
    """
    spot, laid_out, goal = _checked_game(ranges, given)
    run = Run.checked(0, threads, progress)
    return Solution(spot, Trainer(laid_out, goal, Executor(run)).train())


@analysis(
    command="solve",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=[
        "KK,QQ,65s,T9s AQs,AQo,QJs --board KsQd7h4c2s --pot 100 --stack 100 --bets 1 --by hand",
        "TT+,AQs+,A5s 77-JJ,AJs+,KQs --board Ks9h5d3c --pot 200 --stack 900 --line 'check, bet'",
        "--play 'BTN raise 5, BB call, Ks9h5d, check, check, 3c' --players 6",
    ],
    results=results.SOLUTION,
)
@with_keywords(options.OneSpot, options.DEFAULTS)
def solve_spot(
    ranges: options.Ranges = None,
    *,
    by: options.By = "action",
    line: options.Line = "",
    out: Annotated[
        PathLike | None, Option("Save the solution in this file.", files="written")
    ] = None,
    keep: Annotated[
        bool, Option("In a study, save each solution in the result folder. They are large.")
    ] = False,
    threads: Threads = None,
    progress: Progress = None,
    **given: Unpack[options.OneSpot],
) -> Job:
    """Equilibrium play for two ranges on a flop, turn or river.

    Returns
    -------
    DataFrame
        By default one row per action of the player to act, with its `probability` and the mean
        `value` of the hands that take it. `spot_value` is the first player's value at the start,
        and `exploitability` is in chips. Other breakdowns are as from `Solution.strategy`,
        `Solution.ranges` and `Solution.next_cards`.

    Examples
    --------
    >>> result = solve_spot(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100, bets=[1])
    >>> result["choice"].tolist(), result["probability"].round(1).tolist()
    (['check', 'bet 100'], [0.4, 0.6])
    """
    spot, laid_out, goal = _checked_game(ranges, given)
    run = Run.checked(0, threads, progress)
    breakdown = choice("by", by, results.SOLUTION)
    followed = lines_for(spot, line, breakdown)
    chosen = None if out is None else output_path(out, "out")
    saves = switch("keep", keep) or chosen is not None

    def answer(executor: Executor) -> Answer:
        solution = Solution(spot, Trainer(laid_out, goal, executor).train())
        if saves and (path := executor.output_path(chosen, SUFFIX)):
            solution.save(path)
        return answer_at(solution, followed, breakdown, executor)

    return Job(answer, run)


@analysis(
    command="explore",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=["flop.solution --line 'check, bet 100, call, 3c' --by class"],
    results=results.SOLUTION,
)
def explore_solution(
    path: Annotated[PathLike, Option("A solution that was saved by solve.", files="read")],
    *,
    line: options.Line = "",
    by: options.By = "action",
    threads: Threads = None,
) -> Job:
    """The play at any line of a saved solution.

    Returns
    -------
    DataFrame
        As from `solve_spot`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "river.solution")
    ...     solve(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100).save(path)
    ...     explore_solution(path, line="bet 75")["choice"].tolist()
    ['fold', 'call', 'raise 100']
    """
    breakdown, run = choice("by", by, results.SOLUTION), Run.checked(0, threads, False)
    spot, play = read_solution(read_path(path, "the solution"))
    followed = lines_for(spot, line, breakdown)
    return Job(partial(answer_at, Solution(spot, play), followed, breakdown), run)
