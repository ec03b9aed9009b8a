"""Sorting the seats of replayed hands into the rows of a review, batch by batch."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.histories.counts import COUNTS, seat_counts
from oddslib.cards.combos import CLASS_NAMES, CLASS_OF_COMBO, COMBO_INDEX
from oddslib.cards.notation import Cards
from oddslib.histories.batches import MOST_LISTED, Found, packed, parts, saved_items, unpacked
from oddslib.histories.filters import Filters
from oddslib.histories.record import EPOCH, Record
from oddslib.histories.replaying import Outcome, deepest_stake
from oddslib.histories.tracking import WIDTH, Seats, batch_sums
from oddslib.montecarlo.executor import State
from oddslib.montecarlo.intervals import Floats

EVERYONE, ANONYMOUS, UNKNOWN = "(all players)", "(anonymous)", "unknown"
# What the graph of winnings keeps of a seat. `whose` numbers a player and a currency.
GRAPHED = np.dtype(
    [("whose", "i4"), ("time", "f8"), ("won", "f4"), ("expected", "f4"), ("showdown", "?")]
)

_ALIAS = re.compile(r"[0-9a-f]{5,8}")
# The most big blinds that a player can lose in a hand of fixed limit.
_MOST_FIXED_SWING = 24
_MOST_NAMES = 10_000
_MOST_GRAPHS, _GRAPH_POINTS = 4, 300
_NONE_GRAPHED = np.empty(0, GRAPHED)


@lru_cache(maxsize=4096)
def _starting_hand(cards: Cards) -> str:
    return CLASS_NAMES[int(CLASS_OF_COMBO[COMBO_INDEX[cards]])]


def _label(by: str, outcome: Outcome, seat: int) -> str:
    record = outcome.record
    if by == "pot_type":
        return outcome.playback.pot_type
    if by == "position":
        return record.positions[seat]
    if by == "stakes":
        return record.stakes
    if by == "day":
        return record.time.date().isoformat() if record.time else UNKNOWN
    # Hands that were seen only at a showdown are a biased sample.
    known = record.known_from_deal >> seat & 1 and not record.discards
    return _starting_hand(record.holes[seat]) if known else UNKNOWN


def _seconds(record: Record) -> float:
    return (record.time - EPOCH).total_seconds() if record.time else np.nan


def _by_seat(amounts: Iterable[Sequence[Any] | None], seats: Sequence[int]) -> Floats:
    """Each hand's amounts one after another, with NaN for those that are unknown."""
    filled = (each or (None,) * size for each, size in zip(amounts, seats, strict=True))
    return np.array(list(chain.from_iterable(filled)), float)


class Reviewer:
    """Takes batches, and keeps the sums of each of its `rows` in `state["sums"]`.

    A row is named by a player, a value of `by` and a currency. Each batch saves the names that it
    brought, and the seats that the graph may need.
    """

    def __init__(self, player: str | None, by: str, filters: Filters) -> None:
        self._player, self._by, self._filters = player, by, filters
        # For a hint, if the player is not found.
        self.other_names: set[str] = set()

    def resume(self, state: State) -> None:
        self._state, self._sums = state, state.get("sums", np.zeros((0, WIDTH))).copy()
        self.rows = {tuple(key): at for at, key in enumerate(saved_items(state, "rows"))}
        self._graphs = {tuple(key): at for at, key in enumerate(saved_items(state, "graphs"))}
        # The counts of hands that were flagged or not counted, and the first of the flags.
        none = {"mismatches": 0, "no_result": 0, "filtered_out": 0, "flagged": []}
        self.faults: dict[str, Any] = unpacked(state["faults"]) if "faults" in state else none

    def _chosen(self, record: Record) -> Sequence[tuple[int, str]]:
        """The seats to count, each with the name of its row."""
        players, player = record.players, self._player
        if player == EVERYONE or (player is None and self._by != "player" and record.hero is None):
            return [(seat, EVERYONE) for seat in range(len(players))]
        if player is None and self._by != "player" and record.hero is not None:
            return [(record.hero, players[record.hero])]
        if record.anonymous and player in (None, ANONYMOUS):
            players = [ANONYMOUS if _ALIAS.fullmatch(name) else name for name in players]
        if player is None:
            return list(enumerate(players))
        if player not in players and len(self.other_names) < _MOST_NAMES:
            self.other_names.update(players)
        return [(seat, name) for seat, name in enumerate(players) if name == player]

    def __call__(self, batch: list[Found]) -> State:
        faults, rows_before, graphs_before = self.faults, len(self.rows), len(self._graphs)
        outcomes: list[Outcome] = []
        picks: list[int] = []
        for found in batch:
            if not ((outcome := found.outcome) and (chosen := self._chosen(outcome.record))):
                continue
            if len(passing := self._filters.seats(outcome)) < len(outcome.record.players):
                chosen = [each for each in chosen if each[0] in passing]
            if not chosen or outcome.paid_net is None:
                faults["no_result" if chosen else "filtered_out"] += 1
                continue
            if outcome.status == "mismatch":
                faults["mismatches"] += 1
                faults["flagged"].append(f"{found.hand_id}: {outcome.note}")
            self._pick(outcome, chosen, len(outcomes), picks)
            outcomes.append(outcome)
        del faults["flagged"][MOST_LISTED:]
        self._state["faults"] = packed(faults)
        return {
            "graphed": self._add(outcomes, picks) if picks else _NONE_GRAPHED,
            "rows": packed(_newest(self.rows, rows_before)),
            "graphs": packed(_newest(self._graphs, graphs_before)),
        }

    def _pick(
        self, outcome: Outcome, chosen: Sequence[tuple[int, str]], hand: int, picks: list[int]
    ) -> None:
        """Add four numbers for each seat: its hand, the seat, its row, and its graph or -1."""
        record, rows, by = outcome.record, self.rows, self._by
        follows_all, currency = record.hero is None or self._player is not None, record.currency
        for seat, name in chosen:
            label = "" if by == "player" else _label(by, outcome, seat)
            row, graph = rows.setdefault((name, label, currency), len(rows)), -1
            if (follows_all or seat == record.hero) and name not in (EVERYONE, ANONYMOUS):
                key = name, currency, not follows_all
                graph = self._graphs.setdefault(key, len(self._graphs))
            picks += hand, seat, row, graph

    def _add(self, outcomes: list[Outcome], picks: list[int]) -> NDArray[np.void]:
        """Add seats to the sums, and return those that the graph may need."""
        hand, seat, row, graph = np.array(picks).reshape(-1, 4).T
        records = [outcome.record for outcome in outcomes]
        sizes = [len(record.players) for record in records]
        place = (np.cumsum(sizes) - sizes)[hand] + seat
        scale, big_blind, time, deepest = np.array(
            [(each.scale, each.big_blind, _seconds(each), deepest_stake(each)) for each in records]
        )[hand].T
        is_fixed = np.array([each.setup.stakes.limit == "fixed" for each in records])[hand]
        net, expected, rake, won = (
            np.nan_to_num(_by_seat(map(attrgetter(name), outcomes), sizes)[place])
            for name in ("paid_net", "expected_paid_net", "rake", "winnings")
        )
        depth = np.fmin(_by_seat((x.stacks for x in records), sizes)[place], deepest) / big_blind
        all_in = np.array([each.playback.live if each.all_in_street else 0 for each in outcomes])
        seats = Seats(
            hand,
            row,
            seat_counts([each.playback for each in outcomes])[place],
            big_blind / scale,
            net / scale,
            expected / scale,
            rake / scale,
            won > 0,
            all_in[hand] >> seat & 1 > 0,
            np.where(is_fixed, np.minimum(depth, _MOST_FIXED_SWING), depth),
        )
        showdown = seats.counts[:, COUNTS.index("showdown")]
        graphed = np.rec.fromarrays(
            [graph, time, net / big_blind, expected / big_blind, showdown], dtype=GRAPHED
        )
        rows, sums = batch_sums(seats)
        if len(self.rows) > len(self._sums):
            spare = np.zeros((len(self.rows) * 5 // 4 - len(self._sums), WIDTH))
            self._sums = np.concatenate([self._sums, spare])
        self._sums[rows] += sums
        self._state["sums"] = self._sums[: len(self.rows)]
        return np.asarray(graphed[graph >= 0])


def _newest(numbered: dict[tuple[Any, ...], int], before: int) -> list[tuple[Any, ...]]:
    return list(islice(reversed(numbered), len(numbered) - before))[::-1]


def graph_of(state: State) -> list[dict[str, Any]]:
    """Running totals in big blinds, in order of time, for the heroes or the busiest players."""
    keys, batches = list(saved_items(state, "graphs")), parts(state, "graphed")
    hands = np.zeros(len(keys), int)
    for part in batches:
        np.add.at(hands, part["whose"], 1)
    heroes = [at for at, (_, _, is_hero) in enumerate(keys) if is_hero]
    curves = []
    for whose in sorted(heroes or range(len(keys)), key=lambda at: -hands[at])[:_MOST_GRAPHS]:
        seats = np.concatenate([part[part["whose"] == whose] for part in batches])
        seats = seats[seats["time"].argsort(kind="stable")]
        at = np.unique(np.linspace(0, len(seats), _GRAPH_POINTS + 1).round().astype(int))
        lines = {name: seats[name] for name in ("won", "expected")}
        lines["showdown"] = seats["won"] * seats["showdown"]
        totals = {
            name: np.cumsum(np.append(0, line), dtype=float)[at].round(2).tolist()
            for name, line in lines.items()
        }
        whose_hands = dict(zip(("player", "currency", "is_hero"), keys[whose], strict=True))
        curves.append({**whose_hands, "hands": at.tolist(), **totals})
    return curves
