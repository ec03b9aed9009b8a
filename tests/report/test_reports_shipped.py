"""The reports under reports/ are what their studies give."""

import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import oddslib as ol
from oddslib.report.attachments import Attachments
from oddslib.studies.manifests import read_manifest

REPORTS = Path(__file__).parents[2] / "reports"
STUDIES = ["bar-limit", "betting", "shrink-and-drink", "shrinkage"]
MEND = "Run 'make reports'."


def text_of(path):
    return [line for line in path.read_text("utf-8").splitlines() if line and line[:2] != "!["]


def tables(study):
    return ol.load_results(REPORTS / study)


def test_every_study_is_listed():
    assert {path.stem for path in REPORTS.glob("*.toml")} == {*STUDIES, "demo"}
    listing = (REPORTS / "README.md").read_text("utf-8")
    assert all(f"({study}/README.md)" in listing for study in STUDIES)


@pytest.mark.parametrize("study", STUDIES)
def test_the_page_is_what_the_stored_tables_give(study, tmp_path, monkeypatch):
    monkeypatch.setattr(Attachments, "draw", lambda *_: [])
    copy = shutil.copytree(REPORTS / study, tmp_path / study)
    page = REPORTS / study / "README.md"
    assert text_of(ol.write_report(copy, copy / "README.md")) == text_of(page), MEND
    images = [line for line in page.read_text("utf-8").splitlines() if line[:2] == "!["]
    assert len(images) >= len(tables(study))
    assert all((page.parent / line.rpartition("(")[2][:-1]).is_file() for line in images)


@pytest.mark.parametrize("study", STUDIES)
def test_the_stored_tables_are_up_to_date(study, tmp_path):
    copy = shutil.copytree(REPORTS / study, tmp_path / study)
    plan = ol.run_study(REPORTS / f"{study}.toml", copy, dry_run=True, allow_code=True)["plan"]
    assert plan["to_compute"].sum() == 0, MEND
    given = tomllib.loads((REPORTS / f"{study}.toml").read_text("utf-8"))
    assert read_manifest(copy)["study"] == given, MEND


def test_one_point_recomputes_to_its_stored_values():
    stored = tables("shrinkage")["table_size"].query("players == 2")
    found = ol.winning_hands("shrinkage", players=2, seed=1)
    pd.testing.assert_frame_equal(stored[found.columns], found, check_dtype=False)


def test_shrinkage_makes_better_hands_than_holdem_as_its_description_says():
    held = tables("shrinkage")["against_holdem"].pivot(index="point", columns="hand_class")["held"]
    holdem, shrinkage = held[ol.winning_hands(trials=1)["hand_class"]].cumsum(axis=1).to_numpy()
    assert (shrinkage[:-1] < holdem[:-1]).all()


def test_assigning_pays_only_among_people_with_limits_as_its_description_says():
    first = "player == 'player 1' and measure == 'win'"
    assert (tables("bar-limit")["assigning_without_limits"].query(first)["ci_high"] < 0).all()
    assert (tables("bar-limit")["assigning_with_limits"].query(first)["ci_low"] > 0).all()
