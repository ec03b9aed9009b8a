FIELD_SHIFTS: dict[str, int]
LEVEL_MASKS: list[list[int]]
