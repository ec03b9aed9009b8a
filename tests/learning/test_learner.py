"""Self-play, on games that are small enough to solve exactly."""

import copy
from itertools import permutations

import numpy as np
import pytest
from expected import cases

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.cards.notation import card_text
from oddslib.learning import learner, self_play
from oddslib.montecarlo.checkpoints import CheckpointFile

FIXED = ol.Rules(limit="fixed")
QUICK = {"players": 3, "stack": [4, 30], "deals": 6000, "hands": 30}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def three_hand_deck(monkeypatch):
    """Deal only three hands on one board, as in Kuhn's poker. Returns them, once it has dealt."""
    real, deck = learner.deal_batch, {}

    def deal(setup, count, seed, *others):
        if not deck:
            # The first 16 deals share a board.
            buckets, strengths, cards, boards, _ = real(setup, 16, 3, *others)
            three = next(
                list(deals)
                for deals in permutations(range(16), 3)
                if all(len({*row}) == 3 for row in (*buckets[0][:, deals], strengths[0, deals]))
            )
            deck.update(parts=(buckets[0][:, three].T, strengths[0, three], cards[0, three]))
            deck.update(board=boards[0])
        seated = np.array([*permutations(range(3), 2)]).T
        seated = seated[:, np.random.default_rng(seed).integers(6, size=count)]
        buckets, strengths, cards = (part[seated] for part in deck["parts"])
        boards = np.tile(deck["board"], (count, 1))
        batch = buckets.swapaxes(1, 2), strengths, cards, boards, np.zeros((3, count), np.float32)
        return [np.ascontiguousarray(part) for part in batch]

    monkeypatch.setattr(learner, "deal_batch", deal)
    return deck


def after(hand, action):
    hand = copy.copy(hand)
    hand._act(action)
    return hand


def best_winnings(weighted_hands, seat, bot):
    """The exact best response, over hands that look the same to its seat."""
    first = weighted_hands[0][1]
    if first.is_over:
        return sum(w * (h.stacks[seat] - h.starting_stacks[seat]) for w, h in weighted_hands)
    actions = ["fold", "call"] if first.to_call else ["check"]
    actions += [first.min_raise_to] if first.min_raise_to else []
    values = []
    for action in actions:
        reached = [
            (weight * chance, after(hand, action))
            for weight, hand in weighted_hands
            if (chance := 1 if hand.to_act == seat else chance_of(action, bot, hand))
        ]
        values.append(best_winnings(reached, seat, bot) if reached else 0)
    return max(values) if first.to_act == seat else sum(values)


def chance_of(action, bot, hand):
    return bot.probabilities(hand.view(hand.to_act)).get(action, 0)


def test_it_reaches_the_equilibrium_of_a_game_with_three_hands(three_hand_deck):
    ol.train(players=2, stack=2, deals=1_000_000, hands=2, out="small.strategy", seed=1)
    holes = [card_text(cards[:2].tolist()) for cards in three_hand_deck["parts"][2]]
    board = card_text(three_hand_deck["board"].tolist())

    def most_won(bot, seat):
        deals = [
            [[own, other][:: 1 - 2 * seat] for other in holes if other != own] for own in holes
        ]
        return sum(
            best_winnings(
                [(1 / 6, ol.Hand([4, 4], cards=cards, board=board)) for cards in alike],
                seat,
                bot,
            )
            for alike in deals
        )

    def exploitability(bot):
        """In bb/100. The game's value lies between the two seats' figures, so 0 is a solution."""
        return 100 * (most_won(bot, 0) + most_won(bot, 1)) / 2 / 2

    # Rounding its probabilities to twelfths accounts for about half of what is left.
    assert 0 <= exploitability(ol.load_strategy("small.strategy")) < 2
    assert exploitability(ol.Bot("tight")) > 15


def test_it_calls_an_all_in_blind_with_just_the_hands_that_have_the_odds():
    rules = ol.Rules(blinds=(1, 20))
    ol.train(rules, players=2, stack=1, deals=300_000, hands=2, out="call.strategy", seed=1)
    bot, checked = ol.load_strategy("call.strategy"), 0
    for row in cases("starting_hands"):
        equity = (row["win"] + row["tie"] / 2) / (row["win"] + row["lose"] + row["tie"])
        if abs(equity - 19 / 40) > 0.035:
            cards = f"{row['hand'][0]}s{row['hand'][1]}{'s' if row['hand'][-1] == 's' else 'h'}"
            view = ol.Hand([20, 20], rules, cards=[None, cards]).view(1)
            assert (bot.probabilities(view).get("call", 0) > 0.5) == (equity > 19 / 40), cards
            checked += 1
    assert checked > 110


@pytest.mark.parametrize("game", ["holdem", "shrinkage"])
def test_a_seed_gives_the_same_file_on_any_threads(game, tmp_path):
    tables = [
        ol.train({"game": game}, **QUICK, out=f"{n}.strategy", threads=n, seed=4) for n in (1, 3)
    ]
    assert (tmp_path / "1.strategy").read_bytes() == (tmp_path / "3.strategy").read_bytes()
    assert tables[0].equals(tables[1])


class StoppingFile(CheckpointFile):
    def offer(self, name, state):
        self.save({name: state})
        if name == "training" and state["counts"][1] == 20:
            raise KeyboardInterrupt


def test_a_stopped_run_with_no_seed_goes_on_to_the_same_file(tmp_path, monkeypatch):
    options = QUICK | {"players": 2, "deals": 30_000}
    monkeypatch.setattr(self_play, "CheckpointFile", StoppingFile)
    with pytest.raises(KeyboardInterrupt):
        ol.train(FIXED, **options, out="stopped.strategy")
    assert [path.name for path in tmp_path.iterdir()] == ["stopped.strategy.checkpoint"]
    # From the start again it would be stopped again.
    seed = ol.train(FIXED, **options, out="stopped.strategy").attrs["seed"]
    monkeypatch.setattr(self_play, "CheckpointFile", CheckpointFile)
    ol.train(FIXED, **options, out="whole.strategy", seed=seed)
    stopped, whole = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert stopped == whole


def test_a_study_keeps_the_file_in_its_result_folder(tmp_path):
    ol.run_study({"seed": 1, "analyses": {"own": {"kind": "train", **QUICK}}}, out="results")
    (path,) = tmp_path.glob("results/[!.]*/*.strategy")
    assert [each.name for each in tmp_path.iterdir()] == ["results"]
    assert len(ol.compare([path, "tight"], hands=20)) == 2


def test_the_intervals_of_training_cover_a_longer_match():
    hits = []
    for seed in range(12):
        short = {"players": 2, "stack": 8, "deals": 500, "hands": 600, "seed": seed}
        row = ol.train(FIXED, **short, out="own.strategy").set_index("opponent").loc["maniac"]
        long = ol.compare(["own.strategy", "maniac"], FIXED, stack=8, hands=20_000, seed=99)
        hits.append(row["ci_low"] <= long["bb_per_100"][0] <= row["ci_high"])
    assert sum(hits) >= 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": "notes.txt"}, "ends in .strategy"),
        ({"out": "nowhere/own.strategy"}, "no folder"),
        ({"stack": [30, 4]}, "the least and the most"),
        ({"stack": []}, "the least and the most"),
        ({"deals": 0}, "deals"),
        ({"players": 11}, "players"),
    ],
)
def test_bad_input_is_refused_before_any_training(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.train(**{"deals": 10**10} | options)


def test_checking_writes_nothing(tmp_path):
    ANALYSES["train"].job()
    assert not list(tmp_path.iterdir())


def test_a_short_run_in_fixed_limit_settles_enough_to_beat_a_preset():
    found = ol.train(FIXED, players=2, deals=2_000_000, hands=60_000, out="own.strategy", seed=1)
    assert found.set_index("opponent")["ci_low"]["tight"] > 3
