"""Writing a result folder: claiming it, and replacing each file whole or not at all."""

import fcntl
import json
import os
import re
import shutil
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from oddslib._version import VERSION
from oddslib.errors import InputError
from oddslib.files import replacing
from oddslib.studies.csv_files import write_csv
from oddslib.studies.manifests import (
    FORMAT,
    FORMAT_VERSION,
    MANIFEST,
    OUTPUTS,
    DamagedManifestError,
    Manifest,
    read_manifest,
)
from oddslib.studies.named_files import checksum_of, without_folders
from oddslib.studies.study import WORK_FOLDER, Question, Study

if TYPE_CHECKING:
    import pandas as pd

_SUFFIXES = (".parquet", ".csv")
_ADVICE = "Choose another folder with --out, or a new one."


def saved_work_path(folder: Path) -> Path:
    return folder / WORK_FOLDER / "work.sqlite"


def output_stem(question: Question, place: int) -> str:
    """The name in the result folder, less its suffix, of a file that a point produces."""
    return f"{OUTPUTS}/{question.name}" + (f"/{place + 1}" if question.labels else "")


def earlier_manifest(folder: Path, study: Study) -> Manifest | None:
    """What an earlier run of this study left. Any other folder that has files is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{str(folder)!r} is a file, not a folder. {_ADVICE}")
    if not (folder / MANIFEST).exists():
        others = [p.name for p in folder.glob("*") if p.name not in (WORK_FOLDER, ".DS_Store")]
        if others and not (folder / WORK_FOLDER / MANIFEST).exists():
            raise InputError(
                f"{str(folder)!r} is not a result folder: it holds {min(others)!r}. {_ADVICE}"
            )
        if not (folder / WORK_FOLDER / MANIFEST).exists():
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
    places = [place for place in (folder, folder / WORK_FOLDER) if (place / MANIFEST).exists()]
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
    before, now = (without_folders(each, each, study.folder) for each in (before, now))
    signs = [
        bool(study.given.get("title")) and study.title == manifest["title"],
        Path(str(manifest.get("source") or "")).stem == (study.path.stem if study.path else ""),
        any(name in now or keys in now.values() for name, keys in before.items()),
    ]
    return sum(signs) >= 2 or (signs[2] and all(keys in now.values() for keys in before.values()))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when a process ends, so a killed run leaves none behind."""
    (folder / WORK_FOLDER).mkdir(parents=True, exist_ok=True)
    with (folder / WORK_FOLDER / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another run is using {str(folder)!r}. Wait for it, or choose another folder."
            ) from None
        yield


def is_intact(folder: Path, name: str, entry: Mapping[str, Any]) -> bool:
    files = entry["files"]
    return all(checksum_of(folder / file) == files.get(file) for file in _files_of(name, entry))


def _outputs_of(entry: Mapping[str, Any]) -> list[str]:
    return [output["file"] for output in entry.get("outputs", ())]


def _files_of(name: str, entry: Mapping[str, Any]) -> list[str]:
    return [name + suffix for suffix in _SUFFIXES] + _outputs_of(entry)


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
        for file in (each for owned in self._owned.items() for each in _files_of(*owned)):
            if (self._path / file).is_file():
                (aside / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self._path / file, aside / file)
        data = json.dumps(earlier, indent=2).encode()
        self._write(f"{aside.name}/{MANIFEST}", lambda file: file.write(data))
        warnings.warn(
            f"The tables from oddslib {earlier['version']} are moved to {str(aside)!r}. "
            f"Version {VERSION} computes its own.",
            stacklevel=1,
        )

    def begin(self, entries: dict[str, dict[str, Any]], inputs: Collection[Path]) -> None:
        """List this run's analyses, and drop the files that are out of date or no longer asked for.

        `inputs` are the files that the run reads.
        """
        outdated = [
            self._path / file
            for name, entry in self._owned.items()
            if not entries.get(name, {}).get("finished")
            for file in _outputs_of(entry)
        ]
        for path in {each.resolve() for each in outdated} & {each.resolve() for each in inputs}:
            raise InputError(
                f"{str(path)!r} is a result that this run would replace. Copy it out of the folder."
            )
        for name in entries.keys() - self._owned.keys():
            for path in (self._path / (name + suffix) for suffix in _SUFFIXES):
                if path.exists() and name.casefold() not in map(str.casefold, self._owned):
                    raise InputError(
                        f"{str(path)!r} is not from this study. Move it, or rename the analysis."
                    )
        for name in self._owned.keys() - entries.keys():
            for suffix in _SUFFIXES:
                (self._path / (name + suffix)).unlink(missing_ok=True)
        # A run that was killed may have left drafts.
        places = (self._path, *(self._path / WORK_FOLDER).glob("**"))
        for path in (*outdated, *(draft for each in places for draft in each.glob(".*.part"))):
            path.unlink(missing_ok=True)
        self.manifest["analyses"] = entries
        self._write_manifest()

    def place_output(self, name: str, saved: Path, checksum: str) -> None:
        """Give a file that a point has produced its name in the folder."""
        path = self._path / name
        if checksum_of(path) == checksum:
            return
        if path.exists():
            raise InputError(f"{str(path)!r} is not from this study. Move it, and run again.")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            # Solutions can be large, and a link takes no room.
            path.hardlink_to(saved)
        except OSError:
            with replacing(path) as draft:
                shutil.copyfile(saved, draft)

    def finish(self, name: str, frame: "pd.DataFrame", entry: dict[str, Any]) -> None:
        self._write(f"{name}.parquet", lambda file: frame.to_parquet(file, index=False))
        self._write(f"{name}.csv", lambda file: write_csv(frame, file))
        files = {file: checksum_of(self._path / file) for file in _files_of(name, entry)}
        self.manifest["analyses"][name] |= {"finished": True, "files": files, **entry}
        self._write_manifest()

    def _write_manifest(self) -> None:
        data = f"{json.dumps(self.manifest, indent=2)}\n".encode()
        # The copy shows that the folder is this study's, whatever becomes of the other.
        for name in (f"{WORK_FOLDER}/{MANIFEST}", MANIFEST):
            self._write(name, lambda file: file.write(data))

    def _write(self, name: str, write: Callable[[BinaryIO], object]) -> None:
        path = self._path / name
        try:
            with replacing(path) as draft, draft.open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), str(path)) from None
