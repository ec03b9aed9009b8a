LEVEL_MASKS: list[list[int]]
