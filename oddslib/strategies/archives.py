"""Arrays in a compressed archive that `numpy.load` reads, and that holds no code."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib.files import replacing

MAX_UNPACKED_BYTES = 400 * 10**6
# All that a reader can raise about bytes that are not a whole archive of plain arrays.
DAMAGE = (
    *(zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError),
    *(KeyError, TypeError, ValueError, OverflowError, MemoryError),
)


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    """The same arrays always give the same bytes."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_LZMA) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)


def read_arrays(data: bytes, *names: str) -> list[NDArray[Any]]:
    """Raises one of DAMAGE if they are not there, whole."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError("the archive is too large")
        members = [io.BytesIO(archive.read(f"{name}.npy")) for name in names]
    return [np.lib.format.read_array(member, allow_pickle=False) for member in members]
