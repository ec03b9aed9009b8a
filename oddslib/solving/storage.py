"""A solution's file: a zip of .npy arrays, as `numpy.savez` writes, with nothing pickled.

- `header` is JSON: the format's name and version, the spot's arguments, the locked lines, and the
  value, exploitability and iterations.
- `weights` has each player's range, and `lock0`, `lock1` and so on have each lock's probabilities,
  as rows over the 1,326 combos.
- `averages` has the strategies, in proportion, exactly as the native walk lays them out. So the
  order of nodes, boards and hands is part of the format.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from oddslib._version import VERSION
from oddslib.cards.combos import COMBOS
from oddslib.errors import InputError, read_path, real_number, whole_number
from oddslib.files import replacing
from oddslib.solving.games import Game, Stored, tree_of
from oddslib.solving.lines import line_to_decision
from oddslib.solving.locks import UNLOCKED, Lock
from oddslib.solving.ranges import checked_weights
from oddslib.solving.spots import Spot, read_betting, read_board
from oddslib.solving.training import Outcome
from oddslib.solving.trees import node_of

FORMAT = "oddslib solution"
FORMAT_VERSION = 1
SUFFIX = ".solution"


def path_to_write(given: object, argument: str) -> Path:
    path = read_path(given, argument)
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise InputError(f"Cannot save the solution as {str(path)!r}: {cause}.", argument=argument)
    return path


def write_solution(path: Path, game: Game, averages: Stored, outcome: Outcome) -> None:
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "version": VERSION,
        "spot": game.spot.arguments(),
        "locks": [lock.line.text for lock in game.locks],
        **outcome._asdict(),
    }
    arrays: dict[str, Any] = {"weights": game.spot.weights, "averages": averages}
    arrays |= {f"lock{number}": lock.probabilities for number, lock in enumerate(game.locks)}
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, header=json.dumps(header).encode(), allow_pickle=False, **arrays)
    except OSError as error:
        raise InputError(f"Could not write {str(path)!r}: {error.strerror}.") from None


def read_solution(path: Path) -> tuple[Game, Stored, Outcome]:
    problem = "it is damaged, or was not saved by oddslib's solver"
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].item())
            if header["format"] == FORMAT and header["format_version"] == FORMAT_VERSION:
                return _contents(header, arrays)
            if header["format"] == FORMAT:
                problem = (
                    f"it has format {int(header['format_version'])}, and this oddslib reads format "
                    f"{FORMAT_VERSION}. Install a newer oddslib"
                )
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        problem = str(error.strerror).lower()
    except MemoryError:
        problem = "it is too large for this machine's memory"
    except Exception:
        # A damaged zip can raise almost anything, and its checksums catch the rest.
        pass
    raise InputError(f"Could not load the solution {str(path)!r}: {problem}.", argument="path")


def _contents(header: dict[str, Any], arrays: Any) -> tuple[Game, Stored, Outcome]:
    given = header["spot"]
    board, labels = read_board(given.pop("board")), list(map(str, given.pop("ranges")))
    weights = _checked(arrays["weights"], np.float64, (2, len(COMBOS)), 0, 1)
    spot = Spot(
        labels, checked_weights(labels, weights, board), board, read_betting(board, **given)
    )
    tree, locks = tree_of(spot), []
    for number, text in enumerate(header["locks"]):
        line = line_to_decision(tree, spot, text)
        shape = (node_of(tree, line.node).children, len(COMBOS))
        locks.append(Lock(line, _checked(arrays[f"lock{number}"], np.float64, shape, UNLOCKED, 1)))
    game = Game(spot, tree, locks)
    outcome = Outcome(
        real_number("value", header["value"], -np.inf),
        real_number("exploitability", header["exploitability"], 0),
        whole_number("iterations", header["iterations"], 1, 10**9),
    )
    return game, _checked(arrays["averages"], np.float32, (game.native.size,), 0, 1e12), outcome


def _checked(array: Any, kind: type, shape: tuple[int, ...], least: float, most: float) -> Any:
    if array.shape != shape or not least <= array.min() <= array.max() <= most:
        raise ValueError("an array has the wrong shape, or a number out of range")
    return array.astype(kind, order="C", casting="equiv", copy=False)
