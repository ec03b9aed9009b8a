from collections.abc import Iterable, Sequence
from typing import Any

from numpy.typing import NDArray

def pattern_features(
    boards: Iterable[Sequence[int]], weights: Iterable[float], by_turn: NDArray[Any] | None = None
) -> tuple[NDArray[Any], NDArray[Any]]: ...
