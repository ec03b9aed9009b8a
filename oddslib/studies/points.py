"""Turning a point of a study into a checked job, and into the key that its work is saved by."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from oddslib._version import VERSION
from oddslib.analysis.declaration import ANALYSES
from oddslib.analysis.jobs import Job
from oddslib.errors import InputError, noting_inputs, paths_from
from oddslib.options import into_records
from oddslib.studies.named_files import texts_in
from oddslib.studies.study import Arguments, Point, Question, options_of
from oddslib.studies.user_modules import NAMED_MODULE, refresh_module
from oddslib.user_code import code_refused

KEY_BYTES = 16
_CODE_ADVICE = "A study is data. If you trust it, allow that with --allow-code (allow_code=True)."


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
        seed = {"seed": self.seed} if "seed" in options_of(question.kind) else {}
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
        analysis, running = ANALYSES[kind], {"threads": self.threads, "progress": False}
        arguments = into_records(analysis.parameters, call)
        for parameter in analysis.parameters:
            if (name := parameter.name) in running:
                arguments[name] = running[name]
            elif name not in arguments and parameter.required:
                raise InputError(f"There is no value for {name}.", argument=name)
        with self.applied():
            return analysis.job(**arguments)

    def check(self, question: Question, point: Point) -> tuple[list[Path], InputError | None]:
        """The files and folders that a point reads, and what is wrong with its input."""
        if point.problem:
            return [], InputError(point.problem)
        read: set[Path] = set()
        with noting_inputs(read):
            try:
                self.job(question.kind, self.call(question, point))
            except InputError as error:
                # A folder that was named by mistake may be far too large to digest.
                return sorted(filter(Path.is_file, read)), error
        return sorted(read), None


def _modules_in(call: Arguments) -> list[str]:
    return sorted({name for text in texts_in(call) for name in NAMED_MODULE.findall(text)})
