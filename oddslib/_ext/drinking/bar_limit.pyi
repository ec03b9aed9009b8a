from collections.abc import Iterable, Sequence
from typing import Any, Self, final

MAX_CARRIED: int

@final
class BarLimit:
    @property
    def button(self) -> int: ...
    @property
    def carried(self) -> int: ...
    def __new__(
        cls,
        drinkers: Iterable[Sequence[Any]],
        stakes: tuple[object, ...],
        round_shot: bool,
        winner_shot: bool,
        button: int | None = None,
        carried: int = 0,
    ) -> Self: ...
    def start_by_assigning(
        self, giver: int, shots: Sequence[int], accepted: bool = False
    ) -> None: ...
    def start(self, seed: int, game: int = 0) -> None: ...
    @property
    def over(self) -> bool: ...
    def play_hand(
        self, holes: Sequence[Sequence[int]] | None = None, board: Sequence[int] | None = None
    ) -> dict[str, Any]: ...
