"""What happened in some hands, in sentences. These are facts, and not estimates."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from oddslib.describing.names import capitalised, named, some_of
from oddslib.describing.result import Result, grouped
from oddslib.errors import counted, listed

if TYPE_CHECKING:
    import pandas as pd

MOST_FAULTS_SHOWN = 10


def main_currency(result: Result) -> tuple[Result, str]:
    """The played hands in the commonest currency, since two are never added together."""
    played = result.at(np.array(result.texts("player")) != "")
    if "currency" not in played.frame or not len(played):
        return played, "chips"
    currency, rows = max(played.groups("currency").items(), key=lambda group: len(group[1]))
    return rows, currency or "chips"


def totals(result: Result) -> Iterator[str]:
    result, currency = main_currency(result)
    net = result.numbers("net")
    if np.isfinite(net).any():
        won = {name: np.nansum(net[rows]) for name, rows in grouped(result.texts("player")).items()}
        most = max(won.values())
        winners = some_of(named(name) for name, total in won.items() if total == most)
        hands = counted(result.frame["hand_id"].nunique(), "hand")
        yield (
            f"{capitalised(winners)} won the most over {hands}: {most:,.10g} {currency}. That "
            "includes luck, so it does not show who plays best."
        )


def telling_columns(result: Result) -> "pd.DataFrame":
    """Without the columns that are empty, or that only repeat `net`."""
    frame, idle = result.frame, []
    for name in ("recorded_net", "all_in_net", "rake"):
        if result.has(name, "net"):
            values = result.numbers(name)
            usual = 0 if name == "rake" else result.numbers("net")
            idle += [name] * bool((np.isnan(values) | (values == usual)).all())
    if result.has("note"):
        # A note is about a whole hand, so its first row is enough.
        frame = frame.assign(note=frame["note"].where(~frame["hand_id"].duplicated(), ""))
        idle += ["note"] * (not any(result.texts("note")))
    return frame.drop(columns=idle)


def left_out(result: Result) -> Iterator[str]:
    """The hands that a result does not count, although nothing is wrong with them."""
    if copies := result.attrs.get("duplicates"):
        yield f"Second copies of a hand are left out: {copies:,}."
    if games := result.attrs.get("other_games"):
        counts = listed([f"{count:,} of {game}" for game, count in games.items()], "and")
        yield f"Hands of other games are left out: {counts}."


def replay_notes(result: Result) -> Iterator[str]:
    yield from left_out(result)
    if result.has("status", "hand_id"):
        flagged = result.where("status", "mismatch").frame["hand_id"].nunique()
        if flagged:
            yield (
                f"The engine disagrees with the site about {counted(flagged, 'hand')}, marked "
                "'mismatch'. The net there is what the site paid."
            )


def unread(result: Result) -> Iterator[str]:
    attrs = result.attrs
    yield from attrs.get("errors", [])[:MOST_FAULTS_SHOWN]
    if hands := attrs.get("skipped", 0) - sum(attrs.get("other_games", {}).values()):
        yield f"Hands that could not be read, and were left out: {hands:,}."
    if files := attrs.get("skipped_files"):
        yield f"Files that could not be read, with any number of hands in them: {files:,}."
