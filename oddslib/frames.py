"""Columns as a DataFrame. For a quick answer this is most of the time, so it has a fast path."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

_FEW_ROWS = 2000


def frame_of(columns: Mapping[str, Any]) -> "pd.DataFrame":
    """The same as ``pd.DataFrame(columns, copy=False)``."""
    # pandas is imported here so that `import oddslib` stays quick.
    import pandas as pd

    names, build = _names(tuple(columns)), _block_builder()
    rows = next((len(c) for c in columns.values() if isinstance(c, list | np.ndarray)), 0)
    if 0 < rows <= _FEW_ROWS and build and isinstance(names.dtype, pd.StringDtype):
        blocks = [_block(cells, rows, names.dtype) for cells in columns.values()]
        if all(block is not None for block in blocks):
            placed = [(block, np.array([place])) for place, block in enumerate(blocks)]
            return build(placed, pd.RangeIndex(rows), names.view())
    return pd.DataFrame(columns, copy=False)


@cache
def _block_builder() -> Callable[..., "pd.DataFrame"] | None:
    """pandas 3 offers libraries a way to make a frame with no inference."""
    try:
        return getattr(import_module("pandas.api.internals"), "create_dataframe_from_blocks", None)
    except ImportError:
        return None


@lru_cache(maxsize=64)
def _names(names: tuple[str, ...]) -> "pd.Index[str]":
    import pandas as pd

    return pd.Index(names)


@lru_cache(maxsize=64)
def _repeated(word: str, rows: int, text: Any) -> Any:
    import pandas as pd

    return pd.array([word] * rows, text)


def _block(cells: Any, rows: int, text: Any) -> Any:
    """None unless the column is plainly numbers or text."""
    import pandas as pd

    if isinstance(cells, np.ndarray):
        return cells[None] if cells.shape == (rows,) and cells.dtype.kind in "bif" else None
    if type(cells) is str:
        return _repeated(cells, rows, text).copy()
    if isinstance(cells, list) and len(cells) == rows and all(type(c) is str for c in cells):
        return pd.array(cells, text)
    return None
