import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddslib._ext.tournaments.push_fold_tree import Tree

def sample_gains(
    tree: Tree, strategy: ArrayLike, tasks: ArrayLike, seed: int
) -> NDArray[np.float64]: ...
def sample_payoffs(
    tree: Tree, strategy: ArrayLike, deals: int, seed: int
) -> NDArray[np.float64]: ...
