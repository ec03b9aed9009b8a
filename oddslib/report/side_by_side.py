"""The same analysis in several result folders, with intervals on the differences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.plots.shapes import POINT, headline, own_columns
from oddslib.report.phrases import Gap, Measure, Row, name_of, setting_of, some_of, z_for
from oddslib.report.sources import Folder, Table
from oddslib.studies.sweeps import text_of

if TYPE_CHECKING:
    import pandas as pd

_REPEAT = "\0repeat"


def grouped(folders: Sequence[Folder]) -> list[list[Table]]:
    """Tables of one kind go together if they share a name, or are their folders' only ones."""
    by_name = any(len(folder.tables) > 1 for folder in folders)
    groups = defaultdict(list)
    for folder in folders:
        for table in folder.tables:
            groups[table.name if by_name else "", table.kind, table.measure].append(table)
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
        both = before.merge(after, on=[*(f"\0{key}" for key in keys), _REPEAT], suffixes=("\0", ""))
        gap, error = both[column] - both[f"{column}\0"], np.hypot(both["stderr"], both["stderr\0"])
        reach = z_for(len(both)) * error
        return both[keys].assign(
            baseline_value=both[f"{column}\0"],
            value=both[column],
            difference=gap,
            stderr=error,
            ci_low=gap - reach,
            ci_high=gap + reach,
            decided=gap.abs() > reach + 1e-12,
        )

    def measure_of(self, row: Row) -> Measure:
        return Measure(row["measure"] if "measure" in self.labels else self.table.measure or "")

    def name_of(self, row: Row) -> str:
        """What one of `rows` is about."""
        filled = [name for name in self.swept if row[name] == row[name] and row[name] != ""]
        where = f" with {setting_of(row, filled[:4])}" if filled else ""
        return (name_of(row, self.labels) or "the answer") + where

    def findings(self) -> Iterator[str]:
        rows, names = self.rows, (self.table.folder.name, self.baseline.folder.name)
        against = "In “{}” against “{}”".format(*names)
        if changes := list(self._changed_settings()):
            yield f"{against}, {some_of(changes)}."
        if rows is None or rows.empty:
            yield f"{against}, no estimates match row for row, so no differences are given."
            return
        decided = rows[rows["decided"]]
        same = int(((rows["stderr"] == 0) & ~rows["decided"]).sum())
        if same == len(rows):
            yield f"{against}, all {len(rows):,} matching values are exactly the same."
            return
        chosen = decided if len(decided) else rows
        for row in chosen.loc[
            chosen["difference"].abs().nlargest(3 if len(decided) else 1).index
        ].to_dict("records"):
            measure, gap = (
                self.measure_of(row),
                Gap(row["difference"], row["ci_low"], row["ci_high"]),
            )
            what = f"the {Measure(self.table.measure or '').noun} of {self.name_of(row)}"
            if row["decided"]:
                way, size = ("higher", gap) if gap.value > 0 else ("lower", -gap)
                yield f"{against}, {what} is {way} by {measure.gap(size)}."
            else:
                yield (
                    f"{against}, every difference is undecided. The largest is in {what}: "
                    f"{measure.gap(gap, signed=True)}."
                )
        if len(decided) and (undecided := len(rows) - len(decided) - same):
            yield f"Undecided: {undecided:,} of the {len(rows):,} differences."
        if unmatched := len(self.table.frame) + len(self.baseline.frame) - 2 * len(rows):
            yield f"{unmatched:,} of the rows are in only one of the two, and are not compared."

    def _changed_settings(self) -> Iterator[str]:
        before, after = (settings_of(each) for each in (self.baseline, self.table))
        for name, value in after.items():
            if name in before and before[name] != value:
                yield f"{name} is {value} and not {before[name]}"


def _keyed(table: Table, keys: Sequence[str], column: str) -> "pd.DataFrame":
    """Keys are matched as text, since one folder's 2 may be another's 2.0."""
    frame = table.frame
    texts = {f"\0{k}": frame[k].astype(str).str.removesuffix(".0").fillna("") for k in keys}
    keyed = frame[[*keys, column, "stderr"]].assign(**texts)
    keyed[_REPEAT] = keyed.groupby(list(texts)).cumcount() if keys else np.arange(len(keyed))
    return keyed


def settings_of(table: Table) -> dict[str, str]:
    """The arguments and rules that all of a table's points share."""
    attrs, varied = table.frame.attrs, {name.removeprefix("given_") for name in table.swept}
    found: dict[str, Any] = {}
    for part in ("rules", "inputs"):
        found |= {k: v for k, v in (attrs.get(part) or {}).items() if v not in (None, "")}
    hidden = {"rules", "by", *varied}
    return {name: text_of(value) for name, value in found.items() if name not in hidden}


def stacked(tables: Sequence[Table]) -> "pd.DataFrame":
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
    frame = pd.concat(parts, ignore_index=True)
    frame.attrs = {}
    return frame
