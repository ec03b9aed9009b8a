"""Omaha equity, against poker-equity."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd

import oddslib as ol
from benchmarks.equity import dealt
from benchmarks.harness import Row, best_seconds, time_row
from oddslib.cards.notation import card_text

peer = import_module("poker_equity")

# The game of each of the peer's variants.
GAMES = dict.fromkeys(["omaha", "omaha_five", "omaha_six"], "omaha") | {
    "omaha_hi_lo": "omaha-hi-lo"
}
ACES, RUNDOWN, TURN = "AsAhKsKh", "9d8d7c6c", "2c7d9hJs"


def exact(work: str, variant: str, hands: list[str], board: str, target: float | None) -> Row:
    job = partial(ol.equity, hands, board=board, game=GAMES[variant], method="exact", threads=1)
    found = []
    seconds = best_seconds(
        job, lambda: found.append(peer.exact_from_text(variant, hands, board)), rounds=3
    )
    np.testing.assert_allclose(job()["equity"], [seat["equity"] for seat in found[0]["players"]])
    return time_row(f"Exact, {work}", *seconds, target)


def sampled(work: str, variant: str, hands: list[str], target: float | None = None) -> Row:
    """oddslib samples to the error that the peer reaches in a million trials."""
    peer_job = partial(peer.chunk_from_text, variant, hands, samples=1_000_000, threads=1)
    stderr = max(seat["std_error"] for seat in peer_job()["players"])
    job = partial(
        ol.equity, hands, game=GAMES[variant], method="sample", precision=stderr, threads=1
    )
    return time_row(
        f"Sampled to the same error, {work}", *best_seconds(job, peer_job, rounds=2), target
    )


def many_spots(count: int) -> Row:
    """The peer's loop is timed on a tenth of the spots."""
    texts = [[card_text(row[at : at + 4]) for at in (0, 4, 8)] for row in dealt(count, 11).tolist()]
    spots = pd.DataFrame(texts, columns=["player1", "player2", "board"])
    job = partial(ol.equity_many, spots, game="omaha", threads=1)

    def peer_job() -> list[float]:
        found = (peer.exact_from_text("omaha", spot[:2], spot[2]) for spot in texts[: count // 10])
        return [each["players"][0]["equity"] for each in found]

    np.testing.assert_allclose(job()["equity_1"][: count // 10], peer_job())
    ours, loop = best_seconds(job, peer_job, rounds=2)
    return time_row(f"`equity_many`, {count:,} flop spots, against a loop", ours, 10 * loop, 20)


def rows() -> Iterator[Row]:
    yield exact("two hands before the flop", "omaha", [ACES, RUNDOWN], "", 40)
    yield exact("two hands before the flop, hi-lo", "omaha_hi_lo", [ACES, RUNDOWN], "", 40)
    yield exact("a hand v random on the turn", "omaha", [ACES, "****"], TURN, 40)
    yield sampled("a hand v random", "omaha", [ACES, "****"], 15)
    yield sampled("`AA**` v `KK**`", "omaha", ["AA**", "KK**"], 15)
    yield many_spots(20_000)
    six = [ACES, RUNDOWN, "QsQdJhTh", "5s4s3d2d", "AdKcJcTc", "8s8h6s5h"]
    yield exact("six hands before the flop", "omaha", six, "", None)
    yield exact("two hands of five cards", "omaha_five", [ACES + "2c", RUNDOWN + "5h"], "", None)
    yield exact("two hands of six cards", "omaha_six", [ACES + "2c3d", RUNDOWN + "5h4h"], "", None)
    yield sampled("a hand v five random ones", "omaha", [ACES, *["****"] * 5])
    yield sampled("four ranges", "omaha", ["AA**", "KK**", "QQ**", "JT9*"])
    yield sampled("`AA***` v `KK***`", "omaha_five", ["AA***", "KK***"])
    yield sampled("`AA****` v `KK****`", "omaha_six", ["AA****", "KK****"])
