from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy

def sample_pots(
    policy: Policy,
    hands: Sequence[Iterable[int]],
    skilled: int,
    random: int,
    board: Iterable[int],
    dead: Iterable[int],
    seed: int,
    trials: int,
) -> NDArray[np.int64]: ...
