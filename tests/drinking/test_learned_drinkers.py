"""The expert, and strategies from files, in the drinking games."""

import json
import shutil
from functools import partial

import pytest

import oddslib as ol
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
    assert result["advice"][1].startswith("Bet as “holdem” does.")
    table = [ol.Drinker(**each) for each in json.loads(json.dumps(result.attrs["drinkers"]))]
    assert ol.expected_shots(table, games=50, seed=1)["win"][0] == result["win"][1]
    with pytest.raises(ol.InputError, match="cannot play no-limit") as refusal:
        search(limit="no")
    assert refusal.value.argument == "styles"


def test_house_rules_are_ranked_under_the_limit_that_a_file_can_play(files):
    ranked = BAR_LIMIT["plan_night"](strategy=files["holdem"], by="rules", games=50, seed=1)
    assert ranked["limit"].tolist() == ["fixed"] * 4
