from collections.abc import Callable
from typing import Self, final

from oddslib._ext.engine.strategy import Discarder, Strategy

@final
class SeatView:
    seat: int
    street: str
    cards: tuple[str, ...]
    board: tuple[str, ...]
    discarded: tuple[str, ...]
    face_up: tuple[str, ...]
    pot: int
    big_blind: int
    to_call: int | None
    min_raise_to: int | None
    max_raise_to: int | None
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    folded: tuple[bool, ...]
    opponents: int
    actions: tuple[tuple[str, int, str, int], ...]
    def random(self) -> float: ...

class PythonStrategy(Strategy):
    def __new__(cls, decide: Callable[[SeatView], int]) -> Self: ...

class PythonDiscarder(Discarder):
    def __new__(cls, decide: Callable[[SeatView], int]) -> Self: ...
