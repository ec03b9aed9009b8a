"""A report as one HTML page, or as Markdown with its images beside it."""

import base64
import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

from oddslib._version import VERSION
from oddslib.errors import InputError, PathLike, optional_text, read_path
from oddslib.options import Option, documented, parameters_of
from oddslib.plots.words import cell_text, shortened
from oddslib.report.contents import Picture, sections_of
from oddslib.report.sources import read_folders
from oddslib.report.subjects import some_of

if TYPE_CHECKING:
    import jinja2

_TEMPLATES = {".html": "report.html", ".htm": "report.html", ".md": "report.md"}
_MEDIA = {"svg": "image/svg+xml", "png": "image/png"}
_OWN_IMAGE = re.compile(r"plot-\d+\.(svg|png)")
# Marks that Markdown acts on anywhere in a line, and those that it acts on at the start of one.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=[-= ]|$)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@documented
def write_report(
    results: Annotated[
        PathLike | Sequence[PathLike],
        Option("A result folder, or several to set against the first.", many=True),
    ],
    out: Annotated[PathLike, Option("The file to write: .html or .md.")] = "report.html",
    *,
    title: Annotated[str | None, Option("The page's title. Default: the study's.")] = None,
) -> Path:
    """Write a report on the results of a study, and return its path.

    An HTML report is one file that needs no network. A Markdown report has its images in a folder
    beside it. See docs/reports.md.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> study = {"analyses": {"flip": {"kind": "equity", "hands": ["AsKs", "QdQc"]}}}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = ol.run_study(study, folder)
    ...     page = write_report(folder, f"{folder}/report.html").read_text("utf-8")
    >>> "Q♦Q♣ has the highest equity" in page
    True
    """
    target = _checked_target(out)
    title = optional_text("title", title)
    folders = read_folders(results)
    sections, notes = sections_of(folders, target.parent)
    images: dict[str, bytes] = {}
    image_folder = target.with_name(f"{target.stem}_files")

    def source(picture: Picture) -> str:
        if target.suffix.lower() != ".md":
            return f"data:{_MEDIA[picture.format]};base64,{base64.b64encode(picture.data).decode()}"
        name = f"plot-{len(images) + 1}.{picture.format}"
        images[name] = picture.data
        return _address(f"{image_folder.name}/{name}")

    titles = dict.fromkeys(folder.manifest["title"] or folder.name for folder in folders)
    if len(titles) > 1:
        titles = dict.fromkeys(f"“{folder.name}”" for folder in folders)
    descriptions = dict.fromkeys(str(each.manifest.get("description") or "") for each in folders)
    page = _template(_TEMPLATES[target.suffix.lower()]).render(
        title=shortened(title or some_of(titles), 300),
        paragraphs=[p for text in descriptions for p in text[:20_000].split("\n\n") if p.strip()],
        folders=folders,
        sections=sections,
        notes=notes,
        source=source,
        version=VERSION,
    )
    _save(target, page, image_folder, images)
    return target


REPORT_PARAMETERS = parameters_of(write_report)


def _checked_target(out: object) -> Path:
    target = read_path(out, "out")
    if target.suffix.lower() not in _TEMPLATES or target.is_dir():
        raise InputError(f"Cannot write a report as {str(target)!r}. Name a .html or .md file.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {str(target.parent)!r}. Make it, or choose another.")
    return target


def _address(path: str) -> str:
    return quote(os.fsencode(path))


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
    environment.filters["address"] = _address
    return environment.get_template(name)


def _save(target: Path, page: str, image_folder: Path, images: dict[str, bytes]) -> None:
    if images:
        image_folder.mkdir(exist_ok=True)
        for stale in image_folder.iterdir():
            if _OWN_IMAGE.fullmatch(stale.name) and stale.name not in images:
                stale.unlink()
        for name, data in images.items():
            (image_folder / name).write_bytes(data)
    unfinished = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        unfinished.write_text(page, "utf-8", errors="replace")
        unfinished.replace(target)
    except OSError as error:
        raise OSError(f"Could not write {str(target)!r}: {error.strerror}.") from None
    finally:
        unfinished.unlink(missing_ok=True)
