"""Writing a result folder: claiming it, and replacing each file whole or not at all."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from oddslib._version import VERSION
from oddslib.errors import InputError
from oddslib.result_text import csv_text
from oddslib.studies.manifests import (
    FORMAT,
    FORMAT_VERSION,
    MANIFEST,
    DamagedManifestError,
    Manifest,
    read_manifest,
)
from oddslib.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

WORK = ".oddslib"
_SUFFIXES = (".parquet", ".csv")
_ADVICE = "Choose another folder with --out, or a new one."
_CSV_ROWS = 20_000


def saved_work_path(folder: Path) -> Path:
    return folder / WORK / "work.sqlite"


def earlier_manifest(folder: Path, study: Study) -> Manifest | None:
    """What an earlier run of this study left. Any other folder that has files is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{str(folder)!r} is a file, not a folder. {_ADVICE}")
    if not (folder / MANIFEST).exists():
        others = [p.name for p in folder.glob("*") if p.name not in (WORK, ".DS_Store")]
        if others and not (folder / WORK / MANIFEST).exists():
            raise InputError(
                f"{str(folder)!r} is not a result folder: it holds {min(others)!r}. {_ADVICE}"
            )
        if not (folder / WORK / MANIFEST).exists():
            return None
    manifest = _whole_manifest(folder)
    if not _is_same_study(manifest, study):
        raise InputError(
            f"{str(folder)!r} holds the results of another study, {manifest['title']!r}. {_ADVICE}"
        )
    for question in study.questions:
        table = question.table and question.table.resolve()
        if (
            table
            and table.suffix == ".csv"
            and table.parent == folder.resolve()
            and table.stem in manifest["analyses"]
        ):
            raise InputError(
                f"{str(question.table)!r} is a result that this run would replace. {_ADVICE}"
            )
    return manifest


def _whole_manifest(folder: Path) -> Manifest:
    places = [place for place in (folder, folder / WORK) if (place / MANIFEST).exists()]
    for place in places:
        with suppress(DamagedManifestError):
            manifest = read_manifest(place)
            if place != places[0]:
                warnings.warn(
                    f"{str(folder / MANIFEST)!r} was damaged, and is rebuilt.", stacklevel=1
                )
            return manifest
    raise InputError(
        f"{str(folder)!r} has a {MANIFEST} that is damaged or is not oddslib's. {_ADVICE}"
    )


def _is_same_study(manifest: Manifest, study: Study) -> bool:
    """It keeps every analysis, or two of these three: its title, its file's name, an analysis."""
    before, now = manifest["study"].get("analyses"), study.given["analyses"]
    before = before if isinstance(before, dict) else {}
    signs = [
        bool(study.given.get("title")) and study.title == manifest["title"],
        Path(str(manifest.get("source") or "")).stem == (study.path.stem if study.path else ""),
        any(name in now or keys in now.values() for name, keys in before.items()),
    ]
    return sum(signs) >= 2 or (signs[2] and all(keys in now.values() for keys in before.values()))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when a process ends, so a killed run leaves none behind."""
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    with (folder / WORK / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another run is using {str(folder)!r}. Wait for it, or choose another folder."
            ) from None
        yield


def is_intact(folder: Path, name: str, entry: Mapping[str, Any]) -> bool:
    return all(_checksum_of(folder / (name + s)) == entry["files"].get(name + s) for s in _SUFFIXES)


def _checksum_of(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class ResultFolder:
    """A locked folder. Its manifest lists a table as finished only while its files are whole."""

    def __init__(self, path: Path, earlier: Manifest | None, heading: dict[str, Any]) -> None:
        self._path = path
        self._owned: dict[str, Any] = earlier["analyses"] if earlier else {}
        self.manifest: Manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "version": VERSION,
            **heading,
        }
        if earlier and earlier["version"] != VERSION:
            self._set_aside(earlier)

    def _set_aside(self, earlier: Manifest) -> None:
        aside = self._path / re.sub(r"[^\w.+-]", "_", f"oddslib-{earlier['version']}")[:80]
        aside.mkdir(exist_ok=True)
        for file in (name + suffix for name in self._owned for suffix in _SUFFIXES):
            if (self._path / file).is_file():
                shutil.move(self._path / file, aside / file)
        (aside / MANIFEST).write_text(json.dumps(earlier, indent=2))
        warnings.warn(
            f"The tables from oddslib {earlier['version']} are moved to {str(aside)!r}. "
            f"Version {VERSION} computes its own.",
            stacklevel=1,
        )

    def begin(self, entries: dict[str, dict[str, Any]]) -> None:
        """List this run's analyses, and drop the tables of those that the study has lost."""
        for name in entries.keys() - self._owned.keys():
            for path in (self._path / (name + suffix) for suffix in _SUFFIXES):
                if path.exists() and name.casefold() not in map(str.casefold, self._owned):
                    raise InputError(
                        f"{str(path)!r} is not from this study. Move it, or rename the analysis."
                    )
        for name in self._owned.keys() - entries.keys():
            for suffix in _SUFFIXES:
                (self._path / (name + suffix)).unlink(missing_ok=True)
        self.manifest["analyses"] = entries
        self._write_manifest()

    def finish(self, name: str, frame: "pd.DataFrame", entry: dict[str, Any]) -> None:
        def write_csv(file: BinaryIO) -> None:
            parts = (frame[at : at + _CSV_ROWS] for at in range(0, len(frame) or 1, _CSV_ROWS))
            for number, part in enumerate(parts):
                file.write(csv_text(part, header=not number).encode())

        self._replace(f"{name}.parquet", lambda file: frame.to_parquet(file, index=False))
        self._replace(f"{name}.csv", write_csv)
        files = {name + suffix: _checksum_of(self._path / (name + suffix)) for suffix in _SUFFIXES}
        self.manifest["analyses"][name] |= {"finished": True, "files": files, **entry}
        self._write_manifest()

    def _write_manifest(self) -> None:
        data = f"{json.dumps(self.manifest, indent=2)}\n".encode()
        # The copy shows that the folder is this study's, whatever becomes of the other.
        for name in (f"{WORK}/{MANIFEST}", MANIFEST):
            self._replace(name, lambda file: file.write(data))

    def _replace(self, name: str, write: Callable[[BinaryIO], object]) -> None:
        unfinished = self._path / WORK / "unfinished"
        try:
            with unfinished.open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(self._path / name)
        except OSError as error:
            raise OSError(
                error.errno, error.strerror or str(error), str(self._path / name)
            ) from None
        finally:
            unfinished.unlink(missing_ok=True)
