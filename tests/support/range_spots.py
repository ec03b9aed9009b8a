"""Small spots between weighted ranges, and ways to send them down each exact path."""

from contextlib import contextmanager
from itertools import combinations
from typing import NamedTuple
from unittest.mock import patch

import pytest
import reference
from expected import assert_within_error
from hypothesis import strategies as st

import oddslib as ol
from oddslib.odds import exact, methods

ERRORS = {"equity": "stderr", "win": "win_stderr", "tie": "tie_stderr"}
# Whether to go board by board, and the supposed seconds, which decide the number of parts.
PATHS = {
    "planned": None,
    "deal by deal": (False, 0),
    "deal by deal in parts": (False, 0.3),
    "board by board": (True, 0),
    "board by board in parts": (True, 0.3),
}


class RangeSpot(NamedTuple):
    ranges: list
    board: list
    dead: list

    @classmethod
    def of(cls, hands, board="", dead=""):
        frames = (ol.Range(hand).to_frame() for hand in hands)
        ranges = [
            dict(zip(map(reference.cards, frame["combo"]), frame["weight"], strict=True))
            for frame in frames
        ]
        return cls(ranges, list(reference.cards(board)), list(reference.cards(dead)))

    @property
    def typed(self):
        return [
            ",".join(f"{reference.text(held)}:{weight}" for held, weight in hands.items())
            for hands in self.ranges
        ]

    def ask(self, analysis, **options):
        return analysis(self.typed, board=self.board, dead=self.dead, **options)


@st.composite
def range_spots(draw, seats=(2, 2, 3, 4), shown=(0, 3, 4, 5)):
    """Overlapping ranges with at least one deal, in a deck so short that all can be listed."""
    count, board_size = draw(st.sampled_from(seats)), draw(st.sampled_from(shown))
    rng = draw(st.randoms(use_true_random=True))
    # Two suits bring flushes, and few ranks bring full houses and ties.
    deck = list(rng.choice([range(52), range(0, 52, 2), range(28, 52)]))
    rng.shuffle(deck)
    live = 2 * count + 5 + (rng.randint(1, 5) if board_size else 1)
    # The first card past the live ones is dead, and ranges may hold it or a board card.
    pairs = list(combinations(sorted(deck[max(board_size - 1, 0) : live + 1]), 2))
    ranges = []
    for seat in range(count):
        sure = tuple(sorted(deck[5 + 2 * seat : 7 + 2 * seat]))
        held = [sure, *rng.sample(pairs, rng.choice([0, 3, 4, 20 // count]))]
        ranges.append({pair: rng.choice([1, 1, 0.5, 0.3, 0.01]) for pair in held})
    return RangeSpot(ranges, deck[:board_size], sorted(set(range(52)) - set(deck[:live])))


@contextmanager
def exact_path(name):
    """Make exact answers take one of PATHS, wherever it applies."""
    plan = exact.plan_exact

    def forced(spot):
        job = plan(spot)
        if PATHS[name] is None:
            return job
        by_board, seconds = PATHS[name]
        by_board = by_board and len(spot.seats) == 2 and bool(spot.board)
        return exact.ExactJob(
            spot, job.deals, 0 if by_board and not spot.to_come else seconds, by_board
        )

    with patch.object(exact, "plan_exact", forced), patch.object(methods, "plan_exact", forced):
        yield


def assert_shares(result, truths):
    """Each row has the reference's shares: exactly, or within its errors if it was sampled."""
    for column, error in ERRORS.items():
        truth = [each[column] for each in truths]
        if (result["method"] == "exact").all():
            assert result[column].tolist() == pytest.approx(truth, abs=1e-9)
        else:
            assert_within_error(result[column], result[error], truth)
