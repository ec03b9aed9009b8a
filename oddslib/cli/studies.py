"""The command that runs a study."""

import sys
from typing import Any

from oddslib.cli.output import write_result
from oddslib.studies.batches import failure_note, run_batch

_SUMMARY = {
    "analysis": "",
    "kind": "",
    **dict.fromkeys(["points", "saved_before", "computed", "to_compute", "failed", "rows"], ",d"),
    "about_seconds": ",.1f",
    "table": "",
}


def run(format: str, **given: Any) -> int:
    summary, failures = run_batch(**given)
    write_result(summary, _SUMMARY, format, seeded=True)
    if failures:
        print(f"oddslib: {failure_note(failures)}", file=sys.stderr)
    return 2 if failures else 0
