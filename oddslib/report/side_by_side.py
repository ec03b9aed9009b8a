"""The same analysis in several result folders, with intervals on the differences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from oddslib.errors import counted
from oddslib.plots.shapes import POINT, headline, own_columns
from oddslib.report.phrases import SAME, Gap, Measure, Row, reach_for
from oddslib.report.sources import Folder, Table
from oddslib.report.subjects import (
    Named,
    label,
    measure_of,
    sentence,
    setting_of,
    some_of,
    subject_of,
)
from oddslib.studies.sweeps import text_of

if TYPE_CHECKING:
    import pandas as pd

_REPEAT = "\0repeat"
_MOST_TOLD = 3


def grouped(folders: Sequence[Folder]) -> list[list[Table]]:
    """Tables of one kind go together if they share a name, or are their folders' only ones."""
    by_name = any(len(folder.tables) > 1 for folder in folders)
    groups = defaultdict(list)
    for folder in folders:
        for table in folder.tables:
            shape = table.kind, table.measure, *table.labels
            groups[table.name if by_name else "", shape].append(table)
    return list(groups.values())


@dataclass(frozen=True)
class Comparison:
    """`table` less `baseline`, for the rows that both have."""

    baseline: Table
    table: Table

    @cached_property
    def swept(self) -> list[str]:
        return [name for name in self.baseline.swept if name in self.table.swept]

    @cached_property
    def labels(self) -> list[str]:
        return [name for name in self.baseline.labels if name in self.table.labels]

    @cached_property
    def rows(self) -> "pd.DataFrame | None":
        """None if the tables have no estimates, or are not swept over the same arguments."""
        column = headline(self.table.frame.columns)
        alike = {*self.baseline.swept} == {*self.table.swept} or self.table.of_rows
        if not column or not alike or self.baseline.of_rows != self.table.of_rows:
            return None
        keys = [*self.swept, *self.labels]
        before, after = (_keyed(each, keys, column) for each in (self.baseline, self.table))
        on = [*(f"\0key {key}" for key in keys), "\0column", _REPEAT]
        both = before.merge(after, on=on, suffixes=("\0", ""))
        both = both[both["\0value"].notna() & both["\0value\0"].notna()]
        # Samples from one seed may be linked either way, and only the sum of errors covers that.
        linked = self.baseline.attrs.get("seed") == self.table.attrs.get("seed")
        error = (np.add if linked else np.hypot)(both["\0stderr"], both["\0stderr\0"])
        gap = both["\0value"] - both["\0value\0"]
        margin = reach_for([*self.baseline.samples, *self.table.samples], len(both)) * error
        # A carried column may have any name, so these are kept apart from the keys.
        found = {
            "column": both["\0column"],
            "unmatched": len(before) + len(after) - 2 * len(both),
            "before": both["\0value\0"],
            "after": both["\0value"],
            "gap": gap,
            "stderr": error,
            "margin": margin,
            "decided": gap.abs() > margin + SAME,
        }
        return both[keys].assign(**{f"\0{name}": values for name, values in found.items()})

    def largest(self, most: int, keep_order: bool = False) -> list["Difference"]:
        """The decided differences come first. A spiral leads them, as the point of its analysis."""
        if self.rows is None:
            return []
        size = self.rows["\0gap"].abs().mask(self.rows["\0column"] == "spiral", np.inf)
        ranked = self.rows.assign(**{"\0size": size}).sort_values(
            ["\0decided", "\0size"], ascending=False, kind="stable"
        )
        chosen = ranked.head(most).sort_index() if keep_order else ranked.head(most)
        return [self._difference(row) for row in chosen.to_dict("records")]

    def _difference(self, row: Row) -> "Difference":
        column = row["\0column"]
        labels = [] if column == "spiral" else self.labels
        named = [name for name in self.swept if label(row[name]) or not self.table.of_rows]
        return Difference(
            f"{subject_of(row, labels, column)} {setting_of(row, named[:4])}".rstrip(),
            measure_of(row, labels, column),
            row["\0before"],
            row["\0after"],
            row["\0stderr"],
            Gap.of(row["\0gap"], row["\0margin"], 1),
        )

    def findings(self) -> Iterator[str]:
        rows = self.rows
        name, baseline = (f"“{each.folder.name}”" for each in (self.table, self.baseline))
        if changes := self._changed_settings():
            now, then = (some_of(f"{k} = {v[side]}" for k, v in changes.items()) for side in (1, 0))
            yield sentence(f"{name} has {now}, where {baseline} has {then}")
        if rows is None or rows.empty:
            yield sentence(f"{name} and {baseline} have no estimates that match row for row")
            return
        decided = int(rows["\0decided"].sum())
        undecided = int((~rows["\0decided"] & ~(rows["\0margin"] <= SAME)).sum())
        if (rows["\0gap"].abs() <= SAME).all():
            yield sentence(f"every matching value is the same in {name} as in {baseline}")
        elif decided:
            for each in self.largest(min(decided, _MOST_TOLD)):
                way = "higher" if each.gap.value > 0 else "lower"
                size = each.measure.gap(abs(each.gap))
                clause = f"{each.subject} is {way} in {name} than in {baseline}, by {size}"
                yield sentence(clause if each.subject.startswith("the ") else Named(clause))
            if undecided:
                verb = "are" if undecided > 1 else "is"
                yield f"{undecided:,} of the {len(rows):,} differences {verb} undecided."
        else:
            (each,) = self.largest(1)
            yield sentence(
                f"every difference between {name} and {baseline} is undecided: for example, "
                f"{each.subject} differs by {each.measure.gap(each.gap, signed=True)}"
            )
        if unmatched := rows["\0unmatched"].iloc[0]:
            verb = "have" if unmatched > 1 else "has"
            yield f"{counted(unmatched, 'row')} {verb} nothing to be compared with."

    def _changed_settings(self) -> dict[str, tuple[str, str]]:
        """Those that the studies name, if any, since other changes follow from them."""
        before, after = (settings_of(each) for each in (self.baseline, self.table))
        varied = {name.removeprefix("given_") for name in (*self.baseline.swept, *self.table.swept)}
        changes = {
            name: (label(before.get(name, "none")), label(after.get(name, "none")))
            for name in before | after
            if before.get(name) != after.get(name) and name not in varied
        }
        given = {*self.baseline.keys, *self.table.keys}
        return {name: both for name, both in changes.items() if name in given} or changes


class Difference(NamedTuple):
    subject: str
    measure: Measure
    before: float
    after: float
    stderr: float
    gap: Gap


def _keyed(table: Table, keys: Sequence[str], column: str) -> "pd.DataFrame":
    """Keys are matched as text, since one folder's 2 may be another's 2.0."""
    import pandas as pd

    frame = table.estimates
    frame = frame[list(keys)].assign(**_numbers(frame, column, "stderr"))
    if "spiral" in table.frame:
        # It belongs to the whole table, and a point's last row has it at the night's end.
        ends = (
            table.frame.drop_duplicates(POINT, keep="last")
            if POINT in table.frame
            else table.frame.tail(1)
        )
        spirals = ends[list(keys)].assign(**dict.fromkeys(table.labels, ""))
        frame = pd.concat(
            [frame, spirals.assign(**_numbers(ends, "spiral", "spiral_stderr"))], ignore_index=True
        )
    texts = {f"\0key {k}": frame[k].astype(str).str.removesuffix(".0").fillna("") for k in keys}
    keyed = frame.assign(**texts)
    keyed[_REPEAT] = keyed.groupby(list(texts)).cumcount() if keys else np.arange(len(keyed))
    return keyed


def _numbers(frame: "pd.DataFrame", column: str, error: str) -> dict[str, Any]:
    return {"\0column": column, "\0value": frame[column], "\0stderr": frame[error]}


def settings_of(table: Table) -> dict[str, str]:
    """The arguments and rules that all of a table's points share."""
    attrs, varied = table.attrs, {name.removeprefix("given_") for name in table.swept}
    found: dict[str, Any] = {}
    for part in ("rules", "inputs"):
        found |= {k: v for k, v in (attrs.get(part) or {}).items() if v not in (None, "")}
    hidden = {"rules", "by", *varied}
    return {name: text_of(value) for name, value in found.items() if name not in hidden}


def as_one_sweep(tables: Sequence[Table]) -> "pd.DataFrame":
    """Several folders' tables as one sweep, whose first swept column is the folder."""
    import pandas as pd

    own = own_columns(tables[0].frame.columns)
    swept = [name for name in tables[0].swept if all(name in each.swept for each in tables)]
    parts, points = [], 0
    for table in tables:
        numbers = points + table.frame.get(POINT, 1)
        part = table.frame[swept].assign(**{"result folder": table.folder.name, POINT: numbers})
        parts.append(part.join(table.frame[[name for name in own if name in table.frame]]))
        points = int(np.max([points, *np.atleast_1d(numbers)]))
    return pd.concat(parts, ignore_index=True)
