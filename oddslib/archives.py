"""Arrays in a zip file that `numpy.load` reads, and that holds no code.

Strategies, solutions and checkpoints are stored so. The array `header` holds JSON in UTF-8, with
the name of the `format` and its `format_version`.
"""

import io
import json
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from oddslib.errors import InputError
from oddslib.machine import available_memory

# All that a reader can raise about bytes that are not a whole archive of the right arrays.
_DAMAGE = (
    *(zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError),
    *(LookupError, TypeError, ValueError, ArithmeticError, AttributeError),
)
_MOST_HEADER_BYTES = 10**7


class Archive:
    """An open archive, whose arrays are read by name."""

    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self._zipped = zipped
        if zipped.getinfo("header.npy").file_size > _MOST_HEADER_BYTES:
            raise ValueError("the header is too large")
        self.header: dict[str, Any] = json.loads(self["header"].tobytes())
        # Strategy files of format 1 call it `version`.
        self.version = int(self.header.get("format_version") or self.header["version"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        member = self._zipped.getinfo(f"{name}.npy")
        with self._zipped.open(member) as packed:
            if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return np.lib.format.read_array(packed, allow_pickle=False)
            if member.compress_type != zipfile.ZIP_LZMA:
                raise ValueError("an unknown packing")
            # Strategy files of format 1 have it. zipfile unpacks all that it reads of such a
            # member at once, whatever size is declared, so only small reads bound the memory.
            shutil.copyfileobj(packed, data := io.BytesIO(), packed.MIN_READ_SIZE)  # type: ignore[attr-defined]
            data.seek(0)
            return np.lib.format.read_array(data, allow_pickle=False)


@dataclass(frozen=True)
class Format:
    """A kind of archive, such as "strategy", with the version that is written."""

    kind: str
    version: int
    compressed: bool = True
    # The most that its arrays may take. The default is the memory that is available.
    most_bytes: int | None = None

    def write(self, path: Path, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
        """Write to a draft from `saving` or `replacing`. The same contents give the same bytes."""
        named = {"format": f"oddslib {self.kind}", "format_version": self.version, **header}
        members = {"header": np.array(json.dumps(named).encode()), **arrays}
        packing = zipfile.ZIP_DEFLATED if self.compressed else zipfile.ZIP_STORED
        with zipfile.ZipFile(path, "w", packing) as zipped:
            for name, array in members.items():
                with zipped.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    @contextmanager
    def opened(self, path: Path, contents: IO[bytes] | None = None) -> Iterator[Archive]:
        """Open this version or an earlier one. Whatever fails in the block counts as damage."""
        try:
            with zipfile.ZipFile(contents or path) as zipped:
                size = sum(member.file_size for member in zipped.infolist())
                if size > (self.most_bytes or available_memory()):
                    raise MemoryError
                archive = Archive(zipped)
                if archive.header["format"] != f"oddslib {self.kind}" or archive.version < 1:
                    raise ValueError("another format")
                if archive.version <= self.version:
                    yield archive
                    return
            problem = (
                f"it has format {archive.version}, and this oddslib reads up to {self.version}. "
                "Upgrade oddslib"
            )
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            problem = str(error.strerror).lower()
        except MemoryError:
            problem = "it is too large for the memory that it may take"
        except _DAMAGE:
            problem = f"it is damaged, or is not a {self.kind} file"
        raise InputError(f"Could not load {str(path)!r}: {problem}.")
