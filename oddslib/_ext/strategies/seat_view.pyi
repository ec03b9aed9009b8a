from collections.abc import Callable
from typing import Any, final

MAX_QUICK_TRIALS: int
judges: Callable[..., Any]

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
    game: str
    limit: str
    must_discard: bool
    hand_strength: float
    made_hand: str | None
    draws: tuple[str, ...]
    def equity(self, opponents: int | None = None, trials: int = 400) -> float: ...
    def random(self) -> float: ...
