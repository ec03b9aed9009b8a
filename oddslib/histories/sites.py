"""A site's text cut into hands."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from oddslib._ext.histories.site_lines import MAX_CHARACTERS
from oddslib.errors import InputError, quoted
from oddslib.histories.formats import WHAT_IS_READ
from oddslib.histories.record import Entry, refused
from oddslib.histories.site_text import SITES, read_hand

_HEADING = re.compile(rf"(?:{'|'.join(SITES)})$")
_NUMBER = re.compile(r" #(?<=(?:Hand|Game) #)([\w-]{1,40}):")
_TABLE_FOLLOWS = re.compile(r"[^\n]{0,500}\n{1,3}Table '")
_HAS_DATE = re.compile(r"[^\n]{0,500} - \d{4}/")
_INDENTED = re.compile(r"\n[ \t]")
# How far before a hand's number its heading may start.
_HEADING_SIZE = 80
# Room for a first line whose second is in the next block.
_UNDECIDED = 1000


def entries(blocks: Iterable[str]) -> Iterator[Entry]:
    """The hands in a text that comes in blocks of whole lines."""
    rest, line = "", 1
    for block in blocks:
        text, start = rest + _tidied(block), 0
        for next_start in _starts(text):
            yield from _entry(text[start:next_start], line)
            line += text.count("\n", start, next_start)
            start = next_start
        if len(text) - start > MAX_CHARACTERS + _UNDECIDED:
            # These are notes, or a hand that is too long. Either way, more hands may follow.
            end = text.rfind("\n", start, -_UNDECIDED) + 1 or start
            yield from _entry(text[start:end], line)
            line, start = line + text.count("\n", start, end), end
        rest = text[start:]
    yield from _entry(rest, line)


def _tidied(block: str) -> str:
    """Without the marks that joining files, mailing them and pasting them leave."""
    if "\r" in block:
        block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not block.isascii():
        block = block.replace("\ufeff", "").replace("\xa0", " ")
    if block[:1].isspace() or _INDENTED.search(block):
        block = "\n".join(map(str.strip, block.split("\n")))
    return block


def _starts(text: str) -> Iterator[int]:
    """Chat or a name may hold a heading, but is not followed by the line that names the table."""
    for match in _NUMBER.finditer(text):
        at = match.start()
        nearest = max(at - _HEADING_SIZE, 0)
        line_start = text.rfind("\n", nearest, at) + 1 or nearest
        if text[line_start:at] in SITES:
            if _TABLE_FOLLOWS.match(text, at) or _HAS_DATE.match(text, at):
                yield line_start
        elif _TABLE_FOLLOWS.match(text, at):
            # This is another site's hand, unless a label or the end of a joined file leads it.
            joined = _HEADING.search(text, line_start, at)
            before = text[line_start : joined.start()] if joined else ""
            is_ours = joined and (before.count(" ") > 2 or not before.rstrip()[-1:].isalpha())
            yield line_start + len(before) if is_ours else line_start


def _entry(text: str, line: int) -> Iterator[Entry]:
    match = _NUMBER.search(text, 0, 2 * _HEADING_SIZE)
    if match and (site := SITES.get(text[: match.start()])):
        yield Entry(match[1], partial(read_hand, site, text, line), f"{site} {match[1]}")
    elif match and "\n" not in text[: match.start()] and _TABLE_FOLLOWS.match(text, match.start()):
        heading = quoted(text[: match.end()])
        problem = f"{heading} at line {line} is another site's. {WHAT_IS_READ}"
        yield refused(match[1], InputError(problem))
    elif "*** SUMMARY ***" in text:
        # Text before the first hand, such as the top of an email, may be the end of a lost hand.
        yield refused(None, InputError("the text starts in the middle of a hand."))
