from typing import Self, final

from oddslib._ext.histories.site_lines import SiteLines
from oddslib.histories.record import Payments, Record
from oddslib.histories.site_headers import Header

@final
class SiteTable(SiteLines):
    record: Record
    payments: Payments
    def __new__(cls, text: str, first_line: int, header: Header) -> Self: ...
