"""Columns as a DataFrame.

pandas takes several times as long to infer a small frame as a quick analysis takes to answer. So
plain numbers and text go through the constructor that pandas 3 offers to libraries.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

_FEW_ROWS = 2000


class _Layout(NamedTuple):
    """What frames with the same columns, types and length have in common."""

    build: Callable[..., "pd.DataFrame"]
    names: "pd.Index[str]"
    rows: "pd.RangeIndex"
    # The places of each block's columns. Numbers of one type share a block.
    numbers: list[tuple[list[int], NDArray[np.intp]]]
    texts: list[tuple[int, NDArray[np.intp]]]


def frame_of(columns: Mapping[str, Any]) -> "pd.DataFrame":
    """The same as ``pd.DataFrame(columns, copy=False)``."""
    values = list(columns.values())
    kinds = tuple([_kind(cells) for cells in values])
    if layout := _layout(tuple(columns), kinds):
        text, rows = layout.names.dtype, len(layout.rows)
        blocks = [
            (np.array([values[place] for place in places]), at) for places, at in layout.numbers
        ]
        for place, at in layout.texts:
            cells = values[place]
            array = (
                _repeated(cells, rows, text).copy() if type(cells) is str else _text(cells, text)
            )
            blocks.append((array, at))
        return layout.build(blocks, layout.rows.view(), layout.names.view())
    # pandas is imported here so that `import oddslib` stays quick.
    import pandas as pd

    return pd.DataFrame(columns, copy=False)


def _kind(cells: Any) -> tuple[Any, tuple[int, ...]] | None:
    """A column's type and shape, or None if it is not an array or plainly text."""
    if type(cells) is np.ndarray:
        return cells.dtype, cells.shape
    if type(cells) is str:
        return str, ()
    if type(cells) is list and len(cells) <= _FEW_ROWS and set(map(type, cells)) == {str}:
        return str, (len(cells),)
    return None


@lru_cache(maxsize=64)
def _layout(names: tuple[str, ...], kinds: tuple[Any, ...]) -> _Layout | None:
    import pandas as pd

    build, index = _block_builder(), pd.Index(names)
    if not (build and all(kinds) and getattr(index.dtype, "storage", "") == "pyarrow"):
        return None
    shape, *others = {kind[1] for kind in kinds if kind != (str, ())} or {()}
    if others or len(shape) != 1 or not 0 < shape[0] <= _FEW_ROWS:
        return None
    places: dict[Any, list[int]] = {}
    for place, (dtype, _) in enumerate(kinds):
        places.setdefault(dtype, []).append(place)
    texts = [(place, np.array([place])) for place in places.pop(str, [])]
    if any(dtype.kind not in "bif" or not dtype.isnative for dtype in places):
        return None
    numbers = [(block, np.array(block)) for block in places.values()]
    return _Layout(build, index, pd.RangeIndex(shape[0]), numbers, texts)


@cache
def _block_builder() -> Callable[..., "pd.DataFrame"] | None:
    try:
        return getattr(import_module("pandas.api.internals"), "create_dataframe_from_blocks", None)
    except ImportError:
        return None


def _text(cells: list[str], dtype: Any) -> Any:
    import pandas as pd
    import pyarrow as pa  # type: ignore[import-untyped]

    strings = pa.array(cells, pa.large_string(), from_pandas=False)
    return pd.arrays.ArrowStringArray(strings, dtype=dtype)  # type: ignore[call-arg]


@lru_cache(maxsize=64)
def _repeated(word: str, rows: int, dtype: Any) -> Any:
    return _text([word] * rows, dtype)
