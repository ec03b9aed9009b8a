"""The best discards for a DataFrame of spots."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from oddslib.analysis.declaration import with_record
from oddslib.cards.notation import CARD_NAMES, card_text
from oddslib.errors import InputError, choice, quoted
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import METHODS, Progress, Run, Seed, Stop, Threads
from oddslib.odds.spot_tables import (
    Rows,
    in_chunks,
    input_columns,
    is_blank,
    one_by_one,
    rows_where,
)
from oddslib.options import Option, documented
from oddslib.shrinkage import results
from oddslib.shrinkage.discards import Method, Precision, Trials, discard_columns
from oddslib.shrinkage.spots import DiscardSpot, opponents_in_row
from oddslib.shrinkage.valuing import (
    DEFAULT_TRIALS,
    Values,
    exact_values,
    is_exact,
    turn_scores,
    values_of,
)

if TYPE_CHECKING:
    import pandas as pd

_INPUT_COLUMN = re.compile(r"hand|board|dead|versus|opponents|players")
_ROW = np.dtype(
    [
        ("discard", "U2"),
        *((name, float) for name in ("value", "stderr", "ci_low", "ci_high")),
        ("opponents", np.int64),
        ("as_good", "U8"),
        *((f"loss_{n}{error}", float) for error in ("", "_stderr") for n in range(1, 6)),
        ("trials", np.int64),
        ("method", "U6"),
    ]
)
_TURNS_IN_CHUNK = 50


@documented
def discard_values_many(
    spots: Annotated[
        "pd.DataFrame",
        Option(
            "A DataFrame with the column hand, and optionally board, dead, versus, and either "
            "opponents or players."
        ),
    ],
    *,
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> "pd.DataFrame":
    """The best Shrinkage discard in many spots at once, on all cores.

    A cell holds whatever `discard_values` takes. A spot that gives no table size is against one
    opponent. The method, trials and precision apply to each spot, and the spots' errors are
    independent. A bad spot raises InputError, which names it by its index.

    Returns
    -------
    DataFrame
        One row per spot, on the caller's index: the best `discard`, its `value` with its error and
        interval, and the number of `opponents`. `as_good` has any other cards that cannot be told
        apart from it. `loss_1`, `loss_2` and so on, each with its `_stderr`, say what it costs to
        throw the first card held, the second and so on. They are NaN past the end of a hand.

    Examples
    --------
    >>> import pandas as pd
    >>> spots = pd.DataFrame({"hand": "Ts9d3c", "board": "Jh8c3d2h", "opponents": [1, 4]})
    >>> discard_values_many(spots, seed=1)[["discard", "value", "loss_3", "method"]].round(2)
      discard  value  loss_3  method
    0      9d   0.26    0.01   exact
    1      3c   0.14    0.00  sample
    """
    import pandas as pd

    cells = input_columns(spots, _INPUT_COLUMN) if isinstance(spots, pd.DataFrame) else {}
    if "hand" not in cells:
        given = list(spots.columns) if isinstance(spots, pd.DataFrame) else spots
        raise InputError(
            f"The spots must be a DataFrame with a column named hand, not {quoted(given)}.",
            argument="spots",
        )
    stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    frame = _answered(cells, spots.index, choice("method", method, METHODS), stop, run)
    inputs = {"method": method, "trials": trials, "precision": precision}
    name = results.DISCARD_VALUES_MANY.name
    return with_record(frame, name, inputs, shape=name, seed=run.seed)


def turn_columns(calls: Sequence[Mapping[str, Any]]) -> tuple[list[int], dict[str, Any]]:
    """What `discard_values` gives for each call that the native loop can answer, one after another.

    Also returns the number of the call that each row belongs to. Other calls have no rows.
    """
    spots = {}
    for number, call in enumerate(calls):
        with suppress(InputError):
            spot = _spot_in(call, call.get("opponents"))
            if spot.sized and _suits_the_loop(spot, "auto"):
                spots[number] = spot
    answers = [
        discard_columns(spot, exact_values(spot, scores[None]))
        for spot, scores in zip(spots.values(), turn_scores(spots.values()), strict=True)
    ]
    return np.repeat(list(spots), 3).tolist(), {
        name: np.repeat([each[name] for each in answers], 3)
        if np.isscalar(first)
        else np.concatenate([each[name] for each in answers])
        for name, first in (answers[0] if answers else {}).items()
    }


def _spot_in(row: Mapping[str, Any], opponents: object) -> DiscardSpot:
    hand, board, dead = (row.get(name) for name in ("hand", "board", "dead"))
    return DiscardSpot.read(hand, board, dead, row.get("versus", "skilled"), opponents)


def _suits_the_loop(spot: DiscardSpot, method: str) -> bool:
    return is_exact(spot, method) and spot.way == "skilled" and len(spot.board) == 4


def _answered(
    cells: Mapping[str, list[Any]], index: "pd.Index[Any]", method: str, stop: Stop, run: Run
) -> "pd.DataFrame":
    """Spots are read again when their turn comes, so that memory holds only their cells."""
    import pandas as pd

    def read(row: int) -> DiscardSpot:
        given = {name: cell for name in cells if not is_blank(cell := cells[name][row])}
        return _spot_in(given, opponents_in_row(given))

    def answer_turns(rows: Rows) -> None:
        spots = list(map(read, rows))
        scores = turn_scores(spots)
        # The pairs come in the reverse order of the cards that they leave out.
        values = (scores[:, 2::-1] / scores[:, -1:]).round(13)
        found[rows] = list(map(_row_of, spots, map(Values.exact, spots, values)))

    def answer(row: int, executor: Executor) -> None:
        spot, seed = read(row), kernel_seed(run.seed, row)
        found[row] = _row_of(spot, values_of(spot, is_exact(spot, method), stop, executor, seed))

    rows, found = np.arange(len(index)), np.zeros(len(index), _ROW)
    on_turn = rows_where(lambda row: _suits_the_loop(read(row), method), rows, index)
    long = (stop.count or 0) > 10 * DEFAULT_TRIALS or (stop.precision or 1) < 2e-4
    in_chunks(answer_turns, rows[on_turn], _TURNS_IN_CHUNK, run)
    one_by_one(answer, rows[~on_turn & (not long)], rows[~on_turn & long], index, run)
    unheld = [f"loss_{n}" for n in (4, 5) if np.isnan(found[f"loss_{n}"]).all()]
    return pd.DataFrame(found, index).drop(columns=[*unheld, *(f"{n}_stderr" for n in unheld)])


def _row_of(spot: DiscardSpot, found: Values) -> tuple[Any, ...]:
    """Of equal cards the lowest is named, as it is by `discard_values`."""
    cards, best = sorted(spot.hand), found.value.value.argmax()
    places, close = [cards.index(card) for card in spot.hand], found.could_be_best
    past_the_hand = [np.nan] * (5 - len(cards))
    return (
        CARD_NAMES[cards[best]],
        *found.value.taken(best),
        len(spot.opponents),
        card_text(cards[place] for place in places if close[place] and place != best),
        *(*found.loss.value[places], *past_the_hand),
        *(*found.loss.stderr[places], *past_the_hand),
        found.trials,
        found.method,
    )
