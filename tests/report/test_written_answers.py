"""An author's own answer, with its figures filled in from the results."""

import re

import pytest
from reported import no_plots, report  # noqa: F401

import oddslib as ol
from oddslib.describing.result import Result
from oddslib.report.fields import filled

pytestmark = pytest.mark.usefixtures("no_plots")
FLIP = {"kind": "equity", "hands": ["AsKs", "QdQc"]}
ANALYSES = {
    "flip": FLIP,
    "flop": FLIP | {"sweep": {"board": {"dry": "Qs7s2d", "low, wet": "4s5s6d"}}},
    "call": {"kind": "pot_odds", "pot": 100, "equity": 0.3, "sweep": {"bet": [50, 100]}},
    "many": {"kind": "equity", "hands": ["AA,KK", "random"], "method": "sample", "trials": 9000},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    tables = ol.run_study({"seed": 1, "analyses": ANALYSES}, tmp_path_factory.mktemp("results"))
    return {name: Result.read(table) for name, table in tables.items()} | {"later": None}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{flip.equity[QdQc]}", "53.8%"),
        ("{flip.equity[hand=AsKs]:.0%}", "46%"),
        ("{flip.hand[lowest equity]}", "A♠K♠"),
        ("{flip.method}", "exact"),
        ("{flop.equity[dry, AsKs]}", "25.6%"),
        ("{flop.hand[highest equity, dry]}", "Q♦Q♣"),
        ("{flop.equity[point=1, QdQc]:.3f}", "0.744"),
        ("{call.call_value[100]}", "−10 chips"),
        ("{call.call_value[bet=50]:+.1f}", "+10.0"),
        ("{many.equity[AA,KK]}", "about 84%"),
        ("{{flip.equity}} }", "{flip.equity} }"),
        ("{later.equity}", "(not finished)"),
    ],
)
def test_a_field_gives_its_figure(text, expected, results):
    assert filled(text, results) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{flipp.equity}", "no analysis 'flipp'. Did you mean 'flip'?"),
        ("{flip.equty}", "no column 'equty'. Did you mean 'equity'?"),
        ("{flip.equity}", "fits 2 rows. Name one of them. In hand are 'AsKs' and 'QdQc'."),
        ("{flip.equity[JJ]}", "no row fits 'JJ'"),
        ("{flip.hand[highest hand]}", "holds text"),
        ("{flip}", "is written as {analysis.column}"),
        ("{flip.equity", "is written as"),
        ("{flip.equity[AsKs]:>999999999}", "is written as"),
        ("{flip.__class__}", "no column '__class__'"),
        ("{flip.equity[__import__('os').getcwd()]}", "no row fits"),
    ],
)
def test_a_figure_that_does_not_exist_is_an_error(text, message, results):
    with pytest.raises(ol.InputError, match=re.escape(message)):
        filled(text, results)


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_the_answer_opens_the_page_and_stays_text(name, tmp_path):
    who = "<b>{flip.win}</b> *a*"
    night = {"kind": "expected_shots", "name": [who, "Bo"], "players": 2, "games": 5}
    study = {
        "answer": "- Queens have {flip.equity[QdQc]:.0%}. <i>\n- Ask {night.player[player=Bo]}.",
        "sheet": "{night.player[lowest win]} and {night.player[highest win]}",
        "seed": 1,
        "analyses": {"flip": FLIP | {"description": "Or {flip.equity[AsKs]}."}, "night": night},
    }
    ol.run_study(study, tmp_path / "a")
    page = report([tmp_path / "a"], name)
    assert [each.get_text() for each in page.ul("li")] == ["Queens have 54%. <i>", "Ask Bo."]
    assert "Or 46.2%." in page.get_text()
    assert who in page.select("h2")[-1].find_next("p").get_text()
    assert not page.select("b, i, em")


def test_without_an_answer_braces_are_text(tmp_path):
    ol.run_study({"description": "{a.b} {{c}}", "analyses": {"a": FLIP}}, tmp_path / "a")
    assert report([tmp_path / "a"]).header.p.get_text() == "{a.b} {{c}}"
