"""The solved discard policies, and their files.

A file is a line of text that names the format's version and the table size, and then an xz stream
of the three tables. The stream has its own checksum.
"""

import lzma
import re
import threading
from collections import defaultdict
from functools import lru_cache
from math import comb, prod
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.shrinkage.discard_policy import TURN_SHAPE, Policy
from oddslib.errors import InputError
from oddslib.files import replacing

FORMAT_VERSION = 1
TABLE_SIZES = range(2, 9)
FOLDER = Path(__file__).with_name("solved")

_HEADER = re.compile(rb"oddslib discard policy, format (\d{1,9}), for \d players\n")
_SIZES = (prod(TURN_SHAPE), comb(52, 5), comb(52, 4))
_loading: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class Tables(NamedTuple):
    turn: NDArray[np.uint8]
    deal: NDArray[np.uint8]
    keep_ranks: NDArray[np.uint8]


def policy_path(players: int, folder: Path | None = None) -> Path:
    return (folder or FOLDER) / f"{players}-players.policy"


def write_tables(tables: Tables, players: int, path: Path) -> None:
    # Each score compresses best as a step from the one before.
    steps = np.diff(tables.turn, prepend=np.uint8(0))
    body = b"".join(table.tobytes() for table in (steps, tables.deal, tables.keep_ranks))
    header = f"oddslib discard policy, format {FORMAT_VERSION}, for {players} players\n"
    packing = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 1 << 23, "pb": 0}]
    with replacing(path) as draft:
        draft.write_bytes(header.encode() + lzma.compress(body, filters=packing))


def read_tables(path: Path) -> Tables:
    data = path.read_bytes()
    if not (header := _HEADER.match(data)):
        raise InputError("it is damaged, or not a policy")
    if int(header[1]) != FORMAT_VERSION:
        raise InputError(f"it has format {int(header[1])}, and not {FORMAT_VERSION}")
    reader = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=1 << 27)
    body = reader.decompress(data[header.end() :], sum(_SIZES) + 1)
    if not reader.eof or reader.unused_data or len(body) != sum(_SIZES):
        raise InputError("it is damaged")
    steps, deal, keep_ranks = np.split(np.frombuffer(body, np.uint8), np.cumsum(_SIZES[:2]))
    return Tables(steps.reshape(TURN_SHAPE).cumsum(axis=2, dtype=np.uint8), deal, keep_ranks)


@lru_cache(maxsize=len(TABLE_SIZES) + 1)
def _loaded(path: Path, changed: int) -> Policy:
    try:
        return Policy(*read_tables(path))
    except (OSError, ValueError, lzma.LZMAError) as error:
        cause = error if isinstance(error, OSError | InputError) else f"it is damaged ({error})"
        raise InputError(
            f"Could not use the policy file {str(path)!r}: {cause}. Install oddslib again, or "
            "rebuild the file with 'make policies' in a clone."
        ) from None


def load_policy(path: Path) -> Policy:
    """Loaded on first use, and kept until the file changes."""
    with _loading[path]:
        return _loaded(path, path.stat().st_mtime_ns if path.exists() else 0)


def policy_for(players: int) -> Policy:
    return load_policy(policy_path(players))
