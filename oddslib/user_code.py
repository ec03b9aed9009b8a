"""Loading a user's class or function from its name, `module:Name`."""

import importlib
import os
import sys
from contextlib import AbstractContextManager
from contextvars import ContextVar
from operator import attrgetter
from typing import Any

from oddslib.errors import InputError, holding, quoted

# Why code may not be loaded just now, if it may not.
_refusal: ContextVar[str | None] = ContextVar("refusal", default=None)


def code_refused(advice: str | None) -> AbstractContextManager[None]:
    """Refuse to load code, with this advice, while reading input that should be only data."""
    return holding(_refusal, advice)


def load_named(name: str) -> Any:
    """The working directory is searched too, after everything installed."""
    if advice := _refusal.get():
        raise InputError(f"{quoted(name)} names code to run. {advice}")
    module, _, attribute = name.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        importlib.invalidate_caches()
        return attrgetter(attribute)(importlib.import_module(module))
    except Exception as error:
        raise InputError(
            f"Could not load {quoted(name)}: {type(error).__name__}: {error}. Write module:Name, "
            "for a module that is installed or in the working directory."
        ) from error
