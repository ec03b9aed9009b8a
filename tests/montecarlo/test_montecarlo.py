import json
import pickle
import sys
import threading
import tracemalloc
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.montecarlo import executor, progress
from oddslib.montecarlo.chunks import Chunk, chunk_sizes
from oddslib.montecarlo.intervals import chance_estimate, mean_estimate, t_quantile
from oddslib.montecarlo.options import Run, Stop
from oddslib.montecarlo.workers import on_threads

equity = partial(ol.equity, ["AsKs", "random", "random"], method="sample")
shots = partial(ol.expected_shots, 3, beers=1)

# Each takes several chunks.
SAMPLED = {
    "equity to a count": partial(equity, trials=400_001),
    "equity to a precision": partial(equity, precision=0.0008),
    "shots to a count": partial(shots, games=701),
    "shots to a precision": partial(shots, precision=0.1),
}
EXACT = {
    "exact equity": partial(ol.equity, ["AsKs", "random", "random"], board="QsJd5s5h2c"),
    "discards": partial(ol.discard_values, "AsKd7h4c", board="Kh8h7d", versus="random"),
}


def each_of(jobs):
    return pytest.mark.parametrize("job", jobs.values(), ids=list(jobs))


@each_of(SAMPLED | EXACT)
def test_one_seed_gives_one_answer_on_any_number_of_threads(job):
    alone = job(seed=5, threads=1)
    for threads in (2, 3, 8):
        assert_frame_equal(job(seed=5, threads=threads), alone, check_exact=True)


@each_of(SAMPLED)
def test_a_drawn_seed_is_recorded_and_another_gives_another_answer(job):
    drawn = job()
    assert_frame_equal(job(seed=drawn.attrs["seed"]), drawn, check_exact=True)
    assert not job(seed=0).equals(job(seed=2**64))


@each_of(SAMPLED | EXACT)
def test_chunks_give_the_same_answer_after_pickling(job, monkeypatch):
    direct, sent = job(seed=5), []

    def through_pickle(chunks, threads):
        for chunk in chunks:
            sent.append(pickle.dumps(chunk))
            yield chunk, pickle.loads(pickle.dumps(pickle.loads(sent[-1]).run()))

    monkeypatch.setattr(executor, "on_threads", through_pickle)
    assert_frame_equal(job(seed=5), direct, check_exact=True)
    assert sent


@each_of(SAMPLED | EXACT)
def test_attrs_are_plain_json_and_enough_to_run_again(job):
    result = job(seed=np.int64(5))
    record = json.loads(json.dumps(result.attrs, allow_nan=False))
    assert record == result.attrs
    assert record["version"] == ol.__version__
    again = getattr(ol, record["analysis"])(**record["inputs"], seed=record["seed"])
    assert_frame_equal(again, result, check_exact=True)


def test_recorded_drinkers_can_be_seated_again():
    drinkers = [ol.Drinker(beers=1, tolerance=9), ol.Drinker(stack=7, strategy="loose")]
    result = ol.expected_shots(drinkers, games=50, seed=1)
    inputs = json.loads(json.dumps(result.attrs["inputs"]))
    assert_frame_equal(ol.expected_shots(**inputs, seed=1), result)


@pytest.mark.parametrize(("job", "precision"), [(equity, 0.0005), (shots, 0.05)])
def test_sampling_stops_soon_after_reaching_the_precision(job, precision):
    assert 0.8 * precision < job(precision=precision, seed=1)["stderr"].max() <= precision


def test_intervals_cover_the_truth_95_times_in_100():
    spot = partial(ol.equity, ["AhKd", "AcKs", "QdJd"], board="As9d4d")
    truth = spot(method="exact")["equity"][0]
    runs = [spot(trials=500, seed=seed, threads=1).iloc[0] for seed in range(300)]
    assert 0.91 < np.mean([run.ci_low <= truth <= run.ci_high for run in runs]) < 0.99
    spread = np.std([run.equity for run in runs])
    assert np.mean([run.stderr for run in runs]) == pytest.approx(spread, rel=0.15)


def test_a_mean_has_students_interval():
    values = np.array([3.0, 5, 4, 9, 12, 7, 7, 1, 6, 8])
    mean = mean_estimate(values.sum(), (values**2).sum(), len(values))
    stderr = values.std(ddof=1) / np.sqrt(len(values))
    assert (mean.value, mean.stderr) == pytest.approx((6.2, stderr))
    assert (mean.low, mean.high) == pytest.approx(6.2 + np.array([-2.2622, 2.2622]) * stderr, 1e-4)


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (3, 3.182), (30, 2.042)])
def test_t_quantiles_match_the_tables(freedom, t):
    assert t_quantile(0.975, freedom) == pytest.approx(t, rel=0.002)


def test_an_outcome_not_yet_seen_still_has_an_error():
    never = chance_estimate(np.zeros(1), 1000)
    assert never.stderr[0] > 0
    assert (never.low[0], never.high[0]) == pytest.approx((0, 0.0038), abs=1e-4)


@given(st.integers(1, 50), st.integers(1, 500), st.integers(1, 5000))
def test_chunks_add_up_and_stay_small(first, largest, total):
    sizes = list(chunk_sizes(first, largest, total))
    assert sum(sizes) == total
    assert 1 <= min(sizes) <= max(sizes) <= largest


def test_no_two_chunks_share_a_seed_even_across_jobs():
    assert len({Chunk(len, index, 1, job).seed for index in range(30) for job in range(30)}) == 900


@dataclass
class Counter:
    """A sampler that notes its chunks, and can fail at one."""

    started: list
    failure: BaseException | None = None
    chunk_range = (1, 1)

    def __call__(self, chunk):
        self.started.append(chunk.index)
        if chunk.index == 5 and self.failure:
            raise self.failure
        return np.ones(1)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("failure", [KeyboardInterrupt, MemoryError])
def test_a_failed_chunk_ends_the_run_and_its_threads(failure, threads):
    sampler, before = Counter([], failure()), set(threading.enumerate())
    with pytest.raises(failure):
        executor.Executor(Run(1, threads, False)).sample(
            "all", sampler, Stop("units", 10**12, None)
        )
    assert len(sampler.started) < 30
    assert set(threading.enumerate()) <= before


def test_ctrl_c_ends_a_run_on_threads_wherever_it_lands():
    def run(calls_left, ended):
        def interrupt(frame, event, _):
            nonlocal calls_left
            # Python takes a signal as a built-in function returns, such as a lock's acquire.
            if event == "c_return" and "weakref" not in frame.f_code.co_filename:
                calls_left -= 1
                if calls_left < 0:
                    raise KeyboardInterrupt

        sampler = Counter([])
        chunks = (Chunk(sampler, index, 1, 1) for index in range(10_000))
        with suppress(KeyboardInterrupt), closing(on_threads(chunks, 2)) as finished:
            next(finished)
            sys.setprofile(interrupt)
            list(finished)
        ended.set()

    for calls in range(60):
        ended = threading.Event()
        threading.Thread(target=run, args=(calls, ended), daemon=True).start()
        assert ended.wait(20), f"A Ctrl-C after {calls} calls left the run hanging."


def test_threads_run_only_a_few_chunks_ahead():
    sampler = Counter([])
    finished = on_threads((Chunk(sampler, index, 1, 1) for index in range(10_000)), 3)
    assert [chunk.index for chunk, _ in islice(finished, 10)] == list(range(10))
    finished.close()
    assert len(sampler.started) < 30


def test_memory_does_not_grow_with_the_number_of_games():
    def peak(games):
        tracemalloc.start()
        try:
            ol.expected_shots(2, beers=6, strategy="caller", games=games, seed=1, threads=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # Chunks reach their full size after about 7,000 games.
    assert peak(10_000) * 1.5 > peak(50_000)


@pytest.mark.parametrize(
    ("wanted", "terminal", "long_run", "shown"),
    [
        (True, False, False, True),
        (False, True, True, False),
        (None, True, True, True),
        (None, True, False, False),
        (None, False, True, False),
    ],
)
def test_progress_shows_if_asked_or_on_a_long_watched_run(
    wanted, terminal, long_run, shown, capsys, monkeypatch
):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(progress, "DELAY_SECONDS", -1 if long_run else np.inf)
    shots(games=500, seed=1, progress=wanted)
    out, err = capsys.readouterr()
    assert out == ""
    assert "/500" in err if shown else err == ""


def test_progress_shows_on_a_long_run_in_a_notebook(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(progress, "DELAY_SECONDS", -1)
    equity(trials=200_000, seed=1)
    assert "trials" in capsys.readouterr().err


def test_a_notebooks_bar_stays_off_standard_error_and_leaves_nothing(capsys, monkeypatch):
    shown = []
    output = SimpleNamespace(update=lambda data, raw: shown.append(data["text/plain"]))
    shell = SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=None))
    monkeypatch.setitem(sys.modules, "IPython", shell)
    monkeypatch.setitem(
        sys.modules, "IPython.display", SimpleNamespace(display=lambda *_, **__: output)
    )
    equity(trials=200_000, seed=1, progress=True)
    assert "trials" in shown[0]
    assert (shown[-1], capsys.readouterr().err) == ("", "")


@pytest.mark.parametrize(("job", "unit"), [(equity, "trials"), (shots, "games")])
class TestBadOptions:
    @pytest.mark.parametrize("count", [-1, 0, 2.5, "100", True, float("nan"), float("inf"), 10**30])
    def test_count(self, job, unit, count):
        with pytest.raises(ol.InputError, match=f"{unit} must be a whole number"):
            job(**{unit: count})

    @pytest.mark.parametrize(
        "option",
        [
            {"precision": 0},
            {"precision": -0.1},
            {"precision": float("nan")},
            {"seed": -1},
            {"seed": 1.5},
            {"threads": 0},
            {"threads": 10**6},
            {"progress": "yes"},
        ],
        ids=str,
    )
    def test_other_options(self, job, unit, option):
        ((name, value),) = option.items()
        with pytest.raises(ol.InputError, match=f"{name} must be .*not '?{value}") as error:
            job(**option)
        assert error.value.argument == name

    def test_a_count_with_a_precision(self, job, unit):
        with pytest.raises(ol.InputError, match="not both"):
            job(**{unit: 100}, precision=0.1)

    @pytest.mark.parametrize("precision", [1e-12, 5e-324])
    def test_a_precision_out_of_reach(self, job, unit, precision):
        with pytest.raises(ol.InputError, match=f"limit of .* {unit}"):
            job(precision=precision, seed=1)
