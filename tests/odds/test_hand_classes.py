from collections import Counter

import pytest
import reference
from hypothesis import given, settings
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
