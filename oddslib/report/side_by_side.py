"""The same analysis in several result folders: what changed, with intervals on the differences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from oddslib.describing.contests import each_pair_once
from oddslib.describing.matching import POINT
from oddslib.describing.names import shortened, some_of, told_apart, with_suits
from oddslib.describing.numbers import SAME, Interval, about, gap
from oddslib.describing.result import MEASURE, Result
from oddslib.errors import counted
from oddslib.report.sources import Source, Table
from oddslib.report.summaries import point_in_words, rolled_up
from oddslib.studies.sweeps import text_of

# A change in a rare event is measured against this chance, since doubling it matters little.
_LEAST_SHARE = 0.25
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
    estimate: str
    # The two tables' matching rows, with the estimate in focus, and the place of this one.
    before: Result
    after: Result
    row: int
    change: Interval
    # The change, as a share of the estimate's largest value. It ranks changes in different units.
    size: float


def _estimates(result: Result) -> dict[str, Result]:
    """Each estimate that can be told from chance, with its rows."""
    # A solution has no error and no method. Single hands and games are nothing but chance.
    is_certain = result.is_exact or not any(map(result.has, ("method", "game", "hand_id")))
    result = each_pair_once(result)
    columns = filter(result.has, result.shape.estimates)
    names = result.groups(MEASURE) if result.names_measures else columns
    views = {name: result.showing(name) for name in names}
    return {name: view for name, view in views.items() if is_certain or view.has_error()}


@dataclass(frozen=True)
class Comparison:
    """`table` less `baseline`, for the rows that both have."""

    baseline: Table
    table: Table

    @cached_property
    def _swept(self) -> list[str]:
        return [name for name in self.baseline.result.swept if name in self.table.result.swept]

    def _places(self, result: Result) -> dict[str, int]:
        """Rows are matched as text, since one table's 2 may be another's 2.0."""
        columns = [[""] * len(result), *map(result.texts, [*self._swept, *result.row_labels])]
        keys = told_apart(map("\0".join, zip(*columns, strict=True)))
        return {key: row for row, key in enumerate(keys)}

    @cached_property
    def _matched(self) -> dict[str, tuple[Result, Result]]:
        """For each estimate, the rows that both tables have."""
        first, second = self.baseline, self.table
        alike = {*first.result.swept} == {*second.result.swept} or second.of_rows
        if not alike or first.of_rows != second.of_rows:
            return {}
        before, after, pairs = _estimates(first.result), _estimates(second.result), {}
        for name in (name for name in after if name in before):
            old, new = self._places(before[name]), self._places(after[name])
            if keys := [key for key in new if key in old]:
                then, now = [old[key] for key in keys], [new[key] for key in keys]
                pairs[name] = before[name].at(then), after[name].at(now)
        return pairs

    @cached_property
    def differences(self) -> list[Difference]:
        """Those that are not zero: the ones beyond chance first, and each kind largest first."""
        first, second = self.baseline.result, self.table.result
        # Samples from one seed may be linked either way, and only the sum of errors covers that.
        combined = np.add if first.attrs.get("seed") == second.attrs.get("seed") else np.hypot
        count = sum(len(after) for _, after in self._matched.values())
        reach, found = max(first.reach(count), second.reach(count)), []
        for name, (before, after) in self._matched.items():
            then, now = before.numbers(before.estimate), after.numbers(after.estimate)
            margins = reach * combined(before.stderr(), after.stderr())
            scale = np.nanmax(np.r_[abs(then), abs(now), _LEAST_SHARE * after.quantity.share])
            for row in np.flatnonzero(abs(now - then) > SAME).tolist():
                change = Interval.around(now[row] - then[row], margins[row])
                size = abs(change.value) / scale
                found.append(Difference(name, before, after, row, change, size))
        return sorted(found, key=lambda each: (not each.change.decided, -each.size))

    @property
    def size(self) -> float:
        """That of its largest change beyond chance."""
        return max((each.size for each in self.differences[:1] if each.change.decided), default=0)

    @cached_property
    def is_same(self) -> bool:
        tables = self.baseline, self.table
        same_rows = self._matched and not (self.differences or self._unmatched())
        return not self._changed_settings() and bool(
            same_rows or tables[0].result.frame.equals(tables[1].result.frame)
        )

    def subject(self, difference: Difference) -> str:
        one = difference.after.at([difference.row])
        given = [name for name in self._swept if one.texts(name)[0] or not self.table.of_rows]
        who = one.labels([name for name in one.row_labels if name != MEASURE])[0]
        which = " ".join(filter(None, [who, point_in_words(one, 0, given[:4])]))
        return one.quantity.heading + f" ({which})" * bool(which)

    def findings(self, *, briefly: bool = False) -> Iterator[str]:
        """What was changed, and then the largest change in each estimate.

        `briefly` keeps only the largest few, and the estimates that the shape features.
        """
        name, baseline = (f"“{each.source}”" for each in (self.table, self.baseline))
        if self.is_same:
            yield f"It is the same in {name} as in {baseline}."
            return
        if changes := self._changed_settings():
            now, then = (some_of(f"{k} = {v[side]}" for k, v in changes.items()) for side in (1, 0))
            yield f"{name} has {now}, where {baseline} has {then}."
        largest: dict[str, Difference] = {}
        # A change in a chart's totals says more than that of one of its hands.
        for each in (*self._in_total(), *self.differences):
            if each.change.decided:
                largest.setdefault(each.estimate, each)
        for place, each in enumerate(largest.values()):
            if not briefly or place < _MOST_TOLD or each.estimate in each.after.shape.featured:
                yield self._in_words(each)
        if self.differences and not largest:
            yield f"Every difference between {name} and {baseline} could be chance."
        elif not self._matched:
            yield f"{name} and {baseline} have no estimates that match row for row."
        elif not self.differences:
            yield f"Every matching value is the same in {name} as in {baseline}."
        if self._matched and not (briefly and largest) and (count := self._unmatched()):
            yield f"There is nothing to compare with {counted(count, 'row')}."

    def _in_total(self) -> list[Difference]:
        """The differences between two charts' totals, which carry no error and so must be exact."""
        tables = self.baseline, self.table
        before, after = (replace(each, result=rolled_up(each)) for each in tables)
        if after.result is self.table.result or any(t.result.stderr().any() for t in tables):
            return []
        return Comparison(before, after).differences

    def _in_words(self, difference: Difference) -> str:
        _, before, after, row, change, _ = difference
        then, now = (about(after.quantity, each.interval(row)) for each in (before, after))
        amount = f"by {gap(after.quantity, change)}" if then == now else f"from {then} to {now}"
        return f"{self.subject(difference)}: {'up' if change.value > 0 else 'down'} {amount}."

    def _unmatched(self) -> int:
        old, new = (self._places(each_pair_once(t.result)) for t in (self.baseline, self.table))
        return len(old.keys() ^ new.keys())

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

    results = list(map(rolled_up, tables))
    first = results[0]
    swept = [name for name in first.swept if all(name in each.result.swept for each in tables)]
    parts, points = [], 0
    for table, result in zip(tables, results, strict=True):
        frame = result.frame
        numbers = points + frame.get(POINT, 1)
        part = frame[swept].assign(**{"result folder": table.source, POINT: numbers})
        parts.append(part.join(frame[[name for name in first.own_columns if name in frame]]))
        points = int(np.max([points, *np.atleast_1d(numbers)]))
    whole = replace(first, frame=pd.concat(parts, ignore_index=True), attrs={})
    return first.shape.comparable(whole)
