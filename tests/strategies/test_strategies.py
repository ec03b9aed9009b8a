"""The built-in strategies, their text form, and strategies written in Python."""

from collections import Counter

import pytest
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.strategies.registry import read_strategy
from oddslib.strategies.styles import DISCARDS

SHRINKAGE = ol.Rules("shrinkage")
RUNS = {
    "compare": lambda entries: ol.compare(entries, hands=20, seed=1),
    "round_robin": lambda entries: ol.round_robin(entries, hands=20, seed=1),
    "tournament": lambda entries: ol.tournament(entries, games=5, seed=1),
    "expected_shots": lambda entries: ol.expected_shots(strategy=entries, games=5, seed=1),
    "Hand": lambda entries: ol.Hand([50, 50], seed=1).play(entries),
}


class Caller(ol.Strategy):
    discards = "greedy"

    def act(self, view):
        return "call"


class Scripted(ol.Strategy):
    """Copies share the function, so a test can watch what they are shown."""

    name, discards = "Sly", "greedy"

    def __init__(self, act):
        self.act = act


@pytest.mark.parametrize("limit", ["fixed", "pot", "no"])
@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
@pytest.mark.parametrize(
    "others", [["caller"], ["random"], ["caller", "random", "caller"]], ids=str
)
def test_tight_clearly_beats_caller_and_random(game, limit, others):
    bots = [ol.Bot(style, discards="greedy") for style in ["tight", *others]]
    result = ol.compare(bots, ol.Rules(game, limit), hands=20_000, by="pair", seed=1)
    own = result[result["strategy"] == str(bots[0])]
    assert len(own) == len(others)
    assert (own["difference"] > 4 * own["stderr"]).all()


@pytest.mark.parametrize(
    ("parameter", "column"),
    [("looseness", "enters"), ("aggression", "raises"), ("bluffing", "raises")],
)
def test_a_parameter_moves_the_style_that_it_names(parameter, column):
    bots = [ol.Bot(**{parameter: value}) for value in (0, 0.5, 1)]
    low, middle, high = ol.compare(bots, hands=9000, seed=1)[column]
    assert low < middle < high


def test_bet_size_is_a_share_of_the_pot_after_a_call():
    for size, total in [(0.5, 40), (1, 60), (2, 100)]:
        hand = ol.Hand([5000, 5000], ol.Rules(blinds=20), cards=[None, "AsAh"], seed=1)
        assert hand.play(["caller", ol.Bot(bet_size=size)]).actions[0][2:] == ("raise", total)


def test_random_is_even_over_the_kinds_of_action_and_then_the_sizes():
    hands = (ol.Hand([6, 6], seed=seed).play(["caller", "random"]) for seed in range(900))
    counts = Counter(hand.actions[0][2:] for hand in hands)
    chances = {("fold", 0): 1 / 3, ("call", 1): 1 / 3} | {("raise", to): 1 / 9 for to in (4, 5, 6)}
    assert counts.keys() == chances.keys()
    for action, chance in chances.items():
        assert_within_error(counts[action] / 900, (chance * (1 - chance) / 900) ** 0.5, chance)


def test_greedy_keeps_the_best_made_hand_and_beats_random_discards():
    greedy, careless = (ol.Bot("caller", discards=way) for way in ("greedy", "random"))
    hand = ol.Hand([9, 9], SHRINKAGE, cards=["AsKd7h7c2s", None], board="7d9cJh3s4h", seed=1)
    assert hand.play([greedy, careless]).cards[0] == ("7h", "7c")
    result = ol.compare([greedy, careless], SHRINKAGE, hands=4000, seed=1)
    assert result["bb_per_100"][0] > 4 * result["stderr"][0]


@pytest.mark.parametrize(
    "bot",
    [
        ol.Bot("maniac"),
        ol.Bot("loose", looseness=0.1, aggression=1, bluffing=0, bet_size=2.5),
        *(ol.Bot("caller", discards=way) for way in DISCARDS),
        ol.Bot(bluffing=0.3, name="Ann, who said: x=1"),
    ],
    ids=str,
)
def test_a_bot_is_read_back_from_its_text(bot):
    assert read_strategy(str(bot)) == bot


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("tigth", "Did you mean 'tight'"),
        ("tight,bluffin=0.3", "Did you mean 'bluffing'"),
        ("tight,bluffing", "'bluffing'"),
        ("tight,bluffing=0.1,bluffing=0.2", "once"),
        ("tight,bluffing=often", "'often'"),
        ("tight,bluffing=nan", "nan"),
        ("tight,looseness=2", "0 to 1"),
        ("caller,bluffing=0.1", "has no bluffing"),
        ("tight,discards=worst", "'worst'"),
        ("no_such_module:Bot", "Could not load"),
        ("oddslib:NoSuchClass", "Could not load"),
        ("oddslib:Rules", "not a strategy"),
        (None, "not a strategy"),
        (Scripted, "Could not make a Scripted"),
        (ol.Strategy, "define act"),
    ],
)
def test_a_bad_strategy_is_refused(strategy, message):
    with pytest.raises(ol.InputError, match=message):
        ol.compare([strategy, "caller"], hands=10, seed=1)


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
@pytest.mark.parametrize(
    "own", [Caller, Caller(), f"{__name__}:Caller"], ids=["class", "instance", "text"]
)
def test_a_python_strategy_plays_as_its_compiled_twin(game, own):
    twin = ol.Bot("caller", discards="greedy", name="Caller")
    other = ol.Bot("maniac", bluffing=0, discards="greedy")
    for seed in range(10):
        first, second = (
            ol.Hand([60, 60], ol.Rules(game), seed=seed).play([entry, other])
            for entry in (own, twin)
        )
        assert repr(first) == repr(second)


def test_a_python_strategy_can_choose_its_discards():
    class KeepsLast(Caller):
        def discard(self, view):
            return view.cards[0]

    hand = ol.Hand([9, 9], SHRINKAGE, cards=["AsAhAd7c2s", None], seed=1)
    assert hand.play([KeepsLast, Caller]).cards[0] == ("7c", "2s")


@pytest.mark.parametrize("run", RUNS.values(), ids=list(RUNS))
def test_an_exception_stops_the_run_with_the_name_and_the_hand(run):
    views = []

    def act(view):
        views.append(view)
        raise KeyError("oops")

    with pytest.raises(ol.InputError, match="'Sly' raised KeyError: 'oops'") as caught:
        run([Scripted(act), "caller"])
    (view,) = views
    assert f"seat {view.seat} holding {' '.join(view.cards)}" in str(caught.value)
    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize("run", RUNS.values(), ids=list(RUNS))
@pytest.mark.parametrize("action", [None, "shove", 0, -1, True, 4.5, 10**30, ["call"]], ids=str)
def test_an_illegal_action_stops_the_run_with_the_name_and_the_hand(run, action):
    with pytest.raises(ol.InputError, match=r"'Sly' acted illegally.*It may fold.*holding"):
        run([Scripted(lambda _: action), "caller"])


def test_a_check_facing_a_bet_is_not_taken_for_a_call():
    with pytest.raises(ol.InputError, match=r"acted illegally.*check"):
        ol.Hand([9, 9], seed=1).play(["caller", Scripted(lambda _: "check")])


@pytest.mark.parametrize("card", [None, "Zz", "AsKs", "2c"])
def test_an_illegal_discard_stops_the_hand(card):
    own = Scripted(lambda _: "call")
    own.discard = lambda _: card
    with pytest.raises(ol.InputError, match=r"'Sly' acted illegally.*holding As Ks Qs Js Ts"):
        ol.Hand([9, 9], SHRINKAGE, cards=["AsKsQsJsTs", None], seed=1).play([own, Caller])


def test_ctrl_c_in_a_strategy_is_not_blamed_on_it():
    def act(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ol.compare([Scripted(act), "caller"], hands=10, seed=1)


@pytest.mark.parametrize("luck_removal", ["duplicate", "all"])
@pytest.mark.parametrize("seats", [2, 5])
def test_no_copy_of_a_strategy_meets_a_deal_twice(luck_removal, seats):
    met = []

    class Remembers(ol.Strategy):
        def act(self, view):
            if view.street == "river":
                met.append((self, view.board))
            return "call"

    own = Remembers()
    ol.compare([own] * seats, hands=20 * seats, luck_removal=luck_removal, seed=1)
    assert Counter(Counter(board for _, board in met).values()) == {seats * seats: 20}
    assert len(set(met)) == len(met)
    assert own not in dict(met)


def test_a_mixed_strategy_with_a_memory_follows_the_seed_on_any_threads():
    draws = []

    class Moody(ol.Strategy):
        turns = 0

        def act(self, view):
            self.turns += 1
            draws.append(view.random())
            return "fold" if draws[-1] < 0.5 or self.turns % 3 == 0 else "call"

    own = Moody()
    first = ol.compare([own, "loose"], hands=600, seed=1, threads=1)
    assert len(set(draws)) == len(draws)
    assert_within_error(sum(draws) / len(draws), (12 * len(draws)) ** -0.5, 0.5)
    assert_frame_equal(first, ol.compare([own, "loose"], hands=600, seed=1, threads=3))
    assert own.turns == 0


@pytest.mark.parametrize("style", ["tight", "loose", "maniac", "typical", "expert"])
@pytest.mark.parametrize("board", ["AsKdQhJcTs", "AsKsQsJsTs", "9s9d9h9cAs"])
@pytest.mark.parametrize("bet", [4, 198])
def test_nobody_folds_a_board_that_nothing_beats(style, board, bet):
    hand = ol.Hand([200, 200], board=board, seed=1)
    while hand.street != "river":
        hand.call()
    hand.raise_to(bet)
    chances = ol.Bot(style).range_probabilities(hand.view(1))
    # `typical` rules no hand out, so it slips now and then.
    assert chances.reindex(columns=["fold"], fill_value=0)["fold"].max() < 0.001
