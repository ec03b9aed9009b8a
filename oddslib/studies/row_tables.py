"""The rows of a spreadsheet or a DataFrame as the points of an analysis."""

import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from oddslib.analysis.declaration import ANALYSES
from oddslib.errors import InputError, quoted, suggestion
from oddslib.options import Option, from_words
from oddslib.shrinkage.spots import opponents_in_row
from oddslib.spreadsheets.cells import (
    bare_heading,
    carried_column,
    number_in_cell,
    range_in_cell,
    shows_decimal_commas,
    text_in_cell,
)
from oddslib.spreadsheets.frames import frame_table
from oddslib.spreadsheets.tables import Table, read_table
from oddslib.studies.study import Point, options_of
from oddslib.studies.sweeps import text_of

if TYPE_CHECKING:
    import pandas as pd

# What stands for the name of a file when the table is in memory.
FRAME_NAME = Path("DataFrame")

_PLAYER = re.compile(r"player(\d{1,2})")
# A table of spots only carries these, since a table of results has such columns too.
_NOT_OF_A_SPOT = ("hands", "method", "trials", "precision", "seed")
_SPOT_HEADER = "the columns player1 and player2 for equity, or hand for discards"
# The arguments that take a value from each of player1, player2 and so on.
_BY_PLAYER = ("hands", "strategies")
_ONE_RANGE = ("hand", "versus")
# A column with one of these names was most likely meant to change the answer.
_LOOKS_LIKE_INPUT = re.compile(
    r"flop|turn|river|vs|versus|villains?|range|(dead|board)cards|(n|num)?(opponents?|players)"
)
# These are amounts, so that "50%" cannot be taken for half a chip.
_AMOUNTS = re.compile(
    r"pot|bet|stacks?|.*blinds?|.*ante|straddle|amounts|rake_cap|bankrolls|win_rate"
)


class Rows(NamedTuple):
    kind: str
    labels: list[str]
    points: list[Point]
    arguments: set[str]


def _by_player(options: Mapping[str, Option]) -> str:
    """In some analyses, `hands` is a count."""
    return next((name for name in _BY_PLAYER if name in options and options[name].many), "")


def _meanings(header: Sequence[str], kind: str | None) -> dict[int, str]:
    """By place, the argument that a column gives, or "player1" and so on."""
    if not (name := kind or _spot_kind(header)):
        return {}
    options = options_of(name)
    known = {bare_heading(each): each for each in options if kind or each not in _NOT_OF_A_SPOT}
    known |= {"players": "players"} if "opponents" in options else {}
    found = {}
    for place, heading in enumerate(map(bare_heading, header)):
        if (player := _PLAYER.fullmatch(heading)) and _by_player(options):
            found[place] = f"player{int(player[1])}"
        elif heading in known:
            found[place] = known[heading]
    return found


def _is_a_note(table: Table, place: int, name: str, kind: str) -> bool:
    """Beside hold'em hands, a column `game` may well hold "Friday" or a number."""
    cells = (_at(cells, place).lower() for _, cells in table.rows)
    return name == "game" and kind.startswith("equity") and not any("omaha" in c for c in cells)


def _spot_kind(header: Sequence[str]) -> str | None:
    headings = [bare_heading(heading) for heading in header]
    if any(map(_PLAYER.fullmatch, headings)):
        return "equity"
    return "discard_values" if "hand" in headings else None


def read_rows(
    source: "Path | pd.DataFrame",
    kind: str | None,
    encoding: str | None = None,
    shared: Mapping[str, Any] | None = None,
) -> Rows:
    """With a `kind`, any of its arguments may be a column. Without one, it is a table of spots.

    `shared` has the arguments that the study gives or sweeps for all the rows.
    """
    shared = shared or {}
    wanted = f"a column named for an argument of {kind}" if kind else _SPOT_HEADER
    if isinstance(source, Path):
        table = read_table(source, lambda cells: len(_meanings(cells, kind)), wanted, encoding)
        path, places, stored = source, [f"line {line}" for line, _ in table.rows], None
    else:
        table, stored = frame_table(source)
        path, places = FRAME_NAME, [f"row {quoted(label)}" for label in source.index.tolist()]
        if not _meanings(table.header, kind):
            raise InputError(f"The DataFrame needs {wanted}.")
    # A study may give the table's size for all rows, but a table alone is heads-up unless it says.
    is_sized = kind or "opponents" in shared
    heads_up = not is_sized and _spot_kind(table.header) == "discard_values"
    given, kind = _meanings(table.header, kind), kind or _spot_kind(table.header) or ""
    given = {p: name for p, name in given.items() if not _is_a_note(table, p, name, kind)}
    options = dict(options_of(kind))
    labels = _labels(path, table, given, options.keys() - {"game"})
    counts_players = "players" in given.values() and "players" not in options
    options |= {"players": options["opponents"]} if counts_players else {}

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
            if heads_up or (counts_players and "players" in arguments):
                arguments["opponents"] = opponents_in_row(arguments)
                arguments.pop("players", None)
            calls.append((arguments, None))
        except InputError as error:
            calls.append(({}, str(error)))

    shown: list[list[Any]] = []
    for place, cells in columns.items():
        if place in given and given[place] in shared:
            # A blank cell shows the study's value, which its row was run with.
            cells[:] = [cell or text_of(shared[given[place]]) for cell in cells]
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
    targets = {target for *_, target in inputs}
    targets |= {"opponents"} if counts_players or heads_up else set()
    return Rows(kind, list(labels.values()), points, targets)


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
        hint = suggestion(bare_heading(heading), {*known} - {*given.values(), "hands"}, 0.8)
        if bare_heading(heading) in known:
            hint = " To use it, name the table and its kind in a study file."
        if place not in given and (hint or _LOOKS_LIKE_INPUT.fullmatch(bare_heading(heading))):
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
            if "%" in cell and not option.typed and _AMOUNTS.fullmatch(argument):
                raise InputError(f"{quoted(cell)} is a share, and an amount is needed.")
            if re.search("[$€£]", cell) and re.search("in (big blinds|bb/100)", option.help):
                raise InputError(f"{quoted(cell)} is money, and big blinds are needed.")
            return number_in_cell(cell, decimal_commas, option.many)
        if option.ranges or argument in ("hand", "ranges"):
            return str(range_in_cell(cell, table.decimal_commas))
        return str(text_in_cell(cell))
    except InputError as error:
        raise InputError(f"In {column}, {error}") from None
