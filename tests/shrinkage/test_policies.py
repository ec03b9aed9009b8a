"""The shipped discard policies, their files, and the passes that solve them."""

import lzma
import subprocess
import sys
from itertools import combinations
from math import comb, prod
from random import Random

import numpy as np
import pytest
import reference
from expected import TOLERATED_ERRORS, assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib._ext.shrinkage import discard_solver as passes
from oddslib._ext.shrinkage.discard_policy import FLOP_SCALE, TURN_SHAPE
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.shrinkage import policies, solver
from oddslib.shrinkage.policies import TABLE_SIZES, policy_for, policy_path
from oddslib.shrinkage.policy_gains import exact_on_flop

SHIPPED = policy_path(2).read_bytes()
HEADER = SHIPPED.partition(b"\n")[0]


def test_each_table_size_has_its_own_policy_and_all_fit_in_8_megabytes():
    files = [policy_path(players).read_bytes().partition(b"\n") for players in TABLE_SIZES]
    assert [header.decode() for header, _, _ in files] == [
        f"oddslib discard policy, format 1, for {players} players" for players in range(2, 9)
    ]
    assert len({stream for _, _, stream in files}) == len(files)
    assert sum(len(stream) for _, _, stream in files) < 8e6


def test_no_policy_is_loaded_until_it_is_needed():
    script = (
        "import oddslib; from oddslib.shrinkage.policies import _loaded; "
        "oddslib.discard_values('8h7hKc', board='Kh6h5c2d', versus='random', opponents=1); "
        "print(_loaded.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"


@pytest.mark.parametrize("players", TABLE_SIZES)
def test_no_decision_favours_a_suit_or_depends_on_the_order_of_the_cards(players):
    policy, rng = policy_for(players), Random(players)
    for held, shown in [(5, 0), (4, 3), (3, 4)] * 300:
        # A short deck has many ties.
        cards = rng.sample(range(rng.choice([0, 32]), 52), held + shown)
        suits = rng.sample(range(4), 4)
        change = {card: card // 4 * 4 + suits[card % 4] for card in cards}
        changed = [change[card] for card in cards]
        board = changed[held : held + 3][::-1] + changed[held + 3 :]
        thrown = policy.discards(cards[:held], cards[held:])
        assert policy.discards(changed[:held][::-1], board) == sorted(map(change.get, thrown))


@pytest.mark.parametrize("players", TABLE_SIZES)
def test_a_policy_wins_its_fair_share_and_no_neighbour_does_better_at_its_table(players):
    others = [f"skilled-{size}" for size in (players - 1, players + 1) if size in TABLE_SIZES]
    result = ol.discard_loss(["skilled", "greedy", *others], players=players, trials=30_000, seed=1)
    own, greedy = result.iloc[0], result.iloc[1]
    assert_within_error(own["value"], own["value_stderr"], 1 / players)
    assert (own["loss"], own["stderr"]) == (0, 0)
    assert greedy["ci_low"] > 0
    assert (result["loss"] >= -TOLERATED_ERRORS * result["stderr"]).all()


def test_the_heads_up_policy_loses_at_a_full_table():
    assert ol.discard_loss("skilled-2", players=8, trials=80_000, seed=1)["ci_low"][0] > 0


def test_the_heads_up_policy_is_close_to_a_best_response():
    result = ol.exploitability(hands=8, flops=3, seed=1).set_index("stage")
    assert (result["gain"] >= -1e-12).all()
    assert result["gain"].iloc[:3].sum() == pytest.approx(result["gain"]["total"])
    assert result["gain"][["flop", "turn"]].sum() < 0.001
    # So few flops flatter the response at the deal.
    assert result["gain"]["total"] < 0.005


def test_the_best_response_on_a_flop_is_the_best_exact_discard():
    hand, flop = sorted(reference.cards("AhKhQs5c3h")), list(reference.cards("9h5h2c"))
    values, *_ = exact_on_flop(policy_for(2), hand, flop)
    for first, value in zip(hand, values, strict=True):
        keep = [card for card in hand if card != first]
        assert value == pytest.approx(ol.discard_values(keep, board=flop, dead=[first])["value"][0])


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    """Tables that always throw the highest card first, and then the lowest, and their file."""
    tables = policies.Tables(
        np.full(TURN_SHAPE, 7, "u1"), np.full(comb(52, 5), 16, "u1"), np.zeros(comb(52, 4), "u1")
    )
    tables.turn[0, 0, :3] = 255, 0, 128
    path = tmp_path_factory.mktemp("policies") / "careless.policy"
    policies.write_tables(tables, 2, path)
    return tables, path


def test_tables_come_back_from_their_file(careless):
    tables, path = careless
    assert all(map(np.array_equal, policies.read_tables(path), tables))


def test_a_poor_policy_is_found_out_on_any_number_of_threads(careless):
    one, two = (ol.exploitability(careless[1], hands=3, flops=1, seed=1, threads=n) for n in (1, 2))
    assert one["gain"].iloc[-1] > 0.05
    assert_frame_equal(one, two, check_exact=True)


DAMAGED = {
    "missing": (None, "No such file"),
    "empty": (b"", "damaged"),
    "not a policy": (b"hello\n", "not a policy"),
    "only a header": (HEADER + b"\n", "damaged"),
    "truncated": (SHIPPED[:5000], "damaged"),
    "one byte short": (SHIPPED[:-1], "damaged"),
    "one bit changed": (SHIPPED[:9000] + bytes([SHIPPED[9000] ^ 1]) + SHIPPED[9001:], "damaged"),
    "extended": (SHIPPED + b"more", "damaged"),
    "small tables": (HEADER + b"\n" + lzma.compress(b"\1" * 100), "damaged"),
    "impossible discards": (HEADER + b"\n" + lzma.compress(bytes(5_022_745), preset=0), "damaged"),
    "newer": (SHIPPED.replace(b"format 1", b"format 2", 1), "format 2, and not 1"),
}


@pytest.mark.parametrize(("content", "cause"), DAMAGED.values(), ids=list(DAMAGED))
def test_a_file_that_cannot_be_used_is_named_with_the_cure(content, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(policies, "FOLDER", tmp_path)
    if content is not None:
        policy_path(2).write_bytes(content)
    with pytest.raises(ol.InputError, match=f"2-players.policy.*{cause}.*make policies"):
        ol.discard_values("8h7hKc", board="Kh6h5c2d")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": 9}, "not 9"),
        ({"policy": "nowhere.policy"}, "no policy file 'nowhere.policy'"),
        ({"policy": __file__}, "not a policy"),
        ({"flops": 0}, "flops"),
        ({"hands": 0}, "hands"),
    ],
)
def test_bad_input_to_exploitability_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.exploitability(**options)


@pytest.mark.parametrize(("size", "distinct"), [(3, 1755), (4, 16_432)])
def test_the_solver_counts_every_board_once(size, distinct):
    boards = solver.distinct_boards(size)
    assert (len(boards), sum(count for _, count in boards)) == (distinct, comb(52, size))


def test_the_solver_goes_on_from_its_last_pass_after_ctrl_c(tmp_path, monkeypatch):
    """Quick stand-ins for the passes each depend on the one before."""
    made, stops = [], []

    def counted(result):
        if len(made) in stops:
            stops.remove(len(made))
            raise KeyboardInterrupt
        made.append(result)
        return result

    stand_ins = {
        "turn_table": lambda held, *_: counted(held[:3] + 1),
        "with_first_discards": lambda turn, _: counted(policies.Tables(turn, 2 * turn, 3 * turn)),
        "pairs_held": lambda tables, _: counted(tables.deal[:1] + tables.keep_ranks[:1]),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(solver, name, stand_in)
    monkeypatch.setattr(solver, "TURN_SHAPE", (3,))
    monkeypatch.setattr("oddslib.montecarlo.checkpoints.SAVING_SHARE", float("inf"))

    def solved():
        checkpoint = CheckpointFile(tmp_path / "checkpoint", "", every_seconds=0)
        return solver.solve(2, Executor(Run(0, 1, False), checkpoint))

    whole = solver.solve(2, Executor(Run(0, 1, False)))
    stops += range(9, 16)
    while stops:
        with pytest.raises(KeyboardInterrupt):
            solved()
    assert np.array_equal(solved(), whole)
    assert len(made) == 2 * 8


def test_the_solver_follows_every_deal_to_one_pair():
    sums, counts = passes.pairs_held(policy_for(2), [([0, 21, 46], 1)]).sum(axis=1, dtype=float)
    assert counts == 49 * comb(48, 2)
    # The turn may be any card outside the three that are kept.
    assert sums == pytest.approx(comb(49, 5) * 46, rel=0.005)


@pytest.mark.parametrize("opponents", [1, 3, 7])
def test_the_solver_gives_the_average_pair_a_fair_share_against_random_hands(opponents):
    held = np.ones(prod(TURN_SHAPE))
    sums, counts = passes.pair_shares(held, opponents, [([0, 21, 46, 50], 1)]).sum(axis=1)
    assert sums / counts == pytest.approx(1 / (opponents + 1), rel=0.05)


def test_the_solver_scores_keeps_as_the_policy_does():
    policy, flop, hand = policy_for(2), [0, 21, 46], [3, 20, 33, 47, 51]
    keeps = np.array(list(combinations(hand, 4))[::-1], np.uint8)
    totals = passes.keep_totals(policy, [(flop, 2)])[solver.subset_indexes(keeps)]
    scores = policy.flop_scores(hand, np.array([flop], np.uint8))[0]
    assert totals / (2 * FLOP_SCALE) == pytest.approx(scores)


@pytest.mark.parametrize("players", TABLE_SIZES)
def test_a_shipped_first_discard_has_the_best_mean_score_over_the_flops(players):
    policy, rng = policy_for(players), Random(players)
    for _ in range(2):
        hand = sorted(rng.sample(range(52), 5))
        flops = np.array(list(combinations(sorted(set(range(52)) - set(hand)), 3)), np.uint8)
        means = policy.flop_scores(hand, flops).mean(axis=0)
        for card in policy.discards(hand, []):
            assert means[hand.index(card)] == pytest.approx(means.max(), abs=1e-12)
