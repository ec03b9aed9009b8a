"""Running one point's job under a study's executor, to its end or until it is paused."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk
from oddslib.montecarlo.executor import Checkpoints, Executor, State, Steps
from oddslib.montecarlo.options import Run
from oddslib.montecarlo.workers import Finished
from oddslib.studies.answers import OUTPUT_MARK, packed
from oddslib.studies.points import RunSettings
from oddslib.studies.study import Arguments

# The pace of a loop is not judged from less than this.
_PACE_SECONDS = 0.03


class WorkerSetupError(InputError):
    """A worker cannot do this run's work. It ends the run, since it is no fault of one point."""


class Answered(NamedTuple):
    data: bytes
    # The suffixes of the files that the job has produced.
    outputs: list[str]


class Failed(NamedTuple):
    message: str


class Paused(NamedTuple):
    states: dict[str, State]
    # About how long the whole attempt would have taken, up to the end of its current loop.
    seconds: float
    # Whether it was paused because its chunks are better spread over a cluster.
    to_spread: bool
    # How many loops had begun, and how far the last had come, after this attempt's first step.
    started_at: tuple[int, int]
    share_done: float


Outcome: TypeAlias = Answered | Failed | Paused


class _PauseError(BaseException):
    """Ends a job between two steps. It is no Exception, so that the job does not catch it."""

    def __init__(self, paused: Paused) -> None:
        self.paused = paused


@dataclass
class Attempt:
    """Where and for how long a point runs."""

    checkpoints: Checkpoints
    # A file that the job produces is saved at this path, with a suffix added.
    output_stem: Path
    # Called after each step with the share of the current loop that is done.
    on_step: Callable[[float], None] = lambda share: None
    # What runs its chunks in place of this machine's threads.
    run_chunks: Callable[[Iterator[Chunk]], Finished] | None = None
    # It is paused after this long, or as soon as a loop of chunks looks longer than `spread_over`.
    pause_after: float = math.inf
    spread_over: float = math.inf

    def run(self, settings: RunSettings, kind: str, call: Arguments) -> Outcome:
        started = time.monotonic()
        try:
            job = settings.job(kind, call)
            executor = _StudyExecutor(job.run, self, started)
            with settings.applied():
                answer = job.answer(executor)
        except WorkerSetupError:
            raise
        except InputError as error:
            return Failed(str(error))
        except _PauseError as pause:
            return pause.paused
        replaced = {str(self.output_stem): OUTPUT_MARK}
        if Path(settings.folder).name:
            replaced[f"{settings.folder}/"] = ""
        outputs = [suffix for suffix, path in executor.outputs.items() if path.is_file()]
        return Answered(packed(answer, replaced), outputs)


class _StudyExecutor(Executor):
    def __init__(self, run: Run, attempt: Attempt, started: float) -> None:
        super().__init__(run, attempt.checkpoints)
        self._attempt, self._started = attempt, started
        self.outputs: dict[str, Path] = {}
        self._started_at: tuple[int, int] | None = None
        self._loops = 0
        # Of the current loop: whether it runs chunks, and the time and count of its first step.
        self._has_chunks = False
        self._first_step: tuple[float, int] | None = None

    def run_chunks(self, chunks: Iterator[Chunk]) -> Finished:
        self._has_chunks = True
        return (self._attempt.run_chunks or super().run_chunks)(chunks)

    def output_path(self, given: Path | None, suffix: str) -> Path:
        path = self.outputs[suffix] = Path(f"{self._attempt.output_stem}{suffix}")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def iterate(self, name: str, unit: str, steps: Callable[[State], Steps]) -> State:
        self._loops, self._has_chunks, self._first_step = self._loops + 1, False, None

        def watched(state: State) -> Steps:
            with closing(steps(state)) as progress:
                for done, needed in progress:
                    yield done, needed
                    self._after_step(done, needed)

        return super().iterate(name, unit, watched)

    def _after_step(self, done: int, needed: int) -> None:
        attempt, now, share = self._attempt, time.monotonic(), min(done / max(needed, 1), 1)
        attempt.on_step(share)
        self._started_at = self._started_at or (self._loops, done)
        # The first step may have loaded tables, so the pace is taken from the later ones.
        since, before = self._first_step = self._first_step or (now, done)
        spent = now - self._started
        if done > before and now - since >= min(_PACE_SECONDS, attempt.pause_after):
            left = (needed - done) * (now - since) / (done - before)
        elif spent > attempt.pause_after + 2:
            left = (needed - done) * spent / max(done, 1)
        else:
            return
        to_spread = self._has_chunks and left > attempt.spread_over
        if to_spread or (spent > attempt.pause_after and done < needed):
            states = attempt.checkpoints.states
            raise _PauseError(Paused(states, spent + left, to_spread, self._started_at, share))
