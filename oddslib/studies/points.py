"""Turning a point of a study into a checked job, and into the key that its work is saved by."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from oddslib._version import VERSION
from oddslib.analysis.declaration import ANALYSES
from oddslib.analysis.jobs import Job
from oddslib.errors import InputError, inputs_read, paths_from, read_path
from oddslib.options import parameters_of
from oddslib.studies.named_files import texts_in
from oddslib.studies.study import Arguments, Point, Question, options_of
from oddslib.studies.user_modules import NAMED_MODULE, refresh_module
from oddslib.user_code import code_refused

KEY_BYTES = 16
_CODE_ADVICE = "A study is data. If you trust it, allow that with --allow-code (allow_code=True)."


@cache
def _signature(kind: str) -> tuple[dict[str, bool], dict[str, str]]:
    """Whether each parameter is required, and the record that each loose field belongs in."""
    parameters = ANALYSES[kind].parameters
    records = {
        part.name: parameter.name
        for parameter in parameters
        if parameter.option.fields
        for part in parameters_of(parameter.option.fields)
    }
    return {parameter.name: parameter.required for parameter in parameters}, records


@cache
def file_options(kind: str) -> list[str]:
    """The arguments of an analysis that name files or folders to read."""
    return [name for name, option in options_of(ANALYSES[kind]).items() if option.files]


@dataclass(frozen=True)
class RunSettings:
    """What all the points of a run share. It travels to workers."""

    seed: int
    threads: int
    # The absolute path of the folder where the study's files and modules are looked for.
    folder: str
    allow_code: bool
    # A digest of the data that comes with oddslib.
    shipped: str
    # The modules that the study names, each with a digest of its source.
    modules: tuple[tuple[str, str], ...] = ()

    def with_modules_of(self, questions: Iterable[Question]) -> Self:
        if not self.allow_code:
            return self
        calls = (each for q in questions for each in (q.fixed, *(p.arguments for p in q.points)))
        names = sorted({name for call in calls for name in _modules_in(call)})
        return replace(self, modules=tuple((n, refresh_module(n, self.folder)) for n in names))

    def call(self, question: Question, point: Point) -> dict[str, Any]:
        """A point's arguments, with its seed.

        A sweep's points share the seed, which sharpens their differences. A table's rows are
        unrelated, so each has a seed of its own, from what it asks and not from where it stands.
        """
        call = {**self._with_shared_seed(question), **point.arguments}
        if point.row is not None and "seed" in call and "seed" not in point.arguments:
            row = json.dumps(sorted(point.row.items()), ensure_ascii=False)
            asked = " ".join([str(call["seed"]), re.sub(r"[\s,]+", "", row).lower()])
            digest = hashlib.sha256(asked.encode(errors="replace")).digest()
            call["seed"] = int.from_bytes(digest[:6])
        return call

    def _with_shared_seed(self, question: Question) -> dict[str, Any]:
        seed = {"seed": self.seed} if "seed" in _signature(question.kind)[0] else {}
        return {**seed, **question.fixed}

    def keys(self, question: Question, digests: Mapping[int, Sequence[str]]) -> list[bytes]:
        """A digest of all that each point's answer depends on, given its files' digests."""
        shared, modules = self._with_shared_seed(question), dict(self.modules)
        keys, heading = [], f"{VERSION} {self.shipped} {question.kind} "
        for place, point in enumerate(question.points):
            call = {**shared, **point.arguments}
            # Which arguments come from a row settles the point's own seed.
            text = repr((sorted(call.items()), point.row and list(point.row), digests.get(place)))
            if modules:
                text += "".join(modules[name] for name in _modules_in(call))
            keys.append(hashlib.blake2b((heading + text).encode(), digest_size=KEY_BYTES).digest())
        return keys

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Making a job or running it may read the study's files, and code only if it is allowed."""
        with paths_from(self.folder), code_refused(None if self.allow_code else _CODE_ADVICE):
            yield

    def job(self, kind: str, call: Arguments) -> Job:
        """Raises what the analysis has to say of its input, and does none of its work."""
        required, records = _signature(kind)
        arguments = {name: value for name, value in call.items() if name not in records}
        for name in call.keys() & records:
            record = arguments.get(records[name]) or {}
            if not isinstance(record, dict) or name in record:
                raise InputError(
                    f"Give {name} in {records[name]} or on its own, not both.",
                    argument=records[name],
                )
            arguments[records[name]] = {**record, name: call[name]}
        for name in required.keys() - arguments.keys():
            if required[name]:
                raise InputError(f"There is no value for {name}.", argument=name)
        running = {"threads": self.threads, "progress": False}
        arguments |= {name: value for name, value in running.items() if name in required}
        with self.applied():
            return ANALYSES[kind].job(**arguments)

    def check(self, question: Question, point: Point) -> tuple[list[Path], InputError | None]:
        """The files and folders that a point reads, and what is wrong with its input."""
        call, fault = self.call(question, point), None
        with inputs_read() as read, paths_from(self.folder):
            try:
                if point.problem:
                    raise InputError(point.problem)
                self.job(question.kind, call)
                texts = texts_in([call.get(name) for name in file_options(question.kind)])
                read.update(filter(os.path.isdir, (read_path(text, "path") for text in texts)))
            except InputError as error:
                fault = error
        return sorted(read), fault


def _modules_in(call: Arguments) -> list[str]:
    return sorted({name for text in texts_in(call) for name in NAMED_MODULE.findall(text)})
