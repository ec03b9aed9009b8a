"""Evaluation and equity, against pokerfast."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import oddslib as ol
from benchmarks.harness import (
    Row,
    best_seconds,
    growth_row,
    kernel_build,
    memory_row,
    rate_row,
    time_row,
)
from benchmarks.peers import peer_evaluate, peer_exact, peer_sample
from oddslib._ext.cards.vector_kernel import BUILDS
from oddslib.odds.pot_share import DEFAULT_TRIALS

A, B, C = "22+,A2s+,KTs+,ATo+", "TT+,AQs+,AKo", "TT+,AQs+,AQo+"
STDERR = 2e-4


def sampled(work: str, hands: list[str], target: float) -> Iterator[Row]:
    counts = []
    (seconds,) = best_seconds(lambda: counts.append(peer_sample(hands, STDERR)[1]), rounds=1)
    peer_rate = counts[0] / seconds
    for build in BUILDS:
        with kernel_build(build):
            ours, peer = best_seconds(
                partial(ol.equity, hands, trials=20_000_000, threads=1),
                lambda: counts.append(peer_sample(hands, STDERR)[1]),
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


def sampled_ranges(work: str, hands: list[str], target: float) -> Iterator[Row]:
    """Time to the same true standard error.

    pokerfast's trials are correlated, so rates would flatter it. It estimates its error from
    batches, which allows for that, and watches only the first seat where oddslib watches all.
    """
    ours_job = partial(ol.equity, hands, precision=STDERR, method="sample", threads=1)
    for build in BUILDS[:-1] or BUILDS:
        with kernel_build(build):
            times = best_seconds(ours_job, partial(peer_sample, hands, STDERR), rounds=2)
        yield time_row(f"Sampled to the same error, {work}, {build}", *times, target)


def exact(work: str, hands: list[str], board: str, target: float) -> Row:
    job = partial(ol.equity, hands, board=board, method="exact", threads=1)
    peer_job = partial(peer_exact, hands, board)
    np.testing.assert_allclose(job()["equity"], peer_job(), atol=1e-9)
    rounds = 100 if all(len(hand) == 4 for hand in hands) else 2
    return time_row(f"Exact, {work}", *best_seconds(job, peer_job, rounds=rounds), target)


def rows() -> Iterator[Row]:
    yield from sampled("AsKs v random", ["AsKs", "random"], 5)
    yield from sampled("six random hands", ["random"] * 6, 4)
    yield from sampled_ranges("A v B v random", [A, B, "random"], 3)
    yield from sampled_ranges("six times C", [C] * 6, 2)
    yield exact("AsKs v QdQc", ["AsKs", "QdQc"], "", 3)
    yield exact("AsKs v QdQc v 7h6h", ["AsKs", "QdQc", "7h6h"], "", 3)
    yield exact("A v B", [A, B], "", 10)
    yield exact("AsAh v random", ["AsAh", "random"], "", 20)
    yield exact("random v random on Ah7d2c", ["random", "random"], "Ah7d2c", 50)
    yield from evaluation()
    job = partial(ol.equity, ["AsKs", "random"], trials=200_000_000)
    two, one = best_seconds(partial(job, threads=2), partial(job, threads=1))
    yield time_row("Two threads, against one", two, one, 1.7)
    yield growth_row("trials", "ol.equity(['AsKs', 'random'], trials={})", DEFAULT_TRIALS)
    yield memory_row("ten times the top 15%", "ol.equity(['15%'] * 10, seed=1)", 300)
