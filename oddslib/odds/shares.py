"""Equity, wins and ties from either kind of tally, and their columns in a result."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddslib.montecarlo.chunks import Tally
from oddslib.montecarlo.intervals import Estimate, Floats, chance_estimate, share_estimate
from oddslib.odds import exact
from oddslib.odds.sampling import share_sums


@dataclass(frozen=True)
class Shares:
    equity: Estimate
    win: Estimate
    tie: Estimate
    trials: NDArray[np.int64]
    method: str

    @classmethod
    def of_exact(cls, rows: Tally) -> Self:
        means = rows.T / rows[:, exact.WEIGHT]
        means[exact.SHARE] /= exact.WHOLE_POT
        # Corrections are subtracted, so rounding can step just past either end.
        shares = means[exact.SHARE : exact.TIE + 1].clip(0, 1)
        return cls.of_means(shares, rows[:, exact.SHOWDOWNS].astype(np.int64))

    @classmethod
    def of_means(cls, shares: Floats, trials: NDArray[np.int64]) -> Self:
        """From rows of exact equities, wins and ties."""
        low, high, none = shares.copy(), shares.copy(), np.zeros(shares.shape)
        equity, win, tie = (Estimate(shares[i], none[i], low[i], high[i]) for i in range(3))
        return cls(equity, win, tie, trials, "exact")

    @classmethod
    def of_sample(
        cls, pots: Tally, trials: Floats | None = None, inflation: Floats | None = None
    ) -> Self:
        """Empty rows give NaN.

        `trials` are the real counts, where `pots` holds effective ones. `inflation` multiplies the
        variances of equity, wins and ties.
        """
        counts = pots.sum(axis=1)
        some = np.where(counts > 0, counts, np.nan)
        share, win, tie = np.ones((3, 1)) if inflation is None else inflation
        return cls(
            share_estimate(*share_sums(pots), some, share),
            chance_estimate(pots[:, 1], some, win),
            chance_estimate(pots[:, 2:].sum(axis=1), some, tie),
            (counts if trials is None else trials).astype(np.int64),
            "sample",
        )

    def columns(self) -> dict[str, Any]:
        return {
            "equity": self.equity.value,
            "win": self.win.value,
            "tie": self.tie.value,
            **self.equity.error_columns(),
            "trials": self.trials,
            "method": self.method,
            "win_stderr": self.win.stderr,
            "tie_stderr": self.tie.stderr,
        }
