"""What training and responding say, beside what their tables say."""

import re

import pytest

import oddslib as ol
from oddslib.cli import main
from oddslib.describing.result import Result

FIXED = ol.Rules(limit="fixed")
QUICK = {"deals": 50_000, "hands": 10_000, "seed": 1, "threads": 1}


def said(frame):
    result = Result.read(frame)
    return list(result.shape.findings(result))


def figures(sentence):
    return [float(x.replace(",", "")) for x in re.findall(r"about ([\d,]+(?:\.\d+)?)", sentence)]


def test_the_upper_bound_is_told_as_a_bound_unless_it_is_exact():
    frame = ol.best_response("caller", FIXED, stack=3, bound="upper", flops=3, seed=1, threads=1)
    (sentence,) = said(frame)
    assert sentence.startswith("No opponent can beat “caller” by more than about")
    assert figures(sentence) == pytest.approx(frame["bb_per_100"].tolist(), abs=frame["stderr"][0])
    exact = frame.assign(bb_per_100=75.0, stderr=0.0, ci_low=75.0, ci_high=75.0, method="exact")
    assert said(exact) == ["The best response beats “caller” by 75 bb/100."]


@pytest.mark.parametrize(
    ("by", "words"),
    [
        ("street", "its play on the river"),
        ("position", "its play from the B"),
        ("action", "folding on the river"),
    ],
)
def test_the_largest_leaks_are_told_in_order_however_the_rows_are_sorted(by, words):
    frame = ol.best_response("tight", FIXED, by=by, **QUICK)
    sentences = said(frame)
    assert sentences[0].startswith(f"The largest leak of “tight” is {words}")
    assert said(frame[::-1]) == sentences
    for sentence, row in zip(sentences[:2], frame.nlargest(2, "leak").itertuples(), strict=True):
        cost, *often = figures(sentence)
        assert cost == pytest.approx(row.leak, abs=row.leak_stderr)
        if by == "action":
            assert often == pytest.approx([100 * row.frequency, 100 * row.expert_frequency], abs=1)


def test_an_action_may_be_taken_more_than_once_a_hand():
    frame = ol.best_response("caller", {"game": "shrinkage"}, players=3, by="action", **QUICK)
    calls = frame.query("street == 'preflop' and action == 'call'").assign(leak=1000.0)
    assert calls["frequency"].item() > 1
    assert re.search(r"In 100 hands it does that about 1\d\d times", said(calls)[0])


def test_what_training_loses_to_the_rake_is_not_put_down_to_the_opponent(tmp_path):
    options = QUICK | {"players": 2, "stack": 5, "out": tmp_path / "own.strategy"}
    frame = ol.train({"limit": "fixed", "rake": 0.3}, **options)
    sentence = said(frame)[0]
    assert sentence.startswith("Against “expert” and after the rake, the new strategy loses")
    assert figures(sentence) == pytest.approx([-frame["bb_per_100"][0]], abs=frame["stderr"][0])


def test_a_sweep_of_leaks_is_summed_up_by_its_leaks(tmp_path):
    keys = {"kind": "best_response", "limit": "fixed", "by": "street", "deals": 5000, "hands": 2000}
    study = {"seed": 1, "analyses": {"a": keys | {"sweep": {"strategy": ["tight", "loose"]}}}}
    ol.run_study(study, tmp_path / "out")
    assert main(["report", str(tmp_path / "out"), "--out", str(tmp_path / "leaks.md")]) == 0
    assert "the leak runs from" in (tmp_path / "leaks.md").read_text("utf-8")
