"""Equity combo by combo, and by the 169 starting hands."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.analysis.results import Shape
from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_NAMES
from oddslib.cards.holdings import MADE_HANDS, classify_combos, draws_in
from oddslib.cards.notation import Cards
from oddslib.cards.ranges import RangeLike, combo_weights, named_ranges
from oddslib.errors import choice, whole_number
from oddslib.montecarlo.chunks import Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import exact, results
from oddslib.odds.dealing import plan_dealing
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.sampling import TrialSampler, worst_share_stderr
from oddslib.odds.shares import Shares, occurring
from oddslib.odds.spots import MAX_PLAYERS, Board, Dead, Hands, Spot
from oddslib.options import Option

TRIALS_PER_COMBO = 50_000
LEAST_TRIALS = 5_000_000
ROW_KINDS = ("combo", "hand")


@dataclass(frozen=True)
class _ComboRows:
    """Which row each of the first seat's combos belongs to, and its weight there."""

    row_of: NDArray[np.intp]
    weights: Floats

    def total(self, values: Tally) -> Tally:
        totals = np.zeros((self.row_of.max() + 1, *values.shape[1:]))
        np.add.at(totals, self.row_of, values)
        return totals

    @property
    def scale(self) -> Floats:
        """Each row's largest weight."""
        largest = np.zeros(self.row_of.max() + 1)
        np.maximum.at(largest, self.row_of, self.weights)
        return largest

    def weighted(self, values: Tally, power: int = 1) -> Tally:
        """Row totals, with weights relative to `scale` so that tiny ones do not vanish."""
        return self.total(values * (self.weights / self.scale[self.row_of])[:, None] ** power)

    def effective(self, pots: Tally) -> Tally:
        """Weighted counts, scaled to the unweighted sample that would have the same error."""
        once, twice = self.weighted(pots), self.weighted(pots, 2)
        shares = np.concatenate([[0], 1 / np.arange(1, pots.shape[1])])
        with np.errstate(invalid="ignore", divide="ignore"):
            total = once.sum(axis=1, keepdims=True)
            misses = (shares - (once * shares).sum(axis=1, keepdims=True) / total) ** 2
            ratio = (once * misses).sum(axis=1) / (twice * misses).sum(axis=1)
            steady = np.where(np.isfinite(ratio), ratio, total[:, 0] / twice.sum(axis=1))
        effective: Tally = once * np.nan_to_num(steady)[:, None]
        return effective


@dataclass(frozen=True, kw_only=True)
class _RowSampler(TrialSampler):
    rows: _ComboRows

    def worst_stderr(self, tally: Tally, count: int) -> float:
        pots = self.rows.effective(tally)
        return worst_share_stderr(pots[pots.any(axis=1)])


# The rows that can occur, their shares, and their frequencies with standard errors.
_Found: TypeAlias = tuple[NDArray[np.intp], Shares, Floats, Floats]


def _enumerated(job: exact.ExactJob, rows: _ComboRows, executor: Executor) -> _Found:
    combos = executor.total_of_parts("combos", job, len(job.parts))[len(job.spot.seats) :]
    pots, showdowns = combos[:, :-1] * occurring(combos)[:, None], combos[:, -1]
    totals = np.column_stack([rows.weighted(pots), rows.total(showdowns)])
    possible = np.flatnonzero(occurring(totals))
    if not len(possible):
        raise job.spot.no_deal()
    mass = (totals[:, :-1].sum(axis=1) * rows.scale)[possible]
    return possible, Shares.of_enumeration(totals[possible]), mass / mass.sum(), 0 * mass


def _sampled(sampler: _RowSampler, request: Request, executor: Executor) -> _Found:
    rows = sampler.rows
    pots, _ = executor.sample("combos", sampler, request.stop_for(sampler.dealing))
    counts = pots.sum(axis=1)
    mass, squares = rows.total(counts * rows.weights), rows.total(counts * rows.weights**2)
    frequency = mass / mass.sum()
    variance = squares * (1 - frequency) ** 2 + (squares.sum() - squares) * frequency**2
    shares = Shares.of_sample(rows.effective(pots), rows.total(counts))
    return np.arange(len(mass)), shares, frequency, np.sqrt(variance) / mass.sum()


def _holdings(combos: NDArray[np.intp], board: Cards) -> dict[str, list[str]]:
    made, draws = (found[combos].tolist() for found in classify_combos(board))
    return {
        "made_hand": [MADE_HANDS[at] for at in made],
        "draws": [", ".join(draws_in(bits)) for bits in draws],
    }


def _breakdown(
    hands: Any, spot: Spot, shape: Shape, settings: tuple[Any, Any, Any], run: Run
) -> Job:
    seat, by = spot.seats[0], shape.rows[0]
    keys = seat.combos if by == "combo" else CLASS_OF_COMBO[seat.combos]
    labels, row_of = np.unique(keys, return_inverse=True)
    default = max(LEAST_TRIALS, TRIALS_PER_COMBO * len(seat.combos))
    rows = _ComboRows(row_of, seat.weights)
    request = Request.checked(*settings, default, len(labels))
    # A combo's own equity does not depend on its weight, and rare ones deserve trials too.
    even = replace(spot, seats=(replace(seat, weights=np.ones(len(seat.combos))), *spot.seats[1:]))
    if job := request.exact_job(even):
        find = partial(_enumerated, job, rows)
    else:
        dealing = plan_dealing(even, request.trials, draw_first=True)
        find = partial(_sampled, _RowSampler(dealing, "combo", rows=rows), request)
    weights = rows.total(combo_weights(next(iter(named_ranges(hands))))[seat.combos])

    def answer(executor: Executor) -> Answer:
        kept, shares, frequency, frequency_stderr = find(executor)
        classes = CLASS_OF_COMBO[labels[kept]] if by == "combo" else labels[kept]
        columns = {
            **({"combo": [COMBO_NAMES[combo] for combo in labels[kept]]} if by == "combo" else {}),
            "hand": [CLASS_NAMES[index] for index in classes],
            "weight": weights[kept],
            "frequency": frequency,
            **shares.columns(),
            "frequency_stderr": frequency_stderr,
            **(_holdings(labels[kept], spot.board) if by == "combo" and spot.board else {}),
        }
        order = np.argsort(-shares.equity.value.round(12), kind="stable")
        ranked = {name: np.broadcast_to(c, len(order))[order] for name, c in columns.items()}
        return Answer(ranked, shape)

    return Job(answer, run)


@analysis(
    command="combos",
    subject="Odds",
    games="hold'em",
    examples=["'TT+,AQs+' 'QQ+,AKo' --board Ah7d2c", "15% random random --by hand"],
    results=results.EQUITY_BY_COMBO,
)
def equity_by_combo(
    hands: Hands,
    *,
    board: Board = "",
    dead: Dead = "",
    by: Annotated[
        str, Option("One row per combo, or per starting hand.", choices=ROW_KINDS)
    ] = "combo",
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """The equity of each combo in the first range, against the others.

    Returns
    -------
    DataFrame
        One row per `combo` or `hand`, best first, with the columns of `equity`. `weight` is its
        weight in the range, or for a hand the total of its combos'. `frequency` is the chance that
        the player holds it once blockers are counted, so the range's equity is the sum of
        `frequency` times `equity`. On a board, each combo also has its `made_hand` and its `draws`.
        Combos that cannot be held are left out, and a sampled one that never came up has NaN.

    Examples
    --------
    >>> result = equity_by_combo(["QQ+,AKs", "KK+"], board="Ah7d2c", by="hand")
    >>> result[["hand", "frequency", "equity"]].round(3)
      hand  frequency  equity
    0   AA      0.167   0.999
    1  AKs      0.111   0.724
    2   KK      0.222   0.126
    3   QQ      0.500   0.056
    """
    spot = Spot.read(hands, board, dead)
    run = Run.checked(seed, threads, progress)
    shape = results.EQUITY_BY_COMBO[choice("by", by, ROW_KINDS)]
    return _breakdown(hands, spot, shape, (method, trials, precision), run)


@analysis(
    command="starting",
    subject="Odds",
    games="hold'em",
    examples=["--opponents 3", "--versus 'TT+,AQs+,AKo' --format csv"],
    results=results.STARTING_HANDS,
)
def starting_hands(
    opponents: Annotated[int, Option("How many opponents there are, from 1 to 9.")] = 1,
    *,
    versus: Annotated[
        RangeLike, Option("The range that each opponent holds.", ranges=True)
    ] = "random",
    dead: Dead = "",
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """The equity of the 169 starting hands.

    Returns
    -------
    DataFrame
        One row per `hand`, best first, with the columns of `equity_by_combo`. The trials are
        shared among the rows.

    Examples
    --------
    >>> starting_hands(versus="KK")[["hand", "equity"]].head(2).round(3)
      hand  equity
    0   AA   0.819
    1   KK   0.500
    """
    combo_weights(versus)  # so that an error in it is not blamed on a numbered player
    hands = ["random", *[versus] * whole_number("opponents", opponents, 1, MAX_PLAYERS - 1)]
    run = Run.checked(seed, threads, progress)
    return _breakdown(
        hands, Spot.read(hands, "", dead), results.STARTING_HANDS, (method, trials, precision), run
    )
