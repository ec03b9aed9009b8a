"""Strategies as the engine seats them."""

import copy
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias

from oddslib._ext.engine import strategy as native
from oddslib._ext.strategies import presets
from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.python_strategy import PythonDiscarder, PythonStrategy, SeatView
from oddslib._ext.strategies.skilled import SkilledAssessor, SkilledDiscarder
from oddslib.cards.starting_order import percentiles
from oddslib.engine.actions import action_code, discard_index, situation
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules
from oddslib.errors import InputError, choice, is_list, quoted
from oddslib.options import Option
from oddslib.shrinkage.policies import policy_for
from oddslib.strategies.registry import (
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
    ways = [choice("discards", entry.discards or DEFAULT_DISCARDS, DISCARDS) for entry in entries]
    if GAMES[game].has_discards:
        assessor: Assessor = SkilledAssessor(percentiles(), policy_for(2))
        made = {way: built_in_discarder(way, len(entries)) for way in set(ways)}
    else:
        assessor, made = Assessor(percentiles()), dict.fromkeys(ways, native.Discarder())
    return [
        [_player(entry, assessor, made[way]) for entry, way in zip(entries, ways, strict=True)]
        for _ in range(copies)
    ]


def _player(entry: Entry, assessor: Assessor, discarder: native.Discarder) -> Player:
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
        return presets.Bot(looseness, aggression, bluffing, bet_size, assessor), discarder
    twin = twin_of(entry)
    if discard := getattr(twin, "discard", None):
        discarder = own_discarder(label(entry), discard)
    return PythonStrategy(guarded(label(entry), twin.act, action_code)), discarder


def twin_of(strategy: Strategy) -> Strategy:
    try:
        return copy.deepcopy(strategy)
    except Exception as error:
        raise InputError(f"The strategy {label(strategy)!r} cannot be copied: {error}.") from error


def built_in_discarder(way: str, seats: int) -> native.Discarder:
    if way == "skilled":
        return SkilledDiscarder([policy_for(players) for players in range(2, seats + 1)])
    return native.GreedyDiscarder() if way == "greedy" else native.Discarder()


def own_discarder(name: str, discard: Callable[[SeatView], Any]) -> native.Discarder:
    return PythonDiscarder(guarded(name, discard, discard_index))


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


def check_entries(entries: Sequence[Entry], rules: Rules) -> None:
    """Refuse a strategy that cannot play by these rules."""
