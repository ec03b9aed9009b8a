"""A DataFrame as the table that a spreadsheet would give."""

import sys
from typing import TYPE_CHECKING, Any

from oddslib.errors import InputError
from oddslib.options import plain
from oddslib.result_text import cells_of
from oddslib.spreadsheets.cells import Number
from oddslib.spreadsheets.tables import MAX_COLUMNS, MAX_ROWS, Table

if TYPE_CHECKING:
    import pandas as pd


def is_frame(given: object) -> bool:
    """Whether it is a DataFrame, without the cost of importing pandas."""
    return "pandas" in sys.modules and isinstance(given, sys.modules["pandas"].DataFrame)


def frame_table(frame: "pd.DataFrame") -> tuple[Table, list[list[Any]]]:
    """The table, and the plain values of each column. Named levels of the index are columns."""
    if named := [name for name in frame.index.names if name not in (None, *frame.columns)]:
        frame = frame.reset_index(named)
    if not 0 < len(frame) <= MAX_ROWS or frame.shape[1] > MAX_COLUMNS:
        raise InputError(
            f"A table has 1 to {MAX_ROWS:,} rows and up to {MAX_COLUMNS} columns, but the "
            f"DataFrame has {len(frame):,} and {frame.shape[1]:,}."
        )
    columns, texts = [], []
    for _, column in frame.items():
        values = plain(cells_of(column))
        texts.append(list(map(_cell_text, values)))
        kinds = set(map(type, values)) - {type(None)}
        # A column of results has one type.
        columns.append(
            values if kinds in ({int}, {float}, {int, float}, {bool}) else list(map(str, texts[-1]))
        )
    rows = list(enumerate(map(list, zip(*texts, strict=True))))
    return Table([str(name).strip() for name in frame.columns], rows, False), columns


def _cell_text(value: Any) -> str:
    if isinstance(value, list):
        # Between numbers, a space alone could mark thousands.
        joint = " " if any(isinstance(item, str) for item in value) else "; "
        return joint.join(map(_cell_text, value))
    if type(value) in (int, float):
        return Number(repr(value).removesuffix(".0"))
    return "" if value is None else str(value).strip()
