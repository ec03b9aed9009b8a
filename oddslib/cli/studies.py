"""The command that runs a study."""

from typing import Any

from oddslib.cli.output import print_message, write_table
from oddslib.studies.batches import run_batch

_SUMMARY = {
    "analysis": "",
    "kind": "",
    **dict.fromkeys(["points", "saved_before", "computed", "to_compute", "failed", "rows"], ",d"),
    "about_seconds": ",.1f",
    "table": "",
}


def run(format: str, **given: Any) -> int:
    summary, failures, _ = run_batch(**given)
    write_table(summary, _SUMMARY, format)
    if failures:
        print_message(failures)
    return 2 if failures else 0
