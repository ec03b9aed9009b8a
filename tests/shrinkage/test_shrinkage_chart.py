"""The chart's exact pass over every flop is slow, so these tests share one."""

from math import comb

import numpy as np
import pytest
import reference
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.cli import main
from oddslib.shrinkage import chart, solver
from oddslib.shrinkage.policies import policy_for


@pytest.fixture(scope="module", autouse=True)
def _one_pass():
    found = []

    def flop_means(*arguments):
        if not found:
            found.append(solver.flop_means(*arguments))
        return found[0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chart, "flop_means", flop_means)
        yield


@pytest.fixture(scope="module")
def by_hand():
    return ol.shrinkage_chart(trials=3000, seed=1)


@pytest.fixture(scope="module")
def by_kind():
    return ol.shrinkage_chart(by="kind", trials=1500, seed=2, threads=1)


def test_every_hand_has_a_row_and_the_average_is_half_the_pot(by_hand):
    assert len(by_hand) == by_hand["hand"].nunique() == 134_459
    assert by_hand["combos"].sum() == comb(52, 5)
    assert by_hand["value"].is_monotonic_decreasing
    assert (by_hand["value"] * by_hand["frequency"]).sum() == pytest.approx(0.5, abs=0.003)
    assert (by_hand["percentile"] * by_hand["frequency"]).sum() == pytest.approx(0.5)
    assert by_hand["percentile"].is_monotonic_decreasing


def test_rows_agree_with_dealing_their_hands(by_hand):
    for row in by_hand[by_hand["combos"] == 24].iloc[::12_000].itertuples():
        (discard,) = reference.cards(row.discard)
        assert discard in policy_for(2).discards(reference.cards(row.hand), [])
        assert row.keep == row.hand.replace(row.discard, "")
        dealt = ol.discard_values(row.hand, trials=20_000, seed=1).set_index("discard")
        value, stderr = dealt.loc[row.discard, ["value", "stderr"]]
        assert_within_error(row.value, np.hypot(row.stderr, stderr), value)


def test_rare_hands_reach_the_precision_apart_and_agree_with_dealing():
    found = ol.shrinkage_chart(precision=0.008, seed=1)
    rare = found[found["trials"] < found["trials"].max()]
    assert found["stderr"].max() <= 0.008
    assert 0 < len(rare) <= 5000
    assert rare["combos"].mean() < 12
    errors = []
    for row in rare.iloc[:: len(rare) // 30].itertuples():
        dealt = ol.discard_values(row.hand, trials=10_000, seed=row.Index).set_index("discard")
        value, stderr = dealt.loc[row.discard, ["value", "stderr"]]
        errors.append((row.value - value) / np.hypot(row.stderr, stderr))
    assert abs(np.mean(errors)) < 0.75
    assert 0.6 < np.std(errors) < 1.4


def test_a_kind_is_the_average_of_its_hands(by_hand, by_kind):
    sums = by_hand.assign(share=by_hand["value"] * by_hand["frequency"]).groupby("kind")
    sums = sums[["share", "frequency"]].sum().loc[by_kind["kind"]]
    assert by_kind["frequency"].tolist() == pytest.approx(sums["frequency"].tolist())
    assert_within_error(
        by_kind["value"], 1.3 * by_kind["stderr"], sums["share"] / sums["frequency"]
    )


def test_the_summary_starts_with_aces(by_kind):
    aces = by_kind.iloc[0]
    assert (aces["kind"], aces["discard"]) == ("pair of aces", "the lowest unpaired card")
    assert aces["frequency"] == pytest.approx(6 * comb(12, 3) * 4**3 / comb(52, 5))
    assert by_kind["how_often"].between(0.25, 1).all()


def test_a_seed_gives_the_same_chart_on_any_number_of_threads(by_kind):
    again = ol.shrinkage_chart(by="kind", trials=1500, seed=2, threads=3)
    assert_frame_equal(again, by_kind, check_exact=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"players": 9}, "not 9"), ({"by": "suit"}, "'suit'"), ({"trials": 0}, "not 0")],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.shrinkage_chart(**options)


def test_the_command_prints_a_page_of_hands_and_says_where_the_rest_are(capsys):
    assert main(["chart", "--trials", "300", "--seed", "1"]) == 0
    printed = capsys.readouterr().out
    assert 40 < len(printed.splitlines()) < 50
    assert "134,459 hands" in printed
