"""Working through a DataFrame with a spot in each row."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib.errors import InputError, listed, quoted
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.result_text import cells_of
from oddslib.spreadsheets.cells import bare_heading

if TYPE_CHECKING:
    import pandas as pd

Rows: TypeAlias = NDArray[np.intp]
# What a message calls each row.
Labels: TypeAlias = "pd.Index[Any] | Rows"


def input_columns(spots: "pd.DataFrame", names: re.Pattern[str]) -> dict[str, list[Any]]:
    """The cells of the columns that are input, whatever the case and spacing of their names."""
    columns: dict[str, list[Any]] = {}
    for heading, column in spots.items():
        if match := names.fullmatch(bare_heading(heading)):
            name = f"player{match[1]}" if match.lastindex else match[0]
            if name in columns:
                raise InputError(f"The spots have two columns for {name}.", argument="spots")
            columns[name] = cells_of(column)
    return columns


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def rows_where(test: Callable[[int], bool], rows: Rows, index: Labels) -> NDArray[np.bool_]:
    """Which of the rows pass a test. If it refuses any, the error names them all."""
    passed, errors = [], {}
    for row in rows.tolist():
        try:
            passed.append(test(row))
        except InputError as error:
            errors[row] = error
    _refuse(errors, index)
    return np.array(passed, bool)


def _refuse(errors: Mapping[int, InputError], index: Labels) -> None:
    if not (rows := sorted(errors)):
        return
    first, *others = map(quoted, index[rows[:6]].tolist())
    message = f"Row {first}: {errors[rows[0]]}"
    if others:
        more = [f"{len(rows) - 6:,} more"] * (len(rows) > 6)
        noun = "row" if len(rows) == 2 else "rows"
        message += f" Also bad: {noun} {listed(others + more, 'and')}."
    raise InputError(message, argument="spots")


def in_chunks(work: Callable[[Rows], None], rows: Rows, size: int, run: Run) -> None:
    """Share some rows among the threads. The work stores its own answers."""

    def kernel(chunk: Chunk) -> Tally:
        work(rows[chunk.start : chunk.start + chunk.size])
        return np.empty(0)

    if len(rows):
        Executor(run).rows("spots", "spots", kernel, len(rows), size)


def one_by_one(
    work: Callable[[int, Executor], None], short: Rows, long: Rows, index: Labels, run: Run
) -> None:
    """Short rows run side by side. Long ones have all the threads, so Ctrl-C can stop them."""
    errors = {}

    def answer(row: int, executor: Executor) -> None:
        try:
            work(row, executor)
        except InputError as error:
            errors[row] = error

    alone = Executor(replace(run, threads=1, progress=False))
    in_chunks(lambda rows: answer(rows.item(), alone), short, 1, run)
    for row in long.tolist():
        answer(row, Executor(run))
    _refuse(errors, index)
