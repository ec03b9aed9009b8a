"""The shipped expert. docs/learning.md has its figures from far longer matches."""

import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from exploiters import EXPLOITERS

import oddslib as ol
from oddslib._ext.learning.hand_features import pattern_features
from oddslib.cards.notation import RANKS
from oddslib.learning.expert_recipe import RECIPES
from oddslib.strategies.buckets import CLUSTERS_FILE, card_clusters
from oddslib.strategies.expert import FOLDER, expert_path
from oddslib.strategies.strategy_files import read_learned
from oddslib.table.lines import PlayedLine

GAMES, LIMITS = ("holdem", "shrinkage"), ("fixed", "pot", "no")


def test_the_files_are_those_of_the_recipes_and_are_small():
    paths = [expert_path(recipe.game, recipe.limit, recipe.heads_up) for recipe in RECIPES]
    assert sorted(paths) == sorted(FOLDER.glob("*.strategy"))
    assert sum(path.stat().st_size for path in [*paths, CLUSTERS_FILE]) < 20 * 10**6
    for recipe, learned in zip(RECIPES, map(read_learned, paths), strict=True):
        trained = learned.game, learned.limit, learned.detail, learned.training["deals"]
        how = recipe.training()
        assert trained == (how.game, how.limit, how.detail, how.deals)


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
    """It must surely lose. A trick that is near level gets the more hands for that."""
    for hands in (4000, 20_000, 150_000):
        if ol.compare([EXPLOITERS[name], "expert"], hands=hands, seed=1)["ci_high"][0] < 0:
            return
    pytest.fail("the trick does not clearly lose")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("limit", ["pot", "no"])
def test_no_line_of_unusual_sizes_wins_a_big_blind_a_hand(game, limit):
    """A learned response soon finds a line that it misplays, such as an overbet and a reraise."""
    won = ol.best_response("expert", ol.Rules(game, limit), deals=500_000, hands=20_000, seed=1)
    assert won["bb_per_100"][0] < 100


def chart(line="", seat=None, players=6, stack=100, **rules):
    """The share of hands that takes each choice."""
    table = {"players": players, "stacks": 2 * stack, "rules": rules}
    found = ol.strategy_chart(line, seat=seat, **table, by="action")
    return found.set_index("choice")["probability"]


@pytest.mark.parametrize(
    ("seat", "share"), [("UTG", 0.18), ("HJ", 0.21), ("CO", 0.3), ("BTN", 0.43)]
)
def test_it_opens_as_often_as_strong_players_do(seat, share):
    """The shares are those of the public Pluribus hands."""
    assert chart(seat=seat).to_dict() == pytest.approx(
        {"fold": 1 - share, "raise 5": share}, abs=0.04
    )


def test_the_big_blind_folds_more_to_an_early_seat_and_to_a_larger_raise():
    lines = ["BTN raise 4", "BTN raise 5", "BTN raise 8"], ["BTN raise 5", "UTG raise 5"]
    for rising in lines:
        assert (np.diff([chart(line, "BB")["fold"] for line in rising]) > 0.1).all()


@pytest.mark.parametrize(("players", "pusher"), [(2, "BTN"), (6, "UTG"), (6, "BTN"), (6, "SB")])
def test_it_calls_a_short_all_in_about_as_push_or_fold_does(players, pusher):
    solved = {2: {"BTN": 0.374}, 6: {"UTG": 0.102, "BTN": 0.22, "SB": 0.37}}[players][pusher]
    called = chart(f"{pusher} all-in", "BB", players, stack=10)["call"]
    assert called == pytest.approx(solved, abs=0.05)


@pytest.mark.parametrize(("players", "seat"), [(2, "BTN"), (6, "UTG"), (6, "BTN"), (9, "UTG")])
@pytest.mark.parametrize("stack", [15, 40, 100])
def test_a_better_kicker_is_never_folded_where_a_worse_one_is_played(players, seat, stack):
    hand = PlayedLine("", [2 * stack] * players, ol.Rules())
    hand.deciding_seat(seat)
    folds = ol.Bot("expert").range_probabilities(hand.hand._public)["fold"]
    for top, suit in product("AKQ", "sh"):
        kickers = RANKS[RANKS.index("6") : RANKS.index(top)]
        rising = np.array([folds[f"{top}s{kicker}{suit}"] for kicker in kickers])
        assert (rising - np.minimum.accumulate(rising) < 0.9).all(), (top, suit)


def test_it_reraises_aces_on_the_button():
    hand = PlayedLine("BTN raise 5, BB raise 20", [200] * 6, ol.Rules()).hand
    aces = ol.Bot("expert").range_probabilities(hand._public).loc["AsAh"]
    assert aces.drop(["fold", "call"]).sum() > 0.5


@pytest.mark.parametrize(
    ("cards", "opens"),
    [
        ("QsQd3c2h7h", True),
        ("AsKd9c8h7h", True),
        ("AsKd4c2s7h", True),
        ("5s5d8cKh2c", False),
        ("Js8d4c2h7h", False),
    ],
)
def test_in_shrinkage_it_opens_good_hands_on_the_button_and_folds_rags(cards, opens):
    hand = ol.Hand([200] * 5, ol.Rules("shrinkage"), cards=[*[None] * 4, cards], seed=1)
    while (seat := hand.to_discard) is not None:
        hand.discard(hand.cards[seat][-1])
    hand.fold()
    hand.fold()
    folds = ol.Bot("expert").probabilities(hand.view(4)).get("fold", 0)
    assert folds == pytest.approx(1 - opens, abs=0.1)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("seats", [2, 5])
def test_it_never_folds_a_hand_that_cannot_lose(game, limit, seats):
    """Nobody can beat these boards, so nobody may fold."""
    expert = ol.Bot("expert")
    for seed, board in enumerate(["AsKsQsJsTs", "AhKdQcJsTs", "7c7d7h7sAd"] * 6):
        hand = ol.Hand([200] * seats, ol.Rules(game, limit), board=board, seed=seed)
        while not hand.is_over:
            if (seat := hand.to_discard) is not None:
                hand.discard(hand.cards[seat][0])
            elif hand.street != "river":
                hand.call()
            else:
                view = hand.view(hand.to_act)
                assert "fold" not in expert.probabilities(view), hand
                raising = view.min_raise_to and view.random() < 0.6
                hand._act((view.min_raise_to, view.max_raise_to)[seed % 2] if raising else "call")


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
