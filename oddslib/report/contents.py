"""What goes on a report's page, whichever format it is written in."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from oddslib.analysis.declaration import ANALYSES
from oddslib.analysis.results import COMMON_TERMS
from oddslib.describing.findings import said, setting
from oddslib.describing.names import CHOICES, column_name, shortened, some_of, with_suits
from oddslib.describing.numbers import noun_of
from oddslib.describing.result import Result
from oddslib.errors import listed
from oddslib.report.attachments import Attachments, Picture
from oddslib.report.prose import Block, blocks_of
from oddslib.report.side_by_side import Comparison, as_one_sweep, matching_tables, settings_of
from oddslib.report.sources import Source, Table
from oddslib.report.tables import PageTable, difference_table, result_table
from oddslib.report.trends import Finding, featured, table_findings
from oddslib.studies.sweeps import text_of

# These keep a page to a few megabytes, however large its study.
MOST_ROWS = 80
MOST_SECTIONS = 100
# About as much as a phone's first screen holds under a title, beside the assumptions.
_ANSWER_LETTERS = 400
# A description opens above the answer only if its first paragraph is this short.
_OPENING_LETTERS = 180


@dataclass
class Section:
    title: str
    asked: str
    description: list[Block]
    findings: list[Finding] = field(default_factory=list)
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
    # The sentences of the first screen, each with the number of its section.
    answer: list[tuple[int, str]]
    notes: list[str]
    terms: list[str]
    warnings: list[str]
    # What the opening leaves of the description.
    description: list[Block]
    sections: list[Section]
    sheet: list[Block]


def page_of(sources: Sequence[Source], for_phones: bool) -> Page:
    groups = matching_tables(sources)
    shown = groups[:MOST_SECTIONS]
    results = [table.result for tables in shown for table in tables]
    attachments = Attachments(results, for_phones)
    rows = max(5, min(MOST_ROWS, 3000 // len(results)))
    sections = [_section(tables, len(sources) > 1, attachments, rows) for tables in shown]
    warnings = [
        f"The run in “{source.name}” did not finish {some_of(source.unfinished)}."
        for source in sources
        if source.unfinished
    ]
    if len(groups) > MOST_SECTIONS:
        warnings.append(f"Only the first {MOST_SECTIONS} of {len(groups):,} analyses are shown.")
    if left_out := attachments.plots_left_out:
        warnings.append(f"To keep the page small, the last {left_out} plots are left out.")

    description, opening = _prose(source.description for source in sources), ""
    match description:
        case [Block("paragraph", [first]), *rest] if len(first) <= _OPENING_LETTERS:
            opening, description = first, rest
    answer, notes = _answer(sections), sections[0].notes
    answered = dict.fromkeys(number - 1 for number, _ in answer)

    explained = {shown[n][0].result.shape.caveat for n in answered}
    glossaries = [{**COMMON_TERMS, **tables[0].result.shape.terms} for tables in shown]
    glossary = {word: text for n in answered for word, text in glossaries[n].items()}
    terms = _new_terms([opening, *(text for _, text in answer), *notes], glossary, explained)
    for section, tables, words in zip(sections, shown, glossaries, strict=True):
        # A caveat is stated once.
        section.notes = [note for note in section.notes if note not in explained]
        explained.add(tables[0].result.shape.caveat)
        texts = [section.title, section.asked, *(f"{f.text} {f.more}" for f in section.findings)]
        texts += [text for table in section.tables for row in table.rows for text in row]
        section.terms = _new_terms([*texts, *section.notes], words, explained)
        if len(section.notes) > 1 and {*section.notes} <= {*notes}:
            section.notes = ["The assumptions at the top of the page hold here."]
    if len(sections) == 1:
        told = {text for _, text in answer}
        sections[0].findings = [
            each for each in sections[0].findings if each.text not in told or each.more
        ]
        sections[0].notes = []
    sheet = _prose(source.sheet for source in sources)
    return Page(opening, answer, notes, terms, warnings, description, sections, sheet)


def _prose(texts: Iterable[str]) -> list[Block]:
    """What several folders say, with any text that they share given once."""
    return [block for text in dict.fromkeys(texts) for block in blocks_of(text)]


def _answer(sections: Sequence[Section]) -> list[tuple[int, str]]:
    """The first section's leading findings, and as much more as fits.

    That is the rest of a lone section, or the leading findings of other sections, each whole.
    """
    parts = [
        [(number, each.text) for each in section.findings if each.leads]
        for number, section in enumerate(sections, 1)
        # The notes on the first screen must hold for all that it says.
        if {*section.notes} <= {*sections[0].notes}
    ]
    if len(sections) == 1:
        parts += [[(1, each.text)] for each in sections[0].findings if not each.leads]
    answer, *rest = parts
    for part in rest:
        if sum(len(text) for _, text in (*answer, *part)) > _ANSWER_LETTERS:
            break
        answer += part
    return answer


def _new_terms(texts: Iterable[str], glossary: Mapping[str, str], explained: set[str]) -> list[str]:
    """The explanations of the terms that are used here for the first time."""
    text = "\n".join(texts)
    used = [word for word in glossary if re.search(rf"(?i)\b{re.escape(word)}s?\b", text)]
    new = [glossary[word] for word in used if glossary[word] not in explained]
    explained.update(new)
    return list(dict.fromkeys(new))


def _section(
    tables: Sequence[Table], several: bool, attachments: Attachments, most_rows: int
) -> Section:
    first, *others = tables
    title = some_of(dict.fromkeys(table.title for table in tables))
    prose = _prose(str(table.keys.get("description") or "") for table in tables)
    section = Section(title, _asked(tables), prose)
    if several and not others:
        section.asked += f" It is in “{first.source}” only."
    for comparison in (Comparison(first, table) for table in others):
        section.findings += comparison.findings()
        if comparison.differences:
            section.tables.append(difference_table(comparison, most_rows))
    together = bool(others) and len(section.tables) == len(others) and not first.of_rows
    if together:
        description = f"{section.title}, by result folder"
        section.pictures += _pictures(as_one_sweep(tables), description, attachments)
    notes = [
        said(each.result.shape.notes, each.result) if len(each.result) else [] for each in tables
    ]
    section.notes = [note for note in notes[0] if all(note in each for each in notes)]
    section.notes += filter(None, [first.result.shape.caveat])
    assumed = [list(_assumptions(table)) for table in tables]
    for table, assumptions in zip(tables, assumed, strict=True):
        source, found = f"In “{table.source}”" * several, table_findings(table)
        if others:
            # Beside the differences, each folder's own findings are cut to its answer.
            found = [Finding(f"{source}: {each.text}") for each in found if each.leads]
        section.findings += found
        if not together:
            description = f"{table.title}. {source}".strip()
            section.pictures += _pictures(table.result, description, attachments)
        download = attachments.pack(table.result, f"{table.source * bool(others)} {table.name}")
        if len(table.result):
            section.tables.append(result_table(table, source, most_rows, download))
        for heading, text in assumptions:
            if not all((heading, text) in each for each in assumed):
                section.assumptions.append((f"{heading} in “{table.source}”", text))
            elif table is first:
                section.assumptions.append((heading, text))
    return section


def _pictures(result: Result, description: str, attachments: Attachments) -> list[Picture]:
    """A sweep is drawn for each featured estimate. One point gets its own plot, then the rest."""
    views = featured(result) if result.shape.featured else []
    if not views or (result.points == 1 and not result.names_measures):
        views = [result, *(v for v in views if len(v) > 1 and not v.is_headline)]
    return [
        picture
        for place, view in enumerate(views)
        for picture in attachments.draw(
            view, description + f" ({noun_of(view.quantity)})" * bool(place)
        )
    ]


def _asked(tables: Sequence[Table]) -> str:
    table, result = tables[0], tables[0].result
    analysis = ANALYSES.get(str(result.attrs.get("analysis")))
    parts = [analysis.summary if analysis else ""]
    if table.of_rows:
        given = table.keys["table"]
        name = PurePath(given).name if isinstance(given, str) else "a table"
        return f"{parts[0]} Asked for each row of {name}."
    shared = [setting(each.result) for each in tables]
    if asked := [part for part in shared[0] if all(part in each for each in shared)]:
        parts.append(f"Setting: {', '.join(asked)}.")
    if len(result) and result.swept:
        axes = (f"{column_name(name)} ({_span(result, name)})" for name in result.swept)
        parts.append(f"Repeated for each choice of {listed(axes, 'and')}.")
    return " ".join(parts).strip()


def _span(result: Result, column: str) -> str:
    is_code = column_name(column) in CHOICES
    values = list(dict.fromkeys(result.names(column) if is_code else result.texts(column)))
    if len(values) > 6 and result.is_numeric(column):
        low, high = result.frame[column].agg(["min", "max"])
        return f"{len(values):,} values from {low:.12g} to {high:.12g}"
    return some_of(
        (shortened(with_suits(text), 60) or "none" for text in values[:6]), count=len(values)
    )


def _assumptions(table: Table) -> Iterator[tuple[str, str]]:
    def pairs(values: Mapping[str, object]) -> str:
        return shortened("; ".join(f"{name} = {value}" for name, value in values.items()), 1500)

    assumed = table.result.recorded("assumptions")
    if settings := {k: v for k, v in settings_of(table.result).items() if k not in assumed}:
        yield "Settings", pairs(settings)
    if assumed:
        yield "Assumed, not measured", pairs({k: _for_all(v) for k, v in assumed.items()})
    if table.failures:
        yield "Not run", shortened(" ".join(table.failures[:10]), 3000)


def _for_all(value: object) -> str:
    """One value for the whole table, if every seat or set-up has the same."""
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key} {_for_all(item)}' for key, item in value.items())})"
    if isinstance(value, list):
        texts = [_for_all(item) for item in value]
        return texts[0] if len(set(texts)) == 1 else " / ".join(texts)
    return "none" if value is None else text_of(value)
