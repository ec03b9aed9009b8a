"""A result as text: a table for people, CSV or JSON."""

import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

# A spreadsheet runs text that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_WIDEST_CELL = 44
# How chips and money are declared, and the most decimals that they are ever shown with.
_AMOUNT, _MOST_DECIMALS = ",.2f", 8


def readable_cells(frame: "pd.DataFrame", display: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns that people see, formatted. The interval follows the standard error."""
    cells, amount = {}, _amount_format(frame, display)
    for column, declared in display.items():
        spec = declared.replace(_AMOUNT, amount)
        if column not in frame or (column == "stderr" and (frame[column] == 0).all()):
            continue
        # Nothing has to line up after the last column, so its text is never cut.
        widest = None if column == next(reversed(list(display))) else _WIDEST_CELL
        cells[column.replace("_", " ")] = [_cell(v, spec, widest) for v in cells_of(frame[column])]
        if column == "stderr" and "ci_low" in frame:
            ends = zip(cells_of(frame["ci_low"]), cells_of(frame["ci_high"]), strict=True)
            cells["95% interval"] = [
                "-" if a is b is None else f"{_cell(a, spec)} to {_cell(b, spec)}" for a, b in ends
            ]
    return cells


def _amount_format(frame: "pd.DataFrame", display: Mapping[str, str]) -> str:
    """At small stakes, a table's amounts get the decimals to show three digits of the largest."""
    columns = [name for name, spec in display.items() if _AMOUNT in spec and name in frame]
    sizes = [abs(v) for name in columns for v in cells_of(frame[name]) if isinstance(v, float)]
    decimals = 2
    while max(sizes, default=0) < 10 ** (2 - decimals) and any(
        round(size, decimals) != round(size, _MOST_DECIMALS) for size in sizes
    ):
        decimals += 1
    return f",.{decimals}f"


def cells_of(column: "pd.Series") -> list[Any]:
    """With None for every kind of missing value."""
    cells = column.astype(object).tolist()
    for row in np.flatnonzero(column.isna()).tolist():
        cells[row] = None
    return cells


def _cell(value: Any, spec: str, widest: int | None = None) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        # A column of whole numbers becomes floats in CSV, if one of them is missing.
        shown = format(value, spec.replace("d", ".0f") if isinstance(value, float) else spec)
        is_negative_zero = shown.startswith("-") and not shown.strip("-0.%")
        return format(0, spec) if is_negative_zero else shown
    text = "".join(letter if letter.isprintable() else " " for letter in value)
    return text[: widest - 3] + "..." if widest and len(text) > widest else text


def readable_table(frame: "pd.DataFrame", display: Mapping[str, str]) -> str:
    text_columns = {column.replace("_", " ") for column, spec in display.items() if not spec}
    columns = []
    for heading, cells in readable_cells(frame, display).items():
        width = max(map(len, [heading, *cells]))
        align = str.ljust if heading in text_columns else str.rjust
        columns.append([align(cell, width) for cell in (heading, *cells)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _csv_cell(value: Any) -> str:
    text = (
        f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else str(value)
    )
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _csv_column(column: "pd.Series") -> list[str]:
    if column.dtype == object:
        return ["" if value is None else _csv_cell(value) for value in cells_of(column)]
    # Results repeat themselves, so formatting each value once is several times as fast as pandas.
    codes, values = column.factorize()
    cells = [*map(_csv_cell if column.dtype.kind == "O" else str, values.tolist()), ""]
    return [cells[code] for code in codes.tolist()]


def csv_text(frame: "pd.DataFrame", header: bool = True) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    rows = zip(*(_csv_column(column) for _, column in frame.items()), strict=True)
    heading = [",".join(map(_csv_cell, frame.columns))] * header
    return "\n".join([*heading, *map(",".join, rows), ""])


def json_text(frame: "pd.DataFrame") -> str:
    """A list of rows, with every digit kept, times in ISO 8601 and null for what is missing."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return json.dumps(rows, indent=2, default=lambda time: time.isoformat()) + "\n"
