"""A large table as CSV, several times sooner than pandas writes it and byte for byte the same."""

import secrets
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from oddslib.result_text import csv_text

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_A_TIME = 50_000
# With fewer rows than this, there is nothing to gain.
_MANY_ROWS = 1000


def write_csv(frame: "pd.DataFrame", file: BinaryIO) -> None:
    if len(frame) < _MANY_ROWS or frame.shape[1] < 2:
        file.write(csv_text(frame).encode())
        return
    file.write(csv_text(frame[:0]).encode())
    for start in range(0, len(frame), _ROWS_AT_A_TIME):
        columns = [_cells(column) for _, column in frame[start : start + _ROWS_AT_A_TIME].items()]
        file.write("\n".join([*map(",".join, zip(*columns, strict=True)), ""]).encode())


def _cells(column: "pd.Series[Any]") -> list[str]:
    """Whole numbers and plain words stand as they are. Each other value is formatted once."""
    import pandas as pd

    if column.dtype == np.int64:
        return list(map(str, column.tolist()))
    if isinstance(column.dtype, pd.StringDtype) and column.fillna("").str.isalnum().all():
        return column.tolist()
    codes = np.arange(len(column))
    if column.dtype != object:
        # The bits of a float tell 0.0 from -0.0.
        values = column.to_numpy().view(np.int64) if column.dtype == np.float64 else column
        codes = pd.factorize(values, use_na_sentinel=False)[0]
    places = np.empty(codes.max() + 1, np.intp)
    places[codes] = np.arange(len(codes))
    # A cell may hold a line break, so a second column marks where each one ends.
    end = secrets.token_hex(8)
    text = csv_text(pd.DataFrame({"cell": column.iloc[places], "end": end}), header=False)
    cells: list[str] = np.array(text.split(f",{end}\n"), object)[codes].tolist()
    return cells
