import numpy as np
import pytest
from expected import assert_within_error
from exploiters import Folder

import oddslib as ol
from oddslib._ext.learning.local_response import LocalResponse
from oddslib.engine.rules import setup_for
from oddslib.learning import responses
from oddslib.learning.local_responses import LOCAL_RESPONSES
from oddslib.strategies.seating import seat_players

FIXED = ol.Rules(limit="fixed")


def won(strategy, rules=None, response="river", hands=2000, **options):
    options = {"seed": 1, "threads": 1} | options
    return ol.best_response(strategy, rules, response=response, hands=hands, **options).iloc[0]


@pytest.fixture(scope="module")
def river_shares():
    """Of random hands against a random hand."""
    hands = [ol.Hand([1, 1], ol.Rules(blinds=(1, 1)), seed=seed) for seed in range(4000)]
    return np.array([hand.view(0).hand_strength for hand in hands])


def assert_wins(row, big_blinds):
    error = np.hypot(row.stderr, 100 * big_blinds.std() / len(big_blinds) ** 0.5)
    assert_within_error(row.bb_per_100, error, 100 * big_blinds.mean())


@pytest.mark.parametrize(
    ("rules", "bet"), [(FIXED, 2), (ol.Rules(limit="pot"), 2), (ol.Rules(blinds=(0.5, 1)), 99)]
)
def test_a_caller_is_bet_the_most_with_the_better_half(rules, bet, river_shares):
    assert_wins(won("caller", rules), bet * np.maximum(2 * river_shares - 1, 0))


def test_rake_comes_out_of_the_pots_that_it_wins(river_shares):
    rules = ol.Rules(limit="fixed", blinds=(50, 100), rake=0.25)
    assert_wins(won("caller", rules), np.maximum(1.5 * river_shares - 1, 4.5 * river_shares - 3))


class BluffsByCoin(ol.Strategy):
    """On the river it folds to half the bets, by a coin that the response cannot see."""

    def act(self, view):
        folds = view.street == "river" and view.to_call and view.random() < 0.5
        return "fold" if folds else "call"


def test_it_sees_neither_the_cards_nor_the_coins_of_a_class_that_only_acts(river_shares):
    edge = 2 * river_shares - 1
    assert_wins(won(BluffsByCoin, FIXED, hands=500), np.maximum(edge, 0.5 + 1.5 * edge))


def played(strategy, game, sizes, start, calls=False, bets=(1,), deals=500):
    players = seat_players([ol.Bot(strategy)] * 2, game)[0]
    table = setup_for(ol.Rules(game), 2), 200, players, players[0][1]
    return LocalResponse(*table, start, calls, bets, bets, sizes, False).play(1, 0, deals)


@pytest.mark.parametrize(("game", "sizes"), [("holdem", (4, 0, 0)), ("shrinkage", (4, 1, 2))])
def test_a_response_that_cannot_bet_wins_nothing_from_a_caller(game, sizes):
    chips = played("caller", game, sizes, 1, bets=())
    assert_within_error(chips.mean(), chips.std() / len(chips) ** 0.5, 0)


def test_a_sample_of_a_range_wins_about_as_much_as_all_of_it():
    whole, sampled = (played("tight", "holdem", sizes, 3) for sizes in [(8, 0, 0), (8, 900, 100)])
    gap = whole - sampled
    assert whole.mean() > 0
    assert_within_error(gap.mean(), gap.std() / len(gap) ** 0.5, 0)


def test_a_tiny_sample_is_not_scored_on_the_hands_that_it_chose_by():
    """One believed hand tells little. Scored on that hand, it would win half the stack."""
    chips = played("caller", "holdem", (4, 1, 20), 3, bets=(1000,)) / 2
    assert 25 < chips.mean() < 42


@pytest.mark.parametrize(
    ("players", "response", "blinds"), [(2, "call-to-turn", 25), (4, "flop", 0)]
)
def test_it_takes_what_a_folder_leaves_after_the_blinds(players, response, blinds):
    row = won(Folder, FIXED, response, 40, players=players)
    assert row.bb_per_100 == pytest.approx(blinds + 50 * (players == 2))


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
@pytest.mark.parametrize(
    ("strategy", "limit", "players"),
    [("random", "no", 2), ("loose", "pot", 5), ("tight", "fixed", 3)],
)
def test_it_beats_weak_strategies_at_any_table(game, strategy, limit, players):
    row = won(strategy, ol.Rules(game, limit), "flop", 250 * players, players=players)
    assert row.ci_low > 0
    assert (row.response, row.deals, row.hands) == ("flop", 0, 250 * players)


def test_the_best_is_chosen_on_other_hands_and_named(monkeypatch):
    monkeypatch.setattr(responses, "TRIAL_SHARE", 0.01)
    options = {"response": "best", "deals": 500, "hands": 600, "seed": 1}
    one, three = (ol.best_response("caller", FIXED, threads=n, **options) for n in (1, 3))
    tried = {row["response"]: row["bb_per_100"] for row in one.attrs["tried"]}
    assert [*tried] == ["learned", *LOCAL_RESPONSES]
    assert one.equals(three)
    assert tried[one["response"][0]] == max(tried.values()) != one["bb_per_100"][0]


def test_the_intervals_of_a_local_response_cover_a_longer_scoring():
    long = won("tight", hands=12_000, seed=99).bb_per_100
    rows = [won("tight", hands=200, seed=seed) for seed in range(60)]
    assert np.mean([row.ci_low <= long <= row.ci_high for row in rows]) >= 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"response": "rivers"}, "river"),
        ({"response": "river", "deals": 10}, "deals does not apply to the 'river' response"),
        ({"response": "best", "by": "street"}, "only to the 'learned' one"),
        ({"response": "river", "bound": "upper", "rules": FIXED}, "response does not apply"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.best_response("tight", **options)


@pytest.mark.parametrize(
    ("game", "sizes", "start"),
    [
        ("holdem", (0, 0, 0), 3),
        ("holdem", (257, 0, 0), 3),
        ("holdem", (1, 2000, 49), 3),
        ("holdem", (1, -1, 5), 3),
        ("shrinkage", (1, 0, 0), 3),
        ("holdem", (1, 0, 0), 4),
    ],
)
def test_the_native_code_checks_its_own_input(game, sizes, start):
    with pytest.raises(ValueError, match="out of range"):
        played("caller", game, sizes, start)
