"""What a study is, once it has been read: named analyses, each asked at one or more points."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from oddslib.analysis.declaration import ANALYSES, Analysis
from oddslib.montecarlo.options import Stop
from oddslib.options import Option, with_fields

Arguments: TypeAlias = Mapping[str, Any]

# What a file name cannot have, on any system that a result folder may be copied to.
UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f\x7f\ud800-\udfff/\\:*?"<>|]|^[. ]|[. ]$')
LONGEST_NAME = 60
# Within a result folder, where a run keeps its saved work and its lock.
WORK_FOLDER = ".oddslib"
# The arguments that may count an analysis's samples. The first that it has is used.
_COUNTS = ("trials", "games", "hands")


class Point(NamedTuple):
    """One call of an analysis."""

    arguments: Arguments  # beyond those that every point has
    labels: tuple[Any, ...] = ()  # its values in the table's leading columns
    description: str = ""  # for messages: "line 7" or "limit = 'pot'"
    problem: str | None = None  # why it cannot be asked, if reading it showed that
    row: Arguments | None = None  # those of its arguments that a row of a table gives


@dataclass(frozen=True)
class Question:
    """One named analysis of a study. It gives one table."""

    name: str
    kind: str
    fixed: Arguments
    title: str = ""
    points: Sequence[Point] = (Point({}),)
    # The leading columns. With none, the table is the analysis's own result.
    labels: Sequence[str] = ()
    # Rows of a table are checked as they run, so that a bad one does not hold up the others.
    table: Path | None = None
    # How many consecutive points belong to each row of the table.
    grid: int = 1

    @property
    def analysis(self) -> Analysis:
        return ANALYSES[self.kind]

    @cached_property
    def varied(self) -> set[str]:
        """The arguments that its points give."""
        return {name for point in self.points for name in point.arguments}

    def call(self, point: Point) -> dict[str, Any]:
        return {**self.fixed, **point.arguments}

    def where(self, point: Point) -> str:
        source = self.table.name if self.table else f"analyses.{self.name}"
        return f"{source}, {point.description}" if point.description else source

    def located(self, problems: Mapping[int, str]) -> list[str]:
        """Messages about some of its points, which are given by their places."""
        return [f"{self.where(self.points[place])}: {why}" for place, why in problems.items()]


@dataclass(frozen=True)
class Study:
    title: str
    questions: Sequence[Question]
    description: str = ""
    seed: int | None = None
    path: Path | None = None
    # The study as its file gave it, for the manifest.
    given: Mapping[str, Any] = field(default_factory=dict)

    @property
    def folder(self) -> str:
        """Where the files and modules that it names are looked for."""
        return os.path.abspath(self.path.parent if self.path else "")


@cache
def options_of(kind: str) -> Mapping[str, Option]:
    """The arguments that a study may give. As in a command, each rule may stand alone too."""
    return {
        each.name: each.option
        for each in with_fields(ANALYSES[kind].parameters)
        if each.option.files != "written" and each.name not in ("threads", "progress")
    }


def with_effort(question: Question, effort: Stop) -> Question:
    """With a run's own count or precision in place of the study's, where it samples."""
    options = options_of(question.kind)
    if "precision" not in options or not (effort.count or effort.precision):
        return question
    count = next((name for name in _COUNTS if name in options), None)
    if question.varied & {count, "precision"} or (effort.count and not count):
        return question
    wanted = {count: effort.count} if count and effort.count else {"precision": effort.precision}
    # A point gets just the arguments that a study would give, so that their saved work is shared.
    fixed = dict(question.fixed)
    own = {name: fixed.pop(name) for name in question.fixed if name in (count, "precision")}

    def changed(arguments: Arguments) -> Arguments:
        return {**arguments, **(wanted if _may_sample(options, {**fixed, **arguments}) else own)}

    if not question.varied & {"method", "equity"}:
        return replace(question, fixed=changed(fixed))
    points = [point._replace(arguments=changed(point.arguments)) for point in question.points]
    return replace(question, fixed=fixed, points=points)


def _may_sample(options: Mapping[str, Option], call: Arguments) -> bool:
    # Where `equity` is an argument, it either asks for equities or stands in place of sampling one.
    if "equity" in options and options["equity"].kind is bool:
        return bool(call.get("equity"))
    if call.get("equity") is not None:
        return False
    return str(call.get("method")).strip().lower() != "exact"
