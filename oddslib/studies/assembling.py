"""The answers of one analysis's points, stacked into its table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from oddslib.analysis.declaration import with_record
from oddslib.options import RUN_ARGUMENTS
from oddslib.studies.answers import Unpacked, unpacked
from oddslib.studies.folders import output_stem
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.study import Question

if TYPE_CHECKING:
    import pandas as pd

# Rows are gathered as Python lists only this many at a time.
_GATHERED_ROWS = 20_000


def table_of(
    question: Question, keys: Mapping[int, bytes], work: SavedWork, seed: int
) -> "pd.DataFrame":
    """The leading columns, then `point`, then the analysis's own.

    `keys` are those of the points that did not fail, by their places.
    """
    import pandas as pd

    batched = {place: found for place, key in keys.items() if (found := work.in_blocks.get(key))}
    answers = (
        (place, unpacked(data, output_stem(question, place)))
        for place, key in keys.items()
        if place not in batched and (data := work.answers.get(key))
    )
    frame, numbers, shared = _stacked(answers)
    if batched:
        rows, places = _from_blocks(batched, work)
        frame = pd.concat([frame, rows], ignore_index=True) if len(frame) else rows
        numbers = np.concatenate([numbers, places])
        shared = {"shape": question.analysis.results[0].name}
        order = numbers.argsort(kind="stable")
        frame, numbers = frame.take(order).reset_index(drop=True), numbers[order]

    if question.labels:
        given = pd.DataFrame(
            [point.labels for point in question.points], columns=[*question.labels]
        )
        leading = given.take(numbers).reset_index(drop=True)
        # A result's table size is its input again. In a table, it fills in the blanks.
        if "opponents" in question.varied and "opponents" in leading and "opponents" in frame:
            counts = frame.pop("opponents")
            if question.table:
                leading["opponents"] = counts
        taken = {*frame.columns, "point"}
        leading.columns = [_free_name(label, taken, question.labels) for label in question.labels]
        frame = pd.concat([leading.assign(point=numbers + 1), frame], axis=1)
    defaults = {p.name: p.default for p in question.analysis.parameters if not p.required}
    left_out = {*RUN_ARGUMENTS, *question.varied}
    inputs = {k: v for k, v in {**defaults, **question.fixed}.items() if k not in left_out}
    frame.attrs = shared | {"seed": question.fixed.get("seed", seed)}
    return with_record(frame, question.kind, inputs)


def _stacked(
    answers: Iterable[tuple[int, Unpacked]],
) -> tuple["pd.DataFrame", NDArray[np.intp], dict[str, Any]]:
    """The rows of the answers, the place of each row's point, and the attrs that all share."""
    import pandas as pd

    frames: list[pd.DataFrame] = []
    gathered: dict[str, list[Any]] = {}
    gathered_types: dict[str, str] = {}
    places: list[int] = []
    start = 0
    shared: dict[str, Any] | None = None

    def frame() -> pd.DataFrame:
        return pd.DataFrame(
            {
                name: pd.Series(cells, dtype=gathered_types.get(name))
                for name, cells in gathered.items()
            }
        )

    for place, (columns, attrs, dtypes) in answers:
        shared = attrs if shared is None else _in_common(shared, attrs)
        is_alike = gathered.keys() == columns.keys() and gathered_types == dtypes
        if not is_alike or len(places) - start >= _GATHERED_ROWS:
            frames += [frame()] if gathered else []
            gathered, gathered_types, start = {name: [] for name in columns}, dtypes, len(places)
        for name, cells in columns.items():
            gathered[name] += cells
        places += [place] * len(cells)
    frames.append(frame())
    filled = [each for each in frames if len(each)] or frames[:1]
    return pd.concat(filled, ignore_index=True), np.array(places, np.intp), shared or {}


def _from_blocks(
    batched: Mapping[int, tuple[int, int]], work: SavedWork
) -> tuple["pd.DataFrame", NDArray[np.intp]]:
    """The rows of points that were answered many at a time, and the place of each row's point."""
    import pandas as pd

    asked = pd.DataFrame(list(batched.values()), columns=["block", "point"])
    asked["place"] = list(batched)
    blocks = [work.block(number).assign(block=number) for number in asked["block"].unique()]
    rows = pd.concat(blocks).merge(asked, on=["block", "point"])
    return rows.drop(columns=asked.columns), rows["place"].to_numpy()


def _free_name(label: str, taken: set[str], labels: Sequence[str]) -> str:
    name = label
    while name in taken or (name != label and name in labels):
        name = f"given_{name}"
    return name


def _in_common(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """What two points' attrs agree on."""
    common = {}
    for key, value in first.items():
        if isinstance(value, dict) and isinstance(second.get(key), dict):
            common[key] = _in_common(value, second[key])
        elif key in second and second[key] == value:
            common[key] = value
    return common
