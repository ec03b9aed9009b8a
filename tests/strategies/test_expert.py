"""The shipped expert. docs/learning.md has its figures from far longer matches."""

import subprocess
import sys

import numpy as np
import pytest
from exploiters import EXPLOITERS

import oddslib as ol
from oddslib._ext.learning.hand_features import pattern_features
from oddslib.learning.expert_recipe import RECIPES
from oddslib.strategies.buckets import CLUSTERS_FILE, card_clusters
from oddslib.strategies.expert import FOLDER, expert_path
from oddslib.strategies.strategy_files import read_learned

GAMES, LIMITS = ("holdem", "shrinkage"), ("fixed", "pot", "no")


def test_the_files_are_those_of_the_recipes_and_are_small():
    paths = [expert_path(recipe.game, recipe.limit, recipe.heads_up) for recipe in RECIPES]
    assert sorted(paths) == sorted(FOLDER.iterdir())
    assert sum(path.stat().st_size for path in [*paths, CLUSTERS_FILE]) < 15 * 10**6
    for recipe, learned in zip(RECIPES, map(read_learned, paths), strict=True):
        trained = learned.game, learned.limit, learned.detail, learned.training["deals"]
        assert trained == (recipe.game, recipe.limit, recipe.detail, recipe.training().deals)


def test_the_clusters_are_in_order_of_strength():
    features, weights = pattern_features([(48, 29, 22, 3), (44, 40, 9, 8)], [1, 1])
    clusters = card_clusters()[1][weights > 0]
    assert np.corrcoef(clusters, features[weights > 0, 0])[0, 1] > 0.93


def test_only_the_file_in_use_is_loaded():
    code = (
        "import oddslib as ol; from oddslib.strategies.expert import _loaded as files\n"
        "ol.Bot('expert'); before = files.cache_info().currsize\n"
        "ol.Hand([9, 9]).play(['expert'] * 2); print(before, files.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0 1\n"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("seats", [2, 4])
def test_it_beats_a_loose_table(game, limit, seats):
    table, hands = ["expert", *["loose"] * (seats - 1)], 30_000 if limit == "fixed" else 80_000
    assert ol.compare(table, ol.Rules(game, limit), hands=hands, seed=1)["bb_per_100"][0] > 0


@pytest.mark.parametrize("name", EXPLOITERS)
def test_no_crude_trick_wins(name):
    assert ol.compare([EXPLOITERS[name], "expert"], hands=6000, seed=1)["ci_low"][0] < 0


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("seats", [2, 3, 6, 10])
@pytest.mark.parametrize("stack", [3, 20, 200, 2000])
def test_it_never_folds_aces_before_the_flop_nor_a_royal_flush(limit, seats, stack):
    expert, rules = ol.Bot("expert"), ol.Rules(limit=limit, ante=stack % 3)
    for seed in range(10):
        seat, rng = seed % seats, np.random.default_rng(seed)
        cards = [("AsAh" if each == seat else None) for each in range(seats)]
        hand = ol.Hand([stack] * seats, rules, cards=cards, board="KsQsJsTs2d", seed=seed)
        while not hand.is_over:
            view = hand.view(hand.to_act)
            if view.seat == seat:
                if view.street in ("preflop", "river"):
                    assert "fold" not in expert.probabilities(view), hand
                hand.call()
            else:
                hand._act(ol.Bot("random").act(view) if rng.random() < 0.3 else "call")


@pytest.mark.parametrize("game", GAMES)
def test_hidden_cards_change_no_decision(game):
    expert, rules = ol.Bot("expert"), ol.Rules(game)
    own = "Ah9h" if game == "holdem" else "Ah9h9c5d2s"

    def decisions(seed):
        hand, seen = (
            ol.Hand([200] * 3, rules, cards=[own, None, None], board="Kh8h7d", seed=seed),
            [],
        )
        while hand.street in ("preflop", "flop"):
            if (seat := hand.to_discard) is not None:
                hand.discard(expert.discard(hand.view(seat)))
                continue
            seen += [expert.probabilities(hand.view(0))] if hand.to_act == 0 else []
            hand.call()
        return seen

    assert len(decisions(0)) == 2
    assert all(decisions(seed) == decisions(0) for seed in range(1, 8))
