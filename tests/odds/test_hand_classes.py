from collections import Counter
from contextlib import suppress
from itertools import combinations
from math import comb

import numpy as np
import pytest
import reference
from hypothesis import given, settings
from pandas.testing import assert_frame_equal
from range_spots import range_spots

import oddslib as ol


def group(result, name, column="probability"):
    return result[result["group"] == name].set_index("hand_class")[column].to_dict()


@pytest.mark.parametrize(
    ("hand", "board", "made", "draws"),
    [
        ("9h8h", "7h6h5h", "straight flush", ""),
        ("7s7c", "7h7d2c", "four of a kind", ""),
        ("2s2d", "7h7d7c", "full house", ""),
        ("Ah2h", "Kh8h7h", "flush", ""),
        ("As2d", "3h4c5d", "straight", ""),
        ("Th9h", "Jh8h7d", "straight", "flush draw"),
        ("8s8c", "Kh8h7d", "set", ""),
        ("As8c", "Kh8h8d", "trips", ""),
        ("Ks8c", "Kh8h7d", "two pair", ""),
        ("AsAc", "Kh8h7d", "overpair", ""),
        ("AsAc", "8s8h7d", "overpair", ""),
        ("Ks2c", "Kh8h7d", "top pair", ""),
        ("Ks2c", "Kh7h7d", "top pair", ""),
        ("QsQc", "Kh8h7d", "pocket pair below top", ""),
        ("As8c", "Kh8h7d", "second pair", ""),
        ("As7c", "Kh8h7d", "weak pair", ""),
        ("5s5c", "Kh8h2d", "weak pair", ""),
        ("2s2c", "Kh8h7d", "underpair", ""),
        ("As2c", "KhKd7d", "ace high", ""),
        ("As2c", "7s7h7d", "ace high", ""),
        ("As2c", "7s7h7d7c", "ace high", ""),
        ("Qs2c", "Kh8h7d", "no pair", ""),
        # The board's two pairs leave the threes as a mere kicker.
        ("3s3c", "KhKd8h8d2c", "no pair", ""),
        ("3s3c", "KhKd8h8dQc", "playing the board", ""),
        ("AsAc", "9h8d7c6s5h", "playing the board", ""),
        ("Ts2c", "9h8d7c6s5h", "straight", ""),
        ("2h2c", "AhKh9h7h5h", "playing the board", ""),
        ("Qh2h", "Kh8h7d", "no pair", "flush draw"),
        ("Ah2h", "Kh8h7d", "ace high", "nut flush draw, flush draw"),
        ("Kh2c", "Ah8h7h", "no pair", "nut flush draw, flush draw"),
        ("Qs2c", "Kh8h7h3h", "no pair", ""),
        ("Qd2d", "Kh8h7d", "no pair", "backdoor flush draw"),
        ("Qd2d", "Kh8h7d3c", "no pair", ""),
        ("Ts9c", "Kh8h7d", "no pair", "open-ender"),
        ("3s2c", "Kh5h4d", "no pair", "open-ender"),
        ("Js9c", "Kh8h7d", "no pair", "gutshot"),
        ("As2c", "Kh4h3d", "ace high", "gutshot"),
        ("AsJc", "KhQh3d", "ace high", "gutshot"),
        ("9s7c", "Jh8h5d", "no pair", "double gutshot"),
        ("2s2c", "9h8h7d6c", "underpair", ""),
        ("Th9h", "Kh8h7d", "no pair", "combo draw, flush draw, open-ender"),
        ("AsKc", "9h6h2d", "ace high", "two overcards"),
        ("Th9h", "Kh8h7d2c3s", "no pair", ""),
    ],
)
def test_a_hand_in_players_terms(hand, board, made, draws):
    result = ol.hand_classes(hand, board=board, dead="")
    assert group(result, "made") == {made: 1}
    assert ", ".join(group(result, "draw")) == draws


def test_a_range_counts_its_weights_and_loses_blocked_combos():
    result = ol.hand_classes("AA,KK:0.5,T9s:0.25", board="Kh8h7d", dead="As")
    assert group(result, "made", "combos") == {"set": 1.5, "overpair": 3, "no pair": 1}
    assert group(result, "draw")["open-ender"] == pytest.approx(1 / 5.5)
    assert group(result, "draw")["flush draw"] == pytest.approx(0.25 / 5.5)


def test_a_flush_draw_comes_in_35_times_in_100():
    river = group(ol.hand_classes("Ah2h", board="Kh8h7d"), "river")
    assert river["flush"] == pytest.approx(1 - 38 * 37 / (47 * 46))


@settings(max_examples=30)
@given(range_spots(seats=[2], shown=(3, 4, 5)))
def test_the_river_agrees_with_brute_force(spot):
    mass = Counter()
    for each in reference.showdowns(spot.ranges[:1], spot.board, spot.dead):
        category, _ = reference.rank((*each.deal[0], *spot.board, *each.runout))
        mass[reference.CATEGORIES[category]] += each.weight
    result = ol.hand_classes(spot.typed[0], board=spot.board, dead=spot.dead)
    truth = {name: weight / mass.total() for name, weight in mass.items()}
    assert group(result, "river") == pytest.approx(truth)
    assert sum(group(result, "made").values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"board": "Kh8h"}, "2 cards"),
        ({"board": "AhAd2c", "dead": "As"}, "no hand in 'AA'"),
        ({"board": "Kh8h7d", "dead": "7d"}, "7d"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.hand_classes("AA", **options)


def test_known_chances_over_all_flops():
    sevens, suited = ol.hand_classes("77"), ol.hand_classes("AhKh")
    assert group(sevens, "made")["set"] == pytest.approx(2 * 66 * 16 / 19600)
    assert group(sevens, "made")["four of a kind"] == pytest.approx(48 / 19600)
    assert group(suited, "draw")["flush draw"] == pytest.approx(55 * 39 / 19600)


def test_a_random_hand_ends_as_seven_cards_do():
    river = group(ol.hand_classes("random"), "river")
    counts = [41584, 224848, 3473184, 4047644, 6180020, 6461620, 31433400, 58627800, 23294460]
    assert list(river.values()) == pytest.approx(np.array(counts) / comb(52, 7))


def test_no_board_is_the_average_of_every_flop():
    live = reference.cards("AhKhQhJh9h7h7s7d8s6c")
    dead = [card for card in range(52) if card not in live]
    hands, mass = "AKs:0.3,77,98", Counter()
    for flop in combinations(live, 3):
        with suppress(ol.InputError):
            result = ol.hand_classes(hands, board=flop, dead=dead)
            mass.update(result.set_index(["group", "hand_class"])["combos"].to_dict())
    found = ol.hand_classes(hands, dead=dead).set_index(["group", "hand_class"])["combos"]
    assert (found * comb(8, 3)).to_dict() == pytest.approx(dict(mass))


@pytest.mark.parametrize("board", ["", "Kh8h7d"])
def test_several_ranges_have_the_same_rows_and_their_own_chances(board):
    ranges = {"Pairs": "77-99", "Suited": "AKs,T9s:0.5"}
    both = ol.hand_classes(ranges, board=board)
    assert both.groupby(["group", "hand_class"]).size().eq(2).all()
    for name, hands in ranges.items():
        own = both[(both["range"] == name) & (both["combos"] > 0)].drop(columns="range")
        assert_frame_equal(own.reset_index(drop=True), ol.hand_classes(hands, board=board))


def test_two_cards_are_one_hand_and_two_hands_are_two():
    assert "range" not in ol.hand_classes(["Ah", "Kh"], board="Qh8h7d")
    labels = ol.hand_classes(["AhKh", "AhKh"], board="Qh8h7d")["range"]
    assert labels.unique().tolist() == ["AhKh", "AhKh (2)"]


@pytest.mark.parametrize("board", ["Kh8h7d", "9s9d8d6c", "AhKh9h7h5h"])
def test_having_keeps_the_combos_that_are_counted_and_listed(board):
    hands = ol.Range("30%:0.5") | "TT+,76s"
    classes = ol.hand_classes(hands, board=board)
    combos = ol.equity_by_combo([hands, "random"], board=board)
    for name, weight in (
        group(classes, "made", "combos") | group(classes, "draw", "combos")
    ).items():
        assert hands.having(name, board).weight == pytest.approx(weight)
    for made, rows in combos.groupby("made_hand"):
        assert hands.having(made, board) == ol.Range(rows)
    for draw in group(classes, "draw"):
        rows = combos[[draw in draws.split(", ") for draws in combos["draws"]]]
        assert hands.having(draw, board) == ol.Range(rows)


@pytest.mark.parametrize(
    ("classes", "kept"),
    [
        ("top pair+", "AsAd,8s8d,KsQs"),
        ("Top-Pair, Flush Draws", "KsQs,Th9h,Ah7h"),
        ("pair", "AsAd,KsQs,Ah7h,3s3d"),
        ("three of a kind+; high card", "8s8d,Th9h,Js9s"),
        ("pair & flush draw", "Ah7h"),
        ("no pair & straight draw", "Th9h,Js9s"),
        ("open-ender+", "Th9h,Ah7h"),
        ("overpair+, top pair+:50%", "AsAd,8s8d,KsQs:0.5"),
        ("no draw", "AsAd,8s8d,KsQs,3s3d"),
    ],
)
def test_ways_to_name_classes(classes, kept):
    hands = ol.Range("AsAd,8s8d,KsQs,KhQh,Th9h,Ah7h,Js9s,3s3d")
    assert hands.having(classes, board="Kh8h7d") == ol.Range(kept)


@pytest.mark.parametrize(
    ("classes", "board", "message"),
    [
        ("top pare", "Kh8h7d", "Did you mean 'top pair'"),
        ("xyz", "Kh8h7d", "The classes are straight flush"),
        ("top pair + flush draw", "Kh8h7d", "'&' for both"),
        ("overpair:50", "Kh8h7d", "above 1"),
        ("", "Kh8h7d", "such as"),
        ("overpair", "", "need a board"),
        ("flush", "Kh8h7d", "'flush' on Kh8h7d leaves no hands"),
    ],
)
def test_having_refuses_bad_input(classes, board, message):
    with pytest.raises(ol.InputError, match=message):
        ol.Range("AA").having(classes, board)
