"""The plots and data that a page carries, within its limit of size."""

import gzip
import re
from collections.abc import Sequence
from typing import NamedTuple

from oddslib.describing.numbers import noun_of
from oddslib.describing.result import Result
from oddslib.plots.drawing import figure_for
from oddslib.plots.files import rendered
from oddslib.plots.kinds import fitting
from oddslib.report.summaries import featured
from oddslib.result_text import csv_text

# A page holds these in base 64, which makes them a third larger. It then stays under 5 MB.
_ALL_BYTES = 2_900_000
# Plots keep this much for each table, up to two thirds of the whole. The data may take the rest.
_PLOT_BYTES = 300_000
_MOST_BYTES_A_CELL = 20
_LARGEST_SVG, _LARGEST_PLAIN_CSV = 150_000, 200_000


class File(NamedTuple):
    # Its name without the suffix, which is one of svg, png, csv and csv.gz.
    stem: str
    suffix: str
    data: bytes


class Picture(NamedTuple):
    description: str
    wide: File
    # The same plot, laid out for a phone.
    narrow: File | None


class Download(NamedTuple):
    file: File
    rows: int


class Attachments:
    """Draws plots and packs tables until their bytes would make the page too large."""

    def __init__(self, results: Sequence[Result], for_phones: bool) -> None:
        self._tables = len(results)
        self._data_room = _ALL_BYTES - min(_PLOT_BYTES * self._tables, 2 * _ALL_BYTES // 3)
        data = _MOST_BYTES_A_CELL * sum(each.frame.size for each in results)
        self._picture_room = _ALL_BYTES - min(self._data_room, data)
        self._for_phones = for_phones
        self.plots_left_out = 0

    def draw(self, result: Result, description: str) -> list[Picture]:
        """A sweep is drawn for each featured estimate. A point gets its own plot, then the rest."""
        views, pictures = featured(result) if result.shape.featured else [], []
        if not views or (result.points == 1 and not result.names_measures):
            views = [result, *(view for view in views if len(view) > 1 and not view.is_headline)]
        for view in filter(fitting, views):
            if self._picture_room <= 0:
                self.plots_left_out += 1
                continue
            which = "" if view is views[0] else f" ({noun_of(view.quantity)})"
            narrow = self._rendered(view, narrow=True) if self._for_phones else None
            pictures.append(Picture(description + which, self._rendered(view, False), narrow))
        return pictures

    def _rendered(self, result: Result, narrow: bool) -> File:
        figure = figure_for(result, narrow=narrow)
        for format in ("svg", "png"):
            if len(data := rendered(figure, format)) <= _LARGEST_SVG:
                break
        self._picture_room -= len(data)
        return File("plot", format, data)

    def pack(self, result: Result, name: str) -> Download:
        """A table as CSV. A large one is compressed, and if need be cut to its first rows."""
        # Each table that is still to come keeps a part of the room.
        room = self._data_room - (self._tables - 1) * self._data_room // (2 * self._tables)
        rows, stem = len(result), re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "table"
        while True:
            data = csv_text(result.frame.head(rows)).encode(errors="replace")
            file = File(stem, "csv", data)
            if len(data) > min(room, _LARGEST_PLAIN_CSV):
                file = File(stem, "csv.gz", gzip.compress(data, 6, mtime=0))
            if len(file.data) <= room or not rows:
                break
            rows = int(0.95 * rows * max(room, 0) / len(file.data))
        self._data_room, self._tables = self._data_room - len(file.data), self._tables - 1
        return Download(file, rows)
