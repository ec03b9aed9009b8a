"""The file that a session keeps its finished hands in."""

from collections.abc import Sequence

from oddslib.errors import counted
from oddslib.histories.writing import phh_path, save
from oddslib.outputs import digest, keep_as_backup


class HandsFile:
    """Hands that a person played cannot be made again, so any that it did not write are kept."""

    def __init__(self, given: object, most_hands: int | None) -> None:
        # The notebook's folder may change while the session lasts.
        self.path = phh_path(given, "out", most_hands or 0, overwrite=True).absolute()
        self.name, self.hands, self._digest, self._backup = str(given), 0, "", ""

    @property
    def note(self) -> str:
        kept = f" The earlier file is kept as {self._backup!r}." * bool(self._backup)
        return f"{self.name!r} has {counted(self.hands, 'hand')}.{kept}"

    def write(self, hands: Sequence[str]) -> None:
        if self.path.is_file() and digest(self.path.read_bytes()) != self._digest:
            self._backup = keep_as_backup(self.path).name
        save(hands, self.path)
        self.hands, self._digest = len(hands), digest(self.path.read_bytes())
