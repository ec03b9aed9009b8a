"""Finding, decoding and saving PHH files."""

import codecs
import os
import secrets
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from oddslib.errors import InputError, is_list, quoted, read_path, switch

SUFFIXES = (".phh", ".phhs")
# TOML is parsed whole, and takes several times its size in memory.
MAX_BYTES = 100_000_000


def find_files(given: Any) -> dict[str, Path]:
    """The files to read, each named by its path below the folder that holds them all."""
    found: dict[Path, Path] = {}
    for item in given if is_list(given) else [given]:
        path = read_path(item, "path")
        for file in _files_under(path) if os.path.isdir(path) else [path]:
            full = Path(os.path.abspath(file))
            if full in found:
                raise InputError(f"{str(file)!r} is given twice. Give each file once.")
            found[full] = file
    if not found:
        raise InputError("The list of paths is empty. Give a .phh or .phhs file, or a folder.")
    top = os.path.commonpath([full.parent for full in found])
    return {full.relative_to(top).as_posix(): file for full, file in found.items()}


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename!r}: {error.strerror}.")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        # Hidden entries are other programs' copies, such as .ipynb_checkpoints and ._hand.phh.
        folders[:] = [name for name in folders if not name.startswith(".")]
        wanted = [name for name in names if name.lower().endswith(SUFFIXES)]
        files += [Path(parent, name) for name in wanted if not name.startswith(".")]
    if not files:
        raise InputError(f"There is no .phh or .phhs file in {str(folder)!r}.")
    return sorted(files)


def read_hands(path: Path) -> dict[str | None, Any]:
    """Each hand's fields under its [heading], or under None in a file of one hand."""
    name = repr(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes. Split it up.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name} is not Unicode text at line {line}. Save it as UTF-8.") from None
    try:
        fields = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"), parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML, as a PHH file must be: {error}.") from None
    if not fields:
        raise InputError(f"{name} holds no hand.")
    if all(isinstance(table, dict) for table in fields.values()):
        return dict(fields.items())
    for key, table in fields.items():
        if isinstance(table, dict) and "actions" in table:
            raise InputError(
                f"{name} has fields above its hand {quoted(key)}. Put every field under a "
                "[heading], one for each hand."
            )
    return {None: fields}


def checked_target(given: object, hands: int, overwrite: object) -> Path:
    path = read_path(given, "the file to write")
    name, suffix = repr(str(path)), path.suffix.lower()
    if suffix not in SUFFIXES or (suffix == ".phh" and hands > 1):
        raise InputError(f"End {name} with .phhs, or with .phh for a single hand.")
    if not os.path.isdir(path.parent):
        raise InputError(f"There is no folder {str(path.parent)!r} for {name}. Make it first.")
    if os.path.isdir(path):
        raise InputError(f"{name} is a folder. Choose another name.")
    if not switch("overwrite", overwrite) and os.path.lexists(path):
        raise _already_there(path)
    return path


def _already_there(path: Path) -> InputError:
    return InputError(f"{str(path)!r} already exists. Choose another name, or set overwrite.")


def save(hands: Iterable[str], path: Path, overwrite: bool) -> None:
    """Write each hand's text. A run that fails leaves no file, or the old one."""
    headed = path.suffix.lower() == ".phhs"
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            for number, text in enumerate(hands, 1):
                file.write((f"[{number}]\n{text}\n" if headed else text).encode())
                if file.tell() > MAX_BYTES:
                    raise InputError(
                        f"{str(path)!r} would pass the limit of {MAX_BYTES:,} bytes at hand "
                        f"{number:,}. Write fewer hands to each file."
                    )
        if not overwrite:
            # The name may have been taken while the hands were played.
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                raise _already_there(path) from None
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
