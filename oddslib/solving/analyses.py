"""Solving a spot after the flop: for Python, and as tables for commands and studies."""

from collections.abc import Sequence
from typing import Annotated, Any

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import CardsLike
from oddslib.cards.ranges import RangeLike
from oddslib.engine.lines import ALL_IN
from oddslib.engine.rules import Limit
from oddslib.errors import PathLike, choice, read_path, switch, whole_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Progress, Run, Threads
from oddslib.options import Option, documented
from oddslib.shrinkage.policies import TABLE_SIZES
from oddslib.solving import results
from oddslib.solving.exploring import check_deal
from oddslib.solving.games import Game, tree_of
from oddslib.solving.locks import read_locks
from oddslib.solving.ranges import read_ranges
from oddslib.solving.solutions import BREAKDOWNS, Solution, answer_at, line_for
from oddslib.solving.spots import Spot, read_betting, read_board
from oddslib.solving.storage import SUFFIX, path_to_write, read_solution, write_solution
from oddslib.solving.training import DEFAULT_ITERATIONS, DEFAULT_TARGET, Goal, train

DEFAULT_BETS, DEFAULT_RAISES = (0.75,), (ALL_IN,)

Ranges = Annotated[
    Sequence[RangeLike],
    Option(
        "Two ranges, of which the first acts first. On the turn or river, skilled stands for the "
        "pairs that Shrinkage's discard policy holds.",
        many=True,
        ranges=True,
    ),
]
Board = Annotated[CardsLike, Option("Three, four or five cards. Required.")]
Pot = Annotated[int | None, Option("The chips in the pot. Required.", float)]
Stack = Annotated[int | None, Option("The chips that the shorter stack has. Required.", float)]
Bets = Annotated[
    Any,
    Option(
        "Bet sizes, as multiples of the pot or all-in, or none. For each street its own, give a "
        "dict, or name the streets: flop 0.33 turn 0.75 river 0.75 all-in.",
        float,
        many=True,
    ),
]
Raises = Annotated[
    Any, Option("Raise sizes, as for bets, in multiples of the pot after a call.", float, many=True)
]
Bet = Annotated[
    int | None,
    Option(
        "In fixed limit, the bet on the flop, which doubles later. Otherwise the least bet, which "
        "is one chip unless given.",
        float,
    ),
]
Locks = Annotated[
    Any,
    Option(
        "Decisions to fix, each a line and the hands for its actions: "
        "'check, bet 100: call=top pair+; fold=rest'. In Python it may be a dict of dicts.",
        many=True,
    ),
]
Players = Annotated[
    int, Option("For a skilled range, how many were dealt in, which picks the policy.", float)
]
Target = Annotated[float, Option("Stop at this exploitability, as a share of the pot.", float)]
MaxIterations = Annotated[int, Option("Stop here, with a warning, if short of the target.", float)]
MaxMemory = Annotated[
    float | None,
    Option("Refuse a tree that needs more gigabytes. Default: 80% of the machine's.", float),
]
Line = Annotated[str, Option("The play to follow first, such as 'check, bet 100, call, 3c'.")]
By = Annotated[
    str,
    Option(
        "Show the strategy of the player to act in total, by class of hand, by starting hand or by "
        "combo, or show both ranges.",
        choices=BREAKDOWNS,
    ),
]


def _checked_game(
    ranges: object, board: object, players: object, locks: object, goal: Goal, *betting: Any
) -> Game:
    cards = read_board(board)
    dealt_in = whole_number("players", players, TABLE_SIZES[0], TABLE_SIZES[-1])
    spot = Spot(*read_ranges(ranges, cards, dealt_in), cards, read_betting(cards, *betting))
    tree = tree_of(spot)
    game = Game(spot, tree, read_locks(tree, spot, locks))
    game.check_memory(goal.max_memory)
    return game


@documented
def solve(
    ranges: Ranges,
    *,
    board: Board = None,
    pot: Pot = None,
    stack: Stack = None,
    bets: Bets = DEFAULT_BETS,
    raises: Raises = DEFAULT_RAISES,
    limit: Limit = "no",
    bet: Bet = None,
    locks: Locks = None,
    players: Players = 2,
    target: Target = DEFAULT_TARGET,
    max_iterations: MaxIterations = DEFAULT_ITERATIONS,
    max_memory: MaxMemory = None,
    threads: Threads = None,
    progress: Progress = None,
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
    goal, run = Goal.checked(target, max_iterations, max_memory), Run.checked(0, threads, progress)
    game = _checked_game(ranges, board, players, locks, goal, pot, stack, limit, bet, bets, raises)
    return Solution(game, *train(game, goal, Executor(run)))


@analysis(
    command="solve",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=[
        "KK,QQ,65s,T9s AQs,AQo,QJs --board KsQd7h4c2s --pot 100 --stack 100 --bets 1 --by hand",
        "TT+,AQs+,A5s 77-JJ,AJs+,KQs --board Ks9h5d3c --pot 200 --stack 900 --line 'check, bet'",
    ],
    results=results.SOLUTION,
)
def solve_spot(
    ranges: Ranges,
    *,
    board: Board = None,
    pot: Pot = None,
    stack: Stack = None,
    bets: Bets = DEFAULT_BETS,
    raises: Raises = DEFAULT_RAISES,
    limit: Limit = "no",
    bet: Bet = None,
    locks: Locks = None,
    players: Players = 2,
    line: Line = "",
    by: By = "action",
    target: Target = DEFAULT_TARGET,
    max_iterations: MaxIterations = DEFAULT_ITERATIONS,
    max_memory: MaxMemory = None,
    out: Annotated[
        PathLike | None, Option("Save the solution in this file.", files="written")
    ] = None,
    keep: Annotated[
        bool, Option("In a study, save each solution in the result folder. They are large.", bool)
    ] = False,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Equilibrium play for two ranges on a flop, turn or river.

    Returns
    -------
    DataFrame
        By default one row per action of the player to act, with its `probability` and the mean
        `value` of the hands that take it. `spot_value` is the first player's value at the start,
        and `exploitability` is in chips. Other breakdowns are as from `Solution.strategy` and
        `Solution.ranges`.

    Examples
    --------
    >>> result = solve_spot(["KK,65s", "AQs"], board="KsQd7h4c2s", pot=100, stack=100, bets=[1])
    >>> result["choice"].tolist(), result["probability"].round(1).tolist()
    (['check', 'bet 100'], [0.4, 0.6])
    """
    goal, run = Goal.checked(target, max_iterations, max_memory), Run.checked(0, threads, progress)
    game = _checked_game(ranges, board, players, locks, goal, pot, stack, limit, bet, bets, raises)
    breakdown = choice("by", by, BREAKDOWNS)
    check_deal(game, followed := line_for(game, line, breakdown))
    given = None if out is None else path_to_write(out, "out")
    saves = switch("keep", keep) or given is not None

    def answer(executor: Executor) -> Answer:
        averages, outcome = train(game, goal, executor)
        if saves and (path := executor.output_path(given, SUFFIX)):
            write_solution(path, game, averages, outcome)
        return answer_at(Solution(game, averages, outcome), followed, breakdown, executor)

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
    line: Line = "",
    by: By = "action",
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
    breakdown, run = choice("by", by, BREAKDOWNS), Run.checked(0, threads, False)
    game, averages, outcome = read_solution(read_path(path, "the solution"))
    check_deal(game, followed := line_for(game, line, breakdown))
    solution = Solution(game, averages, outcome)
    return Job(lambda executor: answer_at(solution, followed, breakdown, executor), run)
