from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy

def known_shares(
    policy: Policy,
    hands: Sequence[Iterable[int]],
    board: Iterable[int],
    dead: Iterable[int],
    part: int,
    parts: int,
) -> NDArray[np.float64]: ...
