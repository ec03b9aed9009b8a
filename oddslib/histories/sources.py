"""Finding hand histories in files, folders and zip files, and handing each to its reader."""

import gzip
import os
import re
import warnings
import zipfile
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Any, cast

from oddslib.errors import InputError, PathLike, is_list, read_path
from oddslib.files import text_and_fit
from oddslib.histories import phh, pokernow_logs, sites
from oddslib.histories.formats import PHH_SUFFIXES, UNREAD, WHAT_IS_READ, ZIP_STARTS, format_of
from oddslib.histories.record import Entry, UnreadFileError, refused
from oddslib.options import Option

# The most of a file that is held at once: all of a PHH file or a log, or one line of a site's text.
MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
# Hand histories shrink about tenfold. A zip file may pass this ratio only while it is small.
MAX_ZIP_RATIO = 500

_BLOCK_BYTES = 1 << 22
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)

Paths = Annotated[
    PathLike | Sequence[PathLike],
    Option(
        "A file of PHH, PokerStars, GGPoker or PokerNow hands, a folder or a zip file to search, "
        "or several.",
        many=True,
        or_one=True,
        files="read",
    ),
]


@dataclass(frozen=True)
class Source:
    """A file, or a member of a zip file."""

    # Its path below the folder that holds them all, and as messages give it.
    name: str
    shown: str
    path: Path
    member: zipfile.ZipInfo | None
    size: int
    # A file that was asked for by name must be a hand history. Others are passed over if not.
    is_named: bool


def find_sources(given: Any) -> list[Source]:
    found: dict[Path, tuple[Path, str, bool]] = {}
    for item in given if is_list(given) else [given]:
        path = read_path(item, "path")
        is_folder = os.path.isdir(path)
        for file in _files_under(path) if is_folder else [path]:
            full = Path(os.path.abspath(file))
            if full in found:
                raise InputError(f"{str(file)!r} is given twice. Give each file once.")
            found[full] = file, str(Path(item, file.relative_to(path))), not is_folder
    histories = [full for full, (file, _, named) in found.items() if named or may_hold_hands(file)]
    if not histories:
        raise nothing_found(given)
    for full in histories:
        # This keeps an output from being written over it.
        read_path(full, "path")
    top = os.path.commonpath([full.parent for full in histories])
    return [
        source
        for full in histories
        for source in _sources_in(full.relative_to(top).as_posix(), *found[full])
    ]


def nothing_found(given: Any) -> InputError:
    places = [repr(os.fspath(item)) for item in (given if is_list(given) else [given])]
    if not places:
        return InputError("The list of paths is empty. Give a file or a folder.", argument="path")
    return InputError(
        f"There is no .phh or .phhs file, and no site's hand history, in {', '.join(places)}. "
        f"{WHAT_IS_READ}",
        argument="path",
    )


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename!r}: {error.strerror}.")

    files, walked = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A link may lead back to a folder that has been read.
        if (real := os.path.realpath(parent)) in walked:
            folders.clear()
            continue
        walked.add(real)
        # Hidden entries are other programs' copies, such as .ipynb_checkpoints and ._hand.phh.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def may_hold_hands(file: Path) -> bool:
    # Opening a pipe would wait for ever. A link that leads nowhere may have led to hands.
    if not file.is_file():
        return file.suffix.lower() in (*PHH_SUFFIXES, ".zip")
    try:
        with file.open("rb") as opened, _unpacked(opened, file.name, file.stat().st_size) as data:
            return format_of(data, file.name, is_named=False)[0] is not None
    except (OSError, InputError, *_DAMAGED):
        return True


def _most_unpacked(size: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(MAX_BYTES, MAX_ZIP_RATIO * size))


def _unpacks_too_far(what: str) -> InputError:
    return InputError(
        f"{what} unpacks past the limit, which is {MAX_UNPACKED_BYTES:,} bytes, or "
        f"{MAX_ZIP_RATIO} times its own size if that is over {MAX_BYTES:,}. Unpack it yourself.",
        argument="path",
    )


class _BoundedGzip(gzip.GzipFile):
    """A gzip file does not declare its size, so the limit is checked as it is read."""

    most: int

    def read(self, size: int | None = -1) -> bytes:
        if self.tell() > self.most:
            raise _unpacks_too_far("the file")
        return super().read(size)


def _unpacked(file: IO[bytes], name: str, size: int) -> IO[bytes]:
    if not name.lower().endswith(".gz"):
        return file
    unpacking = _BoundedGzip(fileobj=file)
    unpacking.most = _most_unpacked(size)
    return cast("IO[bytes]", unpacking)


def _sources_in(name: str, path: Path, shown: str, is_named: bool) -> list[Source]:
    # A file's name need not be valid text, but a hand_id must be.
    name = os.fsencode(name).decode(errors="backslashreplace")
    try:
        whole = Source(name, shown, path, None, path.stat().st_size, is_named)
        if path.suffix.lower() == ".xlsx" or not (path.is_file() and zipfile.is_zipfile(path)):
            return [whole]
        with zipfile.ZipFile(path) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
    except _DAMAGED:
        return [whole]
    except OSError as error:
        raise InputError(f"Cannot read {shown!r}: {error.strerror}.", argument="path") from None
    # The zip reader never yields more than the size that a member declares.
    if sum(member.file_size for member in members) > _most_unpacked(whole.size):
        raise _unpacks_too_far(repr(shown))
    return [
        Source(f"{name}/{m.filename}", f"{shown}/{m.filename}", path, m, m.file_size, False)
        for m in members
        if m.file_size and not re.search(r"(?:^|/)\.(?!\.?/)", m.filename)
    ]


class Reader:
    """Reads sources in turn. It keeps the last zip file open, as listing one takes time."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._archive: zipfile.ZipFile | None = None
        # How far into the current source it has read.
        self.bytes_read = 0
        # What each of PokerNow's IDs was first called, so that a player keeps one name.
        self._names: dict[str, str] = {}

    def recall(self, sources: Sequence[Source]) -> None:
        """Learn again what reading these taught, for a run that resumes after them."""
        for source in sources:
            if not source.name.lower().endswith(PHH_SUFFIXES):
                with closing(self.entries(source)) as entries:
                    next(entries, None)

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    def entries(self, source: Source) -> Generator[Entry, None, None]:
        """A fault of the whole file is an entry too, the last."""
        self.bytes_read = 0
        try:
            with self._open(source) as file, _unpacked(file, source.name, source.size) as data:
                yield from self._entries(data, source)
        except InputError as error:
            yield refused(None, UnreadFileError(str(error)))
        except _DAMAGED as error:
            yield refused(None, UnreadFileError(f"the packed file is damaged: {error}."))
        except OSError as error:
            cause = error.strerror or error
            yield refused(None, UnreadFileError(f"the file cannot be read: {cause}."))

    def _open(self, source: Source) -> IO[bytes]:
        if source.member is None:
            return source.path.open("rb")
        if source.member.flag_bits & 1:
            raise InputError("the file needs a password. Unpack it yourself.")
        # Python unpacks the other methods without a bound on memory.
        if source.member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("the file is packed by a method other than deflate. Unpack it.")
        if not self._archive or self._archive.filename != str(source.path):
            self.close()
            self._archive = zipfile.ZipFile(source.path)
        return self._archive.open(source.member)

    def _entries(self, file: IO[bytes], source: Source) -> Iterator[Entry]:
        kind, head = format_of(file, source.name, source.is_named)
        if kind == "site":
            yield from sites.entries(self._blocks(head, file, source))
        elif kind == "phh":
            yield from phh.entries(self._text(self._whole(head, file), source))
        elif kind == "log":
            data = self._whole(head, file)
            if not data.startswith(ZIP_STARTS):
                data = self._text(data, source).replace("\xa0", " ").encode()
            yield from pokernow_logs.entries(Path(source.name), data, self._names)
        elif kind:
            is_passed_over = kind in ("archive", "renamed PHH") and not source.is_named
            yield refused(None, UnreadFileError(UNREAD[kind], is_passed_over))

    def _whole(self, head: bytes, file: IO[bytes]) -> bytes:
        data = head + file.read(max(MAX_BYTES + 1 - len(head), 0))
        if len(data) > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES:,} bytes. Split it up.")
        self.bytes_read = len(data)
        return data

    def _text(self, data: bytes, source: Source) -> str:
        """Sites cut names short in the middle of a letter, and that must lose no hand."""
        text, fits = text_and_fit(data, repr(source.shown), self._encoding)
        if not fits:
            warnings.warn(
                f"{source.shown!r} has bytes that do not fit its encoding, so letters with accents "
                "may be wrong. Save it again as UTF-8.",
                stacklevel=1,
            )
        return text.replace("\0", "")

    def _blocks(self, head: bytes, file: IO[bytes], source: Source) -> Iterator[str]:
        """Whole lines, each block behind the file's byte-order mark so that it decodes alone."""
        from bs4.dammit import EncodingDetector

        data, marked = EncodingDetector.strip_byte_order_mark(head)
        mark, newline = head.removesuffix(data), "\n".encode(marked or self._encoding or "ascii")
        data += file.read(_BLOCK_BYTES)
        while data:
            more, end = file.read(_BLOCK_BYTES), len(data)
            if more:
                end = data.rfind(newline)
                while end > 0 and end % len(newline):
                    end = data.rfind(newline, 0, end + len(newline) - 1)
                end = 0 if end < 0 else end + len(newline)
            if len(data) > MAX_BYTES:
                raise InputError(f"a line is over the limit of {MAX_BYTES:,} bytes.")
            self.bytes_read += end
            yield self._text(mark + data[:end], source)
            data = data[end:] + more
