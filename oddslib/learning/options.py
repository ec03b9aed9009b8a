"""The arguments that training and responding share."""

import os
from pathlib import Path
from typing import Annotated

from oddslib.errors import InputError, about, read_path
from oddslib.options import Option
from oddslib.strategies.strategy_files import SUFFIX

MAX_DEALS = 10**10

Players = Annotated[int, Option("How many seats the table has.", float)]


def strategy_path(out: object) -> Path:
    path = read_path(out, "out")
    if path.suffix.lower() != SUFFIX:
        raise InputError(
            f"The name of a strategy file ends in {SUFFIX}, as in {path.stem + SUFFIX!r}, and "
            f"{path.name!r} does not.",
            argument="out",
        )
    return path


def check_writable(path: Path) -> None:
    """Refuse before a long run, and not after it."""
    with about("out"):
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {str(path.parent)!r} to save {path.name!r} in.")
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            raise InputError(f"Cannot write {str(path)!r}. Give another file.")
