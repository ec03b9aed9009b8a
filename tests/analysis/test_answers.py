from contextlib import suppress

import oddslib as ol


def test_changing_a_result_in_place_changes_no_later_one():
    first = ol.equity(["AsKs", "QdQc"], board="2c7d9h")
    before = list(first.columns)
    with suppress(ValueError):  # From pandas 3.1 on, the names are read-only.
        first.columns.values[0] = "renamed"
    first.columns.name = first.index.name = "changed"
    first.loc[0, "method"] = "changed"
    later = ol.equity(["AsKs", "QdQc"], board="2c7d9h")
    assert list(later.columns) == before
    assert later.columns.name is later.index.name is None
    assert later["method"].tolist() == ["exact"] * 2
