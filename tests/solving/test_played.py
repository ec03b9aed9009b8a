import pickle

import pytest

import oddslib as ol
from oddslib.cli import main

FLOP = "BTN raise 5, BB call, Ks9h5d"
RIVER = f"{FLOP}, check, check, 3c, check, check, 2d"
TIGHT = {"strategy": "tight", "players": 6}


def test_the_play_gives_the_spot_that_the_charts_give():
    solution = ol.solve(play=RIVER, **TIGHT)
    ranges = [ol.Range(ol.strategy_chart(RIVER + more, **TIGHT)) for more in ("", ", check")]
    typed = ol.solve(ranges, board="Ks9h5d3c2d", pot=11, stack=195, bet=2)
    assert solution.value == pytest.approx(typed.value, abs=0.01)
    assert solution.actions() == typed.actions()
    assert [*solution.range("second")] == [*ranges[1]]


def test_the_table_of_the_play_sets_the_pot_and_the_stack():
    table = {"blinds": (0.5, 1), "ante": 0.25, "stacks": [100, 40, 60]}
    play = RIVER.replace("raise 5", "raise 2.5bb")
    spot = ol.solve_spot(play=play, strategy="tight", **table).attrs["spot"]
    assert (spot["pot"], spot["stack"], spot["ranges"]) == (6.25, 37.25, ["BB", "BTN"])


def test_ranges_that_are_given_replace_those_of_the_play():
    assert ol.solve(["AA", "QQ"], play=RIVER, players=9).value == pytest.approx(11, abs=0.1)


def test_shrinkage_has_the_pairs_that_are_left_after_the_discards():
    solution = ol.solve(play=RIVER, game="shrinkage", strategy="tight", players=3)
    weights = solution.range("first").to_frame().groupby("hand")["weight"].mean()
    assert weights["T9o"] > 10 * weights.get("T4o", 0)


def test_a_play_that_the_strategy_never_makes_is_warned_of():
    with pytest.warns(UserWarning, match="makes no play like BTN's raise 5"):
        ol.solve(play=RIVER, strategy="caller")


def test_the_command_needs_no_ranges(capsys):
    assert main(["solve", "--play", RIVER, "--strategy", "tight"]) == 0
    assert "check" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "two ranges, or the play"),
        ({"play": "raise 5"}, "End it with the flop"),
        ({"play": FLOP + ", check"}, "What follows goes in line"),
        ({"play": "call, call, check, Ks9h5d", "players": 3}, "leaves 3 players"),
        ({"play": FLOP, "game": "shrinkage"}, "add the turn"),
        ({"play": FLOP, "stack": 100}, "give stacks"),
        ({"ranges": ["AA", "KK"], "blinds": 2}, "blinds is for the play"),
        ({"ranges": ["AA", "KK"], "strategy": "tight"}, "strategy is for the play"),
        ({"ranges": ["AA", "KK"], "board": "Ks9h5d", "game": "shrinkage"}, "add the turn"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.solve(**options)


def test_a_table_with_decimals_keeps_them_where_the_pot_is_whole(tmp_path):
    play = "call, check, Ks9h5d, check, check, 3c, check, check, 2d"
    small, large = (ol.solve(play=play, blinds=big, threads=1) for big in (1, 100))
    small.save(tmp_path / "small.solution")
    for each in (small, ol.load_solution(tmp_path / "small.solution")):
        assert each.actions() == ["check", "bet 1.5"]
        assert each.value == pytest.approx(large.value / 100)


def test_the_stacks_tell_how_many_were_dealt_in():
    spot = {"ranges": ["skilled", "skilled"], "play": RIVER, "stacks": [200] * 5, "bets": []}
    told, inferred = (ol.solve(**spot, players=players) for players in (5, None))
    assert inferred.ranges().equals(told.ranges())


@pytest.mark.parametrize("ranges", [None, ["AA,65s", "QQ"]])
def test_the_players_keep_the_positions_of_the_play(ranges, tmp_path):
    solution = ol.solve(ranges, play=RIVER.replace("BTN", "CO"), **TIGHT)
    solution.save(tmp_path / "river.solution")
    copies = ol.load_solution(tmp_path / "river.solution"), pickle.loads(pickle.dumps(solution))
    for each in (solution, *copies):
        assert each.actions("BB check, CO bet") == each.actions("check, second bet")
        for line in ("CO check", "SB check", "check, BB bet", "check, BTN bet"):
            with pytest.raises(ol.InputError, match="out of turn"):
                each.actions(line)


@pytest.mark.parametrize("name", ["SB", "BTN", "button"])
def test_heads_up_the_button_is_also_the_small_blind(name):
    assert "call" in ol.solve(["AA", "QQ"], play=RIVER).actions(f"BB check, {name} bet")
