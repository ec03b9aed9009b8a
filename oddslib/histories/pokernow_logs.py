"""A PokerNow log put in order and cut into hands, with one name for each player."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from oddslib._ext.histories.scanning import hundredths
from oddslib.errors import InputError
from oddslib.histories.pokernow import AMOUNT, Game, Seat, meaning, read_hand
from oddslib.histories.record import EPOCH, TOURNAMENT_CHIPS, Entry, NoResultError, refused
from oddslib.spreadsheets.tables import read_table

_COLUMNS = ("entry", "at", "order")
_START, _END, _ROSTERS = "-- starting hand #", "-- ending hand #", ("Player stacks:", "Players st")
# The hand's number in its game, and in newer logs its ID.
_NUMBER = re.compile(r"-- \w+ hand #(\d*)(?: \(id: (\S+)\))?")
_SEAT = re.compile(rf'"(.*?) [@#] ([\w-]+)" \({AMOUNT}\)(?: \| |$)')
_NEW_ID = re.compile(r"The player .* changed the ID from ([\w-]+) to ([\w-]+) because [^\"]*")
_TOURNAMENT = re.compile(r"The player .*\" is in the tournament with a stack of \S+")
_EXACT_TIME = re.compile(r"\d{4}-\d\d-\d\d.\d\d:\d\d:\d\d\.\d+Z?")
_BLINDS = {
    kind: re.compile(
        rf"\".*\" posts a {kind} blind of {AMOUNT}"
        rf"|The game's {kind} blind was changed from {AMOUNT} to {AMOUNT}\."
    )
    for kind in ("small", "big")
}


class _Columns(NamedTuple):
    """The log's three, after the number of each row's line in the file."""

    number: Sequence[int]
    entry: Sequence[str]
    at: Sequence[str]
    order: Sequence[str]


def entries(path: Path, data: bytes, known: dict[str, str]) -> Iterator[Entry]:
    """`known` has the name of each ID in the earlier logs, and gains those of this one."""
    log = _in_order(_columns(path, data))
    lines = list(zip(log.number, log.entry, strict=True))
    starts = [at for at, text in enumerate(log.entry) if text.startswith(_START)]
    spans = list(pairwise([*starts, len(lines)]))
    rosters = [_roster(lines[start:end]) for start, end in spans]
    notices = [text for text in log.entry if text.startswith("The player")]
    names = _names(rosters, notices, known)
    currency = TOURNAMENT_CHIPS if any(map(_TOURNAMENT.fullmatch, notices)) else "chips"
    game = Game(names, names.get(_hero(log, spans, rosters)), currency)
    for _, text in lines[: starts[0] if starts else None]:
        if text.startswith(_END):
            yield refused(
                _NUMBER.findall(text)[0][0],
                NoResultError("unfinished", "The log starts within the hand."),
            )
    for (start, end), roster in zip(spans, rosters, strict=True):
        own = lines[start:end]
        time = _time(log.at[start], log.order[start])
        number, hand_id = _NUMBER.findall(lines[start][1])[0]
        if not any(text.startswith(_END) or '" collected ' in text for _, text in reversed(own)):
            yield refused(
                number, NoResultError("unfinished", "The log stops before the hand ends.")
            )
            continue
        blind = partial(_blind, lines, start, end)
        # The tables of a tournament start together.
        identity = f"PokerNow {hand_id or f'{number} {time} {roster[:1]}'}"
        yield Entry(number, partial(read_hand, own, roster, time, game, blind), identity)


def _columns(path: Path, data: bytes) -> _Columns:
    def score(cells: Sequence[str]) -> int:
        found = {cell.lower() for cell in cells}
        return len(found.intersection(_COLUMNS)) * ("entry" in found)

    table = read_table(path, score, "the columns entry, at and order", data=data)
    header = [name.lower() for name in table.header]
    numbers, rows = zip(*table.rows, strict=True)
    cells = dict(zip(header, zip_longest(*rows, fillvalue=""), strict=False))
    entry, at, order = (cells.get(name, [""] * len(rows)) for name in _COLUMNS)
    # A spreadsheet may mark a line that starts with a dash as text, or as a formula.
    return _Columns(numbers, [text.lstrip("'=") for text in entry], at, order)


def _in_order(log: _Columns) -> _Columns:
    """Oldest first. A spreadsheet rounds `order` to six digits, and may round `at` too."""
    # Where overlapping downloads have been joined, an `order` comes twice with one entry.
    place_of = {order: place for place, order in enumerate(log.order)}
    kept = [log.entry[place_of[order]] for order in log.order]
    if kept == log.entry and all(map(str.isdecimal, place_of)):
        places = [place_of[order] for order in sorted(place_of, key=float)]
    else:
        # A hand's stacks come just after its first line, which shows the way that the rows run.
        first = next((text for text in log.entry if text.startswith((_START, *_ROSTERS))), _START)
        places = list(range(len(log.entry)))[:: 1 if first.startswith(_START) else -1]
        if all(map(_EXACT_TIME.fullmatch, log.at)):
            places.sort(key=lambda place: (log.at[place], not log.entry[place].startswith(_START)))
    return _Columns._make([column[place] for place in places] for column in log)


def _time(at: str, order: str) -> datetime | None:
    """In UTC. An `order` counts hundredths of a millisecond since 1970."""
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(at)
        return time.replace(microsecond=0, tzinfo=None) - (time.utcoffset() or timedelta())
    return EPOCH + timedelta(seconds=int(order[:10])) if re.fullmatch(r"\d{15}", order) else None


def _roster(lines: Sequence[tuple[int, str]]) -> list[Seat]:
    text = next((text for _, text in lines if text.startswith(_ROSTERS)), "")
    return [Seat(player_id, name, stack) for name, player_id, stack in _SEAT.findall(text)]


def _blind(lines: Sequence[tuple[int, str]], start: int, end: int, kind: str) -> int:
    """From a hand's own post, or if that is short or missing, from the nearest line that tells."""
    words = f" {kind} blind "
    posts = (at for at in range(start, end) if lines[at][1].startswith('"'))
    for at in chain(posts, range(start, -1, -1), range(start, len(lines))):
        if words in lines[at][1] and (match := _BLINDS[kind].fullmatch(lines[at][1])):
            return hundredths(match[1] or match[3 if at < start else 2])
    return 0


def _names(rosters: list[list[Seat]], notices: list[str], known: dict[str, str]) -> dict[str, str]:
    """IDs are one player if the log says so, or if they share a name and never sit together."""
    uses = Counter(seat[:2] for roster in rosters for seat in roster)
    tables = {frozenset([seat.id for seat in roster]) for roster in rosters}
    group = {player_id: {player_id} for player_id, _ in uses}
    first_called: dict[str, str] = {}
    links = [match.groups() for match in map(_NEW_ID.fullmatch, notices) if match]
    links += [(first_called.setdefault(name, player_id), player_id) for player_id, name in uses]
    for one, other in links:
        joined = group.get(one, {one}) | group.get(other, {other})
        if all(len(joined & table) < 2 for table in tables):
            group |= dict.fromkeys(joined, joined)
    names: dict[str, str] = {}
    for (player_id, name), _ in uses.most_common():
        if player_id not in names:
            ids = group[player_id]
            others = {called for each, called in uses if each not in ids}
            earlier = sorted({known[each] for each in ids if each in known} - others)
            choices = *earlier, name, f"{name} @ {player_id}"
            names |= dict.fromkeys(ids, next(c for c in choices if c not in names.values()))
    known |= names | known
    return names


def _hero(log: _Columns, spans: list[tuple[int, int]], rosters: list[list[Seat]]) -> str:
    """The ID of the player whose cards "Your hand is" gives, or "" if nothing tells."""
    by_place = ""
    for (start, end), roster in zip(spans, rosters, strict=True):
        hand = log.entry[start:end]
        dealt = next((at for at, text in enumerate(hand) if text.startswith("Your hand is ")), None)
        if dealt is None or not roster:
            continue
        with suppress(InputError):
            for line in (meaning(text) for text in hand if '" shows a ' in text):
                if {*line.cards} & {*meaning(hand[dealt]).cards}:
                    return line.id
        # Each seat is told its cards in turn, and `order` counts the lines that the log leaves out.
        stacks = next(at for at, text in enumerate(hand) if text.startswith(_ROSTERS))
        with suppress(ValueError):
            place = int(log.order[start + dealt]) - int(log.order[start + stacks])
            by_place = roster[place - 1].id if 0 < place <= len(roster) else by_place
    return by_place
