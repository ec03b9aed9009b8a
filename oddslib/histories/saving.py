"""Saving PHH files."""

import os
from collections.abc import Iterable
from pathlib import Path

from oddslib.errors import InputError, read_path, switch
from oddslib.files import replacing
from oddslib.histories import sources


def checked_target(given: object, hands: int, overwrite: object) -> Path:
    path = read_path(given, "the file to write")
    name, suffix = repr(str(path)), path.suffix.lower()
    if suffix not in sources.PHH_SUFFIXES or (suffix == ".phh" and hands > 1):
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
    with replacing(path) as draft:
        with draft.open("wb") as file:
            for number, text in enumerate(hands, 1):
                file.write((f"[{number}]\n{text}\n" if headed else text).encode())
                if file.tell() > sources.MAX_BYTES:
                    raise InputError(
                        f"{str(path)!r} would pass the limit of {sources.MAX_BYTES:,} bytes at "
                        f"hand {number:,}. Write fewer hands to each file."
                    )
        if not overwrite:
            # The name may have been taken while the hands were played.
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                raise _already_there(path) from None
