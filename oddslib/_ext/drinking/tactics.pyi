TARGETS: tuple[str, ...]
NEVER: int
