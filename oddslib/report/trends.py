"""What a whole table found: at each point of a sweep, across the points, or over its rows."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from oddslib.describing.contests import each_pair_once
from oddslib.describing.findings import findings_of, spread_of, subject_of
from oddslib.describing.matching import POINT
from oddslib.describing.names import (
    GAMES,
    LIMITS,
    capitalised,
    column_name,
    shortened,
    told_apart,
    with_suits,
)
from oddslib.describing.numbers import Interval, about, gap, noun_of, uncertain_gap
from oddslib.describing.result import Result, Rows, grouped
from oddslib.errors import counted, listed
from oddslib.report.sources import Table

_MOST_POINTS_TOLD = 4
# A value's name that reads well alone, such as "five players". A list is written with "v".
_PHRASE = re.compile(r"[a-z]+( (?!v\b)[a-z]+)+")


class Finding(NamedTuple):
    text: str
    # Whether it is part of the table's answer, which belongs on the page's first screen.
    leads: bool = False
    # Further sentences on the same point, which the first screen leaves out.
    more: str = ""


def featured(result: Result) -> list[Result]:
    """The estimates that are followed across a sweep, each with its rows."""
    names = result.shape.featured or [*result.shape.measures][:1] or [result.headline]
    known = [name for name in names if name in result.shape.measures or name in result.own_columns]
    return [view for view in map(result.showing, known) if len(view)]


def row_keys(result: Result, columns: Sequence[str]) -> list[str]:
    """Text by which rows are matched, as one table's 2 may be another's 2.0."""
    texts = zip(*map(result.texts, columns), strict=True) if columns else [()] * len(result)
    return list(map("\0".join, texts))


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


def table_findings(table: Table) -> list[Finding]:
    result, failed = table.result, len(table.failures)
    what = counted(failed, "row" if table.of_rows else "point")
    if not len(result):
        reason = f", since {what} could not be run" * bool(failed)
        return [Finding(f"There are no results{reason}.", True)]
    if result.swept and result.swept == list(result.echoes):
        # Each point is one row, so together they read as one answer.
        result = replace(result, frame=result.frame[result.own_columns])
    if POINT not in result.frame:
        told = [Finding(text, not place) for place, text in enumerate(findings_of(result))]
    elif table.of_rows and result.points > _MOST_POINTS_TOLD:
        told = [Finding(text, not place) for place, text in enumerate(_over_rows(result))]
    else:
        told = list(_at_each_point(table))
        for view in () if table.of_rows else featured(table.result):
            told += map(Finding, _across_points(view))
    if failed:
        verb = "are" if failed > 1 else "is"
        told.append(Finding(f"{what} could not be run, and {verb} left out.", True))
    return told


def _at_each_point(table: Table) -> Iterator[Finding]:
    """Of a long sweep, only the first point and the last."""
    result = table.result
    points = list(grouped(result.texts(POINT)).items())
    if len(points) > _MOST_POINTS_TOLD:
        points = [points[0], points[-1]]
    for number, rows in points:
        where = point_in_words(result, rows[0], result.swept) or f"at point {number}"
        if table.of_rows:
            where = f"at point {number}" if "sweep" in table.keys else f"for row {number}"
        first, *more = findings_of(_point(table, rows))[: 4 if result.points <= 2 else 1]
        yield Finding(f"{capitalised(where)}: {first}", True, " ".join(more))


def _point(table: Table, rows: Rows) -> Result:
    """One point of a sweep, as its direct call would give it."""
    result = table.result
    attrs = {**result.attrs, "inputs": _inputs_at(table, rows[0])}
    return replace(result, frame=result.frame.iloc[rows][result.own_columns], attrs=attrs)


def _inputs_at(table: Table, row: int) -> dict[str, Any]:
    """The arguments of one point, or none if a swept one is known only by its label."""
    result, inputs = table.result.at([row]), dict(table.result.inputs)
    for column in result.swept:
        name, label = column.removeprefix("given_"), result.texts(column)[0]
        values = table.keys.get("sweep", {}).get(name)
        if isinstance(values, Mapping) and label in values:
            inputs |= values[label] if isinstance(values[label], Mapping) else {name: values[label]}
        elif result.is_numeric(column) or (isinstance(values, list) and label in values):
            inputs[name] = result.frame[column].tolist()[0]
        else:
            return {}
    return inputs


def _over_rows(result: Result) -> Iterator[str]:
    first = replace(result, frame=result.frame.drop_duplicates(POINT))
    answers, shape = f"{len(first):,} answers", result.shape
    if not result.estimate or not result.has_error():
        yield f"The table has {answers}."
        return
    if shape.first_row or not shape.rows:
        whose = f"{shape.first_row}'s " * bool(shape.first_row)
        yield from spread_of(first, f"the {whose}{noun_of(first.quantity)}")
    sampled = len(first) - first.texts("method").count("exact") if first.has("method") else 0
    if not sampled:
        yield f"All {answers} are exact." if first.is_exact else f"The table has {answers}."
        return
    told = f"{sampled:,} of the {answers}" if sampled < len(first) else f"All {answers}"
    told += " is sampled" if sampled == 1 else " are sampled"
    if (worst := np.nanmax(np.r_[0, result.stderr()])) > 0 and not result.names_measures:
        size = gap(result.quantity, Interval.around(float(f"{worst:.2g}")))
        told += f", with standard errors of up to {size}"
    yield f"{told}."


def _across_points(result: Result) -> Iterator[str]:
    """The row that the sweep moves the most, between its lowest point and its highest."""
    if result.shape.along in result.row_labels:
        if not result.quantity.of_table:
            # Whole curves shift along their scale, so no one row tells the story.
            return
        result = replace(result, frame=result.frame.drop_duplicates(POINT, keep="last"))
        result = replace(result, shape=replace(result.shape, rows=(), phrase=""))
    result = each_pair_once(result.at(np.isfinite(result.numbers(result.estimate))))
    keys = told_apart(row_keys(result, [POINT, *result.row_labels]))
    repeats = [key.partition("\0")[2] for key in keys]
    curves = [rows for rows in grouped(repeats).values() if len(rows) > 1]
    if not curves or not result.has_error():
        return
    values, errors = result.numbers(result.estimate), result.stderr()
    reach = result.reach(sum(math.comb(len(rows), 2) for rows in curves))
    changes = []
    for rows in curves:
        start, end = sorted(rows[[values[rows].argmin(), values[rows].argmax()]])
        # The points of a sweep share a seed, so their errors may be linked either way.
        change = Interval.around(values[end] - values[start], reach * (errors[start] + errors[end]))
        changes.append(
            (change.decided, not change.is_nothing, abs(change.value), start, end, change)
        )
    *_, start, end, change = max(changes, key=lambda each: each[:3])
    quantity, what = result.at([end]).quantity, subject_of(result, end)
    if change.is_nothing:
        yield f"The {noun_of(quantity)} is the same throughout the sweep."
    elif not change.decided:
        yield (
            f"The sweep shows no effect on the {noun_of(quantity)}. The widest gap seen, in "
            f"{what}, {uncertain_gap(quantity, change)}."
        )
    else:
        # Only the settings that differ between the two ends need naming.
        swept = result.at([start, end]).varying(result.swept)
        first, last = (
            f"{about(quantity, result.interval(row))} {point_in_words(result, row, swept)}".rstrip()
            for row in (start, end)
        )
        subject = f"the largest change is in {what}, which" if len(curves) > 1 else what
        moves = "rises" if change.value > 0 else "falls"
        yield f"{capitalised(subject)} {moves} from {first} to {last}."
