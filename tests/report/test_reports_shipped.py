"""The guides under reports/ belong to their studies."""

import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from reported import no_plots, parsed, report  # noqa: F401

import oddslib as ol
from oddslib.report.prose import blocks_of

REPORTS = Path(__file__).parents[2] / "reports"
STUDIES = sorted({path.stem for path in REPORTS.glob("*.toml")} - {"demo"})


@pytest.mark.parametrize("study", STUDIES)
def test_a_guide_has_the_words_of_its_study_and_all_its_files(study):
    assert f"({study}/README.md)" in (REPORTS / "README.md").read_text("utf-8")
    keys = tomllib.loads((REPORTS / f"{study}.toml").read_text("utf-8"))
    page = parsed(REPORTS / study / "README.md")
    texts = [keys["answer"], keys["description"], *(a["title"] for a in keys["analyses"].values())]
    for text in (text for each in texts for block in blocks_of(each) for text in block.texts):
        for words in re.split(r"\{.*?\}", text):
            assert words in page.get_text(), "Run 'make reports'."
    linked = [tag.get("src") or tag["href"] for tag in page.select("img, a")]
    files = {str(path.relative_to(REPORTS / study)) for path in (REPORTS / study).glob("*/*")}
    assert set(linked) == files


@pytest.mark.usefixtures("no_plots")
def test_every_figure_in_the_demos_answer_exists(tmp_path):
    ol.run_study(REPORTS / "demo.toml", tmp_path / "demo", trials=300, threads=1)
    assert re.match(r"Play lasts about \d+ minutes", report([tmp_path / "demo"]).li.get_text())


def test_the_claims_of_the_guide_to_strategies_hold_in_its_tables():
    links = parsed(REPORTS / "betting" / "README.md").select("a")
    tables = {link.get_text(): pd.read_csv(REPORTS / "betting" / link["href"]) for link in links}
    for limit in ("fixed", "no_limit"):
        matches = tables[f"heads_up_{limit}.csv"].set_index(["strategy", "opponent"])
        assert (matches["ci_low"]["expert"] > 0).all()
        assert matches["ci_low"]["tight", "caller"] > matches["ci_high"]["expert", "caller"]
    assert (tables["exploitability_no_limit.csv"]["ci_low"] > 0).all()
