"""What the solution browser is told at each click. tests/browser clicks through it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import oddslib as ol
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.solving.lines import follow_line

RANGES = ["AA,KQs,T9s:0.5,65s", "QQ,AKs:0.75,JTs,55"]
TURN = {"board": "Ks9s5d3d", "pot": 100, "stack": 400, "bets": [0.5], "threads": 1}
FLOP = TURN | {"board": "Ks9s5s", "pot": 5.5, "stack": 20, "raises": ["all-in"], "target": 0.02}
RIVER = {"board": "Kh8h7d2c3s", "pot": 40, "stack": 200}
SOLUTIONS = {
    "a raked flop": lambda: ol.solve(RANGES, **FLOP, rake=0.05, rake_cap=1),
    "a locked turn": lambda: ol.solve(RANGES, **TURN, locks={"bet": {"fold": 0.7}}),
    "a player who never bets": lambda: ol.solve(RANGES, **FLOP, locks={"": {"check": "rest"}}),
    "Shrinkage": lambda: ol.solve(["skilled", "skilled"], **RIVER, limit="fixed", bet=4),
    "an old file": lambda: ol.load_solution(Path(__file__).parents[1] / "data/format-1.solution"),
}


def clicks(page, rng):
    """Take random actions and cards to the end of a hand, and give the line at each point."""
    steps = []
    while True:
        page.ask({"steps": steps})
        assert page.message == ""
        view = page.view
        yield ", ".join(steps), view
        cards = (view["next_cards"] or {}).get("shares", [])
        choices = [*cards, *(each["choice"] for each in view["points"][-1].get("actions", []))]
        if not choices:
            return
        steps.append(str(rng.choice(choices)))


def agree(shown, column):
    np.testing.assert_allclose(np.array(shown, float).ravel(), column, rtol=1e-5, atol=1e-6)


@pytest.mark.filterwarnings("ignore:With these locks no deal")
@pytest.mark.parametrize("name", SOLUTIONS)
def test_every_point_has_the_numbers_of_the_tables(name):
    solution, rng = SOLUTIONS[name](), np.random.default_rng(1)
    page = solution.widget()
    for line, view in (each for _ in range(4) for each in clicks(page, rng)):
        ranges, point = solution.ranges(line), view["points"][-1]
        shown = pd.DataFrame([row for own in view["players"] for row in own])
        assert shown["combo"].tolist() == ranges["combo"].tolist()
        for column in ("weight", "frequency", "value", "equity"):
            agree(shown[column], ranges[column])
        assert (view["board"], point["pot"]) == (ranges.attrs["board"], ranges.attrs["pot"])
        if "actions" in point:
            table, own = solution.strategy(line), view["players"][point["player"]]
            agree([row["values"] for row in own], table["value"])
            if ranges["frequency"].any():
                agree([row["mix"] for row in own], table["probability"])
                agree(point["shares"], solution.strategy(line, by="action")["probability"])
            assert point["locked"] == (line in table.attrs["locks"])


def test_the_next_cards_show_how_the_first_player_goes_on():
    solution = ol.solve(["AsAh", RANGES[1]], **TURN)
    shares = solution.widget("bet, call").view["next_cards"]["shares"]
    table = solution.next_cards("bet, call")
    assert set(shares) == set(table["card"])
    assert not {"Ks", "As"} & set(shares)
    agree([shares[card] for card in table["card"].unique()], table["probability"])


@pytest.mark.parametrize("name", ["a raked flop", "a player who never bets"])
@pytest.mark.parametrize("line", ["", "bet", "check, bet, raise", "bet, call", "bet, fold"])
def test_one_walk_for_the_whole_flop_gives_the_values_of_a_walk_from_each_node(name, line):
    solution, executor = SOLUTIONS[name](), Executor(Run.checked(0, 1, False))
    play, at = solution._play, follow_line(solution._spot, line)
    weights = play.weights_at(at.node, at.board)
    for player in range(2):
        kept, walked = (
            values(player, at.node, at.board, weights, executor)[:, weights[player] > 0]
            for values in (play.final_values, play.values)
        )
        np.testing.assert_allclose(kept, walked, atol=0.02)


@pytest.mark.parametrize("line", ["bet", "bet, call, 2h, bet", "check, check, 2d, bet, call, Ah"])
def test_equities_are_those_of_the_ranges_on_any_street(line):
    solution = SOLUTIONS["a raked flop"]()
    table = solution.ranges(line, by="player")
    ranges = [solution.range(player, line) for player in table["player"]]
    exact = ol.equity(ranges, board=table.attrs["board"])
    assert table["equity"].tolist() == pytest.approx(exact["equity"].tolist(), abs=1e-3)


def test_looking_back_keeps_the_line_and_a_refusal_keeps_the_view():
    page = ol.solve(RANGES, **TURN).widget("check, bet 50%, call, 2h")
    steps = ["check", "bet 50", "call", "2h"]
    assert (page.view["steps"], page.view["points"][-1]["behind"]) == (steps, 350)
    page.ask({"steps": steps, "at": 1})
    before = page.view
    assert (before["steps"], before["board"], len(before["points"])) == (steps, "Ks9s5d3d", 5)
    page.ask({"steps": ["bet 7"]})
    assert page.view == before
    assert "'bet 7' is not in the tree" in page.message


def test_without_the_extra_the_message_says_how_to_get_it():
    code = "import sys; sys.modules['anywidget'] = None; import oddslib as ol\n"
    code += f"ol.solve(['AA', 'QQ'], **{RIVER}).widget()"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert error.strip().endswith('pip install ".[notebooks]"')
