"""Notebook widgets: a script draws what Python answers, and sends back each click.

A widget's script follows `common.js`, which explains what it must define.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from oddslib.errors import missing_extra

if TYPE_CHECKING:
    from oddslib.widgets.pages import Page

# From a request to the view that answers it. Both are JSON, so neither may hold NaN.
Answerer: TypeAlias = Callable[[dict[str, Any]], dict[str, Any]]


def widget(stem: Path, answer: Answerer, summary: str) -> "Page":
    """The widget whose .js and .css files have this stem. Its first request is empty.

    `summary` stands in its place where no kernel runs, as in a saved notebook.
    """
    try:
        from oddslib.widgets.pages import page_class
    except ImportError:
        raise missing_extra("A widget", "notebooks") from None
    return page_class(stem)(answer, summary)
