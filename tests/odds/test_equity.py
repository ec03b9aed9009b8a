import numpy as np
import pytest
import reference
from expected import assert_within_error, cases
from hypothesis import given, settings
from hypothesis import strategies as st

import oddslib as ol


def name(case):
    return "-".join([*case["hands"], case["board"]])[:60]


def answer(case, **options):
    return ol.equity(case["hands"], board=case["board"], dead=case["dead"], **options)


CASES = cases("equity")
ANSWERED = [case for case in CASES if case["equity"] != "error"]


@pytest.mark.parametrize("case", [case for case in ANSWERED if case.get("exact", True)], ids=name)
def test_exact_equity_matches_the_reference_figures(case):
    result = answer(case, method="exact")
    assert result["equity"].tolist() == pytest.approx(case["equity"], abs=1e-9)
    assert (result["method"] == "exact").all()
    assert (result["stderr"] == 0).all()
    assert result["ci_low"].tolist() == result["equity"].tolist() == result["ci_high"].tolist()


@pytest.mark.parametrize("case", ANSWERED, ids=name)
def test_sampled_equity_matches_the_reference_figures(case):
    result = answer(case, trials=300_000, seed=1)
    assert_within_error(result["equity"], result["stderr"], case["equity"])
    assert result["stderr"].max() < 0.001
    assert result["equity"].sum() == pytest.approx(1)
    assert (result["method"] == "sample").all()
    assert (result["ci_low"] <= result["equity"]).all()
    assert (result["equity"] <= result["ci_high"]).all()


@pytest.mark.parametrize("case", [case for case in CASES if case not in ANSWERED], ids=name)
def test_impossible_reference_spots_are_refused(case):
    with pytest.raises(ol.InputError):
        answer(case)


@pytest.mark.parametrize("case", cases("starting_hands")[::12], ids=lambda case: case["hand"])
def test_starting_hands_have_the_published_wins_and_ties(case):
    high, low, *suited = case["hand"]
    hand = f"{high}s{low}{'s' if suited == ['s'] else 'h'}"
    result = ol.equity([hand, "random"], method="exact")
    deals = case["win"] + case["lose"] + case["tie"]
    assert result["trials"].tolist() == [deals, deals]
    assert (result["win"] * deals).round().tolist() == [case["win"], case["lose"]]
    assert (result["tie"] * deals).round().tolist() == [case["tie"], case["tie"]]


@st.composite
def small_spots(draw):
    """(hands, board, dead), with so many dead cards that every deal can be listed."""
    known, unknown = draw(st.sampled_from([(2, 0), (3, 0), (10, 0), (1, 1), (4, 1), (1, 2)]))
    shown = draw(st.sampled_from([0, 3, 4, 5] if unknown < 2 else [4, 5]))
    # Two suits bring flushes, and few ranks bring full houses and ties.
    decks = [range(52), range(0, 52, 2), range(24, 52)] if known < 10 else [range(52)]
    deck = list(draw(st.permutations(draw(st.sampled_from(decks)))))
    in_play = deck[: 2 * (known + unknown) + 5 + draw(st.integers(0, 3 - unknown))]
    hands = [tuple(in_play[2 * seat : 2 * seat + 2]) for seat in range(known)] + [()] * unknown
    board = in_play[2 * known : 2 * known + shown]
    return draw(st.permutations(hands)), board, sorted(set(range(52)) - set(in_play))


@settings(max_examples=40)
@given(small_spots())
def test_both_methods_agree_with_brute_force(spot):
    hands, board, dead = spot
    truth = reference.equity(hands, board, dead)
    typed = [reference.text(hand) or "random" for hand in hands]
    exact = ol.equity(typed, board=board, dead=dead, method="exact")
    for column, values in truth.items():
        assert exact[column].tolist() == pytest.approx(values, abs=1e-12)
    sampled = ol.equity(typed, board=board, dead=dead, trials=50_000, seed=1)
    for column, error in [("equity", "stderr"), ("win", "win_stderr"), ("tie", "tie_stderr")]:
        assert_within_error(sampled[column], sampled[error], truth[column])


def test_ten_random_hands_share_alike():
    result = ol.equity(["random"] * 10, trials=200_000, seed=1)
    assert_within_error(result["equity"], result["stderr"], 0.1)


def test_the_result_has_a_row_a_player_and_the_promised_columns():
    result = ol.equity(["random", "AsKs"], board="Ah7d2c")
    promised = ["hand", "equity", "win", "tie", "stderr", "ci_low", "ci_high", "trials", "method"]
    assert list(result)[: len(promised)] == promised
    assert result["hand"].tolist() == ["random", "AsKs"]


@pytest.mark.parametrize("word", ["any", "*", "XX", "Random"])
def test_other_words_for_a_random_hand(word):
    spelt, plain = (ol.equity(["AsKs", other], board="Ah7d2c3s") for other in (word, "random"))
    np.testing.assert_allclose(spelt["equity"], plain["equity"])


@pytest.mark.parametrize(
    ("hands", "options", "method"),
    [
        (["AsKs", "QdQc"], {}, "exact"),
        (["AsKs", "QdQc"], {"trials": 100}, "sample"),
        (["AsKs", "QdQc"], {"method": "sample", "precision": 0.01}, "sample"),
        (["AsKs", *["random"] * 5], {"precision": 0.01}, "sample"),
        (["22+,A2s+,KTs+,ATo+", "TT+,AQs+,AKo"], {}, "exact"),
        (["random", "random"], {"board": "Ah7d2c"}, "exact"),
        (["TT+,AQ+"] * 6, {"precision": 0.01}, "sample"),
    ],
)
def test_the_method_is_exact_when_cheap_unless_told_otherwise(hands, options, method):
    assert set(ol.equity(hands, seed=1, **options)["method"]) == {method}


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        (["AsKs", "AsQd"], {}, "As"),
        (["AsAs", "QdQc"], {}, "AsAs"),
        (["AsKs", "QdQc"], {"board": "Qd7h2c"}, "Qd"),
        (["AsKs", "QdQc"], {"dead": "K♠"}, "Ks"),
        (["AsKs", "QdQc"], {"board": "8d7h2c", "dead": "2c"}, "2c"),
        (["AsKs", "QdQc"], {"board": "7h2c"}, "'7h2c' has 2 cards"),
        (["AsKs", "QdQc"], {"board": "7h2c3c4c5c6c"}, "6 cards"),
        (["AsKsQs", "QdQc"], {}, "AsKsQs"),
        (["1hKs", "QdQc"], {}, "1h"),
        (["", "QdQc"], {}, "Player 1"),
        ([None, "QdQc"], {}, "Player 1"),
        (["AsKs", "QQ+,AKx"], {}, "Player 2: 'AKx'"),
        (["AsKs"], {}, "2 to 10 hands, not 1"),
        (["random"] * 11, {}, "2 to 10 hands, not 11"),
        ("AsKs", {}, "list"),
        (["random"] * 10, {"dead": list(range(28))}, "too few"),
        (["random"] * 6, {"method": "exact"}, "sample"),
        (["AsKs", "QdQc"], {"method": "exakt"}, "'exakt'.*Did you mean 'exact'"),
        (["AsKs", "QdQc"], {"method": "exact", "trials": 10}, "trials"),
    ],
)
def test_bad_input_is_refused(hands, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.equity(hands, **options)
