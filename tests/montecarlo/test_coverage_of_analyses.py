"""Every analysis that states an interval has a test of how often it holds the true value."""

from pathlib import Path

import numpy as np
import pytest

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES

SEEDS = 120
CALLERS = {"strategy": "caller", "threads": 1}
FLOP = {"hands": ["AsKs", "QQ+", "76s"], "board": "Qs7s2d", "method": "sample"}

# For each analysis: its other arguments, the name of its count, and a small count.
CASES = {
    "expected_shots": (CALLERS | {"beers": [1, 2], "tolerance": "8-30"}, "games", 30),
    "shrink_and_drink": (CALLERS | {"players": 2, "hands_per_game": 2}, "games", 30),
    "equity_by_next_card": (FLOP, "trials", 3000),
    "pot_odds": ({"pot": 100, "bet": 50, **FLOP}, "trials", 300),
    "starting_hands": ({"opponents": 2}, "trials", 4000),
    "winning_hands": ({"players": 3}, "trials", 200),
    "discard_values": ({"hand": "8h7hKc", "board": "Kh6h5c2d", "opponents": 2}, "trials", 200),
    "discard_loss": ({"discards": ["greedy", "random"]}, "trials", 200),
    "round_robin": ({"strategies": ["tight", "caller"]}, "hands", 200),
    "tournament": ({"strategies": ["caller", "random"], "stack": 5}, "games", 30),
}
# The analyses whose test stands beside their others, or needs more than these cases offer.
ELSEWHERE = {
    "equity": "montecarlo/test_coverage.py::test_with_a_count",
    "equity_by_combo": (
        "montecarlo/test_coverage.py::test_for_classes_whose_combos_have_unequal_weights"
    ),
    "action_values": "decisions/test_action_values.py::test_intervals_cover_the_exact_values",
    "mistakes": (
        "decisions/test_mistakes.py::test_intervals_cover_a_sum_of_zero_where_all_actions_are_equal"
    ),
    "fit_typical": "decisions/test_typical.py::test_the_scores_intervals_cover_on_every_street",
    "bet_value": "odds/test_bet_value.py::test_sampled_errors_cover_the_exact_values",
    "shrinkage_equity": (
        "shrinkage/test_unknown_opponents.py::test_intervals_cover_the_exact_value_of_the_same_keep"
    ),
    "shrinkage_chart": (
        "shrinkage/test_shrinkage_chart.py::"
        "test_rare_hands_reach_the_precision_apart_and_agree_with_dealing"
    ),
    "exploitability": "montecarlo/test_coverage_of_analyses.py::test_a_few_slow_hands_are_covered",
    "compare": (
        "table/test_matches.py::"
        "test_identical_strategies_tie_and_their_intervals_cover_at_their_rate"
    ),
    "push_fold": (
        "tournaments/test_push_fold.py::test_intervals_cover_the_exact_answers_of_two_players"
    ),
    "train": "learning/test_learner.py::test_the_intervals_of_training_cover_a_longer_match",
    "best_response": (
        "learning/test_best_response.py::test_the_intervals_of_a_response_cover_a_longer_scoring"
    ),
    "strategy_chart": "solving/test_charts.py::test_the_intervals_of_a_chart_cover_a_larger_sample",
    "solve_flops": (
        "solving/test_solution_reports.py::test_the_means_over_a_subset_cover_those_over_all_flops"
    ),
    "review": "histories/test_reviews.py::test_review_intervals_cover",
    "bankroll": "histories/test_reviews.py::test_ruin_covers_the_formula_and_grows_with_doubt",
    "compare_setups": "drinking/test_bar_limit_setups.py::test_intervals_cover_rare_differences",
    "best_play": "drinking/test_best_play.py::test_the_stated_gains_cover_the_true_ones",
    "shot_choices": "drinking/test_shot_choices.py::test_the_intervals_cover_the_first_choice",
    "plan_night": "drinking/test_plan_night.py::test_the_intervals_cover_the_true_figures",
}


def states_an_interval(analysis):
    columns = [column for shape in analysis.results for column in shape.columns]
    return any(column.endswith(("stderr", "ci_low")) for column in columns)


def test_every_analysis_with_an_interval_has_a_case():
    stating = {name for name, analysis in ANALYSES.items() if states_an_interval(analysis)}
    assert stating - CASES.keys() - ELSEWHERE.keys() == set()
    for test in ELSEWHERE.values():
        file, _, name = test.partition("::")
        assert f"def {name}(" in (Path(__file__).parents[1] / file).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", CASES)
def test_intervals_of_small_runs_cover_the_answer_of_a_large_one(name):
    arguments, unit, count = CASES[name]
    analysis = ANALYSES[name]

    def run(count, seed):
        frame = analysis.function(**arguments, **{unit: count}, seed=seed)
        shape = max(analysis.results, key=lambda each: len(each.columns & {*frame.columns}))
        rows = frame.sort_values(list(shape.rows))
        return rows[[shape.headline, "ci_low", "ci_high"]].to_numpy().T

    truth = run(100 * count, SEEDS)[0]
    value, low, high = np.swapaxes([run(count, seed) for seed in range(SEEDS)], 0, 1)
    assert ((low - 1e-12 <= truth) & (truth <= high + 1e-12)).mean() >= 0.91
    # This is sharper than counting misses. It fails if the intervals are a fifth too narrow.
    margins = np.where(value < truth, high - value, value - low) + 1e-12
    assert np.sqrt(np.mean(((value - truth) / margins) ** 2)) < 1.15 / 1.96


def test_a_few_slow_hands_are_covered():
    runs = [ol.exploitability(hands=3, flops=1, seed=seed) for seed in range(16)]
    pooled = sum(run["gain"] for run in runs) / len(runs)
    assert np.mean([pooled.between(run["ci_low"], run["ci_high"]) for run in runs]) >= 0.91


def test_the_spiral_of_a_few_short_nights_is_covered():
    night = {"strategy": "caller,discards=random", "hands_per_game": 3, "threads": 1}
    truth = ol.shrink_and_drink(4, **night, games=10_000, seed=999)["spiral"][0]
    runs = [ol.shrink_and_drink(4, **night, games=30, seed=seed).iloc[0] for seed in range(100)]
    assert np.mean([run["spiral"] == 0 for run in runs]) > 0.1
    assert (
        np.mean([abs(run["spiral"] - truth) <= 1.96 * run["spiral_stderr"] for run in runs]) > 0.93
    )
