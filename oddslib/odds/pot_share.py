"""Each player's share of the pot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np

from oddslib.declaration import Option, analysis, result_frame
from oddslib.montecarlo.intervals import Estimate, chance_estimate, share_estimate
from oddslib.montecarlo.loop import sample
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import exact
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.sampling import ShowdownSampler, share_sums
from oddslib.odds.spots import Board, Dead, HandLike, Spot

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_TRIALS = 5_000_000

Hands = Annotated[
    Sequence[HandLike], Option("Each player's two cards, or 'random'. 2 to 10 players.", many=True)
]


@dataclass(frozen=True)
class Shares:
    equity: Estimate
    win: Estimate
    tie: Estimate
    trials: int
    method: str


def pot_shares(spot: Spot, request: Request, run: Run) -> Shares:
    size = exact.estimate_size(spot) if request.method != "sample" else None
    if size and request.is_exact(size.seconds):
        seats = exact.enumerate_spot(spot, size, run)[: len(spot.seats)]
        means = np.clip(seats.T / seats[:, exact.WEIGHT], 0, None)
        return Shares(
            Estimate.exact(means[exact.SHARE] / exact.WHOLE_POT),
            Estimate.exact(means[exact.WIN]),
            Estimate.exact(means[exact.TIE]),
            int(seats[0, exact.SHOWDOWNS]),
            "exact",
        )
    pots, trials = sample(ShowdownSampler(spot.native), request.stop, run)
    return Shares(
        share_estimate(*share_sums(pots), trials),
        chance_estimate(pots[:, 1], trials),
        chance_estimate(pots[:, 2:].sum(axis=1), trials),
        trials,
        "sample",
    )


@analysis(
    command="equity",
    examples=[
        "AsKs QdQc",
        "AsKs random random --board Ah7d2c --precision 0.0001",
        "AsKs QdQc 7h6h --dead 2c3d --format csv",
    ],
    display={"hand": "", "equity": ".2%", "win": ".2%", "tie": ".2%", "stderr": ".3%"},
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
) -> "pd.DataFrame":
    """How much of the pot each hold'em hand is worth.

    With neither `trials` nor `precision`, a sampled answer has five million trials.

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
    shares = pot_shares(spot, request, run)
    return result_frame(
        {
            "hand": [seat.label for seat in spot.seats],
            "equity": shares.equity.value,
            "win": shares.win.value,
            "tie": shares.tie.value,
            **shares.equity.error_columns(),
            "trials": shares.trials,
            "method": shares.method,
            "win_stderr": shares.win.stderr,
            "tie_stderr": shares.tie.stderr,
        },
        seed=run.seed,
    )
