"""The rows of a table of spots whose hands are all known, answered many at a time.

They go through the native loop of `equity_many`, and get just the rows that `equity` would give.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from oddslib.cards.showdowns import SHOWDOWNS
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally
from oddslib.montecarlo.workers import on_threads
from oddslib.odds.batches import known_hand_columns
from oddslib.studies.points import RunSettings
from oddslib.studies.study import Question

if TYPE_CHECKING:
    import pandas as pd

_SPOT = {"hands": ["AsKs", "QdQc"], "board": "Qs7s2d", "dead": "", "game": "holdem"}
# Preflop spots are the slowest, and this many take well under a second.
_SPOTS_IN_CHUNK = 1000

Columns = dict[str, Any]


def may_batch(question: Question, settings: RunSettings) -> bool:
    """Whether its points differ only in cards and game, and known hands get an exact answer."""
    if not (question.table and question.kind == "equity" and question.varied <= _SPOT.keys()):
        return False
    fixed = question.fixed
    try:
        settings.job(question.kind, {**fixed, **_SPOT})
    except InputError:
        return False
    return (
        fixed.get("trials") is None
        and str(fixed.get("method")).strip().lower() != "sample"
        and isinstance(fixed.get("hands", []), list)
    )


def _game_of(call: Mapping[str, Any]) -> str:
    return str(call.get("game", "holdem")).strip().lower()


def answered_spots(
    question: Question, places: Sequence[int], threads: int
) -> Iterator[tuple[int, Columns]]:
    """For each chunk of the points, how many it answered and their rows, with a column `point`.

    That column has their places. A point with a range or with bad input gets no rows, and nor does
    one of another game than the first, which may have other columns.
    """
    found: dict[int, Columns] = {}
    game = _game_of(question.call(question.points[places[0]])) if places else ""
    if not (rule := SHOWDOWNS.get(game)):
        return

    def answer(chunk: Chunk) -> Tally:
        asked = places[chunk.start : chunk.start + chunk.size]
        calls = [question.call(question.points[place]) for place in asked]
        hands = [call.get("hands") if _game_of(call) == game else None for call in calls]
        seated = (
            each if type(each) is list and len(each) <= rule.most_players else [] for each in hands
        )
        # An empty text is a fault to `equity`, and an empty seat to the batch.
        players = list(map(list, zip_longest(*(each if all(each) else [] for each in seated))))
        if len(players) < 2:
            return np.array(0)
        boards, dead = ([call.get(name, "") for call in calls] for name in ("board", "dead"))
        numbers, columns = known_hand_columns(players, boards, dead, rule)
        found[chunk.index] = {"point": np.take(asked, numbers), **columns}
        return np.array(len(np.unique(numbers)))

    starts = enumerate(range(0, len(places), _SPOTS_IN_CHUNK))
    chunks = (Chunk(answer, index, _SPOTS_IN_CHUNK, 0, start) for index, start in starts)
    with closing(on_threads(chunks, threads)) as finished:
        for chunk, count in finished:
            if count:
                yield int(count), found.pop(chunk.index)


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
