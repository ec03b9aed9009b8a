"""What a report says, for every shape of result."""

import json
import math
import re
from statistics import NormalDist

import pandas as pd
import plotted
import pytest
from reported import SHAPES, THREE, analysis_of, findings, no_plots, parsed, report, run, stored  # noqa: F401

import oddslib as ol
from oddslib.analysis.results import EQUITY, WIN_RATE, Quantity
from oddslib.describing.numbers import Interval, about, as_difference, in_full
from oddslib.describing.result import Result
from oddslib.report import contents

pytestmark = pytest.mark.usefixtures("no_plots")
FLIP = {"kind": "equity", "hands": ["AsKs", "QdQc"]}
INTERVAL = re.compile(r"(?:anywhere from |^)([−+]?[\d,.]*\d) to ([−+]?[\d,.]*\d)")
SHOTS = Quantity("Shots", unit="shots")


def intervals(text):
    return [
        tuple(float(end.replace("−", "-").replace(",", "")) for end in ends)
        for ends in INTERVAL.findall(text)
    ]


def assert_well_written(told):
    assert told
    for sentence in told:
        assert sentence.endswith(".")
        assert not re.search(r"\b(nan|None|inf)\b|no data|  |\.\.|\. [a-z]|^[a-z]", sentence)
        assert all(low <= 0 <= high for low, high in intervals(sentence)), sentence


def verdicts(page):
    return [
        [cell.get_text() for cell in row.select("th, td")]
        for table in page.select("table")
        if "Verdict" in table.thead.get_text()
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
    assert f"“one” has {SHAPES[shape][1]} = " in findings(page)[0]
    for _, _, verdict, *_, gap in verdicts(page):
        assert (verdict == "could be chance") == any(
            low <= 0 <= high for low, high in intervals(gap)
        )


@pytest.mark.parametrize("rows", [None, 500], ids=["kind", "hand"])
def test_the_shrinkage_chart(rows, tmp_path):
    frame = plotted.chart(rows)
    folders = [stored(tmp_path / name, "shrinkage_chart", frame) for name in "ab"]
    assert_well_written(told := findings(report(folders[:1])))
    assert "is at about 70% of the pot" in told[0]
    assert findings(report(folders))[0] == "It is the same in “b” as in “a”."


@pytest.mark.parametrize(
    ("analysis", "expected"),
    [
        (FLIP, "Q♦Q♣ has the highest equity, 53.8%, ahead of A♠K♠ by 7.57 points."),
        (
            {"kind": "equity", "hands": ["AA", "AA"]},
            "Each hand's equity is 50.0%.",
        ),
        (
            {"kind": "pot_odds", "pot": 100, "bet": 50, "equity": 0.2},
            "Calling 50 into 100 loses 10 chips on average. It needs 25.0% equity and has 20.0%.",
        ),
        (
            {"kind": "pot_odds", "pot": 100, "bet": 50},
            "Calling 50 into 100 needs 25.0% equity.",
        ),
        (
            {"kind": "discard_values", "hand": "8h7h2c", "board": "Kh6h5c2d", "dead": "9h4h"}
            | {"versus": "random", "opponents": 1},
            "The best discard against 1 opponent is 7♥, worth 48.1% of the pot.",
        ),
    ],
)
def test_exact_answers_have_no_interval_and_no_doubt(analysis, expected, tmp_path):
    assert findings(report([run(tmp_path / "a", a=analysis)]))[0] == expected


@pytest.mark.parametrize("share", [0, 0.5, 0.999, 1.001, 1.5, 30])
def test_a_ranking_is_undecided_exactly_when_its_interval_includes_zero(share, tmp_path):
    margin = NormalDist().inv_cdf(0.975) * (0.015 + 0.001)
    frame = equities([0.04 + share * margin, 0.04], [0.015, 0.001])
    assert_well_written(told := findings(report([stored(tmp_path / "a", "equity", frame)])))
    assert ("too small to say" in told[0]) == (share < 1) == bool(intervals(told[0]))


def test_the_gap_that_is_given_is_the_undecided_one(tmp_path):
    frame = equities([0.5, 0.45, 0.44], [0.001, 0.001, 0.1])
    (told,) = findings(report([stored(tmp_path / "a", "equity", frame)]))
    assert "which of AA and QQ" in told
    assert "the lead over QQ" in told


@pytest.mark.parametrize("share", [-1.001, -0.999, 0.3, 0.999, 1.001])
@pytest.mark.parametrize(("seed", "error"), [(2, 0.005), (1, 0.007)], ids=["apart", "one seed"])
def test_differences_between_folders_match_a_plain_sum(share, seed, error, tmp_path):
    margin = NormalDist().inv_cdf(1 - 0.025 / 2) * error
    before = stored(tmp_path / "a", "equity", equities([0.6, 0.4], 0.003))
    frame = equities([0.6 + share * margin, 0.4], 0.004)
    page = report([before, stored(tmp_path / "b", "equity", frame, seed)])
    _, _, verdict, *_, gap = verdicts(page)[0]
    ((low, high),) = intervals(gap)
    assert (low, high) == pytest.approx([100 * margin * (share + s) for s in (-1, 1)], abs=0.051)
    assert verdict == ("could be chance" if abs(share) < 1 else "higher" if share > 0 else "lower")
    assert (low <= 0 <= high) == (abs(share) < 1) == ("could be chance" in findings(page)[0])


def test_few_samples_widen_intervals_as_students_t_does():
    def reach(comparisons=1, **columns):
        return Result.read(pd.DataFrame(columns)).reach(comparisons)

    assert reach(games=[2]) == pytest.approx(12.706, abs=0.001)
    assert reach(games=[11, 1000]) == pytest.approx(2.228, abs=0.001)
    assert reach(5, trials=[3], method="exact") == pytest.approx(2.576, abs=0.001)


@pytest.mark.parametrize(
    ("quantity", "gap", "expected"),
    [
        (SHOTS, Interval(1, 0.004, 1.996), ("1.000 shots", "0.004 to 1.996")),
        (SHOTS, Interval(-1, -1.996, -0.004), ("−1.000 shots", "−1.996 to −0.004")),
        (WIN_RATE, Interval(80.4, 50.2, 110.6), ("80 bb/100", "50 to 111")),
        (EQUITY, Interval(0.05, 0.04, 0.06), ("5.0 points", "4.0 to 6.0")),
        (EQUITY, Interval(0.5, -7, 8), ("50 points", "−100 to 100")),
        (SHOTS, Interval(2, math.nan, math.nan), ("2.00 shots", "error unknown")),
    ],
)
def test_gaps_have_units_and_are_never_rounded_to_touch_zero(quantity, gap, expected):
    assert in_full(as_difference(quantity), gap) == expected


@pytest.mark.parametrize(
    ("quantity", "value", "margin", "expected"),
    [
        (SHOTS, 68.72, 0.16, "about 69 shots"),
        (SHOTS, 1234.5, 3, "about 1,200 shots"),
        (SHOTS, 1, 0, "1 shot"),
        (SHOTS, 2.04, math.nan, "about 2.0 shots (error unknown)"),
        (WIN_RATE, 911.8, 305, "about +900 bb/100 (give or take 300)"),
        (EQUITY, 0.3333, 0.12, "about 33% (give or take 12)"),
        (EQUITY, 0.9997, 0, "99.97%"),
        (EQUITY, 0.9959, 0.0009, "about 99.6%"),
        (as_difference(EQUITY), 1e-10, 0, "0.0000000100 points"),
    ],
)
def test_sentences_round_to_what_a_number_can_bear(quantity, value, margin, expected):
    assert about(quantity, Interval.around(value, margin)) == expected


def test_identical_players_are_equal_and_the_first_screen_says_what_a_shot_is(tmp_path):
    night = ol.expected_shots(4, games=300, seed=1)
    page = parsed(ol.write_report(night, tmp_path / "night.html"))
    first, *_ = findings(page)
    assert first.startswith(f"Each player drinks about {night['shots'].mean():.0f} shots.")
    assert "A shot is 1 oz of 5% beer" in page.select_one("#answer").get_text()


def test_only_the_points_of_a_sweep_whose_seats_are_alike_are_called_equal(tmp_path):
    sweep = {"beers": {"even": 2, "uneven": [1, 1, 6]}}
    night = {"kind": "expected_shots", "players": 3, "games": 100, "sweep": sweep}
    even, uneven = findings(report([run(tmp_path / "a", a=night)]))[1:3]
    assert even.startswith("With “even” beers: Each player drinks")
    assert uneven.startswith("With “uneven” beers: Player 3 drinks the most")


@pytest.mark.parametrize(
    ("strategies", "expected"),
    [
        (["tight", "caller", "tight"], "Against 2 copies of “tight”, “caller” loses about"),
        (["caller", "caller", "tight"], "Against 2 copies of “caller”, “tight” wins about"),
        (["tight", "tight", "tight,name=twin"], "Against 2 copies of “tight”, “twin” has a win"),
        (["tight"] * 3, "Each strategy wins about 0"),
    ],
)
def test_copies_of_a_strategy_are_not_ranked_against_each_other(strategies, expected, tmp_path):
    result = ol.compare(strategies, {"limit": "fixed"}, hands=3000, seed=1)
    page = parsed(ol.write_report(result, tmp_path / "a.html"))
    (told,) = findings(page)
    assert told.startswith(expected)


class Folder(ol.Strategy):
    def __init__(self, folds):
        self.folds = folds

    def act(self, view):
        return "fold" if self.folds and view.to_call else "call"


def test_strategies_that_only_share_a_name_are_not_called_copies(tmp_path):
    entries = [Folder(True), Folder(False), Folder(False)]
    for table in (entries, [*entries[:2], "tight"]):
        result = ol.compare(table, {"limit": "fixed"}, hands=300, seed=1)
        told = findings(parsed(ol.write_report(result, tmp_path / "a.html")))[0]
        assert not told.startswith(("Against", "Each strategy"))


def test_a_term_is_explained_once_where_it_first_appears(tmp_path):
    match = {"kind": "round_robin", "strategies": ["tight", "caller"], "hands": 600}
    page = report([run(tmp_path / "a", a=match, b=match | {"strategies": ["loose", "caller"]})])
    assert "“caller” always checks or calls." in page.select_one("#answer").get_text()
    assert page.get_text().count("always checks or calls") == 1
    assert "maniac" not in page.get_text()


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
    assert not re.search("ahead of|raises|cuts", " ".join(told))
    assert {row[2] for row in verdicts(page)} <= {"could be chance"}


@pytest.mark.parametrize("layout", ["sweep", "rows"])
def test_three_folders_are_each_set_against_the_first(layout, tmp_path):
    analysis = analysis_of("compare/strategy", layout, tmp_path)
    page = report([run(tmp_path / name, ord(name), a=analysis) for name in "xyz"])
    assert_well_written(findings(page))
    assert [each.get_text() for each in page.select("h3")][:2] == ["“y” less “x”", "“z” less “x”"]
    assert sum(row[0].startswith("Big blinds") for row in verdicts(page)) > 2


def test_only_what_folders_share_is_given_as_their_setting(tmp_path):
    folders = [run(tmp_path / b, a=FLIP | {"board": b}) for b in ("Ah7d2c", "9h8h3c")]
    assert report(folders).select_one("article .quiet").text.endswith("A♠K♠ against Q♦Q♣.")


def test_folders_that_match_in_part(tmp_path):
    def styles(names):
        return {"kind": "compare", "strategies": names, "hands": 300}

    one = run(tmp_path / "one", styles=styles(THREE), flip=FLIP)
    two = run(tmp_path / "two", 2, styles=styles(["tight", "random"]), other=FLIP)
    page = report([one, two])
    assert {row[0].rpartition(" ")[2] for row in verdicts(page)} == {"(tight)"}
    assert "There is nothing to compare with 3 rows." in findings(page)
    assert all(f"It is in “{name}” only." in page.get_text() for name in ("one", "two"))


def test_a_pair_is_matched_whichever_way_round_it_is_listed(tmp_path):
    def pair(name, first, second, gap):
        row = {"strategy": first, "opponent": second, "difference": gap, "stderr": 1.0}
        row |= {"ci_low": gap - 2, "ci_high": gap + 2, "decided": True, "method": "sample"}
        return stored(tmp_path / name, "compare", pd.DataFrame([row]))

    (row,) = verdicts(report([pair("a", "x", "y", 30.0), pair("b", "y", "x", 20.0)]))
    assert row[0] == "Lead in big blinds per 100 hands (x vs y)"
    assert row[1].startswith("−50.0 bb/100")


def test_folders_of_shrink_and_drink_are_compared_on_the_spiral(tmp_path):
    folders = [
        run(tmp_path / name, a=analysis_of("shrink_and_drink/hand", name, tmp_path))
        for name in ("first", "second")
    ]
    assert re.search(r"Spiral \(hand: \d\): up from", " ".join(findings(report(folders))))


def spots(folder, *rows):
    table = folder.with_suffix(".csv")
    table.write_text("\n".join(["player1,player2,board", *rows]))
    return run(folder, a={"table": str(table)})


def test_many_rows_are_summed_up_and_failures_are_counted(tmp_path):
    rows = [f"AsKs,QdQc,{rank}h7c2d" for rank in "AKJT98"]
    page = report([spots(tmp_path / "a", *rows, "AsAs,QdQc,")])
    assert findings(page)[0].startswith("The first player's equity runs from ")
    assert page.select_one(".warning").get_text() == "In “a”, 1 row of “a” could not be run."
    assert "line 8" in page.select_one("#assumptions").get_text()


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_a_table_whose_rows_all_failed(name, tmp_path):
    bad = spots(tmp_path / "bad", "AsAs,QdQc,", "Zz,QdQc,")
    good = spots(tmp_path / "good", "AsKs,QdQc,Ah7c2d")
    assert findings(report([bad], name)) == ["There are no results."]
    for folders in ([bad, good], [good, bad], [bad, bad]):
        assert_well_written(findings(page := report(folders, name)))
        assert "2 rows of “a” could not be run." in page.get_text()


def test_an_unfinished_run_is_reported_as_far_as_it_got(tmp_path):
    page = report([without(run(tmp_path / "a", done=FLIP, later=FLIP), "later")])
    assert page.select_one(".warning").get_text() == "The run in “a” did not finish later."
    assert len(findings(page)) == 1


RIVER = {
    "kind": "solve_spot",
    "ranges": ["KK,65s", "AQs"],
    "board": "KsQd7h4c2s",
    "pot": 100,
    "stack": 100,
}
NIGHT = {
    "kind": "expected_shots",
    "players": 3,
    "strategy": "loose",
    "tolerance": "none",
    "games": 300,
}


def test_without_an_answer_the_top_has_a_line_for_each_analysis(tmp_path):
    call = {"kind": "pot_odds", "pot": 100, "equity": 0.3, "sweep": {"bet": [25, 50, 100]}}
    page = report([run(tmp_path / "a", flip=FLIP, call=call, river=RIVER)])
    lines = [each.get_text() for each in page.select("#answer li")]
    assert [line.split()[0] for line in lines] == ["flip", "call", "river"]
    assert "runs from −10 chips with bet set to 100 to +20 chips with bet set to 25" in lines[1]


@pytest.mark.parametrize(
    ("analysis", "line"),
    [
        (
            FLIP | {"sweep": {"board": ["Qs7s2d", "Ah7d2c"]}},
            "For A♠K♠, the equity runs from 25.6% on Q♠7♠2♦ to 91.2% on A♥7♦2♣.",
        ),
        (
            {"kind": "icm", "stacks": [2, 3, 5], "sweep": {"prizes": {"a": [100], "b": [50, 50]}}},
            "For “seat: 2”, the expected prize runs from 42.0 with “b” prizes to 50 with “a” "
            "prizes.",
        ),
        (
            {"kind": "push_fold", "sweep": {"stacks": [[each] * 2 for each in (5, 6, 7, 8, 20)]}},
            "With stacks set to 5 5: When nobody is all-in yet, the chart pushes 71% of hands from "
            "SB. With stacks set to 20 20: When nobody is all-in yet, the chart pushes 40% of "
            "hands from SB.",
        ),
        (
            RIVER | {"sweep": {"rake": [0, 0.05]}},
            "With rake set to 0: The first player, to act at the start, ",
        ),
        (
            {"kind": "icm", "stacks": [5, 5], "sweep": {"prizes": {"a": [100], "b": [50, 50]}}},
            "With “a” prizes: ",
        ),
    ],
)
def test_a_sweep_is_summed_up_by_one_row_or_by_its_ends(analysis, line, tmp_path):
    assert findings(report([run(tmp_path / "a", a=analysis)]))[0].startswith(line)


CHART = {"kind": "strategy_chart", "players": 6}


def test_a_sweep_of_charts_shows_their_totals(tmp_path):
    page = report([run(tmp_path / "a", a=CHART | {"sweep": {"seat": ["UTG", "BTN"]}})])
    rows = [[cell.get_text() for cell in row.select("th, td")] for row in page.select("tbody tr")]
    totals = ol.strategy_chart(players=6, seat="UTG", by="action")
    assert rows[0] == ["UTG, fold", f"{totals['probability'][0]:.1%}"]
    assert len(rows) <= 6


def test_charts_are_compared_by_their_totals_unless_they_are_sampled(tmp_path):
    early, late = (run(tmp_path / seat, a=CHART | {"seat": seat}) for seat in ("UTG", "BTN"))
    assert "How often (fold): down from 8" in " ".join(findings(report([early, late])))
    three = {"kind": "push_fold", "stacks": [9, 9, 9], "deals": 20_000}
    one, two = (run(tmp_path / str(seed), a=three | {"seed": seed}) for seed in (1, 2))
    assert "Share of hands" not in " ".join(findings(report([one, two])))


def test_a_sorted_sweep_has_no_first_player(tmp_path):
    folder = run(tmp_path / "a", a=FLIP | {"sweep": {"board": ["Qs7s2d", "Ah7d2c"]}})
    table = ol.load_results(folder)["a"].sort_values("hand", ascending=False)
    page = ol.write_report(table, tmp_path / "page.md").read_text("utf-8")
    assert "For Q♦Q♣, the equity runs from 8.79% on A♥7♦2♣ to 74.4% on Q♠7♠2♦." in page


def test_folders_lead_with_the_largest_change_in_any_estimate(tmp_path):
    call = {"kind": "pot_odds", "pot": 100, "bet": 50}
    one = run(
        tmp_path / "one", river=RIVER, call=call | {"equity": 0.5}, night=NIGHT | {"beers": 2}
    )
    two = run(
        tmp_path / "two",
        river=RIVER,
        call=call | {"equity": 0.51},
        night=NIGHT | {"beers": [0.5, 2, 2]},
    )
    page = report([one, two])
    night, call, river = (each.get_text() for each in page.select("#answer li"))
    assert re.match(r"night .* Chance to win \(player 1\): down from about 3\d%", night)
    assert "Chips gained by calling: up from +50 chips to +52 chips." in call
    assert river == "river It is the same in “two” as in “one”."
    assert page.select("#analysis-3 thead th")[1].get_text() == "Difference"


def test_solutions_are_compared_though_they_have_no_error(tmp_path):
    one, two = (run(tmp_path / str(pot), a=RIVER | {"pot": pot}) for pot in (100, 200))
    assert "First player's value: up from" in " ".join(findings(report([one, two])))


@pytest.mark.parametrize(
    "shape", ["compare_setups", "expected_shots/host", "shrink_and_drink/player"]
)
def test_tables_have_words_and_percentages(shape, tmp_path):
    table = report([run(tmp_path / "a", a=analysis_of(shape, "first", tmp_path))]).table
    assert not re.search("_|stderr", table.get_text())
    chances = [row.get_text() for row in table.select("tbody tr") if "Chance" in row.get_text()]
    assert all("%" in row for row in chances or [table.get_text()])


@pytest.mark.parametrize("count", [2, 3, 4])
def test_the_median_of_a_table_is_its_median(count, tmp_path):
    rows = pd.DataFrame({"player1": ["AsAd", "7c2d", "AhKh", "9s8s"][:count], "player2": "QdQc"})
    folder = run(tmp_path / "out", spots={"table": rows})
    median = ol.load_results(folder)["spots"].drop_duplicates("point")["equity"].median()
    assert f"with a median of {median:.1%}." in findings(report([folder]))[0]


@pytest.mark.parametrize(
    ("kind", "fixed", "cells"),
    [
        ("bankroll", {"win_rate": 5, "std_dev": 90, "trials": 200, "hands": 500}, {"hands": 100}),
        ("pot_odds", {"pot": 100, "bet": 50}, {"equity": 0.3}),
        ("bet_value", {"pot": 100, "bet": 50}, {"equity": 0.3, "fold_equity": 0.5}),
    ],
)
def test_a_row_with_blank_cells_is_told_without_them(kind, fixed, cells, tmp_path):
    rows = pd.DataFrame([cells, {}]).assign(number=[1, 2])
    told = findings(report([run(tmp_path / "out", a={"kind": kind, "table": rows, **fixed})]))
    assert_well_written(told)
    assert "For row 2" in " ".join(told)
    assert "unknown" not in " ".join(told)


def test_a_sweep_of_mistakes_has_a_report(tmp_path):
    ol.simulate(["maniac", "caller"], hands=6, out=(path := tmp_path / "some.phhs"), seed=1)
    keys = {"kind": "mistakes", "path": str(path), "decisions": 1}
    folder = run(tmp_path / "a", a=keys | {"sweep": {"player": ["maniac", "caller"]}})
    assert_well_written(findings(report([folder])))


def test_the_top_says_when_only_some_rows_of_two_tables_match(tmp_path):
    one = spots(tmp_path / "one", "AsKs,QdQc,Ah7c2d", "AsKs,JdJc,Ah7c2d")
    two = spots(tmp_path / "two", "AsKs,QdQc,Ah7c2d", "AsKs,7d7h,Ah7c2d")
    page = report([one, two])
    assert "There is nothing to compare with 4 rows." in page.select_one("#answer").get_text()
    assert "each row of one.csv and two.csv." in page.get_text()


def test_a_sweep_of_lines_is_not_said_to_be_at_the_start(tmp_path):
    keys = RIVER | {"stack": 200, "sweep": {"line": ["check", "bet 75"]}}
    told = findings(report([run(tmp_path / "a", a=keys)]))[0]
    assert told.startswith("With “check” line: The second player, to act at this point, ")
