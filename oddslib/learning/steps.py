"""What the steps of both learners share. ext/learning/regrets.pxd explains a step."""

from collections.abc import Sequence

import numpy as np

from oddslib._ext.learning.regrets import Notes, RegretTable
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.executor import Executor, State

NOTHING = np.zeros(0)


def resumed(table: RegretTable, state: State) -> tuple[int, int]:
    """Fill the table from the state. Returns the deals and the steps so far."""
    if state:
        table.restore(state)
    done, step = state.get("counts", (0, 0))
    return int(done), int(step)


def add_notes(
    table: RegretTable, notes: Sequence[Notes], executor: Executor, *weights: float
) -> State:
    """End a step, with the weights of its regrets and its plays. Returns the table's state."""
    threads = min(executor.run.threads, len(notes))

    def add(chunk: Chunk) -> Tally:
        table.add(notes, chunk.index, threads, *weights)
        return NOTHING

    for each in notes:
        table.admit_new(each)
    executor.side_by_side(add, threads)
    return table.state()
