"""What a study is, once it has been read: named analyses, each asked at one or more points."""

import dataclasses
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from oddslib.analysis.declaration import ANALYSES, Analysis
from oddslib.options import RUN_ARGUMENTS, Option, parameters_of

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


def options_of(analysis: Analysis) -> dict[str, Option]:
    """The arguments that a study may give. As in a command, each rule may stand alone too."""
    options = {}
    for parameter in analysis.parameters:
        option = parameter.option
        if option.files != "written" and parameter.name not in {*RUN_ARGUMENTS} - {"seed"}:
            options[parameter.name] = option
        for part in parameters_of(option.fields) if option.fields else ():
            options[part.name] = part.option
    return options


def count_name(analysis: Analysis) -> str | None:
    names = [parameter.name for parameter in analysis.parameters]
    return next((n for n in _COUNTS if n in names), None) if "precision" in names else None


def with_effort(question: Question, trials: int | None, precision: float | None) -> Question:
    """With a run's own count or precision in place of the study's, where it samples."""
    count, options = count_name(question.analysis), options_of(question.analysis)
    given = {count or "": trials} if trials is not None else {"precision": precision}
    wanted = {name: value for name, value in given.items() if name in options and value is not None}
    if not wanted or question.varied & {count, "precision"}:
        return question
    if question.varied & {"method", "equity"}:
        return _with_effort_by_point(question, wanted)
    if not _may_sample(options, question.fixed):
        return question
    kept = {k: v for k, v in question.fixed.items() if k not in (count, "precision")}
    return dataclasses.replace(question, fixed=kept | wanted)


def _may_sample(options: Mapping[str, Option], call: Arguments) -> bool:
    # Where `equity` is an argument, it either asks for equities or stands in place of sampling one.
    if "equity" in options and options["equity"].kind is bool:
        return bool(call.get("equity"))
    if call.get("equity") is not None:
        return False
    return str(call.get("method")).strip().lower() != "exact"


def _with_effort_by_point(question: Question, wanted: Arguments) -> Question:
    options = options_of(question.analysis)
    unset = {name: None for name in (count_name(question.analysis), "precision") if name}
    points = [
        point._replace(arguments={**point.arguments, **unset, **wanted})
        if _may_sample(options, question.call(point))
        else point
        for point in question.points
    ]
    return dataclasses.replace(question, points=points)
