"""The choice between enumerating and sampling."""

import math
from dataclasses import dataclass
from typing import Annotated, Self

from oddslib.errors import InputError, choice
from oddslib.montecarlo.options import METHODS, Stop
from oddslib.odds.dealing import Dealing
from oddslib.odds.exact import ExactJob, plan_exact
from oddslib.odds.games import AnySpot
from oddslib.options import Option

Method = Annotated[
    str, Option("'auto' is exact when that is cheap, and otherwise samples.", choices=METHODS)
]
Trials = Annotated[int | None, Option("How many deals to sample. Giving it makes 'auto' sample.")]
Precision = Annotated[
    float | None, Option("Sample until every equity's standard error is this small.")
]

# In the seconds of `exact`: what is always worth an exact answer, and what one trial is worth.
# A trial takes less, but an answer with no error deserves some waiting.
_CHEAP_SECONDS = 0.25
_TRIAL_SECONDS = 5e-8
_MOST_AUTO_SECONDS = 60
# What a trial really takes, for each of its seats.
_SEAT_SECONDS = 5e-9


@dataclass(frozen=True)
class Request:
    method: str
    stop: Stop
    # About how many trials sampling would take.
    trials: float
    by_default: bool

    @classmethod
    def checked(
        cls, method: str, trials: int | None, precision: float | None, default: int, rows: int = 1
    ) -> Self:
        """`rows` is how many estimates the trials are divided among."""
        method = choice("method", method, METHODS)
        stop = Stop.checked("trials", trials, precision, default)
        if trials is not None and method == "exact":
            raise InputError("An exact answer has no trials. Leave out trials, or the method.")
        expected = stop.count or rows * 0.25 / min(max(stop.precision or 1, 1e-9), 1) ** 2
        return cls(
            method if trials is None else "sample",
            stop,
            expected,
            trials is None and precision is None,
        )

    def stop_for(self, dealing: Dealing) -> Stop:
        """Where deals are very hard to find, the default count shrinks to keep the wait short."""
        if not self.by_default:
            return self.stop
        # Trials in clusters are worth less, and each deal serves many of them.
        count = self.trials * min(1, (32 if dealing.in_clusters else 4) * dealing.acceptance)
        return Stop("trials", 1000 * math.ceil(count / 1000), None)

    def seconds(self, spot: AnySpot) -> float:
        """About how long one thread needs, at most. It refuses an exact job that is too large."""
        if self.method == "auto" and self.trials * _TRIAL_SECONDS <= _CHEAP_SECONDS:
            # Neither way can take longer, and planning the job may cost as much as doing it.
            return _CHEAP_SECONDS
        job = self.exact_job(spot)
        return job.seconds if job else self.trials * _SEAT_SECONDS * len(spot.seats)

    def exact_job(self, spot: AnySpot, repeats: int = 1) -> ExactJob | None:
        """The job, if the answer is to be exact and takes it `repeats` times over."""
        if self.method == "sample":
            return None
        job = plan_exact(spot)
        seconds = job.seconds * repeats
        worth = max(_CHEAP_SECONDS, min(self.trials * _TRIAL_SECONDS, _MOST_AUTO_SECONDS))
        if self.method == "auto" and seconds > worth:
            return None
        job.refuse_if_too_large(seconds)
        return job
