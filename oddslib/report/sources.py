"""The result folders that a report is about."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddslib.declaration import ANALYSES
from oddslib.errors import InputError, is_list, read_path, whole_number
from oddslib.plots.shapes import POINT, main_measure, own_columns, row_labels, swept_columns
from oddslib.plots.words import told_apart
from oddslib.studies.manifests import Manifest, read_manifest, read_table

if TYPE_CHECKING:
    import pandas as pd

MOST_FOLDERS = 12


@dataclass(frozen=True)
class Folder:
    name: str
    path: Path
    manifest: Manifest

    @cached_property
    def tables(self) -> list["Table"]:
        entries = self.manifest["analyses"].items()
        return [
            Table(self, name, entry, read_table(self.path, name, entry))
            for name, entry in entries
            if entry["finished"]
        ]

    @property
    def unfinished(self) -> list[str]:
        return [name for name, entry in self.manifest["analyses"].items() if not entry["finished"]]

    @property
    def command(self) -> str:
        """What reproduces it, from the study file's folder."""
        options, source = self.manifest.get("options") or {}, self.manifest.get("source")
        seed = self.manifest["seed"]
        given = {name: value for name, value in options.items() if value}
        if not source:
            more = "".join(f", {name}={value!r}" for name, value in given.items())
            study = 'json.load(open("manifest.json"))["study"]'
            return f'oddslib.run_study({study}, "again", seed={seed}{more})'
        words = ["oddslib", "run", f"./{source}" if source[0] == "-" else source, "--seed", seed]
        for name, value in given.items():
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
        return shlex.join(map(str, words))


@dataclass(frozen=True)
class Table:
    """One analysis's table."""

    folder: Folder
    name: str
    entry: Mapping[str, Any]
    frame: "pd.DataFrame"

    @property
    def kind(self) -> str:
        return str(self.entry["kind"])

    @property
    def title(self) -> str:
        return str(self.entry.get("title") or self.name)

    @property
    def keys(self) -> Mapping[str, Any]:
        """What the study file said of it."""
        return self.folder.manifest["study"].get("analyses", {}).get(self.name) or {}

    @property
    def of_rows(self) -> bool:
        return "table" in self.keys

    @property
    def swept(self) -> list[str]:
        return swept_columns(self.frame.columns)

    @property
    def labels(self) -> list[str]:
        return row_labels(self.frame.columns)

    @property
    def measure(self) -> str | None:
        return main_measure(self.frame.columns)

    @property
    def points(self) -> int:
        return self.frame[POINT].nunique() if POINT in self.frame else 1

    @property
    def display(self) -> Mapping[str, str]:
        """The analysis's own columns that people see, with their formats."""
        columns = own_columns(self.frame.columns)
        if self.kind not in ANALYSES:
            return dict.fromkeys(columns, "")
        shown = ANALYSES[self.kind].display(columns)
        return {name: spec for name, spec in shown.items() if name in columns}


def read_folders(given: Any) -> list[Folder]:
    paths = [read_path(each, "a result folder") for each in (given if is_list(given) else [given])]
    whole_number("The number of result folders", len(paths), 1, MOST_FOLDERS)
    folders = [
        Folder(name, path, read_manifest(path))
        for name, path in zip(_names(paths), paths, strict=True)
    ]
    for folder in folders:
        if not folder.tables:
            raise InputError(
                f"{str(folder.path)!r} has no finished table. Run its study again to go on."
            )
    return folders


def _names(paths: Sequence[Path]) -> list[str]:
    """The fewest last parts of the paths that tell them apart."""
    whole = [Path(os.path.abspath(path)).parts for path in paths]
    for count in range(1, max(map(len, whole)) + 1):
        names = ["/".join(parts[-count:]) for parts in whole]
        if len(set(names)) == len(set(whole)):
            break
    return told_apart(names)
