"""Text that fits its cells. This imports matplotlib, so import it only when drawing."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text

# The height of a line and the width of a digit, as shares of the font's size.
_LINE, _DIGIT = 1.15, 0.64


class Lettering(Artist):
    """Sizes the text of a table's cells just before it is drawn, when the layout is settled."""

    def __init__(self, ax: Axes, largest: float) -> None:
        super().__init__()
        self._ax, self._largest = ax, largest
        self._cells: list[tuple[int, list[Text]]] = []
        self.set(zorder=0, in_layout=False)
        ax.add_artist(self)

    def write(
        self, row: int, column: int, lines: Sequence[str], colour: str, bold: bool
    ) -> list[Text]:
        texts = [self._ax.text(column, row, line, color=colour) for line in lines]
        for text in texts:
            text.set(ha="center", va="center", in_layout=False)
        texts[0].set_fontweight("bold" if bold else "normal")
        self._cells.append((row, texts))
        return texts

    def draw(self, renderer: RendererBase) -> None:
        corners = self._ax.transData.transform([(0, 0), (1, 1)])
        width, height = abs(corners[1] - corners[0]) * 72 / self._ax.figure.dpi
        lines = max((len(texts) for _, texts in self._cells), default=1)
        letters = max((len(t.get_text()) for _, texts in self._cells for t in texts), default=1)
        size = min(self._largest, 0.92 * width / (_DIGIT * letters), 0.9 * height / (_LINE * lines))
        for row, texts in self._cells:
            for number, text in enumerate(texts):
                text.set_y(row + (number - (len(texts) - 1) / 2) * _LINE * size / height)
                text.set_fontsize(size * (0.9 if text.get_text().startswith("±") else 1))
