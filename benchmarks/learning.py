"""The expert at the table beside open-spiel's random bots, and the learner in yardsticks."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import oddslib as ol
from benchmarks.harness import Row, best_seconds, duration, memory_row
from benchmarks.peers import against_spiel, yardstick

FIXED = ol.Rules(limit="fixed")
ONE_THREAD = {"seed": 1, "threads": 1, "progress": False}
TRAINING_DEALS = 8_000_000


def yardstick_row(work: str, seconds: float, target: float) -> Row:
    return Row(work, duration(seconds), duration(yardstick()), seconds / yardstick(), target, True)


def training_row() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "heads-up.strategy")
        job = partial(ol.train, FIXED, players=2, deals=TRAINING_DEALS, hands=2, out=out)
        (seconds,) = best_seconds(partial(job, **ONE_THREAD), rounds=1)
        won = ol.compare([out, "tight"], FIXED, precision=0.15, seed=1)["bb_per_100"][0]
    work = f"Training heads-up fixed limit to {won:+.1f} bb/100 against `tight`"
    return yardstick_row(work, seconds, 30)


def rows() -> Iterator[Row]:
    for game, hands, target in [("holdem", 400_000, 5), ("shrinkage", 100_000, 1)]:
        job = partial(
            ol.compare, ["expert"] * 4, ol.Rules(game, "fixed"), hands=hands, **ONE_THREAD
        )
        yield against_spiel(f"Hands in `compare`, four experts, {game}", job, hands, target)
    yield training_row()
    for game, limit in [("holdem", "no"), ("shrinkage", "fixed")]:
        job = partial(ol.best_response, "tight", ol.Rules(game, limit), **ONE_THREAD)
        work = f"Default `best_response` to `tight`, {game}, {limit} limit"
        yield yardstick_row(work, *best_seconds(job, rounds=1), 60)
    every_table = (
        "for game in 'holdem', 'shrinkage':\n for limit in 'fixed', 'no':\n  for seats in 2, 8:\n"
        "   ol.compare(['expert'] * seats, ol.Rules(game, limit), hands=2000)"
    )
    yield memory_row("`expert` at every table", every_table, 400)
    training = (
        "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
        " ol.train(players=6, deals=10**6, hands=6, out=folder + '/six.strategy')"
    )
    yield memory_row("training six seats of no limit", training, 4000)
