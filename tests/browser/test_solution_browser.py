"""The solution browser and its notebook, in JupyterLab."""

from pathlib import Path

import nbformat
import pytest

import oddslib as ol

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "7-solving.ipynb"
MARKED = "<b>Ann</b> & <img src=x>"
SPOT = {
    "ranges": {MARKED: "TT+,AJs+,A5s,KQs:0.5", "Bo": "55-JJ,AQs-ATs,QJs,T9s"},
    "board": "Ts9s5d",
    "pot": 20,
    "stack": 60,
    "bets": [0.5],
    "raises": [],
    "target": 0.02,
}


def numbers(lab, selector):
    return [float(text.split()[-1].replace("−", "-").rstrip("%")) for text in lab.texts(selector)]


def test_clicking_through_a_hand_shows_the_solutions_numbers(lab):
    solution = ol.solve(**SPOT, threads=1)
    solution.save(lab.folder / "flop.solution")
    lab.run("import oddslib as ol; ol.load_solution('flop.solution').widget()")

    def check(line):
        """The totals, a cell of the grid and its combos. The largest bet comes first."""
        totals, hands = (solution.strategy(line, by=by)[::-1] for by in ("action", "hand"))
        combos = solution.strategy(line).query("hand == 'AQs'")
        combos = combos.groupby("combo", sort=False).apply(lambda each: each[::-1])
        cell = hands.query("hand == 'AQs'")
        for selector, expected, digits in [
            (".totals big", 100 * totals["probability"], 1),
            (".totals span", totals["value"], 2),
            ('[data-hand="AQs"] small', [cell["probability"] @ cell["value"]], 2),
            (".combos .share", 100 * combos["probability"], 0),
            (".combos .share + *", combos["value"], 2),
        ]:
            assert numbers(lab, selector) == pytest.approx(list(expected), abs=0.6 / 10**digits)
        assert lab.texts(".solution code") == [line] * bool(line)

    lab.click('[data-hand="AQs"]')
    check("")
    assert lab.texts(".seats .range") == [f"OOP to act {MARKED}", "IP Bo"]
    assert not lab.all(".solution img")
    assert "nut flush draw" in lab.find('[data-combo="AsQs"]').text
    lab.click(".totals button", "Bet 10")
    check("bet 10")
    lab.click(".totals button", "Call")
    assert not lab.find('[data-card="Ts"]').is_enabled()
    lab.click('[data-card="2s"]')
    lab.click(".totals button", "Check")
    lab.click(".totals button", "Check")
    lab.click('[data-card="Kd"]')
    check("bet 10, call, 2s, check, check, Kd")
    assert [text.split("\n")[-1] for text in lab.texts(".combos td:first-child")] == [
        "flush",
        *["ace high"] * 3,
    ]

    # Another turn keeps the line after it, and another action ends the line.
    lab.click(".dealt", "2♠")
    lab.click('[data-card="3h"]')
    check("bet 10, call, 3h")
    assert lab.texts(".dealt") == ["3♥", "K♦"]
    lab.click(".choice", "Check")
    check("check")
    assert len(lab.all(".point")) == 2

    # The player who waits has values too, and a class is shown alone.
    lab.click(".seats button", "OOP")
    waiting = solution.ranges("check").query("player == 'first' and hand == 'AQs'")
    assert numbers(lab, ".combos td:last-child") == pytest.approx(list(waiting["value"]), abs=0.006)
    lab.click(".options button", "AQs")
    lab.click(".classes button", "Set")
    assert lab.texts(".grid button:enabled > span:not(.bar)") == ["TT"]


def test_the_notebook_never_shows_an_old_answer_for_a_new_spot(lab):
    source, outputs = nbformat.read(NOTEBOOK, 4).cells[1].source, ".jp-Cell:nth-child(2)"
    lab.open(notebook=NOTEBOOK)

    def solve(board, goal="target=0.002"):
        lab.run_cell(1, source.replace("Ts9s5d3c", board).replace("target=0.002", goal))

    solve("Ts9s5d3c")
    lab.find(".solution .heading", "3♣")
    solve("Ts9s5dTs")
    assert len(lab.find(f"{outputs} .jp-OutputArea", "InputError").text.splitlines()) == 1
    assert not lab.all(".solution")
    solve("Ah7h2d4c")
    lab.find(".solution .heading", "4♣")
    solve("Ah7h2d8c", "target=1e-12, max_iterations=10**9, threads=1")
    lab.find(f"{outputs} .jp-OutputArea", " iterations")
    assert not lab.all(".solution")
    lab.command("notebook:interrupt-kernel")
    lab.find(f"{outputs} .jp-OutputArea", "KeyboardInterrupt")
    assert not lab.all(".solution")
    # Nor does the kernel keep the old answers.
    kept = "sum(type(each).__name__ == 'Browser' for each in gc.get_objects())"
    lab.run_cell(1, f"import gc; print('kept', {kept})")
    assert lab.find(f"{outputs} .jp-OutputArea", "kept").text.strip() == "kept 0"
