from itertools import combinations
from random import Random

import pytest
import reference
import reference_shrinkage as plain
from expected import cases
from hypothesis import given, settings
from hypothesis import strategies as st

import oddslib as ol
from oddslib.shrinkage.policies import policy_for

ENDINGS = [category.replace(" ", "_") for category in reference.CATEGORIES]
DECKS = {"whole": range(52), "two suits": range(0, 52, 2), "six ranks": range(28, 52)}


def values_of(result):
    return dict(zip(result["discard"], result["value"], strict=True))


@pytest.mark.parametrize(
    "case",
    cases("discards"),
    ids=lambda case: "-".join([case["hand"], case["board"], case["dead"], case["versus"]]),
)
def test_values_match_the_reference_figures(case):
    result = ol.discard_values(
        case["hand"], board=case["board"], dead=case["dead"], versus=case["versus"], opponents=1
    )
    # The skilled figures are against another solver's policy.
    allowed = 0.01 if case["versus"] == "skilled" else 1e-9
    assert values_of(result) == pytest.approx(case["values"], abs=allowed)
    assert set(result["method"]) == {"exact"}
    assert result[ENDINGS].sum(axis=1).tolist() == pytest.approx([1] * len(result))


@pytest.mark.parametrize(("held", "shown"), [(5, 0), (4, 3), (3, 4)], ids=["deal", "flop", "turn"])
@pytest.mark.parametrize("deck", DECKS.values(), ids=list(DECKS))
@settings(max_examples=4)
@given(data=st.data())
def test_values_match_a_search_that_never_looks_ahead(held, shown, deck, data):
    # Dead cards shrink the deck until the search is quick.
    in_play = data.draw(st.permutations(deck))[: held + data.draw(st.integers(7, 9 + shown))]
    hand, board = in_play[:held], in_play[held : held + shown]
    dead = sorted(set(range(52)) - set(in_play))
    result = ol.discard_values(hand, board=board, dead=dead, versus="random", opponents=1)
    assert values_of(result) == pytest.approx(reference.discard_values(hand, board, dead))


def short_deck_spot(deck, held, shown, unseen, rng):
    """A hand, a board, dead cards, and the few cards that they leave."""
    cards = rng.sample(deck, held + shown + unseen)
    dead = sorted(set(range(52)) - set(cards))
    return cards[:held], cards[held : held + shown], dead, sorted(cards[held + shown :])


@pytest.mark.parametrize(("held", "shown", "unseen"), [(5, 0, 8), (4, 3, 10), (3, 4, 30)])
@pytest.mark.parametrize("deck", DECKS.values(), ids=list(DECKS))
@pytest.mark.parametrize("combos", [1, 12], ids=["hand", "range"])
def test_values_against_a_weighted_range_match_a_plain_search(held, shown, unseen, deck, combos):
    rng = Random(combos + held)
    unseen = min(unseen, len(deck) - held - shown)
    hand, board, dead, left = short_deck_spot(deck, held, shown, unseen, rng)
    pairs = rng.sample(list(combinations(left, 2)), combos)
    weights = {pair: rng.choice([0.1, 0.25, 1]) for pair in pairs}
    versus = ",".join(f"{reference.text(pair)}:{weight}" for pair, weight in weights.items())
    result = ol.discard_values(hand, board=board, dead=dead, versus=versus)
    expected = plain.discard_values(hand, board, left, plain.range_opponent(weights))
    assert values_of(result) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("held", "shown", "unseen"), [(4, 3, 9), (3, 4, 11)], ids=["flop", "turn"])
@pytest.mark.parametrize("deck", DECKS.values(), ids=list(DECKS))
@pytest.mark.parametrize("seed", range(2))
def test_values_against_skill_match_dealing_it_every_hand(held, shown, unseen, deck, seed):
    hand, board, dead, left = short_deck_spot(deck, held, shown, unseen, Random(seed))
    result = ol.discard_values(hand, board=board, dead=dead, opponents=1)
    opponent = plain.skilled_opponent(policy_for(2).discards, left)
    expected = plain.discard_values(hand, board, left, opponent)
    assert values_of(result) == pytest.approx(expected, abs=1e-9)


def test_the_endings_of_a_last_discard_count_the_rivers():
    hand, board = reference.cards("8h7hKc"), reference.cards("Kh6h5h5c")
    rivers = set(range(52)).difference(hand, board)
    for row in ol.discard_values(hand, board=board, versus="random").itertuples():
        kept = reference.cards(row.keep)
        ends = [reference.rank((*kept, *board, river))[0] for river in rivers]
        expected = [ends.count(number) / len(rivers) for number in range(len(ENDINGS))]
        assert [getattr(row, ending) for ending in ENDINGS] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("hand", "board", "discard", "holds", "draws"),
    [
        ("AsAdKs4c2h", "", "2h", "AA", "AKs"),
        ("AsKd7h4c2s", "", "As", "K7 high", ""),
        ("AsKd7h4c", "Kh8h7d", "4c", "two pair", "backdoor flush draw"),
        ("AhQh9c9d", "9h5h2c", "Qh", "set", "backdoor flush draw"),
        ("AhQh9c9d", "9h5h2c", "9c", "top pair", "nut flush draw"),
        ("8h7h2c", "Kh6h5c2d", "2c", "no pair", "flush draw, open-ender"),
        ("Th9hAc", "QhJsKs2d", "Ac", "straight", ""),
    ],
)
def test_a_row_says_what_the_kept_cards_hold(hand, board, discard, holds, draws):
    result = ol.discard_values(hand, board=board, opponents=1, trials=100, seed=1).set_index(
        "discard"
    )
    assert result.loc[discard, ["holds", "draws"]].tolist() == [holds, draws]


@pytest.mark.parametrize("versus", ["skilled", "random"])
def test_a_change_of_suits_changes_no_exact_value(versus):
    change = str.maketrans("cdhs", "hsdc")
    spot = {"hand": "AhKh9c5d", "board": "9h5h2c", "dead": "3s"}
    first = values_of(ol.discard_values(**spot, versus=versus))
    changed = {name: cards.translate(change) for name, cards in spot.items()}
    second = values_of(ol.discard_values(**changed, versus=versus))
    assert {card.translate(change): value for card, value in first.items()} == pytest.approx(second)


def test_discards_that_differ_only_by_suits_could_all_be_best():
    result = ol.discard_values("AsAdKh", board="Kc7c2h9h")
    assert result.set_index("discard").loc["As", "value"] == values_of(result)["Ad"]
    result = ol.discard_values("AsAdAh", board="Kc7d2s9h")
    assert result["could_be_best"].all()
    assert not result["loss"].any()


def test_earlier_discards_that_are_not_given_count_as_unseen():
    spot = {"board": "Kh6h5c2d", "versus": "KsKd"}
    unseen = values_of(ol.discard_values("8h7h2c", **spot))["2c"]
    seen = values_of(ol.discard_values("8h7h2c", dead="9h4h", **spot))["2c"]
    # Hearts but the 5 and the 2, which fill the set up, and three more 9s and 4s.
    assert (unseen, seen) == pytest.approx((13 / 43, 11 / 41))


@pytest.mark.parametrize(
    ("held", "board", "dead"), [("AsKd7h4c", "Kh8h7d", "2s"), ("AsKd7h", "Kh8h7d3c", "4c2sQd")]
)
def test_a_hand_may_be_given_as_dealt_with_its_discards_among_the_dead(held, board, dead):
    dealt, kept = (
        ol.discard_values(hand, board=board, dead=dead, opponents=1)
        for hand in ("AsKd7h4c2s", held)
    )
    assert dealt.equals(kept)
    dealt, kept = (
        ol.shrinkage_equity([hand, "greedy"], board=board, dead=dead, trials=99, seed=1)
        for hand in ("AsKd7h4c2s", held)
    )
    assert dealt.equals(kept)


def test_the_last_discard_is_worth_the_equity_of_what_is_kept():
    result = ol.discard_values("8h7hKc", board="Kh6h5c2d", dead="2s3c", versus="random")
    for row in result.itertuples():
        equity = ol.equity([row.keep, "random"], board="Kh6h5c2d", dead="2s3c" + row.discard)
        assert row.value == pytest.approx(equity["equity"][0])


def test_rows_are_exact_and_best_first_with_the_loss_of_each():
    result = ol.discard_values("AsKd7h4c", board="Kh8h7d", dead="2s", versus="random")
    promised = ["discard", "keep", "value", "loss", "stderr", "ci_low", "ci_high", "method"]
    assert list(result)[: len(promised)] == promised
    assert result["value"].is_monotonic_decreasing
    for row in result.itertuples():
        assert row.keep == "AsKd7h4c".replace(row.discard, "")
        assert row.loss == pytest.approx(result["value"][0] - row.value)
        assert (row.stderr, row.ci_low, row.ci_high) == (0, row.value, row.value)
        assert row.method == "exact"


@pytest.mark.parametrize(
    ("hand", "options", "message"),
    [
        ("AsKd7h4c", {}, "'AsKd7h4c' has 4 cards"),
        ("AsKd7h4c2s3s", {}, "6 cards"),
        ("AsKd7h4c2s", {"board": "Kh8h7d"}, "5 cards"),
        ("AsKd7h4c", {"board": "Kh8h"}, "board"),
        ("AsKd", {"board": "Kh8h7d2c3c"}, "2 cards"),
        ("AsAs7h4c2s", {}, "As is twice"),
        ("AsKd7h4c", {"board": "Kd8h7d"}, "Kd is in both"),
        ("AsKd7h4c", {"board": "Kh8h7d", "dead": "4c"}, "4c is in both"),
        ("AsKsQsJsAh", {"dead": [*range(39), 40, 41]}, "too few"),
        ("AsKd7h4c2s", {"opponents": 0}, "opponents"),
        ("AsKd7h4c2s", {"opponents": 8}, "eight players at most"),
        ("AsKd7h4c2s", {"versus": "nobody"}, "nobody"),
        ("AsKd7h4c2s", {"versus": "skiled"}, "'skiled'.*skilled"),
        ("AsKd7h4c2s", {"versus": "AsAh"}, "As is in both"),
        (
            "AsKd7h4c2s",
            {"versus": "QQ+ and greedy", "opponents": 3},
            "names 2 opponents, and opponents is 3",
        ),
        ("AsAdAh4c2s", {"versus": "AA"}, "No hand in 'AA' is left"),
        ("AsKd7h4c2s", {"versus": "KK", "opponents": 2}, "can hardly give 2 players"),
        ("AsKd7h4c2s", {"versus": "skilled 1%", "opponents": 7}, "can hardly give 7 players"),
        ("AsKd7h4c2s", {"versus": "skilled 20"}, "a share from 1% to 100%"),
        ("AsKd7h4c2s", {"versus": "greedy 0%"}, "a share from 1% to 100%"),
        ("AsKd7h4c2s", {"versus": "random 20%"}, "any two cards"),
        ("AsKd7h4c2s", {"versus": ["skilled"] * 8}, "eight players at most"),
        ("AsKd7h4c2s", {"versus": ["QsQd", "QsJs"]}, "Qs is in both"),
        ("AsKd7h4c2s", {"board": "Kh8h7d2c", "dead": "2s"}, "thrown in dead"),
        ("AsKd7h4c2s", {"board": "Kh8h7d", "dead": "2s4c"}, "has 3 cards"),
        ("AsKd7h4c2s", {"method": "exact"}, "no exact answer"),
        ("AsKd7h", {"board": "Kh8h7d2c", "opponents": 2, "method": "exact"}, "no exact answer"),
        ("AsKsQsJsAh", {"dead": range(8), "opponents": 7}, "too few for the board and 7 opponents"),
    ],
)
def test_bad_input_is_refused(hand, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.discard_values(hand, **options)


@pytest.mark.parametrize(
    ("hand", "board", "dead"),
    [("AsKs7h7c2s", "", "3c3d3h4c4d5c5d6c8c9cTcJcQc"), ("AsKd7h4h", "Kh8h7d", "2s")],
)
def test_endings_counted_by_ranks_match_those_counted_by_cards(hand, board, dead):
    # Weights that are not all equal take the plain path. One nudge barely moves the answer.
    nearly_random = ol.Range("random") - ol.Range("QdJd:0.000001")
    quick, plain = (
        ol.discard_values(hand, board=board, dead=dead, versus=versus).set_index("discard")
        for versus in ("random", nearly_random)
    )
    for column in ("value", "one_pair", "two_pair", "straight", "flush", "full_house"):
        assert quick[column].to_dict() == pytest.approx(plain[column].to_dict(), abs=1e-4)
