"""Each player's share of the pot."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oddslib._ext.odds.known_hands import KnownSpots
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.kernel_builds import kernel_build
from oddslib.cards.showdowns import Game, showdown_of
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import exact, results
from oddslib.odds.games import AnySpot, HandsOfGame, read_spot
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.sampling import TrialSampler, seat_sampler
from oddslib.odds.shares import Shares, occurring
from oddslib.odds.spots import Board, Dead

DEFAULT_TRIALS = 5_000_000


@dataclass(frozen=True)
class SharesPlan:
    """How a spot's equities will be found. Making the plan refuses a spot that has no answer."""

    spot: AnySpot
    request: Request
    # Known hands need none, as they take less time than a loop's overhead.
    kernel: exact.ExactJob | TrialSampler | None

    @classmethod
    def checked(cls, spot: AnySpot, request: Request) -> Self:
        if all(seat.cards for seat in spot.seats) and request.method != "sample":
            return cls(spot, request, None)
        kernel = request.exact_job(spot) or seat_sampler(spot, request.trials)
        return cls(spot, request, kernel)

    def shares(self, executor: Executor, name: str = "equity", seed: int | None = None) -> Shares:
        """`name` names the loop, and `seed` replaces the run's."""
        kernel = self.kernel
        if kernel is None:
            return _of_known_hands(self.spot)
        if isinstance(kernel, TrialSampler):
            tally, _ = executor.sample(name, kernel, self.request.stop_for(kernel.dealing), seed)
            return kernel.shares(tally)
        seats = executor.total_of_parts(name, kernel, len(kernel.parts))[: len(self.spot.seats)]
        if not occurring(seats)[0]:
            raise self.spot.no_deal()
        return Shares.of_enumeration(seats)


def _of_known_hands(spot: AnySpot) -> Shares:
    parts = [seat.cards for seat in spot.seats], spot.board, spot.dead
    hands, board, dead = (np.array([part], np.uint8) for part in parts)
    worths, boards = KnownSpots(hands, board, dead, spot.rule.qualifier).enumerate(kernel_build())
    return Shares.exact(worths[:, 0], boards.repeat(len(spot.seats)))


@analysis(
    command="equity",
    subject="Odds",
    games="hold'em and Omaha",
    examples=[
        "AsKs QdQc",
        "AsKs 'QQ+,AKo:0.5' random --board Ah7d2c --precision 0.0001",
        "AsKs QdQc 7h6h --dead 2c3d --format csv",
        "AsAhKsKh 'JT98ds' 25% --game omaha",
    ],
    results=results.EQUITY,
)
def equity(
    hands: HandsOfGame,
    *,
    board: Board = "",
    dead: Dead = "",
    game: Game = "holdem",
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """How much of the pot each hand or range is worth, in hold'em or Omaha.

    A deal's weight is the product of its combos' weights.
    With neither `trials` nor `precision`, a sampled answer has five million trials, or fewer
    where the ranges overlap so much that deals are hard to find.

    Returns
    -------
    DataFrame
        One row per player. `equity` is the share of the pot, with `stderr` and the 95% interval
        `ci_low` to `ci_high`. `win` is the chance of winning alone and `tie` that of sharing.
        `trials` counts the showdowns sampled or enumerated, and `method` says which. Hi-lo adds
        `scoop`, the chance of the whole pot, and `high_equity` and `low_equity`, the parts of the
        equity that each half gives.

    Examples
    --------
    >>> equity(["AsKs", "QdQc"], board="Qs7s2d")[["hand", "equity", "method"]]
       hand    equity method
    0  AsKs  0.255556  exact
    1  QdQc  0.744444  exact
    >>> equity(["AsAhKsKh", "9d8d7c6c"], game="omaha")["equity"].round(4).tolist()
    [0.6005, 0.3995]
    """
    spot = read_spot(hands, board, dead, showdown_of(game))
    request = Request.checked(method, trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    plan = SharesPlan.checked(spot, request)

    def answer(executor: Executor) -> Answer:
        columns = {"hand": [seat.label for seat in spot.seats], **plan.shares(executor).columns()}
        # pandas takes longer to repeat one text than a small spot takes to answer.
        columns["method"] = [columns["method"]] * len(spot.seats)
        return Answer(columns, results.EQUITY)

    return Job(answer, run)
