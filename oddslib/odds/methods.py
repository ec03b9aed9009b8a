"""The choice between enumerating and sampling."""

from dataclasses import dataclass
from typing import Annotated, Self

from oddslib.declaration import Option
from oddslib.errors import InputError, choice
from oddslib.montecarlo.options import Stop
from oddslib.odds.exact import CHEAP_SECONDS

METHODS = ("auto", "exact", "sample")

Method = Annotated[
    str, Option("'auto' is exact when that is cheap, and otherwise samples.", choices=METHODS)
]
Trials = Annotated[int | None, Option("How many deals to sample. A count means 'sample'.", float)]
Precision = Annotated[
    float | None, Option("Sample until every standard error is this small, as a share.", float)
]

# About what one sampled deal costs, in the seconds of `exact.estimate_size`.
_TRIAL_SECONDS = 1e-8


@dataclass(frozen=True)
class Request:
    method: str
    stop: Stop

    @classmethod
    def checked(
        cls, method: str, trials: int | None, precision: float | None, default: int
    ) -> Self:
        method = choice("method", method, METHODS)
        stop = Stop.checked("trials", trials, precision, default)
        if trials is not None and method == "exact":
            raise InputError("An exact answer has no trials. Leave out trials, or the method.")
        return cls(method if trials is None else "sample", stop)

    def is_exact(self, exact_seconds: float) -> bool:
        if self.method != "auto":
            return self.method == "exact"
        precision = self.stop.precision
        trials = 0.25 / min(max(precision, 1e-9), 1) ** 2 if precision else 0
        return exact_seconds <= max(CHEAP_SECONDS, min(trials * _TRIAL_SECONDS, 60))
