"""Running a whole study into its result folder."""

import dataclasses
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from oddslib.analysis.jobs import Answer
from oddslib.errors import InputError, PathLike, quoted, read_path, switch, whole_number
from oddslib.montecarlo.options import MAX_THREADS, Progress, Run, Stop, Threads
from oddslib.montecarlo.progress import ProgressBar
from oddslib.options import Option, documented, parameters_of
from oddslib.studies.assembling import table_of
from oddslib.studies.cluster import connected
from oddslib.studies.folders import ResultFolder, earlier_manifest, locked, saved_work_path
from oddslib.studies.manifests import Manifest, load_results
from oddslib.studies.planning import Job, check_study, plan, row_problem
from oddslib.studies.points import Asker
from oddslib.studies.running import Runner
from oddslib.studies.saved_work import SavedWork
from oddslib.studies.study import Study, with_effort
from oddslib.studies.study_files import read_study

if TYPE_CHECKING:
    import pandas as pd


class Finish(NamedTuple):
    summary: "pd.DataFrame"  # a row an analysis
    failures: list[str]


@documented
def run_study(
    study: Annotated[
        PathLike | Mapping[str, Any],
        Option("A study in TOML, or a table of spots as CSV, TSV or .xlsx. In Python also a dict."),
    ],
    out: Annotated[PathLike, Option("The result folder.")] = "results",
    *,
    seed: Annotated[
        int | None, Option("In place of the study's. With neither, one is drawn and kept.", float)
    ] = None,
    trials: Annotated[
        int | None, Option("In place of each analysis's count of trials, hands or games.", float)
    ] = None,
    precision: Annotated[
        float | None, Option("Or a standard error, in each analysis's own unit.", float)
    ] = None,
    threads: Threads = None,
    workers: Annotated[
        int | None, Option("Start a Dask cluster of this many processes on this machine.", float)
    ] = None,
    scheduler: Annotated[str | None, Option("Join the Dask scheduler at this address.")] = None,
    allow_code: Annotated[
        bool, Option("Let the study run the code that it names as module:Name.", bool)
    ] = False,
    dry_run: Annotated[
        bool, Option("Check the study and give the size of the job. Nothing is written.", bool)
    ] = False,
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
        A dry run returns only "plan", with a row an analysis.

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


def failure_note(failures: Sequence[str], most: int = 50) -> str:
    more = [f"... and {len(failures) - most:,} more."] if len(failures) > most else []
    heading = f"{len(failures):,} of the rows or points could not be run:"
    return "\n  ".join([heading, *failures[:most], *more])


def run_batch(**arguments: Any) -> Finish:
    """Takes the arguments of `run_study`."""
    given = {parameter.name: parameter.default for parameter in RUN_PARAMETERS} | arguments
    run = Run.checked(given["seed"], given["threads"], given["progress"])
    workers, scheduler = _checked_cluster(given)
    study, folder = _study_of(given), read_path(given["out"], "out")
    code_folder = None
    if switch("allow_code", given["allow_code"]):
        code_folder = os.path.abspath(study.path.parent if study.path else "")

    first = Asker(run.seed, run.threads, code_folder).with_code_of(study.questions)

    def asker_after(earlier: Manifest | None) -> Asker:
        seeds = [given["seed"], study.seed, earlier["seed"] if earlier else None, run.seed]
        return dataclasses.replace(first, seed=int(next(s for s in seeds if s is not None)))

    check_study(study, asker_after(None))
    with warnings.catch_warnings(action="ignore"):
        earlier = earlier_manifest(folder, study)
    if switch("dry_run", given["dry_run"]):
        with closing(SavedWork(saved_work_path(folder), read_only=True)) as work:
            asker = asker_after(earlier)
            return _forecast([plan(q, asker, folder, earlier, work) for q in study.questions])

    with ExitStack() as stack:
        cluster = None
        if workers or scheduler:
            cluster = stack.enter_context(connected(workers, scheduler, asker_after(None)))
        stack.enter_context(_disk_errors())
        stack.enter_context(locked(folder))
        # Another run may have changed the folder before the lock was taken.
        earlier = earlier_manifest(folder, study)
        asker = asker_after(earlier)
        work = stack.enter_context(closing(SavedWork(saved_work_path(folder))))
        jobs = [plan(question, asker, folder, earlier, work) for question in study.questions]
        results = ResultFolder(folder, earlier, _heading(study, asker, given))
        results.begin({job.question.name: job.entry for job in jobs})
        bar = stack.enter_context(closing(ProgressBar(run.progress, None)))
        runner = Runner(jobs, work, cluster, bar)
        for job in jobs:
            if not job.entry["finished"]:
                _store(job, runner.run(job), work, results)
    return _summary(jobs, folder)


def _checked_cluster(given: Mapping[str, Any]) -> tuple[int | None, str | None]:
    workers, scheduler = given["workers"], given["scheduler"]
    if workers is not None and scheduler is not None:
        raise InputError("Give workers or scheduler, not both.")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InputError(f"scheduler must be an address, not {quoted(scheduler)}.")
    return None if workers is None else whole_number("workers", workers, 1, MAX_THREADS), scheduler


def _study_of(given: Mapping[str, Any]) -> Study:
    stop = Stop.checked("trials", given["trials"], given["precision"], 0)
    study = read_study(given["study"])
    questions = [with_effort(each, stop.count or None, stop.precision) for each in study.questions]
    return dataclasses.replace(study, questions=questions)


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not error.filename:
            raise
        raise OSError(
            f"Could not write {error.filename!r}: {error.strerror}. If the disk is full, make "
            "room. Finished work is saved, and running again resumes."
        ) from None


def _heading(study: Study, asker: Asker, given: Mapping[str, Any]) -> dict[str, Any]:
    stop = Stop.checked("trials", given["trials"], given["precision"], 0)
    return {
        "title": study.title,
        "description": study.description,
        "seed": asker.seed,
        "source": study.path.name if study.path else None,
        "options": {
            "trials": stop.count or None,
            "precision": stop.precision,
            "allow_code": bool(asker.code_folder),
        },
        "study": study.given,
    }


def _store(job: Job, failed: Mapping[int, str], work: SavedWork, results: ResultFolder) -> None:
    question = job.question
    answers = (None if p in failed else work.answer(key) for p, key in enumerate(job.keys))
    frame = table_of(question, answers, job.asker.seed)
    failures = [f"{question.where(question.points[p])}: {why}" for p, why in failed.items()]
    entry = {"rows": len(frame), "attrs": frame.attrs, "failures": failures}
    results.finish(question.name, frame, entry)


def _counts(jobs: Sequence[Job], failed: Sequence[int], name: str) -> dict[str, Any]:
    return {
        "analysis": [job.question.name for job in jobs],
        "kind": [job.question.kind for job in jobs],
        "points": [len(job.keys) for job in jobs],
        "saved_before": [len(job.keys) - len(job.to_do) for job in jobs],
        name: [len(job.to_do) - bad for job, bad in zip(jobs, failed, strict=True)],
        "failed": failed,
    }


def _summary(jobs: Sequence[Job], folder: Path) -> Finish:
    columns = _counts(jobs, [len(job.entry["failures"]) for job in jobs], "computed") | {
        "rows": [job.entry["rows"] for job in jobs],
        "table": [str(folder / f"{job.question.name}.csv") for job in jobs],
    }
    return Finish(Answer(columns).frame(), [note for job in jobs for note in job.entry["failures"]])


def _forecast(jobs: Sequence[Job]) -> Finish:
    failures = [
        [
            f"{job.question.where(job.question.points[place])}: {problem}"
            for place in job.to_do
            if job.question.table and (problem := row_problem(job.question, job.asker, place))
        ]
        for job in jobs
    ]
    columns = _counts(jobs, [len(each) for each in failures], "to_compute")
    columns["about_seconds"] = [job.seconds_a_point * len(job.to_do) for job in jobs]
    return Finish(Answer(columns).frame(), [note for each in failures for note in each])
