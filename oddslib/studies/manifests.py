"""The manifest of a result folder, and reading a folder back. See docs/studies.md."""

import hashlib
import io
import json
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from oddslib.errors import InputError, PathLike, listed, read_path
from oddslib.studies.study import UNSAFE_IN_NAME

if TYPE_CHECKING:
    import pandas as pd

FORMAT = "oddslib results"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
OUTPUTS = "outputs"

Manifest: TypeAlias = dict[str, Any]

_FIELDS = {"version": str, "title": str, "seed": int, "study": dict, "analyses": dict}
_FINISHED_FIELDS = {"kind": str, "files": dict, "attrs": dict, "rows": int, "failures": list}


class DamagedManifestError(InputError):
    pass


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        problem = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
        raise InputError(
            f"{str(folder)!r} {problem}. Give a folder that 'oddslib run' wrote."
        ) from None
    except (ValueError, RecursionError):
        manifest = None
    if isinstance(manifest, dict) and manifest.get("format") == FORMAT:
        version = manifest.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(
                f"{str(folder)!r} has result format version {version}, and this oddslib reads up "
                f"to {FORMAT_VERSION}. Install a newer oddslib. The folder is unchanged."
            )
        if version == FORMAT_VERSION and _is_whole(manifest):
            return manifest
    raise DamagedManifestError(
        f"{str(path)!r} is damaged, or is not oddslib's. Run the study again to rebuild it from "
        "the saved work. Its tables still open in pandas."
    )


def _has(record: Any, fields: Mapping[str, type]) -> bool:
    return isinstance(record, dict) and all(isinstance(record.get(k), t) for k, t in fields.items())


def _is_whole(manifest: Manifest) -> bool:
    return _has(manifest, _FIELDS) and all(
        not UNSAFE_IN_NAME.search(name)
        and _has(entry, {"finished": bool})
        and (not entry["finished"] or _has(entry, _FINISHED_FIELDS))
        and isinstance(outputs := entry.get("outputs", []), list)
        and all(_has(output, {"file": str}) and _is_output(output["file"]) for output in outputs)
        for name, entry in manifest["analyses"].items()
    )


def _is_output(file: str) -> bool:
    """A run deletes outdated outputs, so a manifest must not be able to name any other file."""
    folder, *parts = file.split("/")
    return folder == OUTPUTS and bool(parts) and not any(map(UNSAFE_IN_NAME.search, parts))


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_table(folder: Path, name: str, entry: Mapping[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    path = folder / f"{name}.parquet"
    data = path.read_bytes() if path.is_file() else None
    if data is None or checksum(data) != entry["files"].get(path.name):
        raise InputError(
            f"{str(path)!r} is {'missing' if data is None else 'damaged or changed'}. Run the "
            "study again to rebuild it from the saved work."
        )
    frame = pd.read_parquet(io.BytesIO(data))
    frame.attrs = entry["attrs"]
    return frame


def load_results(folder: PathLike) -> dict[str, "pd.DataFrame"]:
    """The tables in a result folder, by the names of their analyses.

    An analysis that an interrupted run did not finish is left out, with a warning.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> study = {"analyses": {"flip": {"kind": "equity", "hands": ["AsKs", "QdQc"]}}}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = ol.run_study(study, folder)
    ...     load_results(folder)["flip"]["equity"].round(3).tolist()
    [0.462, 0.538]
    """
    path = read_path(folder, "the result folder")
    entries = read_manifest(path)["analyses"]
    if unfinished := [repr(name) for name, entry in entries.items() if not entry["finished"]]:
        warnings.warn(
            f"{str(path)!r} has no finished table for {listed(unfinished, 'and')}. Run the study "
            "again to go on.",
            stacklevel=2,
        )
    return {n: read_table(path, n, entry) for n, entry in entries.items() if entry["finished"]}
