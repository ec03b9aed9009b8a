import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.dealer import Dealer
from oddslib._ext.shrinkage.discards import Holding, Plan

def sample_discards(
    holding: Holding, plan: Plan | None, dealer: Dealer, opponents: int, seed: int, trials: int
) -> NDArray[np.float64]: ...
def sample_scores(
    holding: Holding, dealer: Dealer, opponents: int, seed: int, trials: int
) -> NDArray[np.float64]: ...
