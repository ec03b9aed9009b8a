"""Reading and writing files, for every format."""

import codecs
import re
import secrets
import tomllib
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from oddslib.errors import InputError, quoted
from oddslib.options import Option

MAX_NESTING = 32

Encoding = Annotated[
    str | None,
    Option(
        "The encoding of text files that have no byte-order mark, such as cp1251. Default: UTF-8, "
        "or else Windows-1252."
    ),
]

_EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)
_MANY_DOTS = re.compile(rf"\.(?:[^.\n]*+\.){{{MAX_NESTING}}}")
_LONG_KEY = re.compile(rf"\.(?:[^.\n=,]*+\.){{{MAX_NESTING}}}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if all goes well."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.strerror is None:
            raise
        raise OSError(f"Could not write {str(path)!r}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


def read_bytes(path: Path, most: int) -> bytes:
    """The contents of a file, which is refused if it has more than `most` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"Could not read {str(path)!r}: {error.strerror}.") from None
    if len(data) > most:
        raise InputError(f"{path.name} is over the limit of {most / 10**6:g} MB. Split it.")
    return data


def checked_encoding(encoding: Any) -> str | None:
    """Python's own name for a text encoding."""
    if encoding is None:
        return None
    try:
        "text".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"encoding must name a text encoding, such as 'cp1251', not {quoted(encoding)}.",
            argument="encoding",
        ) from None
    return codecs.lookup(encoding).name


def text_and_fit(data: bytes, source: str, *encodings: str | None) -> tuple[str, bool]:
    """The text, and whether all the bytes fit its encoding. Messages call the file `source`.

    A byte-order mark decides, or else the first of the named encodings that fits. With none named
    it is UTF-8, or else Windows-1252 with a warning.
    """
    from bs4 import UnicodeDammit

    named = [checked_encoding(each) or "" for each in encodings if each is not None]
    if data in _EMPTY_FILES:
        return "", True
    # Latin-1 decodes any bytes, so the library never goes on to guess.
    found = UnicodeDammit(data, user_encodings=[*(named or ["utf-8", "windows-1252"]), "l1"])
    text, used = found.unicode_markup or "", found.original_encoding
    fits = used != "l1" and found.detector.sniffed_encoding in (None, used) and "\0" not in text
    if fits and used == "windows-1252":
        warnings.warn(
            f"{source} is not UTF-8, so it was read as Windows-1252. If letters look wrong, name "
            "its encoding with --encoding (encoding= in Python).",
            stacklevel=2,
        )
    return text, fits


def decoded(data: bytes, source: str, *encodings: str | None) -> str:
    """As `text_and_fit`, where bytes that do not fit are refused."""
    text, fits = text_and_fit(data, source, *encodings)
    if not fits:
        usual = "UTF-8, in UTF-16 with a byte-order mark or in Windows-1252"
        expected = " or ".join(filter(None, encodings)) or usual
        raise InputError(
            f"{source} is not text in {expected}, or it mixes encodings. Save it as UTF-8, or "
            "name its encoding with --encoding (encoding= in Python)."
        )
    return text


def too_deeply_nested(source: str) -> InputError:
    return InputError(f"{source} is nested more deeply than the limit of {MAX_NESTING} levels.")


def parsed_toml(
    text: str, source: str, parse_float: Callable[[str], Any] = float
) -> dict[str, Any]:
    """The tables of a TOML document, with any line endings, nested at most MAX_NESTING deep."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # The parser's memory grows with the square of a dotted key's length, so those are found first.
    if _MANY_DOTS.search(text) and _LONG_KEY.search(_STRING_OR_COMMENT.sub("", text)):
        raise too_deeply_nested(source)
    try:
        tables = tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise too_deeply_nested(source) from None
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{source} is not valid TOML: {error}.") from None
    level: list[Any] = [tables]
    for _ in range(MAX_NESTING):
        members = (each.values() if type(each) is dict else each for each in level)
        level = [item for items in members for item in items if type(item) in (dict, list)]
        if not level:
            return tables
    raise too_deeply_nested(source)
