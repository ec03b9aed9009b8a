"""A solution's file, which is an archive of arrays.

Its header has the `spot` as arguments of `solve`, the `locks` with any frequencies, both players'
`values`, the `exploitability`, the `iterations`, and the `decisions`. Those are listed by player
and street, each as its line without the cards and then its actions. An action is -1 to fold, 0 to
check or call, or the total that a bet or raise is to. If the spot has decimals, or `decimals` says
that its table had, these amounts and the values are in hundredths. Cards are numbered
4 * rank + suit, and combos as in COMBOS. A spot from a play has the two players' `positions`.

- `weights` has each range, and `lock0`, `lock1` and so on have each lock's probabilities, as rows
  over the 1,326 combos. A hand that a lock leaves free has -1.
- `flop_boards`, `turn_boards` and `river_boards` have the cards of the boards. Of boards that
  differ only in suits that the ranges and the locks treat alike, they have the first.
- `first_flop`, `second_river` and so on are by board, then by each action of each decision, and
  then by each combo of the player's range. At one decision, the chances of a hand that is not
  locked are in proportion to these numbers, and are equal if all are 0.

Format 1 had one array, `averages`, for all of these. It ran by player, board, action and hand. The
hands were those that the board leaves, padded to a multiple of 8, and sorted on the river.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from oddslib._ext.engine.games import STREETS
from oddslib._version import VERSION
from oddslib.archives import Archive, Format
from oddslib.cards.combos import COMBOS
from oddslib.errors import real_number, whole_number
from oddslib.options import plain
from oddslib.outputs import saving
from oddslib.solving.games import UNLOCKED, Game, Lock, Stored
from oddslib.solving.lines import line_to_decision
from oddslib.solving.menus import PLAYERS
from oddslib.solving.ranges import checked_weights
from oddslib.solving.spots import Spot, read_betting, read_board
from oddslib.solving.training import Outcome, Solved, aligned_zeros
from oddslib.solving.trees import Node

FORMAT = Format("solution", 2, compressed=False)
SUFFIX = ".solution"
_MOST_STORED = 1e12


def _decisions(game: Game) -> dict[str, list[list[list[int]]]]:
    found: dict[str, list[list[list[int]]]] = {}
    for line, node in Node(game.tree).decisions():
        found.setdefault(_name(node.player, node.street), []).append([list(line), node.actions])
    return found


def _name(player: int, street: int) -> str:
    return f"{PLAYERS[player]}_{STREETS[street]}"


def _boards(game: Game) -> dict[str, list[list[int]]]:
    found: dict[str, list[list[int]]] = {}
    for board in game.runouts.kept:
        found.setdefault(f"{STREETS[len(board) - 2]}_boards", []).append(list(board))
    return found


def _layout(game: Game) -> Iterator[tuple[str, tuple[int, ...], Iterator[tuple[Any, Any]]]]:
    """Each array's name and shape. For each of its boards: the columns in use, and their places."""
    sizes = np.array([len(board) for board in game.runouts.kept])
    for street in range(game.root.street, len(STREETS)):
        boards = np.flatnonzero(sizes == street + 2).tolist()
        for player, edges in enumerate(game.tree.edges[street]):
            columns = np.cumsum(game.weights[player] > 0) - 1
            parts = (
                (columns[game.runouts.held(at, player)], game.native.places(at, player, 0, edges))
                for at in boards
            )
            yield _name(player, street), (len(boards), edges, columns[-1] + 1), parts


def write_solution(path: Path, spot: Spot, play: Solved) -> None:
    game = play.game
    header = {
        "version": VERSION,
        "spot": spot.arguments(),
        "decimals": spot.betting.decimals,
        "positions": spot.positions,
        "locks": [{"line": lock.text, "shares": plain(lock.shares)} for lock in game.locks],
        **play.outcome._asdict(),
        "decisions": _decisions(game),
    }
    arrays: dict[str, Any] = {"weights": game.weights}
    arrays |= {f"lock{number}": lock.probabilities for number, lock in enumerate(game.locks)}
    arrays |= {name: np.array(cards, np.uint8) for name, cards in _boards(game).items()}
    for name, shape, parts in _layout(game):
        arrays[name] = np.zeros(shape, play.stored.dtype)
        for rows, (columns, places) in zip(arrays[name], parts, strict=True):
            rows[:, columns] = play.stored[places]
    with saving(path) as draft:
        FORMAT.write(draft, header, arrays)


def read_solution(path: Path) -> tuple[Spot, Solved]:
    with FORMAT.opened(path) as archive:
        header = archive.header
        given = header["spot"]
        board, labels = read_board(given.pop("board")), list(map(str, given.pop("ranges")))
        weights = _checked(archive["weights"], (2, len(COMBOS)), 0, 1).astype(float)
        weights = checked_weights(labels, weights, board)
        betting = replace(read_betting(**given), decimals=bool(header.get("decimals")))
        spot = Spot(labels, weights, board, betting, tuple(map(str, header.get("positions", ()))))
        if archive.version == 1:
            header["locks"] = [{"line": text, "shares": []} for text in header["locks"]]
            header["values"] = [header["value"], spot.betting.pot - header["value"]]
        locks = []
        for number, lock in enumerate(header["locks"]):
            line = line_to_decision(spot, lock["line"])
            shape = (line.node.children, len(COMBOS))
            rows = _checked(archive[f"lock{number}"], shape, UNLOCKED, 1).astype(float)
            shares = [
                np.nan if x is None else real_number("share", x, 0, 1) for x in lock["shares"]
            ]
            if len(shares) not in (0, len(rows)):
                raise ValueError("a lock has the wrong number of frequencies")
            locks.append(Lock(line.node, line.board, rows, line.text, tuple(shares)))
        game = spot.game(locks)
        first, second = (real_number("value", value, -np.inf) for value in header["values"])
        outcome = Outcome(
            (first, second),
            real_number("exploitability", header["exploitability"], 0),
            whole_number("iterations", header["iterations"], 1, 10**9),
        )
        read = _averages_of_format_1 if archive.version == 1 else _averages
        return spot, Solved(game, read(archive, game), outcome)


def _averages(archive: Archive, game: Game) -> Stored:
    if archive.header["decisions"] != _decisions(game):
        raise ValueError("the decisions are not those of the spot")
    if any(archive[name].tolist() != cards for name, cards in _boards(game).items()):
        raise ValueError("the boards are not those of the spot")
    averages = aligned_zeros(game.native.size, archive[_name(0, game.root.street)].dtype)
    for name, shape, parts in _layout(game):
        array = _checked(archive[name], shape, 0, _MOST_STORED)
        for rows, (columns, places) in zip(array, parts, strict=True):
            averages[places] = rows[:, columns]
    return averages


def _averages_of_format_1(archive: Archive, game: Game) -> Stored:
    old, averages = archive["averages"], aligned_zeros(game.native.size, np.float32)
    old = _checked(old, (old.size,), 0, _MOST_STORED).astype(
        np.float32, casting="equiv", copy=False
    )
    for player in range(2):
        for index, board in enumerate(game.runouts.kept):
            edges = game.tree.edges[len(board) - 2][player]
            places = game.native.places(index, player, 0, edges)
            hands = places.shape[1]
            padded = -(-hands // 8) * 8
            rows, old = np.split(old, [edges * padded])
            averages[places] = rows.reshape(edges, padded)[:, :hands]
    if old.size:
        raise ValueError("there are numbers left over")
    return averages


def _checked(array: Any, shape: tuple[int, ...], least: float, most: float) -> Any:
    if array.dtype.kind != "f" or array.shape != shape:
        raise ValueError("an array has the wrong type or shape")
    if not least <= float(array.min(initial=0)) <= float(array.max(initial=0)) <= most:
        raise ValueError("an array has a number out of range")
    return array
