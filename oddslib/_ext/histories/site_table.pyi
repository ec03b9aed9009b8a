from typing import Self, final

from oddslib._ext.histories.site_lines import SiteLines

@final
class SiteTable(SiteLines):
    scale: int
    big_blind_seat: int
    first_to_act: int
    min_bet: int
    small_blind: int
    known_from_deal: int
    mucked: int
    has_a_card_twice: bool
    names: list[str]
    stacks: list[int]
    antes: list[int]
    blinds: list[int]
    dead_blinds: list[int]
    holes: list[tuple[int, ...]]
    runouts: list[tuple[int, ...]]
    actions: list[tuple[int, int, int, int, str]]
    put_in: list[int]
    collected: list[int]
    totals: tuple[bool, int, int | None, list[int]]
    cap_reached: int | None
    def __new__(
        cls, text: str, first_line: int, is_fixed_limit: bool, small: int, big: int, is_money: bool
    ) -> Self: ...
