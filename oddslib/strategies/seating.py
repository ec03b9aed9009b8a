"""Strategies as the engine seats them."""

import copy
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias, TypeVar

from oddslib._ext.engine import strategy as native
from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.python_strategy import PythonDiscarder, PythonStrategy
from oddslib._ext.strategies.seat_view import SeatView
from oddslib.engine.actions import action_code, discard_index, mix_codes, situation
from oddslib.errors import InputError, choice, is_list, quoted
from oddslib.options import Option
from oddslib.strategies.bots import Bot
from oddslib.strategies.buckets import new_assessor
from oddslib.strategies.custom import Strategy, gives_probabilities
from oddslib.strategies.registry import StrategyLike, label, read_strategy
from oddslib.strategies.styles import DEFAULT_DISCARDS, DISCARDS, built_in_discarder

Player: TypeAlias = tuple[native.Strategy, native.Discarder]
Entry: TypeAlias = Bot | Strategy
Decision = TypeVar("Decision")

STRATEGY_FORMS = (
    "expert, solver, typical, tight, loose, maniac, caller or random, with any changes as in "
    "tight,bluffing=0.3; a strategy file; or your own class as module:Class"
)
Strategies = Annotated[
    Sequence[StrategyLike], Option(f"One for each seat: {STRATEGY_FORMS}.", many=True)
]


def read_entries(strategies: Any) -> list[Entry]:
    if not is_list(strategies):
        raise InputError(
            f"Give the strategies as a list, such as ['tight', 'loose'], not {quoted(strategies)}."
        )
    return [read_strategy(strategy) for strategy in strategies]


def check_entries(entries: Sequence[Entry], game: str, limit: str) -> None:
    """Refuse a strategy that was trained for other rules."""
    for entry in entries:
        if isinstance(entry, Bot):
            entry._check_rules(game, limit)


def runs_python(entries: Sequence[Entry]) -> bool:
    return any(isinstance(entry, Strategy) for entry in entries)


def seat_players(entries: Sequence[Entry], game: str, copies: int = 1) -> list[list[Player]]:
    """Fresh players for one thread: `copies` lists with one for each entry."""
    ways = [choice("discards", entry.discards or DEFAULT_DISCARDS, DISCARDS) for entry in entries]
    assessor = new_assessor(game)
    made = {way: built_in_discarder(way, len(entries), game) for way in set(ways)}
    return [
        [
            _player(entry, game, assessor, made[way])
            for entry, way in zip(entries, ways, strict=True)
        ]
        for _ in range(copies)
    ]


def _player(entry: Entry, game: str, assessor: Assessor, discarder: native.Discarder) -> Player:
    if isinstance(entry, Bot):
        return entry._compiled(game, assessor), discarder
    twin, name = twin_of(entry), label(entry)
    if discard := getattr(twin, "discard", None):
        discarder = own_discarder(name, discard)
    act = guarded(name, twin.act, action_code)
    if not gives_probabilities(twin):
        return PythonStrategy(act), discarder
    key = getattr(twin, "cards_key", None)
    numbers: dict[Any, int] = {}
    number = key and guarded(
        name, lambda view: numbers.setdefault(key(view), len(numbers)), lambda view, found: found
    )
    return PythonStrategy(act, guarded(name, twin.probabilities, mix_codes), number), discarder


def twin_of(strategy: Strategy) -> Strategy:
    try:
        return copy.deepcopy(strategy)
    except Exception as error:
        raise InputError(f"The strategy {label(strategy)!r} cannot be copied: {error}.") from error


def own_discarder(name: str, discard: Callable[[SeatView], Any]) -> native.Discarder:
    return PythonDiscarder(guarded(name, discard, discard_index))


def guarded(
    name: str, decide: Callable[[SeatView], Any], read: Callable[[SeatView, Any], Decision]
) -> Callable[[SeatView], Decision]:
    """Put a fault in a user's decision down to that strategy and that hand."""

    def checked(view: SeatView) -> Decision:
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
