"""Learned strategies, and their files. docs/learning.md describes the format."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.engine.betting import LIMITS
from oddslib._ext.strategies.learned import StrategyTable
from oddslib._version import VERSION
from oddslib.archives import Format
from oddslib.engine.games import GAMES
from oddslib.errors import InputError
from oddslib.files import read_bytes
from oddslib.outputs import saving

FORMAT = Format("strategy", 3, most_bytes=400 * 10**6)
SUFFIX = ".strategy"
MAX_FILE_BYTES = 100 * 10**6


class Rows(NamedTuple):
    """The arrays of a StrategyTable."""

    situations: NDArray[np.uint64]
    codes: NDArray[np.uint16]
    palette: NDArray[np.uint8]


@dataclass(frozen=True)
class Learned:
    """What was learned for one game and limit. It pickles as its arrays."""

    game: str
    limit: str
    detail: int
    rows: Rows = field(repr=False)
    # How it was trained, for people to read.
    training: Mapping[str, Any] = field(default_factory=dict, repr=False)
    table: StrategyTable = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if self.limit not in LIMITS:
            raise ValueError("the limit is unknown")
        table = StrategyTable(self.game, self.detail, *self.rows)
        object.__setattr__(self, "table", table)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self.game, self.limit, self.detail, self.rows, self.training)

    def save(self, path: Path) -> None:
        header = {"game": self.game, "limit": self.limit, "detail": self.detail}
        # Release 0.2.0 looks for `version`, and then asks for an upgrade.
        header["version"] = FORMAT.version
        situations, codes, palette = self.rows
        arrays: dict[str, NDArray[Any]] = {
            "situations": situations,
            # Most codes are small, so their two bytes compress best apart.
            "codes": np.stack([codes & 255, codes >> 8]).astype(np.uint8),
            "palette": palette,
        }
        with saving(path) as draft:
            FORMAT.write(
                draft, header | {"training": {"version": VERSION, **self.training}}, arrays
            )

    def check_rules(self, name: str, game: str, limit: str) -> None:
        if (game, limit) != (self.game, self.limit):
            raise InputError(
                f"The strategy {name!r} was trained for {_titled(self.game, self.limit)}, and "
                f"cannot play {_titled(game, limit)}. Change the rules, or train one for them."
            )


def _titled(game: str, limit: str) -> str:
    return f"{limit}-limit {GAMES[game].title}"


def read_learned(path: Path) -> Learned:
    return _unpacked(path, read_bytes(path, MAX_FILE_BYTES))


# Each point of a study reads its files again, and unpacking is most of that time.
@lru_cache(maxsize=4)
def _unpacked(path: Path, data: bytes) -> Learned:
    with FORMAT.opened(path, io.BytesIO(data)) as archive:
        header, (low, high) = archive.header, archive["codes"]
        rows = Rows(archive["situations"], low | high.astype(np.uint16) << 8, archive["palette"])
        return Learned(header["game"], header["limit"], header["detail"], rows, header["training"])
