"""The people at a table of either game: from a count or a list, with traits once or by seat."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from oddslib.errors import InputError, is_list, one_each, optional_text, real_number, whole_number
from oddslib.options import read_record, set_fields
from oddslib.strategies.registry import StrategyLike, numbered, read_strategy

DEFAULT_PLAYERS = 4


@dataclass(frozen=True, kw_only=True)
class Person:
    name: str | None = None
    strategy: StrategyLike = "tight"
    bet_mistakes: float = 0

    def __post_init__(self) -> None:
        optional_text("name", self.name)
        read_strategy(self.strategy)
        set_fields(self, {"bet_mistakes": real_number("bet_mistakes", self.bet_mistakes, 0, 1)})


Player = TypeVar("Player", bound=Person)
# These are the table's for whoever has none of their own, so they may go with a list of players.
_SUPPLIED = ("beers", "abv", "can_oz", "can_ml")


def seat_people(
    kind: type[Player], players: Any, given: Mapping[str, Any], most: int
) -> list[Player]:
    """Those of the `given` keywords that are fields of `kind` are the people's traits."""
    fields = {field.name for field in dataclasses.fields(kind)}
    traits = {name: value for name, value in given.items() if name in fields and value is not None}
    if players is None:
        players = next((len(value) for value in traits.values() if is_list(value)), DEFAULT_PLAYERS)
    seats = whole_number(
        "The number of players", len(players) if is_list(players) else players, 2, most
    )
    columns = {
        name: one_each(name, own, seats) for name, own in traits.items() if name not in _SUPPLIED
    }
    if not is_list(players):
        return [kind(**{name: own[seat] for name, own in columns.items()}) for seat in range(seats)]
    for name in columns:
        raise InputError(f"With a list of players, set {name} on each {kind.__name__}.")
    return [read_record(kind, player, "a player") for player in players]


def player_names(people: Sequence[Person]) -> list[str]:
    return numbered([person.name or f"player {seat}" for seat, person in enumerate(people, 1)])
