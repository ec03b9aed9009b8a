"""What a whole table found: at each point of a sweep, across the points, or over its rows."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from oddslib.cards.notation import counted
from oddslib.plots.shapes import POINT, own_columns
from oddslib.report.findings import ALSO_TOLD, point_findings
from oddslib.report.phrases import Gap, Measure, introduced, name_of, setting_of, stderr_of
from oddslib.report.sources import Table

if TYPE_CHECKING:
    import pandas as pd

_MOST_POINTS_TOLD = 4
# A point's rows are matched across the sweep only while there are few enough to mean something.
_MOST_CURVES = 200


def table_findings(table: Table) -> list[str]:
    frame, told = table.frame, []
    if frame.empty:
        told.append("The table has no rows.")
    elif table.points == 1:
        told += point_findings(table.kind, frame[own_columns(frame.columns)], frame.attrs)
    else:
        if table.points <= _MOST_POINTS_TOLD or not table.of_rows:
            told += _at_each_point(table)
        if table.of_rows:
            told += _over_rows(table)
        elif "stderr" in frame and table.measure:
            columns = (table.measure, *ALSO_TOLD.get(table.kind, ())[:1])
            for column in ["spiral"] if "spiral" in frame else columns:
                told += _across_points(table, column) if column in frame else []
    if failed := len(table.entry["failures"]):
        told.append(f"{failed:,} of its rows or points could not be run, and are left out.")
    return told or [f"The table has {counted(len(frame), 'row')}."]


def _at_each_point(table: Table) -> Iterator[str]:
    """Of a long sweep, only the first point and the last."""
    frame, own = table.frame, own_columns(table.frame.columns)
    if table.points > _MOST_POINTS_TOLD:
        frame = frame[frame[POINT].isin(frame[POINT].iloc[[0, -1]])]
    for number, rows in frame.groupby(POINT):
        setting = setting_of(rows.iloc[0].to_dict(), table.swept)
        for sentence in point_findings(table.kind, rows[own], {})[:1]:
            yield introduced(f"Row {number}" if table.of_rows else f"With {setting}", sentence)


def _over_rows(table: Table) -> Iterator[str]:
    first = table.frame.drop_duplicates(POINT)
    exact = int((first["method"] == "exact").sum()) if "method" in first else 0
    yield f"{len(first):,} rows were answered, {exact:,} of them exactly."
    if table.measure and "stderr" in first and first[table.measure].notna().any():
        measure, values = Measure(table.measure), first[table.measure]
        whose = "The best discard's" if "discard" in first else "The first entry's"
        yield (
            f"{whose} {measure.noun} runs from {measure.amount(values.min())} to "
            f"{measure.amount(values.max())}, with a median of {measure.amount(values.median())}."
        )
        if (worst := table.frame["stderr"].max()) > 0:
            yield f"The largest standard error is {measure.gap(Gap(worst, worst, worst))}."


def _across_points(table: Table, column: str) -> Iterator[str]:
    """The row that the sweep moves most surely, between its lowest and its highest point."""
    frame = _comparable(table, column)
    labels = [] if column == "spiral" else table.labels
    keys = [*(frame[name] for name in labels), frame.groupby([POINT, *labels]).cumcount()]
    curves = [rows for _, rows in frame.groupby(keys, sort=False) if len(rows) > 1]
    comparisons = sum(math.comb(len(rows), 2) for rows in curves)
    moves = []
    for rows in curves[:_MOST_CURVES]:
        low, high = (
            rows.iloc[at].to_dict() for at in (rows[column].argmin(), rows[column].argmax())
        )
        error = math.hypot(stderr_of(low, column), stderr_of(high, column))
        moves.append((Gap.of(high[column] - low[column], error, comparisons), low, high))
    if not moves:
        return
    gap, low, high = max(moves, key=lambda move: (move[0].decided, move[0].value))
    measure = Measure(high["measure"] if "measure" in labels else column)
    name = name_of(high, [label for label in labels if label != "measure"])
    what = f"the {measure.noun}" + (f" of {name}" if name else "")
    if gap.is_nothing:
        yield f"The sweep does not change {what}."
        return
    span = (
        f"from {measure.estimate(low, column)} with {setting_of(low, table.swept)} to "
        f"{measure.estimate(high, column)} with {setting_of(high, table.swept)}"
    )
    if gap.decided:
        lead = "The sweep's largest effect is on" if len(moves) > 1 else "The sweep changes"
        yield f"{lead} {what}, which rises by {measure.gap(gap)}: {span}."
    else:
        yield (
            f"Whether the sweep changes the {measure.noun} is undecided. The widest gap is in "
            f"{what}, {span}: {measure.gap(gap, signed=True)}."
        )


def _comparable(table: Table, column: str) -> "pd.DataFrame":
    """The rows whose changes are in one unit, and are worth setting against each other."""
    frame = table.frame[table.frame[column].notna()]
    if "measure" in table.labels:
        frame = frame[frame["measure"].isin(["shots", "shots drunk"])]
    if "spiral" in frame and "hand" in table.labels:
        frame = frame[frame["hand"] == frame["hand"].max()]
    return frame.drop_duplicates(POINT) if column == "spiral" else frame
