"""A table of people, from a count or a list, and traits given once or seat by seat."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

from oddslib.errors import InputError, is_list, one_each, whole_number
from oddslib.options import Option, read_record
from oddslib.strategies.registry import numbered

Person = TypeVar("Person")
DEFAULT_PLAYERS = 4


def per_seat(help: str, kind: type[Any] = float, choices: Collection[str] = ()) -> Option:
    return Option(
        f"{help} One value, or one per seat.", kind, many=True, or_one=True, choices=choices
    )


def seat_people(
    kind: type[Person], players: Any, traits: Mapping[str, Any], most: int
) -> list[Person]:
    traits = {name: value for name, value in traits.items() if value is not None}
    if players is None:
        players = next((len(value) for value in traits.values() if is_list(value)), DEFAULT_PLAYERS)
    seats = whole_number(
        "The number of players", len(players) if is_list(players) else players, 2, most
    )
    if is_list(players):
        for name in traits:
            raise InputError(f"With a list of players, set {name} on each {kind.__name__}.")
        return [read_record(kind, player, "a player") for player in players]
    columns = {name: one_each(name, value, seats) for name, value in traits.items()}
    return [kind(**{name: own[seat] for name, own in columns.items()}) for seat in range(seats)]


def player_names(people: Sequence[Any]) -> list[str]:
    return numbered([person.name or f"player {seat}" for seat, person in enumerate(people, 1)])
