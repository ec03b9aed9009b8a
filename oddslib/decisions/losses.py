"""What one decision gave up.

It is valued twice, on different deals. The best of several noisy values is too high, so for sums
the best action is chosen on each valuation and scored on the other.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from oddslib.decisions.adapting import surprises
from oddslib.decisions.advice import TRIFLE, appraised, value_columns
from oddslib.decisions.beliefs import Question
from oddslib.decisions.budgets import Budget
from oddslib.decisions.choices import Choice, choices_at
from oddslib.decisions.solved import QUICK
from oddslib.decisions.spots import Spot
from oddslib.decisions.values import Appraisal
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Z_95, Estimate, Floats
from oddslib.montecarlo.options import Run, Stop
from oddslib.strategies.bots import Bot
from oddslib.strategies.seating import Entry

# The decisions asked of the players, where the hand is played out.
_WORK = 250_000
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
        value, stderr = (one.value + other.value) / 2, np.hypot(one.stderr, other.stderr) / parts
        return Estimate(value, stderr, value - Z_95 * stderr, value + Z_95 * stderr)

    value, gaps = mean(first.value, second.value), mean(first.gaps, second.gaps)
    return Appraisal(value, gaps, first.method, first.trials + second.trials)


@dataclass(frozen=True)
class Weighing:
    """The actions at one decision, valued quickly and twice."""

    spot: Spot
    seed: int
    choices: Sequence[Choice]
    runs: Sequence[Mapping[str, Appraisal]]
    notes: Sequence[str]
    # How odd each choice would be with these cards, from 0 to 1.
    surprise: Floats

    @classmethod
    def of(
        cls,
        spot: Spot,
        entries: Sequence[Entry],
        seed: int,
        also: int | None = None,
        amounts: Sequence[int] | None = None,
    ) -> Self:
        """The actions of `choices_at`."""
        choices = choices_at(spot, amounts, also)
        codes, budget = [each.code for each in choices], Budget(Stop("trials", None, 0.02), _WORK)
        # The same decision gets the same answer, wherever it stands among the hands.
        key, runs = zlib.crc32(f"{spot.cards} {spot.line()}".encode()), []
        for own in (kernel_seed(seed, key, half) for half in range(2)):
            question, executor = Question(spot, entries, own), Executor(Run(own, 1, False))
            found, notes = appraised(question, codes, budget, True, executor, QUICK)
            runs.append(found)
        return cls(spot, seed, choices, runs, notes, surprises(question, codes)[1])

    @property
    def codes(self) -> list[int]:
        return [choice.code for choice in self.choices]

    @property
    def _found(self) -> dict[str, Appraisal]:
        return {name: _averaged(*(run[name] for run in self.runs)) for name in self.runs[0]}

    @property
    def _tolls(self) -> Floats:
        return _ODD_TOLL * self.spot.pot * self.surprise

    @property
    def best(self) -> int:
        """The code of the action to advise, whose verdict is always "best"."""
        return self.codes[int((self._found["value"].value.value - self._tolls).argmax())]

    def columns(self) -> dict[str, Any]:
        """Those of `action_values`."""
        return value_columns(self.spot, self.choices, self._found, [*self.notes], self.seed)

    def loss(self, code: int) -> Loss:
        """Against the alternative that is surest to be better, and that people would think of."""
        found, played, pot = self._found, self.codes.index(code), self.spot.pot
        leads, errors, *_ = found["value"].gaps.taken(np.s_[:, played])
        kindest = np.min([each.gaps.value[:, played] for each in found.values()], axis=0)
        noise = np.maximum(_SURE_ERRORS * errors, TRIFLE * pot)
        # A lead within its margin counts for nothing, and one far beyond it counts nearly in full.
        sure = leads - (noise**2 + (leads - kindest) ** 2) / np.maximum(leads, 1e-9 * pot)
        tolls = self._tolls * (np.arange(len(leads)) != played)
        first, second = (run["value"].gaps.value[:, played] for run in self.runs)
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
        weighing = Weighing.of(self.spot, people, chunk.job_seed, self.played)
        return np.array(weighing.loss(self.played))
