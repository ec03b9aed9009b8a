"""An analysis that iterates and produces a file, as training, solving and searching do.

Importing this module does not register it. Tests do that, and so do the workers that they start.
"""

import os
import time
from pathlib import Path
from typing import Annotated

import numpy as np

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.analysis.results import Shape
from oddslib.errors import read_path
from oddslib.montecarlo.options import Run, Seed
from oddslib.options import Option

STEPS = 12


def walk(
    *,
    start: Annotated[int, Option("Where it starts.", float)] = 0,
    stride: Annotated[str | None, Option("A file that holds a number.")] = None,
    log: Annotated[str, Option("The start of the name of a file to note each step in.")] = "",
    pause: Annotated[float, Option("The seconds that a step takes.", float)] = 0,
    out: Annotated[str | None, Option("A file to write.", files="written")] = None,
    seed: Seed = None,
) -> Job:
    """Take some random steps."""
    run = Run.checked(seed, 1, False)
    length = int(read_path(stride.partition(",")[0], "stride").read_text()) if stride else 1

    def steps(state):
        path = state.get("path", np.array([start], np.int32))
        while len(path) <= STEPS:
            step = np.random.default_rng([run.seed, len(path)]).integers(100) * length
            path = state["path"] = np.append(path, path[-1] + step).astype(np.int32)
            if log:
                with Path(f"{log}-{start}").open("a") as file:
                    print(os.getpid(), file=file)
            time.sleep(pause)
            yield len(path) - 1, STEPS

    def answer(executor):
        path = executor.iterate("walk", "steps", steps)["path"]
        target = executor.output_path(out and Path(out), ".walk")
        if target:
            target.write_text(" ".join(map(str, path)))
        columns = {"end": path[-1:], "day": path[-1:].astype("M8[s]"), "file": str(target)}
        return Answer(columns, seed=run.seed)

    return Job(answer, run)


def register():
    shapes = Shape("walk", display={"end": "d"})
    analysis(command="walk", subject="Toys", games="", examples=[""], results=shapes)(walk)
