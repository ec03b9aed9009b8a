"""The files that a study depends on: digests of what they hold, and names without their folders."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from oddslib.studies.study import WORK_FOLDER

_PACKAGE = Path(__file__).parents[1]
_WITHOUT_DATA = ("__pycache__", "_ext", "templates")


def texts_in(value: Any, skipped: Collection[str] = ()) -> Iterator[str]:
    """In plain data, apart from what is under the `skipped` keys."""
    if isinstance(value, Mapping):
        value = [item for key, item in value.items() if key not in skipped]
    if isinstance(value, list):
        yield from (text for item in value for text in texts_in(item, skipped))
    elif isinstance(value, str):
        yield value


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
    digest, walked = hashlib.sha256(), set()
    for parent, folders, names in os.walk(path, followlinks=True):
        walked.add(os.path.realpath(parent))
        # Readers skip hidden entries, and a run's own results must not count as a change.
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and not os.path.isdir(Path(parent, name, WORK_FOLDER))
            and os.path.realpath(Path(parent, name)) not in walked
        )
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            digest.update(os.fsencode(file.relative_to(path)) + checksum_of(file).encode())
    return digest.hexdigest()


def shipped_digest() -> str:
    """Of the strategies, policies and tables that come with oddslib."""
    files = (each for each in sorted(_PACKAGE.glob("[!_]*/**/[!.]*")) if each.suffix != ".py")
    data = (each for each in files if each.parent.name not in _WITHOUT_DATA)
    return hashlib.sha256("".join(map(checksum_of, data)).encode()).hexdigest()


def without_folders(value: Any, folders: Collection[str]) -> Any:
    """Plain data with these folders cut from its paths, since results are passed around."""
    longest_first = sorted({*folders} - {os.sep}, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w./])(?:{'|'.join(map(re.escape, longest_first))})(/|$)")

    def cut(item: Any) -> Any:
        if isinstance(item, Mapping):
            return {key: cut(each) for key, each in item.items()}
        if isinstance(item, str):
            return pattern.sub(lambda found: "" if found[1] else ".", item)
        return [cut(each) for each in item] if isinstance(item, list) else item

    return cut(value) if longest_first else value
