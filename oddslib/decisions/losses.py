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

from oddslib.decisions.advice import TRIFLE, appraised, value_columns
from oddslib.decisions.beliefs import Question
from oddslib.decisions.budgets import Budget
from oddslib.decisions.choices import Choice, choices_at
from oddslib.decisions.solved import QUICK
from oddslib.decisions.spots import Spot
from oddslib.decisions.values import Appraisal
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Z_95, Estimate
from oddslib.montecarlo.options import Run, Stop
from oddslib.strategies.bots import Bot
from oddslib.strategies.seating import Entry

# The decisions asked of the players, where the hand is played out.
_WORK = 250_000
# Fewer errors than this may be luck, as the best of about ten actions is picked.
_SURE_ERRORS = 3
# The largest raise, in pots, that a player is expected to find.
_MOST_POTS = 2.5
VERDICTS = ("best", "close", "depends", "mistake")


class Loss(NamedTuple):
    """In the engine's chips. It is a row of numbers, so that it can be stored and sent."""

    best_code: float
    loss: float
    stderr: float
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


def _is_outsized(spot: Spot, code: int) -> bool:
    """Real hands say too little about a raise of many pots to blame a player for missing it."""
    terms = spot.terms
    return terms is not None and code - terms.price > _MOST_POTS * (spot.pot + terms.to_call)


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

    @classmethod
    def of(
        cls,
        spot: Spot,
        entries: Sequence[Entry],
        seed: int,
        also: int | None = None,
        amounts: Sequence[int] | None = None,
    ) -> Self:
        """The actions of `choices_at`, less the outsized raises that nobody would find."""
        choices = [
            choice
            for choice in choices_at(spot, amounts, also)
            if choice.code == also or choice.expert or not _is_outsized(spot, choice.code)
        ]
        codes, budget = [each.code for each in choices], Budget(Stop("trials", None, 0.02), _WORK)
        # The same decision gets the same answer, wherever it stands among the hands.
        key, runs = zlib.crc32(f"{spot.cards} {spot.line()}".encode()), []
        for own in (kernel_seed(seed, key, half) for half in range(2)):
            question, executor = Question(spot, entries, own), Executor(Run(own, 1, False))
            found, notes = appraised(question, codes, budget, True, executor, QUICK)
            runs.append(found)
        return cls(spot, seed, choices, runs, notes)

    @property
    def codes(self) -> list[int]:
        return [choice.code for choice in self.choices]

    @property
    def _found(self) -> dict[str, Appraisal]:
        return {name: _averaged(*(run[name] for run in self.runs)) for name in self.runs[0]}

    def columns(self) -> dict[str, Any]:
        """Those of `action_values`."""
        return value_columns(self.spot, self.choices, self._found, [*self.notes], self.seed)

    def loss(self, code: int) -> Loss:
        found, played, pot = self._found, self.codes.index(code), self.spot.pot
        leads = {name: each.gaps.value[:, played] for name, each in found.items()}
        lead = leads.pop("value")
        best = int(lead.argmax()) if lead.max() > 1e-9 * pot else played
        stderr = found["value"].gaps.stderr[best, played]
        if lead[best] <= max(_SURE_ERRORS * stderr, TRIFLE * pot):
            verdict = "best" if best == played else "close"
        elif any(doubted.max() <= TRIFLE * pot for doubted in leads.values()):
            verdict = "depends"
        else:
            verdict = "mistake"
        first, second = (run["value"].gaps.value[:, played] for run in self.runs)
        fair = (first[second.argmax()] + second[first.argmax()]) / 2
        return Loss(self.codes[best], lead[best], stderr, fair, VERDICTS.index(verdict))


@dataclass(frozen=True)
class LossKernel:
    spot: Spot
    played: int

    def __call__(self, chunk: Chunk) -> Tally:
        people = [Bot("typical")] * len(self.spot.folded)
        weighing = Weighing.of(self.spot, people, chunk.job_seed, self.played)
        return np.array(weighing.loss(self.played))
