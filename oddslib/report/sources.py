"""The result folders that a report is about."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddslib.analysis.declaration import ANALYSES
from oddslib.errors import InputError, is_list, read_path, whole_number
from oddslib.plots.shapes import POINT, main_measure, own_columns, row_labels, swept_columns
from oddslib.plots.words import told_apart
from oddslib.report.phrases import Row
from oddslib.studies.manifests import Manifest, read_manifest, read_table

if TYPE_CHECKING:
    import pandas as pd

MAX_FOLDERS = 12


@dataclass(frozen=True)
class Folder:
    name: str
    path: Path
    manifest: Manifest

    @cached_property
    def tables(self) -> list["Table"]:
        entries = self.manifest["analyses"].items()
        return [
            Table(self, name, entry, read_table(self.path, name, {**entry, "attrs": {}}))
            for name, entry in entries
            if entry["finished"]
        ]

    @property
    def unfinished(self) -> list[str]:
        return [name for name, entry in self.manifest["analyses"].items() if not entry["finished"]]

    @property
    def place(self) -> str:
        """Where to run `command`."""
        if self.manifest.get("source"):
            return "in a shell, from the folder of the study's file"
        return "in Python, from the result folder, with any files that the study names"

    @property
    def command(self) -> str:
        """What computes its tables afresh, into a folder named "again"."""
        options, source = self.manifest.get("options") or {}, self.manifest.get("source")
        given = {"seed": self.manifest["seed"]} | {k: v for k, v in options.items() if v}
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


@dataclass(frozen=True)
class Table:
    """One analysis's table."""

    folder: Folder
    name: str
    entry: Mapping[str, Any]
    frame: "pd.DataFrame"

    @property
    def attrs(self) -> dict[Any, Any]:
        """Kept off the frame, where pandas would copy them at every step."""
        return dict(self.entry["attrs"])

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
    def samples(self) -> list[Row]:
        """The different ways in which its rows were computed, and from how many samples."""
        own = own_columns(self.frame.columns)
        columns = [name for name in ("method", "games", "trials", "hands") if name in own]
        return list(self.frame[columns].drop_duplicates().to_dict("records"))

    @cached_property
    def estimates(self) -> "pd.DataFrame":
        """The table with each pair of strategies once, and always the same way round."""
        frame = self.frame
        if "opponent" not in self.labels or not self.measure:
            return frame
        turned = frame["strategy"] > frame["opponent"]
        frame = frame.assign(
            strategy=frame["strategy"].mask(turned, frame["opponent"]),
            opponent=frame["opponent"].mask(turned, frame["strategy"]),
            **{self.measure: frame[self.measure].mask(turned, -frame[self.measure])},
        )
        pair = [name for name in (POINT, *self.labels) if name in frame]
        return frame.drop_duplicates(pair).drop(columns=["ci_low", "ci_high"])

    @cached_property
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
    whole_number("The number of result folders", len(paths), 1, MAX_FOLDERS)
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
