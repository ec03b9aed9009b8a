"""The command that plays practice hands, with actions from standard input."""

import io
import sys
from typing import Any

from oddslib.cli.output import print_out
from oddslib.coaching.screens import wrapped
from oddslib.coaching.sessions import HELP, QUIT, Session, practice
from oddslib.describing.names import cell_text
from oddslib.errors import InputError


def play(**given: Any) -> int:
    session = practice(**given)
    if isinstance(sys.stdin, io.TextIOWrapper):
        # Bytes that are not text are one more line of bad input.
        sys.stdin.reconfigure(errors="replace")
    try:
        _say(HELP)
        while True:
            print_out(f"\n{session}\n")
            if session.is_over or not _take_turn(session):
                break
    finally:
        ending = session.send("quit")
        print_out("\n")
        _say(f"{ending} The seed was {session.seed}.")
    return 0


def _take_turn(session: Session) -> bool:
    """Ask until the table changes. False if the player has left."""
    if (turn := session._turn) is None:
        session.send("next")
    while turn and session._turn is turn:
        print_out("> ")
        if not (line := sys.stdin.readline() if sys.stdin else ""):
            print_out("\n")
            return False
        text = line.lstrip("\ufeff").strip()
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            print_out(f"{cell_text(text)}\n")
        if text.lower() in QUIT:
            return False
        try:
            _say(session.send(text) if text else session._screen()["prompt"])
        except InputError as error:
            if session.is_over:
                raise
            _say(str(error))
    return True


def _say(text: str) -> None:
    print_out("".join(f"{wrapped(line)}\n" for line in text.splitlines()))
