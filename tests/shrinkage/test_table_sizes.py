"""With no table size given, the answer says against how many opponents each discard is best."""

import numpy as np
import pytest

import oddslib as ol
from oddslib.cli import main
from oddslib.shrinkage.discards import spans

DRAW = {"hand": "Ts9d3c", "board": "Jh8c3d2h"}


def sizes_in(text):
    ends = [part.split("-") for part in text.split(", ") if part]
    return {n for each in ends for n in range(int(each[0]), int(each[-1]) + 1)}


def best_against(**spot):
    result = ol.discard_values(**spot)
    return dict(zip(result["discard"], result["best_against"], strict=True))


def test_a_draw_that_is_worst_heads_up_is_best_against_more():
    assert best_against(**DRAW) == {"9d": "1", "Ts": "", "3c": "2-7"}
    assert set(ol.discard_values(**DRAW)["opponents"]) == {1}


def test_the_command_and_the_plot_say_so(capsys):
    assert main(["discard", "Ts9d3c", "--board", "Jh8c3d2h"]) == 0
    printed = capsys.readouterr().out
    assert "2-7" in printed
    assert "against 1 opponent (skilled)" in printed
    figure = ol.plot(ol.discard_values(**DRAW)).figure
    texts = " | ".join(text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text")))
    assert "against 1 opponent" in texts
    assert "best against 2 to 7" in texts
    assert "None" not in texts


def test_a_given_size_is_the_only_one_tried():
    assert best_against(**DRAW, opponents=4, trials=5000) == {"3c": "4", "9d": "", "Ts": ""}
    assert set(best_against(**DRAW, versus="QQ+").values()) == {"1", ""}


@pytest.mark.parametrize(
    "spot",
    [
        {"hand": "Ad4hTd8d", "board": "7s9s2d"},
        {"hand": "8h7hKc", "board": "Kh6h5c2d", "versus": "greedy"},
        {"hand": "AsTs6c2hQs"},
    ],
    ids=["flop", "turn", "deal"],
)
def test_the_sizes_agree_with_asking_about_each(spot):
    listed = best_against(**spot, seed=1)
    for opponents in (2, 4, 7):
        for row in ol.discard_values(**spot, opponents=opponents, seed=2).itertuples():
            if opponents in sizes_in(listed[row.discard]):
                assert row.loss < 0.006
            else:
                assert row.loss > 0


@pytest.mark.parametrize(("hand", "board"), [("AsAdAh", "Kc7c2c9c"), ("AsAd2s2d", "Kc7h7c")])
def test_noise_does_not_tell_apart_cards_that_differ_only_by_suit(hand, board):
    listed = best_against(hand=hand, board=board)
    assert listed[hand[-2:]] == listed[hand[-4:-2]] == "1-7"


def test_an_exact_answer_is_the_same_for_any_seed_and_threads():
    one, other = (ol.discard_values("Ad4hTd8d", board="7s9s2d", seed=n, threads=n) for n in (1, 3))
    assert one.equals(other)


def test_tables_too_large_for_the_deck_are_left_out():
    assert best_against(**DRAW, dead=[*range(8, 22), 50, 51])["3c"].endswith("-5")


@pytest.mark.parametrize(
    ("numbers", "text"), [([], ""), ([4], "4"), ([1, 3, 4, 5, 7], "1, 3-5, 7"), ([6, 7], "6-7")]
)
def test_runs_of_numbers_are_joined(numbers, text):
    assert spans(np.array(numbers, int)) == text


@pytest.mark.parametrize("sizes", [[1, 4], {"duel": 1, "crowd": 4}])
def test_a_sweep_of_sizes_keeps_its_column(sizes, tmp_path):
    sweep = {"kind": "discard_values", **DRAW, "trials": 2000, "sweep": {"opponents": sizes}}
    table = ol.run_study({"analyses": {"draw": sweep}}, tmp_path, seed=1)["draw"]
    assert table.groupby("opponents", sort=False)["discard"].first().to_dict() == dict(
        zip(sizes, ["9d", "3c"], strict=True)
    )
