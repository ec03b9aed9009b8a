"""What a report is about: result folders, or results in memory."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from oddslib.analysis.declaration import ANALYSES
from oddslib.describing.matching import POINT
from oddslib.describing.names import capitalised, cell_text, column_name, told_apart
from oddslib.describing.result import Result
from oddslib.errors import InputError, is_list, quoted, read_path, whole_number
from oddslib.spreadsheets.frames import is_frame
from oddslib.studies.manifests import Manifest, read_manifest, read_table
from oddslib.studies.named_files import texts_in, without_folders

if TYPE_CHECKING:
    import pandas as pd

MAX_FOLDERS = 12
# The keys of a study that hold its author's own words.
_PROSE = ("title", "description", "answer", "sheet", "name")


@dataclass(frozen=True)
class Table:
    """One analysis's table."""

    source: str
    name: str
    title: str
    result: Result
    # What the study file said of it, and the messages of the points that could not be run.
    keys: Mapping[str, Any] = field(default_factory=dict)
    failures: Sequence[str] = ()

    @property
    def of_rows(self) -> bool:
        """Whether its points are the rows of a table of spots."""
        return "table" in self.keys


@dataclass(frozen=True)
class Source:
    name: str
    tables: Sequence[Table]
    title: str = ""
    description: str = ""
    unfinished: Sequence[str] = ()
    # Where its tables came from, in a sentence, and the code that computes them again.
    origin: str = ""
    command: str = ""
    answer: str = ""
    sheet: str = ""


def read_sources(given: Any) -> list[Source]:
    if isinstance(given, Mapping):
        return [_in_memory(list(given.values()), [cell_text(name) for name in given])]
    items = list(given) if is_list(given) and not is_frame(given) else [given]
    if any(map(is_frame, items)):
        return [_in_memory(items)]
    paths = [read_path(each, "a result folder") for each in items]
    whole_number("The number of result folders", len(paths), 1, MAX_FOLDERS)
    return list(map(_folder, _names(paths), paths))


def _in_memory(frames: Sequence[Any], titles: Sequence[str] = ()) -> Source:
    others = [each for each in frames if not is_frame(each)]
    if others or not frames:
        found = quoted(others[0]) if others else "An empty dict"
        raise InputError(
            f"Give only result folders, or only DataFrames. {found} does not fit. "
            "oddslib.load_results reads a folder as DataFrames.",
            argument="results",
        )
    results = [_anonymous(frame, frame.attrs)[0] for frame in frames]
    kinds = [cell_text(each.attrs.get("analysis") or "result") for each in results]
    titles = told_apart(titles or [capitalised(column_name(kind)) for kind in kinds])
    tables = [Table("", title, title, each) for title, each in zip(titles, results, strict=True)]
    calls = [_call(each) for each in results]
    if not all(calls):
        return Source("", tables)
    origin = "These calls gave the results, before any later changes to their rows or columns:"
    return Source("", tables, origin=origin, command="; ".join(["import oddslib", *calls]))


def _call(result: Result) -> str:
    """The call that gave a result, or "" if its attrs do not tell."""
    analysis = ANALYSES.get(str(result.attrs.get("analysis")))
    if not analysis or not result.inputs or POINT in result.frame:
        return ""
    given = {**result.inputs, "seed": result.attrs.get("seed")}
    changed = [p.name for p in analysis.parameters if given.get(p.name, p.default) != p.default]
    return f"oddslib.{analysis.name}({', '.join(f'{name}={given[name]!r}' for name in changed)})"


def _folder(name: str, path: Path) -> Source:
    manifest, tables = read_manifest(path), []
    entries, study = manifest["analyses"], manifest["study"].get("analyses", {})
    for key, entry in entries.items():
        if entry["finished"]:
            keys, frame = study.get(key) or {}, read_table(path, key, {**entry, "attrs": {}})
            attrs = {"analysis": entry["kind"], **entry["attrs"]}
            result, folders = _anonymous(frame, attrs, keys)
            failures = without_folders(list(map(str, entry["failures"])), folders)
            title = str(entry.get("title") or key)
            tables.append(Table(name, key, title, result, keys, failures))
    if not tables:
        raise InputError(f"{str(path)!r} has no finished table. Run its study again to go on.")
    place = "in Python, from the result folder, with any files that the study names"
    if manifest.get("source"):
        place = "in a shell, from the folder of the study's file"
    origin = (
        f"“{name}” is from oddslib {manifest['version']} with the seed {manifest['seed']}. To "
        f"compute its tables again, run this {place}:"
    )
    unfinished = [key for key, entry in entries.items() if not entry["finished"]]
    title, description = manifest["title"], str(manifest.get("description") or "")
    prose = (str(manifest["study"].get(key) or "") for key in ("answer", "sheet"))
    return Source(name, tables, title, description, unfinished, origin, _run(manifest), *prose)


def _run(manifest: Manifest) -> str:
    """What computes a folder's tables afresh, into a folder named "again"."""
    options, source = manifest.get("options") or {}, PurePath(manifest.get("source") or "").name
    given = {"seed": manifest["seed"]} | {k: v for k, v in options.items() if v}
    if not source:
        more = ", ".join(f"{name}={value!r}" for name, value in given.items())
        study = 'json.loads(pathlib.Path("manifest.json").read_bytes())["study"]'
        return f'import json, pathlib, oddslib; oddslib.run_study({study}, "again", {more})'
    words = ["oddslib", "run", f"./{source}" if source[0] == "-" else source, "--out", "again"]
    for name, value in given.items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return " ".join(map(_shell_word, words))


def _shell_word(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"


def _names(paths: Sequence[Path]) -> list[str]:
    """The fewest last parts of the paths that tell them apart."""
    whole = [Path(os.path.abspath(path)).parts for path in paths]
    for count in range(1, max(map(len, whole)) + 1):
        names = ["/".join(parts[-count:]) for parts in whole]
        if len(set(names)) == len(set(whole)):
            break
    return told_apart(names)


def _folders_in(record: Any) -> list[str]:
    """The folders above the absolute paths in a record. A page must not show them."""
    above = {os.path.dirname(text.rstrip(os.sep)) for text in texts_in(record, _PROSE)}
    folders = [folder for folder in above if os.path.isabs(folder) and folder.strip(os.sep)]
    # Files of one name stay apart by the folders below the one that they share.
    if folders and (shared := os.path.commonpath(folders)).strip(os.sep):
        return [shared]
    return folders


def _anonymous(
    frame: "pd.DataFrame", attrs: Mapping[Any, Any], keys: Any = None
) -> tuple[Result, list[str]]:
    """A result without the folders of the files that it names, and those folders."""
    result, analysis = Result.read(frame, attrs), ANALYSES.get(str(attrs.get("analysis")))
    arguments = {each.name for each in analysis.parameters} if analysis else set()
    swept = {name: list({*result.texts(name)}) for name in result.swept if name in arguments}
    if not (folders := _folders_in([attrs, keys, swept])):
        return result, []
    frame = result.frame.copy()
    for name in (name for name in frame.columns if frame[name].dtype.kind == "O"):
        frame[name] = without_folders(frame[name].tolist(), folders)
    return Result(frame, result.shape, without_folders(attrs, folders)), folders
