from oddslib._ext.histories.playback import VERBS as VERBS

MAX_CHARACTERS: int

class SiteLines: ...
