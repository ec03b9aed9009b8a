"""The hands of many files, replayed in batches so that memory stays small and a run can resume."""

import json
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from oddslib.errors import InputError, choice, quoted
from oddslib.files import checked_encoding
from oddslib.histories.equities import adjust_all_ins
from oddslib.histories.record import CancelledError, Entry, OtherGameError, UnreadFileError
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


class _Place(NamedTuple):
    """How far a run has come."""

    source: int = 0
    entries_done: int = 0
    hands: int = 0
    duplicates: int = 0
    batches: int = 0


def packed(value: Any) -> NDArray[np.uint8]:
    """JSON as an array, which is what a checkpoint can hold."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpacked(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())


def parts(state: State, name: str) -> Iterator[NDArray[Any]]:
    """What each batch so far saved under this name."""
    number = 0
    while (key := f"{name} {number}") in state:
        yield state[key]
        number += 1


def hand_id_of(source: Source, entry: Entry) -> str:
    return source.name if entry.key is None else f"{source.name}#{entry.key}"


def placed(source: Source, entry: Entry, error: InputError) -> InputError:
    hand = entry.label if entry.key is None else entry.key
    where = "" if hand is None else f", hand {quoted(hand)}"
    return InputError(f"In {source.shown!r}{where}, {error}")


@dataclass(frozen=True)
class Histories:
    given: Any
    sources: Sequence[Source]
    skip_errors: bool
    encoding: str | None

    @classmethod
    def checked(cls, path: Any, errors: str, encoding: str | None) -> Self:
        skip, named = choice("errors", errors, ERRORS) == "skip", checked_encoding(encoding)
        return cls(path, find_sources(path), skip, named)

    def replay(
        self,
        executor: Executor,
        consumer: Callable[[State], Callable[[list[Found]], State]],
        batch_size: int = HANDS_IN_BATCH,
    ) -> tuple[State, dict[str, Any]]:
        """Returns the final state, and the attrs that tell what was left out.

        `consumer` is given the state to resume from. What it returns is given each batch, and
        answers with the arrays to keep for that batch, which `parts` gives back.
        """

        def steps(state: State) -> Steps:
            consume = consumer(state)
            seen = {identity for part in parts(state, "seen") for identity in unpacked(part)}
            place = _Place(*state["place"].tolist()) if state else _Place()
            total = max(sum(source.size for source in self.sources), 1)
            with closing(self._batches(place, seen, batch_size)) as batches:
                while place.source < len(self.sources):
                    with collector_paused():
                        batch, identities, place, read = next(batches)
                        adjust_all_ins(
                            [each.outcome for each in batch if each.outcome], executor.run
                        )
                        saved = {"seen": packed(identities), "unread": _unread(batch)}
                        saved |= consume([each for each in batch if each.status != "passed over"])
                        batch.clear()
                    numbered = {f"{name} {place.batches - 1}": part for name, part in saved.items()}
                    state.update(numbered, place=np.array(place))
                    yield place.hands, max(place.hands * total // max(read, 1), place.hands)

        if not self.sources:
            raise nothing_found(self.given)
        state = executor.iterate("hands", "hands", steps)
        end = _Place(*state["place"].tolist())
        if not end.hands:
            raise nothing_found(self.given)
        unread = [Found(*each) for part in parts(state, "unread") for each in unpacked(part)]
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

    def _batches(
        self, start: _Place, seen: set[str], size: int
    ) -> Generator[tuple[list[Found], list[str], _Place, int], None, None]:
        """Each batch, with its hands' identities, the place after it and the bytes read."""
        first, skipped, hands, duplicates, batches = start
        batch: list[Found] = []
        identities: list[str] = []
        read = sum(source.size for source in self.sources[:first])
        with closing(Reader(self.encoding)) as reader:
            reader.recall(self.sources[:first])
            for index, source in enumerate(self.sources[first:], first):
                with closing(reader.entries(source)) as entries:
                    for done, entry in enumerate(islice(entries, skipped, None), skipped + 1):
                        if entry.identity in seen:
                            duplicates += 1
                            continue
                        batch.append(found := self._found(source, entry))
                        # A hand that was cut short may be whole in another file.
                        if entry.identity and (found.status != "error" or found.other_game):
                            seen.add(entry.identity)
                            identities.append(entry.identity)
                        # Batches grow with the work done, so a short run has steps too.
                        if len(batch) == min(max(hands // 2, _FIRST_BATCH), size):
                            hands, batches = hands + len(batch), batches + 1
                            place = _Place(index, done, hands, duplicates, batches)
                            yield batch, identities, place, read + reader.bytes_read
                            batch, identities = [], []
                skipped, read = 0, read + source.size
        end = _Place(len(self.sources), 0, hands + len(batch), duplicates, batches + 1)
        yield batch, identities, end, read

    def _found(self, source: Source, entry: Entry) -> Found:
        hand_id = hand_id_of(source, entry)
        try:
            return Found(hand_id, play(entry.read()))
        except CancelledError as error:
            return Found(hand_id, None, error.status, str(error))
        except InputError as error:
            game = error.game if isinstance(error, OtherGameError) else ""
            is_file = isinstance(error, UnreadFileError)
            status = error.status if isinstance(error, UnreadFileError) else "error"
            if status == "error" and not (self.skip_errors or game):
                raise placed(source, entry, error) from None
            return Found(hand_id, None, status, str(placed(source, entry, error)), game, is_file)


def _unread(batch: list[Found]) -> NDArray[np.uint8]:
    return packed([each for each in batch if each.status in ("error", "passed over")])
