import functools
import io
import itertools
import re
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pandas as pd
import plotted
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from plotted import (
    NAMES,
    chart,
    drawn,
    headline,
    kinds_for,
    legend,
    prose,
    row_names,
    shots,
    texts,
    whiskers,
)

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.describing.numbers import about
from oddslib.describing.result import Result
from oddslib.montecarlo.intervals import t_quantile
from oddslib.plots.drawing import figure_for, plot
from oddslib.plots.files import rendered as saved
from oddslib.plots.files import save_figure

SHAPES = plotted.SHAPES | {
    "winning_hands": (lambda: ol.winning_hands(trials=200, seed=1), "classes", "probability")
}


@functools.cache
def result(shape):
    return plotted.result(shape) if shape in plotted.SHAPES else SHAPES[shape][0]()


def through_csv(frame):
    return pd.read_csv(io.StringIO(frame.to_csv()))


@pytest.mark.parametrize("analysis", ANALYSES.values(), ids=list(ANALYSES))
def test_every_declaration_is_whole(analysis):
    views = [each.option.choices for each in analysis.parameters if each.name == "by"]
    assert len(analysis.results) >= max(map(len, views), default=1)
    for shape in analysis.results:
        assert shape.display
        assert shape.estimates
        assert {*shape.featured} <= {*shape.estimates, *shape.measures}
        assert shape.along in ("", *shape.rows)
        assert not shape.opposed or len(shape.rows) == 2


def test_the_released_kinds_are_all_offered():
    released = """grid next_card distribution equity classes pot_odds discards matrix places games
        causes shots at_least course host setups streets winnings intervals outcomes"""
    assert {kind for shape in SHAPES for kind in kinds_for(result(shape))} >= {*released.split()}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_known_from_its_columns(shape):
    frame, (_, kind, estimate) = result(shape), SHAPES[shape]
    assert kinds_for(frame)[0] == kinds_for(through_csv(frame))[0] == kind
    assert headline(frame) == estimate
    if estimate:
        assert frame[estimate].between(frame["ci_low"] - 1e-9, frame["ci_high"] + 1e-9).all()
    if len(frame) > 1 and shape != "shrinkage_chart":
        assert not frame.duplicated(Result.read(frame).row_labels).any()


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_draws_after_sorting_filtering_and_csv(shape):
    frame = result(shape)
    before = frame.copy()
    ax = drawn(frame)
    assert ax.get_title("left")
    if SHAPES[shape][2]:
        assert ("95%" if frame["stderr"].any() else "Exact") in prose(ax)
    assert drawn(through_csv(frame.sample(frac=0.7, random_state=1))).has_data()
    assert drawn(frame.tail(1)).has_data()
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("shape", "kind"),
    [
        ("equity_by_combo", "distribution"),
        ("discard_values", "outcomes"),
        ("compare/pair", "matrix"),
        ("expected_shots/shots", "at_least"),
        ("replay", "winnings"),
        ("tournament", "intervals"),
    ],
)
def test_other_kinds_draw(shape, kind):
    assert drawn(result(shape), kind).has_data()


@pytest.mark.parametrize("shape", ["equity", "compare", "compare/pair", "expected_shots"])
def test_whiskers_are_the_results_intervals(shape):
    frame = result(shape).iloc[::-1]
    np.testing.assert_allclose(whiskers(drawn(frame)), frame[["ci_low", "ci_high"]])


def test_another_estimate_uses_its_own_error():
    frame = result("expected_shots")
    ends = whiskers(drawn(frame, y="standard_drinks"))
    np.testing.assert_allclose(ends.mean(axis=1), frame["standard_drinks"])
    np.testing.assert_allclose(
        np.ptp(ends, axis=1),
        2 * t_quantile(0.975, frame["games"][0] - 1) * frame["standard_drinks_stderr"],
    )


def test_exact_shares_are_percentages_with_no_whiskers():
    ax = drawn(ol.equity(["AsKs", "QdQc"], board="Qs7s2d"))
    assert row_names(ax) == ["A♠K♠", "Q♦Q♣"]
    assert {"25.6%", "74.4%", "board Q♠7♠2♦"} <= set(texts(ax))
    assert len(whiskers(ax)) == 0


def test_causes_stack_to_the_total():
    frame = result("expected_shots")
    ends = [bar.get_x() + bar.get_width() for bar in drawn(frame).containers[-1]]
    np.testing.assert_allclose(ends, frame["shots"])


def test_the_grid_weights_combos_into_their_cells():
    spot = {"hands": ["AKs,AKo,77", "KK+"], "board": "Ah7h2c"}
    by_hand = ol.equity_by_combo(**spot, by="hand").set_index("hand")["equity"]
    cells = drawn(ol.equity_by_combo(**spot)).collections[0].get_array().reshape(13, 13)
    assert cells.count() == 3
    np.testing.assert_allclose(
        [cells[0, 1], cells[1, 0], cells[7, 7]], by_hand[["AKs", "AKo", "77"]]
    )


def test_the_grid_shows_a_suit_only_where_it_matters():
    frame = ol.equity_by_combo(["AQs,99,JhTh", "KK,AK"], board="Kh8h7d")
    shown, hearts = texts(drawn(frame)), frame.set_index("combo").loc["AhQh", "equity"]
    assert [text for text in shown if re.match(r"[♠♥♦♣]\d", text)] == [f"♥{100 * hearts:.0f}"]
    assert "JT♥" in shown
    rainbow = ol.equity_by_combo(["AQs,99", "KK,AK"], board="Kh8s7d2c")
    assert "strip" not in prose(drawn(rainbow))


def test_the_matrix_is_in_order_of_who_beats_whom():
    # The maniac wins the most in all, but only from the weakest.
    rows = [("tight", "maniac", 20), ("tight", "caller", 50), ("maniac", "caller", 900)]
    frame = pd.DataFrame(rows, columns=["strategy", "opponent", "bb_per_100"]).assign(stderr=1)
    assert row_names(drawn(frame.iloc[::-1], "matrix")) == ["tight", "maniac", "caller"]


def test_the_hosts_bars_share_one_unit_and_their_overlap_is_explained():
    frame = result("expected_shots/host")
    ax, cans = drawn(frame), frame[frame["measure"].str.startswith("cans")]
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], cans["mean"])
    assert "counts as both opened and left over" in prose(ax)
    assert "minutes" in prose(ax)


@pytest.mark.parametrize("shape", ["starting_hands", "compare/pair", "expected_shots/host"])
def test_a_narrow_plot_has_all_its_text_in_view_and_legible(shape):
    figure = figure_for(result(shape), narrow=True)
    figure.draw_without_rendering()
    axis = figure.axes[0].xaxis
    for text in {*figure.findobj(Text)} - {*axis.findobj(Text)}:
        if text.get_text() and text.get_visible():
            box = text.get_window_extent()
            assert -1 <= box.x0 < box.x1 <= figure.bbox.x1 + 1, text
            # In pixels, where the figure fills a 390-pixel screen less its margins.
            assert text.get_fontsize() / 72 * 366 / figure.get_figwidth() >= 10, text


def test_a_failed_save_keeps_the_old_picture(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("a part")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "plot.png").write_text("old")
    monkeypatch.setattr(type(path), "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space left"):
        save_figure(Figure(), path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("plot.png", "old")]


def test_many_spots_are_listed_by_their_index_or_counted():
    spots = pd.DataFrame(
        {"player1": ["AsKs", "2c2d"], "player2": "QdQc", "board": "Qs7s2h"}, [7, 9]
    )
    frame = ol.equity_many(spots)
    assert row_names(drawn(frame)) == ["7", "9"]
    assert sum(bar.get_height() for bar in drawn(pd.concat([frame] * 40)).patches) == 80


def test_cell_text_shrinks_to_fit_a_small_axes():
    ax = plot(result("equity_by_next_card"), ax=Figure(figsize=(3, 1.5)).subplots())
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text() == "100.0"]
    assert 0 < max(box.width for box in boxes) < ax.bbox.width / 13


def test_pairs_that_csv_made_numbers_are_still_hands():
    frame = through_csv(ol.equity_by_combo(["77-99", "KK"], board="Ah7d2c", by="hand"))
    assert kinds_for(frame)[0] == "grid"
    assert row_names(drawn(frame, "intervals"))[0] == "77"


def test_outs_are_starred():
    frame = result("equity_by_next_card")
    ax = drawn(frame)
    places = ax.lines[0].get_xydata().round().astype(int)
    starred = {"AKQJT98765432"[column] + "shdc"[row] for column, row in places}
    assert starred == set(frame.query("out")["card"])


def test_the_matrix_marks_undecided_cells_and_mirrors_pairs():
    frame = result("round_robin")
    assert len(drawn(frame).patches) == (~frame["decided"]).sum() > 0
    cells = drawn(result("compare/pair"), "matrix").collections[0].get_array().reshape(4, 4)
    assert cells.count() == 12
    np.testing.assert_array_equal(cells, -cells.T)


def test_undecided_differences_say_so():
    frame = result("compare/pair")
    assert prose(drawn(frame)).count("unclear") - 1 == (~frame["decided"]).sum() > 0


def test_set_ups_show_one_measure():
    frame = result("compare_setups")
    assert "Left out: standard_drinks" in prose(drawn(frame))
    assert drawn(frame.query("measure == 'win'")).get_xlabel() == "Chance to win (difference)"


def test_set_ups_name_the_rows_when_all_are_about_one_player():
    frame = ol.compare_setups(["beers=1", "beers=2", "beers=3"], games=20, seed=1)
    ax = drawn(frame.query("measure == 'hours'"))
    assert row_names(ax) == ["beers=2", "beers=3"]
    assert "less the baseline, beers=1." in prose(ax)
    assert "set-ups: player 2" in prose(drawn(frame.query("player == 'player 2'")))


def test_winning_hands_have_their_own_title():
    assert drawn(result("winning_hands")).get_title("left") == "Which hand wins the pot"
    assert drawn(result("hand_classes")).get_title("left") == "How the hands hit the board"


@pytest.mark.parametrize("shape", ["discard_values", "equity_by_next_card"])
@pytest.mark.parametrize("renamed", [False, True])
def test_the_title_is_clear_of_the_subtitle(shape, renamed):
    ax = figure_for(result(shape)).axes[0]
    if renamed:
        ax.set_title("My own words", loc="left")
    ax.figure.draw_without_rendering()
    title, subtitle = (
        next(text for text in ax.findobj(Text) if words in text.get_text()).get_window_extent()
        for words in (ax.get_title("left"), "board")
    )
    assert ax.bbox.y1 < subtitle.y0 < subtitle.y1 < title.y0 < title.y1 < ax.figure.bbox.y1


@pytest.mark.parametrize("kinds", [(None, None), (None, "intervals"), ("intervals", None)])
@pytest.mark.parametrize("beers", [(1, 3), (3, 1)])
def test_a_shared_x_axis_holds_every_plot(kinds, beers):
    frames, axes = [shots(beers=each) for each in beers], Figure().subplots(2, sharex=True)
    for frame, kind, ax in zip(frames, kinds, axes, strict=True):
        plot(frame, kind, ax=ax)
    low, high = axes[0].get_xlim()
    assert low <= 0 < pd.concat(frames)["ci_high"].max() < high


def test_a_shared_y_axis_cannot_relabel_an_earlier_plot():
    frame, axes = result("equity"), Figure().subplots(1, 3, sharey=True)
    plot(frame, ax=axes[0])
    plot(frame, ax=axes[1], y="win")
    with pytest.raises(ol.InputError, match="Leave out sharey=True"):
        plot(frame.iloc[::-1], ax=axes[2])
    assert row_names(axes[0]) == ["A♠K♠", "QQ+", "random"]


def test_a_discards_cost_is_in_points():
    frame = ol.discard_values("AsKd7h4c", board="Kh8h7d", dead="2s", versus="QcQd")
    assert f"costs {100 * frame['loss'].max():.1f} points" in prose(drawn(frame))


def test_outcomes_differ_plainly_in_colour():
    ax = drawn(result("discard_values"), "outcomes")
    colours = np.array([bars[0].get_facecolor()[:3] for bars in ax.containers])
    assert len(colours) == 9
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(colours, 2)) > 0.25


@pytest.mark.parametrize(
    ("margin", "written"),
    [
        (0.003, "42.7% ±0.3"),
        (0.00097, "42.7% ±0.1"),
        (0.0006, "42.74% ±0.06"),
        (0.0001, "42.74% ±0.01"),
        (1e-10, "42.7400% ±0.0001"),
    ],
)
def test_a_narrow_interval_gets_more_digits(margin, written):
    ends = {"ci_low": 0.4274 - margin, "ci_high": 0.4274 + margin}
    assert written in texts(drawn(pd.DataFrame({"hand": ["AA"], "equity": 0.4274} | ends)))


def test_a_narrow_interval_gets_more_digits_in_a_grid():
    frame = result("starting_hands").eval("ci_low = equity - 0.0001\nci_high = equity + 0.0001")
    assert texts(drawn(frame)).count("±0.01") == 169


def test_curves_and_winnings_ignore_the_order_of_rows():
    for shape in ("expected_shots/hand", "simulate"):
        frame = result(shape)
        lines = [
            sorted(line.get_xydata().tolist() for line in drawn(each).lines)
            for each in (frame, frame.sample(frac=1, random_state=1).reset_index(drop=True))
        ]
        assert lines[0] == lines[1]


@pytest.mark.parametrize("by", ["player", "hand"])
def test_names_stay_text_and_on_the_page(by):
    figure = figure_for(shots(by, 10, name=NAMES))
    ax = figure.axes[0]
    assert saved(figure, "png").startswith(b"\x89PNG")
    shown = row_names(ax) if by == "player" else legend(ax)
    assert shown[:4] == NAMES[:4]
    assert len(shown) == 10
    assert not any(text.get_parse_math() for text in ax.findobj(Text) if "$" in text.get_text())
    box = ax.get_tightbbox()
    assert figure.bbox.contains(box.x0, box.y0)
    assert figure.bbox.contains(box.x1, box.y1)


def test_a_whole_chart_makes_a_small_picture():
    frame = chart(134_459)
    assert len(saved(figure_for(frame), "svg")) < 400_000
    assert "first 52 of 134,459 rows" in prose(drawn(frame, "intervals"))


@pytest.mark.parametrize("shape", ["equity", "starting_hands", "compare", "shrinkage_chart"])
def test_missing_estimates_are_drawn_as_missing(shape):
    frame = result(shape).head(12).copy()
    frame[[SHAPES[shape][2], "stderr", "ci_low", "ci_high"]] = np.nan
    assert "nan" not in prose(drawn(frame)).split()


def test_pyplot_is_used_only_without_an_axes_and_settings_are_left_alone():
    pyplot.close(pyplot.figure())  # choosing a backend is itself a change of settings
    settings, open_figures = dict(mpl.rcParams), pyplot.get_fignums()
    saved(figure_for(result("equity")), "svg")
    own = Figure(figsize=(5, 4)).subplots()
    assert plot(result("equity"), ax=own) is own
    assert own.figure.get_size_inches().tolist() == [5, 4]
    with pytest.raises(ol.InputError, match="'player' holds text"):
        plot(result("expected_shots"), y="player")
    assert pyplot.get_fignums() == open_figures
    figure = plot(result("equity")).figure
    assert figure.number in pyplot.get_fignums()
    pyplot.close(figure)
    assert dict(mpl.rcParams) == settings


def test_importing_loads_neither_matplotlib_nor_pandas():
    code = "import sys, oddslib; print({'matplotlib', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (
            lambda f: f,
            {"kind": "matrix"},
            "'strategy' and 'opponent'. For this result, use 'equity'",
        ),
        (lambda f: f, {"kind": "equty"}, "Did you mean 'equity'?"),
        (lambda f: f, {"kind": "sweep"}, "needs a study's table"),
        (lambda f: f, {"y": "equty"}, "y must name a column of the result, not 'equty'"),
        (lambda f: f, {"x": "win"}, "cannot take x="),
        (lambda f: f, {"kind": "equity", "y": "win"}, "use the kind 'intervals'"),
        (lambda f: f, {"ax": [1, 2]}, "ax must be one matplotlib Axes"),
        (lambda f: f.iloc[:0], {}, "no rows"),
        (lambda f: f["equity"], {}, "not a Series"),
        (lambda f: f[["hand", "method"]], {}, "No plot fits the columns ['hand', 'method']"),
        (lambda f: f[["equity"]], {"kind": "equity"}, "needs the column 'hand'"),
        (lambda f: pd.DataFrame({0: [1]}), {}, "No plot fits"),
    ],
)
def test_bad_input_says_what_would_work(change, arguments, message):
    with pytest.raises(ol.InputError, match=re.escape(message)):
        plot(change(result("equity")), **arguments)


def test_no_kind_fits_a_foreign_or_empty_frame():
    assert kinds_for(pd.DataFrame({"a": [1]})) == kinds_for(pd.DataFrame()) == []
    assert kinds_for(result("equity").set_index("hand"))[0] == "equity"


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_files_repeat_byte_for_byte(format, tmp_path, monkeypatch):
    figure, path = figure_for(result("equity")), tmp_path / f"plot.{format.upper()}"
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    save_figure(figure, path)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000000")
    first = path.read_bytes()
    save_figure(figure_for(result("equity")), path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [first]


def test_many_curves_have_no_bands():
    few, many = (drawn(shots("hand", players)) for players in (4, 5))
    assert (len(few.collections), len(many.collections)) == (4, 0)
    assert "Every 95% interval is within ±" in prose(many)


@pytest.mark.parametrize("column", ["shots", "standard_drinks", "win"])
@pytest.mark.parametrize("games", [5, 12, 30])
def test_a_sentence_and_a_plot_give_one_margin(column, games):
    frame = ol.expected_shots(3, beers=1, strategy="loose", tolerance=None, games=games, seed=1)
    read = Result.read(frame).showing(column)
    shown = re.findall(r"±([\d.]+)", prose(drawn(frame, "intervals", y=column)))
    told = [
        re.search(r"give or take ([\d.]+)", about(read.quantity, read.interval(n)))
        for n in range(3)
    ]
    assert any(told)
    assert all(found[1] == margin for found, margin in zip(told, shown, strict=True) if found)


def test_a_lopsided_interval_is_not_written_as_a_margin():
    ends = {"ci_low": [2.3, 4.0], "ci_high": [7.2, 6.0]}
    frame = pd.DataFrame({"name": ["a", "b"], "loss": [2.3, 5.0], "stderr": 0.5, **ends})
    lopsided, even = (text for text in texts(drawn(frame)) if re.match(r"\d\.\d+ [(±]", text))
    assert lopsided.endswith("(2.3 to 7.2)")
    assert even == "5.0 ±1.0"
