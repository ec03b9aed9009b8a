"""How much a strategy can be beaten for, and where."""

from dataclasses import dataclass
from typing import Annotated, Any

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.rules import RulesLike, Stack, checked_seats, chips_for, read_rules
from oddslib.errors import InputError, PathLike, choice, whole_number
from oddslib.learning import results
from oddslib.learning.leaks import BREAKDOWNS, Leaks
from oddslib.learning.learner import Training, learned_response
from oddslib.learning.local_responses import LOCAL_RESPONSES, LocalMatch, effort_for
from oddslib.learning.options import MAX_DEALS, Players
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option, plain
from oddslib.outputs import output_path
from oddslib.solving.upper_bound import DEFAULT_FLOPS, upper_bound_job
from oddslib.strategies.bots import Bot, bot_playing
from oddslib.strategies.pace import default_count, is_slow
from oddslib.strategies.registry import StrategyLike, label, read_strategy
from oddslib.strategies.seating import STRATEGY_FORMS, check_entries, runs_python, seat_players
from oddslib.strategies.strategy_files import SUFFIX
from oddslib.table.matches import Match, stop_in_sets

BOUNDS = ("lower", "upper")
RESPONSES = ("best", "learned", *LOCAL_RESPONSES)
ROW_KINDS = ("strategy", *BREAKDOWNS)
# Against a compiled strategy, and against one in Python, which is far slower to ask.
DEFAULT_DEALS = (6_000_000, 400_000)
DEFAULT_HANDS = (1_000_000, 200_000)
# Each response is tried on this share of its hands, to choose among them.
TRIAL_SHARE = 0.2


def _refuse_unused(what: str, **arguments: Any) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name} does not apply to {what}.", argument=name)


@analysis(
    command="best-response",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=[
        "tight --deals 20000 --hands 4000 --by action",
        "expert --response river --hands 4000",
    ],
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
            "'lower' is what a counter-strategy wins. 'upper' is exact on each of a sample of "
            "flops, for heads-up fixed-limit hold'em.",
            choices=BOUNDS,
        ),
    ] = "lower",
    response: Annotated[
        str | None,
        Option(
            "The counter-strategy: 'learned', or a local best response from the 'river', 'turn' or "
            "'flop' on, or one that calls until the turn. Default: the 'best' of them, or "
            "'learned' with `by`, `deals` or `out`, or 'river' against solver.",
            choices=RESPONSES,
        ),
    ] = None,
    by: Annotated[str, Option("What the rows are.", choices=ROW_KINDS)] = "strategy",
    flops: Annotated[
        int | None,
        Option(f"How many flops the upper bound walks, of 1,755. Default: {DEFAULT_FLOPS}."),
    ] = None,
    deals: Annotated[
        int | None,
        Option(
            "How many deals to learn from. Default: heads-up 6,000,000, or 400,000 against a "
            "strategy in Python, and fewer at larger tables."
        ),
    ] = None,
    hands: Annotated[
        int | None,
        Option(
            "Fresh hands to score on. Default: 1,000,000 for the learned response and 8,000 a seat "
            "for a local one, or fewer where they are slow. A local one plays more only if named."
        ),
    ] = None,
    precision: Annotated[
        float | None, Option("Score until every standard error is this many bb/100.")
    ] = None,
    out: Annotated[
        PathLike | None, Option("Save the learned response in this file.", files="written")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much an opponent who knows a strategy can win from it, and where it leaks.

    The strategy holds all the other seats. The lower bound is what a counter-strategy wins on
    fresh hands, averaged over the seats. A learned response and several local best responses are
    tried on other hands, and the best is scored. Any of them can miss leaks, so the truth may be
    higher, and a figure near zero or below says only that none was found.

    Returns
    -------
    DataFrame
        One row with the `bound`, its `bb_per_100` and the `response` that won it. What each won in
        the trial is in ``attrs["tried"]``. For the upper bound, `bb_per_100` scores the choices
        before the flop on the flops that chose them, which errs high, and `held_out` scores them
        on other flops, which errs low.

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
    >>> result = best_response("tight", response="river", hands=2000, seed=1)
    >>> result["response"][0], bool(result["ci_low"][0] > 20)
    ('river', True)
    """
    entry, table = read_strategy(strategy), read_rules(rules)
    seats, chips = checked_seats(table, players), chips_for(stack, table)
    bound, by = choice("bound", bound, BOUNDS), choice("by", by, ROW_KINDS)
    run = Run.checked(seed, threads, progress)
    check_entries([entry], table.game, table.limit)
    # Seating checks that a user's strategy can be copied.
    seat_players([entry] * seats, table.game)
    of_learning = {"by": None if by == "strategy" else by, "deals": deals, "out": out}
    if bound == "upper":
        if seats != 2:
            raise InputError("The upper bound is for two players only.", argument="players")
        scoring = {"response": response, "hands": hands, "precision": precision}
        _refuse_unused("the upper bound", **of_learning, **scoring)
        return upper_bound_job(entry, table, chips, flops, run, results.BEST_RESPONSE["exact"])

    _refuse_unused("the lower bound", flops=flops)
    if response is None:
        learns = any(value is not None for value in of_learning.values())
        response = "learned" if learns else "river" if is_slow([entry]) else "best"
    response = choice("response", response, RESPONSES)
    if response != "learned":
        unused = {"by": of_learning["by"]} if response == "best" else of_learning
        _refuse_unused(f"the {response!r} response, only to the 'learned' one", **unused)
    names = RESPONSES[1:] if response == "best" else (response,)
    if deals is None and is_slow([entry]):
        names = tuple(name for name in names if name != "learned")
    if not names:
        raise InputError(
            "Learning a response to a strategy that solves as it plays would take weeks. Name a "
            "local one, such as response='river' or 'call-to-turn', or give deals.",
            argument="response",
        )

    slow, given = runs_python([entry]), None if out is None else output_path(out, "out", [SUFFIX])
    # More opponents take longer to ask, so they get fewer deals.
    count = DEFAULT_DEALS[slow] * 2 // min(seats, 6) if deals is None else deals
    training = Training(table, seats, chips, whole_number("deals", count, 1, MAX_DEALS), entry)
    record = {"rules": table, "players": seats, "chips": [chips] * 2, "deals": training.deals}
    record |= {"seed": run.seed, "response_to": label(entry)}
    usual = effort_for(entry, table).deals
    scored = default_count(DEFAULT_HANDS[slow], [entry])
    stop = stop_in_sets(hands, precision, seats, scored)
    local_stop = stop_in_sets(hands, precision, seats, usual * seats)
    if response == "best" and local_stop.count:
        local_stop = Stop("sets", min(local_stop.count, usual), None)

    def responder(executor: Executor) -> Bot:
        learned = learned_response(training, executor, plain(record))
        if path := executor.output_path(given, SUFFIX):
            learned.save(path)
        return bot_playing(learned, "response")

    def contender(name: str, executor: Executor) -> _Contender:
        if name != "learned":
            return _Contender(name, LocalMatch(name, entry, table, seats, chips), local_stop, usual)
        match = Match([responder(executor), *[entry] * (seats - 1)], table, chips)
        return _Contender(name, match, stop, scored // seats)

    def answer(executor: Executor) -> Answer:
        attrs: dict[str, Any] = {"seed": run.seed, "rules": table}
        if by == "strategy":
            contenders = [contender(name, executor) for name in names]
            best, attrs["tried"] = _tried(contenders, executor)
            won, sets = best.scored(executor, "match", best.stop)
            found = {"bound": bound, "bb_per_100": won.value, **won.error_columns()}
            found["response"] = best.name
        else:
            leaks = Leaks(responder(executor), entry, table, seats, chips, by)
            tally, sets = executor.sample("leaks", leaks, stop)
            found = {**leaks.columns(tally, sets), "bound": bound, "response": "learned"}
        learned_from = training.deals if "learned" in names else 0
        counts = {"deals": learned_from, "hands": sets * seats, "method": "sample"}
        columns = {"strategy": [label(entry)] * len(found["bb_per_100"]), **found, **counts}
        return Answer(columns, results.BEST_RESPONSE[by], **attrs)

    return Job(answer, run.on_one_thread_if(slow))


@dataclass(frozen=True)
class _Contender:
    name: str
    match: Match | LocalMatch
    stop: Stop
    usual_sets: int

    def scored(
        self, executor: Executor, loop: str, stop: Stop, seed: int | None = None
    ) -> tuple[Estimate, int]:
        tally, sets = executor.sample(loop, self.match, stop, seed)
        return self.match.winnings(tally, sets).taken([0]), sets


def _tried(
    contenders: list[_Contender], executor: Executor
) -> tuple[_Contender, list[dict[str, Any]]]:
    """The one that is surest to win much, by hands that are not scored, and what each won."""
    if len(contenders) == 1:
        return contenders[0], []
    rows: list[dict[str, Any]] = []
    for each in contenders:
        stop = Stop("sets", max(2, int(TRIAL_SHARE * each.usual_sets)), None)
        won, _ = each.scored(executor, f"trial {each.name}", stop, kernel_seed(executor.run.seed))
        rows.append({"response": each.name, "bb_per_100": won.value[0], "stderr": won.stderr[0]})
    sure = [row["bb_per_100"] - row["stderr"] for row in rows]
    return contenders[sure.index(max(sure))], rows
