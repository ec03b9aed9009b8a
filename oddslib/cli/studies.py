"""The command that runs a study."""

import warnings
from typing import Any

from oddslib.cli.output import print_message, write_table
from oddslib.studies.batches import failure_note, run_batch

_SUMMARY = {
    "analysis": "",
    "kind": "",
    **dict.fromkeys(["points", "saved_before", "computed", "to_compute", "failed", "rows"], ",d"),
    "about_seconds": ",.1f",
    "table": "",
}


def run(format: str, **given: Any) -> int:
    shown: set[str] = set()

    def show_once(message: Warning | str, *_: Any) -> None:
        """Every point that names a file would repeat the same note about it."""
        if str(message) not in shown:
            shown.add(str(message))
            print_message(message)

    with warnings.catch_warnings():
        warnings.showwarning = show_once  # type: ignore[assignment]
        summary, failures = run_batch(**given)
    write_table(summary, _SUMMARY, format)
    if failures:
        print_message(failure_note(failures))
    return 2 if failures else 0
