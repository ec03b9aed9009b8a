from collections.abc import Callable

WORDS: tuple[str, ...]

class Moves:
    def line(
        self, actions: tuple[tuple[str, ...], ...], board: str, amount_text: Callable[[int], str]
    ) -> str: ...
