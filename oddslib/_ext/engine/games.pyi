STREETS: tuple[str, ...]
GAMES: dict[str, tuple[int, tuple[int, ...], int]]
