"""The commands, plots and findings of tournaments."""

import io

import numpy as np
import pandas as pd
import pytest

import oddslib as ol
from oddslib.cli import main
from oddslib.describing.findings import condensed, findings_of
from oddslib.describing.result import Result
from oddslib.plots.drawing import figure_for


@pytest.fixture(scope="module")
def chart():
    return ol.push_fold([10, 10])


def test_the_chart_fills_each_cell_as_often_as_the_hand_goes_all_in(chart):
    calls = chart[chart["action"] == "call"]
    ax = figure_for(calls.sort_values("gain")).axes[0]
    assert ax.get_title("left") == "BB, facing SB: call 37.4% of hands"
    whole, filled = ([bar.get_width() for bar in bars] for bars in ax.containers)
    np.testing.assert_allclose(np.divide(filled, whole), calls["probability"], atol=1e-9)
    places = {text.get_text(): text.get_position()[0] for text in ax.texts}
    assert (places["AKs"], places["AKo"], places["22"]) == (1, 0, 12)


def test_a_chart_read_back_from_csv_or_cut_short_is_still_drawn_and_described(chart):
    again = pd.read_csv(io.StringIO(chart.to_csv(index=False)))
    assert figure_for(again).axes[0].get_title("left") == "SB, first in: push 58.3% of hands"
    assert findings_of(Result.read(again))[0].endswith("pushes 58% of hands from SB.")
    few = chart[chart["hand"].isin(["AA", "72o"])]
    assert figure_for(few).axes[0].get_title("left") == "SB, first in: push"
    assert len(condensed(Result.read(few))) == 4


def test_the_command_prints_the_common_ranges_and_what_each_seat_could_gain(capsys):
    assert main(["push-fold", *["15"] * 4, "--deals", "20000", "--seed", "1"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "CO first in 100.0%" in printed
    assert "facing CO, BTN and SB" not in printed
    assert "fewer than 1 in 1,000 deals (1 of 14)" in printed
    assert "This estimate errs high." in printed


def test_the_rows_by_seat_are_those_in_the_attrs(chart):
    seats = ol.push_fold([10, 10], by="seat")
    assert seats.drop(columns="method").to_dict("records") == chart.attrs["seats"]
    assert seats["value"].tolist() == chart.attrs["values"]


def test_the_icm_command_takes_stacks_and_prizes(capsys):
    assert main(["icm", "5000", "3000", "2000", "--prizes", "50", "30", "20"]) == 0
    assert "5,000  38.39" in capsys.readouterr().out


def test_tournaments_are_drawn_with_their_labels_and_without():
    result = ol.tournament(["tight", "tight"], stack=5, games=20, seed=1)
    labelled, released = (
        [label.get_text() for label in figure_for(frame).axes[0].get_yticklabels()]
        for frame in (result, result.drop(columns=["label", "stack"]))
    )
    assert (labelled, released) == (["tight #1", "tight #2"], ["tight", "tight (2)"])


@pytest.mark.parametrize("stacks", ["50", "50 30"])
def test_the_command_says_that_stacks_are_in_big_blinds(stacks, capsys):
    assert main(f"tournament tight loose --games 10 --blinds 5 10 --stack {stacks}".split()) == 0
    assert " ".join(capsys.readouterr().out.split()).count("big blinds") == 1
