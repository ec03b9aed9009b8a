"""Practice sessions, in Python and in the terminal."""

import io
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import oddslib as ol
from oddslib.cli import main
from oddslib.coaching.screens import table_widget
from oddslib.decisions.losses import Weighing

CARD = re.compile(r"[2-9TJQKA][cdhs]")
DATA = Path(__file__).parents[1] / "data"


@pytest.fixture
def unvalued(monkeypatch):
    """For tests that are not about the advice, which is what takes the time."""

    def refuse(*arguments):
        raise ol.InputError("Not now.")

    monkeypatch.setattr(Weighing, "__init__", refuse)


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(flags, typed):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        return main(["play", *flags.split()]), " ".join(capsys.readouterr().out.split())

    return run


def passive(session):
    menu = session._screen()["menu"]
    return "next" if not menu else menu[0] if menu[0].startswith("discard") else "call"


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
@pytest.mark.parametrize("limit", ["fixed", "pot", "no"])
def test_no_hidden_card_reaches_the_screen_or_the_file(game, limit, tmp_path, unvalued):
    rules, out = ol.Rules(game, limit, (0.5, 1), rake=0.05), tmp_path / "session.phhs"
    others = ["maniac", "typical", "caller"]
    session = ol.practice(rules, strategies=others, stack=20, hands=12, out=out, seed=1)
    page, mucks = table_widget(session), 0
    while True:
        hand = session._hand
        own = hand.view(session._seat)
        seen = {*own.cards, *own.discarded, *own.board}
        is_all_in = hand.actions and hand.actions[-1][0] != "river"
        seen.update(*(hand.cards[seat] for seat, shows in hand.showdown if shows or is_all_in))
        mucks += sum(not shows for _, shows in hand.showdown)
        assert set(CARD.findall(json.dumps(page.view) + repr(session))) == seen
        if hand.is_over:
            assert set(CARD.findall(out.read_text().split("actions")[-1].split("]")[0])) == seen
        if session.is_over:
            break
        page.ask({"text": passive(session), "step": page.view["step"]})
        assert not page.message
    assert mucks
    rows = ol.replay(out).query("player == 'You'")
    assert rows["position"].tolist()[:5] == ["BTN", "CO", "BB", "SB", "BTN"]
    assert ol.review(out)["net"][0] == pytest.approx(session._net)
    assert ol.review(out, by="position")["player"].unique().tolist() == ["You"]
    assert ol.load_hand(out, 1).rules.limit == limit


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
def test_saved_hands_work_in_mistakes(game, play):
    flags = f"--game {game} --limit fixed --players 2 --hands 1 --out s.phhs --seed 3"
    status, said = play(flags, b"hint\nbest\n" * 2 + b"fold\nbest\nfold\n")
    assert status == 0
    assert "could be best" in said
    assert "'s.phhs' has 1 hand." in said
    assert set(ol.mistakes("s.phhs", decisions=2, seed=1)["player"]) == {"You"}


def test_a_stored_session_still_opens():
    review = ol.review(DATA / "practice-1.phhs", by="position")
    assert (set(review["player"]), review["hands"].sum()) == ({"You"}, 4)


def test_the_hint_the_best_action_and_the_verdict_agree():
    sessions = [ol.practice(players=2, strategies="caller", seed=1) for _ in range(2)]
    sessions[0].send("hint")
    rows = {name: cells for name, *cells in sessions[0]._screen()["hint"]["rows"]}
    top = next(iter(rows))
    assert {each.removesuffix(" 1") for each in sessions[0]._screen()["menu"]} == set(rows)
    assert sessions[0].send("best").startswith(top.capitalize())
    assert sessions[0].decisions.loc[0, ["loss", "verdict"]].tolist() == [0, "best"]
    assert f"Best was {top}." in sessions[1].send("fold")
    fold = sessions[1].decisions.iloc[0]
    assert fold.loss == pytest.approx(float(rows[fold.best][0]), abs=0.006)


def test_a_hint_says_why_its_first_action_is_not_the_highest(monkeypatch):
    def worst_is_advised(self, *given, weigh=Weighing.__init__, **named):
        weigh(self, *given, **named)
        self.best = self.codes[self._found["value"].value.value.argmin()]

    monkeypatch.setattr(Weighing, "__init__", worst_is_advised)
    session = ol.practice(players=2, strategies="caller", seed=1)
    session.send("hint")
    hint = session._screen()["hint"]
    first, _, note = hint["notes"][-1].partition(" comes first, as people do that more often")
    assert first.lower() == hint["rows"][0][0]
    sizes = [int(size) for size in re.findall(r"\d+", note)]
    assert len(sizes) > 1
    assert sizes == sorted(sizes)


def test_the_cost_is_that_of_action_values_against_the_same_opponent():
    session = ol.practice(players=2, strategies="caller", stack=5, seed=1)
    session.send("raise 9")
    row = session.decisions.iloc[0]
    asked = {"stacks": 10, "amounts": [4, 9, 10], "seed": 2}
    values = ol.action_values(row.cards, ["caller", "typical"], **asked).set_index("choice")
    assert row.played == "raise 9"
    assert row.loss == pytest.approx(values.loss["raise 9"], abs=4 * row.stderr + 0.1)


@pytest.mark.parametrize(
    ("typed", "played"),
    [
        ("c", "call"),
        (" FOLD ", "fold"),
        ("BTN raises to 1,200", "raise 1200"),
        ("2.5bb", "raise 50"),
        ("raise 3x", "raise 60"),
        ("pot", "raise 70"),
        ("all in", "raise 2000"),
    ],
)
def test_actions_are_read_as_in_a_line(typed, played, unvalued):
    session = ol.practice(ol.Rules(blinds=20), players=3, seed=1)
    assert "could not be valued" in session.send(typed)
    assert session.decisions["played"].tolist() == [played]


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
@pytest.mark.parametrize(
    "typed", ["", "dance", "check", "raise", "3", "4.5", "1e9", "SB fold", "throw", "AsKs", "next"]
)
def test_bad_input_gets_one_sentence_and_changes_nothing(game, typed, unvalued):
    session = ol.practice(ol.Rules(game), players=3, seed=1)
    before = repr(session)
    with pytest.raises(ol.InputError, match="cannot be played here: you may") as refusal:
        session.send(typed)
    assert ". " not in str(refusal.value)
    assert (repr(session), len(session.decisions)) == (before, 0)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"players": 1}, "number of players"),
        ({"players": 4, "strategies": ["tight", "loose"]}, "each of the 3 others"),
        ({"strategies": []}, "number of players"),
        ({"stack": 1}, "all-in on the forced bets"),
        ({"hands": 0}, "hands must be"),
        ({"out": "session.txt"}, "must end in .phhs"),
    ],
)
def test_a_session_that_cannot_be_played_is_refused(given, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.practice(**given)


def test_bad_lines_and_the_end_of_input_lose_nothing(play, unvalued):
    flags = "--players 3 --strategies maniac --out s.phhs --seed 1"
    status, said = play(flags, b"\xef\xbb\xbffold\r\n\xff\n\nhelp\nfold")
    assert (status, said.count("cannot be played")) == (0, 1)
    first = Path("s.phhs").read_bytes()
    assert ol.review("s.phhs")["hands"][0] == 2
    assert "kept as 's.phhs.bak'" in play(flags, b"fold\nquit\nfold\n")[1]
    assert ol.review("s.phhs")["hands"][0] == 1
    assert "No hand was finished." in play(flags, b"")[1]
    assert [path.read_bytes() for path in Path().glob("*.bak*")] == [first]


def test_two_sessions_on_one_file_lose_no_hand(tmp_path, unvalued):
    sessions = [ol.practice(players=3, out=tmp_path / "s.phhs", seed=seed) for seed in (1, 2)]
    for session in sessions:
        session.send("fold")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 2


def test_ctrl_c_keeps_the_finished_hands(tmp_path):
    command = [sys.executable, "-m", "oddslib", "play", "--players", "3", "--limit", "fixed"]
    command += ["--strategies", "maniac", "--out", str(tmp_path / "s.phhs"), "--seed", "1"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        print("fold", file=process.stdin, flush=True)
        next(line for line in process.stdout if line.startswith("Hand 2"))
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "In 1 hand you" in process.stdout.read()
    assert ol.review(tmp_path)["hands"][0] == 1


class Broken(ol.Strategy):
    def act(self, view):
        return "call" if view.street == "preflop" else "dance"


def test_a_strategy_that_fails_ends_the_session(unvalued):
    session = ol.practice(players=2, strategies=Broken, seed=1)
    with pytest.raises(ol.InputError, match="acted illegally"):
        session.send("call")
    assert session.is_over


def test_a_click_on_a_table_that_has_moved_on_does_nothing(unvalued):
    session = ol.practice(players=2, strategies="caller", seed=1)
    page = table_widget(session)
    session.send("call")
    page.ask({"text": "fold", "step": page.view["step"]})
    assert session.decisions["played"].tolist() == ["call"]
    assert len(page.view["board"]) == 3


def test_without_the_extra_a_notebook_shows_the_table_as_text(monkeypatch, unvalued):
    monkeypatch.setitem(sys.modules, "oddslib.widgets.pages", None)
    shown = ol.practice(seed=1)._repr_mimebundle_()["text/plain"]
    assert shown.startswith("Hand 1.")
    assert "needs the 'notebooks' extra" in shown
