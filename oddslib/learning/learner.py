"""The learner: linear Monte Carlo CFR, in steps whose parts run side by side."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.learning.deals import deal_batch
from oddslib._ext.learning.regrets import RegretTable
from oddslib._ext.learning.traversal import Traversal
from oddslib.engine.rules import Rules, Setup
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.strategies.buckets import COARSE, FINE, MEDIUM, new_assessor, new_buckets
from oddslib.strategies.seating import Entry, runs_python, seat_players
from oddslib.strategies.styles import built_in_discarder

# A step has the same parts on any number of threads, which is why the answer is the same too.
# Larger parts are quicker, as their deals share the cost of the betting.
_FEWEST_PARTS, _MOST_PARTS = 2, 16
_SMALLEST_PART, _WORTHWHILE_PART, _LARGEST_PART = 256, 4096, 16384
# A step is a share of the deals so far. Long steps are quicker, but self-play then swings from one
# extreme to another, unless its buckets are so fine that one step tells each of them little.
_LONG_STEP, _SHORT_STEP = 1 / 60, 1 / 1000
# At 12 bytes each, these keep training under 4 GB.
MAX_CELLS = 160_000_000
# Where bets are large, rare situations hold large pots and need rows of their own sooner.
_VISITS_TO_SPLIT = {"fixed": 100, "pot": 30, "no": 30}
_TREMBLING = 0.003
_RESIZING = 0.5
# A step weighs as much as the deals so far, in these units.
_WEIGHT_UNIT = 10**6
_NOTHING = np.zeros(0)


class Table(NamedTuple):
    """How a hand starts."""

    setup: Setup
    stacks: Sequence[int]
    # Chips that are in the pot already.
    dead: int = 0


@dataclass(frozen=True)
class Training:
    """Self-play, or with `frozen` a response to that strategy in all the other seats."""

    game: str
    limit: str
    detail: int
    # Draws the tables that share one part's deals.
    draw_tables: Callable[[np.random.Generator], Sequence[Table]]
    most_seats: int
    deals: int
    frozen: Entry | None = None
    # Two short stacks make a game so small that it can be walked in full and nearly solved.
    small: bool = False

    @property
    def runs_python(self) -> bool:
        return self.frozen is not None and runs_python([self.frozen])

    @property
    def search(self) -> dict[str, float]:
        """How far each deal is followed into other actions. `Traversal` explains the terms.

        An action that is seldom followed is slow to come back into play, which leaves a strategy
        more exploitable. Following more is dear, so it repays only a small game or a long run.
        """
        if self.most_seats > 2:
            return {"patience": 2, "exploring": 0.02, "following": 1}
        exploring = 1 if self.small else 0.3 if self.detail == FINE else 0.08
        return {"patience": 3, "exploring": exploring, "following": 1.6}

    def learners(self, seats: int, step: int) -> list[int]:
        """Taking turns converges in fewer steps, which is all that a small game is short of."""
        return [step % 2] if self.small else [*range(seats)]

    def next_step(self, done: int) -> tuple[int, int]:
        """How many parts it has, and how many deals are in each."""
        steady = self.frozen is not None or (self.detail == FINE and not self.small)
        deals = int(done * (_LONG_STEP if steady else _SHORT_STEP))
        # Two players with bets of every size have far more betting for a part's deals to share.
        wide = not steady and self.most_seats == 2 and self.limit != "fixed"
        worthwhile = _LARGEST_PART if wide else _WORTHWHILE_PART
        parts = min(max(deals // worthwhile, _FEWEST_PARTS), _MOST_PARTS)
        largest = _SMALLEST_PART if self.runs_python else _LARGEST_PART
        return parts, min(max(deals // parts, _SMALLEST_PART), largest)


def detail_for(rules: Rules, seats: int, deals: int) -> int:
    """Finer buckets play better in the end, and take longer to learn."""
    if seats > 2 or deals < 30_000_000:
        return COARSE
    if rules.limit == "fixed":
        return FINE if deals >= 150_000_000 else MEDIUM
    return MEDIUM if deals >= 200_000_000 else COARSE


def log_uniform(rng: np.random.Generator, least: float, most: float) -> float:
    return least * math.exp(rng.random() * math.log(most / least))


class _Part:
    """What one part of every step needs for itself."""

    def __init__(self, training: Training, regrets: RegretTable) -> None:
        self._training = training
        self._buckets = new_buckets(training.game, new_assessor(training.game))
        self._discarder = built_in_discarder("skilled", training.most_seats, training.game)
        frozen, self._frozen_discarder = None, None
        if training.frozen is not None:
            entries = [training.frozen] * training.most_seats
            frozen, self._frozen_discarder = seat_players(entries, training.game)[0][0]
        noise = (_TREMBLING, _RESIZING) if frozen is None else (0, 0)
        self.traversal = Traversal(regrets, frozen, training.search, *noise)

    def walk(self, rng: np.random.Generator, size: int, step: int) -> None:
        training, tables = self._training, self._training.draw_tables(rng)
        self.traversal.updates.clear()
        # A response learns each seat from deals of its own. In self-play, -1 stands for all seats.
        responders = [-1] if training.frozen is None else range(training.most_seats)
        count = size // (len(tables) * len(responders))
        for (setup, stacks, dead), responder in product(tables, responders):
            deal_seed, walk_seed = rng.integers(2**63, size=2).tolist()
            cards = self._buckets, training.detail, self._discarder, responder
            batch = deal_batch(setup, count, deal_seed, *cards, self._frozen_discarder)
            learners = training.learners(len(stacks), step) if responder < 0 else [responder]
            self.traversal.walk(setup, stacks, dead, batch, learners, walk_seed)


def _steps(training: Training, executor: Executor, state: State) -> Steps:
    done, step = map(int, state.get("counts", (0, 0)))
    if done >= training.deals:
        return
    visits_to_split = 1 if training.small else _VISITS_TO_SPLIT[training.limit]
    regrets = RegretTable(training.game, training.detail, MAX_CELLS, visits_to_split)
    if state:
        regrets.restore(state["situations"], state["regrets"], state["plays"], state["visits"])
    parts = [_Part(training, regrets) for _ in range(_MOST_PARTS)]
    shares = min(executor.run.threads, _MOST_PARTS)

    def walk(size: int, chunk: Chunk) -> Tally:
        rng = np.random.default_rng([executor.run.seed, step, chunk.index])
        parts[chunk.index].walk(rng, size, step)
        return _NOTHING

    def add(weight: float, chunk: Chunk) -> Tally:
        regrets.add(updates, chunk.index, shares, weight, weight * weight)
        return _NOTHING

    situations = regrets.situations()
    while done < training.deals:
        count, size = training.next_step(done)
        executor.side_by_side(partial(walk, size), count)
        done, step = done + count * size, step + 1
        updates = [part.traversal.updates for part in parts[:count]]
        for each in updates:
            regrets.admit_new(each)
        executor.side_by_side(partial(add, done / _WEIGHT_UNIT), shares)
        situations = np.concatenate([situations, regrets.situations(len(situations))])
        state["regrets"], state["plays"] = regrets.cells()
        state.update(situations=situations, visits=regrets.visits.items())
        state["counts"] = np.array([done, step])
        yield min(done, training.deals), training.deals


class Counts(NamedTuple):
    """How often each action was played in the situations that were met."""

    situations: NDArray[np.uint64]
    # By cell of the RegretTable. A play in the last step counts as `unit`, and earlier ones less.
    plays: NDArray[np.float64]
    unit: float


def learn(training: Training, executor: Executor) -> Counts:
    state = executor.iterate("training", "deals", partial(_steps, training, executor))
    return Counts(state["situations"], state["plays"], (state["counts"][0] / _WEIGHT_UNIT) ** 2)
