import numpy as np
from numpy.typing import NDArray

from oddslib._ext.dealer import Dealer

BUILDS: tuple[str, ...]

def keys(cards: NDArray[np.uint8], build: str) -> NDArray[np.uint32]: ...
def sample_showdowns(
    dealer: Dealer, seed: int, trials: int, build: str, by: str
) -> NDArray[np.int64]: ...
