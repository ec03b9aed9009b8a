"""What goes on a report's page, whichever format it is written in."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from oddslib.analysis.declaration import ANALYSES
from oddslib.analysis.results import COMMON_TERMS, Shape
from oddslib.describing.findings import said, setting
from oddslib.describing.names import shortened, some_of
from oddslib.errors import counted
from oddslib.report.attachments import Attachments, Picture
from oddslib.report.fields import filled
from oddslib.report.prose import Block, blocks_of
from oddslib.report.side_by_side import Comparison, as_one_sweep, matching_tables, settings_of
from oddslib.report.sources import Source, Table
from oddslib.report.summaries import rolled_up, table_findings
from oddslib.report.tables import PageTable, difference_table, result_table
from oddslib.studies.sweeps import text_of

# These keep a page to a few megabytes, however large its study.
MOST_ROWS = 80
MOST_SECTIONS = 100
_MOST_DIFFERENCES = 16
# A description opens above the answer only if its first paragraph is this short.
_OPENING_LETTERS = 180


@dataclass
class Section:
    title: str
    asked: str
    description: list[Block]
    findings: list[str] = field(default_factory=list)
    # What the findings hang on, and the terms that are new to the page.
    notes: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    tables: list[PageTable] = field(default_factory=list)
    # Each is a heading and its text.
    assumptions: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Page:
    opening: str
    # The top of the page has its author's answer, or else lines that each have a section's number.
    answer: list[Block]
    lines: list[tuple[int, list[str]]]
    notes: list[str]
    warnings: list[str]
    # What the opening leaves of the description.
    description: list[Block]
    sections: list[Section]
    sheet: list[Block]


def page_of(sources: Sequence[Source], for_phones: bool) -> Page:
    groups, several = matching_tables(sources), len(sources) > 1
    shown = groups[:MOST_SECTIONS]
    # The author's text comes first, so that a fault in it is found before anything is drawn.
    answer = [] if several else _prose((each, each.answer) for each in sources)
    description = _prose((each, each.description) for each in sources)
    sheet, opening = _prose((each, each.sheet) for each in sources), ""
    match description:
        case [Block("paragraph", [first]), *rest] if len(first) <= _OPENING_LETTERS:
            opening, description = first, rest

    results = [table.result for tables in shown for table in tables]
    attachments = Attachments(results, for_phones)
    rows = max(5, min(MOST_ROWS, 3000 // len(results)))
    compared = [[Comparison(first, each) for each in others] for first, *others in shown]
    sections = [
        _section(tables, comparisons, sources, attachments, rows)
        for tables, comparisons in zip(shown, compared, strict=True)
    ]
    lines = [] if answer else [(n, each.findings[:1]) for n, each in enumerate(sections, 1)]
    if several:
        opening, lines = "What changed, largest first.", _changes(shown, compared)

    warnings = list(_warnings(sources))
    if len(groups) > MOST_SECTIONS:
        warnings.append(f"Only the first {MOST_SECTIONS} of {len(groups):,} analyses are shown.")
    if left_out := attachments.plots_left_out:
        warnings.append(f"To keep the page small, the last {left_out} plots are left out.")
    top = [opening, *(text for _, texts in (*answer, *lines) for text in texts)]
    notes: list[str] = []
    if lines and not several and len(sections) == 1:
        # A lone section does not repeat the top, which has room for its assumptions.
        notes, sections[0].notes = sections[0].notes, []
        del sections[0].findings[0]
    terms = _explain(top + notes, sections, [tables[0].result.shape for tables in shown])
    return Page(opening, answer, lines, notes + terms, warnings, description, sections, sheet)


def _prose(texts: Iterable[tuple[Source, str]]) -> list[Block]:
    """What several folders say, with any text that they share given once."""
    told = []
    for source, text in texts:
        blocks = blocks_of(text)
        # In a study with no answer, a brace is only a brace.
        if source.answer:
            results = dict.fromkeys(source.unfinished) | {t.name: t.result for t in source.tables}
            blocks = [Block(kind, [filled(t, results) for t in items]) for kind, items in blocks]
        told += [blocks] * (blocks not in told)
    return [block for blocks in told for block in blocks]


def _changes(
    groups: Sequence[Sequence[Table]], compared: Sequence[Sequence[Comparison]]
) -> list[tuple[int, list[str]]]:
    """A line for each analysis: those that changed, those with no match, and then the rest."""
    lines = []
    for number, (tables, comparisons) in enumerate(zip(groups, compared, strict=True), 1):
        for each in comparisons:
            rank = -1 if each.is_same else each.size
            lines.append((rank, number, list(each.findings(briefly=True))))
        if not comparisons:
            lines.append((0, number, [f"It is in “{tables[0].source}” only."]))
    return [(number, texts) for _, number, texts in sorted(lines, key=lambda line: -line[0])]


def _warnings(sources: Sequence[Source]) -> Iterator[str]:
    for source in sources:
        if source.unfinished:
            yield f"The run in “{source.name}” did not finish {some_of(source.unfinished)}."
        for table in (table for table in source.tables if table.failures):
            failed = counted(len(table.failures), "row" if table.of_rows else "point")
            yield f"In “{source.name}”, {failed} of “{table.title}” could not be run."


def _explain(top: Sequence[str], sections: Sequence[Section], shapes: Sequence[Shape]) -> list[str]:
    """Give each term and caveat where it is first needed. Returns the terms of the page's top."""
    glossaries = [{**COMMON_TERMS, **shape.terms} for shape in shapes]
    explained: set[str] = set()
    terms = _new_terms(top, {k: v for each in glossaries for k, v in each.items()}, explained)
    last_notes: list[str] = []
    for section, shape, glossary in zip(sections, shapes, glossaries, strict=True):
        if len(section.notes) > 1 and section.notes == last_notes:
            section.notes = ["The assumptions are those of the section above."]
        else:
            last_notes = section.notes.copy()
        if shape.caveat and shape.caveat not in explained:
            section.notes.append(shape.caveat)
            explained.add(shape.caveat)
        texts = [section.title, section.asked, *section.findings, *section.notes]
        texts += [
            t for table in section.tables for row in (table.headings, *table.rows) for t in row
        ]
        section.terms = _new_terms(texts, glossary, explained)
    return terms


def _new_terms(texts: Iterable[str], glossary: Mapping[str, str], explained: set[str]) -> list[str]:
    """The explanations of the terms that are used here for the first time."""
    text = "\n".join(texts)
    used = [word for word in glossary if re.search(rf"(?i)\b{re.escape(word)}s?\b", text)]
    new = [glossary[word] for word in used if glossary[word] not in explained]
    explained.update(new)
    return list(dict.fromkeys(new))


def _section(
    tables: Sequence[Table],
    comparisons: Sequence[Comparison],
    sources: Sequence[Source],
    attachments: Attachments,
    most_rows: int,
) -> Section:
    first, by_name = tables[0], {source.name: source for source in sources}
    title = some_of(dict.fromkeys(table.title for table in tables))
    prose = _prose((by_name[t.source], str(t.keys.get("description") or "")) for t in tables)
    section = Section(title, _asked(tables), prose)
    for comparison in comparisons:
        section.findings += comparison.findings()
        if comparison.differences:
            section.tables.append(difference_table(comparison, min(most_rows, _MOST_DIFFERENCES)))
    together = bool(comparisons) and len(section.tables) == len(comparisons) and not first.of_rows
    if together:
        section.pictures += attachments.draw(as_one_sweep(tables), f"{title}, by result folder")
    notes = [said(t.result.shape.notes, t.result) if len(t.result) else [] for t in tables]
    section.notes = [note for note in notes[0] if all(note in each for each in notes)]
    assumed = [list(_assumptions(table)) for table in tables]
    # A table that is the same as the first is not shown again.
    copies = [False, *(each.is_same for each in comparisons)]
    for table, assumptions, is_copy in zip(tables, assumed, copies, strict=True):
        for heading, text in assumptions:
            if not all((heading, text) in each for each in assumed):
                section.assumptions.append((f"{heading} in “{table.source}”", text))
            elif table is first:
                section.assumptions.append((heading, text))
        if is_copy:
            continue
        source, found = f"In “{table.source}”" * (len(sources) > 1), table_findings(table)
        section.findings += [f"{source}: {found[0]}"] if comparisons else found
        shown = rolled_up(table) if table.result.points > 1 else table.result
        if not together:
            section.pictures += attachments.draw(shown, f"{table.title}. {source}".strip())
        name = f"{table.source} {table.name}" if comparisons else table.name
        download = attachments.pack(table.result, name)
        if len(table.result):
            section.tables.append(result_table(table, shown, source, most_rows, download))
    return section


def _asked(tables: Sequence[Table]) -> str:
    table, result = tables[0], tables[0].result
    analysis = ANALYSES.get(str(result.attrs.get("analysis")))
    parts = [analysis.summary if analysis else ""]
    if table.of_rows:
        given = [each.keys["table"] for each in tables if each.of_rows]
        names = (PurePath(each).name if isinstance(each, str) else "a table" for each in given)
        return f"{parts[0]} Asked for each row of {some_of(dict.fromkeys(names))}."
    shared = [setting(each.result) for each in tables]
    if asked := [part for part in shared[0] if all(part in each for each in shared)]:
        parts.append(f"Setting: {', '.join(asked)}.")
    return " ".join(parts).strip()


def _assumptions(table: Table) -> Iterator[tuple[str, str]]:
    def pairs(values: Mapping[str, object]) -> str:
        return shortened("; ".join(f"{name} = {value}" for name, value in values.items()), 1500)

    assumed = table.result.recorded("assumptions")
    if settings := {k: v for k, v in settings_of(table.result).items() if k not in assumed}:
        yield "Settings", pairs(settings)
    if assumed:
        yield "Assumed, not measured", pairs({k: text_of(v) for k, v in assumed.items()})
    if table.failures:
        yield "Not run", shortened(" ".join(table.failures[:10]), 3000)
