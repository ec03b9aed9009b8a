"""A practice table as its player may see it: as data, as text and as a widget."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddslib.describing.names import cell_text
from oddslib.engine.amounts import amount_text
from oddslib.errors import InputError
from oddslib.table.hands import Hand, turned_up
from oddslib.widgets import widget

if TYPE_CHECKING:
    from oddslib.coaching.sessions import Session
    from oddslib.widgets.pages import Page

HIDDEN = "??"
_WIDTH = 100


def table_seen(hand: Hand, own: int, names: Sequence[str], title: str) -> dict[str, Any]:
    """The one place where cards leave a hand for a front end."""
    view, seen = hand.view(own), turned_up(hand._stepper)
    positions, seats = hand._positions, []
    for seat, (held, note) in enumerate(zip(hand.cards, hand._seat_notes(), strict=True)):
        # The hand's own note calls a blind or a call a bet.
        parts = [re.sub("^bet", "in for", x) for x in note.split(", ") if x not in ("", "button")]
        if seen.get(seat):
            parts = ["loses" if part == "mucks" else part for part in parts]
        elif seat != own:
            held = () if view.folded[seat] else (HIDDEN,) * len(held)
        if seat == own and view.discarded:
            parts.append(f"threw {' '.join(view.discarded)}")
        seats.append(
            {
                "position": positions[seat],
                "name": cell_text(names[seat]),
                "cards": list(held),
                "stack": amount_text(view.stacks[seat], grouped=True),
                "note": ", ".join(parts),
                "is_you": seat == own,
                "folded": view.folded[seat],
            }
        )
    pot = "" if hand.is_over else f", pot {amount_text(view.pot, grouped=True)}"
    return {
        "heading": f"{title}. {hand._heading()}{pot}",
        "board": list(view.board),
        "seats": seats,
        "history": hand._history(positions),
    }


def wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent="  ")


def _aligned(rows: Sequence[Sequence[str]], numbers: Sequence[int]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(widths[at]) if at in numbers else cell.ljust(widths[at])
            for at, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]


def screen_text(screen: dict[str, Any]) -> str:
    seats = [
        ["*" * s["is_you"], s["position"], s["name"], " ".join(s["cards"]), s["stack"], s["note"]]
        for s in screen["seats"]
    ]
    board = f"Board: {' '.join(screen['board'])}" * bool(screen["board"])
    lines = [*_aligned(seats, [4]), *map(wrapped, screen["history"]), board, screen["prompt"]]
    return "\n".join([screen["heading"], *filter(None, lines)])


def hint_text(hint: dict[str, Any]) -> str:
    table = _aligned([hint["headings"], *hint["rows"]], [1, 2, 3])
    return "\n".join([*table, *map(wrapped, hint["notes"])])


def table_widget(session: "Session") -> "Page":
    def answer(request: dict[str, Any]) -> dict[str, Any]:
        try:
            if "save" in request:
                session.save(request["save"])
            # A click on a table that has since moved on, as in a second view, only redraws it.
            elif request.get("step") == session._screen()["step"]:
                session.send(request["text"])
        except OSError as error:
            raise InputError(str(error)) from None
        return session._screen()

    stand_in = "Run this notebook to play hands here."
    return widget(Path(__file__).with_name("table"), answer, stand_in)
