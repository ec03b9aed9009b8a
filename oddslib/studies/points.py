"""Turning a point of a study into a checked job, and into the key that its work is saved by."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

from oddslib._version import VERSION
from oddslib.analysis.declaration import ANALYSES
from oddslib.analysis.jobs import Job
from oddslib.errors import InputError, paths_from
from oddslib.options import parameters_of
from oddslib.studies.named_files import NamedFiles, file_options, path_of, texts_in
from oddslib.studies.study import Arguments, Point, Question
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


@dataclass(frozen=True)
class RunSettings:
    """What all the points of a run share. It travels to workers."""

    seed: int
    threads: int
    # The absolute path of the folder where the study's files and modules are looked for.
    folder: str
    allow_code: bool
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

    def keys(self, question: Question, files: NamedFiles) -> list[bytes]:
        """For each point, a digest of all that its answer depends on."""
        shared, modules = self._with_shared_seed(question), dict(self.modules)
        keys, heading = [], f"{VERSION} {question.kind} "
        reads_files = bool(file_options(question.kind))
        for point in question.points:
            call = {**shared, **point.arguments}
            # Which arguments come from a row settles the point's own seed.
            text = repr((sorted(call.items()), point.row and list(point.row)))
            if reads_files or files.may_be_in(text):
                text += "".join(files.digests_in(question.kind, call))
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
        for name in file_options(kind):
            for text in texts_in(call.get(name)):
                if not (text.isdecimal() or os.path.exists(path_of(text, self.folder))):
                    raise InputError(
                        f"{name} is {text!r}, and there is no such file or folder.", argument=name
                    )
        running = {"threads": self.threads, "progress": False}
        arguments |= {name: value for name, value in running.items() if name in required}
        with self.applied():
            return ANALYSES[kind].job(**arguments)


def _modules_in(call: Arguments) -> list[str]:
    return sorted({name for text in texts_in(call) for name in NAMED_MODULE.findall(text)})
