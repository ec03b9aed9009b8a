"""The part of a widget that needs anywidget."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anywidget import AnyWidget
from IPython.core.getipython import get_ipython
from traitlets import Int, Unicode

from oddslib.errors import InputError

if TYPE_CHECKING:
    from oddslib.widgets import Answerer


class Page(AnyWidget):
    # As text, since ipywidgets would search every part of a dict for binary data.
    view_text = Unicode().tag(sync=True)
    message = Unicode().tag(sync=True)
    # The script waits for this to change, since an answer may leave the view as it was.
    answered = Int().tag(sync=True)

    def __init__(self, answer: "Answerer", summary: str) -> None:
        self._answer, self._summary = answer, summary
        super().__init__(view_text=json.dumps(answer({}), allow_nan=False))
        self.on_msg(lambda page, request, buffers: self.ask(request))
        self._close_when_run_again()

    def _close_when_run_again(self) -> None:
        """A kernel keeps every widget for good, and a solution behind one may take gigabytes."""
        shell: Any = get_ipython()
        if not (cell := getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")):
            return

        def before_a_cell(running: Any) -> None:
            if running.cell_id == cell:
                shell.events.unregister("pre_run_cell", before_a_cell)
                del self._answer
                self.close()

        shell.events.register("pre_run_cell", before_a_cell)

    def __repr__(self) -> str:
        return self._summary

    @property
    def view(self) -> Any:
        return json.loads(self.view_text)

    def ask(self, request: dict[str, Any]) -> None:
        """Do what a click does. If the request is refused, the view stays, under the reason."""
        with self.hold_sync():
            self.answered += 1
            self.message = "That did not finish. The notebook's log console says why."
            try:
                self.view_text = json.dumps(self._answer(request), allow_nan=False)
                self.message = ""
            except InputError as error:
                self.message = str(error)


@cache
def page_class(stem: Path) -> type[Page]:
    """A notebook keeps one style sheet for each name of a class."""
    stems = Path(__file__).with_name("common"), stem
    sources = {
        name: "\n".join(each.with_suffix(suffix).read_text("utf-8") for each in stems)
        for name, suffix in [("_esm", ".js"), ("_css", ".css")]
    }
    return type(stem.name, (Page,), sources)
