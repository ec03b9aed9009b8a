"""The hands of many histories, one by one."""

from collections.abc import Callable
from typing import Any

from oddslib.histories.batches import Found, Histories
from oddslib.histories.replaying import Outcome
from oddslib.montecarlo.executor import Executor, State
from oddslib.montecarlo.options import Run


def read_outcomes(
    histories: Histories, run: Run, take: Callable[[str, Outcome], None]
) -> dict[str, Any]:
    """Returns the attrs that tell what was left out. Reading is quick, so it saves no progress."""

    def consume(batch: list[Found]) -> State:
        for found in batch:
            if found.outcome:
                take(found.hand_id, found.outcome)
        return {}

    return histories.replay(Executor(run), lambda state: consume)[1]
