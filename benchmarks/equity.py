"""Evaluation and equity, against pokerfast."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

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
from benchmarks.peers import peer_evaluate, peer_exact, peer_sample, yardstick
from oddslib._ext.cards.vector_kernel import BUILDS
from oddslib.cards.notation import card_text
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


def dealt(count: int, cards: int) -> NDArray[np.uint8]:
    decks = np.tile(np.arange(52, dtype=np.uint8), (count, 1))
    return np.ascontiguousarray(np.random.default_rng(1).permuted(decks, axis=1)[:, :cards])


def evaluation() -> Iterator[Row]:
    count = 2_000_000
    cards = dealt(count, 7)
    for dtype, target in (("uint8", 2.5), ("int64", 1)):
        ours, peer = best_seconds(
            partial(ol.evaluate_many, cards.astype(dtype)),
            partial(peer_evaluate, cards.tobytes(), count),
            rounds=9,
        )
        yield rate_row(f"`evaluate_many`, {dtype}", count / ours, count / peer, target)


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


def many_spots(street: str, count: int, shown: int) -> Row:
    """The peer's loop is timed on a tenth of the spots."""
    texts = [
        [card_text(r[:2]), card_text(r[2:4]), card_text(r[4:])]
        for r in dealt(count, 4 + shown).tolist()
    ]
    job = partial(
        ol.equity_many, pd.DataFrame(texts, columns=["player1", "player2", "board"]), threads=1
    )

    def peer_job() -> list[float]:
        return [peer_exact(spot[:2], spot[2])[0] for spot in texts[: count // 10]]

    np.testing.assert_allclose(job()["equity_1"][: count // 10], peer_job(), atol=1e-9)
    ours, peer = best_seconds(job, peer_job, rounds=2)
    return time_row(f"`equity_many`, {count:,} {street} spots, against a loop", ours, 10 * peer, 10)


def one_call() -> Row:
    hands, board, calls = ["AsKs", "QdQc"], "Qs7s2d", range(50)
    ours, peer = best_seconds(
        lambda: [ol.equity(hands, board=board, threads=1) for _ in calls],
        lambda: [peer_exact(hands, board) for _ in calls],
        rounds=40,
    )
    return time_row("Exact, AsKs v QdQc on a flop", ours / len(calls), peer / len(calls), None)


def on_a_flop() -> Iterator[Row]:
    """The target is a tenth of the 0.07 yardsticks that a loop in Python takes."""
    hands, board = ol.Range("random"), "Kh8h7d"
    jobs: dict[str, Callable[[], object]] = {
        "`hand_classes`": partial(ol.hand_classes, hands, board=board),
        "`Range.having`": partial(hands.having, "top pair+, flush draw", board),
    }
    for work, job in jobs.items():
        (ours,) = best_seconds(job, rounds=20)
        yield time_row(
            f"{work}, every combo on a flop, against a yardstick", ours, yardstick(), 140
        )


def rows() -> Iterator[Row]:
    yield from sampled("AsKs v random", ["AsKs", "random"], 10)
    yield from sampled("six random hands", ["random"] * 6, 7)
    yield from sampled_ranges("A v B v random", [A, B, "random"], 6)
    yield from sampled_ranges("six times C", [C] * 6, 4)
    yield exact("AsKs v QdQc", ["AsKs", "QdQc"], "", 3)
    yield exact("AsKs v QdQc v 7h6h", ["AsKs", "QdQc", "7h6h"], "", 3)
    yield exact("A v B", [A, B], "", 10)
    yield exact("AsAh v random", ["AsAh", "random"], "", 20)
    yield exact("random v random on Ah7d2c", ["random", "random"], "Ah7d2c", 50)
    yield one_call()
    yield many_spots("flop", 50_000, 3)
    yield many_spots("preflop", 2_000, 0)
    yield from on_a_flop()
    yield from evaluation()
    job = partial(ol.equity, ["AsKs", "random"], trials=400_000_000)
    two, one = best_seconds(partial(job, threads=2), partial(job, threads=1))
    yield time_row("Two threads, against one", two, one, 1.7)
    yield growth_row("trials", "ol.equity(['AsKs', 'random'], trials={})", DEFAULT_TRIALS)
    yield memory_row("ten times the top 15%", "ol.equity(['15%'] * 10, seed=1)", 300)
    million = (
        "import numpy as np\n"
        "cards = np.random.default_rng(1).integers(7, size=(10**6, 7)) + 7 * np.arange(7)\n"
        "ol.equity_many(cards[:, :4].reshape(-1, 2, 2), board=cards[:, 4:])"
    )
    yield memory_row("a million spots as arrays", million, 500)
