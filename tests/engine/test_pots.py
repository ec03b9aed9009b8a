import pytest
import reference
from expected import cases
from hypothesis import given, settings
from hypothesis import strategies as st

import oddslib as ol
from oddslib._ext.engine.betting import payouts


@pytest.mark.parametrize("case", cases("pots"), ids=lambda case: str(case["contributions"]))
def test_payouts_match_the_reference_figures(case):
    strengths = [hand and ol.evaluate(hand + case["board"]).strength for hand in case["hands"]]
    assert payouts(case["contributions"], strengths) == case["payouts"]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(1, 12), st.none() | st.integers(1, 3)), min_size=2, max_size=10)
)
def test_payouts_match_paying_chip_by_chip(seats):
    contributions, strengths = map(list, zip(*seats, strict=True))
    # Whoever put in most had no bet to fold to.
    top = contributions.index(max(contributions))
    strengths[top] = strengths[top] or 1
    paid = payouts(contributions, strengths)
    assert paid == reference.payouts(contributions, strengths)
    assert sum(paid) == sum(contributions)
