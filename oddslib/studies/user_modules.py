"""The user's modules that a study names: a digest of their source, and running just that source.

Python keeps a module once it is imported, and trusts cached bytecode by its source's size and
whole seconds. A notebook or a Dask worker that lives through an edit would then save an old
strategy's answers as the new one's.
"""

import hashlib
import importlib.util
import os
import re
import sys
import threading
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType

from oddslib.errors import InputError

# It finds the top-level module or package in `module:Name`.
NAMED_MODULE = re.compile(r"([^\W\d]\w*)[\w.]*:[^\W\d]")
_NOT_THE_USERS = {"oddslib", "__main__", *sys.stdlib_module_names}

# The digest of each of the user's top-level modules and packages when it was last looked at.
_digests: dict[str, str] = {}
# What the last study added to sys.path.
_searched: list[str] = []
_lock = threading.Lock()


class _FromSource(SourceFileLoader):
    """Finds and loads the user's modules, and neither reads nor writes their cached bytecode."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in _digests else None
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        spec.loader = cls(name, spec.loader.path)
        return spec

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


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
        if _FromSource not in sys.meta_path:
            sys.meta_path.insert(0, _FromSource)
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
            for word in _words_in_imports(sources[module]) - sources.keys() - _NOT_THE_USERS:
                if (other := _place_of(word)) and other.parent == place.parent:
                    waiting[word] = other
    return sources


def _words_in_imports(files: Sequence[Path]) -> set[str]:
    text = "\n".join(file.read_text("utf-8", "replace") for file in files).replace("\\\n", " ")
    lines = (line for line in text.splitlines() if "import" in line)
    return {word for line in lines for word in re.findall(r"[^\W\d]\w*", line)}


def _place_of(name: str) -> Path | None:
    """A top-level module's file, or a package's folder."""
    try:
        # A module that is loaded may have come from an earlier study's folder.
        spec = PathFinder.find_spec(name) or importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return next((Path(place) for place in places if place and os.path.exists(place)), None)
