from typing import final

KINDS: tuple[str, ...]

@final
class HistoryBuffer: ...
