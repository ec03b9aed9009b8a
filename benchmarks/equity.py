"""Evaluation and equity, against pokerfast."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import oddslib as ol
from benchmarks.harness import Row, best_seconds, growth_row, kernel_build, rate_row, time_row
from benchmarks.peers import peer_evaluate, peer_sample
from oddslib._ext.kernel import BUILDS
from oddslib.odds.pot_share import DEFAULT_TRIALS


def sampled(work: str, hands: list[str], target: float) -> Iterator[Row]:
    counts = []
    (seconds,) = best_seconds(lambda: counts.append(peer_sample(hands, 2e-4)[1]), rounds=1)
    peer_rate = counts[0] / seconds
    for build in BUILDS:
        with kernel_build(build):
            ours, peer = best_seconds(
                partial(ol.equity, hands, trials=20_000_000, threads=1),
                lambda: counts.append(peer_sample(hands, 2e-4)[1]),
                rounds=2,
            )
        peer_rate = max(peer_rate, min(counts[-2:]) / peer)
        goal = 1 if build == "portable" else target
        yield rate_row(f"Sampled, {work}, {build}", 20_000_000 / ours, peer_rate, goal)


def evaluation() -> Iterator[Row]:
    count = 2_000_000
    decks = np.random.default_rng(1).permuted(
        np.tile(np.arange(52, dtype=np.uint8), (count, 1)), axis=1
    )
    cards = np.ascontiguousarray(decks[:, :7])
    for dtype in ("uint8", "int64"):
        ours, peer = best_seconds(
            partial(ol.evaluate_many, cards.astype(dtype)),
            partial(peer_evaluate, cards.tobytes(), count),
            rounds=9,
        )
        yield rate_row(f"`evaluate_many`, {dtype}", count / ours, count / peer, 1)


def rows() -> Iterator[Row]:
    yield from sampled("AsKs v random", ["AsKs", "random"], 5)
    yield from sampled("six random hands", ["random"] * 6, 4)
    yield from evaluation()
    job = partial(ol.equity, ["AsKs", "random"], trials=200_000_000)
    two, one = best_seconds(partial(job, threads=2), partial(job, threads=1))
    yield time_row("Two threads, against one", two, one, 1.7)
    yield growth_row("trials", "ol.equity(['AsKs', 'random'], trials={})", DEFAULT_TRIALS)
