"""Which card to throw in Shrinkage."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np

from oddslib._ext.discards import Holding
from oddslib.cards.notation import (
    CARD_NAMES,
    Cards,
    CardsLike,
    card_text,
    check_disjoint,
    counted,
    parse_cards,
)
from oddslib.declaration import Option, analysis, result_frame
from oddslib.errors import InputError, choice, whole_number
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.intervals import Estimate
from oddslib.montecarlo.loop import total_of_parts
from oddslib.montecarlo.options import Progress, Run, Seed, Threads

if TYPE_CHECKING:
    import pandas as pd

# The size of a hand that is about to discard, by the size of the board.
HAND_SIZES = {0: 5, 3: 4, 4: 3}


def read_holding(hand: CardsLike, board: CardsLike, dead: CardsLike) -> tuple[Cards, Cards, Cards]:
    groups = {
        "the hand": parse_cards(hand, "the hand"),
        "the board": parse_cards(board, "the board"),
        "the dead cards": parse_cards(dead, "the dead cards"),
    }
    check_disjoint(groups)
    held, shown, seen = groups.values()
    if HAND_SIZES.get(len(shown)) != len(held):
        raise InputError(
            f"The hand {card_text(held)!r} has {counted(len(held), 'card')} and the board has "
            f"{len(shown)}. A discard is from 5 cards with no board, from 4 with a flop (3 cards) "
            "or from 3 with a turn (4 cards)."
        )
    if len(held) + len(seen) + 7 > 52:
        raise InputError(f"{len(seen)} dead cards leave too few for an opponent and the board.")
    return held, shown, seen


@dataclass(frozen=True)
class _AgainstRandom:
    cards: tuple[Cards, Cards, Cards]

    def __call__(self, chunk: Chunk) -> Tally:
        holding = Holding(*self.cards)
        return holding.back_up(holding.against_random())


@analysis(
    command="discard",
    examples=["AsKd7h4c2s", "AsKd7h4c --board Kh8h7d --dead 2s"],
    display={"discard": "", "keep": "", "value": ".2%", "loss": ".2%", "stderr": ".3%"},
)
def discard_values(
    hand: Annotated[
        CardsLike, Option("Five cards at the deal, four on the flop, three on the turn.")
    ],
    *,
    board: Annotated[CardsLike, Option("The board so far: none, or 3 or 4 cards.")] = "",
    dead: Annotated[CardsLike, Option("Your earlier discards, and any others seen.")] = "",
    versus: Annotated[str, Option("The opponent: 'random' holds any two cards.")] = "random",
    opponents: Annotated[int, Option("How many opponents there are.", float)] = 1,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> "pd.DataFrame":
    """Which card to throw in Shrinkage, and what a mistake costs.

    The value of a discard is the expected share of the pot at showdown, when every later discard
    is the best one for what has been seen by then.

    Returns
    -------
    DataFrame
        A row a discard, best first: `discard`, `keep`, `value`, and `loss` against the best.

    Examples
    --------
    >>> discard_values("AhKh9c", board="9h5h2cJd", dead="3s4d")[["discard", "value", "loss"]]
      discard     value      loss
    0      Kh  0.750506  0.000000
    1      Ah  0.744672  0.005834
    2      9c  0.600627  0.149880
    """
    cards = read_holding(hand, board, dead)
    choice("versus", versus, ["random"])
    whole_number("opponents", opponents, 1, 1)
    run = Run.checked(seed, threads, progress)
    values = total_of_parts(_AgainstRandom(cards), 1, run)
    order = np.argsort(-values, kind="stable")
    held = cards[0]
    return result_frame(
        {
            "discard": [CARD_NAMES[held[i]] for i in order],
            "keep": [card_text(held[:i] + held[i + 1 :]) for i in order],
            "value": values[order],
            "loss": values.max() - values[order],
            **Estimate.exact(values[order]).error_columns(),
            "method": "exact",
        },
        seed=run.seed,
    )
