import pytest
import reference
from expected import cases
from hypothesis import given, settings
from hypothesis import strategies as st

import oddslib as ol


def values_of(result):
    return dict(zip(result["discard"], result["value"], strict=True))


@pytest.mark.parametrize(
    "case",
    [case for case in cases("discards") if case["versus"] == "random"],
    ids=lambda case: "-".join([case["hand"], case["board"], case["dead"], case["versus"]]),
)
def test_values_match_the_reference_figures(case):
    result = ol.discard_values(
        case["hand"], board=case["board"], dead=case["dead"], versus=case["versus"]
    )
    assert values_of(result) == pytest.approx(case["values"], abs=1e-9)


@pytest.mark.parametrize(("held", "shown"), [(5, 0), (4, 3), (3, 4)], ids=["deal", "flop", "turn"])
@pytest.mark.parametrize(
    "deck", [range(52), range(0, 52, 2), range(28, 52)], ids=["whole", "two suits", "six ranks"]
)
@settings(max_examples=4)
@given(data=st.data())
def test_values_match_a_search_that_never_looks_ahead(held, shown, deck, data):
    # Dead cards shrink the deck until the search is quick.
    in_play = data.draw(st.permutations(deck))[: held + data.draw(st.integers(7, 9 + shown))]
    hand, board = in_play[:held], in_play[held : held + shown]
    dead = sorted(set(range(52)) - set(in_play))
    result = ol.discard_values(hand, board=board, dead=dead, versus="random")
    assert values_of(result) == pytest.approx(reference.discard_values(hand, board, dead))


def test_the_last_discard_is_worth_the_equity_of_what_is_kept():
    result = ol.discard_values("8h7hKc", board="Kh6h5c2d", dead="2s3c", versus="random")
    for row in result.itertuples():
        equity = ol.equity([row.keep, "random"], board="Kh6h5c2d", dead="2s3c" + row.discard)
        assert row.value == pytest.approx(equity["equity"][0])


def test_rows_are_exact_and_best_first_with_the_loss_of_each():
    result = ol.discard_values("AsKd7h4c", board="Kh8h7d", dead="2s", versus="random")
    promised = ["discard", "keep", "value", "loss", "stderr", "ci_low", "ci_high", "method"]
    assert list(result)[: len(promised)] == promised
    assert result["value"].is_monotonic_decreasing
    for row in result.itertuples():
        assert row.keep == "AsKd7h4c".replace(row.discard, "")
        assert row.loss == pytest.approx(result["value"][0] - row.value)
        assert (row.stderr, row.ci_low, row.ci_high) == (0, row.value, row.value)
        assert row.method == "exact"


@pytest.mark.parametrize(
    ("hand", "options", "message"),
    [
        ("AsKd7h4c", {}, "'AsKd7h4c' has 4 cards"),
        ("AsKd7h4c2s3s", {}, "6 cards"),
        ("AsKd7h4c2s", {"board": "Kh8h7d"}, "5 cards"),
        ("AsKd7h4c", {"board": "Kh8h"}, "board"),
        ("AsKd", {"board": "Kh8h7d2c3c"}, "2 cards"),
        ("AsAs7h4c2s", {}, "As is twice"),
        ("AsKd7h4c", {"board": "Kd8h7d"}, "Kd is in both"),
        ("AsKd7h4c", {"board": "Kh8h7d", "dead": "4c"}, "4c is in both"),
        ("AsKsQsJsAh", {"dead": [*range(39), 40, 41]}, "too few"),
        ("AsKd7h4c2s", {"opponents": 0}, "opponents"),
        ("AsKd7h4c2s", {"versus": "nobody"}, "nobody"),
    ],
)
def test_bad_input_is_refused(hand, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.discard_values(hand, **{"versus": "random"} | options)
