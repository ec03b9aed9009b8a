from collections.abc import Callable

class Moves:
    def line(
        self, positions: tuple[str, ...], board: str, amount_text: Callable[[int], str]
    ) -> str: ...
