"""The rules that the guide to Shrinkage prints."""

import runpy
import tomllib
from pathlib import Path

import pytest

import oddslib as ol

REPORTS = Path(__file__).parents[2] / "reports"
SHEET = runpy.run_path(str(REPORTS / "shrinkage_sheet.py"))


def test_the_guide_prints_the_rules_that_it_plays():
    study = tomllib.loads((REPORTS / "shrinkage.toml").read_text("utf-8"))
    assert study["sheet"] == SHEET["sheet_text"]()


@pytest.mark.parametrize("opponents", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("hand", "board"),
    [("Kh 9c 8h", "9s 7h 4h 2d"), ("Ad 8c 5d", "8s 7d 3d 2c"), ("Jc 9h 8h", "Js 4h 4c 2h")],
)
def test_top_pair_or_the_flush_draw_costs_little_at_any_table(hand, board, opponents):
    thrown = SHEET["card_to_throw"](hand.split(), board.split(), opponents)
    values = ol.discard_values(hand, board=board, opponents=opponents, trials=5000, seed=1)
    assert values.set_index("discard")["loss"][thrown] < 0.06
