"""Training a strategy for a user's own rules."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from oddslib._version import VERSION
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.rules import Rules, RulesLike, checked_seats, chips_for, read_rules, setup_for
from oddslib.errors import InputError, PathLike, is_list, quoted, whole_number
from oddslib.learning import results
from oddslib.learning.options import MAX_DEALS, Players
from oddslib.learning.range_learner import SelfPlay, Table, log_uniform, self_played
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.options import Option, plain
from oddslib.outputs import output_path
from oddslib.strategies.bots import Bot, bot_playing
from oddslib.strategies.buckets import BY_SIZE, COARSE, FINE
from oddslib.strategies.strategy_files import SUFFIX
from oddslib.table.matches import Match, stop_in_sets

# Large bets make noisy results.
DEFAULT_DEALS = {"fixed": 10_000_000, "pot": 30_000_000, "no": 30_000_000}
OPPONENTS = ("expert", "tight", "loose", "maniac")
_TABLES_IN_A_PART = 4
# With fewer, finer buckets add more noise than they are worth.
_DEALS_FOR_FINE_DETAIL = 300_000_000


def _read_stacks(stack: Any, rules: Rules) -> tuple[int, int]:
    """The least and the most chips."""
    depths = list(stack) if is_list(stack) else [stack]
    chips = [chips_for(depth, rules) for depth in depths]
    if len(chips) not in (1, 2) or chips[0] > chips[-1]:
        raise InputError(
            f"Give stack as one depth, or as the least and the most, not {quoted(stack)}.",
            argument="stack",
        )
    return chips[0], chips[-1]


def _tables(
    rules: Rules, seats: int, least: int, most: int, rng: np.random.Generator
) -> list[Table]:
    setup = setup_for(rules, seats)
    if least == most:
        return [Table(setup, [least] * seats)]
    return [
        Table(setup, [math.ceil(log_uniform(rng, least, most)) for _ in range(seats)])
        for _ in range(_TABLES_IN_A_PART)
    ]


def _resumed(path: Path, arguments: object, run: Run, seeded: bool) -> tuple[CheckpointFile, Run]:
    """A run with no seed of its own goes on with the seed that its checkpoint was started with."""
    fingerprint = repr((VERSION, arguments, run.seed if seeded else None))
    saved = CheckpointFile(path.with_name(f"{path.name}.checkpoint"), fingerprint, every_seconds=30)
    if seeded:
        return saved, run
    first = saved.states.setdefault("run", {"seed": np.array(run.seed)})
    return saved, Run(int(first["seed"]), run.threads, run.progress)


@analysis(
    command="train",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=["--limit fixed --players 2 --stack 10 --deals 20000 --hands 2000 --out own.strategy"],
    results=results.TRAIN,
)
def train(
    rules: RulesLike = None,
    *,
    players: Players = 4,
    stack: Annotated[
        float | Sequence[float],
        Option(
            "Each stack in big blinds, or the least and the most to draw each stack between.",
            float,
            many=True,
            or_one=True,
        ),
    ] = 100,
    deals: Annotated[
        int | None,
        Option(
            f"How long to learn, where ranges on a board count as 60 deals. "
            f"Default: {DEFAULT_DEALS['no']:,}, "
            f"or {DEFAULT_DEALS['fixed']:,} in fixed limit.",
            float,
        ),
    ] = None,
    hands: Annotated[
        int | None, Option("Hands against each opponent afterwards. Default: 200,000.", float)
    ] = None,
    out: Annotated[
        PathLike, Option("The strategy file. One that is replaced is backed up.", files="written")
    ] = "home-game.strategy",
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Learn a strategy for your own table by self-play, and save it.

    The file's path then works wherever a strategy's name does. A long run keeps a checkpoint
    beside the file, and the same call goes on from there if the run was stopped.

    Returns
    -------
    DataFrame
        One row for each built-in `opponent`: the new strategy's `bb_per_100` on fresh hands, with
        that opponent in all the other seats and the deepest stacks that it was trained for.

    Examples
    --------
    >>> import tempfile, pathlib
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     out = pathlib.Path(folder, "short.strategy")
    ...     result = train(players=2, stack=5, deals=20_000, hands=2000, out=out, seed=1)
    >>> result["opponent"].tolist()
    ['expert', 'tight', 'loose', 'maniac']
    """
    table, given = read_rules(rules), output_path(out, "out", [SUFFIX])
    seats, stacks = checked_seats(table, players), _read_stacks(stack, table)
    deals = DEFAULT_DEALS[table.limit] if deals is None else deals
    count = whole_number("deals", deals, 1, MAX_DEALS)
    stop, run = stop_in_sets(hands, None, seats), Run.checked(seed, threads, progress)
    record = plain({"rules": table, "players": seats, "chips": stacks, "deals": count})
    saved, run = _resumed(given, (record, stop), run, seeded=seed is not None)
    detail = BY_SIZE + (COARSE if count < _DEALS_FOR_FINE_DETAIL else FINE)
    tables = partial(_tables, table, seats, *stacks)
    training = SelfPlay(table.game, table.limit, detail, tables, seats, count)

    def answer(executor: Executor) -> Answer:
        path = executor.output_path(given, SUFFIX) or given
        learned = self_played(training, executor, record | {"seed": run.seed})
        learned.save(path)
        bot, won = bot_playing(learned, path.name), []
        for opponent in OPPONENTS:
            match = Match([bot, *[Bot(opponent)] * (seats - 1)], table, stacks[1])
            tally, sets = executor.sample(opponent, match, stop)
            won.append(match.winnings(tally, sets).taken(0))
        if path == given:
            saved.remove()
        rate = Estimate(*np.array(won).T)
        columns = {"opponent": list(OPPONENTS), "bb_per_100": rate.value, **rate.error_columns()}
        counts = {"deals": count, "hands": sets * seats, "method": "sample"}
        return Answer(columns | counts, results.TRAIN, seed=run.seed, rules=table)

    return Job(answer, run, saved)
