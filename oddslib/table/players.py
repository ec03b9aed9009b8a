"""Strategies as the engine seats them."""

import copy
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias

from oddslib._ext import bots
from oddslib._ext import strategy as native
from oddslib._ext.adapter import PythonDiscarder, PythonStrategy, SeatView
from oddslib._ext.assessment import Assessor
from oddslib.cards.starting_order import percentiles
from oddslib.declaration import Option
from oddslib.errors import InputError, choice, is_list, quoted
from oddslib.table.actions import action_code, discard_index, situation
from oddslib.table.strategies import (
    DEFAULT_DISCARDS,
    DISCARDS,
    PARAMETERS,
    PRESETS,
    Bot,
    Strategy,
    StrategyLike,
    label,
    read_strategy,
)

Player: TypeAlias = tuple[native.Strategy, native.Discarder]
Entry: TypeAlias = Bot | Strategy

Strategies = Annotated[
    Sequence[StrategyLike],
    Option(
        "One a seat: caller, random, tight, loose or maniac, with any changes as in "
        "tight,bluffing=0.3, or your own as module:Class.",
        many=True,
    ),
]


def read_entries(strategies: Any) -> list[Entry]:
    if not is_list(strategies):
        raise InputError(
            f"Give the strategies as a list, such as ['tight', 'loose'], not {quoted(strategies)}."
        )
    return [read_strategy(strategy) for strategy in strategies]


def runs_python(entries: Sequence[Entry]) -> bool:
    return any(isinstance(entry, Strategy) for entry in entries)


def seat_players(entries: Sequence[Entry], game: str, copies: int = 1) -> list[list[Player]]:
    """Fresh players for one thread: `copies` lists with one for each entry."""
    assessor = Assessor(percentiles())
    return [[_player(entry, assessor, game) for entry in entries] for _ in range(copies)]


def _player(entry: Entry, assessor: Assessor, game: str) -> Player:
    way = choice("discards", entry.discards or DEFAULT_DISCARDS, DISCARDS)
    discarder = built_in_discarder(way if game == "shrinkage" else "random")
    if isinstance(entry, Bot):
        if entry.style not in PRESETS:
            return (
                native.RandomStrategy if entry.style == "random" else native.Strategy
            )(), discarder
        own = [getattr(entry, name) for name in PARAMETERS]
        looseness, aggression, bluffing, bet_size = (
            preset if value is None else value
            for value, preset in zip(own, PRESETS[entry.style], strict=True)
        )
        return bots.Bot(looseness, aggression, bluffing, bet_size, assessor), discarder
    try:
        twin = copy.deepcopy(entry)
    except Exception as error:
        raise InputError(f"The strategy {label(entry)!r} cannot be copied: {error}.") from error
    if discard := getattr(twin, "discard", None):
        discarder = PythonDiscarder(guarded(label(entry), discard, discard_index))
    return PythonStrategy(guarded(label(entry), twin.act, action_code)), discarder


def built_in_discarder(way: str) -> native.Discarder:
    return native.GreedyDiscarder() if way == "greedy" else native.Discarder()


def guarded(
    name: str, decide: Callable[[SeatView], Any], read: Callable[[SeatView, Any], int]
) -> Callable[[SeatView], int]:
    """Put a fault in a user's decision down to that strategy and that hand."""

    def checked(view: SeatView) -> int:
        try:
            decision = decide(view)
        except Exception as error:
            raise InputError(
                f"The strategy {name!r} raised {type(error).__name__}: {error}. "
                f"It was {situation(view)}."
            ) from error
        try:
            return read(view, decision)
        except InputError as error:
            raise InputError(
                f"The strategy {name!r} acted illegally. {error} It was {situation(view)}."
            ) from None

    return checked
