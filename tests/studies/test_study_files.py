"""Study files: their keys, sweeps and tables, and the flags of a run."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from studied import FLOP, SAMPLED, command, computed, manifest, study, written

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.workers import on_threads
from oddslib.shrinkage import chart, solver
from oddslib.studies import running, study_files

TURN = {"hands": ["AsKs,QQ", "77+"], "board": "Qs7s2d3c"}
RIVER = {"ranges": ["KK,65s", "AQs"], "board": "KsQd7h4c2s", "pot": 100, "stack": 100}
TWO = ["tight", "loose"]
CALLS = [
    ("equity", TURN),
    ("equity", {"hands": ["AsKs", "QQ+", "random"], "precision": 0.01}),
    ("equity_by_combo", TURN),
    ("equity_by_combo", {**TURN, "by": "hand", "trials": 2000}),
    ("equity_by_next_card", TURN),
    ("equity_by_next_card", {**TURN, "trials": 2000}),
    ("starting_hands", {"opponents": 2, "trials": 5000}),
    ("pot_odds", {"pot": 100, "bet": 50, **TURN}),
    ("pot_odds", {"pot": 100, "bet": 50}),
    ("winning_hands", {"players": 3, "trials": 500}),
    ("action_values", {"hand": "AhJh", "line": "raise 6, call, Kh8h7d, check", "trials": 200}),
    ("action_values", {"hand": "QsQd", "line": "call", "players": 3, "by": "class", "trials": 99}),
    ("action_values", {"hand": "AhJh", "line": "raise 6", "trials": 64}),
    ("hand_classes", {"hand": "15%", "board": "Kh8h7d"}),
    ("discard_values", {"hand": "8h7hKc", "board": "Kh6h5c2d", "versus": "KK+,AK"}),
    ("discard_values", {"hand": "8h7hKc", "board": "Kh6h5c2d", "opponents": 2, "trials": 500}),
    ("shrinkage_equity", {"hands": ["AsKd7h", "QhQc9d8d"], "board": "Kh8h7d"}),
    ("shrinkage_chart", {"by": "kind", "trials": 2000}),
    ("discard_loss", {"discards": ["greedy"], "trials": 200}),
    ("exploitability", {"hands": 2, "flops": 2}),
    ("compare", {"strategies": TWO, "rules": {"limit": "pot"}, "hands": 200}),
    ("compare", {"strategies": TWO, "by": "pair", "hands": 200}),
    ("train", {"players": 2, "stack": 5, "deals": 600, "hands": 20}),
    ("best_response", {"strategy": "loose", "deals": 600, "hands": 100}),
    ("best_response", {"strategy": "loose", "by": "action", "deals": 600, "hands": 100}),
    ("strategy_chart", {"strategy": "tight"}),
    ("round_robin", {"strategies": [*TWO, "caller"], "hands": 200}),
    ("tournament", {"strategies": TWO, "stack": 10, "games": 20}),
    ("icm", {"stacks": [50, 30, 20], "prizes": [7, 3]}),
    ("push_fold", {"stacks": [10, 10]}),
    ("review", {"path": "hands.phhs"}),
    ("bet_value", {"pot": 100, "bet": 50, "calls": "TT+", **TURN}),
    ("bankroll", {"win_rate": 5, "std_dev": 90, "hands": 1000, "trials": 200}),
    ("solve_spot", RIVER),
    ("solve_flops", {"ranges": ["KK+", "AQs"], "pot": 10, "stack": 5, "bets": [1], "flops": 4}),
    ("solve_discards", {"ranges": ["KsKd5h", "AhJh7s"], "board": "Kh8h7d2c", "pot": 4, "stack": 8}),
    ("mistakes", {"path": "hands.phhs", "decisions": 1, "min_depth": 10}),
    ("fit_typical", {"path": "hands.phhs"}),
    ("explore_solution", {"path": "river.solution"}),
    ("simulate", {"strategies": TWO, "hands": 5}),
    ("replay", {"path": "hands.phhs", "equity": True, "precision": 0.02}),
    ("expected_shots", {"players": [{"beers": 1}, {"beers": 2, "tolerance": 9}], "games": 30}),
    ("expected_shots", {"players": 2, "beers": 1, "by": "host", "games": 30}),
    ("expected_shots", {"players": 2, "beers": 1, "by": "story"}),
    ("expected_shots", {"players": 2, "beers": 1, "by": "game", "games": 5}),
    ("compare_setups", {"setups": ["beers=1", "beers=2"], "games": 30}),
    ("best_play", {"players": 2, "beers": 0.5, "games": 30, "search_games": 100}),
    ("shot_choices", {"stack": [9, 12], "won": 2, "games": 30}),
    ("plan_night", {"players": ["Al", "Bo"], "beers": 1, "hours": 1, "games": 30}),
    ("shrink_and_drink", {"players": 2, "hands_per_game": 3, "games": 20}),
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(keys, **options):
    return ol.run_study(study(one=keys), **options)["one"]


def test_every_analysis_has_a_call():
    assert {kind for kind, _ in CALLS} == ANALYSES.keys()


class ThroughPickle(Executor):
    """For a job's own executor. One that the job makes for itself never leaves the process."""

    def run_chunks(self, chunks):
        copies = (replace(each, kernel=pickle.loads(pickle.dumps(each.kernel))) for each in chunks)
        return on_threads(copies, self.run.threads)


@pytest.mark.parametrize(("kind", "arguments"), CALLS)
def test_a_table_equals_the_direct_call_with_its_kernels_pickled(kind, arguments, monkeypatch):
    # The chart's pass over every flop takes seconds, and a few flops go the same way.
    monkeypatch.setattr(solver, "_flops_with_spade", lambda rank: [((4 * rank + 3, 0, 5), 1)])
    # What is found from those few must not be kept for later tests.
    monkeypatch.setattr(chart, "_FIRST_DISCARDS", {})
    ol.simulate(TWO, hands=2, out="hands.phhs", seed=1)
    if kind == "explore_solution":
        ol.solve_spot(**RIVER, out="river.solution")
    seeded = any(parameter.name == "seed" for parameter in ANALYSES[kind].parameters)
    with monkeypatch.context() as patch:
        patch.setattr("oddslib.analysis.jobs.Executor", ThroughPickle)
        direct = ANALYSES[kind].function(**arguments, **({"seed": 7} if seeded else {}))
    found = table({"kind": kind, **arguments})
    assert_frame_equal(found, direct, check_exact=True)
    assert found.attrs.keys() >= direct.attrs.keys()
    for key in direct.attrs.keys() - {"inputs", "seed"}:
        assert found.attrs[key] == direct.attrs[key]


def test_a_file_with_a_command_for_its_kind_and_loose_rules(tmp_path, capsys):
    text = """
        title = "Zoë's"
        seed = 3
        [analyses.match]
        kind = "round-robin"
        strategies = ["tight", "loose"]
        limit = "pot"
        hands = 2e2
    """
    (tmp_path / "s.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    status, out, errors = command(capsys, "s.toml")
    assert (status, errors) == (0, "")
    assert "results/match.csv" in out
    direct = ol.round_robin(TWO, ol.Rules(limit="pot"), hands=200, seed=3)
    assert_frame_equal(ol.load_results("results")["match"], direct, check_exact=True)
    assert manifest(tmp_path / "results")["title"] == "Zoë's"


BAD = [
    ({**FLOP, "bord": "2c"}, "no key 'bord' in analyses.bad. Did you mean 'board'?"),
    ({**FLOP, "sweep": {"daed": ["2c"]}}, "'daed' in analyses.bad.sweep. Did you mean 'dead'?"),
    ({**FLOP, "kind": "equty"}, "analyses.bad.kind cannot be 'equty'. Did you mean 'equity'?"),
    ({"knd": "equity"}, "no key 'knd' in analyses.bad. Did you mean 'kind'?"),
    ({"hands": []}, "analyses.bad.kind is missing"),
    ({"kind": "equity"}, "analyses.bad needs hands"),
    (3, "analyses.bad must be a table"),
    ({**FLOP, "title": 3}, "analyses.bad.title must be text"),
    ({**FLOP, "threads": 2}, "no key 'threads'"),
    ({**FLOP, "precision": float("nan")}, "analyses.bad.precision must be a finite"),
    ({**FLOP, "sweep": {"dead": ["2c", "As"]}}, "analyses.bad, dead = 'As': As is in both"),
    ({**FLOP, "sweep": {"board": [""]}}, "gives board and sweeps it too"),
    ({**FLOP, "sweep": {"dead": []}}, "analyses.bad.sweep.dead must be a list"),
    ({**FLOP, "sweep": {"dead": "2c"}}, "analyses.bad.sweep.dead must be a list"),
    ({**FLOP, "sweep": {"dead": ["2c", "2c"]}}, "has a value twice"),
    ({**FLOP, "sweep": {"seed": {"from": 1, "to": 3, "stp": 1}}}, "Did you mean 'step'?"),
    ({**FLOP, "sweep": {"seed": {"from": 3, "to": 1}}}, "sweep.seed.to must be"),
    ({**FLOP, "sweep": {"seed": {"from": 1, "to": 3, "step": 0}}}, "sweep.seed.step must be"),
    ({**FLOP, "sweep": {"seed": {"from": 0, "to": 1e12}}}, "limit of 100,000 points"),
    (
        {**FLOP, "sweep": {name: {"from": 1, "to": 1000} for name in ("seed", "trials")}},
        "1,000,000 points, over the limit",
    ),
    ({"kind": "shots", "sweep": {"by": ["host"]}}, "varies 'by'"),
    ({"kind": "shots", "players": [{"beer": 1}, {}]}, "Did you mean 'beers'?"),
    ({"kind": "compare", "strategies": TWO, "rules": {"limt": "no"}}, "Did you mean 'limit'?"),
    ({"kind": "compare", "strategies": TWO, "rules": {"ante": 1}, "ante": 2}, "not both"),
    ({"kind": "simulate", "strategies": TWO, "out": "x.phhs"}, "would write a file"),
    ({"kind": "replay", "path": "nowhere.phh"}, "nowhere.phh"),
    ({"table": "nowhere.csv"}, "Could not read 'nowhere.csv'"),
    ({"table": "spots.csv", "dead": "Zz"}, "'Zz'"),
    ({"table": "spots.csv", "sweep": {"method": ["exact", "smple"]}}, "Did you mean 'sample'?"),
]


@pytest.mark.parametrize(("keys", "message"), BAD)
def test_a_fault_in_the_last_analysis_stops_the_run_before_any_work(
    keys, message, tmp_path, monkeypatch
):
    written(tmp_path / "spots.csv", "player1,player2\nAA,KK\nQQ,JJ\n")
    monkeypatch.setattr("oddslib.montecarlo.chunks.Chunk.run", lambda _: pytest.fail("Worked"))
    with pytest.raises(ol.InputError) as error:
        ol.run_study(study(good=SAMPLED, bad=keys))
    assert message in str(error.value)
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("titel = 'x'", "In s.toml: There is no key 'titel' in the top of the study. Did you mean"),
        ("seed = 1\ntitle = ", "s.toml is not valid TOML"),
        ("", "one or more named analyses"),
        ("seed = -1\n[analyses.a]\nkind = 'shots'", "seed must be"),
        ("[analyses.'../a']\nkind = 'shots'", "'../a' cannot be one"),
        ("[analyses.a]\nkind = 'shots'\n[analyses.A]\nkind = 'shots'", "but for letter case"),
        ("[analyses.a]\nkind = 'shots'\nbeers = 2020-01-01", "In s.toml, analyses.a: beers"),
        ("".join(f"[analyses.a{n}]\n" for n in range(1001)), "limit of 1,000 analyses"),
    ],
    ids=range(8),
)
def test_a_bad_file_gets_one_message_and_status_2(text, message, tmp_path, capsys):
    status, out, errors = command(capsys, written(tmp_path / "s.toml", text))
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_a_study_file_has_a_size_limit(tmp_path):
    path = written(tmp_path / "s.toml", " " * (study_files.MAX_STUDY_BYTES + 1))
    with pytest.raises(ol.InputError, match="limit of 10 MB"):
        ol.run_study(path)


def test_a_grid_leads_with_its_arguments_and_shares_the_seed():
    found = table({**SAMPLED, "sweep": {"board": ["", "2c3d7h"], "dead": ["9c", "9d", "9h"]}})
    assert list(found.columns[:4]) == ["board", "dead", "point", "hand"]
    assert found["point"].tolist() == np.arange(1, 7).repeat(3).tolist()
    assert found["dead"][::3].tolist() == ["9c", "9d", "9h"] * 2
    for (board, dead), rows in found.groupby(["board", "dead"]):
        direct = ol.equity(SAMPLED["hands"], board=board, dead=dead, trials=2000, seed=7)
        assert_frame_equal(rows[direct.columns].reset_index(drop=True), direct, check_exact=True)


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ({"from": 0.1, "to": 0.3, "step": 0.1}, [0.1, 0.2, 0.3]),
        ({"from": 1, "to": 6, "step": 2}, [1, 3, 5]),
        ({"from": 1, "to": 2}, [1, 2]),
        ({"small": 1, "large": 9}, ["small", "large"]),
        ([2, 0.5], [2, 0.5]),
    ],
)
def test_the_ways_to_give_a_sweep(values, labels):
    found = table({"kind": "pot_odds", "pot": 10, "sweep": {"bet": values}})
    assert found.iloc[:, 0].tolist() == labels


def test_swept_lists_names_that_clash_and_long_seeds_get_columns():
    sweep = {"beers": [1, [1, 2]], "games": [5], "seed": [2**100]}
    found = table({"kind": "shots", "players": 2, "sweep": sweep})
    labels = found[["beers", "given_games", "seed"]].drop_duplicates().values.tolist()
    assert labels == [["1", 5, str(2**100)], ["1 2", 5, str(2**100)]]


def test_shared_random_numbers_sharpen_a_difference():
    keys = {"kind": "shots", "players": 2, "beers": 2, "games": 100}
    sweep = {"seed": {"from": 1, "to": 12}, "bet_mistakes": [0, 0.001]}
    shots = table({**keys, "sweep": sweep})["shots"].to_numpy().reshape(12, 2, 2)[..., 0]
    assert np.std(shots[:, 0] - shots[:, 1]) < np.std(shots[:, 0] - np.roll(shots[:, 1], 1)) / 2


def test_rows_of_a_table_beside_the_study_give_any_argument_and_cross_a_sweep(tmp_path):
    written(tmp_path / "in/nights.csv", "Night;Beers;Assign share;seed\nFri;1 2;50%;1\nSat;;0,25;2")
    text = "[analyses.one]\nkind='shots'\ntable='nights.csv'\nplayers=2\nbeers=3\ngames=9\n"
    found = ol.run_study(written(tmp_path / "in/s.toml", text + "sweep.bet=[1, 2]"))["one"]
    assert list(found.columns[:6]) == ["Night", "beers", "assign_share", "seed", "bet", "point"]
    for point, beers, share, seed, bet in [(2, [1, 2], 0.5, 1, 2), (3, 3, 0.25, 2, 1)]:
        direct = ol.expected_shots(2, beers=beers, assign_share=share, seed=seed, bet=bet, games=9)
        assert found["shots"][found["point"] == point].tolist() == direct["shots"].tolist()


def test_the_seed_of_the_run_replaces_the_studys_but_not_an_analysis_own(tmp_path):
    found = ol.run_study(study(plain=SAMPLED, own={**SAMPLED, "seed": 2}), seed=1)
    for name, seed in [("plain", 1), ("own", 2)]:
        assert_frame_equal(found[name], ol.equity(SAMPLED["hands"], trials=2000, seed=seed))
        assert found[name].attrs["seed"] == seed
    assert manifest(tmp_path / "results")["seed"] == 1


def test_a_drawn_seed_is_kept_for_the_next_run(tmp_path):
    unseeded = {"analyses": {"one": SAMPLED}}
    first = ol.run_study(unseeded)["one"]
    assert computed(unseeded, "results") == {"one": 0}
    seed = manifest(tmp_path / "results")["seed"]
    assert_frame_equal(first, ol.equity(SAMPLED["hands"], trials=2000, seed=seed))


def test_trials_replace_each_kind_of_count():
    found = ol.run_study(
        study(
            spot={"kind": "equity", "hands": ["AA", "KK"], "precision": 1e-6},
            match={"kind": "compare", "strategies": TWO, "hands": 10**9},
            night={"kind": "shots", "beers": 1},
            exact={**FLOP, "method": "exact"},
            both={**FLOP, "sweep": {"method": ["exact", "sample"]}},
            swept={**FLOP, "sweep": {"trials": [10, 20]}},
            odds={"kind": "pot_odds", "pot": 2, "bet": 1},
            known={"kind": "pot_odds", "pot": 2, "bet": 1, "equity": 0.3},
            bet={"kind": "bet_value", "pot": 2, "bet": 1, "fold_equity": 0.5, "equity": 0.3},
            story={"kind": "shots", "beers": 1, "by": "story"},
        ),
        trials=40,
    )
    assert {*found["spot"]["trials"], *found["match"]["hands"], *found["night"]["games"]} == {40}
    assert set(found["exact"]["method"]) == {"exact"}
    assert found["both"]["trials"].tolist()[2:] == [40, 40]
    assert found["swept"]["trials"].tolist() == [10, 10, 20, 20]


def test_the_flags_reach_the_analyses(tmp_path, capsys):
    text = "[analyses.one]\nkind='equity'\nhands=['AA','KK','random']\ntrials=10"
    written(tmp_path / "s.toml", text)
    for flag, value in [("precision", 0.004), ("trials", 500)]:
        assert command(capsys, "s.toml", f"--{flag}", value, "--seed", 5, "--threads", 1)[0] == 0
        direct = ol.equity(["AA", "KK", "random"], seed=5, **{flag: value})
        assert_frame_equal(ol.load_results("results")["one"], direct, check_exact=True)
        assert manifest(tmp_path / "results")["options"][flag] == value


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 1, "precision": 1}, "not both"),
        ({"workers": 1, "scheduler": "x"}, "not both"),
        ({"workers": 0}, "workers must be"),
        ({"scheduler": " "}, "scheduler must be"),
        ({"trials": 0}, "trials must be"),
        ({"allow_code": "no"}, "allow_code must be"),
        ({"out": ""}, "Give out"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ol.InputError, match=message):
        table(FLOP, **options)


def test_a_dry_run_sizes_a_job_of_days_and_writes_nothing(tmp_path, capsys):
    text = "[analyses.one]\nkind='equity'\nhands=['AA','KK']\ntrials=1e13\nsweep.seed=[1, 2, 3]"
    path = written(tmp_path / "s.toml", text)
    status, out, _ = command(capsys, path, "--dry-run", "--format", "json")
    (row,) = json.loads(out)
    assert (status, row["points"], row["to_compute"], row["saved_before"]) == (0, 3, 3, 0)
    assert row["about_seconds"] > 0
    assert list(tmp_path.iterdir()) == [path]


def test_a_dry_run_counts_saved_work_and_changes_nothing(tmp_path):
    table({**FLOP, "sweep": {"dead": ["2c"]}})
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    longer = study(one={**FLOP, "sweep": {"dead": ["2c", "3c", "4c"]}})
    plan = ol.run_study(longer, dry_run=True)["plan"]
    assert plan[["points", "saved_before", "to_compute"]].values.tolist() == [[3, 1, 2]]
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


def test_progress_shows_the_time_left_on_standard_error(tmp_path, capsys, monkeypatch):
    steps, update = [], running.ProgressBar.update

    def recorded(bar, done, total):
        if bar.may_show:
            steps.append(done)
        update(bar, done, total)

    monkeypatch.setattr(running.ProgressBar, "update", recorded)
    written(tmp_path / "s.toml", "[analyses.night]\nkind='shots'\ngames=50\nsweep.beers=[1, 2]")
    _, out, errors = command(capsys, "s.toml", "--progress", "--format", "csv")
    assert "night" in errors
    assert " left" in errors
    assert out.startswith("analysis,")
    assert steps == sorted(steps)
    assert steps[-1] >= 999
