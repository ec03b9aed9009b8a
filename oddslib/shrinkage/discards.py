"""Which card to throw in Shrinkage."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.holdings import describe_kept
from oddslib.cards.notation import CARD_NAMES, CardsLike, card_text
from oddslib.cards.ranges import RangeLike
from oddslib.errors import choice
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import side_columns
from oddslib.montecarlo.options import METHODS, Progress, Run, Seed, Stop, Threads
from oddslib.options import Option
from oddslib.shrinkage import results
from oddslib.shrinkage.quantities import FINAL_HANDS
from oddslib.shrinkage.spots import DiscardSpot
from oddslib.shrinkage.valuing import (
    DEFAULT_TRIALS,
    Values,
    is_exact,
    other_tables,
    values_of,
)

Method = Annotated[str, Option("'auto' is exact where there is an exact answer.", choices=METHODS)]
Trials = Annotated[int | None, Option("How many deals to sample, if sampling. Default: 100,000.")]
Precision = Annotated[
    float | None, Option("Sample until every value's standard error is this small.")
]


@analysis(
    command="discard",
    subject="Discards",
    games="Shrinkage",
    examples=[
        "AsKd7h4c2s",
        "AsKd7h4c2s --board Kh8h7d --dead 2s --opponents 3",
        "Ts9d3c --board Jh8c3d2h --versus 'skilled 20%, greedy, greedy'",
        "8h7hKc --board Kh6h5c2d --versus 'KK+,AK'",
    ],
    results=results.DISCARD_VALUES,
)
def discard_values(
    hand: Annotated[
        CardsLike,
        Option(
            "Five cards at the deal, four on the flop, three on the turn. It may also have the "
            "earlier discards that dead names."
        ),
    ],
    *,
    board: Annotated[CardsLike, Option("The board so far: none, or 3 or 4 cards.")] = "",
    dead: Annotated[
        CardsLike, Option("Your earlier discards, and any others seen. The rest count as unseen.")
    ] = "",
    versus: Annotated[
        "RangeLike | Sequence[RangeLike]",
        Option(
            "'skilled' opponents discard by the solved policy, 'greedy' ones keep the best hand "
            "now, and 'random' ones hold any two cards. 'skilled 20%' was dealt one of the best "
            "fifth of hands. A hand or range is an opponent's last two cards. For a mix, list them "
            "or join them with 'and'.",
            ranges=True,
        ),
    ] = "skilled",
    opponents: Annotated[
        int | None,
        Option(
            "How many opponents there are, from 1 to 7. Default: the values are against one, and "
            "the best discard is also found against every other number."
        ),
    ] = None,
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Which card to throw in Shrinkage, and what a mistake costs.

    The value of a discard is the expected share of the pot at showdown, when every later discard
    is made on what has been seen by then. It is exact against one random hand or range, and from
    the flop on against one skilled opponent. Other values come from real deals, the same for every
    discard. docs/shrinkage.md has the method.

    Returns
    -------
    DataFrame
        One row per discard, best first: `discard`, `keep`, `value` with its error and interval, and
        the `loss` against the best, with `loss_stderr`. These are against the number of `opponents`
        in that column. A discard `could_be_best` if it cannot be told apart from the best, and
        `best_against` lists the numbers of opponents, of those tried, for which that is so. `holds`
        and `draws` describe the kept cards now, and the columns from `high_card` to
        `straight_flush` say how often they end as each.

    Examples
    --------
    >>> result = discard_values("Ts9d3c", board="Jh8c3d2h")
    >>> result[["discard", "value", "opponents", "best_against"]].round(2)
      discard  value  opponents best_against
    0      9d   0.26          1            1
    1      Ts   0.25          1
    2      3c   0.24          1          2-7
    >>> spot = dict(board="Kh6h5c2d", dead="9h4h")
    >>> discard_values("8h7h2c", **spot, versus="random")[["discard", "value", "loss"]]
      discard     value      loss
    0      7h  0.481457  0.000000
    1      8h  0.476596  0.004862
    2      2c  0.421441  0.060017
    """
    spot = DiscardSpot.read(hand, board, dead, versus, opponents)
    stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    exact = is_exact(spot, choice("method", method, METHODS))

    def answer(executor: Executor) -> Answer:
        found = values_of(spot, exact, stop, executor)
        others = () if spot.sized else other_tables(spot, executor)
        return Answer(discard_columns(spot, found, others), results.DISCARD_VALUES)

    return Job(answer, run)


def discard_columns(spot: DiscardSpot, found: Values, others: Any = ()) -> dict[str, Any]:
    """The rows of a spot. `others` marks what could be best against each further opponent."""
    cards, order = sorted(spot.hand), np.argsort(-found.value.value, kind="stable")
    value, loss, *endings = (
        each.taken(order) for each in (found.value, found.loss, *found.endings)
    )
    keeps = [tuple(card for card in spot.hand if card != cards[i]) for i in order]
    holds, draws = zip(*(describe_kept(keep, spot.board) for keep in keeps), strict=True)
    marks = np.array([found.could_be_best, *others], bool)[:, order]
    return {
        "discard": [CARD_NAMES[cards[i]] for i in order],
        "keep": [card_text(keep) for keep in keeps],
        "value": value.value,
        "loss": loss.value,
        **value.error_columns(),
        "method": found.method,
        "trials": found.trials,
        "loss_stderr": loss.stderr,
        "could_be_best": marks[0],
        "opponents": len(spot.opponents),
        "best_against": [spans(np.flatnonzero(each) + len(spot.opponents)) for each in marks.T],
        "holds": holds,
        "draws": draws,
        **side_columns(dict(zip(FINAL_HANDS, endings, strict=True))),
    }


def spans(numbers: Any) -> str:
    """Ascending whole numbers as text such as "1, 3-7"."""
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return ", ".join("-".join(dict.fromkeys(map(str, [*run[:1], *run[-1:]]))) for run in runs)
