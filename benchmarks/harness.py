"""Timing, and the rows that benchmarks report."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """`ratio` should reach `target`, or with `at_most` should not pass it."""

    work: str
    ours: str
    baseline: str
    ratio: float
    target: float | None = None
    at_most: bool = False

    @property
    def missed(self) -> bool:
        if self.target is None:
            return False
        return self.ratio > self.target if self.at_most else self.ratio < self.target

    def __str__(self) -> str:
        goal = "" if self.target is None else f"{'≤' if self.at_most else '≥'} {self.target:.3g}×"
        ratio = f"{self.ratio:.3g}" if self.ratio < 1000 else f"{self.ratio:,.0f}"
        cells = [
            self.work,
            self.ours,
            self.baseline,
            f"{ratio}×",
            goal + (" MISSED" if self.missed else ""),
        ]
        return f"| {' | '.join(cells)} |"


def best_seconds(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's best time. They take turns, so that a busy spell falls on them all."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            started = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def rate(per_second: float) -> str:
    return f"{per_second / 1e6:.3g} M/s" if per_second >= 1e6 else f"{per_second / 1e3:.3g} k/s"


def time_row(work: str, ours: float, baseline: float, target: float | None) -> Row:
    return Row(work, duration(ours), duration(baseline), baseline / ours, target)


def rate_row(work: str, ours: float, baseline: float, target: float | None) -> Row:
    return Row(work, rate(ours), rate(baseline), ours / baseline, target)


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a fresh process that runs this code, with oddslib as `ol`."""
    # A child's ru_maxrss starts from its parent's on Linux, where /proc has its own figure.
    report = (
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        if sys.platform == "linux"
        else "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)"
    )
    program = f"import oddslib as ol\n{code}\n{report}"
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    return float(output.stdout.split()[-1]) / 1024


def growth_row(work: str, code: str, count: int) -> Row:
    """Peak memory at ten times a count, against that at the count. `code` has a {} for it."""
    usual, tenfold = (peak_megabytes(code.format(n)) for n in (count, 10 * count))
    name = f"Peak memory, ten times the {work}"
    return Row(name, f"{tenfold:.0f} MB", f"{usual:.0f} MB", tenfold / usual, 1.1, at_most=True)


def memory_row(work: str, code: str, megabytes: int) -> Row:
    peak = peak_megabytes(code)
    name = f"Peak memory, {work}"
    return Row(name, f"{peak:.0f} MB", f"{megabytes} MB allowed", peak / megabytes, 1, at_most=True)


@contextmanager
def kernel_build(name: str) -> Iterator[None]:
    os.environ["ODDSLIB_KERNEL"] = name
    try:
        yield
    finally:
        del os.environ["ODDSLIB_KERNEL"]
