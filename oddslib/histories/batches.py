"""The hands of many files, replayed in batches so that memory stays small and a run can resume."""

import json
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import astuple, dataclass
from itertools import chain, count, islice, takewhile
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddslib.errors import InputError, choice, quoted
from oddslib.files import checked_encoding
from oddslib.histories.equities import adjust_all_ins
from oddslib.histories.record import Entry, NoResultError, OtherGameError, UnreadFileError
from oddslib.histories.replaying import Outcome, play
from oddslib.histories.sources import Reader, Source, find_sources, nothing_found
from oddslib.machine import collector_paused
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.options import Option

ERRORS = ("raise", "skip")
HANDS_IN_BATCH = 500
# Of the hands that cannot be read, or that are flagged, this many are described.
MOST_LISTED = 20
_FIRST_BATCH = 16

Errors = Annotated[
    str,
    Option(
        "What to do with a hand that cannot be read: stop, or report it and read the others.",
        choices=ERRORS,
        # A command prints what it could read and then the faults, even where its function raises.
        command_default="skip",
    ),
]


class Found(NamedTuple):
    """A hand with its outcome, or else with the reason that it has none."""

    hand_id: str
    outcome: Outcome | None
    # "error", "cancelled", "unfinished" or "passed over", and a message.
    status: str = ""
    reason: str = ""
    # The game of a hand that is not hold'em, and whether this stands for a file and not a hand.
    other_game: str = ""
    is_file: bool = False


@dataclass
class _Place:
    """How far a run has come."""

    source: int = 0
    entries_done: int = 0
    bytes_read: int = 0
    hands: int = 0
    duplicates: int = 0
    batches: int = 0


def packed(value: Any) -> NDArray[np.uint8]:
    """JSON as an array, which is what a checkpoint can hold."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpacked(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())


def parts(state: State, name: str) -> list[NDArray[Any]]:
    """What each batch so far saved under this name."""
    keys = takewhile(state.__contains__, (f"{name} {number}" for number in count()))
    return [state[key] for key in keys]


def saved_items(state: State, name: str) -> Iterator[Any]:
    """The items of the lists that the batches packed under this name."""
    return chain.from_iterable(map(unpacked, parts(state, name)))


def hand_id_of(source: Source, entry: Entry) -> str:
    return source.name if entry.key is None else f"{source.name}#{entry.key}"


def placed(source: Source, entry: Entry, error: InputError) -> InputError:
    hand = entry.label if entry.key is None else entry.key
    where = "" if hand is None else f", hand {quoted(hand)}"
    return InputError(f"In {source.shown!r}{where}, {error}")


class Histories:
    def __init__(self, path: Any, errors: str, encoding: str | None) -> None:
        self.skip_errors = choice("errors", errors, ERRORS) == "skip"
        self.given, self.encoding = path, checked_encoding(encoding)
        self.sources = find_sources(path)

    def replay(
        self,
        executor: Executor,
        consume: Callable[[list[Found]], State],
        batch_size: int = HANDS_IN_BATCH,
        resume: Callable[[State], None] = lambda state: None,
    ) -> tuple[State, dict[str, Any]]:
        """Returns the final state, and the attrs that tell what was left out.

        `consume` is given each batch, and answers with the arrays to keep for it, which `parts`
        gives back. Before that, `resume` is given the state that the run starts from.
        """

        def steps(state: State) -> Steps:
            place = _Place(*map(int, state.get("place", ())))
            total, fresh = sum(source.size for source in self.sources), list[str]()
            resume(state)
            with closing(self._hands(place, set(saved_items(state, "seen")), fresh)) as hands:
                while place.source < len(self.sources):
                    # Batches grow with the work done, so a short run has steps too.
                    size = min(max(place.hands // 2, _FIRST_BATCH), batch_size)
                    with collector_paused():
                        batch = list(islice(hands, size))
                        adjust_all_ins([x.outcome for x in batch if x.outcome], executor.run)
                        unread = [each for each in batch if each.status in ("error", "passed over")]
                        saved = {"seen": packed(fresh), "unread": packed(unread)}
                        saved |= consume([each for each in batch if each.status != "passed over"])
                        state |= {f"{name} {place.batches}": part for name, part in saved.items()}
                        place.hands, place.batches = place.hands + len(batch), place.batches + 1
                        del batch, fresh[:]
                    state["place"] = np.array(astuple(place))
                    expected = place.hands * total // max(place.bytes_read, 1)
                    yield place.hands, max(expected, place.hands)

        state = executor.iterate("hands", "hands", steps)
        end = _Place(*map(int, state.get("place", ())))
        if not end.hands:
            raise nothing_found(self.given)
        unread = [Found(*each) for each in saved_items(state, "unread")]
        has_rows = self.skip_errors and any(each.status == "error" for each in unread)
        if len(unread) == end.hands and not has_rows:
            raise InputError(unread[0].reason)
        games = Counter(each.other_game for each in unread if each.other_game)
        files = sum(each.is_file for each in unread)
        return state, {
            "duplicates": end.duplicates,
            "skipped": len(unread) - files,
            "skipped_files": files,
            "other_games": dict(games.most_common()),
            "errors": [each.reason for each in unread if not each.other_game][:MOST_LISTED],
        }

    def _hands(
        self, place: _Place, seen: set[str], fresh: list[str]
    ) -> Generator[Found, None, None]:
        """Those after `place`, which it moves on. Their identities join `seen` and `fresh`."""
        read = sum(source.size for source in self.sources[: place.source])
        with closing(Reader(self.encoding)) as reader:
            reader.recall(self.sources[: place.source])
            for source in self.sources[place.source :]:
                with closing(reader.entries(source)) as entries:
                    for entry in islice(entries, place.entries_done, None):
                        place.entries_done += 1
                        place.bytes_read = read + reader.bytes_read
                        if entry.identity in seen:
                            place.duplicates += 1
                            continue
                        found = self._found(source, entry)
                        # A hand that was cut short may be whole in another file.
                        if entry.identity and (found.status != "error" or found.other_game):
                            seen.add(entry.identity)
                            fresh.append(entry.identity)
                        yield found
                place.source, place.entries_done = place.source + 1, 0
                read = place.bytes_read = read + source.size

    def _found(self, source: Source, entry: Entry) -> Found:
        hand_id = hand_id_of(source, entry)
        try:
            return Found(hand_id, play(entry.read()))
        except NoResultError as error:
            return Found(hand_id, None, error.status, str(error))
        except InputError as error:
            game = error.game if isinstance(error, OtherGameError) else ""
            is_file = isinstance(error, UnreadFileError)
            status = error.status if isinstance(error, UnreadFileError) else "error"
            if status == "error" and not (self.skip_errors or game):
                raise placed(source, entry, error) from None
            return Found(hand_id, None, status, str(placed(source, entry, error)), game, is_file)
