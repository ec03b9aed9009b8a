"""Finished work, kept in SQLite so that a crash at any moment leaves it whole."""

import io
import json
import sqlite3
import time
import warnings
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from oddslib.montecarlo.watch import Stage

SAVE_EVERY_SECONDS = 0.5
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, data BLOB, checksum INTEGER);
    CREATE TABLE IF NOT EXISTS stages (key BLOB PRIMARY KEY, data BLOB, checksum INTEGER);
"""


class SavedWork:
    """By a point's key: its answer, or how far each of its loops has come."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self._path, self._due, self._damaged = path, 0.0, False
        self._writes = not read_only
        self._waiting: list[tuple[bytes, bytes, int]] = []
        with self._errors():
            try:
                self._open(read_only)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if isinstance(error, sqlite3.OperationalError) and _is_of_disk(error):
                    raise
                self._report_damage()
                if read_only:
                    self._path = Path(":memory:")
                else:
                    path.replace(path.with_suffix(".damaged"))
                self._open(False)

    def _open(self, read_only: bool) -> None:
        missing = read_only and not self._path.exists()
        # A dry run may be reading at the same time, and must not make a save fail.
        self._database = sqlite3.connect(":memory:" if missing else self._path, timeout=120)
        try:
            if self._database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("damaged")
            self._database.executescript(_SCHEMA)
            for table in ("answers", "stages"):
                self._database.execute(f"SELECT key, data, checksum FROM {table} LIMIT 0")
        except BaseException:
            self._database.close()
            raise

    def _report_damage(self) -> None:
        if not self._damaged:
            self._damaged = True
            warnings.warn(
                f"The saved work in {str(self._path)!r} is damaged. What cannot be read is "
                "computed again, unless its table is finished.",
                stacklevel=1,
            )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise OSError(0, str(error), str(self._path)) from None

    def _read(self, table: str, key: bytes) -> bytes | None:
        with self._errors():
            # Locking the file costs more than a read, so the one writer keeps its lock to read.
            if self._writes and not self._database.in_transaction:
                self._database.execute("BEGIN")
            query = f"SELECT data, checksum FROM {table} WHERE key = ?"
            row = self._database.execute(query, (key,)).fetchone()
        if row and (not isinstance(row[0], bytes) or zlib.crc32(key + row[0]) != row[1]):
            self._report_damage()
            return None
        return row[0] if row else None

    def answer(self, key: bytes) -> bytes | None:
        return self._read("answers", key)

    def add_answer(self, key: bytes, data: bytes) -> None:
        self._waiting.append((key, data, zlib.crc32(key + data)))
        if self.due:
            self.flush()

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def stages(self, key: bytes) -> dict[int, Stage]:
        if not (data := self._read("stages", key)):
            return {}
        stream = io.BytesIO(zlib.decompress(data))
        counts = json.loads(stream.readline())
        return {loop: Stage(np.load(stream), done, chunks) for loop, done, chunks in counts}

    def flush(self, key: bytes = b"", stages: Mapping[int, Stage] | None = None) -> None:
        """Save the answers that are waiting, and the stages of the point under way."""
        if not (self._waiting or stages):
            return
        started = time.monotonic()
        with self._errors(), self._database as database:
            database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", self._waiting)
            database.executemany("DELETE FROM stages WHERE key = ?", [w[:1] for w in self._waiting])
            if stages:
                stream = io.BytesIO()
                counts = [(loop, stage.done, stage.chunks) for loop, stage in stages.items()]
                stream.write(f"{json.dumps(counts)}\n".encode())
                for stage in stages.values():
                    np.save(stream, stage.total)
                data = zlib.compress(stream.getbuffer(), 1)
                row = (key, data, zlib.crc32(key + data))
                database.execute("REPLACE INTO stages VALUES (?, ?, ?)", row)
        self._waiting.clear()
        # However large the tallies or slow the disk, saving takes a small part of the time.
        now = time.monotonic()
        self._due = now + max(SAVE_EVERY_SECONDS, 20 * (now - started))

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self._database.close()


def _is_of_disk(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 255 != sqlite3.SQLITE_ERROR
