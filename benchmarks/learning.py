"""The expert at the table beside open-spiel's random bots, and the learner in yardsticks."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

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


def solver_rows(game: str) -> Iterator[Row]:
    """Its first decision on each street, which is never in its cache, in hands against `expert`."""
    solver, expert = ol.Bot("solver"), ol.Bot("expert")
    seconds: dict[str, list[float]] = {"turn": [], "river": []}
    for seed in range(40):
        hand, timed = ol.Hand([200, 200], ol.Rules(game), seed=seed), set()
        while not hand.is_over:
            if hand.to_discard is not None:
                hand.discard(expert.discard(hand.view(hand.to_discard)))
                continue
            view, started = hand.view(hand.to_act), time.process_time()
            action = (solver if view.seat == seed % 2 else expert).act(view)
            if view.seat == seed % 2 and view.street in seconds.keys() - timed:
                seconds[view.street].append(time.process_time() - started)
                timed.add(view.street)
            hand._act(action)
    for street, target in [("turn", 1), ("river", 0.05)]:
        work = f"A decision of `solver` on the {street}, {game}"
        yield yardstick_row(work, fmean(seconds[street]), target)


def rows() -> Iterator[Row]:
    for game, hands, target in [("holdem", 400_000, 8), ("shrinkage", 200_000, 4)]:
        job = partial(
            ol.compare, ["expert"] * 4, ol.Rules(game, "fixed"), hands=hands, **ONE_THREAD
        )
        yield against_spiel(f"Hands in `compare`, four experts, {game}", job, hands, target)
    yield training_row()
    for game, limit in [("holdem", "no"), ("shrinkage", "fixed")]:
        job = partial(ol.best_response, "tight", ol.Rules(game, limit), **ONE_THREAD)
        work = f"Default `best_response` to `tight`, {game}, {limit} limit"
        yield yardstick_row(work, *best_seconds(job, rounds=1), 60)
    job = partial(ol.best_response, "expert", **ONE_THREAD)
    yield yardstick_row("Default `best_response` to `expert`", *best_seconds(job, rounds=1), 60)
    for game in ("holdem", "shrinkage"):
        yield from solver_rows(game)
    solving = "ol.compare(['solver', 'expert'], hands=200, seed=1)"
    yield memory_row("`solver` against `expert`", solving, 500)
    every_table = (
        "for game in 'holdem', 'shrinkage':\n for limit in 'fixed', 'no':\n  for seats in 2, 8:\n"
        "   ol.compare(['expert'] * seats, ol.Rules(game, limit), hands=2000)"
    )
    yield memory_row("`expert` at every table", every_table, 500)
    training = (
        "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
        " ol.train(players=6, deals=10**6, hands=6, out=folder + '/six.strategy')"
    )
    yield memory_row("training six seats of no limit", training, 4000)
