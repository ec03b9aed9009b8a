"""The rows of a spreadsheet or a DataFrame as the points of an analysis."""

import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from oddslib.analysis.declaration import ANALYSES
from oddslib.errors import InputError, quoted, suggestion
from oddslib.options import Option, from_words
from oddslib.spreadsheets.cells import (
    carried_column,
    number_in_cell,
    range_in_cell,
    shows_decimal_commas,
    text_in_cell,
)
from oddslib.spreadsheets.frames import frame_table
from oddslib.spreadsheets.tables import Table, read_table
from oddslib.studies.study import Point, options_of

if TYPE_CHECKING:
    import pandas as pd

# What stands for the name of a file when the table is in memory.
FRAME_NAME = Path("DataFrame")

_PLAYER = re.compile(r"player(\d{1,2})")
_SPOT_ARGUMENTS = {
    "equity": ("hands", "board", "dead"),
    "discard_values": ("hand", "board", "dead", "versus"),
}
_SPOT_HEADER = "the columns player1 and player2 for equity, or hand for discards"
# The arguments that take a value from each of player1, player2 and so on.
_BY_PLAYER = ("hands", "strategies")
_ONE_RANGE = ("hand", "versus")
_RANGES = ("hands", *_ONE_RANGE)
# A column with one of these names was most likely meant to change the answer.
_LOOKS_LIKE_INPUT = ("flop", "turn", "river", "vs", "opponents", "deadcards", "boardcards")


class Rows(NamedTuple):
    kind: str
    labels: list[str]
    points: list[Point]
    arguments: set[str]


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()


def _by_player(options: Mapping[str, Option]) -> str:
    """In some analyses, `hands` is a count."""
    return next((name for name in _BY_PLAYER if name in options and options[name].many), "")


def _meanings(header: Sequence[str], names: Collection[str], by_player: bool) -> dict[int, str]:
    """By place, the argument that a column gives, or "player1" and so on."""
    known = {_bare(name): name for name in names}
    found = {}
    for place, heading in enumerate(map(_bare, header)):
        if (player := _PLAYER.fullmatch(heading)) and by_player:
            found[place] = f"player{int(player[1])}"
        elif heading in known:
            found[place] = known[heading]
    return found


def _spot_kind(header: Sequence[str]) -> str | None:
    headings = [_bare(heading) for heading in header]
    if any(map(_PLAYER.fullmatch, headings)):
        return "equity"
    return "discard_values" if "hand" in headings else None


def _spot_meanings(header: Sequence[str]) -> dict[int, str]:
    kind = _spot_kind(header) or ""
    found = _meanings(header, _SPOT_ARGUMENTS.get(kind, ()), kind == "equity")
    return {place: name for place, name in found.items() if name != "hands"}


def read_rows(source: "Path | pd.DataFrame", kind: str | None, encoding: str | None = None) -> Rows:
    """With a `kind`, any of its arguments may be a column. Without one, it is a table of spots."""
    names = options_of(ANALYSES[kind]) if kind else {}

    def meanings(header: Sequence[str]) -> dict[int, str]:
        return _meanings(header, names, bool(_by_player(names))) if kind else _spot_meanings(header)

    wanted = f"a column named for an argument of {kind}" if kind else _SPOT_HEADER
    if isinstance(source, Path):
        table = read_table(source, lambda cells: len(meanings(cells)), wanted, encoding)
        path, places, stored = source, [f"line {line}" for line, _ in table.rows], None
    else:
        table, stored = frame_table(source)
        path, places = FRAME_NAME, [f"row {quoted(label)}" for label in source.index.tolist()]
        if not meanings(table.header):
            raise InputError(f"The DataFrame needs {wanted}.")
    given, kind = meanings(table.header), kind or _spot_kind(table.header) or ""
    options = options_of(ANALYSES[kind])
    labels = _labels(path, table, given, names or _SPOT_ARGUMENTS[kind])

    columns = {place: [_at(cells, place) for _, cells in table.rows] for place in labels}
    texts = {p for p, name in given.items() if name not in options or options[name].kind is str}
    # A file of one column has no separator to tell by, and decimal commas may be in quotes.
    decimal_commas = table.decimal_commas or (
        stored is None
        and (
            len(table.header) == 1
            or any(shows_decimal_commas(cells) for p, cells in columns.items() if p not in texts)
        )
    )
    by_player = _by_player(options)
    inputs = [
        (columns[place], name, by_player if _PLAYER.fullmatch(name) else name)
        for place, name in sorted(given.items(), key=lambda item: (len(item[1]), item[1]))
    ]
    required = {parameter.name for parameter in ANALYSES[kind].parameters if parameter.required}
    needs_players = by_player in required and any(map(_PLAYER.fullmatch, given.values()))
    calls: list[tuple[dict[str, Any], str | None]] = []
    for row, (_, cells) in enumerate(table.rows):
        arguments: dict[str, Any] = {}
        try:
            if len(cells) > len(table.header):
                _check_width(cells, table)
            for column, name, target in inputs:
                if cell := column[row]:
                    option = options[target]
                    text = _input_text(name, target, cell, option, table, decimal_commas)
                    column[row] = text
                    if target != name:
                        arguments.setdefault(target, []).append(text)
                    else:
                        # A range may have spaces within it.
                        arguments[name] = text if name in _ONE_RANGE else from_words(option, text)
            if needs_players and by_player not in arguments:
                raise InputError("The columns player1, player2 and so on are empty.")
            calls.append((arguments, None))
        except InputError as error:
            calls.append(({}, str(error)))

    shown: list[list[Any]] = []
    for place, cells in columns.items():
        if place in texts:
            shown.append(cells)
        elif stored and place not in given:
            shown.append(stored[place])
        else:
            shown.append(carried_column(cells, decimal_commas))
    points = [
        Point(arguments, values, where, problem, arguments)
        for where, (arguments, problem), values in zip(
            places, calls, zip(*shown, strict=True), strict=True
        )
    ]
    return Rows(kind, list(labels.values()), points, {target for *_, target in inputs})


def _at(cells: Sequence[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _labels(
    path: Path, table: Table, given: Mapping[int, str], known: Collection[str]
) -> dict[int, str]:
    """By place, the name of each column that has anything in it."""
    labels: dict[int, str] = {}
    for place, heading in enumerate(table.header):
        if not heading and not any(_at(cells, place) for _, cells in table.rows):
            continue
        label = given.get(place) or heading or f"column {place + 1}"
        if label in labels.values():
            if place in given:
                raise InputError(f"{path.name} has two columns for {label}. Keep one.")
            label = f"{label} (column {place + 1})"
        labels[place] = label
        hint = suggestion(_bare(heading), set(known) - set(given.values()) - {"hands"}, 0.8)
        if place not in given and (hint or _bare(heading) in _LOOKS_LIKE_INPUT):
            warnings.warn(
                f"The column {quoted(heading)} of {path.name} is only carried into the result, "
                f"and does not change the answers.{hint}",
                stacklevel=1,
            )
    return labels


def _check_width(cells: Sequence[str], table: Table) -> None:
    width = len(table.header)
    if extra := [cell for cell in cells[width:] if cell]:
        advice = "" if table.decimal_commas else " Put quotes round a range that has commas."
        raise InputError(f"{quoted(extra[0])} is beyond the header's {width} columns.{advice}")


def _input_text(
    column: str, argument: str, cell: str, option: Option, table: Table, decimal_commas: bool
) -> str:
    try:
        if option.kind is float:
            return number_in_cell(cell, decimal_commas, option.many)
        if argument in _RANGES:
            return str(range_in_cell(cell, table.decimal_commas))
        return str(text_in_cell(cell))
    except InputError as error:
        raise InputError(f"In {column}, {error}") from None
