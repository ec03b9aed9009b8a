"""An analysis checks its arguments and returns a job. Running the job gives the answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from oddslib.analysis.results import Shape
from oddslib.montecarlo.executor import Checkpoints, Executor
from oddslib.montecarlo.options import Run
from oddslib.options import plain

if TYPE_CHECKING:
    import pandas as pd


class Answer:
    """What a job returns: columns, where one value stands for a whole column, a shape and attrs.

    Its caller gets a DataFrame. A study of many small points skips that, as it costs time.
    """

    def __init__(
        self, columns: Mapping[str, Any], shape: Shape | None = None, **attrs: Any
    ) -> None:
        self.columns, self.attrs = columns, plain(attrs)
        if shape:
            self.attrs["shape"] = shape.name

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(self.columns, copy=False)
        frame.attrs = self.attrs
        return frame


@dataclass(frozen=True)
class Job:
    """Work whose input has been checked. Making a job is quick, and writes nothing."""

    answer: Callable[[Executor], Answer]
    run: Run = Run(seed=0, threads=1, progress=False)  # noqa: RUF009
    # Where it saves its progress when it runs outside a study.
    checkpoints: Checkpoints | None = None

    def run_here(self) -> Answer:
        return self.answer(Executor(self.run, self.checkpoints))
