"""Equity for a batch of spots, which `equity_many`, spot tables and hand histories share.

Spots in which every hand is known are read, checked and enumerated natively. Any other spot is
answered as `equity` would answer it, with a seed of its own.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.known_hands import NO_CARD, NOT_PLAIN, KnownSpots, read_plain_cards
from oddslib.cards.kernel_builds import kernel_build
from oddslib.cards.notation import CARD_NAMES, parse_cards
from oddslib.cards.showdowns import HOLDEM, Showdown
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import Chunk, Tally, kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Run
from oddslib.odds.games import AnySpot, read_spot
from oddslib.odds.methods import Request
from oddslib.odds.pot_share import SharesPlan
from oddslib.odds.shares import HI_LO_COLUMNS, Shares
from oddslib.odds.spots import Seat

CardArray: TypeAlias = NDArray[np.uint8]
Rows: TypeAlias = NDArray[np.intp]

# The spots in a chunk, which then takes a few hundredths of a second.
_PREFLOP_CHUNK, _POSTFLOP_CHUNK = 64, 8192
# Spots with ranges that take less than this run side by side. A longer one has all the threads.
_SHORT_SECONDS = 0.3
_NAMES = np.array([*CARD_NAMES, *[""] * (NO_CARD - 51)], object)


class Cells(NamedTuple):
    """One spot as it was given. An empty seat's hand is None."""

    hands: Sequence[Any]
    board: Any
    dead: Any
    rule: Showdown

    @property
    def places(self) -> list[int]:
        return [place for place, hand in enumerate(self.hands) if not _is_blank(hand)]

    def spot(self, ranges_read: dict[str, Seat] | None = None) -> AnySpot:
        hands = {place + 1: self.hands[place] for place in self.places}
        return read_spot(
            list(hands.values()), self.board, self.dead, self.rule, list(hands), ranges_read
        )


class Equities(NamedTuple):
    """A column for each spot, and a row for each seat. Empty seats and bad spots have NaN."""

    equity: Floats
    stderr: Floats
    trials: NDArray[np.int64]
    sampled: NDArray[np.bool_]
    # What a split pot adds, by name: the values and their errors.
    hi_lo: dict[str, tuple[Floats, Floats]]


@dataclass(frozen=True)
class _Cards:
    hands: CardArray
    boards: CardArray
    dead: CardArray
    rule: Showdown

    def native(self, rows: Rows | slice = slice(None)) -> KnownSpots:
        return KnownSpots(self.hands[rows], self.boards[rows], self.dead[rows], self.rule.qualifier)

    def cells(self, row: int) -> Cells:
        def listed(cards: CardArray) -> list[int]:
            return cards[cards != NO_CARD].tolist()  # type: ignore[no-any-return]

        hands = [listed(hand) or None for hand in self.hands[row]]
        return Cells(hands, listed(self.boards[row]), listed(self.dead[row]), self.rule)


@dataclass(frozen=True)
class _KnownKernel:
    """Its row for a spot has each estimate for each seat, and then the number of boards."""

    cards: _Cards
    rows: Rows

    def __call__(self, chunk: Chunk) -> Tally:
        rows = self.rows[chunk.start : chunk.start + chunk.size]
        shares, boards = self.cards.native(rows).enumerate(kernel_build())
        # Ties are left out, and wins count only as scoops.
        kept = [shares[0], shares[1], *shares[3:]] if self.cards.rule.qualifier else shares[:1]
        return np.column_stack([*kept, boards])


@dataclass(frozen=True)
class _RangeKernel:
    """A chunk is one spot, whose row has the estimates, their errors, the trials and 1 if sampled.

    A spot that turns out to have no answer gives NaN.
    """

    spots: list[tuple[int, Cells]]
    request: Request
    ranges_read: dict[str, Seat]

    def __call__(self, chunk: Chunk) -> Tally:
        alone = Executor(Run(chunk.job_seed, threads=1, progress=False))
        try:
            return self.answer(*self.spots[chunk.index], alone)[None]
        except InputError:
            cells = self.spots[0][1]
            return np.full((1, 2 * _estimates(cells.rule) * len(cells.hands) + 2), np.nan)

    def answer(self, row: int, cells: Cells, executor: Executor, name: str = "spot") -> Floats:
        plan = SharesPlan.checked(cells.spot(self.ranges_read), self.request)
        shares = plan.shares(executor, name, kernel_seed(executor.run.seed, row))
        found = np.full((2, _estimates(cells.rule), len(cells.hands)), np.nan)
        for row, estimate in enumerate([shares.equity, *shares.hi_lo.values()]):
            found[:, row, cells.places] = estimate.value, estimate.stderr
        return np.append(found, [shares.trials[0], shares.method == "sample"])


class SpotBatch:
    """Spots that are numbered from 0. `errors` says what is wrong with the bad ones."""

    def __init__(self, cards: _Cards, cells: Callable[[int], Cells], request: Request) -> None:
        self._cards, self._request = cards, request
        self._ranges_read: dict[str, Seat] = {}
        self.errors: dict[int, str] = {}
        self._enumerated = cards.native().sound() & (request.method != "sample")
        self._short: list[tuple[int, Cells]] = []
        self._long: list[tuple[int, Cells]] = []
        for row in np.flatnonzero(~self._enumerated).tolist():
            given = cells(row)
            try:
                seconds = request.seconds(given.spot(self._ranges_read))
            except InputError as error:
                self.errors[row] = str(error)
            else:
                (self._short if seconds < _SHORT_SECONDS else self._long).append((row, given))

    @classmethod
    def of_columns(
        cls,
        players: Sequence[list[Any]],
        boards: list[Any] | None,
        dead: list[Any] | None,
        request: Request,
        rule: Showdown = HOLDEM,
    ) -> Self:
        """From a list of cells for each seat. A cell is what `equity` takes, or None or ""."""
        cards = _read_columns(players, boards, dead, rule)

        def cells(row: int) -> Cells:
            return Cells(
                [each[row] for each in players], boards and boards[row], dead and dead[row], rule
            )

        return cls(cards, cells, request)

    @classmethod
    def of_cards(
        cls,
        hands: CardArray,
        boards: CardArray,
        dead: CardArray,
        request: Request,
        rule: Showdown = HOLDEM,
    ) -> Self:
        """From contiguous arrays (spots, seats, cards) and (spots, cards), filled with NO_CARD."""
        cards = _Cards(hands, boards, dead, rule)
        return cls(cards, cards.cells, request)

    def equities(self, executor: Executor, name: str = "spots") -> Equities:
        """This can add to `errors`, because some ranges are found to have no deal only now."""
        spots, seats = self._cards.hands.shape[:2]
        shape = (_estimates(self._cards.rule), seats)
        values, stderr = np.full((*shape, spots), np.nan), np.zeros((*shape, spots))
        trials, sampled = np.zeros(spots, np.int64), np.zeros(spots, bool)
        preflop = (self._cards.boards == NO_CARD).all(axis=1)
        for street, chosen, size in (
            ("preflop", preflop, _PREFLOP_CHUNK),
            ("postflop", ~preflop, _POSTFLOP_CHUNK),
        ):
            if len(rows := np.flatnonzero(self._enumerated & chosen)):
                kernel = _KnownKernel(self._cards, rows)
                found = executor.rows(f"{name}, {street}", "spots", kernel, len(rows), size)
                values[..., rows] = found[:, :-1].T.reshape(*shape, -1)
                trials[rows] = found[:, -1]
        for row, found in self._with_ranges(executor, name):
            values[..., row], stderr[..., row] = found[:-2].reshape(2, *shape)
            trials[row], sampled[row] = found[-2:]
        stderr[np.isnan(values)] = np.nan
        hi_lo = dict(zip(HI_LO_COLUMNS, zip(values[1:], stderr[1:], strict=True), strict=False))
        return Equities(values[0], stderr[0], trials, sampled, hi_lo)

    def _with_ranges(self, executor: Executor, name: str) -> Iterator[tuple[int, Floats]]:
        kernel, one_by_one = _RangeKernel(self._short, self._request, self._ranges_read), []
        if self._short:
            table = executor.rows(f"{name}, ranges", "spots", kernel, len(self._short), 1)
            for (row, cells), found in zip(self._short, table, strict=True):
                if np.isnan(found[-1]):
                    one_by_one.append((row, cells))  # to learn the error's message
                else:
                    yield row, found
        for row, cells in one_by_one + self._long:
            try:
                yield row, kernel.answer(row, cells, executor, f"{name}, spot {row}")
            except InputError as error:
                self.errors[row] = str(error)


def _estimates(rule: Showdown) -> int:
    return 1 + len(HI_LO_COLUMNS) * bool(rule.qualifier)


def known_hand_columns(
    players: Sequence[list[Any]],
    boards: list[Any] | None,
    dead: list[Any] | None,
    rule: Showdown = HOLDEM,
) -> tuple[Rows, dict[str, Any]]:
    """What `equity` gives for the sound spots with only known hands, one after another.

    The input is that of `SpotBatch.of_columns`. Returns the number of the spot that each row of
    the columns belongs to. Other spots have no rows.
    """
    cards = _read_columns(players, boards, dead, rule)
    shares, counts = cards.native().enumerate(kernel_build())
    spots, places = np.nonzero(~np.isnan(shares[0]))
    names = _NAMES[cards.hands[spots, places]]
    found = Shares.of_means(shares[:, spots, places], counts[spots])
    return spots, {"hand": names.sum(axis=1).tolist(), **found.columns()}


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _read_columns(
    players: Sequence[list[Any]], boards: list[Any] | None, dead: list[Any] | None, rule: Showdown
) -> _Cards:
    if not 1 <= len(players) <= rule.most_players:
        raise InputError(f"Equity needs 2 to {rule.most_players} hands, not {len(players)}.")
    none = np.empty((len(players[0]), 0), np.uint8)
    return _Cards(
        np.stack(
            [_read_cards(cells, max(rule.hand_sizes), is_hand=True) for cells in players], axis=1
        ),
        none if boards is None else _read_cards(boards, 5),
        none if dead is None else _read_cards(dead, 52),
        rule,
    )


def _read_cards(cells: list[Any], width: int, is_hand: bool = False) -> CardArray:
    """A row for each cell. It starts with NOT_PLAIN if the cell is not up to `width` cards."""
    cards = read_plain_cards(cells, width)
    unreadable: set[str] = set()
    for row in np.flatnonzero(cards[:, 0] == NOT_PLAIN).tolist():
        cell = cells[row]
        # A comma may divide the patterns of an Omaha range.
        if isinstance(cell, str) and (
            cell in unreadable or (is_hand and width > 2 and "," in cell)
        ):
            continue
        try:
            found = parse_cards(cell)
        except InputError:
            unreadable.add(cell if isinstance(cell, str) else "")
            continue
        # Text with no cards, such as "[]", is an empty board but not an empty seat.
        if len(found) <= width and (found or not is_hand or _is_blank(cell)):
            cards[row] = found + (NO_CARD,) * (width - len(found))
    return cards
