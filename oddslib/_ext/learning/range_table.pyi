from typing import Any, final

from oddslib._ext.learning.regrets import RegretTable

@final
class RangeTable(RegretTable):
    def by_bucket(self, key: int, cells: Any) -> tuple[int, Any]: ...
