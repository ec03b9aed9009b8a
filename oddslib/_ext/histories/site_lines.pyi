from typing_extensions import disjoint_base

MAX_CHARACTERS: int

@disjoint_base
class SiteLines: ...
