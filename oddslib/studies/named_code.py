"""The user's modules that a study names: what they hold now, and running just that.

Python keeps a module once it is imported. A notebook or a Dask worker lives through edits, and
would otherwise save an old strategy's answers as the new one's.
"""

import ast
import hashlib
import importlib.util
import os
import re
import sys
import threading
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

from oddslib.errors import InputError

NAMED_MODULE = re.compile(r"([^\W\d][\w.]*):[^\W\d]")
_NOT_THE_USERS = {"", "oddslib", "__main__", *sys.stdlib_module_names}

# By a module's name, the digest that it had when this process last loaded it.
_loaded: dict[str, str] = {}
_loading = threading.Lock()
# What the last study added to sys.path.
_searched: list[str] = []


def code_digest(name: str, folder: str) -> str:
    """Of a module and the user's other modules that it imports. Empty if there is no such one."""
    module = name.removesuffix(".py")
    _search_in(folder)
    sources = _sources(module)
    files = sources or _other_file(module)
    contents = [hashlib.sha256(files[each].read_bytes()).digest() for each in sorted(files)]
    digest = hashlib.sha256(b"".join(contents)).hexdigest() if files else ""
    with _loading:
        if _loaded.get(module) != digest:
            _loaded[module] = digest
            for each, file in sources.items():
                sys.modules.pop(each, None)
                # Bytecode is trusted by size and whole seconds, which a quick edit can keep.
                with suppress(OSError):
                    os.unlink(importlib.util.cache_from_source(str(file)))
    return digest


def _search_in(folder: str) -> None:
    """After everything installed. An earlier study's folder must not hide this one's modules."""
    with _loading:
        wanted = [folder, os.getcwd()]
        others = [place for place in sys.path if place not in _searched]
        _searched[:] = [place for place in dict.fromkeys(wanted) if place not in others]
        sys.path[:] = others + _searched
    importlib.invalidate_caches()


def use_code(digests: tuple[tuple[str, str], ...], folder: str) -> None:
    """On a worker: load the modules afresh if they have changed, and refuse other copies."""
    for module, wanted in digests:
        if wanted and (found := code_digest(module, folder)) != wanted:
            problem = "has another copy of" if found else "cannot find"
            raise InputError(
                f"A worker {problem} your module {module!r}. Put the same one on every machine, "
                "and do not edit it during a run."
            )


def _other_file(module: str) -> dict[str, Path]:
    if module == "__main__":
        origin = getattr(sys.modules[module], "__file__", None)
        if not origin:
            raise InputError(
                "A study cannot tell when code in a notebook or at a prompt has changed. Put it "
                "in a file, and name it as module:Name."
            )
    else:
        try:
            origin = getattr(importlib.util.find_spec(module), "origin", None)
        except Exception:
            return {}
    return {module: Path(origin)} if origin and os.path.isfile(origin) else {}


def _sources(module: str) -> dict[str, Path]:
    """The module, and what it imports from its own package or from beside it."""
    found: dict[str, Path] = {}
    top, waiting = module.partition(".")[0], [module]
    root = next((place for place in sys.path if PathFinder.find_spec(top, [place])), None)
    while waiting and root is not None:
        name = waiting.pop()
        package = name.partition(".")[0]
        is_library = package != top and Path(root).name.endswith("-packages")
        if name in found or is_library or package in _NOT_THE_USERS:
            continue
        place = Path(root, *name.split("."))
        if file := next(filter(Path.is_file, [place / "__init__.py", Path(f"{place}.py")]), None):
            found[name] = file
            waiting += [name.rpartition(".")[0], *_imports(name, file)]
    return found


def _imports(module: str, file: Path) -> list[str]:
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    names: list[str] = []
    # Whatever is wrong with the file is reported when it is loaded.
    with suppress(SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return names
