"""Computing the points that a run has to do, and saving them as it goes."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk
from oddslib.montecarlo.options import Run
from oddslib.montecarlo.progress import ProgressBar
from oddslib.montecarlo.watch import Stage, Watch, Watcher
from oddslib.montecarlo.workers import Finished
from oddslib.studies.cluster import Cluster, Outcome
from oddslib.studies.planning import Job
from oddslib.studies.points import packed
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.study import options_of

# A loop that is over sooner than this is quicker to run again than to keep.
_WORTH_KEEPING_SECONDS = 0.05
_BAR_STEPS = 1000


class Runner:
    def __init__(
        self, jobs: Sequence[Job], work: SavedWork, cluster: Cluster | None, bar: ProgressBar
    ) -> None:
        self._work, self._cluster, self._bar = work, cluster, bar
        # The time left needs each point's weight, which costs a moment to measure.
        self._weights = {
            job.question.name: max(job.seconds_a_point, 1e-6) if bar.may_show else 1 for job in jobs
        }
        self._whole = sum(self._weights[job.question.name] * len(job.to_do) for job in jobs)
        self._done = 0.0

    def run(self, job: Job) -> dict[int, str]:
        """Returns what was wrong with each point that failed, by its place."""
        question, weight = job.question, self._weights[job.question.name]
        self._bar.label = question.name
        failures = {p: problem for p in job.to_do if (problem := question.points[p].problem)}
        alike: dict[bytes, list[int]] = {}
        for place in job.to_do:
            if place not in failures:
                alike.setdefault(job.keys[place], []).append(place)
        self._done += weight * len(failures)
        for place, outcome in self._outcomes(job, [places[0] for places in alike.values()]):
            places = alike[job.keys[place]]
            if isinstance(outcome, bytes):
                self._work.add_answer(job.keys[place], outcome)
            else:
                failures |= dict.fromkeys(places, str(outcome))
            self._done += weight * len(places)
            self._show(0)
        self._work.flush()
        return dict(sorted(failures.items()))

    def _show(self, under_way: float) -> None:
        self._bar.update(int(_BAR_STEPS * (self._done + under_way) / self._whole), _BAR_STEPS)

    def _outcomes(self, job: Job, places: list[int]) -> Iterator[tuple[int, Outcome]]:
        question = job.question
        reads_files = any(option.files for option in options_of(question.analysis).values())
        if self._cluster and len(places) >= 2 * self._cluster.slots and not reads_files:
            sent, places = places, []
            calls = (job.asker.call(question, question.points[place]) for place in sent)
            for place, outcome in zip(
                sent, self._cluster.points(question.kind, calls), strict=True
            ):
                if outcome is None:
                    places.append(place)
                else:
                    yield place, outcome
        weight = self._weights[question.name]
        for place in places:
            watcher = _saving(
                job.keys[place],
                self._work,
                None if reads_files else self._cluster,
                lambda share: self._show(weight * share),
            )
            try:
                call = job.asker.call(question, question.points[place])
                yield place, packed(job.asker.answer(question.kind, call, watcher))
            except InputError as error:
                yield place, str(error)


def _saving(
    key: bytes, work: SavedWork, cluster: Cluster | None, show: Callable[[float], None]
) -> Watcher:
    """A point asks for its loops in the same order every time, so they are saved by number."""
    stages, numbers = work.stages(key), count()
    return lambda run, unit: _SavingWatch(
        run, unit, next(numbers), key, stages, work, cluster, show
    )


class _SavingWatch(Watch):
    def __init__(
        self,
        run: Run,
        unit: str,
        number: int,
        key: bytes,
        stages: dict[int, Stage],
        work: SavedWork,
        cluster: Cluster | None,
        show: Callable[[float], None],
    ) -> None:
        super().__init__(run, unit)
        self._number, self._key, self._stages = number, key, stages
        self._work, self._cluster, self._show = work, cluster, show
        self._started = time.monotonic()

    def resume(self) -> Stage:
        return self._stages.get(self._number) or super().resume()

    def finished(self, chunks: Iterator[Chunk]) -> Finished:
        return self._cluster.chunks(chunks) if self._cluster else super().finished(chunks)

    def reach(self, stage: Stage) -> None:
        if time.monotonic() - self._started > _WORTH_KEEPING_SECONDS:
            self._stages[self._number] = stage

    def show(self, done: int, needed: int) -> None:
        # Loops that have no stages come here too, so earlier answers never wait on them.
        if self._work.due:
            self._work.flush(self._key, self._stages)
        self._show(done / needed)
