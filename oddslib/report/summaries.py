"""What a whole table found, in sentences. The first of them can stand for the table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from oddslib.describing.findings import condensed, findings_of, spread_of
from oddslib.describing.matching import POINT
from oddslib.describing.names import (
    GAMES,
    LIMITS,
    capitalised,
    column_name,
    named,
    shortened,
    told_apart,
    with_suits,
)
from oddslib.describing.numbers import SAME, about, noun_of
from oddslib.describing.result import MEASURE, Result, Rows, grouped
from oddslib.errors import counted, listed
from oddslib.report.sources import Table
from oddslib.studies.sweeps import text_of

_MOST_POINTS_TOLD = 4
_FEW_ROWS = 10
# A value's name that reads well alone, such as "five players". A list is written with "v".
_PHRASE = re.compile(r"[a-z]+( (?!v\b)[a-z]+)+")


def featured(result: Result) -> list[Result]:
    """The estimates that a sweep is plotted for, each with its rows."""
    names = result.shape.featured or [*result.shape.measures][:1] or [result.headline]
    known = [name for name in names if name in result.shape.measures or name in result.own_columns]
    return [view for view in map(result.showing, known) if len(view)]


def rolled_up(table: Table) -> Result:
    """The totals of each point, where its shape condenses a chart of hands into another shape."""
    import pandas as pd

    result, parts = table.result, []
    # A table in memory may have been filtered, and then has no totals.
    if not (table.source and result.shape.condensed and len(result)):
        return result
    if POINT not in result.frame:
        return result if (totals := condensed(result)).shape is result.shape else totals
    for _, rows in result.frame.groupby(POINT):
        totals = condensed(replace(result, frame=rows[result.own_columns]))
        if totals.shape is result.shape:
            return result
        parts.append(rows[[*result.swept, POINT]].head(1).merge(totals.frame, how="cross"))
    return replace(totals, frame=pd.concat(parts, ignore_index=True))


def point_in_words(result: Result, row: int, swept: Sequence[str]) -> str:
    """A point of a sweep, such as "under pot limit with 4 players"."""
    phrases, withs = [], []
    for column in swept:
        name, text = column_name(column), shortened(result.at([row]).texts(column)[0], 60)
        if name == "limit" and text in LIMITS:
            phrases.append(f"under {LIMITS[text]}")
        elif name == "game" and text in GAMES:
            phrases.append(f"in {GAMES[text]}")
        elif name == "board" and (not text or with_suits(text) != text):
            phrases.append(f"on {with_suits(text)}" if text else "before the flop")
        elif name in ("players", "opponents", "games", "trials") and text.isdecimal():
            withs.append(counted(int(text), name[:-1]))
        elif _PHRASE.fullmatch(text):
            withs.append(text)
        elif text.isalpha() and text not in ("True", "False") and with_suits(text) == text:
            withs.append(f"“{text}” {name}")
        else:
            withs.append(f"{name} set to {with_suits(text) or 'none'}")
    return " ".join([*phrases, f"with {listed(withs, 'and')}"] if withs else phrases)


def table_findings(table: Table) -> list[str]:
    result = table.result
    if not len(result):
        return ["There are no results."]
    if result.swept and result.swept == list(result.echoes):
        # Each point is one row, so together they read as one answer.
        return findings_of(replace(result, frame=result.frame[result.own_columns]))
    if POINT not in result.frame:
        return findings_of(result)
    points = list(grouped(result.texts(POINT)).items())
    span = list(_span(table)) if len(points) > 1 else []
    if len(points) > _MOST_POINTS_TOLD:
        points = [] if table.of_rows and span else [points[0], points[-1]]
    each = [_at_point(table, number, rows) for number, rows in points]
    if span or len(each) == 1:
        return span + each
    return [f"{each[0]} {each[-1]}", *each[1:-1]]


def _span(table: Table) -> Iterator[str]:
    """The lowest and the highest estimate of one row over the points. It claims no difference."""
    for view in featured(table.result)[:1]:
        whose = f"{view.shape.first_row}'s " if view.shape.first_row and table.of_rows else ""
        rows, who = _followed(view, firsts=bool(whose))
        if not len(rows):
            return
        subject = f"for {named(who)}, " * bool(who) + f"the {whose}{noun_of(view.quantity)}"
        view = view.at(rows)
        if table.of_rows:
            yield from spread_of(view, subject)
        elif np.isfinite(values := view.numbers(view.estimate)).any():
            low, high = int(np.nanargmin(values)), int(np.nanargmax(values))
            span = f"runs from {_with_its_place(view, low)} to {_with_its_place(view, high)}"
            if values[high] - values[low] <= SAME:
                span = f"is always {about(view.quantity, view.interval(low))}"
            yield f"{capitalised(subject)} {span}."


def _followed(view: Result, *, firsts: bool) -> tuple[Rows, str]:
    """The row that stands for each point and its name, or no rows if no one can.

    Where a few rows come back at every point, it is the one that moves most.
    """
    points, none = list(grouped(view.texts(POINT)).values()), (np.array([], np.intp), "")
    if firsts or len(points) == len(view):
        return np.array([rows[0] for rows in points]), ""
    labels = np.array(view.labels())
    recurring = all(np.array_equal(labels[rows], labels[points[0]]) for rows in points)
    if not (view.row_labels and recurring and len(points[0]) <= _FEW_ROWS):
        return none
    # A curve, a choice or a contrast is answered by all of its rows together.
    if {view.shape.along, "choice", MEASURE} & {*view.row_labels}:
        return none
    moves = np.nan_to_num(np.ptp(view.numbers(view.estimate)[np.array(points)], axis=0))
    place = int(np.argmax(moves >= moves.max() - SAME))
    name = told_apart(labels[points[0]].tolist())[place]
    return (np.array(points)[:, place], name) if moves[place] > SAME else none


def _with_its_place(view: Result, row: int) -> str:
    labels = view.varying([name for name in view.row_labels if name != MEASURE])
    who = f"for {named(view.at([row]).labels(labels)[0])}" if labels else ""
    where = point_in_words(view, row, view.varying(view.swept))
    return " ".join(filter(None, [about(view.quantity, view.interval(row)), who, where]))


def _at_point(table: Table, number: str, rows: Rows) -> str:
    result = table.result
    where = point_in_words(result, rows[0], result.swept) or f"at point {number}"
    if table.of_rows:
        where = f"at point {number}" if "sweep" in table.keys else f"for row {number}"
    # The point is put as its direct call would give it.
    attrs = {**result.attrs, "inputs": _inputs_at(table, rows[0])}
    point = Result(result.frame.iloc[rows][result.own_columns], result.shape, attrs)
    if point.headline and not any(point.texts(point.headline)):
        # It has another shape, and the columns that it leaves empty belong to other points.
        point = Result.read(point.frame.dropna(axis=1, how="all"), attrs)
    return f"{capitalised(where)}: {findings_of(point)[0]}"


def _inputs_at(table: Table, row: int) -> dict[str, Any]:
    """The arguments of one point, or none if one is known only by its label, or left blank."""
    result, inputs = table.result.at([row]), dict(table.result.inputs)
    for column in result.swept:
        name, label = column.removeprefix("given_"), result.texts(column)[0]
        given = table.keys.get("sweep", {}).get(name, {})
        values = given if isinstance(given, Mapping) else {text_of(each): each for each in given}
        if label in values:
            inputs |= values[label] if isinstance(values[label], Mapping) else {name: values[label]}
        elif label and result.is_numeric(column):
            inputs[name] = result.frame[column].tolist()[0]
        else:
            return {}
    return inputs
