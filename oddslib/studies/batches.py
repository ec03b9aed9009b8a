"""Running a whole study into its result folder."""

import dataclasses
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from oddslib.analysis.jobs import Answer
from oddslib.errors import InputError, PathLike, quoted, read_path, switch, whole_number
from oddslib.files import Encoding
from oddslib.machine import collector_paused
from oddslib.montecarlo.options import MAX_THREADS, Progress, Run, Stop, Threads
from oddslib.montecarlo.progress import ProgressBar
from oddslib.options import Option, documented, parameters_of
from oddslib.studies.assembling import table_of
from oddslib.studies.cluster import Cluster
from oddslib.studies.dask_client import connected
from oddslib.studies.folders import ResultFolder, earlier_manifest, locked, output_stem
from oddslib.studies.manifests import Manifest, load_results
from oddslib.studies.named_files import shipped_digest, without_folders
from oddslib.studies.planning import Plan, checked_inputs, plan_for
from oddslib.studies.points import RunSettings
from oddslib.studies.running import Runner
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.study import Study, with_effort
from oddslib.studies.study_files import read_study

if TYPE_CHECKING:
    import pandas as pd

_MOST_LISTED = 50


class RunSummary(NamedTuple):
    summary: "pd.DataFrame"  # one row per analysis
    failures: list[str]


@documented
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
) -> dict[str, "pd.DataFrame"]:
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
    summary, failures = run_batch(**locals())
    if failures:
        warnings.warn(failure_note(failures), stacklevel=2)
    return {"plan": summary} if dry_run else load_results(out)


RUN_PARAMETERS = parameters_of(run_study)


def failure_note(failures: Sequence[str]) -> str:
    more = (
        [f"... and {len(failures) - _MOST_LISTED:,} more."] if len(failures) > _MOST_LISTED else []
    )
    heading = f"{len(failures):,} of the rows or points could not be run:"
    return "\n  ".join([heading, *failures[:_MOST_LISTED], *more])


def run_batch(**arguments: Any) -> RunSummary:
    """Takes the arguments of `run_study`."""
    given = {parameter.name: parameter.default for parameter in RUN_PARAMETERS} | arguments
    run = Run.checked(given["seed"], given["threads"], given["progress"])
    workers, scheduler = _checked_cluster(given)
    study, folder = _study_of(given), read_path(given["out"], "out")
    allow_code = switch("allow_code", given["allow_code"])
    settings = RunSettings(run.seed, run.threads, study.folder, allow_code, shipped_digest())
    settings = settings.with_modules_of(study.questions)
    inputs = [checked_inputs(study, question, settings) for question in study.questions]
    read = {path for each in inputs for paths in each.values() for path in paths}
    read |= {path.absolute() for path in (study.path, *(q.table for q in study.questions)) if path}
    # Results are passed around, so they name no folder of this machine.
    private = {study.folder, *(str(p.parent) for p in read if not p.is_relative_to(study.folder))}
    study = dataclasses.replace(study, given=without_folders(study.given, private))

    def plans_after(earlier: Manifest | None, work: SavedWork) -> list[Plan]:
        seeds = [given["seed"], study.seed, earlier["seed"] if earlier else None, run.seed]
        seeded = dataclasses.replace(settings, seed=int(next(s for s in seeds if s is not None)))
        pairs = zip(study.questions, inputs, strict=True)
        return [plan_for(*pair, seeded, folder, earlier, work) for pair in pairs]

    with warnings.catch_warnings(action="ignore"):
        earlier = earlier_manifest(folder, study)
    if switch("dry_run", given["dry_run"]):
        return _forecast(plans_after(earlier, SavedWork(folder, read_only=True)))

    with ExitStack() as stack:
        cluster = None
        if workers or scheduler:
            cluster = Cluster(stack.enter_context(connected(workers, scheduler)))
        stack.enter_context(_disk_errors())
        stack.enter_context(locked(folder))
        # Another run may have changed the folder before the lock was taken.
        earlier = earlier_manifest(folder, study)
        work = SavedWork(folder)
        stack.callback(work.flush)
        plans = plans_after(earlier, work)
        entries = {plan.question.name: plan.entry for plan in plans}
        heading = _heading(study, plans[0].settings, given)
        results = ResultFolder(folder, heading | {"analyses": entries})
        results.begin(earlier, read)
        bar = stack.enter_context(closing(ProgressBar(run.progress, None)))
        runner = Runner(plans, work, cluster, bar)
        for plan in plans:
            if not plan.entry["finished"]:
                _store(plan, runner.run(plan), work, results, private)
    return _summary(plans, folder)


def _checked_cluster(given: Mapping[str, Any]) -> tuple[int | None, str | None]:
    workers, scheduler = given["workers"], given["scheduler"]
    if workers is not None and scheduler is not None:
        raise InputError("Give workers or scheduler, not both.")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InputError(f"scheduler must be an address, not {quoted(scheduler)}.")
    return None if workers is None else whole_number("workers", workers, 1, MAX_THREADS), scheduler


@collector_paused()
def _study_of(given: Mapping[str, Any]) -> Study:
    stop = Stop.checked("trials", given["trials"], given["precision"], 0)
    study = read_study(given["study"], given["encoding"])
    questions = [with_effort(each, stop.count or None, stop.precision) for each in study.questions]
    return dataclasses.replace(study, questions=questions)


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


def _heading(study: Study, settings: RunSettings, given: Mapping[str, Any]) -> dict[str, Any]:
    stop = Stop.checked("trials", given["trials"], given["precision"], 0)
    return {
        "title": study.title,
        "description": study.description,
        "seed": settings.seed,
        "source": study.path.name if study.path else None,
        "options": {
            "trials": stop.count or None,
            "precision": stop.precision,
            "allow_code": settings.allow_code,
        },
        "study": study.given,
    }


@collector_paused()
def _store(
    plan: Plan, failed: Mapping[int, str], work: SavedWork, results: ResultFolder, private: set[str]
) -> None:
    question = plan.question
    keys = {place: key for place, key in enumerate(plan.keys) if place not in failed}
    frame = table_of(question, keys, work, plan.settings.seed)
    failures = [f"{question.where(question.points[p])}: {why}" for p, why in failed.items()]
    frame.attrs, failures = without_folders([frame.attrs, failures], private)
    outputs = []
    for place, key in keys.items():
        for suffix, (saved, checksum) in work.outputs(key).items():
            file = output_stem(question, place) + suffix
            results.place_output(file, saved, checksum)
            outputs.append({"point": place + 1, "file": file})
    entry = {"rows": len(frame), "attrs": frame.attrs, "failures": failures, "outputs": outputs}
    results.finish(question.name, frame, entry)


def _counts(plans: Sequence[Plan], failed: Sequence[int], name: str) -> dict[str, Any]:
    return {
        "analysis": [plan.question.name for plan in plans],
        "kind": [plan.question.kind for plan in plans],
        "points": [len(plan.keys) for plan in plans],
        "saved_before": [len(plan.keys) - len(plan.to_do) for plan in plans],
        name: [len(plan.to_do) - bad for plan, bad in zip(plans, failed, strict=True)],
        "failed": failed,
    }


def _summary(plans: Sequence[Plan], folder: Path) -> RunSummary:
    columns = _counts(plans, [len(plan.entry["failures"]) for plan in plans], "computed") | {
        "rows": [plan.entry["rows"] for plan in plans],
        "table": [str(folder / f"{plan.question.name}.csv") for plan in plans],
    }
    return RunSummary(
        Answer(columns).frame(), [note for plan in plans for note in plan.entry["failures"]]
    )


def _forecast(plans: Sequence[Plan]) -> RunSummary:
    failures = [
        [
            f"{plan.question.where(point)}: {problem}"
            for point in map(plan.question.points.__getitem__, plan.to_do)
            if plan.question.table and (problem := plan.settings.check(plan.question, point)[1])
        ]
        for plan in plans
    ]
    columns = _counts(plans, [len(each) for each in failures], "to_compute")
    columns["about_seconds"] = [plan.seconds_per_point * len(plan.to_do) for plan in plans]
    return RunSummary(Answer(columns).frame(), [note for each in failures for note in each])
