"""What one decision gave up.

It is valued twice, on different deals. The best of several noisy values is too high, so for sums
the best action is chosen on each valuation and scored on the other.
"""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from oddslib.decisions.adapting import surprises
from oddslib.decisions.advice import TRIFLE, appraised, value_columns
from oddslib.decisions.beliefs import Question
from oddslib.decisions.budgets import Budget
from oddslib.decisions.choices import choices_at
from oddslib.decisions.solved import QUICK
from oddslib.decisions.spots import Spot
from oddslib.decisions.values import Appraisal, normal_estimate
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Estimate
from oddslib.montecarlo.options import Run, Stop
from oddslib.strategies.bots import Bot
from oddslib.strategies.seating import Entry

# Where the hand is played out.
_BUDGET = Budget(Stop("trials", None, 0.02), 250_000)
# Fewer errors than this may be luck, as the best of several actions is picked.
_SURE_ERRORS = 2.5
# Nobody is expected to find a play that people never make, unless it gains this share of the pot.
_ODD_TOLL = 0.15
VERDICTS = ("best", "close", "depends", "mistake")


class Loss(NamedTuple):
    """In the engine's chips. It is a row of numbers, so that it can be stored and sent."""

    best_code: float
    loss: float
    stderr: float
    # What is left of the loss after its error and the doubt about the opponent.
    sure_loss: float
    fair_loss: float
    # A place in VERDICTS.
    verdict: float


def seconds_for(spot: Spot) -> float:
    """About how long a decision takes one core. It is fixed, so that a run can be repeated."""
    if spot.has_discards:
        return 0.7
    # The less there is left to bet, the shorter are the lines.
    behind = max(spot.terms.most or 0, spot.pot / 2) if spot.terms else spot.pot
    usual = (0.5, 0.6, 0.3, 0.1)[spot.street if len(spot.live) == 1 else 0]
    return usual * math.sqrt(min(behind / spot.pot / 6, 1))


def _averaged(first: Appraisal, second: Appraisal) -> Appraisal:
    # Two solutions are coarse in the same way, so their errors do not average out.
    parts = 2 if first.method == "sample" else 2**0.5

    def mean(one: Estimate, other: Estimate) -> Estimate:
        stderr = np.hypot(one.stderr, other.stderr) / parts
        return normal_estimate((one.value + other.value) / 2, stderr)

    value, gaps = mean(first.value, second.value), mean(first.gaps, second.gaps)
    return Appraisal(value, gaps, first.method, first.trials + second.trials)


class Weighing:
    """The actions of `choices_at` at one decision, valued quickly and twice."""

    def __init__(
        self,
        spot: Spot,
        entries: Sequence[Entry],
        seed: int,
        also: int | None = None,
        amounts: Sequence[int] | None = None,
    ) -> None:
        self.spot, self._seed, self._choices = spot, seed, choices_at(spot, amounts, also)
        self.codes = [choice.code for choice in self._choices]
        # The same decision gets the same answer, wherever it stands among the hands.
        key, runs = zlib.crc32(f"{spot.cards} {spot.line()}".encode()), []
        for own in (kernel_seed(seed, key, half) for half in range(2)):
            question, executor = Question(spot, entries, own), Executor(Run(own, 1, False))
            found, self.notes = appraised(question, self.codes, _BUDGET, True, executor, QUICK)
            runs.append(found)
        self._halves = [run["value"] for run in runs]
        self._found = {name: _averaged(*(run[name] for run in runs)) for name in found}
        self._tolls = _ODD_TOLL * spot.pot * surprises(question, self.codes)[1]
        # The code of the action to advise, whose verdict is always "best".
        self.best = self.codes[int((self._found["value"].value.value - self._tolls).argmax())]

    def columns(self) -> dict[str, Any]:
        """Those of `action_values`."""
        return value_columns(self.spot, self._choices, self._found, [*self.notes], self._seed)

    def loss(self, code: int) -> Loss:
        """Against the alternative that is surest to be better, and that people would think of."""
        found, played, pot = self._found, self.codes.index(code), self.spot.pot
        leads, errors, *_ = found["value"].gaps.taken(np.s_[:, played])
        kindest = np.min([each.gaps.value[:, played] for each in found.values()], axis=0)
        noise = np.maximum(_SURE_ERRORS * errors, TRIFLE * pot)
        # A lead within its margin counts for nothing, and one far beyond it counts nearly in full.
        sure = leads - (noise**2 + (leads - kindest) ** 2) / np.maximum(leads, 1e-9 * pot)
        tolls = self._tolls * (np.arange(len(leads)) != played)
        first, second = (half.gaps.value[:, played] for half in self._halves)
        fair = (first[(second - tolls).argmax()] + second[(first - tolls).argmax()]) / 2
        scores = {"mistake": sure, "depends": leads - noise, "close": leads - 1e-9 * pot}
        for verdict, score in scores.items():
            if score[best := int((score - tolls).argmax())] > tolls[best]:
                numbers = leads[best], errors[best], sure[best] if verdict == "mistake" else 0, fair
                return Loss(self.codes[best], *numbers, VERDICTS.index(verdict))
        return Loss(code, 0, 0, 0, fair, VERDICTS.index("best"))


@dataclass(frozen=True)
class LossKernel:
    spot: Spot
    played: int

    def __call__(self, chunk: Chunk) -> Tally:
        people = [Bot("typical")] * len(self.spot.folded)
        weighing = Weighing(self.spot, people, chunk.job_seed, self.played)
        return np.array(weighing.loss(self.played))
