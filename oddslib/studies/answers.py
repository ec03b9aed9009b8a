"""A point's answer in the form that is saved and sent: compressed JSON."""

import json
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from oddslib.analysis.jobs import Answer

# The types that pandas gives back by itself to a list of such values.
_PLAIN_TYPES = {"float64", "int64", "bool", "object", "str"}
# It stands for a produced file's path, which depends on the point's place in the study.
OUTPUT_MARK = "\ufdd0output"


class Unpacked(NamedTuple):
    columns: dict[str, list[Any]]  # each with a value for every row
    attrs: dict[str, Any]
    dtypes: dict[str, str]  # of the columns whose values do not show it


def packed(answer: Answer, replaced: Mapping[str, str]) -> bytes:
    """JSON keeps every bit of a float. `replaced` maps paths of this machine to other text."""
    columns = {name: _listed(cells) for name, cells in answer.columns.items()}
    dtypes = {name: dtype for name, cells in answer.columns.items() if (dtype := _dtype(cells))}
    text = _replaced(json.dumps([columns, answer.attrs, dtypes], default=_scalar), replaced)
    # Most answers are tiny, and clearing full-size tables would take longer than packing them.
    packer = zlib.compressobj(1, wbits=10, memLevel=2) if len(text) < 2000 else zlib.compressobj(1)
    return packer.compress(text.encode()) + packer.flush()


def unpacked(data: bytes, output_stem: str = "") -> Unpacked:
    text = zlib.decompress(data).decode()
    columns, attrs, dtypes = json.loads(_replaced(text, {OUTPUT_MARK: output_stem}))
    rows = next((len(cells) for cells in columns.values() if isinstance(cells, list)), 1)
    filled = {k: v if isinstance(v, list) else [v] * rows for k, v in columns.items()}
    return Unpacked(filled, attrs, dtypes)


def _replaced(text: str, replaced: Mapping[str, str]) -> str:
    for old, new in replaced.items():
        text = text.replace(json.dumps(old)[1:-1], json.dumps(new)[1:-1])
    return text


def _dtype(cells: Any) -> str | None:
    dtype = getattr(cells, "dtype", None)
    if dtype is None or dtype.kind == "U":
        return None
    if isinstance(dtype, np.dtype) and dtype.char in "dl?O" and np.size(cells):
        return None
    return str(dtype) if str(dtype) not in _PLAIN_TYPES or not np.size(cells) else None


def _listed(cells: Any) -> Any:
    if isinstance(cells, np.ndarray | np.generic):
        return (cells.astype(str) if cells.dtype.kind == "M" else cells).tolist()
    return cells if isinstance(cells, str | int | float | list | None) else list(cells)


def _scalar(value: Any) -> Any:
    import pandas as pd

    if isinstance(value, np.ndarray | np.generic):
        return _listed(value)
    return None if pd.isna(value) else str(value)
