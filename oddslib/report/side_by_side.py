"""The same analysis in several result folders, with intervals on the differences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from oddslib.describing.contests import each_pair_once
from oddslib.describing.findings import subject_of
from oddslib.describing.matching import POINT
from oddslib.describing.names import capitalised, shortened, some_of, told_apart, with_suits
from oddslib.describing.numbers import SAME, Interval, gap, uncertain_gap
from oddslib.describing.result import Result
from oddslib.errors import counted
from oddslib.report.sources import Source, Table
from oddslib.report.trends import Finding, featured, point_in_words, row_keys
from oddslib.studies.sweeps import text_of

_MOST_TOLD = 3


def matching_tables(sources: Sequence[Source]) -> list[list[Table]]:
    """Tables of one shape go together if they share a name, or are their folders' only ones."""
    by_name = any(len(source.tables) > 1 for source in sources)
    groups = defaultdict(list)
    for table in (table for source in sources for table in source.tables):
        result = table.result
        form = str(result.attrs.get("analysis")), result.headline, *result.row_labels
        groups[table.name if by_name else "", form].append(table)
    return list(groups.values())


class Difference(NamedTuple):
    # The later table, with the estimate in focus, and the place of the row in it.
    view: Result
    row: int
    before: float
    after: float
    change: Interval


def _compared(result: Result) -> list[Result]:
    return list(map(each_pair_once, [result] if result.names_measures else featured(result)))


@dataclass(frozen=True)
class Comparison:
    """`table` less `baseline`, for the rows that both have."""

    baseline: Table
    table: Table

    @cached_property
    def swept(self) -> list[str]:
        return [name for name in self.baseline.result.swept if name in self.table.result.swept]

    @cached_property
    def differences(self) -> list[Difference]:
        """Empty if the tables have no errors, or are not swept over the same arguments."""
        first, second = self.baseline.result, self.table.result
        alike = {*first.swept} == {*second.swept} or self.table.of_rows
        if (
            not alike
            or self.baseline.of_rows != self.table.of_rows
            or not (len(first) and len(second))
        ):
            return []
        # Samples from one seed may be linked either way, and only the sum of errors covers that.
        combined = np.add if first.attrs.get("seed") == second.attrs.get("seed") else np.hypot
        found = []
        for before, after in zip(_compared(first), _compared(second), strict=False):
            if before.estimate != after.estimate or not after.has_error():
                continue
            old, new = (
                told_apart(row_keys(r, [*self.swept, *r.row_labels])) for r in (before, after)
            )
            places = {key: place for place, key in enumerate(old)}
            rows = [row for row, key in enumerate(new) if key in places]
            both = before.at([places[new[row]] for row in rows]), after.at(rows)
            values = [each.numbers(each.estimate) for each in both]
            errors = combined(*(each.stderr() for each in both))
            for row, then, now, error in zip(rows, *values, errors, strict=True):
                if np.isfinite(now - then):
                    found.append((after, row, then, now, error))
        reach = max(each.reach(len(found)) for each in (first, second))
        return [
            Difference(view, row, then, now, Interval.around(now - then, reach * error))
            for view, row, then, now, error in found
        ]

    def largest(self, most: int) -> list[int]:
        """The places of some differences: the decided first, by their estimate and their size."""
        estimates = list(dict.fromkeys(each.view.estimate for each in self.differences))
        ranks = [
            (not change.decided, estimates.index(view.estimate), -abs(change.value))
            for view, *_, change in self.differences
        ]
        return sorted(range(len(ranks)), key=ranks.__getitem__)[:most]

    def subject(self, difference: Difference) -> str:
        view, row = difference[:2]
        given = [
            name for name in self.swept if view.at([row]).texts(name)[0] or not self.table.of_rows
        ]
        return f"{subject_of(view, row)} {point_in_words(view, row, given[:4])}".rstrip()

    def findings(self) -> Iterator[Finding]:
        name, baseline = (f"“{each.source}”" for each in (self.table, self.baseline))
        if changes := self._changed_settings():
            now, then = (some_of(f"{k} = {v[side]}" for k, v in changes.items()) for side in (1, 0))
            yield Finding(f"{name} has {now}, where {baseline} has {then}.", True)
        yield from (Finding(text, not n) for n, text in enumerate(self._verdicts(name, baseline)))

    def _verdicts(self, name: str, baseline: str) -> Iterator[str]:
        changes = [each.change for each in self.differences]
        if not changes:
            yield f"{name} and {baseline} have no estimates that match row for row."
            return
        decided = sum(change.decided for change in changes)
        if all(abs(change.value) <= SAME for change in changes):
            yield f"Every matching value is the same in {name} as in {baseline}."
        else:
            for each in (self.differences[n] for n in self.largest(min(decided, _MOST_TOLD) or 1)):
                subject, quantity = self.subject(each), each.view.at([each.row]).quantity
                way = "higher" if each.change.value > 0 else "lower"
                yield (
                    f"{capitalised(subject)} is {way} in {name} than in {baseline}, by "
                    f"{gap(quantity, each.change)}."
                    if decided
                    else f"The samples show no difference between {name} and {baseline}. For "
                    f"example, the change in {subject} {uncertain_gap(quantity, each.change)}."
                )
            unsure = sum(not (change.decided or change.is_nothing) for change in changes)
            if decided and unsure:
                yield f"{unsure:,} of the {len(changes):,} differences could be chance."
        first = sum(each.view is self.differences[0].view for each in self.differences)
        rows = sum(len(_compared(each.result)[0]) for each in (self.baseline, self.table))
        if unmatched := rows - 2 * first:
            verb = "have" if unmatched > 1 else "has"
            yield f"{counted(unmatched, 'row')} {verb} nothing to be compared with."

    def _changed_settings(self) -> dict[str, list[str]]:
        """Those that the studies name, if any, since other changes follow from them."""
        tables = self.baseline, self.table
        before, after = (settings_of(each.result) for each in tables)
        varied = {name.removeprefix("given_") for each in tables for name in each.result.swept}
        changes = {
            name: [shortened(with_suits(each.get(name, "none")), 60) for each in (before, after)]
            for name in before | after
            if before.get(name) != after.get(name) and name not in varied
        }
        given = {*self.baseline.keys, *self.table.keys}
        return {name: both for name, both in changes.items() if name in given} or changes


def settings_of(result: Result) -> dict[str, str]:
    """The arguments and rules that all of a table's points share."""
    found: dict[str, Any] = {}
    for part in ("rules", "inputs"):
        found |= {k: v for k, v in result.recorded(part).items() if v not in (None, "")}
    hidden = {"rules", "by", *(name.removeprefix("given_") for name in result.swept)}
    return {name: text_of(value) for name, value in found.items() if name not in hidden}


def as_one_sweep(tables: Sequence[Table]) -> Result:
    """Several folders' tables as one sweep, whose last swept column is the folder."""
    import pandas as pd

    first = tables[0].result
    swept = [name for name in first.swept if all(name in each.result.swept for each in tables)]
    parts, points = [], 0
    for table in tables:
        frame = table.result.frame
        numbers = points + frame.get(POINT, 1)
        part = frame[swept].assign(**{"result folder": table.source, POINT: numbers})
        parts.append(part.join(frame[[name for name in first.own_columns if name in frame]]))
        points = int(np.max([points, *np.atleast_1d(numbers)]))
    return replace(first, frame=pd.concat(parts, ignore_index=True), attrs={})
