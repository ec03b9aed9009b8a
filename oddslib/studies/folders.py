"""Writing a result folder: claiming it, and replacing each file whole or not at all."""

import fcntl
import json
import os
import re
import shutil
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from oddslib._version import VERSION
from oddslib.errors import InputError
from oddslib.files import replacing
from oddslib.outputs import keep_as_backup, saving
from oddslib.result_text import csv_text
from oddslib.studies.manifests import (
    FORMAT,
    FORMAT_VERSION,
    MANIFEST,
    OUTPUTS,
    DamagedManifestError,
    Manifest,
    read_manifest,
)
from oddslib.studies.named_files import checksum_of
from oddslib.studies.study import WORK_FOLDER, Question, Study

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_A_TIME = 50_000
_ADVICE = "Choose another folder with --out, or a new one."


def output_stem(question: Question, place: int) -> str:
    """The name in the result folder, less its suffix, of a file that a point produces."""
    return f"{OUTPUTS}/{question.name}" + (f"/{place + 1}" if question.labels else "")


def earlier_manifest(folder: Path, study: Study) -> Manifest | None:
    """What an earlier run of this study left. Any other folder that has files is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{str(folder)!r} is a file, not a folder. {_ADVICE}")
    places = [place for place in (folder, folder / WORK_FOLDER) if (place / MANIFEST).exists()]
    if not places:
        for other in sorted({p.name for p in folder.glob("*")} - {WORK_FOLDER, ".DS_Store"}):
            raise InputError(
                f"{str(folder)!r} is not a result folder: it holds {other!r}. {_ADVICE}"
            )
        return None
    manifest = _whole_manifest(folder, places)
    if not _is_same_study(manifest, study):
        raise InputError(
            f"{str(folder)!r} holds the results of another study, {manifest['title']!r}. {_ADVICE}"
        )
    return manifest


def _whole_manifest(folder: Path, places: list[Path]) -> Manifest:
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


def _files_of(name: str, entry: Mapping[str, Any]) -> list[str]:
    return [f"{name}.parquet", f"{name}.csv", *(each["file"] for each in entry.get("outputs", ()))]


class ResultFolder:
    """A locked folder. Its manifest lists a table as finished only while its files are whole."""

    def __init__(
        self, path: Path, study: Study, seed: int, options: Manifest, entries: dict[str, Manifest]
    ) -> None:
        self._path, self._entries = path, entries
        self._manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "version": VERSION,
            "title": study.title,
            "description": study.description,
            "seed": seed,
            "source": study.path.name if study.path else None,
            "options": options,
            "study": study.given,
            "analyses": entries,
        }

    def begin(self, earlier: Manifest | None, inputs: Collection[Path]) -> None:
        """List this run's analyses, and clear away what is out of date, unless the run reads it."""
        before = earlier["analyses"] if earlier else {}
        kept = {name for name, entry in self._entries.items() if entry["finished"]}
        files = {n: _files_of(n, before.get(n, {})) for n in {*before, *self._entries} - kept}
        affected = {(self._path / file).resolve() for each in files.values() for file in each}
        for path in affected & {each.resolve() for each in inputs}:
            raise InputError(
                f"{str(path)!r} is a result that this run would replace. Copy it out of the folder."
            )
        if earlier and earlier["version"] != VERSION:
            self._set_aside(earlier)
        for name in files:
            old = before.get(name, {})
            ours = old.get("files") or old.get("outdated") or {}
            for file in files[name]:
                is_unwanted = name not in self._entries or file.startswith(f"{OUTPUTS}/")
                if is_unwanted and checksum_of(self._path / file) == ours.get(file):
                    (self._path / file).unlink()
            if name in self._entries and ours:
                # The old table stays until the new one is ready, and must be known as ours then.
                self._entries[name]["outdated"] = ours
        # A run that was killed may have left drafts.
        for place in (self._path, *(self._path / WORK_FOLDER).glob("**")):
            for draft in place.glob(f".{'[0-9a-f]' * 16}.part"):
                draft.unlink(missing_ok=True)
        manifest, copy = self._path / MANIFEST, self._path / WORK_FOLDER / MANIFEST
        if manifest.exists() and copy.exists() and manifest.read_bytes() != copy.read_bytes():
            keep_as_backup(manifest)
        self._write_manifest()

    def _set_aside(self, earlier: Manifest) -> None:
        aside = self._path / re.sub(r"[^\w.+-]", "_", f"oddslib-{earlier['version']}")[:80]
        aside.mkdir(exist_ok=True)
        for file in (each for entry in earlier["analyses"].items() for each in _files_of(*entry)):
            if (self._path / file).is_file():
                (aside / file).parent.mkdir(parents=True, exist_ok=True)
                if (aside / file).exists():
                    keep_as_backup(aside / file)
                shutil.move(self._path / file, aside / file)
        with saving(aside / MANIFEST) as draft:
            draft.write_text(json.dumps(earlier, indent=2))
        warnings.warn(
            f"The tables from oddslib {earlier['version']} are moved to {str(aside)!r}. "
            f"Version {VERSION} computes its own.",
            stacklevel=1,
        )

    def place_output(self, name: str, saved: Path, checksum: str) -> None:
        """Give a file that a point has produced its name in the folder."""
        if checksum_of(path := self._path / name) != checksum:
            path.parent.mkdir(parents=True, exist_ok=True)
            with saving(path) as draft:
                try:
                    # Solutions can be large, and a link takes no room.
                    draft.hardlink_to(saved)
                except OSError:
                    shutil.copyfile(saved, draft)

    def finish(self, name: str, frame: "pd.DataFrame", entry: dict[str, Any]) -> None:
        ours = [each[:16] for each in self._entries[name].pop("outdated", {}).values()]
        with saving(self._path / f"{name}.parquet", ours) as draft, _synced(draft) as file:
            frame.to_parquet(file, index=False)
        with saving(self._path / f"{name}.csv", ours) as draft, _synced(draft) as file:
            for start in range(0, len(frame) or 1, _ROWS_AT_A_TIME):
                file.write(csv_text(frame[start : start + _ROWS_AT_A_TIME], not start).encode())
        files = {each: checksum_of(self._path / each) for each in _files_of(name, entry)}
        self._entries[name] |= {"finished": True, "files": files, **entry}
        self._write_manifest()

    def _write_manifest(self) -> None:
        data = f"{json.dumps(self._manifest, indent=2)}\n".encode()
        # The copy shows that the folder is this study's, whatever becomes of the other.
        for folder in (self._path / WORK_FOLDER, self._path):
            with replacing(folder / MANIFEST) as draft, _synced(draft) as file:
                file.write(data)


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
