"""Reading hand histories against PokerKit, filters, and a review of a million hands."""

import io
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import chain
from pathlib import Path

from pokerkit import HandHistory

import oddslib as ol
from benchmarks.harness import Row, best_seconds, duration, memory_row
from oddslib._ext.histories.playback import POT_TYPES

TABLE = ["tight", "tight", "loose", "tight", "loose", "tight"]
SAMPLE, PEER_SAMPLE, POOL = 2000, 200, 20_000
MILLION = 1_000_000


def played(count: int) -> list[ol.Hand]:
    writer = import_module("tests.support.site_writer")
    return list(writer.played_hands(count, ol.Rules(blinds=(25, 50)), TABLE, stacks=[5000] * 6))


def write_log(path: Path, count: int) -> None:
    """The same hands as `site_hands` gives, as a PokerNow log."""
    writer = import_module("tests.support.pokernow_writer")
    lines = (writer.hand_lines(hand, number) for number, hand in enumerate(played(count)))
    writer.write_log(path, writer.log_rows(chain.from_iterable(lines)))


def site_hands(count: int) -> list[str]:
    """Six-handed PokerStars hands, in which the players' names are {0} to {5}."""
    writer = import_module("tests.support.site_writer")
    names = [f"{{{seat}}}" for seat in range(len(TABLE))]
    return [writer.site_text(hand, 0, names=names, rake=0.05)[0] for hand in played(count)]


def write_hands(path: Path, hands: list[str], count: int) -> None:
    """The hands over and over under new numbers, with one hero and a pool of opponents."""
    with path.open("w") as file:
        for number in range(count):
            others = (f"player{(7 * number + seat) % POOL}" for seat in range(5))
            text = hands[number % len(hands)].format("Hero", *others)
            file.write(text.replace("Hand #0:", f"Hand #{number}:", 1))


def rate_row(
    work: str, ours: Callable[[], int], peer: Callable[[], int], target: float | None
) -> Row:
    """Each function returns how many hands it read."""
    counts = ours(), peer()
    seconds = best_seconds(ours, peer, rounds=2)
    own_rate, peer_rate = (count / taken for count, taken in zip(counts, seconds, strict=True))
    shown = (f"{rate:,.0f} hands/s" for rate in (own_rate, peer_rate))
    return Row(work, next(shown), next(shown), own_rate / peer_rate, target)


def replayed(path: Path) -> int:
    return ol.replay(path, threads=1)["hand_id"].nunique()


def parsed_by_pokerkit(text: str) -> int:
    return sum(1 for _ in HandHistory.from_pokerstars(text, error_status=True))


def played_by_pokerkit(data: bytes) -> int:
    return sum(bool(list(history)) for history in HandHistory.load_all(io.BytesIO(data)))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        # PokerKit remarks on folds that could have been checks.
        warnings.simplefilter("ignore")
        hands, path = site_hands(SAMPLE), Path(scratch, "hands.txt")
        # PokerKit gets the start of the same text, as it would take too long over all of it.
        write_hands(path, hands, PEER_SAMPLE)
        start = path.read_text()
        write_hands(path, hands, SAMPLE)
        work = "`replay` of PokerStars text, against PokerKit's parser"
        yield rate_row(work, lambda: replayed(path), lambda: parsed_by_pokerkit(start), 30)

        log = Path(scratch, "log.csv")
        write_log(log, SAMPLE)
        work = "`replay` of a PokerNow log, against PokerStars text"
        yield rate_row(work, lambda: replayed(log), lambda: replayed(path), 0.2)

        everything = {"since": "2000-01-01", "min_depth": 1, "stakes": "0.25/0.50"}
        plain, filtered = best_seconds(
            lambda: ol.review(path, threads=1),
            lambda: ol.review(path, threads=1, pot_type=POT_TYPES, **everything),
        )
        work = "`review` with four filters that every hand passes, against none"
        yield Row(work, duration(filtered), duration(plain), filtered / plain, 1.1, at_most=True)

        phh = Path(scratch, "hands.phhs")
        ol.simulate(TABLE, hands=PEER_SAMPLE, out=phh, seed=1)
        data, work = phh.read_bytes(), "`replay` of PHH, against loading and playing it in PokerKit"
        yield rate_row(work, lambda: replayed(phh), lambda: played_by_pokerkit(data), None)

        seconds, review = [], f"ol.review({str(path)!r}, threads=1)"
        for count in (MILLION // 10, MILLION):
            write_hands(path, hands, count)
            started = time.perf_counter()
            memory = memory_row(f"`review` of {count:,} hands", review, 1000)
            seconds.append(time.perf_counter() - started)
        yield memory
        work = "`review` of a million hands, against a tenth of them"
        times = duration(seconds[1]), duration(seconds[0])
        yield Row(work, *times, seconds[1] / seconds[0], 11, at_most=True)
