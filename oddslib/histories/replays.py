"""What each player won in recorded hands, and their equity on the way."""

import zlib
from dataclasses import replace
from typing import Annotated

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.errors import InputError, switch
from oddslib.files import Encoding
from oddslib.histories import results
from oddslib.histories.batches import Errors, Found, Histories, parts
from oddslib.histories.equities import street_equities
from oddslib.histories.rows import batch_rows, table_columns
from oddslib.histories.sources import Paths
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.executor import Executor, State
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds.methods import Precision, Request
from oddslib.options import Option

DEFAULT_TRIALS = 250_000
# Equities against unknown hands take milliseconds each.
_HANDS_IN_EQUITY_BATCH = 50


@analysis(
    command="replay",
    subject="Hand histories",
    games="hold'em and Shrinkage",
    examples=["hand.phh --equity", "hands/ more.zip --format csv"],
    results=results.REPLAY,
)
def replay(
    path: Paths,
    *,
    equity: Annotated[bool, Option("Add each known hand's equity on each street.")] = False,
    errors: Errors = "raise",
    encoding: Encoding = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """Replay hand histories in PHH, or from PokerStars, GGPoker or PokerNow.

    The engine checks every action and pays the pots. For a site's text, `net` is what the site
    really paid. For PHH it is the engine's result, before rake. See docs/hand-histories.md.

    Returns
    -------
    DataFrame
        One row per player and hand: `hand_id`, `seat` (0 is left of the button), `player`,
        `cards`, `starting_stack`, `finishing_stack`, `net`, the history's own `recorded_stack`
        and `recorded_net`, the `rake` that the player paid, and `all_in_net`, which counts an
        all-in before the river at its expected result. `position`, `depth`, `site`, `time`,
        `stakes`, `big_blind`, `currency`, `board`, `line` and `pot_type` describe the hand. Its
        `status` is "finished", or else `note` or `error` may say more. `equity` adds
        `equity_preflop` to `equity_river`, each with its `_stderr`: the share of the pot as the
        street begins, against those still in, with unknown hands as random.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     played = ol.simulate(["tight", "loose"], hands=5, out=f"{folder}/five.phhs", seed=1)
    ...     replay(folder)["net"].equals(played["net"])
    True
    """
    run, equity = Run.checked(seed, threads, progress), switch("equity", equity)
    if precision is not None and not equity:
        raise InputError(
            "precision applies to the equities. Set equity too, or leave it out.",
            argument="precision",
        )
    request = Request.checked("auto", None, precision, DEFAULT_TRIALS)
    histories = Histories(path, errors, encoding)

    def with_equities(batch: list[Found]) -> State:
        # A seed for each batch keeps the errors independent.
        seed = kernel_seed(run.seed, zlib.crc32(ascii([x.hand_id for x in batch]).encode()))
        equities = street_equities([x.outcome for x in batch], request, replace(run, seed=seed))
        return batch_rows(batch) | {"equities": equities}

    def answer(executor: Executor) -> Answer:
        if not equity:
            state, left_out = histories.replay(executor, batch_rows)
            return Answer(table_columns(state), results.REPLAY, seed=None, **left_out)
        state, left_out = histories.replay(executor, with_equities, _HANDS_IN_EQUITY_BATCH)
        *values, sampled = np.concatenate(parts(state, "equities")).T
        columns = table_columns(state) | {
            "method": np.where(sampled > 0, "sample", "exact").tolist()
        }
        for at, name in enumerate(results.STREET_EQUITIES):
            columns[name], columns[f"{name}_stderr"] = values[at], values[len(STREETS) + at]
        return Answer(columns, results.REPLAY, **left_out)

    return Job(answer, run)
