"""Replayed hands as a table, with one row per player and hand."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import numpy as np

from oddslib._ext.histories.moves import WORDS
from oddslib.cards.notation import Cards, card_text
from oddslib.histories.batches import Found, packed, parts, unpacked
from oddslib.histories.record import EPOCH, Record, written
from oddslib.histories.replaying import Outcome, deepest_stake
from oddslib.montecarlo.executor import State
from oddslib.montecarlo.intervals import Floats

_MONEY = ("starting_stack", "net", "recorded_net", "all_in_net", "rake")
_HAND_TEXT = (
    *("hand_id", "status", "site", "stakes", "currency", "all_in", "note", "error"),
    *("board", "line", "pot_type"),
)
_SEAT_TEXT = ("player", "cards", "position", "discards")
_ORDER = (
    *("hand_id", "seat", "player", "starting_stack", "finishing_stack", "net", "recorded_stack"),
    *("cards", "status", "recorded_net", "rake", "all_in_net", "all_in", "position", "site"),
    *("time", "stakes", "big_blind", "currency", "discards", "note", "error"),
    *("board", "line", "pot_type", "depth"),
)


def seconds_of(record: Record) -> float:
    return (record.time - EPOCH).total_seconds() if record.time else np.nan


def by_seat(amounts: Iterable[Sequence[Any] | None], seats: Sequence[int]) -> Floats:
    """Each hand's amounts one after another, with NaN for those that are unknown."""
    filled = (each or (None,) * size for each, size in zip(amounts, seats, strict=True))
    return np.array(list(chain.from_iterable(filled)), float)


@lru_cache(maxsize=4096)
def _held(cards: Cards, size: int = 2) -> str:
    return card_text(cards).ljust(2 * size, "?")


def _seat_text(outcome: Outcome | None) -> tuple[Sequence[str], ...]:
    if outcome is None:
        return ([""],) * len(_SEAT_TEXT)
    record, seats = outcome.record, len(outcome.record.players)
    held, thrown = list(map(_held, record.holes)), [""] * seats
    for seat, cards in enumerate(record.discards):
        held[seat] = _held(record.holes[seat], 5 - len(cards))
        thrown[seat] = "".join("??" if card is None else card_text([card]) for card in cards)
    return record.players, held, record.positions, thrown


@cache
def _actions_of(positions: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(f"{position} {word}" for word in WORDS) for position in positions)


@cache
def _amount_writer(scale: int) -> Callable[[int], str]:
    return lru_cache(maxsize=4096)(lambda chips: written(chips, scale).replace(",", ""))


def _hand_text(found: Found) -> tuple[str, ...]:
    if (outcome := found.outcome) is None:
        note, error = ("", found.reason) if found.status == "error" else (found.reason, "")
        return found.hand_id, found.status, "", "", "", "", note, error, "", "", ""
    record, playback = outcome.record, outcome.playback
    board = card_text(record.boards[0]).ljust(10, "?")[: 2 * playback.board_size]
    line = playback.line(_actions_of(record.positions), board, _amount_writer(record.scale))
    words = record.site, record.stakes, record.currency, outcome.all_in_street, outcome.note, ""
    return found.hand_id, outcome.status, *words, board, line, outcome.pot_type


def batch_rows(batch: Sequence[Found]) -> State:
    """The rows of a batch, as arrays. A hand that has no outcome has one row."""
    outcomes = [found.outcome for found in batch]
    records = [outcome.record if outcome else None for outcome in outcomes]
    seats = [len(record.players) if record else 1 for record in records]
    money = [
        by_seat([record.stacks if record else None for record in records], seats),
        *(by_seat([getattr(each, name, None) for each in outcomes], seats) for name in _MONEY[1:]),
        by_seat([record.finishing_stacks if record else None for record in records], seats),
    ]
    hands = [
        (size, r.scale, r.big_blind, seconds_of(r), bool(r.payments), deepest_stake(r))
        if r
        else (1, *[np.nan] * 5)
        for size, r in zip(seats, records, strict=True)
    ]
    seat_text = [list(chain(*column)) for column in zip(*map(_seat_text, outcomes), strict=True)]
    return {
        "money": np.column_stack(money),
        "hands": np.array(hands, float).reshape(-1, 6),
        "text": packed([*zip(*map(_hand_text, batch), strict=True), *seat_text]),
    }


def table_columns(state: State) -> dict[str, Any]:
    """The columns of the batches that `batch_rows` made."""
    import pandas as pd

    hands = np.concatenate(list(parts(state, "hands")))
    seats = hands[:, 0].astype(int)
    _, scale, big_blind, seconds, from_site, deepest = hands.repeat(seats, axis=0).T
    *chips, recorded = np.concatenate(list(parts(state, "money"))).T
    columns: dict[str, Any] = dict(zip(_MONEY, chips / scale, strict=True))
    columns["finishing_stack"] = (chips[0] + chips[1]) / scale
    columns["big_blind"] = big_blind / scale
    columns["depth"] = np.fmin(chips[0], deepest) / big_blind
    recorded = np.where(from_site == 1, columns["finishing_stack"], recorded)
    columns["recorded_stack"] = np.where(np.isfinite(recorded), recorded, np.nan)
    for name in ("starting_stack", "finishing_stack", "net", "big_blind"):
        if (scale == 1).all() and not np.isnan(columns[name]).any():
            columns[name] = columns[name].astype(np.int64)
    seat = np.arange(len(scale)) - (seats.cumsum() - seats).repeat(seats)
    unplayed = np.isnan(scale)
    columns["seat"] = pd.arrays.IntegerArray(seat, unplayed) if unplayed.any() else seat
    columns["time"] = seconds.astype("M8[s]").astype("M8[us]")
    texts: list[list[str]] = [[] for _ in _HAND_TEXT + _SEAT_TEXT]
    for part in parts(state, "text"):
        for column, more in zip(texts, unpacked(part), strict=False):
            column += more
    hand_of_row = np.arange(len(seats)).repeat(seats)
    for name, column in zip(_HAND_TEXT + _SEAT_TEXT, texts, strict=True):
        cells = pd.Series(column)
        columns[name] = (cells.take(hand_of_row) if name in _HAND_TEXT else cells).array
    if not any(texts[-1]):
        del columns["discards"]
    return {name: columns[name] for name in _ORDER if name in columns}
