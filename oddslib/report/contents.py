"""What goes on a report's page, whichever format it is written in."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from oddslib.analysis.declaration import ANALYSES
from oddslib.errors import counted, listed
from oddslib.plots import figure_for, kinds_for, save_figure
from oddslib.plots.shapes import POINT
from oddslib.plots.words import cell_text, setting, shortened
from oddslib.report.side_by_side import Comparison, as_one_sweep, grouped, settings_of
from oddslib.report.sources import Folder, Table
from oddslib.report.subjects import label, some_of
from oddslib.report.trends import table_findings
from oddslib.result_text import readable_cells
from oddslib.studies.sweeps import text_of

if TYPE_CHECKING:
    import pandas as pd

# These keep a page to a few megabytes, however large its study.
MOST_ROWS = 80
MOST_SECTIONS = 100
_MOST_LEADING_COLUMNS = 12
_PICTURE_BYTES = 2_400_000
_LARGEST_SVG = 200_000

# By kind and `by`, where a command's own summary would not describe the table.
_SUMMARIES = {
    ("expected_shots", "hand"): "Who is still in a game of Bar Limit, hand by hand.",
    ("expected_shots", "host"): "What a game of Bar Limit takes, in beer, glasses and time.",
    ("expected_shots", "story"): "One game of Bar Limit, hand by hand.",
    ("replay", None): "What each player won in recorded hands.",
    ("simulate", None): "What each player won in hands between strategies.",
}
_CAVEATS = {
    ("compare", "round_robin", "tournament"): (
        "A win rate holds against these opponents only. The built-in strategies are rules of "
        "thumb, and none adapts."
    ),
    ("discard_values", "discard_loss", "shrinkage_chart", "shrinkage_equity", "winning_hands"): (
        "Every hand goes to showdown: nobody bets or folds."
    ),
    ("expected_shots", "compare_setups", "shrink_and_drink"): (
        "Drinks are counted. Blood alcohol is not estimated, and no amount here is a safe one."
    ),
}


class Picture(NamedTuple):
    format: str
    data: bytes
    description: str


@dataclass(frozen=True)
class Grid:
    caption: str
    headings: list[str]
    rows: list[list[str]]
    is_text: list[bool]
    note: str = ""
    link: str = ""  # to the whole table, from the report's folder


@dataclass
class Section:
    title: str
    asked: str
    findings: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    # Each is a heading and its text.
    assumptions: list[tuple[str, str]] = field(default_factory=list)


class Gallery:
    """Draws plots until their bytes would make the page too large."""

    def __init__(self) -> None:
        self._room = _PICTURE_BYTES
        self.left_out = 0

    def draw(self, frame: "pd.DataFrame", description: str, y: str | None = None) -> list[Picture]:
        if frame.empty or not kinds_for(frame):
            return []
        if self._room <= 0:
            self.left_out += 1
            return []
        figure = figure_for(frame, y=y)
        for format in ("svg", "png"):
            file = io.BytesIO()
            save_figure(figure, file, format)
            if file.tell() <= _LARGEST_SVG:
                break
        self._room -= file.tell()
        return [Picture(format, file.getvalue(), description)]


def sections_of(folders: Sequence[Folder], place: Path) -> tuple[list[Section], list[str]]:
    """The sections, and notes on what they leave out. `place` is the report's folder."""
    groups, gallery = grouped(folders), Gallery()
    rows = max(5, min(MOST_ROWS, 3000 // sum(map(len, groups))))
    sections = [
        _section(tables, len(folders) > 1, gallery, place, rows)
        for tables in groups[:MOST_SECTIONS]
    ]
    notes = [
        f"The run in “{folder.name}” did not finish {some_of(folder.unfinished)}."
        for folder in folders
        if folder.unfinished
    ]
    if len(groups) > MOST_SECTIONS:
        notes.append(f"Only the first {MOST_SECTIONS} of {len(groups):,} analyses are shown.")
    if gallery.left_out:
        notes.append(f"To keep the page small, the last {gallery.left_out} plots are left out.")
    return sections, notes


def _section(
    tables: Sequence[Table], several: bool, gallery: Gallery, place: Path, most_rows: int
) -> Section:
    first, *others = tables
    section = Section(
        some_of(dict.fromkeys(table.title for table in tables)), _asked(first, others)
    )
    if several and not others:
        section.asked += f" It is in “{first.folder.name}” only."
    comparisons = [Comparison(first, table) for table in others]
    for comparison in comparisons:
        section.findings += comparison.findings()
        if comparison.rows is not None and len(comparison.rows):
            section.grids.append(_difference_grid(comparison, len(comparison.rows), most_rows))
    together = bool(section.grids) and len(section.grids) == len(others) and not first.of_rows
    if together:
        section.pictures += gallery.draw(as_one_sweep(tables), f"{section.title}, by result folder")
    assumed = {id(table): list(_assumptions(table)) for table in tables}
    for table in tables:
        source = f"In “{table.folder.name}”" if several else ""
        # Beside the differences, each folder's own findings are cut to the first.
        lead = f"in “{table.folder.name}”"
        section.findings += table_findings(table, lead, 1) if others else table_findings(table)
        if not together:
            section.pictures += _pictures(table, f"{table.title}. {source}".strip(), gallery)
        if not table.frame.empty:
            section.grids.append(_table_grid(table, source, place, most_rows))
        for heading, text in assumed[id(table)]:
            if not all((heading, text) in each for each in assumed.values()):
                section.assumptions.append((f"{heading} in “{table.folder.name}”", text))
            elif table is first:
                section.assumptions.append((heading, text))
    return section


def _pictures(table: Table, description: str, gallery: Gallery) -> list[Picture]:
    frame = table.frame.copy(deep=False)
    frame.attrs = table.attrs
    # A sweep of Shrink & Drink hardly moves the mean drinks. It is run to see the spiral.
    spirals = "spiral" in frame and table.points > 1 and not table.of_rows
    pictures = gallery.draw(frame, description, "spiral" if spirals else None)
    if "setup" in table.labels and table.points == 1:
        pictures += gallery.draw(frame[frame["measure"] == "win"], f"{description} Who wins.")
    return pictures


def _asked(table: Table, others: Sequence[Table]) -> str:
    frame, inputs = table.frame, table.attrs.get("inputs") or {}
    summary = ANALYSES[table.kind].summary if table.kind in ANALYSES else f"{table.kind}."
    parts = [_SUMMARIES.get((table.kind, inputs.get("by")), summary)]
    if table.of_rows:
        return f"{parts[0]} Asked for each row of {Path(table.keys['table']).name}."
    shared = [setting(each.attrs, with_hands=True) for each in (table, *others)]
    if asked := [part for part in shared[0] if all(part in each for each in shared)]:
        parts.append(f"Setting: {', '.join(asked)}.")
    if table.labels[:1] in (["strategy"], ["setup"], ["discards"]):
        columns = [name for name in ("baseline", table.labels[0], "opponent") if name in frame]
        names = dict.fromkeys(
            name
            for each in (table, *others)
            for column in columns
            for name in each.frame[column].unique()
        )
        parts.append(f"Compared: {some_of(map(label, names))}.")
    if axes := [f"{name.removeprefix('given_')} ({_span(frame[name])})" for name in table.swept]:
        parts.append(f"Swept over {listed(axes, 'and')}." if len(frame) else "")
    return " ".join(parts).rstrip()


def _span(column: "pd.Series") -> str:
    values = column.unique().tolist()
    if len(values) > 6 and column.dtype.kind in "if":
        return f"{len(values):,} values from {label(min(values))} to {label(max(values))}"
    return some_of((label(value) or "none" for value in values[:6]), count=len(values))


def _assumptions(table: Table) -> Iterator[tuple[str, str]]:
    def pairs(values: Mapping[str, object]) -> str:
        return shortened("; ".join(f"{name} = {value}" for name, value in values.items()), 1500)

    assumed = table.attrs.get("assumptions") or {}
    if settings := {k: v for k, v in settings_of(table).items() if k not in assumed}:
        yield "Settings", pairs(settings)
    if assumed:
        yield "Assumed, not measured", pairs({k: _for_all(v) for k, v in assumed.items()})
    for kinds, caveat in _CAVEATS.items():
        if table.kind in kinds:
            yield "Scope", caveat
    if failures := table.entry["failures"]:
        yield "Not run", shortened(" ".join(map(str, failures[:10])), 3000)


def _for_all(value: object) -> str:
    """One value for the whole table, if every seat or set-up has the same."""
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key} {_for_all(item)}' for key, item in value.items())})"
    if isinstance(value, list):
        texts = [_for_all(item) for item in value]
        return texts[0] if len(set(texts)) == 1 else " / ".join(texts)
    return "none" if value is None else text_of(value)


def _table_grid(table: Table, caption: str, place: Path, most_rows: int) -> Grid:
    frame, display, shown = table.frame, table.display, ""
    if len(frame) > most_rows and table.of_rows:
        frame, shown = frame.head(most_rows // 2), f"the first {most_rows // 2} of"
    elif len(frame) > most_rows:
        frame = frame.take(np.linspace(0, len(frame) - 1, most_rows // 2).round().astype(int))
        shown = f"{len(frame)} rows, evenly spaced, of the"
    leading = table.swept[:_MOST_LEADING_COLUMNS]
    columns = [
        (name.removeprefix("given_"), list(map(cell_text, frame[name].tolist())), True)
        for name in leading
    ]
    texts = {name.replace("_", " ") for name, spec in display.items() if not spec}
    own = readable_cells(frame.drop(columns=[*table.swept, POINT], errors="ignore"), display)
    columns += [(heading, cells, heading in texts) for heading, cells in own.items()]
    link = os.path.relpath(table.folder.path / f"{table.name}.csv", place)
    note = f"This shows {shown} {counted(len(table.frame), 'row')}." if shown else ""
    return _grid(caption, columns, note, link)


def _difference_grid(comparison: Comparison, count: int, most_rows: int) -> Grid:
    names = comparison.baseline.folder.name, comparison.table.folder.name
    cells = []
    for subject, measure, *values, stderr, gap in comparison.largest(most_rows, keep_order=True):
        verdict = "same" if gap.is_nothing else "undecided"
        if gap.decided:
            verdict = "higher" if gap.value > 0 else "lower"
        amounts = [measure.amount(value, stderr) for value in values]
        cells.append([subject, *amounts, measure.gap(gap, signed=True), verdict])
    headings = ["estimate", *names, "difference (95% interval)", "verdict"]
    columns = zip(
        headings, zip(*cells, strict=True), [True, False, False, False, True], strict=True
    )
    note = f"These are {most_rows} of {count:,}, taking the decided and the largest first."
    return _grid("“{1}” less “{0}”".format(*names), list(columns), note * (count > most_rows))


def _grid(
    caption: str, columns: Sequence[tuple[str, Sequence[str], bool]], note: str, link: str = ""
) -> Grid:
    rows = zip(*([shortened(cell, 120) for cell in cells] for _, cells, _ in columns), strict=True)
    headings = [shortened(heading, 60) for heading, *_ in columns]
    return Grid(caption, headings, list(map(list, rows)), [c[2] for c in columns], note, link)
