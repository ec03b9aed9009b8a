"""Replayed hands as a table, with one row per player and hand."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from oddslib.cards.notation import CARD_NAMES, Cards, card_text
from oddslib.histories.batches import Found, parts
from oddslib.histories.record import written
from oddslib.histories.replaying import deepest_stake
from oddslib.montecarlo.executor import State

# What a batch keeps of each hand. Amounts are in chips, but for `recorded_stack`.
_TEXTS = (
    *("hand_id", "status", "note", "error", "site", "stakes", "currency", "all_in"),
    *("board", "line", "pot_type"),
)
_NUMBERS = ("scale", "big_blind", "deepest", "from_site")
_SEAT_TEXTS = ("player", "cards", "position", "discards")
_SEAT_AMOUNTS = ("starting_stack", "net", "recorded_net", "all_in_net", "rake", "recorded_stack")
BLANK_HAND = dict.fromkeys((*_TEXTS, "time", *_NUMBERS, *_SEAT_TEXTS, *_SEAT_AMOUNTS))
_ORDER = (
    *("hand_id", "seat", "player", "starting_stack", "finishing_stack", "net", "recorded_stack"),
    *("cards", "status", "recorded_net", "rake", "all_in_net", "all_in", "position", "site"),
    *("time", "stakes", "big_blind", "currency", "discards", "note", "error"),
    *("board", "line", "pot_type", "depth"),
)


@lru_cache(maxsize=4096)
def cards_shown(cards: Cards, size: int = 2) -> str:
    return card_text(cards).ljust(2 * size, "?")


@cache
def amount_writer(scale: int) -> Callable[[int], str]:
    return lru_cache(maxsize=4096)(lambda chips: written(chips, scale).replace(",", ""))


def _hand(found: Found) -> dict[str, Any]:
    if (outcome := found.outcome) is None:
        reason = {"error" if found.status == "error" else "note": found.reason}
        return BLANK_HAND | {"hand_id": found.hand_id, "status": found.status, **reason}
    record, playback, positions = outcome.record, outcome.playback, outcome.record.positions
    held, thrown, size = list(map(cards_shown, record.holes)), [], playback.board_size
    for seat, cards in enumerate(record.discards):
        held[seat] = cards_shown(record.holes[seat], 5 - len(cards))
        thrown.append("".join("??" if card is None else CARD_NAMES[card] for card in cards))
    board = card_text(record.boards[0][:size]).ljust(2 * size, "?") if size else ""
    return {
        "hand_id": found.hand_id,
        "status": outcome.status,
        "note": outcome.note,
        "error": "",
        "site": record.site,
        "stakes": record.stakes,
        "currency": record.currency,
        "all_in": outcome.all_in_street,
        "board": board,
        "line": playback.line(positions, board, amount_writer(record.scale)),
        "pot_type": playback.pot_type,
        "time": record.time,
        "scale": record.scale,
        "big_blind": record.big_blind,
        "deepest": deepest_stake(record),
        "from_site": 1 if record.payments else 0,
        "player": record.players,
        "cards": held,
        "position": positions,
        "discards": thrown,
        "starting_stack": record.stacks,
        "net": outcome.net,
        "recorded_net": outcome.recorded_net,
        "all_in_net": outcome.all_in_net,
        "rake": outcome.rake,
        "recorded_stack": record.finishing_stacks,
    }


@cache
def _schema() -> Any:
    import pyarrow as pa

    kinds = {
        _TEXTS: pa.large_string(),
        ("time",): pa.timestamp("s"),
        _NUMBERS: pa.int64(),
        _SEAT_TEXTS: pa.list_(pa.large_string()),
        _SEAT_AMOUNTS: pa.list_(pa.float64()),
    }
    return pa.schema([(name, kind) for names, kind in kinds.items() for name in names])


def packed_hands(hands: list[dict[str, Any]]) -> State:
    """As the bytes of an Arrow table. Each hand has the keys of BLANK_HAND."""
    import pyarrow as pa

    columns = [*zip(*map(itemgetter(*BLANK_HAND), hands), strict=True)] or [()] * len(BLANK_HAND)
    table = pa.record_batch(columns, schema=_schema())
    return {"hands": np.frombuffer(table.serialize(), np.uint8)}


def batch_rows(batch: Sequence[Found]) -> State:
    return packed_hands(list(map(_hand, batch)))


def table_columns(state: State) -> dict[str, Any]:
    """The columns of the hands that were packed. One that has no players has one row."""
    import pandas as pd
    import pyarrow as pa

    batches = [pa.ipc.read_record_batch(pa.py_buffer(x), _schema()) for x in parts(state, "hands")]
    hands = pa.Table.from_batches(batches).combine_chunks().to_batches()[0]
    seats = hands["player"].value_lengths().fill_null(1).to_numpy()
    hand_of_row = np.arange(len(seats)).repeat(seats)
    seat = np.arange(len(hand_of_row)) - (seats.cumsum() - seats)[hand_of_row]
    shared = hands.select([*_TEXTS, "time", *_NUMBERS]).take(hand_of_row)
    cells = dict(zip(shared.schema.names, shared.columns, strict=True))
    for name in _SEAT_TEXTS + _SEAT_AMOUNTS:
        starts = hands[name].offsets.to_numpy()
        places = pa.array(starts[hand_of_row] + seat, mask=np.diff(starts)[hand_of_row] == 0)
        cells[name] = hands[name].values.take(places)
    scale, big_blind, deepest, from_site, *chips, recorded = (
        cells[name].to_numpy(zero_copy_only=False) for name in _NUMBERS + _SEAT_AMOUNTS
    )
    blank = pa.scalar("", pa.large_string())
    texts = {name: cells[name].fill_null(blank) for name in _TEXTS + _SEAT_TEXTS}
    columns = {name: each.to_pandas().array for name, each in texts.items()}
    columns |= {name: each / scale for name, each in zip(_SEAT_AMOUNTS, chips, strict=False)}
    columns["finishing_stack"] = (chips[0] + chips[1]) / scale
    columns["big_blind"] = big_blind / scale
    columns["depth"] = np.fmin(chips[0], deepest) / big_blind
    recorded = np.where(from_site == 1, columns["finishing_stack"], recorded)
    columns["recorded_stack"] = np.where(np.isfinite(recorded), recorded, np.nan)
    for name in ("starting_stack", "finishing_stack", "net", "big_blind"):
        if (scale == 1).all() and not np.isnan(columns[name]).any():
            columns[name] = columns[name].astype(np.int64)
    unplayed = np.isnan(scale)
    columns["seat"] = pd.arrays.IntegerArray(seat, unplayed) if unplayed.any() else seat
    columns["time"] = cells["time"].to_numpy(zero_copy_only=False).astype("M8[us]")
    if not len(hands["discards"].values):
        del columns["discards"]
    return {name: columns[name] for name in _ORDER if name in columns}
