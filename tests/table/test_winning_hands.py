"""What wins at showdown, against known frequencies and a plain simulation."""

import random
from math import comb

import numpy as np
import pytest
import reference

import oddslib as ol
from oddslib.describing.findings import setting
from oddslib.describing.result import Result

# How many seven-card hands there are of each class, weakest first.
SEVEN_CARDS = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]


@pytest.mark.parametrize(
    "table",
    [{"players": 2}, {"players": 9}, {"game": "shrinkage", "players": 3, "discards": "random"}],
    ids=["heads-up", "nine", "random discards"],
)
def test_a_player_holds_the_known_seven_card_frequencies(table):
    assert sum(SEVEN_CARDS) == comb(52, 7)
    found = ol.winning_hands(**table, trials=100_000, seed=1)
    assert (
        abs(found["held"] - np.divide(SEVEN_CARDS, comb(52, 7))) < 4 * found["held_stderr"]
    ).all()
    assert found[["probability", "held"]].sum().tolist() == pytest.approx([1, 1])


def test_against_a_plain_simulation():
    deals, counts, shuffler = 2000, np.zeros((3, 9)), random.Random(1)
    deck = reference.cards("".join(rank + suit for rank in "23456789TJQKA" for suit in "cdhs"))
    for _ in range(deals):
        cards = shuffler.sample(list(deck), 11)
        ranks = [reference.rank((*cards[:5], *cards[at : at + 2])) for at in (5, 7, 9)]
        counts[0, max(ranks)[0]] += 1
        for rank in ranks:
            counts[1, rank[0]] += 1
            counts[2, rank[0]] += rank == max(ranks)
    found = ol.winning_hands(players=3, trials=200_000, seed=1)
    chance, holds = found["probability"], found["holds_up"]
    assert (abs(counts[0] / deals - chance) < 4 * np.sqrt(chance * (1 - chance) / deals)).all()
    # The three players of a deal are linked, so they count as one sample.
    errors = np.sqrt(holds * (1 - holds) / np.maximum(counts[1] / 3, 1))
    assert (abs(counts[2] / np.maximum(counts[1], 1) - holds) < 4 * errors)[:7].all()


def test_a_pot_goes_to_at_least_one_unbeaten_hand_and_at_most_all():
    found = ol.winning_hands("shrinkage", players=4, trials=20_000, seed=1).iloc[1:7]
    winners = 4 * found["held"] * found["holds_up"] / found["probability"]
    assert winners.between(0.85, 1.5).all()


def test_threads_do_not_change_the_answer():
    one, two = (ol.winning_hands(players=9, trials=40_000, seed=3, threads=n) for n in (1, 2))
    assert one.equals(two)


def test_precision_is_reached():
    assert ol.winning_hands(precision=0.003, seed=1)["stderr"].max() <= 0.003


def test_a_hand_that_was_never_held_has_no_chance_of_holding_up():
    found = ol.winning_hands(trials=1, seed=1)
    assert found["holds_up"].isna().tolist() == (found["held"] == 0).tolist()


@pytest.mark.parametrize(
    "arguments",
    [
        {"game": "omaha"},
        {"players": 1},
        {"players": 2.5},
        {"players": 24},
        {"game": "shrinkage", "players": 9},
        {"game": "shrinkage", "discards": "psychic"},
        {"trials": 0},
        {"trials": 10, "precision": 0.1},
    ],
    ids=str,
)
def test_bad_arguments(arguments):
    with pytest.raises(ol.InputError):
        ol.winning_hands(**arguments)


def test_a_plot_or_a_report_names_any_game_but_holdem():
    def asked(frame):
        return setting(Result.read(frame))

    assert "Shrinkage" in asked(ol.winning_hands(players=3, game="shrinkage", trials=100))
    assert "Omaha hi-lo" in asked(ol.equity(["As2sKdKc", "Ad2h9cTc"], game="omaha-hi-lo"))
    assert asked(ol.winning_hands(players=3, trials=100)) == ["3 players"]
