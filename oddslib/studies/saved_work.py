"""The work that a result folder keeps, so that a crash at any moment leaves it whole.

Each save is a new file of records, with its own checksum in its name. Beside the saves are a
checkpoint for each point under way and the files that points have produced, named by their keys.
"""

import io
import json
import struct
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from oddslib.files import replacing
from oddslib.montecarlo.checkpoints import SAVING_SHARE, CheckpointFile
from oddslib.studies.manifests import checksum
from oddslib.studies.named_files import checksum_of
from oddslib.studies.points import KEY_BYTES
from oddslib.studies.study import WORK_FOLDER

if TYPE_CHECKING:
    import pandas as pd

SAVE_EVERY_SECONDS = 0.5
# A record starts with its kind and the lengths of its key and its data. A block has the answers of
# many points, and its key is their keys in a row.
_HEADER = struct.Struct("<BQQ")
_ANSWER, _OUTPUTS, _BLOCK = range(3)


class SavedWork:
    def __init__(self, results: Path, read_only: bool = False) -> None:
        self._folder, self._due = results / WORK_FOLDER, 0.0
        self._waiting: list[tuple[int, bytes, bytes]] = []
        self.answers: dict[bytes, bytes] = {}
        self._outputs: dict[bytes, dict[str, str]] = {}
        self._blocks: list[bytes] = []
        # By a point's key, the number of its block and its own number within that.
        self.in_blocks: dict[bytes, tuple[int, int]] = {}
        for path in sorted(self._folder.glob("saves/[!.]*")):
            if path.suffix[1:] == checksum(data := path.read_bytes()):
                file = io.BytesIO(data)
                while header := file.read(_HEADER.size):
                    kind, *sizes = _HEADER.unpack(header)
                    self._index(kind, *map(file.read, sizes))
                continue
            warnings.warn(
                f"Some saved work in {str(results)!r} is damaged. It is computed again, unless its "
                "table is finished.",
                stacklevel=1,
            )
            if not read_only:
                path.unlink()

    def _index(self, kind: int, key: bytes, data: bytes) -> None:
        if kind == _ANSWER:
            self.answers[key] = data
        elif kind == _OUTPUTS:
            self._outputs[key] = json.loads(data)
        else:
            block, starts = len(self._blocks), range(0, len(key), KEY_BYTES)
            self.in_blocks |= {key[at : at + KEY_BYTES]: (block, at // KEY_BYTES) for at in starts}
            self._blocks.append(data)

    def _add(self, kind: int, key: bytes, data: bytes) -> None:
        self._index(kind, key, data)
        self._waiting.append((kind, key, data))

    def has(self, key: bytes) -> bool:
        """Whether a point's answer is saved, with any files that it produced."""
        if key not in self.answers:
            return key in self.in_blocks
        return all(checksum_of(path) == sha for path, sha in self.outputs(key).values())

    def add_answer(self, key: bytes, data: bytes, output_suffixes: Sequence[str]) -> None:
        if output_suffixes:
            files = {s: checksum_of(Path(f"{self.output_stem(key)}{s}")) for s in output_suffixes}
            self._add(_OUTPUTS, key, json.dumps(files).encode())
        self._add(_ANSWER, key, data)

    def output_stem(self, key: bytes) -> Path:
        return self._folder / "outputs" / key.hex()

    def outputs(self, key: bytes) -> dict[str, tuple[Path, str]]:
        """By its suffix, the path and SHA-256 of each file that a point has produced."""
        return {
            suffix: (Path(f"{self.output_stem(key)}{suffix}"), sha)
            for suffix, sha in self._outputs.get(key, {}).items()
        }

    def checkpoints(self, key: bytes) -> CheckpointFile:
        path = self._folder / "checkpoints" / key.hex()
        return CheckpointFile(path, key.hex(), SAVE_EVERY_SECONDS)

    def add_block(self, keys: Sequence[bytes], rows: "pd.DataFrame") -> None:
        """The answers of many points, in rows whose column `point` numbers them from 0."""
        self._add(_BLOCK, b"".join(keys), rows.to_parquet(index=False))

    def block(self, number: int) -> "pd.DataFrame":
        import pandas as pd

        return pd.read_parquet(io.BytesIO(self._blocks[number]))

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def flush(self) -> None:
        """Save the answers that are waiting, and drop the checkpoints that led to them."""
        if not self._waiting:
            return
        started = time.monotonic()
        data = b"".join(_HEADER.pack(n, len(k), len(v)) + k + v for n, k, v in self._waiting)
        (self._folder / "saves").mkdir(exist_ok=True)
        with replacing(self._folder / "saves" / f"{time.time_ns()}.{checksum(data)}") as draft:
            draft.write_bytes(data)
        finished = {key.hex() for kind, key, _ in self._waiting if kind == _ANSWER}
        self._waiting.clear()
        for file in (self._folder / "checkpoints").glob("*"):
            if file.name in finished:
                file.unlink(missing_ok=True)
        now = time.monotonic()
        self._due = now + max(SAVE_EVERY_SECONDS, (now - started) / SAVING_SHARE)
