from collections.abc import Sequence
from typing import Any, Self, final

from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib._ext.strategies.seat_view import SeatView

@final
class Replay:
    work: int
    view: SeatView
    def __new__(
        cls,
        setup: tuple[Any, ...],
        stacks: Sequence[int],
        seat: int,
        cards: Sequence[int],
        discards: Sequence[Sequence[int]],
        board: Sequence[int],
        actions: Sequence[int],
        players: Sequence[tuple[Strategy, Discarder]],
    ) -> Self: ...
    def read_as(
        self, seat: int, readings: Sequence[tuple[int | None, int, float]], doubt: float = 0.0
    ) -> None: ...
    def own_chances(self) -> dict[int, float]: ...
