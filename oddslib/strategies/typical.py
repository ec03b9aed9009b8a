"""`typical`, a model of how people play, and the files of its fits. See docs/typical.md."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.strategies.assessment import Assessor
from oddslib._ext.strategies.typical import Typical
from oddslib.archives import Format
from oddslib.outputs import saving
from oddslib.strategies.buckets import new_assessor

FORMAT = Format("fit", 1, most_bytes=10**6)
FIT_SUFFIX = ".fit"
FIT_DEFAULTS = {"looseness": 0.5}
SHIPPED = Path(__file__).with_name("trained") / f"typical{FIT_SUFFIX}"


class Fit(NamedTuple):
    """The weights of the two layers, for each kind of decision."""

    first: NDArray[np.float32]
    second: NDArray[np.float32]

    def compiled(self, game: str, assessor: Assessor, **parameters: float) -> Typical:
        return Typical(self.first, self.second, assessor, **parameters)

    def save(self, path: Path, **about: Any) -> None:
        with saving(path) as draft:
            FORMAT.write(draft, about, self._asdict())


def read_fit(path: Path) -> Fit:
    with FORMAT.opened(path) as archive:
        fit = Fit(archive["first"], archive["second"])
        fit.compiled("holdem", new_assessor("holdem"))
        return fit


@cache
def shipped_fit() -> Fit:
    return read_fit(SHIPPED)
