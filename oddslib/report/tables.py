"""The tables on a page. The first column of each names its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddslib.describing.findings import condensed
from oddslib.describing.matching import POINT
from oddslib.describing.names import capitalised, cell_text, column_name, shortened, with_suits
from oddslib.describing.numbers import as_difference, in_full
from oddslib.describing.result import Result
from oddslib.plots.marks import figures
from oddslib.report.attachments import Download
from oddslib.report.side_by_side import Comparison
from oddslib.report.sources import Table
from oddslib.result_text import readable_cells

_MOST_CARRIED_COLUMNS = 12


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]
    is_text: bool = False


@dataclass(frozen=True)
class PageTable:
    caption: str
    columns: Sequence[Column]
    note: str = ""
    download: Download | None = None

    @property
    def headings(self) -> list[str]:
        return [shortened(column.heading, 60) for column in self.columns]

    @property
    def rows(self) -> list[list[str]]:
        rows = zip(*(column.cells for column in self.columns), strict=True)
        return [[shortened(cell, 120) for cell in row] for row in rows]


def result_table(
    table: Table, result: Result, caption: str, most_rows: int, download: Download
) -> PageTable:
    whole = result = condensed(result)
    notes, count = [], most_rows // 2
    if len(whole) > most_rows and table.of_rows:
        result = whole.at(slice(count))
        notes.append(f"This shows the first {count} of {len(whole):,} rows.")
    elif len(whole) > most_rows:
        result = whole.at(np.linspace(0, len(whole) - 1, count).round().astype(int))
        notes.append(f"This shows {count} of {len(whole):,} rows, evenly spaced.")
    if download.rows < len(table.result):
        notes.append(
            f"To keep the page small, its download has only the first {download.rows:,} of "
            f"{len(table.result):,} rows. Ask the sender for the rest."
        )
    # A table of spots may carry many columns, so its points are named by their numbers.
    naming = [*([POINT] if table.of_rows else result.swept), *result.row_labels]
    naming = [column for column in naming if column not in result.echoes]
    columns = []
    if naming:
        is_number = len(naming) == 1 and result.is_numeric(naming[0])
        names = result.texts(naming[0]) if is_number else result.labels(naming)
        columns.append(Column(capitalised(", ".join(map(column_name, naming))), names, True))
    elif len(whole) > 1:
        columns.append(Column("Row", list(map(cell_text, result.frame.index)), True))
    for name in result.swept[:_MOST_CARRIED_COLUMNS] if table.of_rows else ():
        columns.append(Column(name.removeprefix("given_"), result.texts(name), True))
    shown = {name: spec for name, spec in result.shape.display.items() if result.has(name)}
    if not shown.keys() - {*naming}:
        own = result.own_columns[:_MOST_CARRIED_COLUMNS]
        shown = {name: ",.6g" if result.is_numeric(name) else "" for name in own}
    for name, spec in shown.items():
        if name not in naming and not name.endswith(("stderr", "ci_low", "ci_high")):
            columns.append(_column(result, name, spec, f"{name}_stderr" in shown))
    return PageTable(caption, columns, " ".join(notes), download)


def _column(result: Result, name: str, spec: str, shows_error: bool) -> Column:
    """An estimate's margin stands beside it, just as on a plot."""
    heading, view = result.quantity_of(name).heading, replace(result, y=name)
    if result.names_measures and name in result.shape.estimates:
        rows = (view.at([row]) for row in range(len(view)))
        return Column(heading, [figures(row.estimates(), row.quantity)[0] for row in rows])
    if (shows_error or view.is_headline) and view.estimates().uncertain:
        return Column(heading, figures(view.estimates(), view.quantity))
    (cells,) = readable_cells(result.frame, {name: spec}).values()
    if name in result.shape.cards:
        cells = list(map(with_suits, cells))
    return Column(heading, [c.replace("-", "−") if spec else c for c in cells], not spec)


def difference_table(comparison: Comparison, most_rows: int) -> PageTable:
    """The difference comes first, so that a phone shows it without scrolling."""
    rows = []
    for each in comparison.differences[:most_rows]:
        change, quantity = each.change, each.after.quantity
        verdict = (
            ("higher" if change.value > 0 else "lower") if change.decided else "could be chance"
        )
        size, ends = in_full(as_difference(quantity, signed=True), change)
        sides = (side.at([each.row]).estimates() for side in (each.before, each.after))
        amounts = (figures(side, quantity)[0] for side in sides)
        rows.append([comparison.subject(each), size, verdict, *amounts, ends or "exact"])
    names = comparison.baseline.source, comparison.table.source
    headings = ["Estimate", "Difference", "Verdict", *names, "95% interval of the difference"]
    columns = [
        Column(heading, cells, place in (0, 2))
        for place, (heading, *cells) in enumerate(zip(headings, *rows, strict=True))
    ]
    count = len(comparison.differences)
    note = f"These are {most_rows} of {count:,}, taking the clear and the large ones first."
    return PageTable("“{1}” less “{0}”".format(*names), columns, note * (count > most_rows))
