"""A report as one HTML page, or as Markdown with its images beside it."""

import base64
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

from oddslib._version import VERSION
from oddslib.describing.names import cell_text, shortened, some_of
from oddslib.errors import PathLike, optional_text
from oddslib.options import Option, documented
from oddslib.outputs import digest, is_ours, output_path, saving
from oddslib.report.attachments import File
from oddslib.report.contents import page_of
from oddslib.report.sources import read_sources

if TYPE_CHECKING:
    import jinja2
    import pandas as pd

_MEDIA = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "csv": "text/csv;charset=utf-8",
    "csv.gz": "application/gzip",
}
_OWN_FILE = re.compile(r"plot-\d+\.(svg|png)|table-\d+\.csv(\.gz)?")
_DIGESTS = re.compile(rb"(?m)^<!-- data: ([0-9a-f ]*) -->")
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
    folder beside it. A file in the way that is not oddslib's own unchanged output is kept as a
    backup, with a warning. See docs/reports.md.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> result = ol.equity(["AsKs", "QdQc"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     page = write_report(result, f"{folder}/report.html").read_text("utf-8")
    >>> "Q♦Q♣ has the highest equity" in page
    True
    """
    target = output_path(out, "out", (".html", ".md"))
    title = optional_text("title", title)
    sources, is_html = read_sources(results), target.suffix.lower() != ".md"
    beside: dict[str, bytes] = {}
    digests: list[str] = []
    folder = target.with_name(f"{target.stem}_files")

    def address(file: File) -> str:
        if is_html:
            return f"data:{_MEDIA[file.suffix]};base64,{base64.b64encode(file.data).decode()}"
        kind = "table" if file.suffix.startswith("csv") else "plot"
        name = f"{kind}-{1 + sum(each.startswith(kind) for each in beside)}.{file.suffix}"
        beside[name] = file.data
        if kind == "table":
            digests.append(digest(file.data))
        return quote(os.fsencode(f"{folder.name}/{name}"))

    page = page_of(sources, for_phones=is_html)
    titles = dict.fromkeys(each.title or each.name for each in sources)
    if len(titles) > 1:
        titles = dict.fromkeys(f"“{each.name}”" for each in sources)
    title = title or some_of(titles) or some_of((each.title for each in page.sections), 3)
    text = _template(f"report{target.suffix.lower()}").render(
        title=shortened(title, 300),
        page=page,
        sources=sources,
        address=address,
        digests=digests,
        version=VERSION,
    )
    _save(target, text, folder, beside)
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
    """A CSV file cannot bear a seal, so the Markdown page lists the digests of its own."""
    listing = _DIGESTS.search(target.read_bytes()) if beside and target.is_file() else None
    ours = listing[1].decode().split() if listing else []
    with saving(target) as draft:
        draft.write_text(text, "utf-8", errors="replace")
        for name, data in beside.items():
            folder.mkdir(exist_ok=True)
            with saving(folder / name, ours) as part:
                part.write_bytes(data)
    for path in folder.iterdir() if beside else ():
        is_stale = _OWN_FILE.fullmatch(path.name) and path.name not in beside and path.is_file()
        if is_stale and is_ours(path, ours):
            path.unlink()
