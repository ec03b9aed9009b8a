"""Saving a figure, so that the same result always gives the same bytes."""

import io
import re
import threading
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddslib.outputs import output_path, saving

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


def plot_path(given: object) -> Path:
    return output_path(given, "plot", [f".{name}" for name in _FORMATS])


def save_figure(figure: "Figure", path: Path) -> None:
    with saving(path) as draft:
        draft.write_bytes(rendered(figure, path.suffix.lower().removeprefix(".")))


def rendered(figure: "Figure", format: str) -> bytes:
    """As "png", "svg" or "pdf". The figure's layout is fixed from then on."""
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
