"""The reports under reports/ are what their studies give."""

import shutil
import tomllib
from pathlib import Path

import pytest
from reported import no_plots, parsed  # noqa: F401

import oddslib as ol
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


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("study", STUDIES)
def test_the_page_is_what_the_stored_tables_give(study, tmp_path):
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


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("study", STUDIES)
def test_the_single_page_is_what_the_stored_tables_give(study, tmp_path):
    page = parsed(ol.write_report(REPORTS / study, tmp_path / "guide.html"))
    shipped = parsed(REPORTS / study / "guide.html")
    assert shipped.get_text().split() == page.get_text().split(), MEND
    assert len(shipped.select("img")) >= len(tables(study))


def test_the_guide_to_bar_limit_opens_with_what_to_buy_and_how_to_win():
    top = (REPORTS / "bar-limit" / "README.md").read_text("utf-8").partition("\n## ")[0]
    assert all(words in top for words in ("A shot is", "Buy ", "**How to win**", "up from"))


def test_the_findings_that_the_guide_to_strategies_calls_lasting_hold_in_its_tables():
    found = tables("betting")
    for limit in ("fixed", "no_limit"):
        matches = found[f"heads_up_{limit}"].set_index(["strategy", "opponent"])
        assert (matches["ci_low"]["expert"] > 0).all()
        assert matches["ci_low"]["tight", "caller"] > matches["ci_high"]["expert", "caller"]
        exploited = found[f"exploitability_{limit}"]
        assert exploited["strategy"][exploited["bb_per_100"].idxmin()] == "expert"
    with_weak, without = (
        found[name].pivot(index="limit", columns="strategy", values="ci_low")
        for name in ("one_table", "without_weak_players")
    )
    assert (with_weak[["expert", "maniac"]] > 0).all(axis=None)
    assert (with_weak.idxmax(axis=1) != "expert").all()
    assert (without["expert"] > 0).all()
    assert (without.idxmin(axis=1) == "maniac").all()
