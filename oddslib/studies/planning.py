"""What a run has to do, given the work that is already saved, and about how long that takes."""

import hashlib
import re
import tempfile
import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from oddslib.errors import InputError
from oddslib.machine import collector_paused
from oddslib.montecarlo.executor import Checkpoints
from oddslib.studies.attempts import Attempt, Paused
from oddslib.studies.folders import is_intact
from oddslib.studies.manifests import Manifest
from oddslib.studies.named_files import digest_of
from oddslib.studies.points import RunSettings
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.spot_batches import answered_spots, may_batch
from oddslib.studies.study import Question, Study, options_of

_CHECKED_ROWS = 20
_TIMED_POINTS = 5
_TIMED_SPOTS = 200
_TIMED_SECONDS = 0.05
_SUFFIX = re.compile(r"\.[A-Za-z]")

# The files and folders that each point reads, by its place.
Inputs = Mapping[int, list[Path]]


def checked_inputs(study: Study, question: Question, settings: RunSettings) -> Inputs:
    """Make the points' jobs, and note the files that they read.

    A table may be long, so a row is passed over if it cannot name a file: it has no argument for
    files, and no suffix, which a range's or a strategy's file needs. A bad row fails when it runs.
    """
    if question.table:
        _check_shared_arguments(question, settings)
    takes_files = any(option.files for option in options_of(question.kind).values())
    always = not question.table or takes_files or _SUFFIX.search(repr(question.fixed))
    inputs = {}
    for place, point in enumerate(question.points):
        if always or _SUFFIX.search(repr(point.arguments)):
            files, error = settings.check(question, point)
            if error and not question.table:
                source = f"In {study.path.name}, " if study.path else "In "
                raise InputError(
                    f"{source}{question.where(point)}: {error}", argument=error.argument
                )
            if files:
                inputs[place] = files
    return inputs


def _check_shared_arguments(question: Question, settings: RunSettings) -> None:
    """Refuse a table's analysis if its first rows all fail alike, on a value from the study."""
    for first in range(question.grid):
        places = range(first, len(question.points), question.grid)[:_CHECKED_ROWS]
        errors = (settings.check(question, question.points[place])[1] for place in places)
        if not (error := next(errors)) or any(str(other) != str(error) for other in errors):
            continue
        point = question.points[first]
        shared = {k: v for k, v in question.call(point).items() if k not in (point.row or ())}
        fields = (name for value in shared.values() if isinstance(value, dict) for name in value)
        if error.argument in {*shared, *fields}:
            raise InputError(f"In analyses.{question.name}: {error}", argument=error.argument)


@dataclass
class Plan:
    """One question's part of a run."""

    question: Question
    settings: RunSettings
    keys: list[bytes]
    # The digests of the files that its points read.
    files: Mapping[Path, str]
    # The manifest's entry, which is finished if the stored table still answers the question.
    entry: dict[str, Any]
    # The places of the points that have no saved answer.
    to_do: list[int]

    def call(self, place: int) -> dict[str, Any]:
        return self.settings.call(self.question, self.question.points[place])

    def bad_rows(self) -> dict[int, str]:
        """What is wrong with a table's rows that are still to do, by their places."""
        question, places = self.question, self.to_do if self.question.table else ()
        errors = {at: self.settings.check(question, question.points[at])[1] for at in places}
        return {place: str(error) for place, error in errors.items() if error}

    @cached_property
    def seconds_per_point(self) -> float:
        """From the start of a few points, on this machine."""
        places = [p for p in self.to_do if not self.question.points[p].problem]
        if not (places and may_batch(self.question, self.settings)):
            return self._seconds_for_one_of(places)
        sample, started = places[:: len(places) // _TIMED_SPOTS or 1], time.monotonic()
        parts = answered_spots(self.question, sample, 1)
        known = {place for _, columns in parts for place in columns["point"].tolist()}
        seconds = (time.monotonic() - started) / self.settings.threads
        others = [place for place in sample if place not in known]
        return (seconds + len(others) * self._seconds_for_one_of(others)) / len(sample)

    def _seconds_for_one_of(self, places: list[int]) -> float:
        chosen = places[len(places) // (2 * _TIMED_POINTS) :: len(places) // _TIMED_POINTS or 1]
        times: list[float] = []
        started = time.monotonic()
        # The first call may load tables, so it counts only if there is no time for another.
        for place in chosen[:1] + chosen[:_TIMED_POINTS]:
            times.append(self._time(place))
            if time.monotonic() - started > 40 * _TIMED_SECONDS:
                break
        times = times[1:] or times
        return sum(times) / len(times) if times else 0

    def _time(self, place: int) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            attempt = Attempt(Checkpoints(), Path(scratch, "output"), pause_after=_TIMED_SECONDS)
            started = time.monotonic()
            outcome = attempt.run(self.settings, self.question.kind, self.call(place))
            return outcome.seconds if isinstance(outcome, Paused) else time.monotonic() - started


@collector_paused()
def plan_for(
    question: Question,
    inputs: Inputs,
    settings: RunSettings,
    folder: Path,
    earlier: Manifest | None,
    work: SavedWork,
) -> Plan:
    files = {path: digest_of(path) for path in {path for each in inputs.values() for path in each}}
    keys = settings.keys(
        question, {n: [files[path] for path in each] for n, each in inputs.items()}
    )
    shown = [list(question.labels), [(point.labels, point.problem) for point in question.points]]
    entry = {
        "kind": question.kind,
        "title": question.title,
        "points": len(keys),
        "fingerprint": hashlib.sha256(b"".join(keys) + repr(shown).encode()).hexdigest(),
    }
    stored: Mapping[str, Any] = earlier["analyses"].get(question.name, {}) if earlier else {}
    # The keys depend on the version of oddslib, and so the fingerprint does.
    if stored.get("finished") and stored.get("fingerprint") == entry["fingerprint"]:
        if not is_intact(folder, question.name, stored):
            warnings.warn(
                f"A file of the table {question.name!r} in {str(folder)!r} is missing, damaged or "
                "changed, so the run writes it again.",
                stacklevel=1,
            )
        elif not stored["failures"]:
            return Plan(question, settings, keys, files, {**stored, **entry}, [])
    to_do = [place for place, key in enumerate(keys) if not work.has(key)]
    return Plan(question, settings, keys, files, entry | {"finished": False}, to_do)
