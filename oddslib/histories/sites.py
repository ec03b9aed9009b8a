"""A site's text cut into hands, each of which goes to its site's reader."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from oddslib._ext.histories.site_lines import MAX_CHARACTERS
from oddslib.errors import InputError, listed, quoted
from oddslib.histories.ggpoker import GGPokerHand
from oddslib.histories.pokerstars import PokerStarsHand
from oddslib.histories.record import Entry, refused

READERS = (PokerStarsHand, GGPokerHand)
WHAT_IS_READ = (
    f"oddslib reads PHH, and the English text of {listed([r.site for r in READERS], 'and')}."
)

_BY_HEADING = {heading: reader for reader in READERS for heading in reader.headings}
_HEADING = re.compile(rf"(?:{'|'.join(_BY_HEADING)})$")
_NUMBER = re.compile(r" #(?<=(?:Hand|Game) #)([\w-]{1,40}):")
_TABLE_FOLLOWS = re.compile(r"[^\n]{0,500}\n{1,3}Table '")
_HAS_DATE = re.compile(r"[^\n]{0,500} - \d{4}/")
# How far before a hand's number its heading may start.
_HEADING_SIZE = 80


def entries(blocks: Iterable[str]) -> Iterator[Entry]:
    """The hands in a text that comes in blocks of whole lines."""
    rest, line = "", 1
    for block in blocks:
        text, start = rest + _tidied(block), 0
        for next_start in _starts(text):
            yield from _entry(text[start:next_start], line)
            line += text.count("\n", start, next_start)
            start = next_start
        rest = text[start:]
        if len(rest) > MAX_CHARACTERS:
            raise InputError(
                f"the text from line {line} is over the limit of {MAX_CHARACTERS:,} "
                "characters for one hand."
            )
    yield from _entry(rest, line)


def _tidied(block: str) -> str:
    """Without the marks that joining files, mailing them and pasting them leave."""
    if "\r" in block:
        block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not block.isascii():
        block = block.replace("\ufeff", "").replace("\xa0", " ")
    if block[:1].isspace() or "\n " in block or "\n\t" in block:
        block = "\n".join(map(str.strip, block.split("\n")))
    return block


def _starts(text: str) -> Iterator[int]:
    """Chat or a name may hold a heading, but is not followed by the line that names the table."""
    for match in _NUMBER.finditer(text):
        at = match.start()
        nearest = max(at - _HEADING_SIZE, 0)
        line_start = text.rfind("\n", nearest, at) + 1 or nearest
        if text[line_start:at] in _BY_HEADING:
            if _TABLE_FOLLOWS.match(text, at) or _HAS_DATE.match(text, at):
                yield line_start
        elif _TABLE_FOLLOWS.match(text, at):
            # This is another site's hand, or a file was joined to one that ended mid-line.
            joined = _HEADING.search(text, line_start, at)
            after_a_result = joined and text.count(" ", line_start, joined.start()) > 2
            yield joined.start() if joined and after_a_result else line_start


def _entry(text: str, line: int) -> Iterator[Entry]:
    match = _NUMBER.search(text, 0, 2 * _HEADING_SIZE)
    if not match or "\n" in text[: match.start()]:
        # Text before the first hand, such as the top of an email, may be the end of a lost hand.
        if "*** SUMMARY ***" in text:
            yield refused(None, "the text starts in the middle of a hand.")
    elif not (reader := _BY_HEADING.get(text[: match.start()])):
        heading = quoted(text[: match.end()])
        yield refused(match[1], f"{heading} at line {line} is another site's. {WHAT_IS_READ}")
    else:
        yield Entry(match[1], partial(reader.read, text, line), f"{reader.site[0]}{match[1]}")
