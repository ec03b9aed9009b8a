"""The files that a study's arguments name: finding them, and a digest of what they hold."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from oddslib.analysis.declaration import ANALYSES
from oddslib.studies.study import WORK_FOLDER, Arguments, options_of

# A name may be a part of a longer text, as in "beers=2, strategy=home.strategy,discards=random".
_NAME_START = re.compile(r"^@?|[=,@]\s*")
_NAME_END = re.compile(r"\.\w*[^\W\d]\w*")
_UNUSUAL = re.compile(r'[./"\\@]')


@cache
def file_options(kind: str) -> list[str]:
    """The arguments of an analysis that always name files or folders to read."""
    return [name for name, option in options_of(ANALYSES[kind]).items() if option.files]


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(item)


class NamedFiles:
    """Any text in an argument may be the name of a file, such as a strategy or a range.

    To take text for a name when it is none does no harm, since only a file that exists counts.
    """

    def __init__(self, folder: str) -> None:
        self._folder, self._here = folder, set()
        with suppress(OSError):
            self._here = set(os.listdir(folder))
        self._named: dict[str, list[str]] = {}
        # Of every file and folder that has been asked about, by its name as it was given.
        self.digests: dict[str, str] = {}

    def may_be_in(self, shown: str) -> bool:
        """A quick first test, on the `repr` of some arguments."""
        return bool(_UNUSUAL.search(shown)) or not self._here.isdisjoint(shown.split("'"))

    def digests_in(self, kind: str, call: Arguments) -> list[str]:
        names = [name for option in file_options(kind) for name in texts_in(call.get(option))]
        for text in texts_in(call):
            if "." in text or "/" in text or text.removeprefix("@") in self._here:
                names += self._files_in(text)
        for name in names:
            if name not in self.digests:
                self.digests[name] = digest_of(path_of(name, self._folder))
        return [self.digests[name] for name in names]

    def _files_in(self, text: str) -> list[str]:
        if text not in self._named:
            names = {text.removeprefix("@")} | {
                text[start.end() : end.end()]
                for end in _NAME_END.finditer(text)
                for start in _NAME_START.finditer(text, 0, end.start())
            }
            self._named[text] = sorted(n for n in names if os.path.isfile(path_of(n, self._folder)))
        return self._named[text]


def path_of(name: str, folder: str) -> Path:
    return Path(folder, os.path.expanduser(name))


def checksum_of(path: Path) -> str:
    """The SHA-256 of a file, or "" if it cannot be read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def digest_of(path: Path) -> str:
    """Of a file, or of the names and contents of a folder's files, wherever the folder is."""
    if not os.path.isdir(path):
        return checksum_of(path)
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(path):
        # Readers skip hidden entries, and a run's own results must not count as a change.
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not os.path.isdir(Path(parent, name, WORK_FOLDER))
        )
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            digest.update(os.fsencode(file.relative_to(path)) + checksum_of(file).encode())
    return digest.hexdigest()


def without_folders(value: Any, given: Any, folder: str) -> Any:
    """Plain data with the absolute paths in `given` cut short, since manifests are passed around.

    A path is made relative to the study's `folder`, or else to its own.
    """
    paths = (
        text[start.end() : end]
        for text in texts_in(given)
        for start in _NAME_START.finditer(text)
        if text.startswith(os.sep, start.end())
        for end in [len(text), *(found.end() for found in _NAME_END.finditer(text))]
    )
    outside = (p for p in paths if os.path.exists(p) and not Path(p).is_relative_to(folder))
    folders = {folder, *(str(Path(path).parent) for path in outside)} - {os.sep}
    longest_first = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./])(?:{longest_first})/")

    def cut(item: Any) -> Any:
        if isinstance(item, Mapping):
            return {key: cut(each) for key, each in item.items()}
        if isinstance(item, list):
            return [cut(each) for each in item]
        return "." if item == folder else pattern.sub("", item) if isinstance(item, str) else item

    return cut(value) if folders else value
