from typing import final

import numpy as np
from numpy.typing import NDArray

OPTION_COUNT: int
LEVEL_SHIFT: int
LEVEL_MASKS: list[list[int]]

@final
class SituationIndex:
    def items(self) -> NDArray[np.int64]: ...
