"""The expert, and strategies from files, in the drinking games."""

import json
import shutil
from functools import partial

import numpy as np
import pytest
from bar import read_setup

import oddslib as ol
from oddslib._ext.table.stepper import Stepper
from oddslib.cards.notation import parse_cards
from oddslib.drinking.playing.plays import Family
from oddslib.drinking.playing.trials import PlayTrial
from oddslib.engine.actions import CALL
from oddslib.engine.rules import setup_for
from oddslib.strategies.expert import expert_path

SMALL = {"players": 2, "beers": 0.5}
BAR_LIMIT = {
    "expected_shots": partial(ol.expected_shots, **SMALL),
    "best_play": partial(ol.best_play, **SMALL, styles="caller", search_games=1),
    "plan_night": partial(ol.plan_night, **SMALL, hours=0.2),
    "compare_setups": lambda games, seed, **table: ol.compare_setups(
        [{}, {"beers": 1}], common=SMALL | table, games=games, seed=seed
    ),
}
GAMES = {**dict.fromkeys(BAR_LIMIT, "holdem"), "shrink_and_drink": "shrinkage"}
ANALYSES = {**BAR_LIMIT, "shrink_and_drink": partial(ol.shrink_and_drink, 2, hands_per_game=3)}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Copies of the expert's files for heads-up play under fixed limit."""
    folder = tmp_path_factory.mktemp("strategies")
    return {
        game: shutil.copy(expert_path(game, "fixed", True), folder / f"{game}.strategy")
        for game in ("holdem", "shrinkage")
    }


@pytest.mark.parametrize("name", ANALYSES)
def test_a_strategy_file_plays_as_it_says_and_is_named_in_the_result(name, files):
    path, play = files[GAMES[name]], partial(ANALYSES[name], games=50, seed=1)
    result = play(strategy=path)
    assert result.equals(play(strategy=ol.load_strategy(path)))
    numbers = [each.select_dtypes("number") for each in (result, play(strategy="expert"))]
    assert numbers[0].equals(numbers[1])
    assert path.name in json.dumps(result.attrs)


@pytest.mark.parametrize("name", ANALYSES)
@pytest.mark.parametrize("wrong", ["game", "limit"])
def test_a_file_for_other_rules_is_refused_before_any_play(name, wrong, files):
    (other,) = files.keys() - {GAMES[name]}
    path, limit = (files[other], "fixed") if wrong == "game" else (files[GAMES[name]], "pot")
    with pytest.raises(ol.InputError, match=r"was trained for fixed-limit .*cannot play"):
        ANALYSES[name](strategy=path, limit=limit, games=10**9, seed=1)


def test_a_search_may_bet_as_a_file_does(files):
    search = partial(ol.best_play, **SMALL, styles=[files["holdem"]], games=50, search_games=1)
    result = search(seed=1)
    assert result["advice"][1].startswith("Betting: Bet as “holdem” does.")
    table = [ol.Drinker(**each) for each in json.loads(json.dumps(result.attrs["drinkers"]))]
    assert ol.expected_shots(table, games=50, seed=1)["win"][0] == result["win"][1]
    with pytest.raises(ol.InputError, match="cannot play no-limit") as refusal:
        search(limit="no")
    assert refusal.value.argument == "styles"


def test_house_rules_are_ranked_under_the_limit_that_a_file_can_play(files):
    ranked = BAR_LIMIT["plan_night"](strategy=files["holdem"], by="rules", games=50, seed=1)
    assert ranked["limit"].tolist() == ["fixed"] * 4


@pytest.mark.parametrize(
    "given", [{"styles": ["holdem.strategy"]}, {"strategy": "holdem.strategy"}]
)
def test_a_search_on_threads_finds_a_file_beside_its_study(given, files, tmp_path, monkeypatch):
    monkeypatch.setattr(PlayTrial, "chunk_range", (200, 4))
    question = {"kind": "best_play", **SMALL, **given, "games": 10, "search_games": 1}
    study = files["holdem"].with_name("study.toml")
    study.write_text("\n".join(f"analyses.a.{k} = {json.dumps(v)}" for k, v in question.items()))
    assert "holdem" in ol.run_study(study, tmp_path, threads=2)["a"]["strategy"].tolist()


def test_the_search_may_choose_the_expert():
    setup = read_setup(**SMALL)
    assert "expert" in {play["style"] for play in Family(setup, 0, None).starts()}


def first_seats_views(holes, board, face_up):
    """At each decision in a hand where all call, and throw their cards from first to last."""
    setup = setup_for(ol.Rules("shrinkage", "fixed"), len(holes))._replace(face_up=face_up)
    hand, views = Stepper(setup, [200] * len(holes), holes, board), []
    while not hand.over:
        seat = hand.to_act if hand.to_discard is None else hand.to_discard
        views += [hand.view(0)] * (seat == 0)
        if hand.to_discard is None:
            hand.act(CALL)
        else:
            held = hand.held(seat)
            hand.discard(held.index(next(card for card in holes[seat] if card in held)))
    return views


def test_the_expert_gives_up_a_flush_draw_whose_outs_are_face_up():
    # By the turn, the others have thrown eight of the nine hearts that are left.
    hands = ["2c3dTs6h5h", "2h3hAcAdAs", "4h7hKcKsQc", "8hThQdQsJc", "JhQhJdJsTc"]
    holes = [list(parse_cards(hand, "a hand")) for hand in hands]
    board = list(parse_cards("AhKhTd2d4s", "the board"))

    def thrown(face_up):
        views = first_seats_views(holes, board, face_up)
        return ol.Bot("expert").discard([view for view in views if view.must_discard][-1])

    assert thrown(face_up=False) == "Ts"
    assert thrown(face_up=True) in ("6h", "5h")


def test_face_up_cards_change_the_experts_bets_on_every_street():
    expert, rng, changed = ol.Bot("expert"), np.random.default_rng(1), set()
    for _ in range(40):
        board, *holes = rng.permutation(52)[:30].reshape(-1, 5).tolist()
        both = (first_seats_views(holes, board, face_up) for face_up in (False, True))
        changed |= {
            down.street
            for down, up in zip(*both, strict=True)
            if not up.must_discard and expert.probabilities(down) != expert.probabilities(up)
        }
    assert len(changed) == 4
