"""Exploring, locking and saving a solution, and the solver's commands and studies."""

import json
import pickle
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reference_solving import SlowWalk

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.cards.combos import COMBO_NAMES
from oddslib.cards.notation import parse_cards
from oddslib.cli import main
from oddslib.montecarlo.executor import Executor

FIXTURE = Path(__file__).parents[1] / "data" / "format-1.solution"
RANGES = ["AA,KQs,T9s:0.5,65s", "QQ,AKs:0.75,JTs,55"]
TURN = {"board": "Ks9s5d3d", "pot": 100, "stack": 2000, "bets": [0.5], "raises": [1]}
POLAR = {"ranges": ["KK,65s", "AQs"], "board": "KsQd7h4c2s", "pot": 100, "stack": 100, "bets": [1]}
RIVER_LINE = "check, bet 50, call, Jh, check"


@pytest.fixture(scope="module")
def solved():
    return ol.solve(RANGES, **TURN, threads=1)


def mean_value(frame):
    return (frame["frequency"] * frame.get("probability", 1) * frame["value"]).sum()


def test_action_values_add_up_to_the_value(solved):
    assert mean_value(solved.strategy()) == pytest.approx(solved.value, abs=1e-3)
    totals = solved.strategy(by="action")
    assert totals["probability"] @ totals["value"] == pytest.approx(solved.value, abs=1e-3)


@pytest.mark.parametrize(
    ("line", "pot"),
    [("", 100), ("bet", 150), ("bet, raise", 400), ("bet, call", 200), (RIVER_LINE, 200)],
)
def test_the_two_ranges_share_out_the_pot(solved, line, pot):
    ranges = solved.ranges(line)
    assert ranges.attrs["pot"] == pot
    assert mean_value(ranges) == pytest.approx(pot, abs=0.01)


def test_a_call_on_the_river_is_worth_its_equity(solved):
    line = f"{RIVER_LINE}, bet"
    rows = solved.strategy(line).query("combo == 'KcQc'").set_index("action")
    equity = ol.equity(["KcQc", solved.range("second", line)], board="Ks9s5d3dJh")["equity"][0]
    assert rows.loc["call", "value"] == pytest.approx(equity * 400 - 100, abs=0.3)
    assert rows.loc["fold", "value"] == 0
    assert rows["amount"].tolist() == [0, 100, 500]


def test_weights_follow_the_line(solved):
    bets = solved.strategy().query("action == 'bet'").set_index("combo")
    after = solved.strategy("bet, raise").drop_duplicates("combo").set_index("combo")
    np.testing.assert_allclose(after["weight"], bets["weight"] * bets["probability"], atol=1e-8)
    assert solved.range("first") == ol.Range(RANGES[0]).without(TURN["board"])


def test_like_suits_get_their_own_names(solved):
    hearts, clubs = (solved.strategy(RIVER_LINE.replace("Jh", card)) for card in ("Jh", "Jc"))
    assert not hearts["combo"].str.contains("Jh").any()
    assert not clubs["combo"].str.contains("Jc").any()
    pairs = zip(
        hearts.query("combo == 'JcTc'")["value"],
        clubs.query("combo == 'JhTh'")["value"],
        strict=True,
    )
    assert [a == pytest.approx(b) for a, b in pairs] == [True, True]


@pytest.mark.parametrize("by", ["hand", "class"])
def test_groups_add_up_to_the_totals(solved, by):
    rows = solved.strategy("bet", by=by)
    rows = rows.query("group == 'made'") if by == "class" else rows
    shares = (rows["frequency"] * rows["probability"]).groupby(rows["choice"], sort=False).sum()
    np.testing.assert_allclose(shares, solved.strategy("bet", by="action")["probability"])
    assert mean_value(rows) == pytest.approx(mean_value(solved.strategy("bet")), abs=1e-6)


@pytest.mark.parametrize(
    "line",
    [
        "Bet 50,raise to 250 , CALL, 10♥, bets 300, raise 1,500",
        ["bet", "raise", "call 200", "Th", "bet 300.0", "raise"],
        "flop 9sKs5d, BB bet 50%, BTN raise 5x, BB call, river Th, first bet 300bb, raise pot",
    ],
)
def test_lines_may_be_written_in_several_ways(solved, line):
    assert solved.strategy(line).attrs["line"] == "bet 50, raise 250, call, Th, bet 300, raise 1500"
    assert solved.actions("bet, raise, raise, all-in") == ["fold", "call"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check, bet 60", "'bet 60' is not in the tree after 'check': .* may check or bet 50"),
        ("bet, check", "may fold, call or raise 250"),
        ("2c", "at the start: the first player may check"),
        ("check, check", "the river comes next"),
        ("check, check, Ks", "a card that is not on the board"),
        ("bet, fold", "the hand is over"),
        ("bet 52%", "not in the tree"),
        ("second check", "out of turn"),
        ("BTN check", "out of turn"),
        ("SB check, SB check", "out of turn"),
        ("check, check, turn 2c", "the river comes next"),
        ("flop Ks9s5h", "not in the tree"),
        (5, "Give a line as text"),
    ],
)
def test_a_line_that_is_not_in_the_tree_is_refused(solved, line, message):
    with pytest.raises(ol.InputError, match=message):
        solved.strategy(line)


def test_a_card_that_leaves_no_deal_is_refused():
    with pytest.raises(ol.InputError, match="no deal after 'check, check, As'"):
        ol.solve(["AsAh", "QQ"], **TURN).strategy("check, check, As")


def test_a_player_who_folds_too_much_is_bluffed_and_one_who_calls_is_not():
    solution = ol.solve(**POLAR)
    folds, calls = (solution.lock("bet 100", action, target=1e-4) for action in ("fold", "call"))
    assert folds.value == pytest.approx(100, abs=0.05)
    assert calls.value == pytest.approx(3 / 7 * 200, abs=0.05)
    assert calls.strategy().query("hand == '65s' and action == 'bet'")["probability"].max() < 0.01
    assert calls.lock("bet", "fold", target=1e-4).value == folds.value
    assert solution.value == pytest.approx(64.3, abs=0.5)


def test_locks_hold_and_the_rest_is_solved_against_them():
    spot = TURN | {"raises": [], "bets": {"turn": [0.5], "river": [1]}}
    locks = {"bet 50": {"call": "top pair+", "fold": "rest"}}
    locks["check, check, Jh"] = {"bet": "AsAh,65s:0.25", "check": "rest"}
    solution = ol.solve(RANGES, **spot, locks=locks, target=0.02, threads=1)
    calls = solution.strategy("bet", by="hand").query("action == 'call'").set_index("hand")
    assert calls["probability"].to_dict() == pytest.approx({"AKs": 1, "QQ": 0, "JTs": 0, "55": 1})
    bets = solution.strategy("check, check, Jh").query("action == 'bet'").set_index("combo")
    assert bets["probability"][["AsAh", "AsAc", "6c5c"]].tolist() == pytest.approx([1, 0, 0.25])
    slow = SlowWalk.of(solution, RANGES, **spot)
    assert slow.exploitability(dict.fromkeys(locks, True)) == pytest.approx(
        solution.exploitability, abs=1e-4
    )


def test_free_hands_are_left_to_the_solver(solved):
    locked = solved.lock("bet", {"free": "top pair+", "fold": "rest"}, threads=1)
    folds = locked.strategy("bet", by="hand").query("action == 'fold'").set_index("hand")
    assert folds["probability"][["QQ", "JTs", "55"]].tolist() == pytest.approx([1, 1, 0], abs=0.01)
    assert locked.value > solved.value


@pytest.mark.parametrize(
    ("locks", "message"),
    [
        ({"bet 100": {"check": "AQs"}}, "may fold or call"),
        ({"bet 100": {"fold": "AQs:0.5"}}, "add up to 0.5. Give the 'rest'"),
        ({"bet 100": {"fold": "AQs", "call": "pair"}}, "add up to 2"),
        ({"bet 100": {"fold": "rest", "call": "rest"}}, "twice"),
        ({"bet 100": {"fold": "22"}}, "names no hand"),
        ({"bet 100": "fold", "bet": "call"}, "locked twice"),
        ({"bet 100, call": "fold"}, "Nobody is to act"),
        ({"bet 100": 3}, "Give the hands"),
        ("fold", "Give locks as"),
    ],
)
def test_bad_locks_are_refused(locks, message):
    with pytest.raises(ol.InputError, match=message):
        ol.solve(**POLAR, locks=locks)


def test_a_solution_survives_saving_and_pickling(solved, tmp_path):
    solved.save(tmp_path / "turn.solution")
    for copy in (ol.load_solution(tmp_path / "turn.solution"), pickle.loads(pickle.dumps(solved))):
        assert (copy.value, copy.exploitability) == (solved.value, solved.exploitability)
        pd.testing.assert_frame_equal(copy.strategy(RIVER_LINE), solved.strategy(RIVER_LINE))
    with pytest.raises(ol.InputError, match="there is no folder"):
        solved.save(tmp_path / "missing" / "turn.solution")


def test_format_1_still_opens():
    """The file must never be written again. Its value is walked afresh from its strategies."""
    solution = ol.load_solution(FIXTURE)
    assert mean_value(solution.strategy()) == pytest.approx(solution.value, abs=1e-3)
    assert solution.value == pytest.approx(101.83291, abs=1e-4)
    river = solution.strategy("check, bet, call, Jc, check", by="action")
    assert river["value"].tolist() == pytest.approx([200.0, 200.0], abs=1e-3)
    assert river.attrs["locks"] == ["bet 50"]


def test_format_1_is_saved_whole_as_format_2(tmp_path):
    old = ol.load_solution(FIXTURE)
    old.save(tmp_path / "new.solution")
    new = ol.load_solution(tmp_path / "new.solution")
    for line in ("", "bet", "check, bet, call, Jc, check"):
        pd.testing.assert_frame_equal(new.strategy(line), old.strategy(line), check_exact=True)


def test_format_2_still_opens_and_describes_the_game():
    """The file must never be written again. Its probabilities can be read without the solver."""
    path = FIXTURE.with_name("format-2.solution")
    solution = ol.load_solution(path)
    assert solution.ranges(by="player")["value"].tolist() == pytest.approx(
        solution.values, abs=1e-4
    )
    with np.load(path) as arrays:
        decisions = json.loads(arrays["header"].item())["decisions"]["second_river"]
        at = [line for line, _ in decisions].index([275, 0, 550])
        edge, board = sum(len(each[1]) for each in decisions[:at]), parse_cards("Ks9s5d3dJc")
        rows = arrays["second_river"][arrays["river_boards"].tolist().index(list(board))]
        weights = rows[edge : edge + len(decisions[at][1])].astype(float)
        combos = [COMBO_NAMES[combo] for combo in np.flatnonzero(arrays["weights"][1])]
    own = weights[:, combos.index("QhQd")]
    shown = solution.strategy("bet 2.75, call, Jc, bet 5.5").query("combo == 'QhQd'")
    assert shown["probability"].tolist() == pytest.approx(own / own.sum(), abs=1e-8)
    assert solution.strategy("bet", by="action")["probability"][0] == pytest.approx(0.4, abs=1e-3)


def rewritten(path, **changes):
    with np.load(FIXTURE) as arrays, path.open("wb") as file:
        np.savez(file, **dict(arrays) | changes)
    return path


def test_other_files_are_refused(tmp_path):
    path, data = tmp_path / "other.solution", FIXTURE.read_bytes()
    with pytest.raises(ol.InputError, match="no such file"):
        ol.load_solution(path)
    with np.load(FIXTURE) as arrays:
        header, stored = json.loads(arrays["header"].item()), arrays["averages"]
    newer = json.dumps(header | {"format_version": 3}).encode()
    with pytest.raises(ol.InputError, match="has format 3"):
        ol.load_solution(rewritten(path, header=newer))
    for averages in (stored[:-1], stored * np.nan, stored.astype(float), stored.astype(object)):
        with pytest.raises(ol.InputError, match="damaged"):
            ol.load_solution(rewritten(path, averages=averages))
    for content in (b"", b"text", data[:-30], data[:30_000] + b"\xff" + data[30_001:]):
        path.write_bytes(content)
        with pytest.raises(ol.InputError, match="damaged"):
            ol.load_solution(path)


def test_the_grid_has_a_colour_for_each_action(solved):
    ax = solved.plot("bet")
    texts = [text.get_text() for text in ax.figure.findobj(lambda a: hasattr(a, "get_text"))]
    assert {"AA", "72o"} <= {*texts}
    assert {text.split(" (")[0] for text in texts if "%)" in text} == {"raise 250", "call", "fold"}
    colours = {tuple(colour) for colour in ax.collections[0].get_facecolors()}
    assert len(colours) == 3 + 1


def test_the_commands_solve_save_and_explore(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spot = "KK,65s AQs --board KsQd7h4c2s --pot 100 --stack 100 --bets river 1 --raises none"
    assert main(shlex.split(f"solve {spot} --locks 'bet: fold=rest' --out r.solution")) == 0
    assert "Locked hands" in capsys.readouterr().out
    assert main(shlex.split("explore r.solution --line 'bet 100' --format csv")) == 0
    assert "fold,fold,0,1.0" in capsys.readouterr().out
    assert main(shlex.split("explore r.solution --line 'bet 7'")) == 2


def test_a_sweep_over_boards_keeps_its_solutions_if_asked(tmp_path):
    boards = ["Ks9s5d3d", "Ah7h2h2c"]
    spot = {key: value for key, value in TURN.items() if key != "board"}
    keys = {"kind": "solve", "ranges": RANGES, **spot, "sweep": {"board": boards}}
    tables = ol.run_study({"analyses": {"a": keys, "b": keys | {"keep": True}}}, tmp_path / "out")
    values = tables["a"].drop_duplicates("board")["spot_value"].tolist()
    files = [path for path in tmp_path.rglob("*.solution") if ".oddslib" not in path.parts]
    kept = [ol.load_solution(path).value for path in files]
    assert sorted(kept) == sorted(values)
    assert values[0] == ol.solve(RANGES, **TURN).value


def test_it_resumes_from_any_step_to_the_same_answer():
    class Recorder:
        def __init__(self, state):
            self.state, self.saved = state, []

        def load(self, name):
            return self.state

        def offer(self, name, state):
            self.saved.append({key: array.copy() for key, array in state.items()})

    job = ANALYSES["solve_spot"].job(RANGES, **TURN, target=0.005, threads=1)
    whole = job.answer(Executor(job.run, first := Recorder({}))).frame()
    assert len(first.saved) > 2
    for state in first.saved:
        pd.testing.assert_frame_equal(job.answer(Executor(job.run, Recorder(state))).frame(), whole)


@pytest.mark.parametrize("line", ["BB: check, BTN: bet 100", "BB check, BTN bet", "check, bet"])
@pytest.mark.parametrize("play", ["call", "call=65s:0.5,KK; fold=rest"])
def test_a_lock_as_text_may_have_colons_in_its_line_and_its_hands(line, play):
    as_text, as_dict = (ol.solve(**POLAR, locks=x) for x in (f"{line}: {play}", {line: play}))
    assert as_text.strategy(line).equals(as_dict.strategy(line))


def test_a_lock_as_text_needs_a_line_before_its_hands():
    with pytest.raises(ol.InputError, match="Give locks as"):
        ol.solve(**POLAR, locks="bet=65s:0.5; check=rest")


@pytest.mark.parametrize("by", ["action", "class", "hand", "combo", "card", "player"])
def test_a_line_that_the_locks_rule_out_is_explained_and_has_no_play(by):
    spot = POLAR | {"board": "KsQd7h4c", "stack": 300, "locks": ": check", "by": by}
    with pytest.warns(UserWarning, match="With these locks no deal comes to 'bet 100"):
        table = ol.solve_spot(**spot, line="bet, call" if by == "card" else "bet")
    shown = table["value"] if by == "player" else table.filter(["probability", "combos"])
    assert shown.isna().all(axis=None)
    assert (
        ol.solve_spot(**spot, line="check, check" if by == "card" else "check").notna().any().all()
    )


@pytest.mark.parametrize("by", ["action", "hand", "range", "equity", "player"])
def test_every_table_says_which_point_its_values_count_from(by, capsys):
    spot = "KK,65s AQs --board KsQd7h4c2s --pot 100 --stack 100 --bets 1 --line bet"
    assert main(["solve", *spot.split(), "--by", by]) == 0
    assert "after bet 100, with 200 in the pot" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("line", ["", "check, bet 50"])
def test_rows_of_a_strategy_make_the_range_that_takes_their_actions(solved, line):
    def weights(hands):
        return hands.to_frame().set_index("combo")["weight"].reindex(COMBO_NAMES, fill_value=0)

    table = solved.strategy(line)
    for choice, rows in [*table.groupby("choice"), ("", table)]:
        played = solved.range("first", f"{line}, {choice}")
        np.testing.assert_allclose(weights(ol.Range(rows)), weights(played), atol=1e-4)
    with pytest.raises(ol.InputError, match="from actions by combo"):
        ol.Range(solved.strategy(line, by="hand"))


def test_saved_rows_of_one_action_are_not_read_as_the_whole_range(solved, tmp_path):
    solved.strategy().query("action == 'bet'").to_csv(tmp_path / "bets.csv", index=False)
    with pytest.raises(ol.InputError, match="Say which one has the weights"):
        ol.Range(tmp_path / "bets.csv")
