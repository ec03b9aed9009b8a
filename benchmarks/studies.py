"""Studies: a table of spots against a plain loop, its growth, and a second worker."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import oddslib as ol
from benchmarks.harness import Row, best_seconds, duration, memory_row, time_row
from oddslib.cards.notation import card_text

LONG_STUDY = {"kind": "compare", "strategies": ["tight", "loose"] * 2, "hands": 10_000_000}


def write_spots(path: Path, count: int) -> list[list[str]]:
    """Two known hands and a flop in each row."""
    decks = np.random.default_rng(1).random((count, 52)).argsort()[:, :7].tolist()
    spots = [[card_text(part) for part in (deck[:2], deck[2:4], deck[4:])] for deck in decks]
    path.write_text("\n".join(map(",".join, [["player1", "player2", "board"], *spots])))
    return spots


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = (Path(scratch, str(number)) for number in itertools.count())
        small, large = Path(scratch, "small.csv"), Path(scratch, "large.csv")
        spots = write_spots(small, 10_000)
        write_spots(large, 100_000)

        def run(study: object, **options: int) -> None:
            ol.run_study(study, next(folders), progress=False, **options)

        ours, loop = best_seconds(
            lambda: run(large, threads=1),
            lambda: [ol.equity(hands, board=board, threads=1) for *hands, board in spots],
            rounds=3,
        )
        work = "100,000 exact flop spots from a CSV into a result folder, against a loop"
        yield time_row(work, ours, 10 * loop, 4)
        (tenth,) = best_seconds(lambda: run(small, threads=1), rounds=3)
        work = "Time for ten times the spots"
        yield Row(work, duration(ours), duration(tenth), ours / tenth, 11, at_most=True)
        code = f"ol.run_study({str(large)!r}, {str(next(folders))!r})"
        yield memory_row("100,000 spots", code, 500)

        run({"analyses": {"warm": LONG_STUDY | {"hands": 4}}}, workers=1)

        def on_workers(workers: int) -> float:
            """The seconds of the long study, less those of an empty one."""
            times = []
            for analysis in (LONG_STUDY | {"hands": 4}, LONG_STUDY):
                started = time.perf_counter()
                run({"seed": 1, "analyses": {"long": analysis}}, workers=workers)
                times.append(time.perf_counter() - started)
            return times[1] - times[0]

        yield time_row(
            "A long study on two workers, against one", on_workers(2), on_workers(1), 1.7
        )
