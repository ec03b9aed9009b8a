"""A sheet of friends: a row for each person, and a column for each trait."""

import dataclasses
import os
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from oddslib.drinking.options import BarTable, ShrinkTable
from oddslib.drinking.people import Drinker, Shrinker
from oddslib.drinking.tolerances import typed_tolerances
from oddslib.engine.games import GAMES
from oddslib.errors import InputError, is_list, quoted, read_path, suggestion, whole_number, within
from oddslib.options import from_text, option_of, plain
from oddslib.spreadsheets.cells import Number, number_in_cell, shows_decimal_commas, text_in_cell
from oddslib.spreadsheets.frames import frame_table, is_frame
from oddslib.spreadsheets.tables import Table, read_table

if TYPE_CHECKING:
    import pandas as pd

_Friends: TypeAlias = list[tuple[str, dict[str, Any]]]

# The traits of both games, so that one sheet serves them both, and how each is read from text.
_COLUMNS = {
    trait.name: option_of(keywords.__annotations__[trait.name]).kind
    for person, keywords in [(Drinker, BarTable), (Shrinker, ShrinkTable)]
    for trait in dataclasses.fields(person)
}
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
_WANTED = "a column named name, beers, tolerance or another trait"


def is_sheet(players: object) -> bool:
    return isinstance(players, str | os.PathLike | Mapping) or is_frame(players)


def _key(heading: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", heading.lower()))


def _traits_in(header: Sequence[str]) -> dict[int, str]:
    """By place, the trait that a column gives."""
    return {place: _key(each) for place, each in enumerate(header) if _key(each) in _COLUMNS}


def columns_of_friends(
    source: Any, arguments: Collection[str], encoding: str | None
) -> dict[str, Any] | None:
    """A file or a DataFrame as plain data, if it has names and no `arguments` but traits."""
    if is_frame(source):
        header = [*map(str, source.index.names), *map(str, source.columns)]
    else:
        try:
            # The header of a table of spots must outrank a later cell that reads as a trait.
            known = {*_COLUMNS, *arguments}
            with warnings.catch_warnings(action="ignore"):
                table = read_table(
                    source, lambda cells: len(known & {*map(_key, cells)}), _WANTED, encoding
                )
        except InputError:
            return None
        header = table.header
    keys = set(map(_key, header))
    others = {key.replace("_", "") for key in keys - _COLUMNS.keys()}
    if "name" not in keys or others & {name.replace("_", "") for name in arguments}:
        return None
    if is_frame(source):
        whole_number("The number of players", len(source), 2, GAMES["holdem"].most_seats)
        return dict(plain(source))
    rows = [own for _, own in _friends_of(source.name, table)]
    return {name: [own.get(name) for own in rows] for name in _traits_in(header).values()}


def read_friends(sheet: Any) -> _Friends:
    """For each person, where their row is and the traits in its cells that are not empty."""
    if isinstance(sheet, str | os.PathLike):
        path = read_path(sheet, "players")
        return _friends_of(path.name, read_table(path, lambda row: len(_traits_in(row)), _WANTED))
    frame = sheet if is_frame(sheet) else _frame_of(sheet)
    return _friends_of("the sheet", frame_table(frame)[0], frame.index.tolist())


def _friends_of(source: str, table: Table, index: Sequence[Any] = ()) -> _Friends:
    """A DataFrame has an `index`. Its numbers are Python's, and keep their unit."""
    traits = _checked_traits(source, table)
    commas = table.decimal_commas or any(shows_decimal_commas(cells) for _, cells in table.rows)
    friends = []
    for line, cells in table.rows:
        where = f"{source}, row {quoted(index[line])}" if index else f"{source}, line {line}"
        if any(extra := cells[len(table.header) :]):
            raise InputError(f"In {where}, {quoted(''.join(extra))} is beyond the last column.")
        if not re.search(r"\w", "".join(cells)) or _TOTAL.fullmatch(next(filter(None, cells))):
            continue
        own = {}
        for name, cell in ((traits[at], c) for at, c in enumerate(cells) if c and at in traits):
            with within(f"In {where}, {name}", name):
                own[name] = _value(name, cell, commas, typed=not index)
        if "stack" in own:
            # In the middle of a game, what was brought no longer matters.
            own.pop("beers", None)
        friends.append((where, own))
    return friends


def _frame_of(columns: Mapping[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    if not all(map(is_list, columns.values())) or len(set(map(len, columns.values()))) != 1:
        raise InputError(
            f"Give players a list of the same length for each trait, not {quoted(columns)}.",
            argument="players",
        )
    return pd.DataFrame(columns, dtype=object)


def _checked_traits(source: str, table: Table) -> dict[int, str]:
    """A column that is passed over must not leave someone with a limit that is not theirs."""
    traits = _traits_in(table.header)
    if not traits:
        raise InputError(f"There is no header in {source}. It needs {_WANTED}.")
    for place, heading in enumerate(table.header):
        if place in traits and list(traits.values()).count(traits[place]) > 1:
            raise InputError(f"There are two columns for {traits[place]} in {source}. Keep one.")
        if place in traits or not heading:
            continue
        key, missing = _key(heading), _COLUMNS.keys() - traits.values()
        meant = "tolerance" if key == "limit" else key.partition("_")[0]
        if hint := suggestion(key, missing, 0.8) or suggestion(meant, missing, 1):
            raise InputError(f"Could not read the column {quoted(heading)} of {source}.{hint}")
        warnings.warn(f"The column {quoted(heading)} of {source} is not used.", stacklevel=1)
    return traits


def _value(name: str, cell: str, decimal_commas: bool, typed: bool) -> Any:
    kind = _COLUMNS[name]
    if name == "tolerance" and (typed or not isinstance(cell, Number)):
        # The cell is one person's, so a comma in it can only be part of a number.
        text = re.sub(r"(?<=\d),(?=\d\d?\b)", ".", text_in_cell(cell))
        if is_list(tolerance := typed_tolerances(text)):
            raise InputError(f"{quoted(cell)} is not one tolerance, such as '3 cans'.")
        return tolerance
    text = number_in_cell(cell, decimal_commas) if kind is float else text_in_cell(cell)
    return from_text(kind, str(text))
