"""Reading and replaying PHH."""

import json
from pathlib import Path

import pytest

import oddslib as ol
from oddslib.cli import main
from oddslib.histories import sources

ROOT = Path(__file__).parents[2]
REAL_HANDS = ROOT.parent / "shared" / "reference" / "phh"
DEAL = "d dh p1 AsAd, d dh p2 KsKd, d dh p3 QsQd"
BOARD = "d db 2c7h9d, d db 3s, d db Jh"
ALL_IN = "p3 cbr 100, p1 cc, p2 cc"
UNSEEN = "d dh p1 ????, d dh p2 ????, d dh p3 ????"
FOLDS = f"{DEAL}, p3 f, p1 f"


def phh(actions, **changes):
    fields = {
        "variant": "'NT'",
        "antes": [0, 0, 0],
        "blinds_or_straddles": [1, 2, 0],
        "min_bet": 2,
        "starting_stacks": [100, 100, 100],
        "actions": actions.split(", "),
    } | changes
    return "".join(f"{name} = {value}\n" for name, value in fields.items() if value is not None)


@pytest.fixture
def replay(tmp_path):
    def run(text, encoding="utf-8", **options):
        (tmp_path / "hand.phh").write_bytes(text.encode(encoding))
        return ol.replay(tmp_path / "hand.phh", **options)

    return run


@pytest.mark.skipif(not REAL_HANDS.is_dir(), reason=f"the real hands are not in {REAL_HANDS}")
def test_real_hands_replay_to_their_recorded_stacks():
    rows = ol.replay(REAL_HANDS)
    assert rows["hand_id"].nunique() == 258
    assert set(rows["status"]) == {"finished"}
    assert (rows["finishing_stack"] - rows["recorded_stack"]).abs().max() <= 0.5
    unrecorded = rows[rows["recorded_stack"].isna()]
    assert unrecorded["finishing_stack"].tolist() == [572100, 1997500, 1109500]


HEADS_UP = {"starting_stacks": [100, 100], "antes": [0, 3], "blinds_or_straddles": [1, 2]}
SHORT_ANTE = {"starting_stacks": [2, 100, 100], "antes": [5, 5, 5]}
CHECKS = "p3 f, p1 sm -, p2 sm -"
FIXED = {"variant": "'FT'", "min_bet": None, "small_bet": 2, "big_bet": 5}
FINISHED = {
    "heads-up order": (phh("d dh p1 ????, d dh p2 ????, p2 f", **HEADS_UP), [101, 99]),
    "heads-up ante": (phh("d dh p1 ????, d dh p2 ????, p2 cbr 6, p1 f", **HEADS_UP), [95, 105]),
    "straddle": (phh(f"{DEAL}, p1 f, p2 f", blinds_or_straddles=[1, 2, 4]), [99, 98, 103]),
    "whole antes": (phh(f"{DEAL}, {CHECKS}, {BOARD}", **SHORT_ANTE), [12, 95, 95]),
    "trimmed antes": (
        phh(f"{DEAL}, {CHECKS}, {BOARD}", ante_trimming_status="true", **SHORT_ANTE),
        [6, 101, 95],
    ),
    "idle check": (phh(f"{DEAL}, p3 f, p2 cc, {BOARD}", **SHORT_ANTE), [12, 95, 95]),
    "late post": (
        phh(f"{DEAL}, p3 cc, p1 f, p2 cbr 6, p3 f", blinds_or_straddles=[1, 2, -2]),
        [99, 103, 98],
    ),
    "known from the deal": (
        phh(f"{DEAL}, {ALL_IN}, {BOARD}, p1 sm ????, p2 sm KsKd, p3 sm ????"),
        [300, 0, 0],
    ),
    "short raise that covers the rest": (
        phh(f"{DEAL}, p3 cbr 3, p1 f, p2 cc, {BOARD}", starting_stacks=[3, 3, 100]),
        [2, 7, 97],
    ),
    "no sm": (phh(f"{DEAL}, {ALL_IN}, {BOARD}"), [300, 0, 0]),
    "best hand mucks": (phh(f"{DEAL}, {ALL_IN}, {BOARD}, p2 sm -, p1 sm"), [0, 300, 0]),
    "never shown": (phh(f"{UNSEEN}, {ALL_IN}, {BOARD}, p3 sm 4c5d, p1 sm ??Ad"), [0, 0, 300]),
    "shown later": (
        phh(f"{UNSEEN}, {ALL_IN}, p2 sm ????, p3 sm 4c5d, {BOARD}, p2 sm AsAd"),
        [0, 300, 0],
    ),
    "others muck": (phh(f"{UNSEEN}, {ALL_IN}, p1 sm, p3 sm"), [0, 300, 0]),
    "comments": (phh(f"{DEAL}, , # a pause,  p3   f # p3 cc, p1 f, p2 sm -"), [99, 101, 100]),
    "cents": (
        phh(
            f"{DEAL}, p3 cbr 0.29, p1 cc, p2 f, d db 2c7h9d, p1 f",
            blinds_or_straddles=[0.05, 0.1, 0],
            min_bet=0.1,
            starting_stacks=[1.1, 2.2, 4.35],
        ),
        [0.81, 2.1, 4.74],
    ),
    "uncapped fixed limit": (
        phh(
            f"{DEAL}, p3 cbr 4, p1 cbr 6, p2 f, p3 cbr 8, p1 cbr 10, p3 cc, d db 2c7h9d, p1 cc, "
            "p3 cc, d db 3s, p1 cbr 5, p3 f",
            **FIXED,
        ),
        [112, 98, 90],
    ),
}


@pytest.mark.parametrize(("text", "stacks"), FINISHED.values(), ids=FINISHED)
def test_finishing_stacks(replay, text, stacks):
    assert replay(text)["finishing_stack"].tolist() == stacks


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (phh(""), "unfinished"),
        (phh(f"{DEAL}, p3 cc"), "unfinished"),
        (phh(f"{DEAL}, {ALL_IN}, d db 2c7h9d"), "unfinished"),
        (phh(f"d dh p1 AsAd, d dh p2 ????, d dh p3 ????, {ALL_IN}, {BOARD}"), "unfinished"),
        (phh(f"{DEAL}, {ALL_IN}, d db 2c7h9d, d db ??, d db Jh"), "undecided"),
        (phh(f"{UNSEEN}, {ALL_IN}, {BOARD}, p1 sm ????, p2 sm ????"), "undecided"),
        (
            phh(f"{UNSEEN}, {ALL_IN}, {BOARD}, p1 sm AsAd", starting_stacks=[9, 100, 100]),
            "undecided",
        ),
    ],
)
def test_a_result_is_never_guessed(replay, text, status):
    rows = replay(text)
    assert set(rows["status"]) == {status}
    assert rows[["finishing_stack", "net"]].isna().all(axis=None)


def test_unknown_stacks_still_have_a_net(replay):
    rows = replay(phh(FOLDS, starting_stacks="[inf, 50, inf]", finishing_stacks=[0, 50.5, 0]))
    assert rows["net"].tolist() == [-1, 1, 0]
    assert rows["finishing_stack"].isna().tolist() == [True, False, True]
    assert rows["recorded_stack"][1] == 50.5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (phh(FOLDS, variant="'PO'", hand=7), "hand 7, the game 'Omaha'"),
        (phh(f"{DEAL}, p1 f"), "action 4 'p1 f': It is p3's turn"),
        (phh(f"{DEAL}, p3 cbr 3"), "raise to 4 up to 100"),
        (phh(f"{DEAL}, p3 cbr 100.01"), "raise to 4 up to 100"),
        (phh(f"{DEAL}, p3 cbr 5", **FIXED), "raise to 4."),
        (phh(f"{DEAL}, p3 cbr 0"), "above 0"),
        (phh(f"{DEAL}, p3 cbr 1,000"), "'1,000' in the bet"),
        (phh(f"{DEAL}, p3 cbr"), "Write an action as"),
        (phh(f"{DEAL}, p3 cc 2"), "Write an action as"),
        (phh(f"{DEAL}, p4 f"), "p1 to p3"),
        (phh(f"{DEAL}, p3 sm"), "p3's turn"),
        (phh(f"{DEAL}, d db 2c7h9d"), "p3's turn"),
        (phh(f"{DEAL}, p3 f, p1 cc, p2 cc, p1 cc"), "deal 3 more"),
        (phh(f"{FOLDS}, p2 cc"), "betting is over"),
        (phh(f"{DEAL}, {ALL_IN}, d db As7h9d"), "As is in both p1's hand"),
        (phh(f"{DEAL}, {ALL_IN}, d db 2c7h9d, d db 2c"), "'d db 2c': It deals a card again"),
        (phh(f"{DEAL}, {ALL_IN}, {BOARD}, d db 4c"), "five cards"),
        (phh(f"{DEAL}, {ALL_IN}, p1 sm AhAc"), "p1 holds AsAd"),
        (phh("d dh p1 ??????"), "two cards"),
        (phh("d dh p1 AsAd, p3 f"), "Deal p2"),
        (phh("d dh p1 1sAd"), "'1s'"),
        (phh(FOLDS, min_bet=None, minbet=2), "'min_bet' is missing. Is 'minbet'"),
        (phh(FOLDS, min_bet="nan"), "NaN in min_bet"),
        (phh(FOLDS, min_bet="1e-999999"), "decimals"),
        (phh(FOLDS, min_bet="1e999999"), "in min_bet"),
        (phh(FOLDS, antes=[0, 0]), "antes needs a value for each of 3"),
        (phh(FOLDS, antes=[1, 2, -2]), "-2 in antes"),
        (phh(f"{DEAL}, p3 sd Qs"), "Only Shrinkage has discards"),
        (phh(FOLDS, starting_stacks=[9, 9, 0]), "0 in starting_stacks"),
        (phh(FOLDS, starting_stacks=[9] * 11), "not 11"),
        (phh(FOLDS, players=[1, 2, 3]), "names in quotes"),
        (f"[a]\n{phh(FOLDS)}[b]\n{phh('p1 x')}", "hand 'b', action 1 'p1 x'"),
        (f"{phh(FOLDS)}[2]\n{phh(FOLDS)}", "fields above its hand '2'"),
        ("variant = NT", "line 1"),
        pytest.param("a = " + "[" * 5000, "nested more deeply", id="deep"),
        ("# nothing", "holds no hand"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_history_names_the_file_and_the_fault(replay, text, words):
    with pytest.raises(ol.InputError, match=r"hand\.phh") as caught:
        replay(text)
    assert words in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(replay, encoding, newline):
    rows = replay(phh(FOLDS, players=["é", "", "♠"]).replace("\n", newline), encoding)
    assert rows["player"].tolist() == ["é", "p2", "♠"]


def test_unreadable_files(replay, tmp_path, monkeypatch):
    for path, words in [(tmp_path, "no .phh"), (tmp_path / "x", "Cannot read"), (3, "not 3")]:
        with pytest.raises(ol.InputError, match=words):
            ol.replay(path)
    with pytest.warns(UserWarning, match="Windows-1252"):
        assert replay(phh(FOLDS, players=["é", "", ""]), "cp1252")["player"][0] == "é"
    (tmp_path / "hand.phh").write_bytes(phh(FOLDS, players=["Юра", "", ""]).encode("cp1251"))
    assert ol.replay(tmp_path, encoding="cp1251")["player"][0] == "Юра"
    monkeypatch.setattr(sources, "MAX_BYTES", 50)
    with pytest.raises(ol.InputError, match="limit of 50 bytes"):
        replay(phh(FOLDS))


def test_folders_and_lists_give_each_hand_its_own_id(tmp_path):
    for name in ("a/x.phh", "b/x.phh", "b/._x.phh", "b/.old/x.phh", "b/notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(phh(FOLDS))
    (tmp_path / "b/y.PHHS").write_text(f"[1]\n{phh(FOLDS)}[2]\n{phh(FOLDS)}")
    for path in (tmp_path, [tmp_path / "a/x.phh", str(tmp_path / "b")]):
        ids = ol.replay(path)["hand_id"].tolist()[::3]
        assert ids == ["a/x.phh", "b/x.phh", "b/y.PHHS#1", "b/y.PHHS#2"]
    with pytest.raises(ol.InputError, match="twice"):
        ol.replay([tmp_path, tmp_path / "a"])


def test_equity_is_among_those_still_in_with_folded_cards_dead(replay):
    rows = replay(phh(f"{DEAL}, p3 cc, p1 f, p2 cc, d db Ah7h9d, p2 f"), equity=True)
    before = ol.equity(["AsAd", "KsKd", "QsQd"])["equity"]
    flop = ol.equity(["KsKd", "QsQd"], board="Ah7h9d", dead="AsAd")["equity"]
    assert rows["equity_preflop"].tolist() == pytest.approx(before.tolist())
    assert rows["equity_flop"].tolist()[1:] == pytest.approx(flop.tolist())
    assert rows["equity_flop_stderr"].fillna(-1).tolist() == [-1, 0, 0]
    assert rows["equity_turn"].isna().all()


def test_unknown_hands_are_random_and_the_seed_repeats(replay):
    seats = {"starting_stacks": [9] * 6, "antes": [0] * 6, "blinds_or_straddles": [1, 2] + [0] * 4}
    text = phh("d dh p2 AsAd", **seats)
    one, two = (replay(text, equity=True, seed=1, threads=threads) for threads in (1, 2))
    assert one.equals(two)
    assert one["equity_preflop"].count() == 1
    # Aces win 49.2% against five random hands.
    assert abs(one["equity_preflop"][1] - 0.492) < 4 * one["equity_preflop_stderr"][1] < 0.005


def test_the_command(tmp_path, capsys):
    path = tmp_path / "hand.phh"
    path.write_text(phh(FOLDS))
    assert main(["replay", str(path), "--format", "json"]) == 0
    assert [row["finishing_stack"] for row in json.loads(capsys.readouterr().out)] == [99, 101, 100]
    path.write_text(phh(DEAL))
    assert main(["replay", str(path), "--equity"]) == 0
    assert "unfinished" in capsys.readouterr().out
