from collections.abc import Callable, Sequence
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder, Strategy
from oddslib._ext.strategies.seat_view import SeatView

_Hands: TypeAlias = NDArray[np.uint8]
_Chances: TypeAlias = NDArray[np.float64]

def moments_of(
    seen: SeatView, seat: int, face_up: Sequence[Sequence[int]] = ()
) -> list[tuple[SeatView, int | None]]: ...
def without_chance(seen: SeatView) -> SeatView: ...
def ask_range(
    strategy: Strategy, seen: SeatView, hands: _Hands
) -> tuple[list[tuple[int, int]], _Chances]: ...
def throw_cards(discarder: Discarder, seen: SeatView, hands: _Hands) -> None: ...
def unbeatable(seen: SeatView, hands: _Hands) -> NDArray[np.bool_]: ...

class RangeStrategy(Strategy):
    def __new__(
        cls,
        weigh: Callable[[SeatView, _Hands], tuple[Sequence[int], _Chances] | None],
        otherwise: Strategy,
    ) -> Self: ...
