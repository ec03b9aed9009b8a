"""The user's modules that a study names: a digest of their source, and running just that source.

Python keeps a module once it is imported, and trusts cached bytecode by its source's size and
whole seconds. A notebook or a Dask worker that lives through an edit would then save an old
strategy's answers as the new one's, so both are dropped when the source has changed.
"""

import ast
import hashlib
import importlib.util
import os
import re
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

from oddslib.errors import InputError

# It finds the top-level module or package in `module:Name`.
NAMED_MODULE = re.compile(r"([^\W\d]\w*)[\w.]*:[^\W\d]")
_NOT_THE_USERS = {"oddslib", "__main__", *sys.stdlib_module_names}

# The digest of each of the user's top-level modules and packages when it was last looked at.
_digests: dict[str, str] = {}
# What the last study added to sys.path.
_searched: list[str] = []
_lock = threading.Lock()


def refresh_module(name: str, folder: str) -> str:
    """Have the next import run a module as it is now. Returns its digest, or "" if it is missing.

    The digest covers a whole package, and the modules and packages beside it that it imports.
    """
    with _lock:
        _search_in(folder)
        sources = _sources(name)
        files = [file for each in sorted(sources) for file in sources[each]]
        contents = b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)
        digest = hashlib.sha256(contents).hexdigest() if files else ""
        if _digests.get(name) != digest:
            changed = sources.keys() - _NOT_THE_USERS
            _digests.update(dict.fromkeys(changed, digest))
            for loaded in [each for each in sys.modules if each.partition(".")[0] in changed]:
                del sys.modules[loaded]
            for file in files:
                with suppress(OSError):
                    os.unlink(importlib.util.cache_from_source(str(file)))
    return digest


def _search_in(folder: str) -> None:
    """After everything installed. An earlier study's folder must not hide this one's modules."""
    others = [place for place in sys.path if place not in _searched]
    _searched[:] = [place for place in dict.fromkeys([folder, os.getcwd()]) if place not in others]
    sys.path[:] = others + _searched
    importlib.invalidate_caches()


def _sources(name: str) -> dict[str, list[Path]]:
    """The files of a module, and of those beside it that its import statements mention."""
    if name == "__main__":
        if not (script := getattr(sys.modules[name], "__file__", None)):
            raise InputError(
                "A study cannot tell when code in a notebook or at a prompt has changed. Put it "
                "in a file, and name it as module:Name."
            )
        return {name: [Path(script)] if os.path.isfile(script) else []}
    place = None if name in _NOT_THE_USERS else _place_of(name)
    sources: dict[str, list[Path]] = {}
    waiting = {name: place} if place else {}
    while waiting:
        module, place = waiting.popitem()
        sources[module] = sorted(place.rglob("*.py")) if place.is_dir() else [place]
        # What lies beside an installed package is other people's libraries.
        if not place.parent.name.endswith("-packages"):
            for word in _imported_by(sources[module]) - sources.keys() - _NOT_THE_USERS:
                if (other := _place_of(word)) and other.parent == place.parent:
                    waiting[word] = other
    return sources


def _imported_by(files: Sequence[Path]) -> set[str]:
    names = set()
    for file in files:
        # A module that cannot be parsed gets its message when it is loaded.
        with suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    names |= {each.name for each in node.names}
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    names.add(node.module)
    return {name.partition(".")[0] for name in names}


def _place_of(name: str) -> Path | None:
    """A top-level module's file, or a package's folder."""
    try:
        # A module that is loaded may have come from an earlier study's folder.
        spec = PathFinder.find_spec(name) or importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return next((Path(place) for place in places if place and os.path.exists(place)), None)
