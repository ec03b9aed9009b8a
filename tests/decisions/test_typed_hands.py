"""A decision as it is typed, or taken from a history."""

import pytest
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.cli import main

SHRINKAGE = {"game": "shrinkage"}
FIVE = "AsKd7h4c2s"
HISTORY = """
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, -2]
min_bet = 2
starting_stacks = [200, 150, 90]
players = ["Ann", "Bo", "Cy"]
actions = [
  "d dh p1 AhJh", "d dh p2 ????", "d dh p3 ????", "p3 cc", "p1 cbr 9", "p2 f", "p3 cc",
  "d db Kh8h7d", "p1 cbr 13", "p3 f",
]
"""


def values_of(hand, strategies="tight", **arguments):
    return ol.action_values(hand, strategies, **{"seed": 1, "trials": 64} | arguments)


@pytest.mark.parametrize(
    ("arguments", "position", "line"),
    [
        ({}, "BTN", ""),
        ({"line": ["Raises to 6", "calls 4", "flop [Kh 8h 7d]"]}, "BB", "raise 6, call, Kh8h7d"),
        ({"line": "SB raise 1,200", "stacks": 5000}, "BB", "raise 1200"),
        ({"line": "all in", "stacks": [50, 30]}, "BB", "raise 30"),
        ({"line": "raise, raise", "rules": {"limit": "fixed"}}, "BTN", "raise 4, raise 6"),
        ({"players": 6, "seat": "co"}, "CO", "fold, fold"),
        (
            {"players": 6, "line": "HJ raise 6, BB call, Kh8h7d, BB check"},
            "HJ",
            "fold, raise 6, fold, fold, fold, call, Kh8h7d, check",
        ),
        (
            {"players": 6, "line": "CO raise 6, BTN call, flop Kh8h7d"},
            "CO",
            "fold, fold, raise 6, call, fold, fold, Kh8h7d",
        ),
        (
            {"players": 4, "line": "CO raise 6, BTN call, SB raise 24, CO call, Kh8h7d"},
            "SB",
            "raise 6, call, raise 24, fold, call, fold, Kh8h7d",
        ),
    ],
)
def test_a_line_is_read_as_players_write_it(arguments, position, line):
    found = values_of("AhJh", **arguments)
    assert (found.attrs["spot"]["position"], found.attrs["spot"]["line"]) == (position, line)
    assert_frame_equal(found, ol.action_values(**found.attrs["inputs"], seed=1))


def test_a_hand_is_recorded_as_it_would_be_typed():
    hand = ol.Hand([50, 60], ol.Rules("shrinkage", ante=1), cards=[None, FIVE], board="Kh8h7d")
    hand.discard(hand.cards[0][0]), hand.discard("2s"), hand.raise_to(5), hand.call()
    found = values_of(hand, seat="BTN")
    assert found.attrs["inputs"]["line"] == "discard 2s, raise 5, call, Kh8h7d"
    assert_frame_equal(found, ol.action_values(**found.attrs["inputs"], seed=1))


def test_a_seat_that_is_all_in_still_discards():
    line = "discard 2s, all-in, call, Kh8h7d, discard 4c, 3d"
    found = values_of(FIVE, line=line, rules=SHRINKAGE, seat=1)
    assert found["card"].tolist() == ["As", "Kd", "7h"]
    assert 200 < found["value"].max() < 400


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"hand": "AhJhTh"}, "has 3 cards. In hold'em, give the 2"),
        ({"hand": None}, "has 0 cards"),
        ({"hand": "AsKd7h4c", "rules": SHRINKAGE}, "put your discards in the line"),
        ({"line": "raise 3"}, "'raise 3' cannot be played at the start: BTN may fold, call 1 or"),
        ({"line": "raise"}, "raise to 4 up to 200"),
        ({"line": "check"}, "BTN may fold, call 1"),
        ({"line": "call, check, check"}, "the flop comes next"),
        ({"line": "call, check"}, "Nobody is to act after 'call, check': the flop comes next"),
        ({"line": "call, check, Ah8h7d"}, "Ah is in both"),
        ({"line": "call, check, Kh8h7d, BTN bet 4"}, "BB may"),
        ({"players": 6, "line": "raise 6, call, Kh8h7d"}, "CO may fold"),
        ({"players": 6, "line": "CO raise 6, BTN raise 20, Kh8h7d"}, "SB may fold"),
        ({"players": 6, "line": "CO call, BTN call, Kh8h7d"}, "SB may fold"),
        ({"players": 6, "line": "CO raise 6, BTN call, Kh8h7d", "seat": "BB"}, "has folded"),
        ({"line": "fold"}, "nothing is left to decide"),
        ({"line": "all-in, call"}, "nothing is left to decide"),
        ({"line": 5}, "Give a line as text"),
        ({"hand": FIVE, "rules": SHRINKAGE, "line": "call"}, "your discard comes next"),
        ({"hand": FIVE, "rules": SHRINKAGE, "line": "discard 3c"}, "cannot discard 3c"),
        ({"seat": "UTG"}, "no seat 'UTG' at a table of 2"),
        ({"seat": 0}, r"Seat 0 \(BB\) is not to act"),
        ({"seat": "BTN", "players": 3, "line": "fold"}, "has folded"),
        ({"players": 11}, "from 2 to 10"),
        ({"players": 3, "stacks": [10, 20]}, "stacks has 2 values for 3 players"),
        ({"stacks": 0}, "A stack must be"),
        ({"strategies": ["tight"] * 3, "players": 2}, "strategies has 3 values"),
        ({"amounts": [3]}, "raise to 4 up to 200"),
        ({"amounts": 9, "line": "all-in"}, "cannot bet or raise here"),
        ({"by": "ranges"}, "Did you mean 'range'"),
        ({"precision": 0.1}, "not both"),
        ({"player": "Ann"}, "There is no history, so leave out player"),
        ({"hand": ol.Hand([9, 9]), "line": "call"}, "so leave out line"),
        ({"hand": ol.Hand([9, 9]).play(["caller"] * 2)}, "The hand is over"),
    ],
)
def test_bad_input_says_what_is_wrong(arguments, message):
    with pytest.raises(ol.InputError, match=message):
        values_of(**{"hand": "AhJh"} | arguments)


def test_a_hand_from_a_history_needs_only_the_cards_of_the_seat(tmp_path):
    (path := tmp_path / "one.phh").write_text(HISTORY)
    first, second = (
        values_of(ol.load_hand(path, player="Ann", decision=-1, seed=seed)) for seed in (1, 2)
    )
    assert_frame_equal(first, second, check_exact=True)
    # The late post of 2 is in the pot, and the bet that was made is among the rows.
    assert (first.attrs["spot"]["pot"], first.attrs["spot"]["played"]) == (20, "bet 13")
    assert "bet 13" in first["choice"].tolist()
    assert_frame_equal(first, values_of(None, history=path, player="Ann"))
    assert_frame_equal(first, values_of(None, history=path))
    with pytest.raises(ol.InputError, match="does not give the cards of 'Cy'"):
        values_of(ol.load_hand(path))
    assert values_of(ol.load_hand(path, cards="9s9d"))["action"][0] == "check"


@pytest.mark.parametrize(("player", "played"), [("p1", "discard As"), ("p2", "discard 3d")])
def test_a_recorded_discard_is_named(tmp_path, player, played):
    hand = ol.Hand([50, 50], ol.Rules("shrinkage", "fixed"), cards=["AsAdKh9c2s", "QsJd8c5h3d"])
    hand.discard("As"), hand.discard("3d"), hand.fold()
    ol.write_phh(hand, path := tmp_path / "one.phh")
    asked = {"history": path, "player": player, "decision": 0}
    assert values_of(None, **asked).attrs["spot"]["played"] == played


def test_the_command_prints_the_values_and_what_they_rest_on(capsys):
    line = "raise 6, call, Kh8h7d, check, bet 8"
    words = [
        "actions",
        "AhJh",
        "--line",
        line,
        "--strategies",
        "tight",
        "--amounts",
        "24",
        "all-in",
    ]
    assert main([*words, "--trials", "64", "--seed", "1"]) == 0
    out = capsys.readouterr().out
    for text in ("raise 24", "raise 194", "20 in the pot and 8 to call", "is read as 5"):
        assert text in out
