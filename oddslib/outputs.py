"""The one rule for every file that oddslib writes.

An input is never written over. A file in the way is replaced only if it is oddslib's own unchanged
output, and is otherwise kept as a backup. Text and pictures are known as ours by their *seal*, a
closing comment that holds a digest of the rest. Strategies and solutions have none, because they
took long to make, and so are always kept.
"""

import filecmp
import hashlib
import itertools
import os
import warnings
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from oddslib.errors import InputError, listed, read_path
from oddslib.files import replacing

_MARKUP, _TOML = b"<!-- %b -->\n", b"# %b\n"
_COMMENTS = {".pdf": b"%% %b\n", ".phh": _TOML, ".phhs": _TOML}
_COMMENTS |= dict.fromkeys((".html", ".md", ".svg"), _MARKUP)
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"


def output_path(given: object, argument: str, suffixes: Collection[str] = ()) -> Path:
    """The file that a user wants written. Call it before a long run, so as to refuse at once."""
    path = read_path(given, argument, written=True)
    if suffixes and path.suffix.lower() not in suffixes:
        problem = f"its name must end in {listed(suffixes)}"
    elif os.path.isdir(path):
        problem = "it is a folder. Choose another name"
    elif os.path.exists(path) and not os.path.isfile(path):
        problem = "it is not an ordinary file. Choose another name"
    elif not os.path.isdir(path.parent):
        problem = f"there is no folder {str(path.parent)!r}. Make it, or choose another"
    elif not os.access(path.parent, os.W_OK):
        problem = "its folder is read-only. Choose another"
    else:
        return path
    raise InputError(f"Cannot write {str(path)!r}: {problem}.", argument=argument)


@contextmanager
def saving(path: Path, ours: Collection[str] = ()) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if all goes well.

    A CSV file has no room for a seal, so its writer keeps its `digest` and passes it in `ours`.
    """
    backup = None
    with replacing(path) as draft:
        yield draft
        _add_seal(draft, path.suffix.lower())
        if path.is_file() and not (filecmp.cmp(path, draft, False) or is_ours(path, ours)):
            backup = keep_as_backup(path)
    if backup:
        warnings.warn(f"The earlier {str(path)!r} is kept as {backup.name!r}.", stacklevel=3)


def keep_as_backup(path: Path) -> Path:
    names = (f"{path.name}.bak{number if number > 1 else ''}" for number in itertools.count(1))
    return path.rename(next(x for x in map(path.with_name, names) if not os.path.lexists(x)))


def digest(data: bytes | memoryview) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def is_ours(path: Path, digests: Collection[str] = ()) -> bool:
    """Whether a file is empty, has one of these digests, or bears an unbroken seal."""
    ending = _ending(b"", path.suffix.lower())
    if not (ending or digests):
        return not path.stat().st_size
    data = path.read_bytes()
    body = memoryview(data)[: -len(ending)]
    is_sealed = bool(ending) and data.endswith(_ending(body, path.suffix.lower()))
    return is_sealed or not data or digest(data) in digests


def _ending(body: bytes | memoryview, suffix: str) -> bytes:
    seal = b"oddslib " + digest(body).encode()
    if suffix == ".png":
        chunk = b"tEXtComment\0" + seal
        return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + _PNG_END
    return _COMMENTS[suffix] % seal if suffix in _COMMENTS else b""


def _add_seal(draft: Path, suffix: str) -> None:
    if _ending(b"", suffix):
        with draft.open("r+b") as file:
            body = file.read().removesuffix(_PNG_END)
            file.seek(len(body))
            file.write(_ending(body, suffix))
