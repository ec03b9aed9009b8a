"""Asking one point, and its answer in the form that is stored and sent."""

import hashlib
import json
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, Self

import numpy as np

from oddslib._version import VERSION
from oddslib.analysis.declaration import ANALYSES
from oddslib.analysis.jobs import Answer
from oddslib.errors import InputError, is_list
from oddslib.montecarlo.options import Run
from oddslib.montecarlo.watch import Watch, Watcher, watched_by
from oddslib.options import parameters_of
from oddslib.studies.named_code import NAMED_MODULE, code_digest
from oddslib.studies.study import Arguments, Point, Question, options_of
from oddslib.user_code import code_refused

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
def _file_arguments(kind: str) -> list[str]:
    return [name for name, option in options_of(ANALYSES[kind]).items() if option.files]


@dataclass(frozen=True)
class Asker:
    """What all the points of a run share. It travels to workers."""

    seed: int
    threads: int
    # Where to look for the user's code, or None if none may run.
    code_folder: str | None
    # The modules that the study names, each with a digest of its source.
    modules: tuple[tuple[str, str], ...] = ()

    def with_code_of(self, questions: Iterable[Question]) -> Self:
        if not self.code_folder:
            return self
        calls = (each for q in questions for each in (q.fixed, *(p.arguments for p in q.points)))
        names = sorted({name for call in calls for name in _modules_in(call)})
        return replace(self, modules=tuple((n, code_digest(n, self.code_folder)) for n in names))

    def call(self, question: Question, point: Point) -> dict[str, Any]:
        """A point's arguments, with its seed.

        A sweep's points share the seed, which sharpens their differences. A table's rows are
        unrelated, so each has a seed of its own, from what it asks and not from where it stands.
        """
        call = question.call(point)
        if "seed" in _signature(question.kind)[0] and "seed" not in point.arguments:
            call.setdefault("seed", self.seed)
            if point.row:
                asked = f"{call['seed']} {point.row}".encode(errors="replace")
                call["seed"] = int.from_bytes(hashlib.sha256(asked).digest()[:6])
        return call

    def answer(self, kind: str, call: Arguments, watcher: Watcher) -> Answer:
        required, records = _signature(kind)
        arguments = {name: value for name, value in call.items() if name not in records}
        for name in call.keys() & records:
            record = arguments.get(records[name]) or {}
            if not isinstance(record, dict) or name in record:
                raise InputError(f"Give {name} in {records[name]} or on its own, not both.")
            arguments[records[name]] = {**record, name: call[name]}
        for name in required.keys() - arguments.keys():
            if required[name]:
                raise InputError(f"There is no value for {name}.")
        running = {"threads": self.threads, "progress": False}
        arguments |= {name: value for name, value in running.items() if name in required}
        with watched_by(watcher), code_refused(None if self.code_folder else _CODE_ADVICE):
            return ANALYSES[kind].answer(**arguments)

    def check(self, kind: str, call: Arguments) -> None:
        """Raise what the analysis would say of its input, and do none of its work."""
        for name in _file_arguments(kind):
            for path in _paths(call.get(name)):
                if not (path.isdecimal() or os.path.exists(path)):
                    raise InputError(f"{name} is {path!r}, and there is no such file or folder.")
        with suppress(TakesLong):
            self.answer(kind, call, _refuse_work)

    def keys(self, question: Question) -> list[bytes]:
        """For each point, a digest of all that its answer depends on."""
        files = _file_arguments(question.kind)
        digest, modules = cache(_digest_of), dict(self.modules)
        keys = []
        for point in question.points:
            call = self.call(question, point)
            parts = [json.dumps([VERSION, question.kind, sorted(call.items())], default=str)]
            parts += [digest(path) for name in files for path in _paths(call.get(name))]
            parts += [modules[name] for name in _modules_in(call)] if modules else []
            keys.append(hashlib.sha256(" ".join(parts).encode()).digest()[:16])
        return keys


def _modules_in(call: Arguments) -> list[str]:
    return NAMED_MODULE.findall(json.dumps(sorted(call.items()), default=str, ensure_ascii=False))


def _paths(value: Any) -> Iterator[str]:
    yield from (item for item in (value if is_list(value) else [value]) if isinstance(item, str))


def _digest_of(name: str) -> str:
    digest, path = hashlib.sha256(), Path(name)
    for file in sorted(path.rglob("*.[pP][hH][hH]*")) if path.is_dir() else [path]:
        if file.is_file():
            with suppress(OSError), file.open("rb") as content:
                digest.update(os.fsencode(file) + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


class TakesLong(BaseException):
    """Stops an analysis from within its loop. It is no Exception, so that nothing catches it."""

    def __init__(self, seconds: float = 0) -> None:
        self.seconds = seconds


def _refuse_work(run: Run, unit: str) -> NoReturn:
    raise TakesLong


def impatient(most_seconds: float, after: float) -> Watcher:
    """Raises TakesLong, with a forecast, once `after` has passed and it looks like taking more."""
    asked = time.monotonic()

    class Impatient(Watch):
        def __init__(self, run: Run, unit: str) -> None:
            super().__init__(run, unit)
            self._first: tuple[float, int] | None = None

        def show(self, done: int, needed: int) -> None:
            now = time.monotonic()
            # The first chunk may have loaded tables, so the pace is taken from the later ones.
            since, before = self._first = self._first or (now, done)
            if (done > before and now - since >= after) or now - asked > 2 + most_seconds:
                left = (needed - done) * (now - since) / max(done - before, 1)
                if now - asked + left > most_seconds:
                    raise TakesLong(now - asked + left)

    return Impatient


def packed(answer: Answer) -> bytes:
    """JSON keeps every bit of a float, and zlib adds a checksum."""
    columns = {name: _listed(cells) for name, cells in answer.columns.items()}
    data = json.dumps([columns, answer.attrs], default=_listed).encode()
    # Most answers are tiny, and clearing full-size tables would take longer than packing them.
    packer = zlib.compressobj(1, wbits=10, memLevel=2) if len(data) < 2000 else zlib.compressobj(1)
    return packer.compress(data) + packer.flush()


def _listed(cells: Any) -> Any:
    if isinstance(cells, np.ndarray | np.generic):
        return cells.tolist()
    return cells if isinstance(cells, str | int | float | list | None) else list(cells)


def unpacked(data: bytes) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    """The columns, each with a value for every row, and the attrs."""
    columns, attrs = json.loads(zlib.decompress(data))
    rows = next((len(cells) for cells in columns.values() if isinstance(cells, list)), 1)
    return {k: v if isinstance(v, list) else [v] * rows for k, v in columns.items()}, attrs
