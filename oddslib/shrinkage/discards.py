"""Which card to throw in Shrinkage."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Annotated, NamedTuple

import numpy as np

from oddslib._ext.shrinkage import versus_range
from oddslib._ext.shrinkage.discards import Holding, Plan
from oddslib._ext.shrinkage.sampled_discards import sample_discards
from oddslib._ext.shrinkage.versus_policy import against_policy
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.hand_values import CATEGORIES
from oddslib.cards.holdings import describe_kept
from oddslib.cards.notation import CARD_NAMES, Cards, CardsLike, card_text
from oddslib.cards.ranges import RangeLike
from oddslib.errors import InputError, choice
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import (
    Estimate,
    chance_estimate,
    mean_estimate,
    share_estimate,
    side_columns,
)
from oddslib.montecarlo.options import METHODS, Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.shrinkage import results
from oddslib.shrinkage.policies import policy_for
from oddslib.shrinkage.spots import DiscardSpot

DEFAULT_TRIALS = 500_000
ENDINGS = tuple(category.replace(" ", "_") for category in CATEGORIES)


class _Values(NamedTuple):
    """Each part has an entry for each card of the hand, in ascending order."""

    value: Estimate
    loss: Estimate
    endings: list[Estimate]
    trials: int


@dataclass(frozen=True)
class _Enumeration:
    spot: DiscardSpot

    @property
    def parts(self) -> int:
        return 4 if self.spot.versus == "range" and not self.spot.board else 1

    def __call__(self, chunk: Chunk) -> Tally:
        spot, holding = self.spot, self.spot.holding()
        if spot.versus == "skilled":
            return against_policy(holding, policy_for(2))
        if spot.versus == "random":
            return versus_range.against_random(holding, 1)
        return versus_range.against_range(holding, spot.combos(), chunk.index, self.parts)

    def values(self, executor: Executor) -> _Values:
        scores, holding = executor.total_of_parts("boards", self, self.parts), self.spot.holding()
        values, *endings = Plan(holding, scores).outcomes(scores, self.spot.combos()).T
        # Discards that differ only by suits are summed in different orders.
        values = values.round(13)
        to_come = 5 - len(self.spot.board)
        return _Values(
            Estimate.exact(values),
            Estimate.exact(values.max() - values),
            [Estimate.exact(ending.round(13)) for ending in endings],
            len(scores) * (52 - len(self.spot.hand + self.spot.dead) - 4) // to_come,
        )


@lru_cache(maxsize=1)
def _plan_against_random(cards: tuple[Cards, Cards, Cards], opponents: int) -> tuple[Holding, Plan]:
    holding = Holding(*cards)
    return holding, Plan(holding, versus_range.against_random(holding, opponents))


@dataclass(frozen=True)
class _Dealing:
    spot: DiscardSpot
    chunk_range = (10_000, 100_000)

    def __call__(self, chunk: Chunk) -> Tally:
        spot = self.spot
        if spot.versus == "skilled":
            policy = policy_for(spot.opponents + 1)
            return sample_discards(spot.holding(), policy, spot.opponents, chunk.seed, chunk.size)
        holding, plan = _plan_against_random((spot.hand, spot.board, spot.dead), spot.opponents)
        return sample_discards(holding, plan, spot.opponents, chunk.seed, chunk.size)

    def worst_stderr(self, tally: Tally, count: int) -> float:
        return float(self.values(tally, count).value.stderr.max())

    def values(self, tally: Tally, trials: int) -> _Values:
        endings, sums, products = np.split(tally, [len(ENDINGS), len(ENDINGS) + 1], axis=1)
        shares, squares, best = sums[:, 0], products.diagonal(), sums.argmax()
        # The best is chosen after the fact, so the intervals allow for every pair.
        loss = mean_estimate(
            shares[best] - shares,
            squares[best] + squares - 2 * products[best],
            trials,
            comb(len(shares), 2),
            step=np.arange(len(shares)) != best,
        )
        ends = [chance_estimate(counts, trials) for counts in endings.T]
        return _Values(share_estimate(shares, squares, trials), loss, ends, trials)


@analysis(
    command="discard",
    subject="Discards",
    games="Shrinkage",
    examples=[
        "AsKd7h4c2s",
        "AsKd7h4c --board Kh8h7d --dead 2s --opponents 3",
        "8h7hKc --board Kh6h5c2d --versus 'KK+,AK'",
    ],
    results=results.DISCARD_VALUES,
)
def discard_values(
    hand: Annotated[
        CardsLike, Option("Five cards at the deal, four on the flop, three on the turn.")
    ],
    *,
    board: Annotated[CardsLike, Option("The board so far: none, or 3 or 4 cards.")] = "",
    dead: Annotated[
        CardsLike, Option("Your earlier discards, and any others seen. The rest count as unseen.")
    ] = "",
    versus: Annotated[
        RangeLike,
        Option(
            "'skilled' opponents discard by the solved policy, and 'random' ones hold any two "
            "cards. Or one opponent's last two cards, as a hand or range.",
            ranges=True,
        ),
    ] = "skilled",
    opponents: Annotated[int, Option("How many opponents there are, from 1 to 7.", float)] = 1,
    method: Annotated[
        str, Option("'auto' is exact where there is an exact answer.", choices=METHODS)
    ] = "auto",
    trials: Annotated[
        int | None, Option("How many deals to sample, if sampling. Default: 500,000.", float)
    ] = None,
    precision: Annotated[
        float | None, Option("Sample until every value's standard error is this small.", float)
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Which card to throw in Shrinkage, and what a mistake costs.

    The value of a discard is the expected share of the pot at showdown, when every later discard
    is the best one for what has been seen by then. Against one opponent it is exact, except at the
    deal against a skilled one. Other values come from real deals, the same for every discard.
    Against skilled opponents those follow the solved policy for the later discards, which gives up
    a few hundredths of a point.

    Returns
    -------
    DataFrame
        One row per discard, best first: `discard`, `keep`, `value` with its error and interval, and
        the `loss` against the best, with `loss_stderr`. A discard `could_be_best` if it cannot be
        told apart from the best. `holds` and `draws` describe the kept cards now, and the columns
        from `high_card` to `straight_flush` say how often they end as each.

    Examples
    --------
    >>> spot = dict(board="Kh6h5c2d", dead="9h4h")
    >>> discard_values("8h7h2c", **spot)[["discard", "holds", "draws"]].head(2)
      discard      holds                   draws
    0      2c    no pair  flush draw, open-ender
    1      8h  weak pair
    >>> discard_values("8h7h2c", **spot, versus="random")[["discard", "value", "loss"]]
      discard     value      loss
    0      7h  0.481457  0.000000
    1      8h  0.476596  0.004862
    2      2c  0.421441  0.060017
    """
    spot = DiscardSpot.read(hand, board, dead, versus, opponents)
    stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    exact = _is_exact(spot, choice("method", method, METHODS))

    def answer(executor: Executor) -> Answer:
        if exact:
            found = _Enumeration(spot).values(executor)
        else:
            found = _Dealing(spot).values(*executor.sample("deals", _Dealing(spot), stop))

        cards = sorted(spot.hand)
        order = np.argsort(-found.value.value, kind="stable")
        value, loss, *endings = (
            each.taken(order) for each in (found.value, found.loss, *found.endings)
        )
        keeps = [tuple(card for card in spot.hand if card != cards[i]) for i in order]
        holds, draws = zip(*(describe_kept(keep, spot.board) for keep in keeps), strict=True)
        return Answer(
            {
                "discard": [CARD_NAMES[cards[i]] for i in order],
                "keep": [card_text(keep) for keep in keeps],
                "value": value.value,
                "loss": loss.value,
                **value.error_columns(),
                "method": "exact" if exact else "sample",
                "trials": found.trials,
                "loss_stderr": loss.stderr,
                "could_be_best": ~(loss.low > 0),
                "holds": holds,
                "draws": draws,
                **side_columns(dict(zip(ENDINGS, endings, strict=True))),
            },
            results.DISCARD_VALUES,
            seed=run.seed,
        )

    return Job(answer, run)


def _is_exact(spot: DiscardSpot, method: str) -> bool:
    possible = spot.opponents == 1 and bool(spot.board or spot.versus != "skilled")
    if method == "exact" and not possible:
        raise InputError(
            "There is no exact answer against several opponents, or at the deal against a skilled "
            "one. Leave out the method to sample.",
            argument="method",
        )
    if method == "sample" and spot.versus == "range":
        raise InputError(
            "Values against a hand or range are always exact. Leave out the method.",
            argument="method",
        )
    return possible and method != "sample"
