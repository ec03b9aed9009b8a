import numpy as np
import pytest
from expected import assert_within_error

import oddslib as ol
from oddslib.cards.notation import parse_cards
from oddslib.cli import main
from oddslib.shrinkage.kinds import kinds_of

TIGHT, SHRINKAGE = ol.Bot("tight"), ol.Rules("shrinkage")
LINE = "raise 5, call, Kh8h3c, check"


def test_each_combo_is_played_and_reached_as_the_strategy_says_one_by_one():
    chart = ol.strategy_chart(LINE, strategy="tight").set_index(["combo", "choice"])
    assert len(chart.index.levels[0]) == 1176
    for combo in ("AsKs", "9h7h", "7d2c", "QdQc", "Ac4d"):
        hand = ol.Hand([200, 200], cards=[None, combo], board="Kh8h3c", seed=1)
        reach = TIGHT.probabilities(hand.view(1)).get(5, 0)
        hand.raise_to(5), hand.call(), hand.call()
        for action, chance in TIGHT.probabilities(hand.view(1)).items():
            row = chart.loc[combo, action if action == "check" else f"bet {action}"]
            assert (row.probability, row.reach, row.stderr) == pytest.approx((chance, reach, 0))


@pytest.mark.parametrize("by", ["combo", "hand", "class"])
def test_every_view_adds_up_to_the_same_play(by):
    whole = ol.strategy_chart(LINE, strategy="loose,bet_size=0.75", by="action")
    rows = ol.strategy_chart(LINE, strategy="loose,bet_size=0.75", by=by)
    rows = rows.query("group == 'made'") if by == "class" else rows
    shares = (rows["probability"] * rows["frequency"]).groupby(rows["choice"], sort=False).sum()
    assert shares.to_dict() == pytest.approx(whole.set_index("choice")["probability"].to_dict())


def test_any_rows_are_a_range():
    opening = ol.strategy_chart(strategy="tight", players=6, seat="CO")
    facing = ol.strategy_chart("CO raise 5, BTN raise 14", strategy="tight", players=6, seat="CO")
    raised = ol.Range(opening.query("action == 'raise'"))
    assert ol.Range(opening) == ol.Range("random")
    assert ol.Range(facing) == raised
    assert "AA" in ol.Range(facing.query("action != 'fold'")) in raised
    with pytest.raises(ol.InputError, match="No hand takes"):
        ol.Range(opening.query("hand == 'AA' and action == 'fold'"))


def test_shrinkage_is_by_kind_and_agrees_with_dealt_hands():
    chart = ol.strategy_chart(strategy="tight", rules=SHRINKAGE, trials=20_000, seed=1)
    folds, kinds = [], []
    for seed in range(1500):
        hand = ol.Hand([200, 200], SHRINKAGE, seed=seed)
        kinds.append(kinds_of(np.array([parse_cards(hand.cards[1])]))[0])
        for seat in range(2):
            hand.discard(TIGHT.discard(hand.view(seat)))
        folds.append(TIGHT.probabilities(hand.view(1)).get("fold", 0))
    assert chart["kind"][0].startswith(("pair", "two pair", "three"))
    for row in chart.query("action == 'fold' and frequency > 0.05").itertuples():
        own = np.array(folds)[np.array(kinds) == row.kind]
        assert_within_error(row.probability, row.stderr + own.std() / len(own) ** 0.5, own.mean())


class OnlyActs(ol.Strategy):
    def act(self, view):
        return TIGHT.act(view)


def test_a_class_that_only_acts_is_sampled_alike_on_any_threads():
    exact = ol.strategy_chart(LINE, strategy="tight", by="action")
    one, two = (
        ol.strategy_chart(LINE, strategy=OnlyActs, by="action", trials=4000, seed=1, threads=n)
        for n in (1, 2)
    )
    assert one.equals(two)
    assert (exact["method"][0], one["method"][0]) == ("exact", "sample")
    assert_within_error(one["probability"], one["stderr"], exact["probability"])


def test_the_intervals_of_a_chart_cover_a_larger_sample():
    def chart(trials, seed):
        options = {"strategy": "tight", "rules": SHRINKAGE, "trials": trials, "seed": seed}
        rows = ol.strategy_chart("raise 5, call, Kh8h3c, check", **options)
        return rows.query("choice == 'check'").set_index("hand_class")

    truth = chart(200_000, 99)["probability"]
    runs = [chart(2000, seed) for seed in range(12)]
    hits = [truth[run.index].between(run["ci_low"], run["ci_high"]).mean() for run in runs]
    assert np.mean(hits) >= 0.9


def test_play_that_does_not_fit_the_strategy_is_noted():
    chart = ol.strategy_chart("raise 6, call, Kh8h3c, check", strategy="tight")
    assert chart.attrs["notes"] == [
        "BTN's raise 6 before the flop was read as raise 5, which “tight” uses."
    ]
    chart = ol.strategy_chart(LINE, strategy="caller")
    assert "makes no play like BTN's raise 5" in chart.attrs["notes"][0]


def test_amounts_are_as_typed():
    chart = ol.strategy_chart("raise 2.5bb", strategy="tight", rules={"blinds": (0.5, 1)})
    assert chart["amount"].unique().tolist() == [0, 1.5, 6]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "class"}, "before the flop, by is 'hand'"),
        ({"by": "combo", "rules": SHRINKAGE}, "by is 'kind' or 'action'"),
        ({"line": "raise 5, call"}, "the flop comes next"),
        ({"line": LINE, "seat": "BB"}, "is not to act"),
        ({"players": 3, "stacks": [10, 20]}, "2 values for 3"),
        ({"trials": 0}, "trials"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.strategy_chart(**options)


def test_the_command_lists_the_hands_of_each_size_apart(capsys):
    chart = ol.strategy_chart("BTN raise 5", stacks=50, players=6, seat="BB")
    raises = chart.query("action == 'raise' and probability > 0.5")["choice"].unique()
    assert len(raises) > 1
    main(["strategy-chart", "BTN raise 5", "--stacks", "50", "--players", "6", "--seat", "BB"])
    printed = capsys.readouterr().out
    assert all(f"{choice.capitalize()}, to the nearest quarter" in printed for choice in raises)


@pytest.mark.parametrize(
    ("table", "ending"),
    [
        ("", ", with stacks of 100 big blinds."),
        ("--stacks 20", ", with stacks of 10 big blinds."),
        ("--stacks 2.5 --blinds 0.05 0.1", ", with stacks of 25 big blinds."),
        ("--stacks 20 50", "."),
    ],
)
def test_the_command_says_how_deep_the_stacks_are(table, ending, capsys):
    main(["strategy-chart", *table.split()])
    assert f"for 2 players{ending}" in " ".join(capsys.readouterr().out.split())
