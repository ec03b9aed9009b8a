import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddslib as ol
from oddslib.cli import main

FROZEN = Path(__file__).parents[1] / "data" / "format-1.strategy"
FIXED = ol.Rules(limit="fixed")


def changed(tmp_path, header=(), **arrays):
    with np.load(FROZEN) as file:
        parts = dict(file)
    text = json.dumps(json.loads(parts["header"].tobytes()) | dict(header))
    parts |= {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    np.savez(data := io.BytesIO(), **parts)
    (path := tmp_path / "changed.strategy").write_bytes(data.getvalue())
    return path


@pytest.mark.parametrize(("version", "rules"), [(1, FIXED), (2, ol.Rules()), (3, ol.Rules())])
def test_a_file_of_each_format_still_plays_as_it_did(version, rules):
    """A change to the buckets or the situations would silently change what old files do."""
    path = FROZEN.with_stem(f"format-{version}")
    recorded = json.loads(path.with_suffix(".decisions.json").read_text(encoding="utf-8"))
    bot = ol.load_strategy(path)
    for cards, board, actions, chances in recorded:
        hand = ol.Hand([200] * len(cards), rules, cards=cards, board=board)
        for action in actions:
            hand._act(action)
        found = bot.probabilities(hand.view(hand.to_act))
        assert {str(action): round(chance, 4) for action, chance in found.items()} == chances


def test_a_file_works_wherever_a_strategy_does(capsys):
    bot = pickle.loads(pickle.dumps(ol.load_strategy(FROZEN)))
    forms = (bot, FROZEN, str(FROZEN))
    results = [ol.compare([form, "tight", "loose"], FIXED, hands=300, seed=1) for form in forms]
    assert all(result.equals(results[0]) for result in results)
    assert results[0]["strategy"][0] == "format-1"
    assert len(ol.tournament([bot, "tight"], FIXED, stack=10, games=5, seed=1)) == 2
    assert len(ol.expected_shots(2, beers=1, strategy=str(FROZEN), games=5, seed=1)) == 2
    assert main(["compare", str(FROZEN), "tight", "--limit", "fixed", "--hands", "20"]) == 0
    assert "format-1" in capsys.readouterr().out


@pytest.mark.parametrize("rules", [ol.Rules(), ol.Rules("shrinkage", "fixed")])
def test_a_file_for_other_rules_is_refused(rules):
    for call in (
        lambda: ol.compare([FROZEN, "tight"], rules),
        lambda: ol.best_response(FROZEN, rules),
        lambda: ol.Hand([20, 20], rules, seed=1).play([FROZEN, FROZEN]),
    ):
        with pytest.raises(ol.InputError, match="was trained for fixed-limit hold'em"):
            call()


@pytest.mark.parametrize(
    "change",
    [
        {"header": {"format": "other"}},
        {"header": {"game": "stud"}},
        {"header": {"limit": "spread"}},
        {"header": {"detail": 9}},
        {"header": {"detail": "fine"}},
        {"palette": np.ones((1, 7), np.uint8)},
        {"situations": np.zeros(3)},
        {"codes": np.array([print], object)},
    ],
)
def test_a_foreign_file_is_refused(change, tmp_path):
    assert ol.load_strategy(changed(tmp_path))
    with pytest.raises(ol.InputError, match="damaged, or is not a strategy file"):
        ol.load_strategy(changed(tmp_path, **change))


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(ol.InputError, match=r"has format 99.*Upgrade"):
        ol.load_strategy(changed(tmp_path, {"version": 99}))


@given(st.data())
def test_a_damaged_file_is_refused_or_plays_the_same(tmp_path_factory, data):
    whole = bytearray(FROZEN.read_bytes())
    at = data.draw(st.integers(0, len(whole) - 1))
    whole[at:] = data.draw(st.sampled_from([b"", bytes([whole[at] ^ 4]) + whole[at + 1 :]]))
    (path := tmp_path_factory.mktemp("damaged") / FROZEN.name).write_bytes(whole)
    try:
        found = ol.compare([path, "tight"], FIXED, hands=50, seed=1)
    except ol.InputError:
        return
    assert found.equals(ol.compare([FROZEN, "tight"], FIXED, hands=50, seed=1))
