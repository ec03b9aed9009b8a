"""Recorded hands as `Hand` objects, and Shrinkage hands in files."""

import copy
import pickle
from pathlib import Path

import pytest
from site_hands import BLINDS, GG, SEATS, hand
from site_writer import played_hands, site_text

import oddslib as ol

FROZEN = Path(__file__).parents[1] / "data" / "shrinkage-1.phhs"
PLAY = """Dealt to Dee [As Kd]
Dee: checks\nAda: raises $3 to $4\nBo: folds\nCy: folds\nDee: calls $3
*** FLOP *** [2c 7h 9d]\nDee: checks\nAda: bets $6\nDee: folds
Uncalled bet ($6) returned to Ada\nAda collected $20 from pot"""


@pytest.fixture
def path(tmp_path):
    posts = f"Cash Drop to Pot : total $10\n{BLINDS}\nDee: posts missed blind $0.5"
    seats = f"{SEATS}\nSeat 5: Dee ($50 in chips)"
    text = hand(PLAY, "$20", heading=GG, seats=seats, posts=f"{posts}\nDee: posts big blind $1")
    (tmp_path / "a.txt").write_text(text)
    return tmp_path / "a.txt"


def test_a_hand_opens_at_a_decision_with_its_posts(path):
    opened = ol.load_hand(path, "HD1", player="Dee", decision=-1)
    assert (opened.players[opened.to_act], opened.played) == ("Dee", "Dee: folds")
    assert (opened.pot, opened.to_call, opened.chip) == (2600, 600, 0.01)
    assert opened.stacks == (9950, 9900, 4550, 9000)
    assert opened.board == ("2c", "7h", "9d")


def test_unknown_cards_never_pass_for_known(path):
    opened = ol.load_hand(path, decision=1, seed=1)
    for each in (opened, copy.copy(opened), pickle.loads(pickle.dumps(opened))):
        assert each.cards == (("??", "??"), ("??", "??"), ("As", "Kd"), ("??", "??"))
        with pytest.raises(ol.InputError, match="cards of 'Ada'"):
            each.view(each.to_act)
    other = ol.load_hand(path, decision=1, seed=2)
    assert (repr(opened), opened._repr_html_()) == (repr(other), other._repr_html_())
    assert "random cards" in repr(opened.play(["caller"] * 4))
    with pytest.raises(ol.InputError, match="comes from a history"):
        ol.write_phh(opened, path.with_suffix(".phh"))
    assert ol.load_hand(path, decision=1, cards="QsQd").view(3).cards == ("Qs", "Qd")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hand": 5}, "no hand 5"),
        ({"decision": 8}, "from -8 to 7"),
        ({"player": "Zed"}, "not in the hand"),
        ({"cards": "QsQd"}, "AsKd among them"),
        ({"decision": 1, "cards": "AsQd"}, "As is in both"),
    ],
)
def test_refusals(path, options, words):
    with pytest.raises(ol.InputError, match=words):
        ol.load_hand(path, **options)


def test_every_decision_of_a_sites_hand_is_the_original_one(tmp_path):
    for number, played in enumerate(played_hands(8, ol.Rules(blinds=10, ante=2))):
        (tmp_path / "a.txt").write_text(site_text(played, number)[0])
        for decision in range(len(played.actions)):
            opened = ol.load_hand(tmp_path, decision=decision)
            assert opened.actions == played.actions[:decision]
        assert ol.load_hand(tmp_path, decision=None).stacks == played.stacks


@pytest.mark.parametrize("limit", ["no", "pot", "fixed"])
def test_shrinkage_hands_come_back_with_their_discards(tmp_path, limit):
    hands = list(played_hands(25, ol.Rules("shrinkage", limit, blinds=10)))
    ol.write_phh(hands, tmp_path / "a.phhs")
    rows = ol.replay(tmp_path)
    assert rows["finishing_stack"].tolist() == [stack for each in hands for stack in each.stacks]
    assert rows["cards"].tolist() == ["".join(cards) for each in hands for cards in each.cards]
    thrown = [{*each.view(seat).discarded} for each in hands for seat in range(len(each.stacks))]
    assert [{t[i : i + 2] for i in range(0, len(t), 2)} for t in rows["discards"]] == thrown
    opened = ol.load_hand(tmp_path, 1, decision=1)
    assert (opened.to_discard, len(opened.cards[0]), len(opened.cards[1])) == (1, 4, 5)
    assert ol.load_hand(tmp_path, 2, decision=None).cards == hands[1].cards


def test_the_first_version_of_the_shrinkage_format_still_opens():
    rows = ol.replay(FROZEN)
    assert rows[["cards", "discards", "net"]].to_numpy().tolist() == [
        ["AsAd", "2c3dKh", 6],
        ["QsQh", "????4c", -6],
    ]
    assert ol.load_hand(FROZEN, decision=None).stacks == (106, 94)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("_version = 1", "_version = 2", "_version 2"),
        ('"p1 sd 3d", ', "", "p1 is to discard"),
        ("p1 sd 3d", "p1 sd 5s", "p1 holds"),
        ("p1 sd 3d", "p1 sd ??", "Name the discard"),
        ("p2 sm QsQh", "p2 sm Qs2c", "again"),
    ],
)
def test_a_bad_shrinkage_hand(tmp_path, old, new, words):
    (tmp_path / "a.phhs").write_text(FROZEN.read_text().replace(old, new))
    with pytest.raises(ol.InputError, match=words):
        ol.replay(tmp_path)


def test_advice_names_the_seats_of_a_table_with_no_small_blind_as_replay_does(tmp_path):
    play = """Dealt to Bo [As Kd]\nCy: raises $2 to $3\nAda: folds\nBo: folds
Uncalled bet ($2) returned to Cy\nCy collected $2 from pot"""
    (path := tmp_path / "a.txt").write_text(hand(play, "$2", posts="Bo: posts big blind $1"))
    assert ol.replay(path)["position"].tolist() == ["BB", "CO", "BTN"]
    found = ol.action_values(1, history=path, seat="BB", ranges={"CO": "QQ"}, by="range")
    assert found.attrs["spot"]["position"] == "BB"
    held = found.query("probability > 0")
    assert ({*held["position"]}, {*held["hand"]}) == ({"CO"}, {"QQ"})
    with pytest.raises(ol.InputError, match=r"no seat 'SB'.* BB, CO or BTN"):
        ol.action_values(1, history=path, ranges={"SB": "QQ"})
