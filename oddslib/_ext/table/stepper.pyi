from collections.abc import Collection, Sequence
from typing import Any, Self, final

from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib._ext.strategies.seat_view import SeatView

@final
class Stepper:
    over: bool
    to_act: int | None
    to_discard: int | None
    won: list[int]
    setup: Any
    action_codes: list[int]
    def __new__(
        cls,
        setup: tuple[Any, ...],
        stacks: Sequence[int],
        holes: Sequence[Sequence[int]],
        board: Sequence[int],
        seed: int = 0,
        conceded: Collection[int] = (),
    ) -> Self: ...
    def __setstate__(self, state: tuple[Any, ...]) -> None: ...
    def held(self, seat: int) -> list[int]: ...
    def discards(self, seat: int) -> list[int]: ...
    def view(self, seat: int) -> SeatView: ...
    def act(self, action: int) -> None: ...
    def discard(self, index: int) -> None: ...
    def step(self, players: Sequence[tuple[Strategy, Discarder]], to_end: bool = False) -> None: ...
    def showdown(self) -> list[tuple[int, bool]]: ...
