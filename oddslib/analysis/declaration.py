"""How an analysis is declared.

An analysis is one function under `@analysis`. Its arguments are annotated with `Option`, and it
returns a `Job`. Its command, its keys in a study, its documented parameters and the record in its
result's `attrs` follow from that.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ParamSpec

from oddslib._version import VERSION
from oddslib.analysis.jobs import Job
from oddslib.analysis.results import Shape
from oddslib.errors import protecting_inputs
from oddslib.options import RUN_ARGUMENTS, Parameter, parameters_of, plain, with_parameters

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")


@dataclass(frozen=True)
class Analysis:
    function: Callable[..., "pd.DataFrame"]
    job: Callable[..., Job]
    command: str
    # The heading that its command stands under in the help, and the games that it is for.
    subject: str
    games: str
    summary: str
    parameters: Sequence[Parameter]
    examples: Sequence[str]
    results: Sequence[Shape]

    @property
    def name(self) -> str:
        return self.function.__name__


# Filled as the analyses are imported, which `import oddslib` does.
ANALYSES: dict[str, Analysis] = {}
# The shapes of functions that have no command, by the name that their results' attrs give.
OTHER_RESULTS: dict[str, Sequence[Shape]] = {}


def declared_shapes() -> dict[str, Sequence[Shape]]:
    return {name: each.results for name, each in ANALYSES.items()} | OTHER_RESULTS


def with_record(
    frame: "pd.DataFrame", analysis: str, inputs: dict[str, Any], **attrs: Any
) -> "pd.DataFrame":
    """The frame, with attrs that say how it was made."""
    record = {"analysis": analysis, "version": VERSION, "inputs": plain(inputs)}
    frame.attrs = record | attrs | frame.attrs
    return frame


def analysis(
    *,
    command: str,
    subject: str,
    games: str,
    examples: Sequence[str],
    results: Shape | Mapping[str, Shape],
) -> Callable[[Callable[P, Job]], Callable[P, "pd.DataFrame"]]:
    """Declare an analysis. `examples` are arguments for its command."""
    shapes = [results] if isinstance(results, Shape) else list(results.values())

    def declare(function: Callable[P, Job]) -> Callable[P, "pd.DataFrame"]:
        parameters = parameters_of(function)
        defaults = {p.name: p.default for p in parameters}

        @functools.wraps(function)
        def recorded(*args: P.args, **kwargs: P.kwargs) -> "pd.DataFrame":
            with protecting_inputs():
                job = function(*args, **kwargs)
                frame = job.run_here().frame()
            given = defaults | dict(zip(defaults, args, strict=False)) | kwargs
            inputs = {name: given[name] for name in given if name not in RUN_ARGUMENTS}
            seed = {"seed": job.run.seed} if "seed" in defaults else {}
            return with_record(frame, function.__name__, inputs, **seed)

        summary = inspect.cleandoc(function.__doc__ or "").partition("\n")[0]
        recorded.__doc__ = with_parameters(function.__doc__, parameters)
        signature = inspect.signature(function).replace(return_annotation="pandas.DataFrame")
        recorded.__signature__ = signature  # type: ignore[attr-defined]
        ANALYSES[function.__name__] = Analysis(
            recorded, function, command, subject, games, summary, parameters, examples, shapes
        )
        return recorded

    return declare
