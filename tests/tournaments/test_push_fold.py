import pickle
from functools import cache
from itertools import product

import numpy as np
import pytest
import reference_push_fold as reference
from expected import assert_within_error, cases
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.cards.combos import CLASS_NAMES
from oddslib.engine.rules import setup_for
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Run
from oddslib.odds import matchups
from oddslib.tournaments.scoring import exact_scores, sampled_scores
from oddslib.tournaments.spots import HeadsUp, Spot

CHIPS = 10**8
STACKS, PRIZES, ANTE = (6, 14, 9), (50, 30, 20), 0.25


def spot_of(stacks, prizes=(), ante=0):
    setup = setup_for(ol.Rules(blinds=CHIPS, ante=round(ante * CHIPS)), len(stacks))
    return Spot(setup, tuple(round(stack * CHIPS) for stack in stacks), prizes or ())


@cache
def three_handed(prizes):
    return ol.push_fold(STACKS, prizes, ante=ANTE, deals=120_000, seed=1)


def test_the_table_of_matchups_has_the_exact_equities():
    table = matchups.equities()
    for row, column in np.random.default_rng(1).integers(0, 169, (12, 2)):
        exact = ol.equity([CLASS_NAMES[row], CLASS_NAMES[column]], method="exact")
        assert table[row, column] == pytest.approx(exact["equity"][0], abs=1e-7)


def test_every_matchup_adds_up_to_a_known_equity_against_a_random_hand():
    chances = matchups.chances()
    mean = (matchups.equities() * chances).sum(axis=1) / chances.sum(axis=1)
    for hand in ("AA", "T9s", "72o"):
        exact = ol.equity([hand, "random"], method="exact")["equity"][0]
        assert mean[CLASS_NAMES.index(hand)] == pytest.approx(exact, abs=1e-7)
    np.testing.assert_allclose(chances, chances.T)
    assert chances.sum() == pytest.approx(1)


@pytest.mark.parametrize("case", cases("push_fold"), ids=lambda case: str(case["stack"]))
def test_heads_up_agrees_with_a_linear_program(case):
    result = ol.push_fold([case["stack"]] * 2, by="situation")
    value = case["small_blind_value"]
    assert result.attrs["values"] == pytest.approx([-value, value], abs=1e-6)
    assert result["share"].tolist() == pytest.approx([case["push"], case["call"]], abs=1e-4)
    assert max(result.attrs["exploitability"]) < 1e-6
    assert result[["seat", "position", "action"]].to_numpy().tolist() == [
        [1, "SB", "push"],
        [0, "BB", "call"],
    ]


def test_heads_up_only_the_shorter_stack_matters_and_prizes_are_chips():
    chips, prizes = ol.push_fold([7, 7], ante=0.1), ol.push_fold([13, 7], [70, 30], ante=0.1)
    np.testing.assert_allclose(prizes["probability"], chips["probability"], atol=1e-3)
    np.testing.assert_allclose(prizes["gain"], 2 * chips["gain"], atol=1e-3)
    assert prizes.attrs["values"][1] == pytest.approx(30 + 2 * (7 + chips.attrs["values"][1]))


def test_a_big_blind_that_is_all_in_from_posting_has_no_decision():
    result = ol.push_fold([0.8, 10]).set_index("hand")
    assert result["position"].tolist() == ["SB"] * 169
    equity = ol.equity(["32o", "random"], method="exact")["equity"][0]
    assert result["gain"]["32o"] == pytest.approx(1.6 * equity - 0.3, abs=1e-6)


@pytest.mark.parametrize("prizes", [None, (50, 25, 15, 7, 3), (65, 35)], ids=str)
def test_every_ending_pays_what_the_rules_say(prizes):
    stacks, random = [4, 20, 9, 4, 12.5, 2], np.random.default_rng(1)
    tree = spot_of(stacks, prizes, ante=0.2).tree
    for all_in in product([False, True], repeat=6):
        strengths = random.integers(1, 4, 6).tolist()
        expected = reference.payoffs(stacks, all_in, strengths, 0.2, prizes)
        assert tree.outcome(all_in, strengths) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("prizes", [None, PRIZES], ids=str)
def test_three_players_results_agree_with_plainly_dealt_hands(prizes):
    result, count = three_handed(prizes), 100_000
    hands, beaten = reference.deals(3, count, seed=2)
    table = np.zeros((2, 2, 2, 3, 3, 3, 3))
    for key in np.ndindex(table.shape[:-1]):
        table[key] = reference.payoffs(STACKS, key[:3], key[3:], ANTE, prizes)
    before = {
        (2, "first in"): {},
        (0, "first in"): {2: 0},
        (0, "facing BTN"): {2: 1},
        (1, "facing BTN"): {2: 1, 0: 0},
        (1, "facing SB"): {2: 0, 0: 1},
        (1, "facing BTN and SB"): {2: 1, 0: 1},
    }
    charts = dict(list(result.groupby(["seat", "situation"], sort=False)))
    assert list(charts) == list(before)
    luck = np.random.default_rng(3).random((count, 3))

    def play(forced):
        actions, reached = np.zeros((count, 3), int), {}
        for (seat, situation), earlier in before.items():
            here = reached[seat, situation] = (actions[:, [*earlier]] == [*earlier.values()]).all(1)
            chances = forced.get(seat, charts[seat, situation]["probability"].to_numpy())
            actions[here, seat] = luck[here, seat] < chances[hands[here, seat]]
        return table[*actions.T, *beaten.T], reached

    paid, reached = play({})
    stderr = np.hypot(paid.std(axis=0) / count**0.5, [s["stderr"] for s in result.attrs["seats"]])
    assert_within_error(result.attrs["values"], stderr, paid.mean(axis=0))
    gains = [play({s: np.ones(169)})[0][:, s] - play({s: np.zeros(169)})[0][:, s] for s in range(3)]
    kinds = [
        np.arange(169) % 14 == 0,
        ["s" in n for n in CLASS_NAMES],
        ["A" in n for n in CLASS_NAMES],
    ]
    for ((seat, situation), chart), kind in product(charts.items(), map(np.array, kinds)):
        rows, here = chart[kind], reached[seat, situation] & kind[hands[:, seat]]
        assert_within_error(rows["frequency"].sum(), 1.2 * here.std() / count**0.5, here.mean())
        gain, stderr = np.average(rows[["gain", "stderr"]], axis=0, weights=rows["frequency"])
        seen = gains[seat][here]
        assert_within_error(gain, np.hypot(stderr, seen.std() / len(seen) ** 0.5), seen.mean())


@pytest.mark.parametrize(("prizes", "total"), [(None, 0), (PRIZES, 100)], ids=str)
def test_three_players_end_near_an_equilibrium(prizes, total):
    result = three_handed(prizes)
    assert sum(result.attrs["values"]) == pytest.approx(total, abs=1e-6)
    assert max(result.attrs["exploitability"]) < 0.005
    clear = result[result["gain"].abs() > 10 * result["stderr"]]
    assert len(clear) > 400
    np.testing.assert_allclose(clear["probability"], clear["gain"] > 0, atol=0.05)
    loss = (result["gain"].clip(0) - result["probability"] * result["gain"]) * result["frequency"]
    np.testing.assert_allclose(loss.groupby(result["seat"]).sum(), result.attrs["exploitability"])


def test_intervals_cover_the_exact_answers_of_two_players():
    spot = spot_of([9, 12], ante=0.1)
    # A poor strategy, so that both players have something to gain.
    strength = matchups.equities().mean(axis=1)
    strategy = np.array([0.8 * (strength > 0.5), strength > 0.6])
    exact = exact_scores(spot, HeadsUp(spot), strategy)
    runs = [sampled_scores(Executor(Run(s, 1, False)), spot, strategy, 10_000) for s in range(200)]
    for name in ("gain", "value", "exploitability"):
        truth, found = getattr(exact, name).value, [getattr(run, name) for run in runs]
        covered = np.mean([(each.low <= truth) & (truth <= each.high) for each in found])
        assert 0.93 <= covered <= (0.97 if name == "gain" else 0.99), name
    gains = np.array([run.gain.value for run in runs])
    assert_within_error(gains.mean(axis=0), gains.std(axis=0) / 199**0.5, exact.gain.value)
    # A suited hand shares its deals with the offsuit one, so this shows a slip in the flushes.
    errors = (gains - exact.gain.value).reshape(200, 2, 13, 13)
    suitedness = np.triu(errors - errors.swapaxes(2, 3)).sum(axis=(2, 3))
    assert_within_error(suitedness.mean(axis=0), suitedness.std(axis=0) / 199**0.5, 0)


def test_the_two_figures_of_exploitability_err_on_either_side_of_the_truth():
    spot = spot_of([10, 10])
    strategy = ol.push_fold([10, 10])["probability"].to_numpy().reshape(2, 169)
    runs = [sampled_scores(Executor(Run(s, 1, False)), spot, strategy, 2000) for s in range(20)]
    assert np.mean([run.held_out.value for run in runs]) < -1e-4
    assert np.mean([run.exploitability.value for run in runs]) > 1e-4


def test_folded_hands_leave_the_deck_rich_in_aces():
    result = ol.push_fold([10] * 6, deals=10_000, seed=1)
    assert len(result) == 62 * 169
    last = result.query("position == 'SB' and situation == 'first in'").set_index("hand")
    assert last["frequency"]["AA"] > 1.15 * last["frequency"]["55"]
    faced = result.groupby("position", sort=False)["frequency"].sum()
    assert faced.index.tolist() == ["UTG", "HJ", "CO", "BTN", "SB", "BB"]
    np.testing.assert_allclose(faced[:5], 1, atol=0.04)


def test_on_the_bubble_of_a_satellite_even_aces_fold():
    result = ol.push_fold([20, 20, 1.5, 30], [1, 1, 1], deals=50_000, seed=1)
    chart = result.query("position == 'BB' and situation == 'facing BTN'").set_index("hand")
    assert chart["probability"]["AA"] == 0
    assert chart["ci_high"]["AA"] < 0


def test_the_rows_by_situation_sum_up_those_by_hand():
    hands, brief = (ol.push_fold(STACKS, deals=2000, seed=1, by=by) for by in ("hand", "situation"))
    for row, (_, chart) in zip(
        brief.itertuples(), hands.groupby(["seat", "situation"], sort=False), strict=True
    ):
        assert row.frequency == pytest.approx(chart["frequency"].sum())
        combos = (chart["probability"] * matchups.COMBO_COUNTS).sum()
        assert row.share == pytest.approx(combos / 1326)
        assert ol.Range(row.range).to_frame()["weight"].sum() == pytest.approx(combos, abs=5)


def test_a_seed_gives_one_answer_on_any_threads():
    one, three = (ol.push_fold(STACKS, deals=120_000, seed=1, threads=n) for n in (1, 3))
    assert_frame_equal(one, three, check_exact=True)
    assert one.attrs == three.attrs


class StoppingCheckpoints:
    """Keeps every state as a file would, and interrupts each loop at its tenth step."""

    def __init__(self):
        self.saved, self.offers = {}, {}

    def load(self, name):
        return pickle.loads(self.saved[name]) if name in self.saved else {}

    def offer(self, name, state):
        self.saved[name], self.offers[name] = pickle.dumps(state), self.offers.get(name, 0) + 1
        if self.offers[name] == 10:
            raise KeyboardInterrupt


def test_an_interrupted_solve_resumes_to_the_same_answer():
    job, checkpoints = ANALYSES["push_fold"].job(STACKS, deals=5000, seed=1), StoppingCheckpoints()
    for _ in ("solving", "scoring"):
        with pytest.raises(KeyboardInterrupt):
            job.answer(Executor(job.run, checkpoints))
    resumed, whole = job.answer(Executor(job.run, checkpoints)), job.run_here()
    assert_frame_equal(resumed.frame(), whole.frame(), check_exact=True)
    assert resumed.attrs == whole.attrs


def test_a_spot_can_be_sent_to_a_worker_once_its_tree_is_grown():
    spot = spot_of(STACKS, PRIZES)
    assert spot.decisions == pickle.loads(pickle.dumps(spot)).decisions


@pytest.mark.parametrize(
    ("seats", "positions"),
    [
        (3, "BTN"),
        (4, "CO BTN"),
        (5, "UTG CO BTN"),
        (7, "UTG LJ HJ CO BTN"),
        (8, "UTG UTG+1 LJ HJ CO BTN"),
        (9, "UTG UTG+1 UTG+2 LJ HJ CO BTN"),
    ],
)
def test_positions_have_their_usual_names(seats, positions):
    spot = spot_of([10] * seats)
    assert spot.positions == ["SB", "BB", *positions.split()]
    assert len(spot.decisions) == 2**seats - 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stacks": [10]}, "2 to 9 players, not 1"),
        ({"stacks": [10] * 10}, "2 to 9 players, not 10"),
        ({"stacks": 10}, "list.*not 10"),
        ({"stacks": [10, 0]}, "not 0"),
        ({"stacks": [10, 5000]}, "divide them by the big blind"),
        ({"stacks": [10, 0.5]}, "nobody with a decision"),
        ({"prizes": [3, 2, 1]}, "3 prizes for 2 players"),
        ({"prizes": [5, 5]}, "same prize"),
        ({"ante": -1}, "ante.*not -1"),
        ({"ante": 0.1, "big_blind_ante": 1}, "not both"),
        ({"small_blind": 2}, "small_blind.*not 2"),
        ({"by": "player"}, "'hand', 'situation' or 'seat'"),
        ({"deals": 10}, "deals.*not 10"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.push_fold(**{"stacks": [10, 10]} | options)
