"""The arguments that every sampling analysis shares."""

import secrets
from dataclasses import dataclass
from typing import Annotated, Self

from oddslib.errors import InputError, positive_number, switch, whole_number
from oddslib.machine import available_cores
from oddslib.options import Option

MAX_THREADS = 1024
MAX_COUNT = 10**13
METHODS = ("auto", "exact", "sample")

Seed = Annotated[
    int | None, Option("A seed makes the run repeatable. Default: a random one, which is recorded.")
]
Threads = Annotated[int | None, Option("How many threads to use. Default: the cores available.")]
Progress = Annotated[
    bool | None,
    Option("Show a progress bar. Default: on a terminal or in a notebook, after a second."),
]


def checked_seed(seed: int | None) -> int:
    # A drawn seed is short enough for JSON readers and spreadsheets to keep every digit.
    return secrets.randbits(48) if seed is None else whole_number("seed", seed, 0, 2**128 - 1)


@dataclass(frozen=True)
class Run:
    """How to run. Only the seed can change an answer."""

    seed: int
    threads: int
    progress: bool | None

    @classmethod
    def checked(cls, seed: int | None, threads: int | None, progress: bool | None) -> Self:
        return cls(
            checked_seed(seed),
            available_cores()
            if threads is None
            else whole_number("threads", threads, 1, MAX_THREADS),
            None if progress is None else switch("progress", progress),
        )

    def on_one_thread_if(self, runs_python: bool) -> "Run":
        """Threads whose kernels call Python would only fight over the GIL."""
        return Run(self.seed, 1, self.progress) if runs_python else self


@dataclass(frozen=True)
class Stop:
    """When to stop: at a count of `unit`, or once the standard error is down to a precision."""

    unit: str
    count: int | None
    precision: float | None

    @classmethod
    def checked(cls, unit: str, count: int | None, precision: float | None, default: int) -> Self:
        if count is not None and precision is not None:
            raise InputError(f"Give {unit} or precision, not both.")
        if precision is not None:
            return cls(unit, None, positive_number("precision", precision))
        return cls(
            unit, default if count is None else whole_number(unit, count, 1, MAX_COUNT), None
        )
