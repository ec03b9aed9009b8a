"""Studies on Dask, with real processes that listen on loopback only."""

import importlib
import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import toy_search
from distributed import Client
from studied import (
    BOT,
    FLOP,
    PATIENCE_SECONDS,
    command,
    computed,
    manifest,
    process,
    run_dask,
    saving_always,
    study,
    tables,
    under_way,
    wait_until,
    written,
)

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.montecarlo.checkpoints import CheckpointFile
from oddslib.studies import cluster, dask_client, saved_work
from oddslib.studies.named_files import shipped_digest
from oddslib.studies.points import RunSettings

LOOPBACK = "127.0.0.1"
ON_LOOPBACK = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
MANY = {"kind": "equity", "hands": ["AsKs", "QQ+"], "trials": 500, "sweep": {"seed": [*range(150)]}}
LARGE = {"kind": "shots", "beers": [1, 2, 3], "precision": 0.2}
STUDY = study(
    many=MANY,
    large=LARGE,
    exact={"kind": "combos", "hands": ["15%", "22+"], "board": "Qs7s2d3c"},
    styles={
        "kind": "compare",
        "strategies": ["tight", "loose"],
        "hands": 2000,
        "sweep": {"ante": [0, 1, 2, 3]},
    },
)


class Dask:
    """A scheduler and its workers, started as the manual says."""

    def __init__(self, stack, folder):
        self._stack, self._folder, self.workers = stack, folder, {}
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False, timeout=60))

    def _start(self, *words):
        # Forking from a process that has done the imports saves most of a start.
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(
            ["distributed", "pandas", "scipy.special", "oddslib.studies.cluster"]
        )
        child = context.Process(target=run_dask, args=(self._folder, *words, *ON_LOOPBACK))
        child.start()
        self._stack.callback(child.join)
        self._stack.callback(child.kill)
        return child

    def add(self, *names):
        for name in names:
            flags = ["--name", name, "--nthreads", 1, "--no-nanny", "--local-directory", "."]
            self.workers[name] = self._start("worker", self.address, *flags)
        self._settle()

    def kill(self, name):
        self.workers.pop(name).kill()
        self._settle()

    def _settle(self):
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))

    def tasks_done(self):
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)


@contextmanager
def started(folder, *workers):
    with ExitStack() as stack:
        dask = Dask(stack, folder)
        dask.add(*workers)
        yield dask


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask"), "first", "second") as found:
        yield found


@pytest.fixture(scope="module")
def on_one_thread(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one")
    ol.run_study(STUDY, folder, threads=1)
    return tables(folder)


@contextmanager
def midway(monkeypatch, action):
    """Do something once, as soon as a run has saved a part of its work."""
    flush, left = saved_work.SavedWork.flush, [action]

    def flush_and_act(work):
        flush(work)
        if left and (work._due or under_way(work._folder.parent)):
            left.pop()()

    with monkeypatch.context() as patch:
        saving_always(patch)
        patch.setattr(saved_work.SavedWork, "flush", flush_and_act)
        yield
    assert not left


def test_several_threads_give_the_same_tables(on_one_thread, tmp_path):
    ol.run_study(STUDY, tmp_path, threads=3)
    assert tables(tmp_path) == on_one_thread


def test_local_workers_give_the_same_tables_and_listen_on_loopback_alone(on_one_thread, tmp_path):
    code = (
        "import json, sys, oddslib\n"
        "oddslib.run_study(json.loads(sys.argv[1]), sys.argv[2], workers=2)"
    )
    with process(code, json.dumps(STUDY), tmp_path, stderr=subprocess.PIPE) as run:
        wait_until(lambda: (tmp_path / "manifest.json").exists() or run.poll() is not None)
        run.send_signal(signal.SIGSTOP)
        family = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
        sockets = [each for member in family for each in member.net_connections()]
        # As Ctrl-C does, which is for the run alone to answer.
        for member in family[1:]:
            member.send_signal(signal.SIGINT)
        run.send_signal(signal.SIGCONT)
        assert run.communicate(timeout=PATIENCE_SECONDS)[1] == b""
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {LOOPBACK}
    assert tables(tmp_path) == on_one_thread


def test_a_scheduler_gives_the_same_tables(dask, on_one_thread, tmp_path):
    ol.run_study(STUDY, tmp_path, scheduler=dask.address)
    assert tables(tmp_path) == on_one_thread


def test_chunks_that_each_have_their_own_kernel_give_the_same_table(dask, tmp_path):
    ol.simulate(["maniac", "caller"], hands=9, out=(hands := tmp_path / "some.phhs"), seed=1)
    judged = {"kind": "mistakes", "path": str(hands), "player": "caller", "decisions": 4}
    study = {"seed": 1, "analyses": {"judged": judged}}
    ol.run_study(study, tmp_path / "here")
    ol.run_study(study, tmp_path / "there", scheduler=dask.address)
    assert tables(tmp_path / "there") == tables(tmp_path / "here")


def test_searches_for_the_best_play_give_the_same_tables(dask, tmp_path):
    small = {"players": 2, "styles": "caller", "games": 30, "search_games": 100}
    searches = study(one={"kind": "best_play", **small, "sweep": {"beers": [0.5, 0.6]}})
    ol.run_study(searches, tmp_path / "here", threads=1)
    ol.run_study(searches, tmp_path / "there", scheduler=dask.address)
    assert tables(tmp_path / "there") == tables(tmp_path / "here")


@pytest.mark.parametrize("keys", [MANY, LARGE], ids=["many points", "one simulation"])
def test_both_workers_take_a_share(keys, dask, tmp_path, monkeypatch):
    monkeypatch.setattr("oddslib.montecarlo.chunks.Chunk.run", lambda _: pytest.fail("Ran here"))
    before = dask.tasks_done()
    ol.run_study(study(one=keys), tmp_path, scheduler=dask.address)
    assert [done > before[worker] for worker, done in dask.tasks_done().items()] == [True, True]


def test_bad_rows_come_back_from_the_workers(dask, tmp_path, capsys):
    rows = [f"AA,KK,2c3d{rank}h" for rank in "45678X"]
    path = written(tmp_path / "spots.csv", "\n".join(["player1,player2,board", *rows]))
    words = [capsys, path, "--seed", 1, "--out"]
    status, _, errors = command(*words, tmp_path / "a", "--scheduler", dask.address)
    assert status == 2
    assert "line 7" in errors
    assert command(*words, tmp_path / "b")[2] == errors
    assert tables(tmp_path / "a") == tables(tmp_path / "b")


def test_workers_run_a_strategy_as_it_is_now(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    match = "kind='compare'\nstrategies=['cluster_bots:Mine', 'loose']\nhands=40\n"
    text = f"seed=1\n[analyses.one]\n{match}[analyses.many]\n{match}sweep.seed=[2, 3, 4, 5]"
    path = written(tmp_path / "s.toml", text)
    for action in ("call", "raise"):
        written(
            tmp_path / "cluster_bots.py",
            BOT.replace("{!r}", f"{action!r} if view.min_raise_to else 'call'"),
        )
        ol.run_study(path, tmp_path / "far", scheduler=dask.address, allow_code=True)
        ol.run_study(path, tmp_path / "near", allow_code=True)
        assert tables(tmp_path / "far") == tables(tmp_path / "near")


def test_a_worker_refuses_another_copy_of_the_users_module(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    written(tmp_path / "copied_bots.py", "")
    for module, problem in [("copied_bots", "has another copy of"), ("no_bots", "cannot find")]:
        settings = RunSettings(1, 1, str(tmp_path), True, shipped_digest(), ((module, "a digest"),))
        with pytest.raises(ol.InputError, match=f"A worker {problem} your module '{module}'"):
            cluster._prepare(cluster._Needs(settings, (), "a run"))
    with pytest.raises(ol.InputError, match="another copy of oddslib's data"):
        cluster._prepare(cluster._Needs(RunSettings(1, 1, "", False, "other"), (), "a run"))


@pytest.fixture
def walking(dask):
    """The toy analysis, here and on workers that pause it after every few steps."""

    def prepare(folder, seconds):
        sys.path.append(folder)
        importlib.import_module("toy_search").register()
        importlib.import_module("oddslib.studies.cluster").SLICE_SECONDS = seconds

    toy_search.register()
    dask.client.run(prepare, str(Path(toy_search.__file__).parent), 0.02)
    yield
    del ANALYSES["walk"]
    dask.client.run(prepare, "", cluster.SLICE_SECONDS)


@pytest.mark.usefixtures("walking")
def test_a_sweep_of_iterations_runs_on_the_workers_and_resumes(dask, tmp_path, monkeypatch):
    log, stride = tmp_path / "steps", written(tmp_path / "long.stride", "3")
    keys = {"kind": "walk", "log": str(log), "stride": str(stride), "pause": 0.02}
    given, out = study(walks={**keys, "sweep": {"start": [1, 2]}}), tmp_path / "out"
    save, saves = CheckpointFile.save, []

    def save_and_stop(file, states):
        save(file, states)
        saves.append(len(states["walk"]["path"]) - 1)
        if len(saves) == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(CheckpointFile, "save", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            ol.run_study(given, out, scheduler=dask.address)
    # The first point had been sent out again, so its log may still grow.
    ol.run_study(given, out, scheduler=dask.address)
    takers = Path(f"{log}-2").read_text().split()
    assert 0 < saves[1] < len(takers) == toy_search.STEPS
    assert {*map(int, takers)} <= {worker.pid for worker in dask.workers.values()}
    ol.run_study(given, tmp_path / "here")
    assert manifest(out) == manifest(tmp_path / "here")
    assert len(manifest(out)["analyses"]["walks"]["outputs"]) == 2


@pytest.mark.usefixtures("walking")
def test_points_stay_here_if_the_workers_have_another_copy_of_a_file(dask, tmp_path, monkeypatch):
    monkeypatch.setattr("oddslib.studies.planning.digest_of", lambda path: "only here")
    keys = {"log": str(tmp_path / "steps"), "stride": str(written(tmp_path / "a.stride", "3"))}
    given = study(walks={"kind": "walk", **keys, "sweep": {"start": [1, 2]}})
    with pytest.warns(UserWarning, match=r"'walks' runs on this machine.*a\.stride"):
        ol.run_study(given, tmp_path / "out", scheduler=dask.address)
    assert {*(tmp_path / "steps-2").read_text().split()} == {str(os.getpid())}


@pytest.mark.parametrize("name", ["many", "large"])
def test_a_run_that_loses_a_worker_equals_an_unbroken_one(
    name, dask, on_one_thread, tmp_path, monkeypatch
):
    with midway(monkeypatch, lambda: dask.kill("second")):
        ol.run_study(study(**{name: STUDY["analyses"][name]}), tmp_path, scheduler=dask.address)
    dask.add("second")
    assert tables(tmp_path).items() <= on_one_thread.items()


def test_a_worker_with_another_version_is_refused(dask, tmp_path):
    def set_version(version):
        importlib.import_module("oddslib").__version__ = version

    one = list(dask.client.nthreads())[:1]
    dask.client.run(set_version, "0.0.0", workers=one)
    try:
        with pytest.raises(
            ol.InputError, match=r"worker tcp://\S+ has oddslib 0.0.0.*same version"
        ):
            ol.run_study(STUDY, tmp_path / "out", scheduler=dask.address)
    finally:
        dask.client.run(set_version, ol.__version__)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("who", ["worker", "scheduler"])
def test_another_python_is_refused_before_any_code_is_sent(who, dask, tmp_path, monkeypatch):
    def claim(version):
        versions = importlib.import_module("distributed.versions")
        versions.sys = SimpleNamespace(version_info=(*version, 0, "final", 0), byteorder="little")

    run = dask.client.run if who == "worker" else dask.client.run_on_scheduler
    run(claim, (3, 99))
    try:
        with monkeypatch.context() as patch:
            for method in ("run", "run_on_scheduler", "submit"):
                patch.setattr(Client, method, lambda *_, **__: pytest.fail("Sent code"))
            with pytest.raises(ol.InputError, match=rf"The {who} .*has Python 3\.99, and this run"):
                ol.run_study(STUDY, tmp_path / "out", scheduler=dask.address)
    finally:
        run(claim, sys.version_info[:2])


def test_a_worker_that_joins_late_checks_its_versions_too():
    with pytest.raises(ol.InputError, match=r"and this run has 0\.0\.0"):
        cluster._on_worker("0.0.0", sys.version_info[:2], b"")
    with pytest.raises(ol.InputError, match=r"has Python .* and this run has 3\.99"):
        cluster._on_worker(ol.__version__, (3, 99), b"")


def test_a_frozen_scheduler_ends_the_run_with_its_work_saved(dask, tmp_path, monkeypatch):
    def freeze():
        os.kill(dask.scheduler.pid, signal.SIGSTOP)
        monkeypatch.setattr(dask_client, "ANSWER_SECONDS", 0.3)

    monkeypatch.setattr(cluster, "_TASK_SECONDS", 1e-6)
    try:
        with midway(monkeypatch, freeze), pytest.raises(ConnectionError) as frozen:
            ol.run_study(study(many=MANY), tmp_path, scheduler=dask.address)
    finally:
        os.kill(dask.scheduler.pid, signal.SIGCONT)
    frozen.match(r"has not answered for 0\.3 s.*running again resumes")
    assert 0 < computed(study(many=MANY), tmp_path)["many"] < 150


def test_losing_every_worker_and_then_the_scheduler_keeps_the_work(
    on_one_thread, tmp_path, monkeypatch
):
    given, out = study(many=MANY), tmp_path / "out"
    monkeypatch.setattr(dask_client, "WAIT_FOR_WORKERS_SECONDS", 0.5)
    monkeypatch.setattr(cluster, "_TASK_SECONDS", 1e-6)
    with started(tmp_path, "only") as dask:
        with midway(monkeypatch, lambda: dask.kill("only")), pytest.raises(ConnectionError) as lost:
            ol.run_study(given, out, scheduler=dask.address)
        lost.match(r"no worker.*running again resumes")
        with pytest.raises(ConnectionError, match="Start some with 'dask worker tcp://"):
            ol.run_study(given, out, scheduler=dask.address)
        dask.add("next")
        dask.client.close()
        with midway(monkeypatch, dask.scheduler.kill), pytest.raises(ConnectionError) as lost:
            ol.run_study(given, out, scheduler=dask.address)
        lost.match(r"Lost the scheduler.*running again resumes")
    assert 0 < computed(given, out)["many"] <= 148
    assert tables(out).items() <= on_one_thread.items()


def test_an_unreachable_scheduler(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(dask_client, "CONNECT_SECONDS", 0.3)
    path = written(tmp_path / "spots.csv", "player1,player2,board\nAA,KK,2c3d7h")
    ol.run_study(path, tmp_path / "out")
    before = tables(tmp_path / "out")
    # Bound and never listening, so that nothing else can have the port.
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{reserved.getsockname()[1]}"
        status, _, errors = command(capsys, path, "--out", tmp_path / "out", "--scheduler", address)
    assert (status, errors.count("\n")) == (1, 1)
    assert f"Could not reach a Dask scheduler at {address}" in errors
    assert tables(tmp_path / "out") == before


def test_an_address_that_is_not_one(tmp_path):
    with pytest.raises(ol.InputError, match="is not an address such as"):
        ol.run_study(study(one=FLOP), tmp_path, scheduler=f"tcp://{LOOPBACK}:port")


def test_without_the_extra_only_dask_is_missing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ol.InputError, match=r'pip install "\.\[cluster\]"'):
        ol.run_study(study(one=FLOP), tmp_path, workers=2)
    assert computed(study(one=FLOP), tmp_path) == {"one": 1}
