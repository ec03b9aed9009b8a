"""Equity by combo, by starting hand and by next card, and pot odds."""

from collections import defaultdict

import numpy as np
import pytest
import reference
from expected import assert_within_error, cases
from hypothesis import given, settings
from range_spots import PATHS, assert_shares, exact_path, range_spots

import oddslib as ol
from oddslib.cards.starting_order import starting_order
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result


def answers(spot, analysis, **options):
    for path in PATHS:
        with exact_path(path):
            result = spot.ask(analysis, method="exact", **options)
        yield result
    yield spot.ask(analysis, trials=30_000, seed=1, **options)


def assert_rows(result, key, chance, groups):
    """Each row holds the first seat's shares of its group of showdowns, and the group's chance."""
    seen = result[result["trials"] > 0]
    if (result["method"] == "exact").all():
        assert sorted(result[key]) == sorted(groups)
    assert_shares(seen, [reference.shares(groups[name], 0) for name in seen[key]])
    mass = np.array([reference.total_weight(groups.get(name, [])) for name in result[key]])
    truth = mass / sum(map(reference.total_weight, groups.values()))
    error = result[f"{chance}_stderr"]
    if (result["method"] == "sample").all():
        # A row that came up only a few times has too little data to know its own error.
        result, truth, error = (each[result["trials"] >= 30] for each in (result, truth, error))
    assert_within_error(result[chance], error, truth)


@pytest.mark.parametrize(
    ("by", "name_of"),
    [("combo", lambda held: reference.text(held[::-1])), ("hand", reference.class_name)],
    ids=["combo", "hand"],
)
@settings(max_examples=20)
@given(spot=range_spots())
def test_equity_by_combo_agrees_with_brute_force(spot, by, name_of):
    groups = defaultdict(list)
    for each in reference.showdowns(*spot):
        groups[name_of(each.deal[0])].append(each)
    for result in answers(spot, ol.equity_by_combo, by=by):
        assert_rows(result, by, "frequency", dict(groups))
        assert result["equity"].dropna().round(12).is_monotonic_decreasing


def test_blockers_change_frequencies_but_not_weights():
    result = ol.equity_by_combo(["AsAh:0.5,7d7c", "AA,KK"], board="2c3d8h9sJc").set_index("combo")
    # Aces leave one pair of aces and six of kings. Sevens leave all twelve.
    assert result["weight"].to_dict() == {"AsAh": 0.5, "7d7c": 1}
    assert result["frequency"].tolist() == pytest.approx([3.5 / 15.5, 12 / 15.5])
    assert result["equity"].tolist() == pytest.approx([6.5 / 7, 0])


def test_all_169_starting_hands_have_the_published_wins_and_ties():
    result = ol.starting_hands(method="exact").set_index("hand")
    assert len(result) == len(cases("starting_hands")) == 169
    for case in cases("starting_hands"):
        row, deals = result.loc[case["hand"]], case["win"] + case["lose"] + case["tie"]
        assert (round(row["win"] * deals), round(row["tie"] * deals)) == (case["win"], case["tie"])
        assert row["equity"] == pytest.approx((case["win"] + case["tie"] / 2) / deals, abs=1e-12)
        assert row["trials"] == deals * row["weight"]


@pytest.mark.parametrize(("opponents", "versus"), [(9, "random"), (2, "TT+,AK:0.5")])
def test_starting_hands_agree_with_equity(opponents, versus):
    result = ol.starting_hands(opponents, versus=versus, dead="Ac", trials=500_000, seed=1)
    for row in result[result["hand"].isin(["AA", "T9s", "72o"])].itertuples():
        alone = ol.equity([row.hand, *[versus] * opponents], dead="Ac", trials=100_000, seed=2)
        assert_within_error(
            row.equity, np.hypot(row.stderr, alone["stderr"][0]), alone["equity"][0]
        )
    assert len(result) == 169


def test_the_shipped_order_matches_a_fresh_sample():
    shipped = starting_order()
    fresh = ol.starting_hands(3, trials=10_000_000, seed=1)
    assert sorted(shipped) == sorted(fresh["hand"])
    assert list(shipped.values()) == sorted(shipped.values(), reverse=True)
    assert_within_error(fresh["equity"], fresh["stderr"], fresh["hand"].map(shipped))


@settings(max_examples=20)
@given(range_spots(shown=(3, 4)))
def test_equity_by_next_card_agrees_with_brute_force(spot):
    outcomes, groups = reference.showdowns(*spot), defaultdict(list)
    for each in outcomes:
        for card in each.runout:
            groups[reference.NAMES[card]].append(each)
    now = reference.shares(outcomes, 0)["equity"]
    for result in answers(spot, ol.equity_by_next_card):
        assert_rows(result, "card", "probability", dict(groups))
        seen = result[result["trials"] > 0]
        changes = [reference.shares(groups[card], 0)["equity"] - now for card in seen["card"]]
        assert_within_error(seen["change"], seen["change_stderr"], changes)


@pytest.mark.parametrize("options", [{}, {"trials": 100_000, "seed": 1}], ids=["exact", "sample"])
@pytest.mark.parametrize(
    ("hands", "board", "outs"),
    [
        # The hearts that pair the board fill up the set.
        (["AhQh", "KsKd"], "Kh7h2cTs", "Jh 9h 8h 6h 5h 4h 3h Js Jd Jc"),
        (["KsKd", "AhQh"], "Kh7h2cTs", ""),
        (["7s7d", "AsAd"], "Kh9c2d", "7h 7c"),
        # A card that only splits the pot is no out.
        (["As2d", "AhQd"], "Ac9s9h5d", ""),
    ],
)
def test_outs(hands, board, outs, options):
    result = ol.equity_by_next_card(hands, board=board, **options)
    assert set(result.query("out")["card"]) == set(outs.split())
    assert len(result) == 48 - len(board) // 2


@pytest.mark.parametrize(("hand", "game"), [("QQ+,AKs", "holdem"), ("AA**", "omaha-hi-lo")])
def test_sampling_error_makes_no_outs_between_equal_ranges(hand, game):
    spot = {"board": "QdTh7s", "game": game, "trials": 20_000}
    runs = [ol.equity_by_next_card([hand, hand], **spot, seed=seed) for seed in range(6)]
    assert sum(run["out"].sum() for run in runs) <= 2


def test_the_equity_needed_breaks_even():
    assert ol.pot_odds(100, 50)["equity_needed"].tolist() == [0.25]
    values = [ol.pot_odds(100, 50, equity=share)["call_value"][0] for share in (0, 0.25, 1)]
    assert values == [-50, 0, 150]


def test_the_value_of_calling_with_thirteen_outs():
    spot = {"hands": ["9s8s", "AdAc"], "board": "7s6s2dAh"}
    truth = (13 * 150 - 31 * 50) / 44
    assert ol.pot_odds(100, 50, **spot)["call_value"].tolist() == pytest.approx([truth])
    (row,) = ol.pot_odds(100, 50, **spot, trials=10_000, seed=1).itertuples()
    assert_within_error(row.call_value, row.stderr, truth)
    assert row.stderr == pytest.approx(200 * (13 * 31 / 44**2 / 10_000) ** 0.5, rel=0.03)
    assert row.ci_high - row.call_value == pytest.approx(1.96 * row.stderr, rel=0.03)
    assert row.call_value - row.ci_low == pytest.approx(1.96 * row.stderr, rel=0.03)


@pytest.mark.parametrize(
    ("analysis", "leading", "options", "message"),
    [
        (ol.equity_by_combo, [["QQ+", "AK"]], {"by": "suit"}, "'suit'"),
        (ol.equity_by_combo, ["QQ+"], {}, "list"),
        (ol.equity_by_next_card, [["QQ+", "AK"]], {}, "3 or 4 cards, not 0"),
        (ol.equity_by_next_card, [["QQ+", "AK"]], {"board": "2c3c4c5c6c"}, "not 5"),
        (ol.starting_hands, [0], {}, "1 to 9, not 0"),
        (ol.starting_hands, [10], {}, "1 to 9, not 10"),
        (ol.starting_hands, [], {"versus": "AAs"}, "^'AAs'"),
        (ol.starting_hands, [3], {"versus": "AA"}, "No deal"),
        (ol.pot_odds, [-1, 50], {}, "pot.*not -1"),
        (ol.pot_odds, [100, 0], {}, "bet.*not 0"),
        (ol.pot_odds, [100, 50], {"equity": 30}, "0 to 1, not 30"),
        (ol.pot_odds, [100, 50], {"equity": 0.3, "hands": ["AA", "KK"]}, "not both"),
        (ol.pot_odds, [100, 50], {"board": "Ah7d2c"}, "need hands"),
        (ol.pot_odds, [100, 50], {"dead": 5}, "dead cards as text"),
        (ol.pot_odds, [100, 50], {"board": 5}, "board as text"),
    ],
)
def test_bad_input_is_refused(analysis, leading, options, message):
    with pytest.raises(ol.InputError, match=message):
        analysis(*leading, **options)


@pytest.mark.parametrize(("board", "varies"), [("AcAh3h", False), ("AcKh3h", True)])
def test_a_best_and_a_worst_card_are_named_only_if_they_differ(board, varies):
    told = findings_of(Result.read(ol.equity_by_next_card(["AsAd", "9h8h"], board=board)))
    assert ("runs from" in told[-1]) == varies


def test_no_one_combo_is_called_the_worst_where_several_are_drawing_dead():
    frame = ol.equity_by_combo(["KK,AKo", "AA"], board="Ah7d2c")
    lowest = findings_of(Result.read(frame))[-1]
    assert lowest.startswith("The lowest is 0%")
    assert lowest.endswith(f" and {(frame['equity'] == 0).sum() - 5} others.")
