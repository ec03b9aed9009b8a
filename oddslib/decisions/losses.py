"""What one decision gave up.

It is valued twice, on different deals. The best of several noisy values is too high, so for sums
the best action is chosen on each valuation and scored on the other.
"""

import math
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddslib.decisions.advice import TRIFLE, appraised
from oddslib.decisions.beliefs import Question
from oddslib.decisions.budgets import Budget
from oddslib.decisions.choices import choices_at
from oddslib.decisions.people import DOUBTS
from oddslib.decisions.solved import QUICK
from oddslib.decisions.spots import Spot
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run, Stop
from oddslib.strategies.bots import Bot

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


@dataclass(frozen=True)
class LossKernel:
    spot: Spot
    played: int

    def __call__(self, chunk: Chunk) -> Tally:
        spot, budget = self.spot, Budget(Stop("trials", None, 0.02), _WORK)
        codes = [
            choice.code
            for choice in choices_at(spot, None, self.played)
            if choice.code == self.played or choice.expert or not _is_outsized(spot, choice.code)
        ]
        # The same decision gets the same answer, wherever it stands among the hands.
        key, runs = zlib.crc32(f"{spot.cards} {spot.line()}".encode()), []
        for seed in (kernel_seed(chunk.job_seed, key, half) for half in range(2)):
            question = Question(spot, [Bot("typical")] * len(spot.folded), seed)
            executor = Executor(Run(seed, 1, False))
            runs.append(appraised(question, codes, budget, True, executor, QUICK)[0])
        played = codes.index(self.played)
        leads = {
            name: np.array([run[name].gaps.value[:, played] for run in runs]) for name in runs[0]
        }
        (first, second), lead = leads["value"], leads["value"].mean(axis=0)
        best = int(lead.argmax()) if lead.max() > 1e-9 * spot.pot else played
        errors = [run["value"].gaps.stderr[best, played] for run in runs]
        # The two solutions are coarse in the same way, so their errors do not average out.
        stderr = np.hypot(*errors) / (2 if runs[0]["value"].method == "sample" else 2**0.5)
        if lead[best] <= max(_SURE_ERRORS * stderr, TRIFLE * spot.pot):
            verdict = "best" if best == played else "close"
        elif any(leads[name].mean(axis=0).max() <= TRIFLE * spot.pot for name in DOUBTS):
            verdict = "depends"
        else:
            verdict = "mistake"
        fair = (first[second.argmax()] + second[first.argmax()]) / 2
        return np.array(Loss(codes[best], lead[best], stderr, fair, VERDICTS.index(verdict)))
