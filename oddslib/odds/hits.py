"""How ranges hit a board, or all the flops."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.class_counts import count_classes
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.combos import CLASS_COMBOS, CLASS_OF_COMBO, COMBOS, avoiding
from oddslib.cards.hand_values import CATEGORIES
from oddslib.cards.holdings import DRAWS, MADE_HANDS
from oddslib.cards.notation import Cards, CardsLike, is_single_card, two_cards
from oddslib.cards.range_tables import is_weight_mapping
from oddslib.cards.ranges import RangeLike, labelled_weights, named_ranges
from oddslib.errors import InputError, about, is_list, quoted
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate, Floats
from oddslib.odds import results
from oddslib.odds.spots import Dead, read_shown
from oddslib.options import Option

MAX_RANGES = 20
_CLASSES = [
    *(("made", name) for name in MADE_HANDS),
    *(("draw", name) for name in DRAWS),
    *(("river", name) for name in CATEGORIES[::-1]),
]
_FIRST_OF_CLASS = np.array([combos[0] for combos in CLASS_COMBOS.values()])
# The combos in a chunk. Before the flop, each takes about a millisecond.
_PREFLOP_CHUNK = 128


def _class_chances(combos: NDArray[np.intp], board: Cards, dead: Cards, chunk: Chunk) -> Tally:
    """A row for each combo, with the chance of each of _CLASSES."""
    counts = count_classes(COMBOS[combos[chunk.start : chunk.start + chunk.size]], board, dead)
    now, river = np.hsplit(counts, [-len(CATEGORIES)])
    return np.hstack([now / now[0, : len(MADE_HANDS)].sum(), river[:, ::-1] / river[0].sum()])


def _weighted_combos(weights: Floats, board: Cards, dead: Cards, executor: Executor) -> Floats:
    """For each range's row of weights, the combos that are expected in each class."""
    # With no cards out, the combos of a starting hand are alike.
    models = np.arange(len(COMBOS)) if board or dead else _FIRST_OF_CLASS[CLASS_OF_COMBO]
    held = np.flatnonzero(weights.any(axis=0))
    combos, row_of = np.unique(models[held], return_inverse=True)
    kernel = partial(_class_chances, combos, board, dead)
    size = len(COMBOS) if board else _PREFLOP_CHUNK
    chances = executor.rows("classes", "combos", kernel, len(combos), size)[row_of]
    return np.array([(each[held, None] * chances).sum(axis=0) for each in weights])


def _read_ranges(hand: Any, gone: Cards) -> tuple[list[str] | None, Floats]:
    """The labels, if the ranges came in a list, and a row of weights for each range."""
    hand = named_ranges(hand)
    several = (
        is_list(hand)
        and not (two_cards(hand) or is_weight_mapping(hand) or hasattr(hand, "columns"))
        and not any(map(is_single_card, hand))
    )
    if several and not 1 <= len(hand) <= MAX_RANGES:
        raise InputError(
            f"Give 1 to {MAX_RANGES} ranges, not {len(hand):,}. To make one range of a list of "
            "hands, use Range(...)."
        )
    labels: list[str] = []
    rows = []
    for each in hand if several else [hand]:
        label, weights = labelled_weights(each)
        labels.append(f"{label} ({len(labels) + 1})" if label in labels else label)
        rows.append(weights * avoiding(gone))
        if not rows[-1].any():
            raise InputError(f"The board and dead cards leave no hand in {quoted(label)}.")
    return labels if several else None, np.array(rows)


@analysis(
    command="classes",
    subject="Odds",
    games="hold'em",
    examples=[
        "'22+,A2s+,KTs+,ATo+' --board Kh8h7d",
        "Button=40% Early=12% --board Kh8h7d2c --dead AsAd",
        "77",
    ],
    results=results.HAND_CLASSES,
)
def hand_classes(
    hand: Annotated[
        "RangeLike | Sequence[RangeLike]",
        Option("A hand or a range, or several to compare.", many=True, or_one=True, ranges=True),
    ],
    *,
    board: Annotated[CardsLike, Option("The board: 3, 4 or 5 cards, or none for all flops.")] = "",
    dead: Dead = "",
) -> Job:
    """How ranges hit a board, and what they make by the river.

    With no board, the made hands and draws are averaged over all flops. Ranges that are compared
    do not block one another.

    Returns
    -------
    DataFrame
        One row for each `hand_class` that occurs, with its weighted `combos` and its exact
        `probability`. The `group` is "made" (what the hole cards add to the board), "draw" or
        "river" (the final category). The first and last each add up to 1, and draws overlap.
        With several ranges, each class has one row per `range`.

    Examples
    --------
    >>> hand_classes("AA,KK,AQs", board="Kh8h7d").query("group == 'made'").iloc[:, 1:4]
      hand_class  combos  probability
    0        set     3.0     0.230769
    1   overpair     6.0     0.461538
    2   ace high     4.0     0.307692
    >>> hand_classes("77").query("hand_class == 'set'")["probability"].round(4).item()
    0.1078
    """
    shown, out = read_shown(board, dead, players=1)
    with about("hand"):
        labels, weights = _read_ranges(hand, shown + out)

    def answer(executor: Executor) -> Answer:
        combos = _weighted_combos(weights, shown, out, executor)
        occurring = np.flatnonzero(combos.any(axis=0))
        combos = combos[:, occurring]
        shares = np.minimum(combos / weights.sum(axis=1, keepdims=True), 1)
        probability = Estimate.exact(shares.T.ravel())
        return Answer(
            {
                **({"range": labels * len(occurring)} if labels else {}),
                "group": [_CLASSES[at][0] for at in occurring.repeat(len(weights))],
                "hand_class": [_CLASSES[at][1] for at in occurring.repeat(len(weights))],
                "combos": combos.T.ravel(),
                **probability.columns("probability"),
                "method": "exact",
            },
            results.HAND_CLASSES["several" if labels else "one"],
        )

    return Job(answer)
