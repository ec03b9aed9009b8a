from itertools import combinations

import numpy as np
import pytest
import reference
import reference_shrinkage as plain
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.cards.notation import CARD_NAMES
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result
from oddslib.shrinkage.policies import policy_for
from oddslib.shrinkage.spots import DiscardSpot

ENDINGS = [category.replace(" ", "_") for category in reference.CATEGORIES]
DEAL = {"hand": "AsKd7h4c2s"}
FLOP = {"hand": "AhKhQs5c", "board": "9h5h2c", "dead": "3h"}
TURN = {"hand": "8h7hKc", "board": "Kh6h5c2d", "dead": "2s3c"}


def by_discard(**options):
    return ol.discard_values(**{"opponents": 1} | options).set_index("discard").sort_index()


@pytest.mark.parametrize(
    ("spot", "versus"),
    [
        (FLOP, "skilled"),
        # The policy's last discard would draw to dead cards in these two.
        ({"hand": "8h2c3d7c", "board": "AsKh7d", "dead": "8c"}, "skilled"),
        ({"hand": "9hKc7d8c", "board": "JhTsTd", "dead": "8h6hQh4dTh8s"}, "skilled"),
        (TURN, "skilled"),
        (DEAL, "random"),
        (FLOP, "random"),
        (TURN, "random"),
        (FLOP, "77+,AJs+"),
    ],
)
def test_real_dealing_agrees_with_the_exact_values(spot, versus):
    exact = by_discard(**spot, versus=versus)
    dealt = by_discard(**spot, versus=versus, method="sample", trials=40_000, seed=1)
    assert (set(exact["method"]), set(dealt["method"])) == ({"exact"}, {"sample"})
    assert_within_error(dealt["value"], dealt["stderr"], exact["value"])
    assert_within_error(dealt["loss"], dealt["loss_stderr"], exact["loss"])
    # A last discard that is as good to within the plan's error may end differently.
    if versus != "skilled":
        for ending in ENDINGS:
            assert_within_error(dealt[ending], dealt[f"{ending}_stderr"], exact[ending])


@pytest.mark.parametrize("opponents", [2, 7])
def test_a_last_discard_against_random_hands_is_worth_its_equity(opponents):
    result = ol.discard_values(**TURN, versus="random", opponents=opponents, trials=50_000, seed=1)
    for row in result.itertuples():
        hands, dead = [row.keep, *["random"] * opponents], TURN["dead"] + row.discard
        equity = ol.equity(hands, board=TURN["board"], dead=dead, trials=10**6, seed=2).iloc[0]
        assert_within_error(row.value, np.hypot(row.stderr, equity["stderr"]), equity["equity"])


def test_two_skilled_opponents_agree_with_dealing_them_every_two_hands():
    hand, board = reference.cards("8h7hKc"), reference.cards("Kh6h5c2d")
    unseen = set(reference.cards("AsAh9c9d4s5d6cQhJh3cKs"))
    dead = sorted(set(range(52)).difference(hand, board, unseen))
    result = ol.discard_values(hand, board=board, dead=dead, opponents=2, trials=50_000, seed=1)
    deals = [
        (first, sorted(unseen.difference(first, [river])), river)
        for river in unseen
        for first in combinations(sorted(unseen - {river}), 5)
        if min(unseen - {river}) in first
    ]
    throws = policy_for(3).discards
    for row in result.itertuples():
        shares = [
            plain.equity(throws, [reference.cards(row.keep), *others], (*board, river), [])
            for *others, river in deals
        ]
        assert_within_error(row.value, row.stderr, np.mean([s["equity"][0] for s in shares]))


@pytest.mark.parametrize("spot", [DEAL, FLOP, TURN], ids=["deal", "flop", "turn"])
def test_each_opponent_lowers_the_value_and_every_deal_ends_in_one_category(spot):
    results = [ol.discard_values(**spot, opponents=n, trials=10_000, seed=1) for n in (1, 2, 4, 7)]
    assert (np.diff([result["value"][0] for result in results]) < 0).all()
    for result in results:
        assert result[ENDINGS].sum(axis=1).tolist() == pytest.approx([1] * len(result))


def test_a_skilled_opponent_is_the_default_and_is_far_stronger_than_a_random_one():
    assert_frame_equal(by_discard(**FLOP), by_discard(**FLOP, versus="skilled"))
    assert (by_discard(**FLOP)["value"] < by_discard(**FLOP, versus="random")["value"] - 0.1).all()


def test_shared_deals_tell_discards_apart_unless_they_are_alike():
    result = by_discard(hand="2s2d2hAcKc", trials=20_000, seed=1)
    assert result.index[result["could_be_best"]].tolist() == ["2d", "2h", "2s"]
    assert (result["loss_stderr"] < np.sqrt(2) * result["stderr"]).all()


@pytest.mark.parametrize("spot", [FLOP, {"hand": "AhKhQs5c5d"}], ids=["flop", "deal"])
def test_each_error_is_the_spread_between_runs(spot):
    runs = [by_discard(**spot, opponents=2, trials=2000, seed=seed).loc["Ah"] for seed in range(60)]
    for column, error in [("value", "stderr"), ("loss", "loss_stderr"), ("flush", "flush_stderr")]:
        spread = np.std([run[column] for run in runs], ddof=1)
        assert spread == pytest.approx(np.mean([run[error] for run in runs]), rel=0.3)


def test_sampling_stops_at_the_precision():
    result = ol.discard_values(**DEAL, opponents=2, precision=0.001, seed=1)
    assert 0.0008 < result["stderr"].max() <= 0.001


@pytest.mark.parametrize("versus", ["skilled", "random"])
def test_a_seed_gives_the_same_answer_on_any_number_of_threads(versus):
    options = FLOP | {"versus": versus, "opponents": 2, "trials": 60_000}
    one, three = (ol.discard_values(**options, seed=1, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)
    assert not one.equals(ol.discard_values(**options, seed=2))


@pytest.mark.parametrize("trials", [30, 100, 300, 1000])
@pytest.mark.parametrize("spot", [DEAL, FLOP, TURN])
def test_the_findings_doubt_the_discards_that_the_table_does(spot, trials):
    frame = ol.discard_values(**spot, versus="greedy", opponents=1, trials=trials, seed=1)
    result = Result.read(frame)
    named = [card in findings_of(result)[0] for card in result.names("discard")]
    assert named[:3] == frame["could_be_best"].tolist()[:3]


@pytest.mark.parametrize(
    ("spot", "alike"),
    [
        ({"hand": "7s7h7d7cKs"}, ["7c", "7d", "7h"]),
        ({"hand": "2s2hAdKd", "board": "Qd7d3c", "dead": "5s"}, ["2h", "2s"]),
        ({"hand": "2s2hAd", "board": "Ac7s7hKd", "versus": "22+,AQ+"}, ["2h", "2s"]),
        ({"hand": "2s2hAd", "board": "Ac7s7hKd", "versus": "AsQs,99"}, ["2h", "2s"]),
    ],
)
def test_discards_that_differ_only_by_idle_suits_are_equal_and_said_to_be(spot, alike):
    frame = ol.discard_values(**spot, opponents=2, trials=5000, seed=1)
    best = frame[frame["could_be_best"]]
    assert best["discard"].tolist() == alike
    assert best["value"].nunique() == 1
    assert not best[["loss", "loss_stderr"]].any(axis=None)
    assert "each worth" in findings_of(Result.read(frame))[0]


@pytest.mark.parametrize("versus", ["random", "QQ+,AhKh,Th9h"])
def test_twin_discards_have_the_same_exact_value(versus):
    deck, rng, pairs = np.arange(28, 52), np.random.default_rng(1), 0
    for shown in [3, 4] * 40:
        cards = rng.permutation(deck).tolist()
        spot = {"hand": cards[: 7 - shown], "board": cards[7 - shown : 7], "dead": cards[7:8]}
        twins = DiscardSpot.read(**spot, versus=versus, opponents=1).twins()
        values = by_discard(**spot, versus=versus)["value"]
        values = values[[CARD_NAMES[card] for card in sorted(spot["hand"])]].to_numpy()
        assert values == pytest.approx(values[twins], abs=1e-12)
        pairs += len(twins) - len(set(twins))
    assert pairs >= 5
