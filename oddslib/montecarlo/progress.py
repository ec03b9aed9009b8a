"""A progress bar, which costs nothing until a run turns out to be long."""

import sys
import time
from importlib import import_module
from typing import Any

DELAY_SECONDS = 1.0
_TIMES_ONLY = "{l_bar}{bar}| {elapsed} gone, {remaining} left"


def _is_interactive() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _NotebookLine:
    """An output of a notebook's cell that each write replaces.

    A notebook shows standard error in red, and keeps the red strip after the bar is wiped.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        display = import_module("IPython.display").display
        self._output = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        self._output.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        pass


def _stream() -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return _NotebookLine() if hasattr(shell, "kernel") else sys.stderr


class ProgressBar:
    """With no `unit`, it shows only the share done and the time left."""

    def __init__(self, wanted: bool | None, unit: str | None, label: str = "") -> None:
        self._wanted = wanted
        self._unit = unit
        self._started = time.monotonic()
        self._bar: Any = None
        self.label = label

    @property
    def may_show(self) -> bool:
        return _is_interactive() if self._wanted is None else self._wanted

    def update(self, done: int, total: int) -> None:
        if self._bar is None:
            if self._wanted is None and time.monotonic() - self._started > DELAY_SECONDS:
                self._wanted = _is_interactive()
            if not self._wanted:
                return
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self.label,
                total=total,
                initial=done,
                unit=f" {self._unit}",
                unit_scale=total > 9999,
                bar_format=None if self._unit else _TIMES_ONLY,
                leave=False,
                file=_stream(),
            )
        self._bar.total, self._bar.desc = total, self.label
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
