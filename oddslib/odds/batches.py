"""Equity for a batch of spots, which `equity_many`, spot tables and hand histories share.

Spots in which every hand is known are read, checked and enumerated natively. Any other spot is
answered as `equity` would answer it, with a seed of its own.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.odds.known_hands import NO_CARD, NOT_PLAIN, KnownSpots, read_plain_cards
from oddslib.cards.kernel_builds import kernel_build
from oddslib.cards.notation import CARD_NAMES, parse_cards
from oddslib.cards.showdowns import HOLDEM, Showdown
from oddslib.errors import InputError
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Run
from oddslib.odds.games import AnySpot, read_spot
from oddslib.odds.methods import Request
from oddslib.odds.pot_share import SharesPlan
from oddslib.odds.shares import HI_LO_ROWS, Shares
from oddslib.odds.spot_tables import Labels, Rows, in_chunks, is_blank, one_by_one, rows_where
from oddslib.odds.spots import Seat

CardArray: TypeAlias = NDArray[np.uint8]

# The spots in a chunk, which then takes a few hundredths of a second.
_PREFLOP_CHUNK, _POSTFLOP_CHUNK = 64, 8192
# Spots with ranges that take less than this run side by side.
_SHORT_SECONDS = 0.3
_NAMES = np.array([*CARD_NAMES, *[""] * (NO_CARD - 51)], object)


class Equities(NamedTuple):
    # By estimate, seat and spot. An empty seat has NaN.
    values: Floats
    stderr: Floats
    trials: NDArray[np.int64]
    sampled: NDArray[np.bool_]


class SpotBatch(NamedTuple):
    """Contiguous arrays (spots, seats, cards) and (spots, cards), filled with NO_CARD."""

    hands: CardArray
    boards: CardArray
    dead: CardArray
    rule: Showdown
    # The cells that they were read from, if any: a list for each seat, the boards and the dead.
    columns: Sequence[list[Any] | None] = ()

    @classmethod
    def of_columns(
        cls,
        players: Sequence[list[Any]],
        boards: list[Any] | None,
        dead: list[Any] | None,
        rule: Showdown = HOLDEM,
    ) -> Self:
        """From a list of cells for each seat. A cell is what `equity` takes, or None or ""."""
        hands = [_read_cards(cells, max(rule.hand_sizes), is_hand=True) for cells in players]
        none = np.empty((len(players[0]), 0), np.uint8)
        return cls(
            np.stack(hands, axis=1),
            none if boards is None else _read_cards(boards, 5),
            none if dead is None else _read_cards(dead, 52),
            rule,
            [*players, boards, dead],
        )

    @property
    def estimates(self) -> dict[str, int]:
        """What `equities` gives, each with the row of its worth."""
        return {"equity": 0} | (HI_LO_ROWS if self.rule.qualifier else {})

    def _native(self, rows: Rows | slice = slice(None)) -> KnownSpots:
        return KnownSpots(self.hands[rows], self.boards[rows], self.dead[rows], self.rule.qualifier)

    def _spot(self, row: int, ranges_read: dict[str, Seat]) -> tuple[AnySpot, list[int]]:
        """A spot as `equity` reads it, and the places in the row of its seats."""
        if self.columns:
            *cells, board, dead = (column and column[row] for column in self.columns)
        else:
            parts = *self.hands[row], self.boards[row], self.dead[row]
            *cells, board, dead = (cards[cards != NO_CARD].tolist() or None for cards in parts)
        places = [place for place, hand in enumerate(cells) if not is_blank(hand)]
        hands, numbers = [cells[at] for at in places], [at + 1 for at in places]
        return read_spot(hands, board, dead, self.rule, numbers, ranges_read), places

    def equities(self, request: Request, run: Run, index: "Labels | None" = None) -> Equities:
        """Errors call the spots by their `index`, or else by their numbers."""
        (spots, seats), kept = self.hands.shape[:2], list(self.estimates.values())
        values, stderr = np.full((2, len(kept), seats, spots), np.nan)
        trials, sampled = np.zeros(spots, np.int64), np.zeros(spots, bool)
        ranges_read: dict[str, Seat] = {}

        def enumerate_known(rows: Rows) -> None:
            worths, trials[rows] = self._native(rows).enumerate(kernel_build())
            values[..., rows] = worths[kept].swapaxes(1, 2)

        def is_short(row: int) -> bool:
            return request.seconds(self._spot(row, ranges_read)[0]) < _SHORT_SECONDS

        def answer(row: int, executor: Executor) -> None:
            (spot, places), seed = self._spot(row, ranges_read), kernel_seed(run.seed, row)
            found = SharesPlan.checked(spot, request).shares(executor, seed=seed)
            values[:, places, row], stderr[:, places, row], *_ = found.worths.taken(kept)
            trials[row], sampled[row] = found.trials[0], found.method == "sample"

        known = self._native().sound() & (request.method != "sample")
        others, index = np.flatnonzero(~known), np.arange(spots) if index is None else index
        short, preflop = rows_where(is_short, others, index), (self.boards == NO_CARD).all(axis=1)
        in_chunks(enumerate_known, np.flatnonzero(known & preflop), _PREFLOP_CHUNK, run)
        in_chunks(enumerate_known, np.flatnonzero(known & ~preflop), _POSTFLOP_CHUNK, run)
        stderr[~np.isnan(values)] = 0
        one_by_one(answer, others[short], others[~short], index, run)
        return Equities(values, stderr, trials, sampled)

    def equity_columns(self) -> tuple[Rows, dict[str, Any]]:
        """What `equity` gives for the sound spots with only known hands, one after another.

        Also returns the number of the spot that each row belongs to. Other spots have no rows.
        """
        worths, counts = self._native().enumerate(kernel_build())
        spots, places = np.nonzero(~np.isnan(worths[0]))
        hands = _NAMES[self.hands[spots, places]].sum(axis=1).tolist()
        found = Shares.exact(worths[:, spots, places], counts[spots])
        return spots, {"hand": hands, **found.columns()}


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
        if len(found) <= width and (found or not is_hand or is_blank(cell)):
            cards[row] = found + (NO_CARD,) * (width - len(found))
    return cards
