"""What a whole table found: at each point of a sweep, across the points, or over its rows."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from oddslib.errors import counted
from oddslib.plots.shapes import POINT, own_columns
from oddslib.report.findings import ALSO_TOLD, point_findings
from oddslib.report.phrases import Gap, Measure, reach_for, stderr_of
from oddslib.report.sources import Table
from oddslib.report.subjects import measure_of, sentence, setting_of, subject_of

if TYPE_CHECKING:
    import pandas as pd

_MOST_POINTS_TOLD = 4
# In these, each row's answer starts with a number that is worth summing up over the rows.
_FIRST_ANSWERS = {
    "equity": "the first player's equity",
    "shrinkage_equity": "the first player's equity",
    "discard_values": "the best discard's value",
    "pot_odds": "the value of calling",
}


def table_findings(table: Table, lead: str = "", most: int | None = None) -> list[str]:
    """Sentences that start with `lead`. A warning of failures is never cut."""
    told = list(_clauses(table))[:most] or [
        (f"the table has {counted(len(table.frame), 'row')}", "")
    ]
    if failed := len(table.entry["failures"]):
        what = counted(failed, "row" if table.of_rows else "point")
        if table.frame.empty:
            told = [(f"there are no results, since {what} could not be run", "")]
        else:
            told.append(
                (f"{what} could not be run, and {'are' if failed > 1 else 'is'} left out", "")
            )
    return [sentence(clause, lead, where) for clause, where in told]


def _clauses(table: Table) -> Iterator[tuple[str, str]]:
    """Each clause, with the point at which it holds."""
    frame = table.frame
    if frame.empty:
        return
    if POINT not in frame:
        yield from ((clause, "") for clause in point_findings(table.kind, frame, table.attrs))
        return
    if table.points <= _MOST_POINTS_TOLD or not table.of_rows:
        yield from _at_each_point(table)
    else:
        yield from ((clause, "") for clause in _over_rows(table))
    # The chances of each number of shots shift along their scale, so no one row tells the story.
    if not table.of_rows and "stderr" in frame and table.measure and "at_least" not in frame:
        columns = (table.measure, *ALSO_TOLD.get(table.kind, ()))
        for column in ["spiral"] if "spiral" in frame else columns:
            if column in frame:
                yield from ((clause, "") for clause in _across_points(table, column))


def _at_each_point(table: Table) -> Iterator[tuple[str, str]]:
    """Of a long sweep, only the first point and the last."""
    frame, own = table.frame, own_columns(table.frame.columns)
    if table.points > _MOST_POINTS_TOLD:
        frame = frame[frame[POINT].isin(frame[POINT].iloc[[0, -1]])]
    most = 3 if table.points <= 2 else 1
    for number, rows in frame.groupby(POINT):
        where = setting_of(rows.iloc[0].to_dict(), table.swept)
        if table.of_rows:
            where = f"at point {number}" if "sweep" in table.keys else f"for row {number}"
        for clause in point_findings(table.kind, rows[own], {})[:most]:
            yield clause, where


def _over_rows(table: Table) -> Iterator[str]:
    first = table.frame.drop_duplicates(POINT)
    if table.kind in _FIRST_ANSWERS and table.measure and "stderr" in first:
        measure, values, errors = Measure(table.measure), first[table.measure], first["stderr"]
        if values.notna().any():
            low, middle, high = (
                measure.amount(value, errors.max()) for value in values.quantile([0, 0.5, 1])
            )
            spread = f"runs from {low} to {high}, with a median of {middle}"
            yield f"{_FIRST_ANSWERS[table.kind]} {f'is always {low}' if low == high else spread}"
    answers = f"{len(first):,} answers"
    if "stderr" not in first or not table.measure:
        yield f"the table has {answers}"
        return
    exact = int((first["method"] == "exact").sum())
    if exact == len(first):
        yield f"all {answers} are exact"
        return
    told = f"{len(first) - exact:,} of the {answers}" if exact else f"all {answers}"
    told += " is sampled" if len(first) - exact == 1 else " are sampled"
    if (worst := table.frame["stderr"].max()) > 0 and "measure" not in table.labels:
        size = Measure(table.measure).gap(Gap(worst, worst, worst))
        told += f", with standard errors of up to {size}"
    yield told


def _across_points(table: Table, column: str) -> Iterator[str]:
    """The row that the sweep moves the most, between its lowest point and its highest."""
    frame = _comparable(table, column)
    labels = [] if column == "spiral" else table.labels
    keys = [*(frame[name] for name in labels), frame.groupby([POINT, *labels]).cumcount()]
    curves = frame.groupby(keys, sort=False)[column]
    sizes = curves.size()
    if not (sizes > 1).any():
        return
    reach = reach_for(table.samples, sum(math.comb(size, 2) for size in sizes))
    lows, highs = (frame.loc[at[sizes > 1]] for at in (curves.idxmin(), curves.idxmax()))
    error = f"{column}_stderr" if f"{column}_stderr" in frame else "stderr"
    # The points of a sweep share a seed, so their errors may be linked either way.
    errors = lows[error].to_numpy() + highs[error].to_numpy()
    spans = highs[column].to_numpy() - lows[column].to_numpy()
    gaps = [Gap.of(span, error, reach) for span, error in zip(spans, errors, strict=True)]
    at = max(range(len(gaps)), key=lambda i: (gaps[i].decided, not gaps[i].is_nothing, spans[i]))
    start, end = sorted((each.iloc[at].to_dict() for each in (lows, highs)), key=lambda r: r[POINT])
    gap = Gap.of(end[column] - start[column], errors[at], reach)
    measure, what = measure_of(end, labels, column), subject_of(end, labels, column)
    if gap.is_nothing:
        yield f"the {measure.noun} is the same at every point"
        return
    # Only the settings that differ between the two ends need naming.
    swept = [name for name in table.swept if str(start[name]) != str(end[name])]
    if not gap.decided:
        yield (
            f"it is undecided whether the sweep changes the {measure.noun}: the widest gap seen is "
            f"{measure.gap(gap, signed=True)}" + f", in {what}" * bool(labels)
        )
        return
    first, last = (
        f"{_level(measure, row[column], stderr_of(row, column))} {setting_of(row, swept)}"
        for row in (start, end)
    )
    moves = f"{'rises' if gap.value > 0 else 'falls'} by {measure.gap(abs(gap))}"
    headline = column == table.measure
    subject = f"the largest change seen is in {what}, which" if headline and len(gaps) > 1 else what
    yield f"{subject} {moves}, from {first} to {last}"


def _level(measure: Measure, value: float, error: float) -> str:
    text = measure.amount(value, error)
    return (
        text.replace("%", " points").lstrip("+")
        if measure.name in ("spiral", "loss", "gain")
        else text
    )


def _comparable(table: Table, column: str) -> "pd.DataFrame":
    """The rows whose changes are in one unit, and are worth setting against each other."""
    frame = table.estimates[table.estimates[column].notna()]
    if "measure" in table.labels:
        frame = frame[frame["measure"].isin(["shots", "shots drunk"])]
    if "stage" in table.labels:
        frame = frame[frame["stage"] == "total"]
    # The last row of a point has the spiral at the night's end.
    return frame.drop_duplicates(POINT, keep="last") if column == "spiral" else frame
