"""The rows of a spreadsheet as the points of an analysis."""

import json
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from oddslib.analysis.declaration import ANALYSES
from oddslib.errors import InputError, quoted, suggestion
from oddslib.options import Option, from_words
from oddslib.studies.cells import carried_column, number_in_cell, range_in_cell
from oddslib.studies.spreadsheets import Sheet, read_sheet
from oddslib.studies.study import Point, options_of

_PLAYER = re.compile(r"player(\d{1,2})")
_SPOT_ARGUMENTS = {
    "equity": ("hands", "board", "dead"),
    "discard_values": ("hand", "board", "dead", "versus"),
}
_SPOT_HEADER = "the columns player1 and player2 for equity, or hand for discards"
# The arguments that take a value from each of player1, player2 and so on.
_BY_PLAYER = ("hands", "strategies")
_RANGES = ("hands", "hand", "versus")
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


def read_rows(path: Path, kind: str | None) -> Rows:
    """With a `kind`, any of its arguments may be a column. Without one, it is a table of spots."""
    names = options_of(ANALYSES[kind]) if kind else {}

    def meanings(header: Sequence[str]) -> dict[int, str]:
        return _meanings(header, names, bool(_by_player(names))) if kind else _spot_meanings(header)

    wanted = f"a column named for an argument of {kind}" if kind else _SPOT_HEADER
    sheet = read_sheet(path, lambda cells: len(meanings(cells)), wanted)
    given, kind = meanings(sheet.header), kind or _spot_kind(sheet.header) or ""
    options = options_of(ANALYSES[kind])
    labels = _labels(path, sheet, given, names or _SPOT_ARGUMENTS[kind])

    columns = {place: [_at(cells, place) for _, cells in sheet.rows] for place in labels}
    by_player = _by_player(options)
    inputs = sorted(given.items(), key=lambda item: (len(item[1]), item[1]))
    required = {parameter.name for parameter in ANALYSES[kind].parameters if parameter.required}
    needs_players = by_player in required and any(map(_PLAYER.fullmatch, given.values()))
    calls: list[tuple[dict[str, Any], str | None]] = []
    for row, (_, cells) in enumerate(sheet.rows):
        arguments: dict[str, Any] = {}
        try:
            _check_width(cells, sheet)
            for place, name in inputs:
                target = by_player if _PLAYER.fullmatch(name) else name
                if cell := columns[place][row]:
                    text = columns[place][row] = _input_text(name, target, cell, options, sheet)
                    if target == name:
                        arguments[name] = from_words(options[name], text)
                    else:
                        arguments.setdefault(target, []).append(text)
            if needs_players and by_player not in arguments:
                raise InputError("The columns player1, player2 and so on are empty.")
            calls.append((arguments, None))
        except InputError as error:
            calls.append(({}, str(error)))

    texts = {p for p, name in given.items() if name not in options or options[name].kind is str}
    shown = [
        cells if place in texts else carried_column(cells, sheet.decimal_commas)
        for place, cells in columns.items()
    ]
    points = [
        Point(arguments, values, f"line {line}", problem, _asked(arguments))
        for (line, _), (arguments, problem), values in zip(
            sheet.rows, calls, zip(*shown, strict=True), strict=True
        )
    ]
    targets = {by_player if _PLAYER.fullmatch(name) else name for name in given.values()}
    return Rows(kind, list(labels.values()), points, targets)


def _asked(arguments: Mapping[str, Any]) -> str:
    return re.sub(r"[\s,]+", "", json.dumps(sorted(arguments.items()), ensure_ascii=False)).lower()


def _at(cells: Sequence[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _labels(
    path: Path, sheet: Sheet, given: Mapping[int, str], known: Collection[str]
) -> dict[int, str]:
    """By place, the name of each column that has anything in it."""
    labels: dict[int, str] = {}
    for place, heading in enumerate(sheet.header):
        if not heading and not any(_at(cells, place) for _, cells in sheet.rows):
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


def _check_width(cells: Sequence[str], sheet: Sheet) -> None:
    width = len(sheet.header)
    if extra := [cell for cell in cells[width:] if cell]:
        advice = "" if sheet.decimal_commas else " Put quotes round a range that has commas."
        raise InputError(f"{quoted(extra[0])} is beyond the header's {width} columns.{advice}")


def _input_text(
    column: str, argument: str, cell: str, options: Mapping[str, Option], sheet: Sheet
) -> str:
    try:
        if options[argument].kind is float:
            return number_in_cell(cell)
        return range_in_cell(cell, sheet.decimal_commas) if argument in _RANGES else cell
    except InputError as error:
        raise InputError(f"In {column}, {error}") from None
