"""The tables on a page. The first column of each names its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddslib.describing.findings import condensed
from oddslib.describing.matching import POINT
from oddslib.describing.names import cell_text, column_name, shortened, with_suits
from oddslib.describing.numbers import Interval, as_difference, in_full
from oddslib.describing.result import Result
from oddslib.report.attachments import Download
from oddslib.report.side_by_side import Comparison
from oddslib.report.sources import Table
from oddslib.result_text import readable_cells

_MOST_CARRIED_COLUMNS = 12
# The least width that the style sheet gives the first column.
_NAME_LETTERS = 13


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

    @property
    def letters(self) -> int:
        """About how wide it is, from which the page knows on what screens it must be scrolled."""
        widths = [
            max(map(len, [*each.heading.split(), *each.cells]), default=0) for each in self.columns
        ]
        return max(widths[0], _NAME_LETTERS) + sum(min(width, 120) + 3 for width in widths[1:]) + 3


def _display(result: Result) -> Mapping[str, str]:
    if result.shape.display.keys() & {*result.own_columns} - {*result.shape.rows}:
        return result.shape.display
    shown = result.own_columns[:_MOST_CARRIED_COLUMNS]
    return {name: ",.6g" if result.is_numeric(name) else "" for name in shown}


def result_table(table: Table, caption: str, most_rows: int, download: Download) -> PageTable:
    whole = result = condensed(table.result)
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
    carried = result.swept[:_MOST_CARRIED_COLUMNS] if table.of_rows else []
    names = result.labels(naming) if len(naming) > 1 else result.texts(naming[0]) if naming else []
    if len(naming) == 1 and naming[0] in result.shape.cards:
        names = list(map(with_suits, names))
    columns = [Column(", ".join(map(column_name, naming)), names, True)] if naming else []
    if not naming and len(whole) > 1:
        columns = [Column("row", list(map(cell_text, result.frame.index)), True)]
    columns += [Column(name.removeprefix("given_"), result.texts(name), True) for name in carried]
    display = {name: spec for name, spec in _display(result).items() if name not in naming}
    texts = {name.replace("_", " "): name for name, spec in display.items() if not spec}
    for heading, cells in readable_cells(result.frame[result.own_columns], display).items():
        suited = texts.get(heading) in result.shape.cards
        columns.append(
            Column(heading, list(map(with_suits, cells)) if suited else cells, heading in texts)
        )
    return PageTable(caption, columns, " ".join(notes), download)


def difference_table(comparison: Comparison, most_rows: int) -> PageTable:
    rows = []
    for each in (comparison.differences[n] for n in sorted(comparison.largest(most_rows))):
        change, quantity = each.change, each.view.at([each.row]).quantity
        verdict = "same" if change.is_nothing else "could be chance"
        if change.decided:
            verdict = "higher" if change.value > 0 else "lower"
        amounts = (
            in_full(quantity, Interval.around(v, change.margin))[0]
            for v in (each.before, each.after)
        )
        size, ends = in_full(as_difference(quantity, signed=True), change)
        rows.append([comparison.subject(each), *amounts, size, ends, verdict])
    names = comparison.baseline.source, comparison.table.source
    headings = ["estimate", *names, "difference", "95% interval", "verdict"]
    columns = list(map(Column, headings, zip(*rows, strict=True)))
    for place in (0, -1):
        columns[place] = replace(columns[place], is_text=True)
    count = len(comparison.differences)
    note = f"These are {most_rows} of {count:,}, taking the clear and the large ones first."
    return PageTable("“{1}” less “{0}”".format(*names), columns, note * (count > most_rows))
