"""A command with few options says what it took the question to be."""

import pytest

import oddslib as ol
from oddslib.cli import main


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("winning-hands --trials 100", "The game is hold'em, for 2 players."),
        ("discard-loss greedy --trials 100", "The game is Shrinkage, for 2 players."),
        ("compare tight loose --hands 100", "hold'em, no limit, with stacks of 100 big blinds."),
        (
            "compare tight loose --hands 100 --rake 0.05 --rake-cap 3 --ante 0.5",
            "100 big blinds, a big blind of 2, an ante of 0.5 and a rake of 5% up to 3.",
        ),
        ("strategy-chart --rake 0.045", "100 big blinds and a rake of 4.5%."),
        ("strategy-chart --players 6 --big-blind-ante 2", "and a big blind ante of 2."),
        ("strategy-chart --players 6 --straddle 4", "and a straddle of 4 (unless heads-up)."),
        ("round-robin tight loose --hands 100 --limit fixed", "hold'em, fixed limit"),
        ("tournament tight loose --games 5 --stack 5 10", "The game is hold'em, no limit."),
        (
            "strategy-chart",
            "“expert” in the BTN seat. The game is hold'em, no limit, for 2 players",
        ),
        ("starting --trials 1000", "against 1 opponent (random)."),
        ("shrinkage-equity AsKd7h4c2s random --trials 100", "“random” discards at random."),
        ("push-fold 30 100", "With 30 big blinds at stake, smaller raises do"),
        ("setups beers=1 beers=2 --games 10", "Shots in a game"),
    ],
)
def test_what_was_left_unsaid_is_told(command, words, capsys):
    assert main(command.split()) == 0
    assert words in " ".join(capsys.readouterr().out.split())


def test_a_review_leaves_passers_by_out_of_its_tables(tmp_path, capsys):
    ol.simulate(["tight", "loose"], hands=30, out=tmp_path / "long.phhs", seed=1)
    ol.simulate(["tight", "maniac"], hands=1, out=tmp_path / "short.phhs", seed=1)
    main(["review", str(tmp_path)])
    printed = capsys.readouterr().out
    assert "maniac" not in printed
    assert "The table shows 2 of 3 rows." in printed


@pytest.mark.parametrize("flag", [[], ["--source"]])
def test_bankroll_takes_its_hands_as_review_does(flag, tmp_path, capsys):
    ol.simulate(["tight", "loose"], hands=200, out=tmp_path / "hands.phhs", seed=1)
    assert main(["bankroll", *flag, str(tmp_path), "--player", "tight", "--trials", "100"]) == 0
    assert "risk of ruin" in capsys.readouterr().out
