LIMITS: tuple[str, ...]
MAX_CHIPS: int
