"""Each player's share of the pot."""

from dataclasses import dataclass
from typing import Self

from oddslib._ext.odds.known_hands import enumerate_spot
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.showdowns import Game, showdown_of
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import exact, results
from oddslib.odds.games import AnySpot, HandsOfGame, read_spot
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.omaha_spots import OmahaSpot
from oddslib.odds.sampling import TrialSampler, seat_sampler
from oddslib.odds.shares import Shares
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
        if spot.all_known and request.method != "sample":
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
            pots, inflation = kernel.pots_and_inflation(tally)
            return Shares.of_sample(pots, inflation=inflation)
        seats = executor.total_of_parts(name, kernel, len(kernel.parts))[: len(self.spot.seats)]
        if not (seats[0, exact.SHOWDOWNS] and seats[0, exact.WEIGHT]):
            raise self.spot.no_deal()
        return Shares.of_exact(seats)


def _of_known_hands(spot: AnySpot) -> Shares:
    if isinstance(spot, OmahaSpot):
        whole = [(0, 1)] * len(spot.seats)
        return Shares.of_exact(exact.enumerate_omaha(spot.native(list_random=False), whole))
    hands = [seat.first_cards for seat in spot.seats]
    return Shares.of_means(*enumerate_spot(hands, spot.board, spot.dead))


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
        columns = plan.shares(executor).columns()
        return Answer({"hand": [seat.label for seat in spot.seats], **columns}, results.EQUITY)

    return Job(answer, run)
