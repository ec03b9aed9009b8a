from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import Policy

def pairs_held(
    policy: Policy, flops: Iterable[tuple[Sequence[int], int]]
) -> NDArray[np.float32]: ...
def pair_shares(
    held: NDArray[np.float64], opponents: int, boards: Iterable[tuple[Sequence[int], int]]
) -> NDArray[np.float32]: ...
def keep_totals(
    policy: Policy, flops: Iterable[tuple[Sequence[int], int]]
) -> NDArray[np.float64]: ...
