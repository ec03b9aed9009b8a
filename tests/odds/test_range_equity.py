from collections import Counter

import numpy as np
import pytest
import reference
from expected import assert_within_error
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from range_spots import PATHS, RangeSpot, assert_shares, exact_path, range_spots

import oddslib as ol
from oddslib._ext.cards.vector_kernel import BUILDS
from oddslib._ext.odds import sampled
from oddslib._ext.odds.range_dealer import Dealer
from oddslib.cards.combos import COMBOS
from oddslib.odds.dealing import plan_dealing
from oddslib.odds.shares import worth_sums
from oddslib.odds.spots import Spot

ANALYSES = [ol.equity, ol.equity_by_combo, ol.equity_by_next_card]


@given(range_spots())
def test_every_method_agrees_with_brute_force(spot):
    outcomes = reference.showdowns(*spot)
    truths = [reference.shares(outcomes, seat) for seat in range(len(spot.ranges))]
    for path in PATHS:
        with exact_path(path):
            result = spot.ask(ol.equity, method="exact")
        assert_shares(result, truths)
        assert set(result["trials"]) == {len(outcomes)}
    assert_shares(spot.ask(ol.equity, trials=30_000, seed=1), truths)


@pytest.mark.parametrize(
    ("hands", "board", "dead"),
    [
        (["random", "15%:0.3,54s"], "Kh8h7h", "2h"),
        (["22+:0.7,Axs", "random"], "KhKd7h6h", ""),
        (["QQ+,AhKh:0.2", "TT+:0.5,AQs+", "76s"], "", "Ad5h"),
    ],
)
def test_exact_paths_agree_on_a_full_deck(hands, board, dead):
    results = []
    for path in PATHS:
        with exact_path(path):
            results.append(ol.equity(hands, board=board, dead=dead, method="exact"))
    for result in results[1:]:
        assert_frame_equal(result, results[0], rtol=1e-10)


@settings(max_examples=30)
@given(range_spots(), st.permutations(range(4)), st.data())
def test_answers_survive_permuting_suits_and_players(spot, suits, data):
    def moved(cards):
        return tuple(card - card % 4 + suits[card % 4] for card in cards)

    # With few dead cards, the deck is as wide as in play.
    spot = spot._replace(dead=spot.dead[:2])
    order = data.draw(st.permutations(range(len(spot.ranges))))
    ranges = [{moved(held): weight for held, weight in spot.ranges[at].items()} for at in order]
    other = RangeSpot(ranges, moved(spot.board), moved(spot.dead))
    columns = ["equity", "win", "tie", "trials"]
    before, after = (each.ask(ol.equity, method="exact")[columns] for each in (spot, other))
    np.testing.assert_allclose(after, before.iloc[order], atol=1e-10, rtol=0)


@pytest.mark.parametrize("options", [{"method": "exact"}, {"trials": 50_000, "seed": 1}], ids=str)
@pytest.mark.parametrize(
    "hands",
    [
        ["AA:1e-200,KQs:5e-201", "77:1e-200,QQ:1e-201"],
        # The heavy combos collide, so the light ones decide the answer.
        ["AsAh,AsAd", "AsKs,77:1e-15,QQ:3e-15"],
        ["AsKs,77:1e-15,QQ:3e-15", "AsAh,AsAd"],
    ],
    ids=" v ".join,
)
def test_tiny_weights_keep_their_proportions(hands, options):
    spot = RangeSpot.of(hands, "Js7s2d9h")
    scaled = [{held: weight * 1e100 for held, weight in each.items()} for each in spot.ranges]
    outcomes = reference.showdowns(scaled, spot.board, spot.dead)
    assert_shares(spot.ask(ol.equity, **options), [reference.shares(outcomes, s) for s in (0, 1)])


TIGHT = ["AA,KK:0.3,AKs:0.6", "KK,AA:0.2,AsQs", "AKs,QQ:0.5,AhAd:0.1", "AQs:0.4,KQs,KsKh"]
TIGHT_BOARD = "Jh7c6d2s3h"


@pytest.fixture(scope="module")
def tight_outcomes():
    return reference.showdowns(*RangeSpot.of(TIGHT, TIGHT_BOARD))


@pytest.mark.parametrize("hot", [[], [51], [51, 46, 43, 40], range(44, 52), range(32, 52)], ids=str)
def test_the_dealer_is_unbiased_whichever_cards_are_hot(hot, tight_outcomes):
    trials = 100_000
    for first in range(len(TIGHT)):
        spot = Spot.read(TIGHT[first:] + TIGHT[:first], TIGHT_BOARD, "")
        dealer = Dealer(spot.native, [2, 0, 3, 1], hot)
        pots = sampled.TrialStream(dealer, first, BUILDS[0]).first_seat(trials, "combo")
        mass = Counter()
        for each in tight_outcomes:
            mass[each.deal[first]] += each.weight
        chances = np.array([mass[tuple(held)] for held in COMBOS[spot.seats[0].combos].tolist()])
        truth = np.append(chances / mass.total(), reference.shares(tight_outcomes, first)["equity"])
        seen = np.append(pots.sum(axis=1), worth_sums(pots)[0].sum()) / trials
        assert_within_error(seen, np.sqrt(truth * (1 - truth) / trials), truth)


def test_tight_ranges_are_dealt_without_rejections():
    spot = Spot.read(["QQ+,AKs"] * 6, "", "")
    assert Dealer(spot.native, range(6), []).acceptance(100_000) < 0.01
    assert plan_dealing(spot, trials=1e6).acceptance == 1


def test_ten_tight_ranges_share_alike():
    result = ol.equity(["99+,AJs+"] * 10, trials=20_000, seed=1)
    assert_within_error(result["equity"], result["stderr"], 0.1)


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize(
    "options", [{"trials": 150_001}, {"method": "sample", "precision": 0.008}], ids=str
)
def test_one_seed_gives_one_answer_on_any_threads_and_build(analysis, options, build, monkeypatch):
    spot = RangeSpot.of(["JJ+:0.5,AKs", "TT+,AKs:0.2", "JJ+,AQs"], "9h8h2c")
    result = spot.ask(analysis, seed=7, threads=3, **options)
    monkeypatch.delenv("ODDSLIB_KERNEL")
    assert_frame_equal(result, spot.ask(analysis, seed=7, threads=1, **options), check_exact=True)


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize("path", ["deal by deal in parts", "board by board in parts"])
def test_exact_answers_have_the_same_digits_on_any_threads(analysis, path):
    spot = RangeSpot.of(["JJ+:0.3,AKs", "TT+,AQs:0.7"], "9h8h2c")
    with exact_path(path):
        one, three = (spot.ask(analysis, method="exact", threads=count) for count in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize("method", ["auto", "exact", "sample"])
@pytest.mark.parametrize(
    "hands",
    [
        ["AA"] * 3,
        ["AsKs,AsQs", "AsJs,AsTs"],
        ["AsKs", "AsAh,KsKh"],
        ["QQ+,AKs"] * 7,
        ["random", "random", "AA", "AA", "AK"],
        ["Axs"] * 5,
    ],
    ids=lambda hands: f"{len(hands)}-{hands[-1]}",
)
def test_ranges_that_admit_no_deal_are_refused(hands, method, analysis):
    with pytest.raises(ol.InputError, match=r"(?i)no (deal|hand).*Widen"):
        analysis(hands, board="7h6d2c", method=method, seed=1)


@pytest.mark.parametrize("analysis", ANALYSES)
def test_an_exact_request_too_large_gives_its_size_and_the_way_to_sample(analysis):
    with pytest.raises(ol.InputError, match=r"about \d\.\de\+\d+ showdowns.*'sample'"):
        analysis(["50%"] * 6, board="7h6d2c", method="exact")


def test_a_range_object_is_as_good_as_its_text():
    hands = ["QQ+,AKs:0.5", "TT+"]
    result = ol.equity([ol.Range(hand) for hand in hands], board="Ah7d2c")
    assert_frame_equal(result, ol.equity(hands, board="Ah7d2c"))
    assert result.attrs["inputs"]["hands"] == hands


def test_errors_cover_the_truth_when_deals_are_stratified():
    hands, seeds = ["QQ+,AKs:0.3", "KK+,AQs+", "QQ+:0.5,AK", "QQ+", "QQ+,AQs"], range(100)
    assert plan_dealing(Spot.read(hands, "", ""), 500_000).acceptance == 1
    exact = ol.equity(hands, method="exact")["equity"]
    runs = [ol.equity(hands, trials=500_000, seed=seed, threads=1) for seed in seeds]
    misses = np.array([(run["equity"] - exact) / run["stderr"] for run in runs])
    assert abs(misses.mean(axis=0)).max() < 0.35
    assert misses.std() == pytest.approx(1, abs=0.12)
