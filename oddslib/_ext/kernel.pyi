import numpy as np
from numpy.typing import NDArray

from oddslib._ext.spot import Spot

BUILDS: tuple[str, ...]

def keys(cards: NDArray[np.uint8], build: str) -> NDArray[np.uint32]: ...
def sample_showdowns(spot: Spot, seed: int, trials: int, build: str) -> NDArray[np.int64]: ...
