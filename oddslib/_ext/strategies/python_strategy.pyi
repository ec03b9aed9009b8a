from collections.abc import Callable, Iterable
from typing import Self

from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib._ext.strategies.seat_view import SeatView

MAX_CHOICES: int

class PythonStrategy(Strategy):
    def __new__(
        cls,
        decide: Callable[[SeatView], int],
        weigh: Callable[[SeatView], Iterable[tuple[int, int, float]]] | None = None,
        classify: Callable[[SeatView], int] | None = None,
    ) -> Self: ...

class PythonDiscarder(Discarder):
    def __new__(cls, decide: Callable[[SeatView], int]) -> Self: ...

def ask_action(strategy: Strategy, view: SeatView) -> int: ...
def ask_mix(strategy: Strategy, view: SeatView) -> list[tuple[int, int, float]]: ...
def ask_discard(discarder: Discarder, view: SeatView) -> int: ...
