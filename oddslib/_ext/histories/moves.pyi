from collections.abc import Callable
from typing import Any

COUNTS: tuple[str, ...]

class Moves:
    def line(
        self, positions: tuple[str, ...], board: str, amount_text: Callable[[int], str]
    ) -> str: ...

def seat_counts(hands: list[Any]) -> Any: ...
