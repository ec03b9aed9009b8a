"""Running a whole study into its result folder."""

import functools
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, ParamSpec

from oddslib.errors import InputError, PathLike, quoted, read_path, switch, whole_number
from oddslib.files import Encoding
from oddslib.machine import collector_paused
from oddslib.montecarlo.options import MAX_THREADS, Progress, Run, Stop, Threads
from oddslib.montecarlo.progress import ProgressBar
from oddslib.options import Option, documented
from oddslib.studies.assembling import table_of
from oddslib.studies.dask_client import connected
from oddslib.studies.folders import ResultFolder, earlier_manifest, locked, output_stem
from oddslib.studies.manifests import Manifest, load_results
from oddslib.studies.named_files import shipped_digest, without_folders
from oddslib.studies.planning import Plan, checked_inputs, plan_for
from oddslib.studies.points import RunSettings
from oddslib.studies.running import Runner
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.study import with_effort
from oddslib.studies.study_files import read_study

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")

_MOST_LISTED = 50


class RunSummary(NamedTuple):
    summary: "pd.DataFrame"  # one row per analysis
    # A message that lists what could not be run, or "".
    failures: str
    # A dry run has none.
    folder: Path | None


def _giving_tables(run: Callable[P, RunSummary]) -> Callable[P, dict[str, "pd.DataFrame"]]:
    """The command prints a run's summary, and a caller in Python gets its tables."""

    @functools.wraps(run)
    def tables(*args: P.args, **kwargs: P.kwargs) -> dict[str, "pd.DataFrame"]:
        summary, failures, folder = run(*args, **kwargs)
        if failures:
            warnings.warn(failures, stacklevel=2)
        return load_results(folder) if folder else {"plan": summary}

    signature = inspect.signature(run).replace(return_annotation="dict[str, pandas.DataFrame]")
    tables.__signature__ = signature  # type: ignore[attr-defined]
    return tables


@documented
@_giving_tables
def run_study(
    study: Annotated[
        "PathLike | Mapping[str, Any] | pd.DataFrame",
        Option(
            "A study in TOML, or a table of spots as CSV, TSV or .xlsx. In Python it may also be a "
            "dict with the keys of a study, or a DataFrame of spots."
        ),
    ],
    out: Annotated[PathLike, Option("The result folder.")] = "results",
    *,
    seed: Annotated[
        int | None, Option("Replaces the study's seed. With neither, one is drawn and kept.")
    ] = None,
    trials: Annotated[
        int | None, Option("Replaces each analysis's count of trials, hands or games.")
    ] = None,
    precision: Annotated[
        float | None, Option("Sample to this standard error instead, in each analysis's own unit.")
    ] = None,
    threads: Threads = None,
    workers: Annotated[
        int | None, Option("Start a Dask cluster of this many processes on this machine.")
    ] = None,
    scheduler: Annotated[str | None, Option("Join the Dask scheduler at this address.")] = None,
    allow_code: Annotated[
        bool, Option("Let the study run the code that it names as module:Name.")
    ] = False,
    dry_run: Annotated[
        bool, Option("Check the study and give the size of the plan. Nothing is written.")
    ] = False,
    encoding: Encoding = None,
    progress: Progress = None,
) -> RunSummary:
    """Run a study, or a table of spots, into a result folder.

    Work is saved as it goes. Running again resumes, and after an edit computes only what changed.
    The tables are the same on any number of threads or workers. See docs/studies.md.

    Returns
    -------
    dict
        Each analysis's table by its name, as `load_results` gives them. Rows of a spreadsheet
        that could not be run are left out, named in a warning, and listed in the manifest.
        A dry run returns only "plan", with one row per analysis.

    Examples
    --------
    >>> import tempfile
    >>> aces = {"kind": "equity", "hands": ["AsAh", "KdKc"], "sweep": {"board": ["", "Ks7d2c"]}}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tables = run_study({"analyses": {"aces": aces}}, folder)
    >>> tables["aces"][["board", "hand", "equity"]].round(3).tail(2)
        board  hand  equity
    2  Ks7d2c  AsAh   0.086
    3  Ks7d2c  KdKc   0.914
    """
    run, effort = Run.checked(seed, threads, progress), Stop.checked("trials", trials, precision, 0)
    workers, folder = _checked_workers(workers, scheduler), read_path(out, "out")
    with collector_paused():
        asked = read_study(study, encoding)
        questions = [with_effort(question, effort) for question in asked.questions]
    allow_code = switch("allow_code", allow_code)
    settings = RunSettings(run.seed, run.threads, asked.folder, allow_code, shipped_digest())
    settings = settings.with_modules_of(questions)
    inputs = [checked_inputs(asked, question, settings) for question in questions]
    read = {path for each in inputs for paths in each.values() for path in paths}
    read |= {path.absolute() for path in (asked.path, *(q.table for q in questions)) if path}
    # Results are passed around, so they name no folder of this machine.
    private = {asked.folder, *(str(p.parent) for p in read if not p.is_relative_to(asked.folder))}
    asked = replace(asked, given=without_folders(asked.given, private))

    def plans_after(earlier: Manifest | None, work: SavedWork) -> list[Plan]:
        seeds = [seed, asked.seed, earlier["seed"] if earlier else None, run.seed]
        seeded = replace(settings, seed=int(next(each for each in seeds if each is not None)))
        pairs = zip(questions, inputs, strict=True)
        return [plan_for(*pair, seeded, folder, earlier, work) for pair in pairs]

    with warnings.catch_warnings(action="ignore"):
        earlier = earlier_manifest(folder, asked)
    if switch("dry_run", dry_run):
        return _summary(plans_after(earlier, SavedWork(folder, read_only=True)), None)

    with ExitStack() as stack:
        dask = stack.enter_context(connected(workers, scheduler)) if workers or scheduler else None
        stack.enter_context(_disk_errors())
        stack.enter_context(locked(folder))
        # Another run may have changed the folder before the lock was taken.
        earlier, work = earlier_manifest(folder, asked), SavedWork(folder)
        stack.callback(work.flush)
        plans = plans_after(earlier, work)
        options: Manifest = {"trials": effort.count or None, "precision": effort.precision}
        options |= {"allow_code": allow_code, "encoding": encoding}
        entries = {plan.question.name: plan.entry for plan in plans}
        results = ResultFolder(folder, asked, plans[0].settings.seed, options, entries)
        results.begin(earlier, read)
        bar = stack.enter_context(closing(ProgressBar(run.progress, None)))
        runner = Runner(plans, work, dask, bar)
        for plan in plans:
            if not plan.entry["finished"]:
                _store(plan, runner.run(plan), work, results, private)
    return _summary(plans, folder)


run_batch: Callable[..., RunSummary] = run_study.__wrapped__  # type: ignore[attr-defined]


def _checked_workers(workers: int | None, scheduler: str | None) -> int | None:
    if workers is not None and scheduler is not None:
        raise InputError("Give workers or scheduler, not both.")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InputError(f"scheduler must be an address, not {quoted(scheduler)}.")
    return None if workers is None else whole_number("workers", workers, 1, MAX_THREADS)


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except ConnectionError:
        raise
    except OSError as error:
        fault = (
            f"Could not write {error.filename!r}: {error.strerror}." if error.filename else error
        )
        raise OSError(f"{fault} Finished work is saved, and running again resumes.") from None


@collector_paused()
def _store(
    plan: Plan, failed: Mapping[int, str], work: SavedWork, results: ResultFolder, private: set[str]
) -> None:
    question = plan.question
    keys = {place: key for place, key in enumerate(plan.keys) if place not in failed}
    frame = table_of(question, keys, work, plan.settings.seed)
    frame.attrs, failures = without_folders([frame.attrs, question.located(failed)], private)
    outputs = []
    for place, key in keys.items():
        for suffix, (saved, checksum) in work.outputs(key).items():
            file = output_stem(question, place) + suffix
            results.place_output(file, saved, checksum)
            outputs.append({"point": place + 1, "file": file})
    entry = {"rows": len(frame), "attrs": frame.attrs, "failures": failures, "outputs": outputs}
    results.finish(question.name, frame, entry)


def _summary(plans: Sequence[Plan], folder: Path | None) -> RunSummary:
    """Of a run into a folder, or else of a dry run."""
    import pandas as pd

    rows = []
    failures: list[str] = []
    for plan in plans:
        question, to_do = plan.question, len(plan.to_do)
        failed = plan.entry["failures"] if folder else question.located(plan.bad_rows())
        row = {
            "analysis": question.name,
            "kind": question.kind,
            "points": len(plan.keys),
            "saved_before": len(plan.keys) - to_do,
            "computed" if folder else "to_compute": to_do - len(failed),
            "failed": len(failed),
        }
        if folder:
            row |= {"rows": plan.entry["rows"], "table": str(folder / f"{question.name}.csv")}
        else:
            row["about_seconds"] = plan.seconds_per_point * to_do
        rows.append(row)
        failures += failed
    lines = [f"{len(failures):,} of the rows or points could not be run:", *failures[:_MOST_LISTED]]
    if len(failures) > _MOST_LISTED:
        lines.append(f"... and {len(failures) - _MOST_LISTED:,} more.")
    return RunSummary(pd.DataFrame(rows), "\n  ".join(lines) if failures else "", folder)
