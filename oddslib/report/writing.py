"""A report as one HTML page, or as Markdown with its images beside it."""

import base64
import itertools
import os
import re
import shutil
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

from oddslib._version import VERSION
from oddslib.describing.names import cell_text, shortened, some_of
from oddslib.errors import InputError, PathLike, optional_text, read_path
from oddslib.files import replacing
from oddslib.options import Option, documented, parameters_of
from oddslib.report.attachments import File
from oddslib.report.contents import page_of
from oddslib.report.sources import read_sources

if TYPE_CHECKING:
    import jinja2
    import pandas as pd

_TEMPLATES = {".html": "report.html", ".htm": "report.html", ".md": "report.md"}
_MEDIA = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "csv": "text/csv;charset=utf-8",
    "csv.gz": "application/gzip",
}
_OWN_FILE = re.compile(r"plot-\d+\.(svg|png)|table-\d+\.csv(\.gz)?")
# How every report ends. A file that ends otherwise is somebody's own work.
_OWN_ENDING = re.compile(rb"Written by oddslib [\w.+]+\.(</footer>\s*</body>\s*</html>)?\s*\Z")
# Marks that Markdown acts on anywhere in a line, and those that it acts on at the start of one.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=[-= ]|$)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@documented
def write_report(
    results: Annotated[
        "PathLike | pd.DataFrame | Sequence[PathLike | pd.DataFrame] | Mapping[str, pd.DataFrame]",
        Option(
            "A result folder, or several to set against the first. In Python, it may also be a "
            "result, a list of results, or a dict of them by title.",
            many=True,
        ),
    ],
    out: Annotated[PathLike, Option("The file to write: .html or .md.")] = "report.html",
    *,
    title: Annotated[str | None, Option("The page's title. Default: the study's.")] = None,
) -> Path:
    """Write a report on some results, and return its path.

    An HTML report is one file that holds its plots and its data. A Markdown report has them in a
    folder beside it. If `out` is a file that oddslib did not write, it is kept as a backup, with a
    warning. See docs/reports.md.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> result = ol.equity(["AsKs", "QdQc"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     page = write_report(result, f"{folder}/report.html").read_text("utf-8")
    >>> "Q♦Q♣ has the highest equity" in page
    True
    """
    target = _checked_target(out)
    title = optional_text("title", title)
    sources, is_html = read_sources(results), target.suffix.lower() != ".md"
    beside: dict[str, bytes] = {}
    folder = target.with_name(f"{target.stem}_files")

    def address(file: File) -> str:
        if is_html:
            return f"data:{_MEDIA[file.suffix]};base64,{base64.b64encode(file.data).decode()}"
        kind = "table" if file.suffix.startswith("csv") else "plot"
        name = f"{kind}-{1 + sum(each.startswith(kind) for each in beside)}.{file.suffix}"
        beside[name] = file.data
        return quote(os.fsencode(f"{folder.name}/{name}"))

    page = page_of(sources, for_phones=is_html)
    titles = dict.fromkeys(each.title or each.name for each in sources)
    if len(titles) > 1:
        titles = dict.fromkeys(f"“{each.name}”" for each in sources)
    title = title or some_of(titles) or some_of((each.title for each in page.sections), 3)
    text = _template(_TEMPLATES[target.suffix.lower()]).render(
        title=shortened(title, 300), page=page, sources=sources, address=address, version=VERSION
    )
    try:
        _save(target, text, folder, beside)
    except OSError as error:
        raise OSError(f"Could not write {str(target)!r}: {error.strerror}.") from None
    return target


REPORT_PARAMETERS = parameters_of(write_report)


def _checked_target(out: object) -> Path:
    target = read_path(out, "out")
    if target.suffix.lower() not in _TEMPLATES or target.is_dir():
        raise InputError(f"Cannot write a report as {str(target)!r}. Name a .html or .md file.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {str(target.parent)!r}. Make it, or choose another.")
    return target


def _as_markdown(value: object) -> str:
    text = _MARKDOWN.sub(r"\\\g<0>", cell_text(value).strip())
    return _LIST_NUMBER.sub(r"\1\\\2", text).translate(_ENTITIES)


@cache
def _template(name: str) -> "jinja2.Template":
    import jinja2
    from markupsafe import Markup

    def escaped(value: object) -> object:
        return value if isinstance(value, Markup) else _as_markdown(value)

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("oddslib.report"),
        autoescape=name.endswith(".html"),
        # Every value is escaped unless the template marks it safe.
        finalize=escaped if name.endswith(".md") else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name)


def _save(target: Path, text: str, folder: Path, beside: Mapping[str, bytes]) -> None:
    if beside:
        folder.mkdir(exist_ok=True)
    with replacing(target) as draft:
        draft.write_text(text, "utf-8", errors="replace")
        for name, data in beside.items():
            with replacing(folder / name) as part:
                part.write_bytes(data)
        backup = _backup_of(target)
    for stale in folder.iterdir() if beside else ():
        if _OWN_FILE.fullmatch(stale.name) and stale.name not in beside:
            stale.unlink(missing_ok=True)
    if backup:
        warnings.warn(
            f"{str(target)!r} was not a report of oddslib's, so it is kept as {str(backup)!r}.",
            stacklevel=3,
        )


def _backup_of(target: Path) -> Path | None:
    """Copy a file that oddslib did not write to a name that is free."""
    if not target.is_file() or not (old := target.read_bytes()) or _OWN_ENDING.search(old[-200:]):
        return None
    names = (f"{target.name}.bak{number if number > 1 else ''}" for number in itertools.count(1))
    backup = next(path for path in map(target.with_name, names) if not os.path.lexists(path))
    with replacing(backup) as draft:
        shutil.copy2(target, draft)
    return backup
