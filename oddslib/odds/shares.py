"""Equity, wins and ties from either kind of tally, and their columns in a result."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddslib.montecarlo.chunks import Tally
from oddslib.montecarlo.intervals import Estimate, Floats, share_estimate
from oddslib.odds import exact
from oddslib.odds.sampling import worth_sums

HI_LO_COLUMNS = ("scoop", "high_equity", "low_equity")


@dataclass(frozen=True)
class Shares:
    equity: Estimate
    win: Estimate
    tie: Estimate
    trials: NDArray[np.int64]
    method: str
    # Where the pot is split, the parts of the equity that the high and the low give.
    halves: tuple[Estimate, ...] = ()

    @classmethod
    def _of_rows(cls, rows: Estimate, trials: NDArray[np.int64], method: str) -> Self:
        equity, win, tie, *halves = map(Estimate, *rows)
        return cls(equity, win, tie, trials, method, tuple(halves))

    @classmethod
    def of_exact(cls, rows: Tally) -> Self:
        means = rows.T / rows[:, exact.WEIGHT]
        means[exact.SHARE] /= exact.WHOLE_POT
        halves = means[exact.SHOWDOWNS + 1 :] / exact.WHOLE_POT
        # Corrections are subtracted, so rounding can step just past either end.
        shares = np.concatenate([means[exact.SHARE : exact.TIE + 1], halves]).clip(0, 1)
        return cls.of_means(shares, rows[:, exact.SHOWDOWNS].astype(np.int64))

    @classmethod
    def of_means(cls, shares: Floats, trials: NDArray[np.int64]) -> Self:
        """From rows of exact equities, wins and ties, and of any halves."""
        return cls._of_rows(Estimate.exact(shares), trials, "exact")

    @classmethod
    def of_sample(
        cls, pots: Tally, trials: Floats | None = None, inflation: Floats | None = None
    ) -> Self:
        """Empty rows give NaN.

        `trials` are the real counts, where `pots` holds effective ones. The rows of `inflation`
        multiply the variances.
        """
        counts, sums = pots.sum(axis=1), worth_sums(pots)
        found = share_estimate(
            sums,
            worth_sums(pots, 2),
            np.where(counts > 0, counts, np.nan),
            1 if inflation is None else inflation[: len(sums)],
        )
        return cls._of_rows(
            found, (counts if trials is None else trials).astype(np.int64), "sample"
        )

    @property
    def hi_lo(self) -> dict[str, Estimate]:
        """What a game with a split pot adds."""
        return (
            dict(zip(HI_LO_COLUMNS, (self.win, *self.halves), strict=True)) if self.halves else {}
        )

    def columns(self) -> dict[str, Any]:
        others = {"win": self.win, "tie": self.tie, **self.hi_lo}
        return {
            "equity": self.equity.value,
            **{name: estimate.value for name, estimate in others.items()},
            **self.equity.error_columns(),
            "trials": self.trials,
            "method": self.method,
            **{f"{name}_stderr": estimate.stderr for name, estimate in others.items()},
        }
