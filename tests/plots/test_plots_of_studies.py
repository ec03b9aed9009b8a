import numpy as np
import pandas as pd
import pytest
from plotted import (
    SHAPES,
    drawn,
    headline,
    kinds_for,
    legend,
    prose,
    result,
    row_names,
    shots,
    study,
    whiskers,
)

import oddslib as ol
from oddslib.describing.result import Result


def spots(points):
    first = np.random.default_rng(1).uniform(0, 0.4, points)
    point = np.arange(points).repeat(2)
    names = [f"spot {number}" for number in point]
    equity = np.column_stack([first, 1 - first]).ravel()
    leading = {"id": point, "player1": names, "board": "", "point": point}
    return pd.DataFrame(leading | {"hand": "random", "equity": equity, "tie": 0.0, "stderr": 0.01})


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_can_be_swept(shape):
    # Alternate shapes sweep words, as drawing both for every shape would be slow.
    values = [1, 2] if list(SHAPES).index(shape) % 2 else ["$a$", "b"]
    frame = study(lambda knob: result(shape).head(30), knob=values)
    assert kinds_for(frame) == ["sweep", "histogram"]
    assert headline(frame) == SHAPES[shape][2]
    assert Result.read(frame).row_labels == Result.read(result(shape)).row_labels
    assert drawn(frame).has_data()


def test_a_number_gives_a_curve_and_band_for_each_row_label():
    frame = study(shots, beers=[3, 1, 2])
    ax = drawn(frame)
    assert legend(ax) == ["player 1", "player 2", "player 3"]
    own = frame.query("player == 'player 2'").sort_values("beers")
    np.testing.assert_allclose(ax.lines[1].get_xydata(), own[["beers", "shots"]])
    band = ax.collections[1].get_paths()[0].vertices[:, 1]
    assert set(band) == {*own["ci_low"], *own["ci_high"]}
    assert len({line.get_marker() for line in ax.lines}) == 3


def test_other_swept_columns_add_curves_and_the_axes_can_be_chosen():
    frame = study(lambda **given: shots(players=2, **given), beers=[1, 2, 3], bet=[1, 2])
    assert legend(drawn(frame))[:3] == [
        "player 1 · bet: 1",
        "player 2 · bet: 1",
        "player 1 · bet: 2",
    ]
    ax = drawn(frame, x="bet", y="win")
    assert (ax.get_xlabel(), ax.get_ylabel(), len(ax.lines)) == ("Bet", "Chance to win", 6)


def test_a_swept_name_that_repeats_the_row_label_is_written_once():
    names = ["tight", "loose"]
    rows = {"given_strategy": names, "point": [0, 1], "strategy": names, "bound": "lower"}
    frame = pd.DataFrame(rows | {"bb_per_100": [60.0, 70.0], "stderr": 1.0})
    ax = drawn(frame)
    written = [text.get_text() for text in (*ax.texts, *ax.get_yticklabels())]
    assert [text for text in written if text in names] == names


def test_words_give_dots_and_no_lines():
    frame = study(shots, limit=["fixed", "no"])
    np.testing.assert_allclose(whiskers(drawn(frame)), frame[["ci_low", "ci_high"]])
    frame = study(
        lambda strategy: shots(players=6, strategy=strategy), strategy=["tight", "loose", "caller"]
    )
    ax = drawn(frame)
    assert row_names(ax) == ["tight", "loose", "caller"]
    assert {line.get_linestyle() for line in ax.lines} == {"None"}
    np.testing.assert_allclose(whiskers(ax), frame[["ci_low", "ci_high"]])


def test_a_setting_that_can_be_none_is_listed():
    assert "tolerance: none" in prose(drawn(study(shots, tolerance=[None, 10])))


def test_curves_are_capped_and_the_plot_says_so():
    ax = drawn(study(lambda opponents: result("starting_hands"), opponents=[1, 2]))
    assert len(ax.lines) == 11
    assert "Showing 11 of 169. Left out:" in prose(ax)


def test_players_with_the_same_range_keep_their_own_curves():
    frame = study(
        lambda trials: ol.equity(["AsKs", "random", "random"], trials=trials, seed=1),
        trials=[100, 1000, 10_000],
    )
    ax = drawn(frame)
    assert legend(ax) == ["A♠K♠", "random", "random (2)"]
    assert ax.get_xscale() == "log"


def test_one_point_plots_as_its_analysis():
    frame = study(shots, beers=[1, 2])
    one = frame.query("point == 1")
    assert kinds_for(one)[0] == "causes"
    assert "beers: 2" in prose(drawn(one))
    with pytest.raises(
        ol.InputError, match=r"a single point, such as result.query\('point == 0'\)"
    ):
        drawn(frame, "causes")


def test_swept_columns_are_not_taken_for_the_results_own():
    columns = ["hand", "equity", "point", *result("discard_values").columns]
    read = Result.read(pd.DataFrame(columns=columns))
    assert (read.headline, read.row_labels) == ("value", ["discard"])


def test_many_spots_make_a_histogram_of_their_first_players():
    assert kinds_for(spots(40))[0] == "sweep"
    assert kinds_for(spots(41))[0] == "histogram"
    ax = drawn(spots(20_000).sort_values("equity", ascending=False))
    assert sum(bar.get_height() for bar in ax.patches) == 20_000
    assert max(bar.get_x() for bar in ax.patches) < 0.4
    assert "first player" in prose(ax)


def test_what_belongs_to_the_whole_table_is_drawn_once():
    night = {"hands_per_game": 5, "games": 20, "seed": 1}
    frame = study(lambda **given: ol.shrink_and_drink(3, **given, **night), drink_oz=[1, 6, 12])
    curve, _zero = drawn(frame, y="spiral").lines
    np.testing.assert_allclose(curve.get_ydata(), frame.drop_duplicates("point")["spiral"])


def test_copies_of_a_strategy_get_a_curve_each(tmp_path):
    keys = {"kind": "compare", "strategies": ["tight", "tight", "loose"], "hands": 200}
    study = {"seed": 1, "analyses": {"a": keys | {"sweep": {"player2.aggression": [0.2, 0.8]}}}}
    table = ol.run_study(study, tmp_path / "a")["a"]
    assert legend(drawn(table)) == ["tight", "tight (2)", "loose"]
    assert "For “tight (2)”" in ol.write_report(table, tmp_path / "a.md").read_text("utf-8")
