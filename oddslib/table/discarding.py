"""What a way of discarding gives up."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeAlias

import numpy as np

from oddslib._ext.engine import strategy as native
from oddslib._ext.strategies.seat_view import SeatView
from oddslib._ext.strategies.skilled import STAGES, SkilledDiscarder, StageDiscarder
from oddslib._ext.table.no_betting import try_players
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.engine.rules import Rules, setup_for
from oddslib.errors import InputError, choice, is_list, quoted, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import (
    chance_estimate,
    mean_estimate,
    share_estimate,
    side_columns,
)
from oddslib.montecarlo.options import Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.shrinkage.policies import policy_for
from oddslib.shrinkage.spots import checked_players
from oddslib.strategies.custom import Strategy
from oddslib.strategies.registry import label, read_strategy
from oddslib.strategies.seating import own_discarder, twin_of
from oddslib.strategies.styles import DISCARDS, built_in_discarder
from oddslib.table import results
from oddslib.user_code import load_named

DEFAULT_TRIALS = 200_000
ROW_KINDS = ("discards", "stage")
_OTHER_SIZE = re.compile(r"skilled-([2-8])")

Way: TypeAlias = str | Strategy | Callable[[SeatView], str]


def _read_way(given: Any) -> Way:
    if isinstance(given, str) and ":" not in given:
        return given if _OTHER_SIZE.fullmatch(given) else choice("discards", given, DISCARDS)
    found = load_named(given) if isinstance(given, str) else given
    if isinstance(found, type):
        found = read_strategy(found)
    if not callable(getattr(found, "discard", None) if isinstance(found, Strategy) else found):
        raise InputError(
            f"{quoted(given)} is not a way of discarding. Give a name such as 'greedy', a function "
            "of a SeatView, or a Strategy with a discard method."
        )
    way: Way = found
    return way


def _name(way: Way) -> str:
    return label(way) if isinstance(way, Strategy) else str(getattr(way, "__name__", way))


@dataclass(frozen=True)
class _Trial:
    ways: Sequence[Way]
    players: int
    by_stage: bool = False

    @property
    def runs_python(self) -> bool:
        return not all(isinstance(way, str) for way in self.ways)

    @property
    def chunk_range(self) -> tuple[int, int]:
        rows = len(self.ways) * (len(STAGES) if self.by_stage else 1)
        return 5000, 200 if self.runs_python else 200_000 // (self.players * (rows + 1))

    def _discarder(self, way: Way) -> native.Discarder:
        if isinstance(way, Strategy):
            twin: Any = twin_of(way)  # only subclasses define discard
            return own_discarder(_name(way), twin.discard)
        if not isinstance(way, str):
            return own_discarder(_name(way), way)
        if way.startswith("skilled"):
            return SkilledDiscarder([policy_for(int(way.partition("-")[2] or self.players))])
        return built_in_discarder(way, self.players)

    def __call__(self, chunk: Chunk) -> Tally:
        skilled = SkilledDiscarder([policy_for(self.players)])

        def tried(discarders: Sequence[native.Discarder]) -> Tally:
            seats = [(native.Strategy(), each) for each in (skilled, *discarders)]
            setup = setup_for(Rules("shrinkage"), self.players)
            own, best, winners = try_players(setup, seats, seats[0], chunk.seed, chunk.size)
            shares = (own == best) / winners
            values, losses = shares[1:], shares[0] - shares[1:]
            return np.sum([values, values * values, losses, losses * losses], axis=2).T  # type: ignore[no-any-return]

        def by_stage(way: Way) -> Tally:
            staged = [StageDiscarder(self._discarder(way), skilled, stage) for stage in STAGES]
            return np.hstack([tried(staged), [(each.agreed, each.asked) for each in staged]])

        if self.by_stage:
            return np.vstack([by_stage(way) for way in self.ways])
        return tried([self._discarder(way) for way in self.ways])

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(mean_estimate(tally[:, 2], tally[:, 3], count).stderr.max())


def _answer(trial: _Trial, stop: Stop, executor: Executor) -> Answer:
    tally, count = executor.sample("deals", trial, stop)
    ways = [way for way in trial.ways for _ in range(len(tally) // len(trial.ways))]
    # The skilled way against itself loses exactly nothing.
    step = np.array([way != "skilled" for way in ways], float)
    loss = mean_estimate(tally[:, 2], tally[:, 3], count, step=step)
    labels = {"discards": [_name(way) for way in ways]}
    others = {"value": share_estimate(tally[:, 0], tally[:, 1], count)}
    if trial.by_stage:
        labels["stage"] = [*STAGES] * len(trial.ways)
        # A very small sample may never reach a stage.
        with np.errstate(divide="ignore", invalid="ignore"):
            others = {"agrees": chance_estimate(tally[:, 4], tally[:, 5])}
    return Answer(
        {
            **labels,
            **loss.columns("loss"),
            **side_columns(others, trials=count, method="sample"),
        },
        results.DISCARD_LOSS["stage" if trial.by_stage else "discards"],
        game="shrinkage",
    )


@analysis(
    command="discard-loss",
    subject="Discards",
    games="Shrinkage",
    examples=[
        "greedy random --players 4",
        "my_bots:keep_hearts skilled-2 --players 6",
        "greedy --by stage",
    ],
    results=results.DISCARD_LOSS,
)
def discard_loss(
    discards: Annotated[
        Sequence[Way | type[Strategy]],
        Option(
            "Ways of discarding: skilled, greedy, random, skilled-N for the policy of a table of "
            "N, or your own function of a SeatView, or Strategy, as module:name.",
            many=True,
        ),
    ],
    *,
    players: Annotated[int, Option("The table's size, from 2 to 8.")] = 2,
    trials: Annotated[int | None, Option("How many deals. Default: 200,000.")] = None,
    precision: Annotated[
        float | None, Option("Sample until every loss has this standard error.")
    ] = None,
    by: Annotated[str, Option("What the rows are.", choices=ROW_KINDS)] = "discards",
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much of the pot a way of discarding gives up in Shrinkage.

    Each way takes one seat at a table of skilled players, on the same deals, and every hand goes
    to showdown.

    Returns
    -------
    DataFrame
        One row per way of discarding: its `loss` against a skilled player with the same cards,
        with the error and interval, and its `value` as a share of the pot.

        With ``by="stage"``, one row for each way and `stage`: the deal with no pair, the deal with
        a pair or more, the flop and the turn. The way makes that discard, and the policy makes the
        others. The `loss` is averaged over all deals, and `agrees` is the share of the stage's
        discards that the policy would make too.

    Examples
    --------
    >>> def lowest(view):
    ...     return min(view.cards, key=lambda card: "23456789TJQKA".index(card[0]))
    >>> result = discard_loss(["greedy", lowest, "random"], trials=5000, seed=1)
    >>> result["loss"].is_monotonic_increasing
    True
    """
    ways = [_read_way(way) for way in (discards if is_list(discards) else [discards])]
    whole_number("The number of ways", len(ways), 1, 30)
    trial = _Trial(ways, checked_players(players), choice("by", by, ROW_KINDS) == "stage")
    run = Run.checked(seed, threads, progress)
    stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
    return Job(partial(_answer, trial, stop), run.on_one_thread_if(trial.runs_python))
