"""The quick way to a DataFrame gives what pandas's own constructor does."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from oddslib.frames import frame_of

COLUMNS = {
    "floats": lambda: np.array([0.5, np.nan]),
    "strided": lambda: np.arange(8.0).reshape(2, 4)[:, 1],
    "integers": lambda: np.array([1, 2], np.int16),
    "flags": lambda: np.array([True, False]),
    "texts": lambda: ["AsKs", ""],
    "one text": lambda: "exact",
    "one number": lambda: 7,
    "text array": lambda: np.array(["a", "b"]),
    "gaps": lambda: ["a", None],
    "listed numbers": lambda: [1, 2.5],
    "tuple": lambda: ("a", "b"),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_any_kind_of_column_comes_out_and_can_be_changed_as_usual(name):
    frames = [make({"x": np.ones(2), name: COLUMNS[name]()}) for make in (frame_of, pd.DataFrame)]
    assert_frame_equal(*frames, check_exact=True)
    for frame in frames:
        frame.loc[0, "x"] = 3
        frame["more"] = frame["x"] * 2
    assert_frame_equal(*frames, check_exact=True)


def test_frames_with_the_same_columns_share_nothing():
    frame_of({"x": np.ones(2)}).columns.name = "changed"
    assert frame_of({"x": np.ones(2)}).columns.name is None
    first = frame_of({"x": np.ones(2), "method": "exact"})
    first.loc[0, "method"] = "changed"
    assert frame_of({"x": np.ones(2), "method": "exact"})["method"].tolist() == ["exact"] * 2


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(ValueError, match="length"):
        frame_of({"x": np.ones(2), "y": np.ones(3)})
