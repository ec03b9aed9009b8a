EXITS: tuple[str, ...]
FIELDS: tuple[str, ...]
ALCOHOL_PER_SHOT: int
