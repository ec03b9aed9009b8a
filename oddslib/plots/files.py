"""Saving a figure, so that the same result always gives the same bytes."""

import io
import os
import re
import threading
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from oddslib.errors import InputError, choice, listed, quoted
from oddslib.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each format, with the metadata that leaves its date out.
_FORMATS: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_DPI = 150
# matplotlib names the parts of an SVG file at random, unless a global setting is changed.
_RANDOM_NAME = re.compile(rb'(?:(?<= id=")|(?<=href="#)|(?<=url\(#))(\w*?)[0-9a-f]{10}(?=[")])')
# A hundredth of a point is as fine as a line needs to be placed, and makes a smaller file.
_PATH, _SPARE = re.compile(rb' d="[^"]*"'), re.compile(rb"(?<=\.\d\d)\d+|\s+(?=[A-Za-z\"])(?!d=)")
# Neither matplotlib's fonts nor Python's warning filters may be used by two threads at once.
DRAWING = threading.RLock()


def check_plot_path(path: "str | os.PathLike[str]") -> None:
    """Raise the error that saving to this path would, before any work is done.

    >>> check_plot_path("equity.png")
    """
    _format_of(path)
    _check_folder(path)


def _format_of(path: "str | os.PathLike[str]") -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _FORMATS:
        endings = listed(f".{name}" for name in _FORMATS)
        raise InputError(f"Cannot save a plot as {quoted(str(path))}. End its name in {endings}.")
    return suffix


def _check_folder(path: "str | os.PathLike[str]") -> None:
    folder = Path(path).parent
    if not os.path.isdir(folder):
        raise InputError(
            f"There is no folder {quoted(str(folder))} for the plot {quoted(str(path))}. "
            "Make it first, or choose another."
        )
    if os.path.isdir(path):
        raise InputError(f"{quoted(str(path))} is a folder. Give the plot a name of its own.")


def save_figure(
    figure: "Figure",
    path_or_binary_file: "str | os.PathLike[str] | BinaryIO",
    format: str | None = None,
) -> None:
    """Save as PNG, SVG or PDF. The format defaults to a path's suffix, and to PNG for a file.

    The figure's layout is fixed from then on.

    >>> import oddslib as ol
    >>> from oddslib.plots import figure_for
    >>> file = io.BytesIO()
    >>> save_figure(figure_for(ol.pot_odds(100, 50)), file, "pdf")
    >>> file.getvalue()[:4]
    b'%PDF'
    """
    target = path_or_binary_file
    if format is not None:
        format = choice("format", format, _FORMATS)
    if not isinstance(target, str | os.PathLike):
        target.write(_rendered(figure, format or "png"))
        return
    format = format or _format_of(target)
    _check_folder(target)
    picture = _rendered(figure, format)
    try:
        with replacing(Path(target)) as draft:
            draft.write_bytes(picture)
    except OSError as error:
        raise InputError(
            f"Cannot write the plot {quoted(str(target))}: {error.strerror}. Choose another place."
        ) from None


def _rendered(figure: "Figure", format: str) -> bytes:
    picture = io.BytesIO()
    with DRAWING, warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes, which says as much.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not")
        if layout := figure.get_layout_engine():
            # Left on, it would move things a little at each save.
            layout.execute(figure)
            figure.set_layout_engine("none")
        figure.savefig(picture, format=format, dpi=_DPI, metadata=_FORMATS[format])
    if format != "svg":
        return picture.getvalue()
    names: dict[bytes, bytes] = {}
    drawing = _PATH.sub(lambda path: _SPARE.sub(b"", path[0]), picture.getvalue())
    return _RANDOM_NAME.sub(
        lambda found: names.setdefault(found[0], b"part-%d" % len(names)), drawing
    )
