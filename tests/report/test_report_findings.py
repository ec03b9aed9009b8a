"""What a report says, for every shape of result."""

import json
import math
import re
from statistics import NormalDist

import pandas as pd
import plotted
import pytest
from oddslib.report.phrases import Gap, Measure, reach_for
from reported import SHAPES, THREE, analysis_of, findings, no_plots, report, run, stored  # noqa: F401

from oddslib.analysis.declaration import ANALYSES
from oddslib.report import contents

pytestmark = pytest.mark.usefixtures("no_plots")
FLIP = {"kind": "equity", "hands": ["AsKs", "QdQc"]}
INTERVAL = re.compile(r"\(([−+]?[\d,.]+)%? to ([−+]?[\d,.]+)%?\)")


def intervals(text):
    return [
        tuple(float(end.replace("−", "-").replace(",", "")) for end in ends)
        for ends in INTERVAL.findall(text)
    ]


def assert_well_written(told):
    assert told
    for sentence in told:
        assert sentence.endswith(".")
        assert not re.search(r"\b(nan|None|inf)\b|no data|  |\.\.|: .*: |, [A-Z][a-z]+ ", sentence)
        if (
            "undecided" in sentence
            and (found := intervals(sentence))
            and " and has " not in sentence
        ):
            assert any(low <= 0 <= high for low, high in found), sentence


def verdicts(page):
    return [
        [cell.get_text() for cell in row.select("td")]
        for table in page.select("table")
        if table.select("th")[-1].get_text() == "verdict"
        for row in table.select("tbody tr")
    ]


def without(folder, *names):
    """As if its run had been broken off before these analyses."""
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["analyses"] |= {name: {"finished": False} for name in names}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def equities(values, errors, trials=10**9, hands=("AA", "KK", "QQ")):
    frame = pd.DataFrame({"hand": hands[: len(values)], "equity": values, "stderr": errors})
    margin = 1.96 * frame["stderr"]
    ends = {"ci_low": frame["equity"] - margin, "ci_high": frame["equity"] + margin}
    return frame.assign(**ends, trials=trials, method="sample")


def test_the_shapes_cover_every_analysis_and_every_by():
    wanted = set()
    for name, analysis in ANALYSES.items():
        by = [each.option.choices for each in analysis.parameters if each.name == "by"]
        wanted |= {f"{name}/{choice}" for choice in by[0]} if by else {name}
    assert {*SHAPES, "shrinkage_chart/hand", "shrinkage_chart/kind"} == wanted


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_alone_and_side_by_side(shape, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MOST_ROWS", 6)
    layouts = {name: analysis_of(shape, name, tmp_path) for name in ("first", "sweep", "rows")}
    one = run(tmp_path / "one", **layouts)
    two = run(tmp_path / "two", 2, first=analysis_of(shape, "second", tmp_path))

    page = report([one])
    assert_well_written(findings(page))
    assert [len(each.select("table")) for each in page.select("#details article")] == [1, 1, 1]
    assert not any("The table has" in sentence for sentence in findings(page))

    page = report([two, without(one, "sweep", "rows")], "report.md")
    assert_well_written(findings(page))
    assert f"“one” has {SHAPES[shape][1]} = " in findings(page)[0] or shape == "replay"
    for *_, gap, verdict in verdicts(page):
        assert (verdict == "undecided") == any(low <= 0 <= high for low, high in intervals(gap))


@pytest.mark.parametrize("rows", [None, 500], ids=["kind", "hand"])
def test_the_shrinkage_chart(rows, tmp_path):
    frame = plotted.chart(rows)
    folders = [stored(tmp_path / name, "shrinkage_chart", frame) for name in "ab"]
    assert_well_written(told := findings(report(folders[:1])))
    assert "has the highest value" in told[0]
    assert findings(report(folders))[0] == "Every matching value is the same in “b” as in “a”."


@pytest.mark.parametrize(
    ("analysis", "expected"),
    [
        (FLIP, "Q♦Q♣ has the highest equity, at 53.8%, ahead of A♠K♠ by 7.57 points."),
        (
            {"kind": "equity", "hands": ["AA", "AA"]},
            "AA has the highest equity, at 50.0%, level with AA (2).",
        ),
        (
            {"kind": "pot_odds", "pot": 100, "bet": 50, "equity": 0.2},
            "Calling 50 into 100 loses 10.0 chips on average. It needs 25.0% equity and has 20.0%.",
        ),
        (
            {"kind": "pot_odds", "pot": 100, "bet": 50},
            "Calling 50 into 100 needs 25.0% equity.",
        ),
        (
            {"kind": "discard_values", "hand": "8h7h2c", "board": "Kh6h5c2d", "dead": "9h4h"}
            | {"versus": "random"},
            "The best discard is 7♥, worth 48.1% of the pot.",
        ),
    ],
)
def test_exact_answers_have_no_interval_and_no_doubt(analysis, expected, tmp_path):
    assert findings(report([run(tmp_path / "a", a=analysis)]))[0] == expected


@pytest.mark.parametrize("share", [0, 0.5, 0.999, 1.001, 1.5, 30])
def test_a_ranking_is_undecided_exactly_when_its_interval_includes_zero(share, tmp_path):
    margin = NormalDist().inv_cdf(0.975) * (0.003 + 0.001)
    frame = equities([0.4 + share * margin, 0.4], [0.003, 0.001])
    (told,) = findings(report([stored(tmp_path / "a", "equity", frame)]))
    low, high = intervals(told)[-1]
    assert ("undecided" in told) == (share < 1) == (low <= 0 <= high)


def test_the_gap_that_is_given_is_the_undecided_one(tmp_path):
    frame = equities([0.5, 0.45, 0.44], [0.001, 0.001, 0.1])
    (told,) = findings(report([stored(tmp_path / "a", "equity", frame)]))
    assert "which of AA and QQ" in told
    assert "the gap to QQ" in told


@pytest.mark.parametrize("share", [-1.001, -0.999, 0.3, 0.999, 1.001])
@pytest.mark.parametrize(("seed", "error"), [(2, 0.005), (1, 0.007)], ids=["apart", "one seed"])
def test_differences_between_folders_match_a_plain_sum(share, seed, error, tmp_path):
    margin = NormalDist().inv_cdf(1 - 0.025 / 2) * error
    before = stored(tmp_path / "a", "equity", equities([0.6, 0.4], 0.003))
    frame = equities([0.6 + share * margin, 0.4], 0.004)
    page = report([before, stored(tmp_path / "b", "equity", frame, seed)])
    *_, gap, verdict = verdicts(page)[0]
    ((low, high),) = intervals(gap)
    assert (low, high) == pytest.approx([100 * margin * (share + s) for s in (-1, 1)], abs=0.051)
    assert verdict == ("undecided" if abs(share) < 1 else "higher" if share > 0 else "lower")
    assert (low <= 0 <= high) == (abs(share) < 1) == ("undecided" in findings(page)[0])


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_a_trend_is_undecided_exactly_when_its_interval_includes_zero(share, tmp_path):
    frame = equities([0.4, 0.4 + share * 1.959964 * 0.004], 0.002, hands=["AA", "AA"])
    frame = pd.concat([pd.DataFrame({"opponents": [1, 2], "point": [1, 2]}), frame], axis=1)
    told = findings(report([stored(tmp_path / "a", "starting_hands", frame)]))[-1]
    ((low, high),) = intervals(told)
    assert ("undecided" in told) == (share < 1) == (low <= 0 <= high)


def test_few_samples_widen_intervals_as_students_t_does():
    assert reach_for([{"games": 2}]) == pytest.approx(12.706, abs=0.001)
    assert reach_for([{"games": 11}, {"games": 1000}]) == pytest.approx(2.228, abs=0.001)
    assert reach_for([{"trials": 3, "method": "exact"}], 5) == pytest.approx(2.576, abs=0.001)


@pytest.mark.parametrize(
    ("measure", "gap", "expected"),
    [
        ("shots", Gap(1, 0.004, 1.996), "1.000 shots (0.004 to 1.996)"),
        ("shots", Gap(-1, -1.996, -0.004), "−1.000 shots (−1.996 to −0.004)"),
        ("bb_per_100", Gap(80.4, 50.2, 110.6), "80 bb/100 (50 to 111)"),
        ("equity", Gap(0.05, 0.04, 0.06), "5.0 points (4.0 to 6.0)"),
        ("equity", Gap(1e-10, 1e-10, 1e-10), "0.00000001 points"),
        ("win", Gap(0.5, -7, 8), "50 points (−100 to 100)"),
        ("drinks", Gap(2, math.nan, math.nan), "2.00 drinks (error unknown)"),
    ],
)
def test_gaps_have_units_and_are_never_rounded_to_touch_zero(measure, gap, expected):
    assert Measure(measure).gap(gap) == expected


def test_a_near_certainty_is_not_rounded_to_one():
    assert Measure("equity").amount(0.9997) == "99.97%"


@pytest.mark.parametrize(
    "analysis",
    [
        *({"kind": "expected_shots", "by": by} for by in ("player", "host", "shots", "hand")),
        {"kind": "shrink_and_drink", "hands_per_game": 5},
        {"kind": "compare_setups", "setups": ["beers=1", "beers=2"]},
    ],
    ids=lambda analysis: analysis.get("by", analysis["kind"]),
)
def test_one_game_decides_nothing(analysis, tmp_path):
    one, two = (run(tmp_path / str(seed), seed, a=analysis | {"games": 1}) for seed in (1, 2))
    told = findings(report([one]))
    assert_well_written(told + findings(page := report([one, two])))
    assert not re.search("ahead of|raises|cuts|game spirals: drink raises", " ".join(told))
    assert {row[-1] for row in verdicts(page)} <= {"undecided", "same"}


@pytest.mark.parametrize("layout", ["sweep", "rows"])
def test_three_folders_are_each_set_against_the_first(layout, tmp_path):
    analysis = analysis_of("compare/strategy", layout, tmp_path)
    page = report([run(tmp_path / name, ord(name), a=analysis) for name in "xyz"])
    assert_well_written(findings(page))
    assert [each.get_text() for each in page.select("h4")][:2] == ["“y” less “x”", "“z” less “x”"]
    assert len(verdicts(page)) == 2 * 6


def test_only_what_folders_share_is_given_as_their_setting(tmp_path):
    folders = [run(tmp_path / b, a=FLIP | {"board": b}) for b in ("Ah7d2c", "9h8h3c")]
    assert report(folders).select_one("article .quiet").text.endswith("A♠K♠ against Q♦Q♣.")


def test_folders_that_match_in_part(tmp_path):
    def styles(names):
        return {"kind": "compare", "strategies": names, "hands": 300}

    one = run(tmp_path / "one", styles=styles(THREE), flip=FLIP)
    two = run(tmp_path / "two", 2, styles=styles(["tight", "random"]), other=FLIP)
    page = report([one, two])
    assert [row[0] for row in verdicts(page)] == ["tight's win rate"]
    assert "3 rows have nothing to be compared with." in findings(page)
    assert all(f"It is in “{name}” only." in page.get_text() for name in ("one", "two"))


def test_a_pair_is_matched_whichever_way_round_it_is_listed(tmp_path):
    def pair(name, first, second, gap):
        row = {"strategy": first, "opponent": second, "difference": gap, "stderr": 1.0}
        row |= {"ci_low": gap - 2, "ci_high": gap + 2, "decided": True, "method": "sample"}
        return stored(tmp_path / name, "compare", pd.DataFrame([row]))

    (row,) = verdicts(report([pair("a", "x", "y", 30.0), pair("b", "y", "x", 20.0)]))
    assert row[0] == "x's margin over y"
    assert row[3].startswith("−50.0 bb/100")


def test_folders_of_shrink_and_drink_are_compared_on_the_spiral(tmp_path):
    folders = [
        run(tmp_path / name, a=analysis_of("shrink_and_drink/hand", name, tmp_path))
        for name in ("first", "second")
    ]
    assert findings(report(folders))[1].startswith("The spiral is higher in “second”")


def spots(folder, *rows):
    table = folder.with_suffix(".csv")
    table.write_text("\n".join(["player1,player2,board", *rows]))
    return run(folder, a={"table": str(table)})


def test_many_rows_are_summed_up_and_failures_are_counted(tmp_path):
    rows = [f"AsKs,QdQc,{rank}h7c2d" for rank in "AKJT98"]
    page = report([spots(tmp_path / "a", *rows, "AsAs,QdQc,")])
    assert findings(page)[0].startswith("The first player's equity runs from ")
    assert findings(page)[1:] == [
        "All 6 answers are exact.",
        "1 row could not be run, and is left out.",
    ]
    assert "line 8" in page.select_one("#assumptions").get_text()


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_a_table_whose_rows_all_failed(name, tmp_path):
    bad = spots(tmp_path / "bad", "AsAs,QdQc,", "Zz,QdQc,")
    good = spots(tmp_path / "good", "AsKs,QdQc,Ah7c2d")
    assert findings(report([bad], name)) == ["There are no results, since 2 rows could not be run."]
    for folders in ([bad, good], [good, bad], [bad, bad]):
        assert_well_written(told := findings(report(folders, name)))
        assert any("2 rows could not be run" in sentence for sentence in told)


def test_an_unfinished_run_is_reported_as_far_as_it_got(tmp_path):
    page = report([without(run(tmp_path / "a", done=FLIP, later=FLIP), "later")])
    assert page.select_one(".warning").get_text() == "The run in “a” did not finish later."
    assert len(findings(page)) == 1
