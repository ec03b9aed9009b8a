"""The notation of a line of play: "check, bet 100, call, 3c"."""

import re
from typing import Any

from oddslib.errors import InputError, is_list, quoted

ALL_IN = "all-in"
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_ACTION = re.compile(r"(fold|check|call|bet|raise)s?(?: to)? ?(\d{1,15})?(?:\.0*)?", re.ASCII)


def is_all_in(text: str) -> bool:
    return "".join(filter(str.isalnum, text.lower())) == "allin"


def line_words(given: Any, argument: str) -> list[str]:
    """The steps of a line, which is text with commas or a list of texts."""
    items = [] if given is None else list(given) if is_list(given) else [given]
    if not all(isinstance(item, str) for item in items):
        raise InputError(
            f"Give a line as text, such as 'check, bet 100, call, 3c', not {quoted(given)}.",
            argument=argument,
        )
    words = (word.strip() for item in items for word in _THOUSANDS.sub("", item).split(","))
    return [word for word in words if word]


def read_action(text: str) -> tuple[str, int | None] | None:
    """The kind of action that a step names, with any amount. None if it names no action.

    >>> read_action("Raises to 1,200"), read_action("bet all in"), read_action("3c")
    (('raise', 1200), ('all-in', None), None)
    """
    words = " ".join(_THOUSANDS.sub("", text).lower().split())
    if is_all_in(words.removeprefix("bet").removeprefix("raise")):
        return ALL_IN, None
    match = _ACTION.fullmatch(words)
    return (match[1], int(match[2]) if match[2] else None) if match else None
