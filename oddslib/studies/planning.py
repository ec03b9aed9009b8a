"""What a run has to do, given the work that is already saved, and about how long that takes."""

import hashlib
import json
import re
import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from oddslib._version import VERSION
from oddslib.errors import InputError, is_list, quoted
from oddslib.studies.folders import is_intact
from oddslib.studies.manifests import Manifest
from oddslib.studies.points import Asker, TakesLong, impatient
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.study import Question, Study

_CHECKED_ROWS = 20
_TIMED_POINTS = 5
_TIMED_SECONDS = 0.05


def check_study(study: Study, asker: Asker) -> None:
    """Put every point to its analysis's own checks. A table's rows are checked as they run."""
    for question in study.questions:
        if question.table:
            _check_fixed(question, asker)
            continue
        for point in question.points:
            try:
                asker.check(question.kind, asker.call(question, point))
            except InputError as error:
                source = f"In {study.path.name}, " if study.path else "In "
                raise InputError(f"{source}{question.where(point)}: {error}") from None


def _check_fixed(question: Question, asker: Asker) -> None:
    """If the first rows all fail in the same words, the fault is not in the rows."""
    for first in range(question.grid):
        places = range(first, len(question.points), question.grid)[:_CHECKED_ROWS]
        problems = (row_problem(question, asker, place) for place in places)
        if not (problem := next(problems)) or any(other != problem for other in problems):
            continue
        call = question.call(question.points[first])
        given = {name: call.get(name) for name in (*question.fixed, *question.swept)}
        if any(_is_about(problem, name, value) for name, value in given.items()):
            raise InputError(f"In analyses.{question.name}: {problem}")


def _is_about(problem: str, name: str, value: Any) -> bool:
    texts = [each for each in (value if is_list(value) else [value]) if isinstance(each, str)]
    return bool(re.search(rf"\b{name}\b", problem)) or any(quoted(t) in problem for t in texts)


def row_problem(question: Question, asker: Asker, place: int) -> str | None:
    point = question.points[place]
    try:
        if not point.problem:
            asker.check(question.kind, asker.call(question, point))
    except InputError as error:
        return str(error)
    return point.problem


@dataclass
class Job:
    """One question's part of a run."""

    question: Question
    asker: Asker
    keys: list[bytes]
    # The manifest's entry, which is finished if the stored table still answers the question.
    entry: dict[str, Any]
    # The places of the points that have no saved answer.
    to_do: list[int]

    @cached_property
    def seconds_a_point(self) -> float:
        """From the start of a few points, on this machine."""
        places = [p for p in self.to_do if not self.question.points[p].problem]
        chosen = places[len(places) // (2 * _TIMED_POINTS) :: len(places) // _TIMED_POINTS or 1]
        # The first call may load tables, and is not counted.
        times = [self._time(place) for place in chosen[:1] + chosen[:_TIMED_POINTS]][1:]
        return sum(times) / len(times) if times else 0

    def _time(self, place: int) -> float:
        started, call = (
            time.monotonic(),
            self.asker.call(self.question, self.question.points[place]),
        )
        try:
            self.asker.answer(self.question.kind, call, impatient(_TIMED_SECONDS, _TIMED_SECONDS))
        except TakesLong as forecast:
            return forecast.seconds
        except InputError:
            pass
        return time.monotonic() - started


def plan(
    question: Question, asker: Asker, folder: Path, earlier: Manifest | None, work: SavedWork
) -> Job:
    keys, digest = asker.keys(question), hashlib.sha256(json.dumps(question.labels).encode())
    for key, point in zip(keys, question.points, strict=True):
        digest.update(key + json.dumps([point.labels, point.problem]).encode())
    entry = {
        "kind": question.kind,
        "title": question.title,
        "points": len(keys),
        "fingerprint": digest.hexdigest(),
    }
    same_version = earlier and earlier["version"] == VERSION
    stored: Mapping[str, Any] = earlier["analyses"].get(question.name, {}) if earlier else {}
    if (
        same_version
        and stored.get("finished")
        and stored.get("fingerprint") == entry["fingerprint"]
    ):
        if not is_intact(folder, question.name, stored):
            warnings.warn(
                f"A file of the table {question.name!r} in {str(folder)!r} is missing, damaged or "
                "changed, so the run writes it again.",
                stacklevel=1,
            )
        elif not stored["failures"]:
            return Job(question, asker, keys, {**stored, **entry}, [])
    to_do = [place for place, key in enumerate(keys) if work.answer(key) is None]
    return Job(question, asker, keys, entry | {"finished": False}, to_do)
