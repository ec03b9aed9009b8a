import numpy as np
import pytest
import reference
from hypothesis import given, settings
from matplotlib.text import Text
from pandas.testing import assert_frame_equal
from range_spots import range_spots

import oddslib as ol
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result

POT, BET = 100, 75


@settings(max_examples=25)
@given(range_spots(seats=[2], shown=(3, 4, 5)))
def test_the_values_agree_with_playing_out_every_deal(spot):
    whole = spot.ranges[1]
    calls = {held: (1, 0, 0.2)[at % 3] for at, held in enumerate(whole)}
    total = folds = betting = checking = 0
    for each in reference.showdowns(*spot):
        calling = min(calls[each.deal[1]] / whole[each.deal[1]], 1)
        share = reference.shares([each], 0)["equity"]
        total += each.weight
        folds += each.weight * (1 - calling)
        betting += each.weight * ((1 - calling) * POT + calling * (share * (POT + 2 * BET) - BET))
        checking += each.weight * share * POT
    typed = {reference.text(held): weight for held, weight in calls.items()}
    result = ol.bet_value(POT, BET, hands=spot.typed, calls=typed, board=spot.board, dead=spot.dead)
    found = result[["fold_equity", "bet_value", "check_value", "gain"]].iloc[0]
    truth = np.array([folds, betting, checking, betting - checking]) / total
    assert found.tolist() == pytest.approx(truth, abs=1e-7)


def test_blocking_the_hands_that_call_brings_more_folds():
    def folds(hand):
        options = {"calls": "flush+", "board": "Kh8h7h2c3d"}
        return ol.bet_value(POT, BET, hands=[hand, "AQs,AJs,QQ"], **options)["fold_equity"][0]

    assert folds("As4c") == pytest.approx(10 / 12)
    assert folds("Ah4c") == 1


def test_classes_call_as_the_range_that_has_them_does():
    whole, classes, board = ol.Range("25%:0.5"), "Top pair+, flush draw:0.5", "Kh8h7d2c"
    one, other = (
        ol.bet_value(POT, BET, hands=["AhQh", whole], calls=calls, board=board)
        for calls in (classes, whole.having(classes, board))
    )
    assert_frame_equal(one, other)


@pytest.mark.parametrize(("equity", "needed"), [(None, 3 / 7), (0.1, 1 / 3), (0.3, 0), (0.9, 0)])
def test_a_bet_breaks_even_at_the_folds_that_it_needs(equity, needed):
    assert ol.bet_value(POT, BET, equity=equity)["folds_needed"][0] == pytest.approx(needed)
    value = ol.bet_value(POT, BET, equity=equity, fold_equity=needed)["bet_value"][0]
    assert value == pytest.approx(150 if equity == 0.9 else 0)


def test_a_bet_that_nothing_calls_wins_the_pot():
    result = ol.bet_value(POT, BET, hands=["AsKs", "QQ"], calls="AA", board="Kh8h7d").iloc[0]
    assert (result["fold_equity"], result["bet_value"], result["stderr"]) == (1, POT, 0)
    assert np.isnan(result["equity_called"])


def test_sampled_errors_cover_the_exact_values():
    options = {"hands": ["Th9h", "TT+,AJs+"], "calls": "top pair+", "board": "Kh8s2d", "threads": 1}
    columns = ["bet_value", "gain", "check_value", "folds_needed"]
    errors = ["stderr", *(f"{name}_stderr" for name in columns[1:])]
    truth = ol.bet_value(POT, BET, **options)[columns].to_numpy()
    runs = [ol.bet_value(POT, BET, trials=2000, seed=seed, **options) for seed in range(200)]
    values, spread = (
        np.array([[run[c][0] for c in cs] for run in runs]) for cs in (columns, errors)
    )
    assert ((values - truth) / spread).std(axis=0) == pytest.approx(1, abs=0.15)
    assert np.mean([run["ci_low"][0] <= truth[0, 0] <= run["ci_high"][0] for run in runs]) > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pot": 0}, "pot must be"),
        ({"calls": None}, "which hands call"),
        ({"calls": "top pare+"}, "Did you mean 'top pair'"),
        ({"calls": "QQ+,AKx"}, "AKx"),
        ({"board": ""}, "need a board"),
        ({"hands": ["AsKs", "QQ", "JJ"]}, "two hands"),
        ({"hands": ["AsKs,AsQs", "AsJs,AsTs"]}, "No deal"),
        ({"hands": None}, "need hands"),
        ({"equity": 0.3}, "not both"),
        ({"hands": None, "calls": None, "board": "", "fold_equity": 30}, "from 0 to 1"),
    ],
)
def test_bad_input_is_refused(options, message):
    good = {"pot": POT, "bet": BET, "hands": ["AsKs", "QQ+"], "calls": "set", "board": "Kh8h7d"}
    with pytest.raises(ol.InputError, match=message):
        ol.bet_value(**good | options)


@pytest.mark.parametrize("unit", [0.01, 1, 70_001, 1e9])
def test_a_bet_or_a_call_breaks_even_at_any_stakes(unit):
    for result in (
        ol.bet_value(2 * unit, unit, fold_equity=1 / 3),
        ol.pot_odds(5 * unit, 3 * unit, equity=3 / 11),
    ):
        assert "breaks even" in findings_of(Result.read(result))[0]


def test_plots_show_the_value_of_a_bet_or_a_call_in_cents():
    for result, value in (
        (ol.bet_value(0.06, 0.04, equity=0.1, fold_equity=0.5), "+0.017"),
        (ol.pot_odds(0.25, 0.1, equity=0.3), "+0.035"),
    ):
        assert any(value in text.get_text() for text in ol.plot(result).figure.findobj(Text))
