"""An author's own text: paragraphs, headings and lists. Every other mark stays text."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_MOST_LETTERS = 20_000
_HEADING = re.compile(r"(?m)^[ \t]*## +(\S.*)$")
_BULLET = re.compile(r"(?m)^\s*- ")
_NUMBER = re.compile(r"(?m)^\s*(\d+)\. ")


class Block(NamedTuple):
    kind: Literal["heading", "paragraph", "list", "steps"]
    # The items of a list, or else one text.
    texts: list[str]


def blocks_of(text: str) -> list[Block]:
    r"""
    >>> [block.kind for block in blocks_of("## Rules\nIn order:\n1. Deal.\n2. Bet.\n\n- Or fold.")]
    ['heading', 'paragraph', 'steps', 'list']
    """
    blocks: list[Block] = []
    for place, part in enumerate(_HEADING.split(text[:_MOST_LETTERS])):
        if place % 2:
            blocks.append(Block("heading", [_on_one_line(part)]))
        else:
            blocks += (block for each in re.split(r"\n\s*\n", part) for block in _with_list(each))
    return blocks


def _with_list(paragraph: str) -> Iterator[Block]:
    numbers = _NUMBER.findall(paragraph)
    # A line may start with a number that only ends a sentence.
    is_steps = len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]
    parts = _NUMBER.split(paragraph)[::2] if is_steps else _BULLET.split(paragraph)
    start, *items = map(_on_one_line, parts)
    if start:
        yield Block("paragraph", [start])
    if items:
        yield Block("steps" if is_steps else "list", items)


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
