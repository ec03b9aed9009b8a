"""The best discards for a DataFrame of spots."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numpy.typing import NDArray

from oddslib.analysis.declaration import with_record
from oddslib.cards.notation import CARD_NAMES
from oddslib.errors import InputError, choice, quoted
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import METHODS, Progress, Run, Seed, Stop, Threads
from oddslib.odds.many_spots import cells_of, input_columns, refuse_bad_rows
from oddslib.options import Option, documented
from oddslib.shrinkage import results
from oddslib.shrinkage.discards import Method, Precision, Trials, discard_columns
from oddslib.shrinkage.spots import DiscardSpot, opponents_in_row
from oddslib.shrinkage.valuing import DEFAULT_TRIALS, exact_values, is_exact, turn_scores, values_of

if TYPE_CHECKING:
    import pandas as pd

_INPUT_COLUMN = re.compile(r"hand|board|dead|versus|opponents|players")
# What is found for a spot: five places for its cards, in the order given, and then single numbers.
_FOUND = np.dtype(
    [(name, float, 5) for name in ("loss", "loss_stderr")]
    + [("cards", "u1", 5), ("could_be_best", bool, 5), ("opponents", "i1"), ("sampled", bool)]
    + [(name, float) for name in ("value", "stderr", "ci_low", "ci_high")]
    + [("trials", np.int64)]
)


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

    if not isinstance(spots, pd.DataFrame) or "hand" not in (
        places := input_columns(spots, _INPUT_COLUMN)
    ):
        given = list(spots.columns) if isinstance(spots, pd.DataFrame) else spots
        raise InputError(
            f"The spots must be a DataFrame with a column named hand, not {quoted(given)}.",
            argument="spots",
        )
    stop = Stop.checked("trials", trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    cells = {name: cells_of(spots.iloc[:, place]) for name, place in places.items()}
    batch = _Batch(cells, choice("method", method, METHODS), stop)
    on_turn, errors = np.zeros(len(spots), bool), {}
    for row in range(len(spots)):
        try:
            on_turn[row] = _suits_the_loop(batch.spot(row), batch.method)
        except InputError as error:
            errors[row] = str(error)
    refuse_bad_rows(errors, spots.index)

    frame = pd.DataFrame(_columns(batch.answers(on_turn, Executor(run))), spots.index)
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


@dataclass(frozen=True)
class _Batch:
    """Spots are read again when their turn comes, so that memory holds only their cells."""

    cells: Mapping[str, Sequence[Any]]
    method: str
    stop: Stop

    def spot(self, row: int) -> DiscardSpot:
        given = {
            name: cell
            for name, column in self.cells.items()
            if (cell := column[row]) is not None
            and not (isinstance(cell, str) and not cell.strip())
        }
        return _spot_in(given, opponents_in_row(given))

    def answers(self, on_turn: NDArray[np.bool_], executor: Executor) -> Tally:
        found = np.zeros(len(on_turn), _FOUND)
        turns, others = np.flatnonzero(on_turn), np.flatnonzero(~on_turn)
        seed = executor.run.seed

        def some_turns(chunk: Chunk) -> Tally:
            return _turn_answers(list(map(self.spot, turns[chunk.start :][: chunk.size])))

        def one_other(chunk: Chunk) -> Tally:
            return self.answer(others[chunk.index], Executor(Run(seed, threads=1, progress=False)))

        if len(turns):
            found[turns] = executor.rows("turns", "spots", some_turns, len(turns), 50)
        # Long spots take turns with all the threads, which lets Ctrl-C stop them.
        if (self.stop.count or 0) > 10 * DEFAULT_TRIALS or (self.stop.precision or 1) < 2e-4:
            for row in others.tolist():
                found[[row]] = self.answer(row, executor)
        elif len(others):
            found[others] = executor.rows("others", "spots", one_other, len(others), 1)
        return found

    def answer(self, row: int, executor: Executor) -> Tally:
        spot, seed = self.spot(row), kernel_seed(executor.run.seed, row)
        values = values_of(spot, is_exact(spot, self.method), self.stop, executor, seed)
        found = _started([spot], values.value.value[None])
        order, best = np.argsort(np.argsort(spot.hand)), values.value.value.argmax()
        found["loss_stderr"][0, : len(order)] = values.loss.stderr[order]
        found["could_be_best"][0, : len(order)] = values.could_be_best[order]
        for name, column in values.value.error_columns().items():
            found[name] = column[best]
        found["trials"], found["sampled"] = values.trials, values.method == "sample"
        return found


def _turn_answers(spots: Sequence[DiscardSpot]) -> Tally:
    scores = turn_scores(spots)
    # The pairs come in the reverse order of the cards that they leave out.
    found = _started(spots, (scores[:, 2::-1] / scores[:, -1:]).round(13))
    found["trials"] = [45 - len(spot.dead) for spot in spots]
    return found


def _started(spots: Sequence[DiscardSpot], values: Floats) -> Tally:
    """Answers as if they were exact, from the values of each hand's cards in ascending order."""
    found, hands = np.zeros(len(spots), _FOUND), np.array([spot.hand for spot in spots])
    size, best = hands.shape[1], values.max(axis=1)
    found["loss"] = found["loss_stderr"] = np.nan
    places = hands.argsort(axis=1).argsort(axis=1)
    found["loss"][:, :size] = best[:, None] - np.take_along_axis(values, places, axis=1)
    found["cards"][:, :size], found["loss_stderr"][:, :size] = hands, 0
    found["could_be_best"] = found["loss"] == 0
    found["value"] = found["ci_low"] = found["ci_high"] = best
    found["opponents"] = [len(spot.opponents) for spot in spots]
    return found


def _columns(found: Tally) -> dict[str, Any]:
    names = np.array(CARD_NAMES, object)
    # Of equal cards the lowest is named, as it is by `discard_values`.
    best = np.where(found["loss"] == 0, found["cards"], 52).min(axis=1)
    others = found["could_be_best"] & (found["cards"] != best[:, None])
    held = range(max(3, int(np.isfinite(found["loss"]).any(axis=0).sum())))
    return {
        "discard": names[best],
        **{name: found[name] for name in ("value", "stderr", "ci_low", "ci_high")},
        "opponents": found["opponents"].astype(int),
        "as_good": np.where(others, names[found["cards"]], "").sum(axis=1),
        **{f"loss_{n + 1}": found["loss"][:, n] for n in held},
        **{f"loss_{n + 1}_stderr": found["loss_stderr"][:, n] for n in held},
        "trials": found["trials"],
        "method": np.array(["exact", "sample"], object)[found["sampled"].astype(int)],
    }
