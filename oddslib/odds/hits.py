"""How a range hits a board."""

from itertools import combinations
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.cards.evaluator import CATEGORY_FLOORS
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.combos import COMBOS, avoiding
from oddslib.cards.hand_values import CATEGORIES, evaluate_many
from oddslib.cards.holdings import DRAWS, MADE_HANDS, classify_combos
from oddslib.cards.notation import Cards, CardsLike
from oddslib.cards.ranges import RangeLike, combo_weights
from oddslib.errors import InputError, quoted
from oddslib.montecarlo.intervals import Estimate, Floats
from oddslib.odds import results
from oddslib.odds.spots import Dead, read_shown
from oddslib.options import Option


def _strengths(holes: NDArray[np.uint8], board: Cards) -> NDArray[np.int16]:
    boards = np.broadcast_to(np.array(board, np.uint8), (len(holes), len(board)))
    return evaluate_many(np.hstack([holes, boards]))


def _by_the_river(weights: Floats, board: Cards, dead: Cards) -> Floats:
    """The share of each category, over every way to complete the board."""
    totals = np.zeros(len(CATEGORIES))
    unseen = [card for card in range(52) if card not in board + dead]
    for runout in combinations(unseen, 5 - len(board)):
        combos = np.flatnonzero(weights * avoiding(runout))
        strengths = _strengths(COMBOS[combos], board + runout)
        categories = np.searchsorted(CATEGORY_FLOORS, strengths, "right") - 1
        totals += np.bincount(categories, weights[combos], len(CATEGORIES))
    shares: Floats = totals / totals.sum()
    return shares


@analysis(
    command="classes",
    subject="Odds",
    games="hold'em",
    examples=["'22+,A2s+,KTs+,ATo+' --board Kh8h7d", "15% --board Kh8h7d2c --dead AsAd"],
    results=results.HAND_CLASSES,
)
def hand_classes(
    hand: Annotated[RangeLike, Option("A hand or a range.")],
    *,
    board: Annotated[CardsLike, Option("The board: 3, 4 or 5 cards.")] = "",
    dead: Dead = "",
) -> Job:
    """How a range hits a board, and what it makes by the river.

    Returns
    -------
    DataFrame
        A row for each `hand_class` that occurs, with its weighted `combos` and its exact
        `probability`. The `group` is "made" (what the hole cards add to the board now), "draw" or
        "river" (the final category). The first and last each add up to 1; draws overlap.

    Examples
    --------
    >>> hand_classes("AA,KK,AQs", board="Kh8h7d").query("group == 'made'").iloc[:, 1:4]
      hand_class  combos  probability
    0        set     3.0     0.230769
    1   overpair     6.0     0.461538
    2   ace high     4.0     0.307692
    """
    shown, out = read_shown(board, dead, players=1)
    if not shown:
        raise InputError("Hand classes need a board of 3, 4 or 5 cards.")
    weights = combo_weights(hand) * avoiding(shown + out)
    combos = np.flatnonzero(weights)
    if not len(combos):
        raise InputError(f"The board and dead cards leave no hand in {quoted(hand)}.")
    return Job(lambda _: _answer(weights, shown, out))


def _answer(weights: Floats, shown: Cards, out: Cards) -> Answer:
    made, draws = classify_combos(shown)
    now = {name: weights[made == place].sum() for place, name in enumerate(MADE_HANDS)}
    now |= {name: weights[draws >> place & 1 > 0].sum() for place, name in enumerate(DRAWS)}
    river = _by_the_river(weights, shown, out) * weights.sum()
    rows = [
        *(("made", name, now[name]) for name in MADE_HANDS),
        *(("draw", name, now[name]) for name in DRAWS),
        *(
            ("river", name, count)
            for name, count in zip(CATEGORIES[::-1], river[::-1], strict=True)
        ),
    ]
    groups, names, counts = map(list, zip(*(row for row in rows if row[2]), strict=True))
    probability = Estimate.exact(np.array(counts) / weights.sum())
    return Answer(
        {
            "group": groups,
            "hand_class": names,
            "combos": counts,
            "probability": probability.value,
            **probability.error_columns(),
            "method": "exact",
        }
    )
