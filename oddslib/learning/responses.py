"""How much a strategy can be beaten for, and where."""

from typing import Annotated, Any

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.rules import (
    Rules,
    RulesLike,
    Stack,
    checked_seats,
    chips_for,
    read_rules,
    setup_for,
)
from oddslib.errors import InputError, PathLike, choice, whole_number
from oddslib.learning import results
from oddslib.learning.distilling import distilled
from oddslib.learning.leaks import BREAKDOWNS, Leaks
from oddslib.learning.learner import Table, Training, detail_for, learn
from oddslib.learning.options import MAX_DEALS, Players
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.options import Option, plain
from oddslib.outputs import output_path
from oddslib.solving.upper_bound import DEFAULT_FLOPS, upper_bound_job
from oddslib.strategies.bots import bot_playing
from oddslib.strategies.registry import StrategyLike, label, read_strategy
from oddslib.strategies.seating import (
    STRATEGY_FORMS,
    Entry,
    check_entries,
    runs_python,
    seat_players,
)
from oddslib.strategies.strategy_files import SUFFIX
from oddslib.table.matches import Match, stop_in_sets

BOUNDS = ("lower", "upper")
ROW_KINDS = ("strategy", *BREAKDOWNS)
# Against a compiled strategy, and against one in Python, which is far slower to ask.
DEFAULT_DEALS = (6_000_000, 400_000)
DEFAULT_HANDS = (1_000_000, 200_000)


def _default_deals(entry: Entry, seats: int) -> int:
    """More opponents take longer to ask, so they get fewer deals."""
    return DEFAULT_DEALS[runs_python([entry])] * 2 // min(seats, 6)


def _refuse_unused(bound: str, **arguments: Any) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name} does not apply to the {bound} bound.", argument=name)


@analysis(
    command="best-response",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=["tight --deals 20000 --hands 4000 --by action"],
    results=results.BEST_RESPONSE,
)
def best_response(
    strategy: Annotated[StrategyLike, Option(f"The strategy to measure: {STRATEGY_FORMS}.")],
    rules: RulesLike = None,
    *,
    players: Players = 2,
    stack: Stack = 100,
    bound: Annotated[
        str,
        Option(
            "'lower' learns a counter-strategy. 'upper' is exact on each of a sample of flops, for "
            "heads-up fixed-limit hold'em.",
            choices=BOUNDS,
        ),
    ] = "lower",
    by: Annotated[str, Option("What the rows are.", choices=ROW_KINDS)] = "strategy",
    flops: Annotated[
        int | None,
        Option(f"How many flops the upper bound walks, of 1,755. Default: {DEFAULT_FLOPS}.", float),
    ] = None,
    deals: Annotated[
        int | None,
        Option(
            "How many deals to learn from. Default: heads-up 6,000,000, or 400,000 against a "
            "strategy in Python, and fewer at larger tables.",
            float,
        ),
    ] = None,
    hands: Annotated[
        int | None,
        Option("Fresh hands to score on. Default: 1,000,000, or 200,000 in Python.", float),
    ] = None,
    precision: Annotated[
        float | None, Option("Score until every standard error is this many bb/100.", float)
    ] = None,
    out: Annotated[
        PathLike | None, Option("Save the counter-strategy in this file.", files="written")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much an opponent who knows a strategy can win from it, and where it leaks.

    The strategy holds all the other seats. The lower bound is what a learned counter-strategy
    wins on fresh hands, averaged over the seats. It can miss leaks, so the truth may be higher,
    and a figure near zero or below says only that none was found.

    Returns
    -------
    DataFrame
        One row with the `bound` and its `bb_per_100`. For the upper bound, `bb_per_100` scores the
        choices before the flop on the flops that chose them, which errs high, and `held_out`
        scores them on other flops, which errs low.

        With `by`, one row for each `street`, `position` or `action` of the strategy's decisions.
        `bb_per_100` is the part of the winnings that comes from hands in which such a decision was
        its last, so the rows add up to the whole. `leak` is how much more those decisions give
        away than the choices of "expert" would, in bb/100. For an action, `frequency` is how often
        per hand the strategy takes it, and `expert_frequency` how often "expert" would there.

    Examples
    --------
    >>> result = best_response("caller", {"limit": "fixed"}, deals=50_000, hands=20_000, seed=1)
    >>> result["bound"][0], bool(result["ci_low"][0] > 50)
    ('lower', True)
    """
    entry, table = read_strategy(strategy), read_rules(rules)
    seats, chips = checked_seats(table, players), chips_for(stack, table)
    bound, by = choice("bound", bound, BOUNDS), choice("by", by, ROW_KINDS)
    run = Run.checked(seed, threads, progress)
    check_entries([entry], table.game, table.limit)
    # Seating checks that a user's strategy can be copied.
    seat_players([entry] * seats, table.game)
    if bound == "upper":
        if seats != 2:
            raise InputError("The upper bound is for two players only.", argument="players")
        rows = None if by == "strategy" else by
        _refuse_unused(bound, by=rows, deals=deals, hands=hands, precision=precision, out=out)
        return upper_bound_job(entry, table, chips, flops, run, results.BEST_RESPONSE["exact"])

    _refuse_unused(bound, flops=flops)
    slow, given = runs_python([entry]), None if out is None else output_path(out, "out", [SUFFIX])
    count = _default_deals(entry, seats) if deals is None else deals
    training = _responding(entry, table, seats, chips, whole_number("deals", count, 1, MAX_DEALS))
    stop = stop_in_sets(hands, precision, seats, DEFAULT_HANDS[slow])
    record = {"rules": table, "players": seats, "chips": [chips] * 2, "deals": training.deals}
    record |= {"seed": run.seed, "response_to": label(entry)}

    def answer(executor: Executor) -> Answer:
        learned = distilled(learn(training, executor), training, plain(record))
        if path := executor.output_path(given, SUFFIX):
            learned.save(path)
        response = bot_playing(learned, "response")
        if by == "strategy":
            match = Match([response, *[entry] * (seats - 1)], table, chips)
            tally, sets = executor.sample("match", match, stop)
            won = match.winnings(tally, sets).taken([0])
            found = {"bound": bound, "bb_per_100": won.value, **won.error_columns()}
        else:
            leaks = Leaks(response, entry, table, seats, chips, by)
            tally, sets = executor.sample("leaks", leaks, stop)
            found = {**leaks.columns(tally, sets), "bound": bound}
        counts = {"deals": training.deals, "hands": sets * seats, "method": "sample"}
        names = [label(entry)] * len(found["bb_per_100"])
        return Answer(
            {"strategy": names, **found, **counts},
            results.BEST_RESPONSE[by],
            seed=run.seed,
            rules=table,
        )

    return Job(answer, run.on_one_thread_if(slow))


def _responding(entry: Entry, rules: Rules, seats: int, chips: int, deals: int) -> Training:
    tables = [Table(setup_for(rules, seats), [chips] * seats)]
    detail = detail_for(rules, seats, deals)
    return Training(rules.game, rules.limit, detail, lambda rng: tables, seats, deals, entry)
