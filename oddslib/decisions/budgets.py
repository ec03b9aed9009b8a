"""When to stop sampling a decision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from oddslib.decisions.people import is_person
from oddslib.montecarlo.options import Stop
from oddslib.strategies.pace import is_slow
from oddslib.strategies.seating import Entry, runs_python

# In decisions asked of the players. Compiled ones make this many in about a second.
_MOST_WORK, _MOST_PYTHON_WORK = 3_000_000, 2_000_000
# The model of people is slower, and is asked again for each doubt and each way to adapt.
_MOST_PEOPLE_WORK = 500_000
# With a seat that solves as it plays, a deal takes seconds.
_SLOW_TRIALS = 50


@dataclass(frozen=True)
class Budget:
    """The caller's count or precision, or else a default precision with a limit on the work."""

    stop: Stop
    most_work: float = math.inf

    @classmethod
    def checked(
        cls, trials: int | None, precision: float | None, default: float, entries: Sequence[Entry]
    ) -> Self:
        if trials is None and precision is None:
            if is_slow(entries):
                return cls(Stop("trials", _SLOW_TRIALS, None))
            work = _MOST_PEOPLE_WORK if any(map(is_person, entries)) else _MOST_WORK
            work = _MOST_PYTHON_WORK if runs_python(entries) else work
            return cls(Stop("trials", None, default), work)
        return cls(Stop.checked("trials", trials, precision, 0))

    def in_blocks(self, size: int) -> Stop:
        count = self.stop.count and -(-self.stop.count // size)
        return Stop("trials" if size == 1 else "blocks of deals", count, self.stop.precision)

    def capped(self, stderr: float, work: float) -> float:
        """An error to stop by, which reaches the precision when the work runs out if not before."""
        left = self.most_work / max(work, 1)
        if math.isnan(stderr):
            # No deal has fitted the play yet.
            stderr = 2 * (self.stop.precision or 0)
        return min(stderr, (self.stop.precision or math.inf) * math.sqrt(left))
