"""Seating the people at a table of either game, from a count, a list or a sheet."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from oddslib.drinking.friends import is_sheet, read_friends
from oddslib.drinking.people import Person
from oddslib.drinking.tolerances import USUAL, USUAL_LIMIT, one_or_several
from oddslib.errors import InputError, is_list, listed, one_each, quoted, whole_number, within
from oddslib.options import read_record
from oddslib.strategies.registry import numbered

DEFAULT_PLAYERS = 4
Player = TypeVar("Player", bound=Person)
# These are the table's for whoever has none of their own, so they may go with a list of players.
_SUPPLIED = ("beers", "abv", "can_oz", "can_ml")


def seat_people(
    kind: type[Player], players: Any, given: Mapping[str, Any], most: int
) -> list[Player]:
    """Those of the `given` keywords that are fields of `kind` are the people's traits."""
    fields = {field.name for field in dataclasses.fields(kind)}
    traits = {k: v for k, v in given.items() if k in fields - {"tolerance"} and v is not None}
    if not _is(tolerance := given["tolerance"], USUAL):
        traits["tolerance"] = None if _is(tolerance, "none") else one_or_several(tolerance)
    rows = read_friends(players) if is_sheet(players) else None
    if players is None:
        players = next((len(value) for value in traits.values() if is_list(value)), DEFAULT_PLAYERS)
    count = len(rows) if rows is not None else len(players) if is_list(players) else players
    seats = whole_number("The number of players", count, 2, most)
    columns = {
        name: one_each(name, own, seats) for name, own in traits.items() if name not in _SUPPLIED
    }
    chosen = [{name: own[seat] for name, own in columns.items()} for seat in range(seats)]
    if rows is not None:
        # A keyword replaces the sheet's column, and either of beers and stack replaces both.
        kept = fields - ({"beers", "stack"} if traits.keys() & {"beers", "stack"} else set())
        friends = []
        for (place, cells), own in zip(rows, chosen, strict=True):
            with within(f"In {place}"):
                friends.append(kind(**{k: v for k, v in cells.items() if k in kept} | own))
        return friends
    if not is_list(players):
        return [kind(**own) for own in chosen]
    for name in (name for name in columns if traits[name] is not None):
        raise InputError(f"With a list of players, set {name} on each {kind.__name__}.")
    people = [read_record(kind, player, "a player") for player in players]
    if not columns:
        return people
    # All that is left is tolerance=None, which lifts the usual limit but nobody's own.
    return [
        dataclasses.replace(each, tolerance=None) if _is(each.tolerance, USUAL_LIMIT) else each
        for each in people
    ]


def _is(tolerance: Any, text: str) -> bool:
    return isinstance(tolerance, str) and tolerance.lower() == text


def read_seat(argument: str, given: object, names: Sequence[str]) -> int:
    if not isinstance(given, str):
        return whole_number(argument, given, 0, len(names) - 1)
    if given not in names:
        raise InputError(
            f"{argument} must be a number from 0 to {len(names) - 1} or the name "
            f"{listed(map(quoted, names))}, not {quoted(given)}.",
            argument=argument,
        )
    return names.index(given)


def player_names(people: Sequence[Person]) -> list[str]:
    return numbered([person.name or f"player {seat}" for seat, person in enumerate(people, 1)])
