"""The work that a result folder keeps, so that a crash at any moment leaves it whole.

Answers are in SQLite. Beside the database are a checkpoint file for each point under way, and the
files that finished points have produced. All are named by the point's key.
"""

import errno
import io
import json
import sqlite3
import time
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from oddslib.montecarlo.checkpoints import SAVING_SHARE, CheckpointFile
from oddslib.studies.named_files import checksum_of
from oddslib.studies.points import KEY_BYTES

if TYPE_CHECKING:
    import pandas as pd

SAVE_EVERY_SECONDS = 0.5
# A row of `answers` or `outputs` is one point's. A row of `blocks` has the answers of many points,
# and its key is their keys in a row.
_TABLES = ("answers", "outputs", "blocks")


class SavedWork:
    def __init__(self, path: Path, read_only: bool = False) -> None:
        self._path, self._folder, self._due, self._damaged = path, path.parent, 0.0, False
        self._writes = not read_only
        self._waiting: list[tuple[str, bytes, bytes]] = []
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
        database = sqlite3.connect(":memory:" if missing else self._path, timeout=120)
        try:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("damaged")
            found = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            for table in (table for table in _TABLES if table not in found):
                unique = "" if table == "blocks" else "PRIMARY KEY"
                columns = f"key BLOB {unique}, data BLOB, checksum INTEGER"
                database.execute(f"CREATE {'TEMP' * read_only} TABLE {table} ({columns})")
            for table in _TABLES:
                database.execute(f"SELECT key, data, checksum FROM {table} LIMIT 0")
            self._database = database
            self._answered = {key for (key,) in database.execute("SELECT key FROM answers")}
            self._outputs = {key: json.loads(data) for key, data in self._rows("outputs")}
            self._blocks: list[bytes] = []
            # By a point's key, the number of its block and its own number within that.
            self.in_blocks: dict[bytes, tuple[int, int]] = {}
            for keys, data in self._rows("blocks"):
                self._index_block(keys, data)
        except BaseException:
            database.close()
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
            raise OSError(
                errno.EIO, f"{error}. If the disk is full, make room", str(self._path)
            ) from None

    def _rows(self, table: str, key: bytes | None = None) -> list[tuple[bytes, bytes]]:
        """Those that are whole, with this key or with any."""
        query = f"SELECT key, data, checksum FROM {table} {'WHERE key = ?' if key else ''}"
        rows = self._database.execute(query, [key] if key else []).fetchall()
        whole = [
            (key, data)
            for key, data, checksum in rows
            if type(key) is type(data) is bytes and zlib.crc32(key + data) == checksum
        ]
        if len(whole) < len(rows):
            self._report_damage()
        return whole

    def has(self, key: bytes) -> bool:
        """Whether a point's answer is saved and whole, with any files that it produced."""
        if key not in self._answered:
            return key in self.in_blocks
        files = self.outputs(key).values()
        return bool(self.answer(key)) and all(checksum_of(path) == sha for path, sha in files)

    def answer(self, key: bytes) -> bytes | None:
        with self._errors():
            # Locking the file costs more than a read, so the one writer keeps its lock to read.
            if self._writes and not self._database.in_transaction:
                self._database.execute("BEGIN")
            return next((data for _, data in self._rows("answers", key)), None)

    def add_answer(self, key: bytes, data: bytes, output_suffixes: Sequence[str] = ()) -> None:
        if output_suffixes:
            stem = self.output_stem(key)
            self._outputs[key] = {s: checksum_of(Path(f"{stem}{s}")) for s in output_suffixes}
            self._waiting.append(("outputs", key, json.dumps(self._outputs[key]).encode()))
        self._answered.add(key)
        self._waiting.append(("answers", key, data))
        self.flush_if_due()

    def output_stem(self, key: bytes) -> Path:
        return self._folder / "outputs" / key.hex()

    def outputs(self, key: bytes) -> dict[str, tuple[Path, str]]:
        """By its suffix, the path and SHA-256 of each file that a point has produced."""
        if key not in self._outputs:
            return {}
        return {
            suffix: (Path(f"{self.output_stem(key)}{suffix}"), checksum)
            for suffix, checksum in self._outputs[key].items()
        }

    def checkpoints(self, key: bytes) -> CheckpointFile:
        path = self._folder / "checkpoints" / key.hex()
        return CheckpointFile(path, key.hex(), SAVE_EVERY_SECONDS)

    def add_block(self, keys: Sequence[bytes], rows: "pd.DataFrame") -> None:
        """The answers of many points, in rows whose column `point` numbers them from 0."""
        block = b"".join(keys), rows.to_parquet(index=False)
        self._index_block(*block)
        self._waiting.append(("blocks", *block))
        self.flush_if_due()

    def _index_block(self, keys: bytes, data: bytes) -> None:
        block, starts = len(self._blocks), range(0, len(keys), KEY_BYTES)
        self.in_blocks |= {keys[at : at + KEY_BYTES]: (block, at // KEY_BYTES) for at in starts}
        self._blocks.append(data)

    def block(self, number: int) -> "pd.DataFrame":
        import pandas as pd

        return pd.read_parquet(io.BytesIO(self._blocks[number]))

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def flush_if_due(self) -> None:
        if self.due:
            self.flush()

    def flush(self) -> None:
        """Save the answers that are waiting, and drop the checkpoints that led to them."""
        if not self._waiting:
            return
        started = time.monotonic()
        with self._errors(), self._database as database:
            for table, key, data in self._waiting:
                row = (key, data, zlib.crc32(key + data))
                database.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", row)
        finished = {key.hex() for table, key, _ in self._waiting if table == "answers"}
        self._waiting.clear()
        for file in (self._folder / "checkpoints").glob("*"):
            if file.name.partition(".")[0] in finished:
                file.unlink(missing_ok=True)
        now = time.monotonic()
        self._due = now + max(SAVE_EVERY_SECONDS, (now - started) / SAVING_SHARE)

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self._database.close()


def _is_of_disk(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 255 != sqlite3.SQLITE_ERROR
