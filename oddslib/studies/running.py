"""Computing the points that a run has to do, and saving them as it goes."""

import warnings
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from oddslib.files import replacing
from oddslib.machine import collector_paused
from oddslib.montecarlo.progress import ProgressBar
from oddslib.studies.attempts import Answered, Attempt, Failed, Paused
from oddslib.studies.cluster import Cluster, Task
from oddslib.studies.dask_client import Connection
from oddslib.studies.planning import Plan
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.spot_batches import Columns, answered_spots, as_block, may_batch

_BAR_STEPS = 1000


class Runner:
    def __init__(
        self, plans: Sequence[Plan], work: SavedWork, dask: Connection | None, bar: ProgressBar
    ) -> None:
        self._work, self._dask, self._bar = work, dask, bar
        # The time left needs each point's weight, which costs a moment to measure.
        self._weights = {
            plan.question.name: max(plan.seconds_per_point, 1e-6) if bar.may_show else 1
            for plan in plans
        }
        self._whole = sum(self._weights[plan.question.name] * len(plan.to_do) for plan in plans)
        self._done = self._weight = 0.0

    def run(self, plan: Plan) -> dict[int, str]:
        """Returns what was wrong with each point that failed, by its place."""
        question = plan.question
        self._bar.label, self._weight = question.name, self._weights[question.name]
        failures = {p: problem for p in plan.to_do if (problem := question.points[p].problem)}
        # Points that ask the same thing are computed once.
        distinct = {plan.keys[p]: p for p in plan.to_do if p not in failures}
        self._count(len(plan.to_do) - len(distinct))
        places, messages = list(distinct.values()), {}
        if may_batch(question, plan.settings):
            self._answer_known_hands(plan, places)
            places = [place for place in places if plan.keys[place] not in self._work.in_blocks]
        for place, outcome in self._outcomes(plan, places):
            if isinstance(outcome, Answered):
                self._work.add_answer(plan.keys[place], *outcome)
            else:
                messages[plan.keys[place]] = outcome.message
            self._count(1)
        self._work.flush()
        refused = {p: messages[plan.keys[p]] for p in plan.to_do if plan.keys[p] in messages}
        return dict(sorted((refused | failures).items()))

    @collector_paused()
    def _answer_known_hands(self, plan: Plan, places: Sequence[int]) -> None:
        parts: list[Columns] = []

        def save() -> None:
            answered, rows = as_block(parts)
            self._work.add_block([plan.keys[place] for place in answered], rows)
            parts.clear()

        for count, columns in answered_spots(plan.question, places, plan.settings.threads):
            parts.append(columns)
            if self._work.due:
                save()
            self._count(count)
        if parts:
            save()

    def _count(self, points: int) -> None:
        self._done += self._weight * points
        self._show(0)

    def _show(self, points_under_way: float) -> None:
        # Finished answers must not wait to be saved while a long point runs.
        if self._work.due:
            self._work.flush()
        done = self._done + self._weight * points_under_way
        self._bar.update(int(_BAR_STEPS * done / (self._whole or 1)), _BAR_STEPS)

    def _outcomes(self, plan: Plan, places: list[int]) -> Iterator[tuple[int, Answered | Failed]]:
        cluster = Cluster(self._dask, plan.settings, plan.files) if self._dask and places else None
        if cluster and (name := cluster.missing_file()):
            warnings.warn(
                f"{plan.question.name!r} runs on this machine, because not every worker has the "
                f"same {name!r} at the same path.",
                stacklevel=1,
            )
            cluster = None
        if cluster and len(places) > 1:
            places = yield from self._on_workers(plan, cluster, places)
        for place in places:
            key, run_chunks = plan.keys[place], cluster.chunks if cluster else None
            saved, stem = self._work.checkpoints(key), self._work.output_stem(key)
            attempt = Attempt(saved, stem, self._show, run_chunks)
            outcome = attempt.run(plan.settings, plan.question.kind, plan.call(place))
            assert not isinstance(outcome, Paused)
            yield place, outcome

    def _on_workers(
        self, plan: Plan, cluster: Cluster, places: list[int]
    ) -> Generator[tuple[int, Answered | Failed], None, list[int]]:
        """Run whole points on the workers. Returns the places of those better spread by chunks.

        A long point comes back now and then to be saved. It is sent out again ahead of the others,
        so that few are under way at a time.
        """
        new = (Task(p, plan.call(p), self._work.checkpoints(plan.keys[p]).states) for p in places)
        again: list[Task] = []
        shares: dict[int, float] = {}
        to_spread = []

        def next_task() -> Task | None:
            return again.pop() if again else next(new, None)

        for task, (outcome, files) in cluster.points(plan.question.kind, next_task):
            place, key = task.place, plan.keys[task.place]
            shares.pop(place, None)
            if outcome is None:
                again.append(task)
            elif isinstance(outcome, Paused):
                self._work.checkpoints(key).save(outcome.states)
                if outcome.to_spread:
                    to_spread.append(place)
                else:
                    again.append(task.after(outcome))
                    shares[place] = outcome.share_done
                self._show(sum(shares.values()))
            else:
                for suffix, data in files.items():
                    path = Path(f"{self._work.output_stem(key)}{suffix}")
                    path.parent.mkdir(exist_ok=True)
                    with replacing(path) as draft:
                        draft.write_bytes(data)
                yield place, outcome
        return to_spread
