"""Finding hand histories in files, folders and zip files, and detecting their format."""

import codecs
import os
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Any

from oddslib.errors import InputError, PathLike, is_list, read_path
from oddslib.files import decoded
from oddslib.histories import phh, sites
from oddslib.histories.record import Entry, refused
from oddslib.options import Option

PHH_SUFFIXES = (".phh", ".phhs")
# The most of a file that is held at once: all of a PHH file, or one line of a site's text.
MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
# Hand histories shrink about tenfold. A zip file may pass this ratio only while it is small.
MAX_ZIP_RATIO = 500

_BLOCK_BYTES = 1 << 22
_HEAD_BYTES = 1 << 16
_ZIP = (b"PK\3\4", b"PK\5\6")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_SITE_HAND = re.compile(rb"(?:Hand|Game) #[\w-]+:[^\r\n]{0,500}\s+Table '|^\W*PokerStars \w+ #\d+:")
_NO_BREAK_SPACE = re.compile(rb"\xc2?\xa0")
_PHH_FIELD = re.compile(rb"""(?:^|[\r\n])\W{0,20}(?:variant|actions)["' \t]*=""")
_OTHER_SITE = re.compile(
    rb"(?i)\bseat ?#?\d+ ?[:-].{0,80}\d.{0,2000}?\b(?:posts?|blind)\b|<session sessioncode"
    rb"|PokerStars.{0,2000}?\*\*\*",
    re.DOTALL,
)

Paths = Annotated[
    PathLike | Sequence[PathLike],
    Option(
        "A file of PHH, PokerStars or GGPoker hands, a folder or a zip file to search, or several.",
        str,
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
    histories = [full for full, (file, _, named) in found.items() if named or _may_hold_hands(file)]
    if not histories:
        raise nothing_found(given)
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
        f"{sites.WHAT_IS_READ}",
        argument="path",
    )


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename!r}: {error.strerror}.")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        # Hidden entries are other programs' copies, such as .ipynb_checkpoints and ._hand.phh.
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def _may_hold_hands(file: Path) -> bool:
    if file.suffix.lower() in (*PHH_SUFFIXES, ".zip"):
        return True
    # Opening a pipe would wait for ever.
    if not file.is_file():
        return False
    try:
        with file.open("rb") as opened:
            return _format(opened.read(_HEAD_BYTES), file.name, is_named=False) is not None
    except OSError:
        return True


def _sources_in(name: str, path: Path, shown: str, is_named: bool) -> list[Source]:
    try:
        whole = Source(name, shown, path, None, path.stat().st_size, is_named)
        if not (path.is_file() and zipfile.is_zipfile(path)):
            return [whole]
        with zipfile.ZipFile(path) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
    except _DAMAGED:
        return [whole]
    except OSError as error:
        raise InputError(f"Cannot read {shown!r}: {error.strerror}.", argument="path") from None
    # The zip reader never yields more than the size that a member declares.
    most = min(MAX_UNPACKED_BYTES, max(MAX_BYTES, MAX_ZIP_RATIO * whole.size))
    if sum(member.file_size for member in members) > most:
        raise InputError(
            f"{shown!r} unpacks past the limit, which is {MAX_UNPACKED_BYTES:,} bytes, or "
            f"{MAX_ZIP_RATIO} times its own size if that is over {MAX_BYTES:,}. Unpack it "
            "yourself, and give the folder.",
            argument="path",
        )
    return [
        Source(f"{name}/{m.filename}", f"{shown}/{m.filename}", path, m, m.file_size, False)
        for m in members
        if m.file_size and not re.search(r"(?:^|/)\.(?!\.?/)", m.filename)
    ]


def _format(head: bytes, name: str, is_named: bool) -> str | None:
    """From the start of a file. Without its zero bytes, UTF-16 reads as any other encoding does."""
    if head.startswith(_ZIP):
        return "zip" if is_named or name.lower().endswith(".zip") else None
    head = _NO_BREAK_SPACE.sub(b" ", head.replace(b"\0", b""))
    # PHH under another name in a folder is taken for a copy, as hand.phh.bak is.
    may_be_phh = is_named or name.lower().endswith(PHH_SUFFIXES)
    if may_be_phh and _PHH_FIELD.search(head):
        return "phh"
    if _SITE_HAND.search(head):
        return "site"
    if _OTHER_SITE.search(head, 0, 4096):
        return "other"
    if name.lower().endswith(PHH_SUFFIXES):
        return "phh"
    return "unknown" if is_named else "zip" if name.lower().endswith(".zip") else None


class Reader:
    """Reads sources in turn. It keeps the last zip file open, as listing one takes time."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._archive: zipfile.ZipFile | None = None
        # How far into the current source it has read.
        self.bytes_read = 0

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    def entries(self, source: Source) -> Generator[Entry, None, None]:
        """A fault of the whole file is an entry too, the last."""
        self.bytes_read = 0
        try:
            with self._open(source) as file:
                yield from self._entries(file, source)
        except InputError as error:
            yield refused(None, error)
        except _DAMAGED as error:
            yield refused(None, f"the zip file is damaged: {error}.")
        except OSError as error:
            yield refused(None, f"the file cannot be read: {error.strerror or error}.")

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
        head = file.read(_HEAD_BYTES)
        kind = _format(head, source.name, source.is_named)
        if kind == "site":
            yield from sites.entries(self._blocks(head, file, source))
        elif kind == "phh":
            data = head + file.read(max(MAX_BYTES + 1 - len(head), 0))
            if (size := len(data)) > MAX_BYTES:
                raise InputError(f"the file is over the limit of {MAX_BYTES:,} bytes. Split it up.")
            self.bytes_read = size
            yield from phh.entries(decoded(data, repr(source.shown), self._encoding))
        elif kind == "zip":
            inner = "is inside another. Unpack that first" if source.member else "is damaged"
            raise InputError(f"the zip file {inner}.")
        elif kind:
            what = "another site's" if kind == "other" else "no known kind of"
            raise InputError(f"the text is {what} hand history. {sites.WHAT_IS_READ}")

    def _blocks(self, head: bytes, file: IO[bytes], source: Source) -> Iterator[str]:
        """Whole lines, each block behind the file's byte-order mark so that it decodes alone."""
        mark = next((bom for bom in (*_WIDE, codecs.BOM_UTF8) if head.startswith(bom)), b"")
        newline = "\n".encode(_WIDE.get(mark, "ascii") if mark else self._encoding or "ascii")
        data = head[len(mark) :] + file.read(_BLOCK_BYTES)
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
            yield decoded(mark + data[:end], repr(source.shown), self._encoding)
            data = data[end:] + more
