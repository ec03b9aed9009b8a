"""Equity, wins and ties from tallies of outcomes, and their columns in a result.

A tally has a row for each seat, and a column for each outcome of ext/odds/outcomes.pxd.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.outcomes import OUTCOME_WORTHS, POT_UNITS
from oddslib.montecarlo.chunks import Tally
from oddslib.montecarlo.intervals import Estimate, Floats, share_estimate, side_columns

# The columns that a split pot adds, each with the row of its worth.
HI_LO_ROWS = {"scoop": 1, "high_equity": 3, "low_equity": 4}


def _worths(pots: Tally) -> Floats:
    """Only a split pot has every outcome, and the worths of its two halves."""
    split = pots.shape[1] == OUTCOME_WORTHS.shape[1]
    return OUTCOME_WORTHS[:, None] if split else OUTCOME_WORTHS[:3, None, : pots.shape[1]]


def worth_sums(pots: Tally, power: int = 1) -> Floats:
    """A row of sums for each worth."""
    sums: Floats = (pots * (_worths(pots) / POT_UNITS) ** power).sum(axis=-1)
    return sums


def occurring(tally: Tally) -> NDArray[np.bool_]:
    """The rows of an exact tally that have showdowns, with weights that did not vanish."""
    found: NDArray[np.bool_] = (tally[:, -1] != 0) & (tally[:, :-1].sum(axis=1) != 0)
    return found


class Shares(NamedTuple):
    # A row each for equities, wins and ties, and then for any parts that the high and low give.
    worths: Estimate
    trials: NDArray[np.int64]
    method: str

    @classmethod
    def exact(cls, worths: Floats, trials: NDArray[Any]) -> Self:
        return cls(Estimate.exact(worths), trials.astype(np.int64), "exact")

    @classmethod
    def of_enumeration(cls, tally: Tally) -> Self:
        pots, trials = tally[:, :-1], tally[:, -1]
        worths = (pots * _worths(pots)).sum(axis=-1) / (POT_UNITS * pots.sum(axis=1))
        # Corrections are subtracted, so rounding can step just past either end.
        return cls.exact(worths.clip(0, 1), trials)

    @classmethod
    def of_sample(cls, pots: Tally, trials: NDArray[Any], inflation: Any = 1) -> Self:
        """Empty rows give NaN. `inflation` multiplies the variances."""
        counts = np.where(pots.any(axis=1), pots.sum(axis=1), np.nan)
        worths = share_estimate(worth_sums(pots), worth_sums(pots, 2), counts, inflation)
        return cls(worths, trials.astype(np.int64), "sample")

    @property
    def equity(self) -> Estimate:
        return self.worths.taken(0)

    def columns(self) -> dict[str, Any]:
        equity, win, tie, *halves = map(Estimate, *self.worths)
        others = {"win": win, "tie": tie}
        if halves:
            # These are copies, so that editing `win` in a result leaves `scoop` alone.
            copies = self.worths.taken(list(HI_LO_ROWS.values()))
            others |= zip(HI_LO_ROWS, map(Estimate, *copies), strict=True)
        between = {**equity.error_columns(), "trials": self.trials, "method": self.method}
        return {"equity": equity.value, **side_columns(others, **between)}
