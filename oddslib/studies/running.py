"""Computing the points that a run has to do, and saving them as it goes."""

import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from oddslib.files import replacing
from oddslib.machine import collector_paused
from oddslib.montecarlo.progress import ProgressBar
from oddslib.studies.attempts import Answered, Attempt, Failed, Paused
from oddslib.studies.cluster import Cluster, Task
from oddslib.studies.planning import Plan
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.spot_batches import Columns, answered_spots, as_block, may_batch

_BAR_STEPS = 1000


class Runner:
    def __init__(
        self, plans: Sequence[Plan], work: SavedWork, cluster: Cluster | None, bar: ProgressBar
    ) -> None:
        self._work, self._cluster, self._bar = work, cluster, bar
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
        self._work.flush_if_due()
        done = self._done + self._weight * points_under_way
        self._bar.update(int(_BAR_STEPS * done / (self._whole or 1)), _BAR_STEPS)

    def _outcomes(self, plan: Plan, places: list[int]) -> Iterator[tuple[int, Answered | Failed]]:
        cluster = self._cluster_for(plan) if places else None
        if cluster and len(places) > 1:
            waiting, places = deque(places), []
            yield from self._on_workers(plan, cluster, waiting, places)
        for place in places:
            key = plan.keys[place]
            attempt = Attempt(
                self._work.checkpoints(key),
                self._work.output_stem(key),
                self._show,
                partial(cluster.chunks, plan.settings, plan.files) if cluster else None,
            )
            outcome = attempt.run(plan.settings, plan.question.kind, plan.call(place))
            assert not isinstance(outcome, Paused)
            yield place, outcome

    def _cluster_for(self, plan: Plan) -> Cluster | None:
        if self._cluster and (name := self._cluster.missing_file(plan.settings, plan.files)):
            warnings.warn(
                f"{plan.question.name!r} runs on this machine, because not every worker has the "
                f"same {name!r} at the same path.",
                stacklevel=1,
            )
            return None
        return self._cluster

    def _on_workers(
        self, plan: Plan, cluster: Cluster, waiting: deque[int], to_spread: list[int]
    ) -> Iterator[tuple[int, Answered | Failed]]:
        """Run whole points on the workers, and add to `to_spread` those of many chunks.

        A long point comes back now and then to be saved. It is sent out again ahead of the others,
        so that few are under way at a time.
        """
        following: dict[int, Task] = {}
        shares: dict[int, float] = {}

        def next_task() -> Task | None:
            if not waiting:
                return None
            place = waiting.popleft()
            return following.pop(place, None) or Task(
                place, plan.call(place), self._work.checkpoints(plan.keys[place]).states
            )

        answers = cluster.points(plan.settings, plan.files, plan.question.kind, next_task)
        for task, (outcome, files) in answers:
            place, key = task.place, plan.keys[task.place]
            shares.pop(place, None)
            if outcome is None:
                following[place] = task
                waiting.appendleft(place)
            elif isinstance(outcome, Paused):
                self._work.checkpoints(key).save(outcome.states)
                if outcome.to_spread:
                    to_spread.append(place)
                else:
                    following[place], shares[place] = task.after(outcome), outcome.share_done
                    waiting.appendleft(place)
                self._show(sum(shares.values()))
            else:
                for suffix, data in files.items():
                    path = Path(f"{self._work.output_stem(key)}{suffix}")
                    path.parent.mkdir(exist_ok=True)
                    with replacing(path) as draft:
                        draft.write_bytes(data)
                yield place, outcome
