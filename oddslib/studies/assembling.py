"""The answers of a question's points, stacked into its table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from oddslib._version import VERSION
from oddslib.options import RUN_ARGUMENTS, plain
from oddslib.studies.points import unpacked
from oddslib.studies.study import Question

if TYPE_CHECKING:
    import pandas as pd

# Rows are gathered as Python lists only this many at a time.
_BLOCK_ROWS = 20_000


def table_of(question: Question, answers: Iterable[bytes | None], seed: int) -> "pd.DataFrame":
    """The leading columns, then `point`, then the analysis's own. None is a point that failed."""
    import pandas as pd

    blocks: list[pd.DataFrame] = []
    block: dict[str, list[Any]] = {}
    numbers: list[int] = []
    start = 0
    shared: dict[str, Any] | None = None
    for number, data in enumerate(answers):
        if data is None:
            continue
        columns, attrs = unpacked(data)
        shared = attrs if shared is None else _in_common(shared, attrs)
        if block.keys() != columns.keys() or len(numbers) - start >= _BLOCK_ROWS:
            blocks += [pd.DataFrame(block)] if block else []
            block, start = {name: [] for name in columns}, len(numbers)
        for name, cells in columns.items():
            block[name] += cells
        numbers += [number] * len(cells)
    frame = pd.concat([*blocks, pd.DataFrame(block)], ignore_index=True)

    if question.labels:
        taken = {*frame.columns, "point"}
        names = [_free_name(label, taken, question.labels) for label in question.labels]
        leading = pd.DataFrame([point.labels for point in question.points], columns=names)
        leading["point"] = range(1, len(leading) + 1)
        frame = pd.concat([leading.take(numbers).reset_index(drop=True), frame], axis=1)
    varied = {name for point in question.points for name in point.arguments}
    defaults = {p.name: p.default for p in question.analysis.parameters if not p.required}
    inputs = {
        name: plain(value)
        for name, value in {**defaults, **question.fixed}.items()
        if name not in (*RUN_ARGUMENTS, *varied)
    }
    attrs = {
        "analysis": question.kind,
        "version": VERSION,
        "inputs": inputs,
        **(shared or {}),
        "seed": question.fixed.get("seed", seed),
    }
    frame.attrs = plain(attrs)
    return frame


def _free_name(label: str, taken: set[str], labels: Iterable[str]) -> str:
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
