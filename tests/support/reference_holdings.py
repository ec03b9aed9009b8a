"""Made hands and draws, found plainly and slowly."""

from collections import Counter

from oddslib.cards.hand_values import CATEGORIES, category_of
from oddslib.cards.holdings import DRAWS, MADE_HANDS
from oddslib.cards.notation import Cards

_ACE = 12


def made_hand(hole: Cards, board: Cards, strength: int, board_strength: int) -> str:
    """What the hole cards add to the board. `board_strength` is 0 before the river."""
    if strength == board_strength:
        return "playing the board"
    category = category_of(strength)
    shown = Counter(card // 4 for card in board)
    ranks = [card // 4 for card in hole]
    copies = shown + Counter(ranks)
    if category in CATEGORIES[4:] and max(shown.values()) < 4:
        return category
    if category == "three of a kind" and max(shown.values()) < 3:
        return "set" if ranks[0] == ranks[1] else "trips"
    # A third pair does not play, and neither does any beside four of a kind.
    pairs = sorted(rank for rank, count in copies.items() if count == 2)[-2:]
    own = [rank for rank in pairs if rank in ranks and category != "four of a kind"]
    if not own:
        return "ace high" if _ACE in ranks else "no pair"
    if len(own) == 2:
        return "two pair"
    higher = sum(rank > own[0] for rank in shown)
    if ranks[0] != ranks[1]:
        return ("top pair", "second pair", "weak pair")[min(higher, 2)]
    if higher == len(shown):
        return "underpair"
    return ("overpair", "pocket pair below top", "weak pair")[min(higher, 2)]


def draws(hole: Cards, board: Cards, made: str) -> list[str]:
    """The draws that need a hole card and would improve the hand, best first."""
    if len(board) == 5:
        return []
    place = MADE_HANDS.index(made)
    found = _flush_draws(hole, board) if place > MADE_HANDS.index("flush") else []
    if place > MADE_HANDS.index("straight") and (straight := _straight_draw(hole, board)):
        found += [straight, "combo draw"] if "flush draw" in found else [straight]
    if made in ("ace high", "no pair") and min(hole) // 4 > max(board) // 4:
        found.append("two overcards")
    return sorted(found, key=DRAWS.index)


def _flush_draws(hole: Cards, board: Cards) -> list[str]:
    suits = Counter(card % 4 for card in hole + board)
    suit = max((card % 4 for card in hole), key=suits.__getitem__)
    if suits[suit] == 4:
        best = max(card for card in range(suit, 52, 4) if card not in board)
        return ["flush draw", "nut flush draw"] if best in hole else ["flush draw"]
    return ["backdoor flush draw"] if suits[suit] == 3 and len(board) == 3 else []


def _rank_bits(cards: Cards) -> int:
    """Bit 1 + rank for each rank, and bit 0 for an ace as well."""
    bits = sum({2 << card // 4 for card in cards})
    return bits | bits >> 13


def _best_straight(bits: int) -> int:
    return (bits & bits >> 1 & bits >> 2 & bits >> 3 & bits >> 4).bit_length()


def _straight_draw(hole: Cards, board: Cards) -> str | None:
    held, shown = _rank_bits(hole + board), _rank_bits(board)
    outs = [
        bits
        for bits in (_rank_bits((4 * rank,)) for rank in range(13))
        if _best_straight(held | bits) > _best_straight(shown | bits)
    ]
    if len(outs) < 2:
        return "gutshot" if outs else None
    ends = sum(outs)
    open_ended = any(
        held >> low & 0b11110 == 0b11110 and ends >> low & 33 == 33 for low in range(9)
    )
    return "open-ender" if open_ended else "double gutshot"
