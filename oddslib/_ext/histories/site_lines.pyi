from oddslib._ext.table.stepper import VERBS as VERBS

MAX_CHARACTERS: int

class SiteLines:
    unread: list[tuple[int, str]]
    shown: list[tuple[str, str]]
