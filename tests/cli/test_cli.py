import io
import json
import os
import shlex
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.cli import main
from oddslib.cli.parser import build_parser
from oddslib.options import parameters_of
from oddslib.result_text import csv_text, readable_cells

# Only ever reached by a process that hangs.
PATIENCE_SECONDS = 120

COMMANDS = {
    "equity AsKs QdQc random --board Qs7s2d --dead 2c --trials 1e4 --seed 3": lambda: ol.equity(
        ["AsKs", "QdQc", "random"], board="Qs7s2d", dead="2c", trials=10_000, seed=3
    ),
    "equity 'QQ+, AKs:50%' 15% --board Ah7d2c": lambda: ol.equity(
        ["QQ+, AKs:50%", "15%"], board="Ah7d2c"
    ),
    "combos QQ+,AKs:0.5 TT+ --board Ah7d2c --by hand": lambda: ol.equity_by_combo(
        ["QQ+,AKs:0.5", "TT+"], board="Ah7d2c", by="hand"
    ),
    "next 9s8s AA,77 --board 7s6s2dAh --dead 2s": lambda: ol.equity_by_next_card(
        ["9s8s", "AA,77"], board="7s6s2dAh", dead="2s"
    ),
    "classes 15% --board Kh8h7d2c --dead As": lambda: ol.hand_classes(
        "15%", board="Kh8h7d2c", dead="As"
    ),
    "starting --opponents 2 --versus 15% --trials 5e4 --seed 3": lambda: ol.starting_hands(
        2, versus="15%", trials=50_000, seed=3
    ),
    "pot-odds 100 50": lambda: ol.pot_odds(100, 50),
    "pot-odds 100 50 --hands AsKs TT+ --board Qs7s2d": lambda: ol.pot_odds(
        100, 50, hands=["AsKs", "TT+"], board="Qs7s2d"
    ),
    "discard AsKd7h4c --board Kh8h7d --dead 2s --versus random": lambda: ol.discard_values(
        "AsKd7h4c", board="Kh8h7d", dead="2s", versus="random"
    ),
    "discard AsKd7h4c2s --opponents 3 --trials 2000 --seed 3": lambda: ol.discard_values(
        "AsKd7h4c2s", opponents=3, trials=2000, seed=3
    ),
    "shrinkage-equity AsKd7h QhQc9d8d --board Kh8h7d --dead 2s": lambda: ol.shrinkage_equity(
        ["AsKd7h", "QhQc9d8d"], board="Kh8h7d", dead="2s"
    ),
    "discard-loss greedy skilled-2 --players 3 --trials 500 --seed 3": lambda: ol.discard_loss(
        ["greedy", "skilled-2"], players=3, trials=500, seed=3
    ),
    "compare tight,bluffing=0.3 caller --limit pot --ante 1 --hands 200 --seed 3": lambda: (
        ol.compare(
            [ol.Bot(bluffing=0.3), "caller"], ol.Rules(limit="pot", ante=1), hands=200, seed=3
        )
    ),
    "compare loose random --by pair --luck-removal none --hands 200 --seed 3": lambda: ol.compare(
        ["loose", "random"], by="pair", luck_removal="none", hands=200, seed=3
    ),
    "round-robin tight loose caller --stack 20 --hands 200 --seed 3": lambda: ol.round_robin(
        ["tight", "loose", "caller"], stack=20, hands=200, seed=3
    ),
    "tournament tight loose --stack 10 20 --schedule 4 8 --games 20 --seed 3": lambda: (
        ol.tournament(["tight", "loose"], stack=[10, 20], schedule=[4, 8], games=20, seed=3)
    ),
    "shots --players 3 --beers 2 --games 50 --seed 3": lambda: ol.expected_shots(
        3, beers=2, games=50, seed=3
    ),
    "shots --beers 1 2 --tolerance 9 none --assign-share 1 --games 50 --seed 3": lambda: (
        ol.expected_shots(
            beers=[1, 2],
            tolerance=[9, None],
            assign_share=1,
            games=50,
            seed=3,
        )
    ),
}


@pytest.fixture
def run(capsys):
    """Run a command line in this process. Gives its status, output and messages."""

    def run_line(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run_line


def process(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, timeout=PATIENCE_SECONDS)


@pytest.mark.parametrize("line", COMMANDS)
def test_json_holds_every_digit_of_the_python_result(run, line):
    status, out, err = run(f"{line} --format json")
    assert (status, err) == (0, "")
    assert json.loads(out) == COMMANDS[line]().to_dict("records")


@pytest.mark.parametrize("line", COMMANDS)
def test_csv_holds_the_python_result(run, line):
    status, out, err = run(f"{line} --format csv")
    assert (status, err) == (0, "")
    # CSV writes an empty text as it does a missing one.
    found = pd.read_csv(io.StringIO(out), dtype={"best_against": str})
    found = found.fillna({"draws": "", "best_against": ""})
    assert_frame_equal(found, COMMANDS[line](), check_dtype=False)


@pytest.mark.parametrize("line", COMMANDS)
def test_the_table_has_a_line_for_each_row(run, line):
    status, out, err = run(line)
    assert (status, err) == (0, "")
    assert len(out.partition("\n\n")[0].splitlines()) == 1 + len(COMMANDS[line]())


def test_an_exact_table_has_percentages_and_no_error_bars(run):
    status, out, err = run("equity AsKs QdQc")
    heading, first, second, *_ = (line.split() for line in out.splitlines())
    assert (status, err) == (0, "")
    assert heading == ["hand", "equity", "win", "tie"]
    assert (first[:2], second[:2]) == (["AsKs", "46.21%"], ["QdQc", "53.79%"])
    assert "Exact" in out


def test_the_discard_table_starts_with_the_best(run):
    _, out, _ = run("discard AhKh9c --board 9h5h2cJd --dead 3s4d --versus random")
    assert out.splitlines()[1].split()[:4] == ["Kh", "Ah9c", "75.05%", "0.00%"]


def test_a_sampled_table_gives_its_interval_count_and_seed(run):
    _, out, _ = run("shots --players 2 --beers 1 --games 1000 --seed 42")
    for words in ("player 2", "95% interval", "1,000 games", "seed 42"):
        assert words in out


def test_a_comparison_is_followed_by_its_differences(run):
    _, out, _ = run("compare tight caller random --hands 3000 --seed 42")
    strategies, differences, note = out.split("\n\n")
    assert "bb per 100" in strategies
    assert len(differences.splitlines()) == 2 + 3
    assert "3,000 hands" in note


OWN_STRATEGIES = """
import oddslib as ol

class Folder(ol.Strategy):
    def act(self, view):
        return "fold"

class Broken(ol.Strategy):
    def act(self, view):
        return 1 / 0
"""


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    """A module of strategies in the working directory."""
    (tmp_path / "own_bots.py").write_text(OWN_STRATEGIES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield
    sys.modules.pop("own_bots", None)


@pytest.mark.usefixtures("own_module")
@pytest.mark.parametrize(
    ("command", "column", "value"),
    [
        ("compare --hands 20 --luck-removal none", "bb_per_100", -75),
        ("round-robin --hands 20", "bb_per_100", -75),
        ("tournament --games 5", "mean_place", 2),
    ],
)
def test_a_command_loads_a_strategy_from_the_working_directory(run, command, column, value):
    status, out, err = run(f"{command} own_bots:Folder caller --seed 1 --format json")
    assert (status, err) == (0, "")
    assert (json.loads(out)[0]["strategy"], json.loads(out)[0][column]) == ("Folder", value)

    status, out, err = run(f"{command} own_bots:Broken caller --seed 1")
    assert (status, out) == (2, "")
    assert err.startswith("oddslib: The strategy 'Broken' raised ZeroDivisionError")


def test_a_drawn_seed_is_reported_beside_the_data(run):
    line = "equity AsKs random --trials 1000 --format json"
    _, out, err = run(line)
    assert run(f"{line} --seed {err.split()[-1]}") == (0, out, "")


def test_progress_stays_out_of_the_data(run):
    _, out, err = run("equity AsKs random --trials 200000 --seed 1 --progress --format json")
    assert len(json.loads(out)) == 2
    assert "trials" in err


def test_the_unknown_error_of_one_game_is_null_in_json(run):
    _, out, _ = run("shots --players 2 --games 1 --seed 1 --format json")
    assert [row["stderr"] for row in json.loads(out)] == [None, None]


def test_a_name_stays_text_in_csv():
    names = ["=1+1", 'a,"b"\nc']
    result = ol.expected_shots([ol.Drinker(stack=3, name=name) for name in names], games=2, seed=1)
    assert pd.read_csv(io.StringIO(csv_text(result)))["player"].tolist() == ["'=1+1", names[1]]


@pytest.mark.parametrize("analysis", ANALYSES.values(), ids=list(ANALYSES))
def test_help_lists_every_argument_and_examples_that_parse(run, analysis):
    status, out, _ = run(f"{analysis.command} --help")
    examples = out.partition("examples:\n")[2].splitlines()
    assert status == 0
    assert examples
    for example in examples:
        words = shlex.split(example)[1:]
        assert build_parser(words).parse_args(words).handler
    for parameter in analysis.parameters:
        fields = parameter.option.fields
        for flag in parameters_of(fields) if fields else [parameter]:
            assert flag.name in out
        assert f"\n{parameter.name}\n" in analysis.function.__doc__


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("equity AsKs AsQd", "As"),
        ("equity AsKs QdQc --board 7h2c", "'7h2c'"),
        ("equity AsKs", "not 1"),
        ("equity" + " random" * 11, "not 11"),
        ("equity AsKs 1hQd", "1h"),
        ("equity AsKs random --trials -5", "-5"),
        ("equity AsKs random --trials many", "'many'"),
        ("equity AsKs random --format xml", "xml"),
        ("equity AsKs random --colour", "--colour"),
        ("equity", "hands"),
        ("equity AsKs QQ+,T9s+", "'T9s+'"),
        ("combos QQ+ random --by suit", "'suit'"),
        ("next AsKs QQ", "board"),
        ("starting --opponents 10", "not 10"),
        ("pot-odds 100 0", "not 0"),
        ("discard AsKd --versus random", "'AsKd'"),
        ("discard AsKd7h4c --board Kh8h --versus random", "board"),
        ("discard AsKd7h4c2s --opponents 8", "not 8"),
        ("chart --players 9", "not 9"),
        ("exploitability --policy nowhere.policy", "'nowhere.policy'"),
        ("shots --players 1", "not 1"),
        ("shots --players 11", "not 11"),
        ("shots --beers 0", "not 0"),
        ("shots --games -1", "not -1"),
        ("shots --players 3 --beers 2 4", "3 players"),
        ("compare tight", "not 1"),
        ("compare tight tigth", "Did you mean 'tight'"),
        ("icm 12 500 8 000 --prizes 5 3", "part of a larger number"),
        ("compare tight loose --hands 10.000", "10000 or 10"),
        ("compare tight loose --game omaha", "'omaha'"),
        ("compare tight no_such_module:Bot", "'no_such_module:Bot'"),
        ("round-robin tight", "not 1"),
        ("tournament tight loose --level-hands 5 --level-minutes 5", "not both"),
        ("shuffle", "shuffle"),
        ("", "COMMAND"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(run, line, quoted):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    (message,) = err.splitlines()
    assert message.startswith("oddslib: ")
    assert quoted in message


def test_the_installed_command_exits_with_status_2():
    command = Path(sysconfig.get_path("scripts"), "oddslib")
    done = process(command, "equity", "AsKs", "AsQd")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_importing_and_help_load_neither_pandas_nor_matplotlib():
    done = process(sys.executable, "-X", "importtime", "-m", "oddslib", "--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert all(f"oddslib {name}" in done.stdout for name in ("equity", "discard", "shots"))
    assert "oddslib" in imported
    assert not imported & {"pandas", "matplotlib"}


@pytest.mark.parametrize(
    "line",
    [
        "equity AsKs random --trials 1e12 --threads 1",
        "equity AsKs random random --method exact --threads 2",
        "shots --games 1e12 --threads 2",
        "compare tight loose --hands 1e12 --threads 2",
    ],
)
def test_ctrl_c_ends_a_long_run_with_status_130(line):
    # A test run in the background would pass on its own deafness to SIGINT.
    script = (
        "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "runpy.run_module('oddslib', run_name='__main__')"
    )
    command = [sys.executable, "-c", script, *line.split(), "--progress"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            # The bar appears once the run is under way.
            assert child.stderr.read(1)
            child.send_signal(signal.SIGINT)
            out, err = child.communicate(timeout=PATIENCE_SECONDS)
        finally:
            child.kill()
    assert (child.returncode, out) == (130, b"")
    assert b"Traceback" not in err


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("discard As Kd 7h 4c 2s", "Put quotes round"),
        ("equity AsKs QQ+, AK", "each range without spaces"),
        ("equity QQ+, AK AsKs", "each range without spaces"),
        ("shots --beers 2,4,6", "spaces between values"),
        ("compare tight loose --hands 10,000", "without commas"),
    ],
)
def test_a_common_slip_gets_its_remedy(run, command, hint):
    status, out, errors = run(command)
    assert (status, out) == (2, "")
    assert hint in errors


@pytest.mark.parametrize("format", ["table", "csv"])
def test_simulated_hands_can_be_repeated_from_the_seed_that_is_told(run, format):
    command = f"simulate tight loose --hands 3 --format {format}"
    _, first, errors = run(command)
    assert run(f"{command} --seed {errors.split()[-1]}")[1:] == (first, "")


def test_the_help_groups_commands_by_subject_and_names_their_games(run):
    blocks = {
        part.partition(":")[0]: " ".join(part.split()) for part in run("--help")[1].split("\n\n")
    }
    for each in ANALYSES.values():
        assert f"{each.command} {each.summary} [{each.games}]" in blocks[each.subject]


def in_shell(line, folder, **environment):
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-c", line],
        cwd=folder,
        env=os.environ | environment | {"PATH": path},
        capture_output=True,
        timeout=PATIENCE_SECONDS,
    )


@pytest.mark.parametrize(
    ("line", "unbuffered"),
    [
        ("ulimit -f 1; oddslib combos QQ+ TT+ --board Ah7d2c --format csv > out.csv", "1"),
        ("ulimit -f 0; oddslib --version > out.txt", ""),
        ("oddslib --help >&-", ""),
    ],
)
def test_output_that_cannot_be_written_gets_one_message_and_status_1(line, unbuffered, tmp_path):
    done = in_shell(line, tmp_path, PYTHONUNBUFFERED=unbuffered)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert message.startswith(b"oddslib: Could not write to standard output")


@pytest.mark.parametrize(("format", "name"), [("table", rb"Zo\xeb"), ("csv", "Zoë".encode())])
def test_an_output_that_is_not_utf8(format, name, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii"))
    assert (
        main(f"shots --players 2 --name Zoë Al --games 2 --seed 1 --format {format}".split()) == 0
    )
    assert name in written.getvalue()


def test_sigterm_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "a.svg").write_text("old")
    script = (
        "import pathlib, signal, sys; from oddslib.cli import main; "
        "pathlib.Path.write_bytes = lambda p, _: (p.touch(), signal.raise_signal(15)); "
        f"main(['pot-odds', '100', '50', '--plot', {str(tmp_path / 'a.svg')!r}])"
    )
    done = process(sys.executable, "-c", script)
    assert (done.returncode, done.stderr) == (-signal.SIGTERM, "")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.svg", "old")]


def test_a_small_loss_is_not_shown_as_minus_zero():
    frame = pd.DataFrame({"value": [-0.001, -0.01], "gain": [-0.0, -10.0]})
    cells = readable_cells(frame, {"value": ".2f", "gain": "+.0f"})
    assert cells == {"value": ["0.00", "-0.01"], "gain": ["+0", "-10"]}


@pytest.mark.parametrize(
    ("amounts", "shown"),
    [
        ([-0.00409, 0.0], ["-0.00409", "+0.00000"]),
        ([0.1234, 0.004], ["+0.123", "+0.004"]),
        ([0.05, -0.1 - 0.2], ["+0.05", "-0.30"]),
        ([1e-17, None], ["+0.00", "-"]),
        ([1234.567, 0.004], ["+1,234.57", "+0.00"]),
    ],
)
def test_amounts_get_the_decimals_that_their_stakes_need(amounts, shown):
    assert readable_cells(pd.DataFrame({"gain": amounts}), {"gain": "+,.2f"}) == {"gain": shown}


@pytest.mark.parametrize(
    ("stakes", "shown"),
    [("0.06 0.02", "0.06 0.02 -0.00409"), ("2500000 1250000", "2,500,000 1,250,000 -454,545.45")],
)
def test_a_call_can_be_read_at_any_stakes(run, stakes, shown):
    _, out, _ = run(f"pot-odds {stakes} --hands AhQh KsKd --board Kh8h7d2c")
    pot, bet, *_, value = out.splitlines()[1].split()
    assert f"{pot} {bet} {value}" == shown
