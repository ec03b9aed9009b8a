"""Each player's share of the pot."""

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer
from oddslib.montecarlo.loop import total_of_parts
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import exact, results
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.sampling import SeatSampler
from oddslib.odds.shares import Shares
from oddslib.odds.spots import Board, Dead, Hands, Spot

DEFAULT_TRIALS = 5_000_000


def pot_shares(spot: Spot, request: Request, run: Run) -> Shares:
    if job := request.exact_job(spot):
        seats = total_of_parts(job, job.work.parts, run)[: len(spot.seats)]
        if not (seats[0, exact.SHOWDOWNS] and seats[0, exact.WEIGHT]):
            raise spot.no_deal()
        return Shares.of_exact(seats)
    sampler = SeatSampler.planned(spot, request.trials)
    pots, inflation = sampler.pots_and_inflation(request.sample(sampler, run)[0])
    return Shares.of_sample(pots, inflation=inflation)


@analysis(
    command="equity",
    subject="Odds",
    games="hold'em",
    examples=[
        "AsKs QdQc",
        "AsKs 'QQ+,AKo:0.5' random --board Ah7d2c --precision 0.0001",
        "AsKs QdQc 7h6h --dead 2c3d --format csv",
    ],
    results=results.EQUITY,
)
def equity(
    hands: Hands,
    *,
    board: Board = "",
    dead: Dead = "",
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Answer:
    """How much of the pot each hold'em hand or range is worth.

    A deal's weight is the product of its combos' weights.
    With neither `trials` nor `precision`, a sampled answer has five million trials, or fewer
    where the ranges overlap so much that deals are hard to find.

    Returns
    -------
    DataFrame
        A row a player. `equity` is the share of the pot, with `stderr` and the 95% interval
        `ci_low` to `ci_high`. `win` is the chance of winning alone and `tie` that of sharing.
        `trials` counts the showdowns sampled or enumerated, and `method` says which.

    Examples
    --------
    >>> equity(["AsKs", "QdQc"], board="Qs7s2d")[["hand", "equity", "method"]]
       hand    equity method
    0  AsKs  0.255556  exact
    1  QdQc  0.744444  exact
    """
    spot = Spot.read(hands, board, dead)
    request = Request.checked(method, trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    columns = pot_shares(spot, request, run).columns()
    return Answer({"hand": [seat.label for seat in spot.seats], **columns}, seed=run.seed)
