from typing import Any, Self, final

from numpy.typing import NDArray

from oddslib._ext.strategies.assessment import Assessor

CLUSTERS: tuple[int, int]
PATTERNS: tuple[int, int]

@final
class CardBuckets:
    def __new__(
        cls,
        assessor: Assessor,
        flop: NDArray[Any] | None = None,
        turn: NDArray[Any] | None = None,
        merged: NDArray[Any] | None = None,
    ) -> Self: ...

def bucket_counts(game: str, detail: int) -> list[int]: ...
