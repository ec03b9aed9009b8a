"""The rows of a table of spots that a native loop can answer, many at a time.

They go through the loop of `equity_many` or of `discard_values_many`, and get just the rows that
`equity` or `discard_values` would give.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.cards.showdowns import SHOWDOWNS
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.workers import on_threads
from oddslib.odds.batches import SpotBatch
from oddslib.shrinkage.many_discards import turn_columns
from oddslib.studies.points import RunSettings
from oddslib.studies.study import Question

if TYPE_CHECKING:
    import pandas as pd

# By analysis: the arguments that may vary, with sound values.
_SPOTS: dict[str, dict[str, Any]] = {
    "equity": {"hands": ["AsKs", "QdQc"], "board": "Qs7s2d", "dead": "", "game": "holdem"},
    "discard_values": {
        "hand": "AsKs3c",
        "board": "Qs7s2d2c",
        "dead": "",
        "versus": "skilled",
        "opponents": 1,
    },
}
# This many of the slowest spots take well under a second.
_SPOTS_IN_CHUNK = {"equity": 1000, "discard_values": 50}

Columns = dict[str, Any]


def may_batch(question: Question, settings: RunSettings) -> bool:
    """Whether its points differ only in their spots, and those that can get an exact answer do."""
    spot = _SPOTS.get(question.kind)
    if not (question.table and spot and question.varied <= spot.keys()):
        return False
    fixed = question.fixed
    try:
        settings.job(question.kind, {**fixed, **spot})
    except InputError:
        return False
    return (
        (fixed.get("trials") is None or question.kind != "equity")
        and str(fixed.get("method")).strip().lower() != "sample"
        and isinstance(fixed.get("hands", []), list)
    )


def _game_of(call: Mapping[str, Any]) -> str:
    return str(call.get("game", "holdem")).strip().lower()


def answered_spots(
    question: Question, places: Sequence[int], threads: int
) -> Iterator[tuple[int, Columns]]:
    """For each chunk of the points, how many it answered and their rows, with a column `point`.

    That column has their places. A point that the loop cannot answer, or a bad one, gets no rows.
    Nor does one of another game than the first, which may have other columns.
    """
    found: dict[int, Columns] = {}
    game = _game_of(question.call(question.points[places[0]])) if places else ""
    if game not in SHOWDOWNS:
        return

    def answer(chunk: Chunk) -> Tally:
        asked = places[chunk.start : chunk.start + chunk.size]
        calls = [question.call(question.points[place]) for place in asked]
        numbers, columns = loop(calls)
        if len(numbers):
            found[chunk.index] = {"point": np.take(asked, numbers), **columns}
        return np.array(len(np.unique(numbers)))

    loop = partial(_known_hands, game) if question.kind == "equity" else turn_columns
    size = _SPOTS_IN_CHUNK[question.kind]
    starts = enumerate(range(0, len(places), size))
    chunks = (Chunk(answer, index, size, 0, start) for index, start in starts)
    with closing(on_threads(chunks, threads)) as finished:
        for chunk, count in finished:
            if count:
                yield int(count), found.pop(chunk.index)


def _known_hands(game: str, calls: Sequence[Columns]) -> tuple[Any, Columns]:
    rule = SHOWDOWNS[game]
    hands = [call.get("hands") if _game_of(call) == game else None for call in calls]
    seated = (
        each if type(each) is list and len(each) <= rule.most_players else [] for each in hands
    )
    # An empty text is a fault to `equity`, and an empty seat to the batch.
    players = list(map(list, zip_longest(*(each if all(each) else [] for each in seated))))
    boards, dead = ([call.get(name, "") for call in calls] for name in ("board", "dead"))
    if len(players) < 2:
        return [], {}
    return SpotBatch.of_columns(players, boards, dead, rule).equity_columns()


def as_block(parts: Sequence[Columns]) -> tuple[list[int], "pd.DataFrame"]:
    """The places of the answered points, and their rows with `point` numbering them from 0."""
    import pandas as pd

    rows = pd.DataFrame(
        {
            name: first if isinstance(first, str) else np.concatenate([p[name] for p in parts])
            for name, first in parts[0].items()
        }
    )
    numbers, places = pd.factorize(rows["point"])
    return places.tolist(), rows.assign(point=numbers)
