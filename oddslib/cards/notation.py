"""Cards as people type them. A card as an integer is 4 * rank + suit."""

import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from oddslib.errors import InputError, counted, is_list, quoted

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
# By street.
BOARD_SIZES = (0, 3, 4, 5)

Cards: TypeAlias = tuple[int, ...]
CardsLike: TypeAlias = str | Sequence[str | int] | None

_AS_WRITTEN = {name: card for card, name in enumerate(CARD_NAMES)}
_NUMBERS = {name.lower(): card for card, name in enumerate(CARD_NAMES)}
# Suit symbols become letters. Variation selectors and zero-width marks come along when pasted.
_PLAIN = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss", "\ufe0e\ufe0f\ufeff\u200b")
_CARD = re.compile(r"(?:10|[2-9tjqka])[cdhs]", re.IGNORECASE | re.ASCII)
_SEPARATORS = re.compile(r"""[\s,\[\](){}<>'"]+""")


def plain_letters(text: str) -> str:
    return text.translate(_PLAIN)


def parse_cards(cards: object, what: str = "the cards") -> Cards:
    """Read distinct cards from text, or from a list of texts or integers.

    >>> card_text(parse_cards("[10♥, as] KD"))
    'ThAsKd'
    """
    if cards is None:
        return ()
    if isinstance(cards, str):
        found = _cards_in_text(cards, what)
    elif is_list(cards) and isinstance(cards, Iterable):
        found = [card for item in cards for card in _cards_in_item(item, what)]
    else:
        raise InputError(f"Give {what} as text such as 'AsKd', not {quoted(cards)}.")
    if len(set(found)) < len(found):
        twice = CARD_NAMES[next(card for card in found if found.count(card) > 1)]
        raise InputError(f"{twice} is twice in {what} {quoted(cards)}. Use each card once.")
    return tuple(found)


def _cards_in_item(item: object, what: str) -> list[int]:
    if isinstance(item, str):
        return _cards_in_text(item, what)
    if isinstance(item, numbers.Integral) and not isinstance(item, bool) and 0 <= int(item) < 52:
        return [int(item)]
    raise InputError(
        f"{quoted(item)} in {what} is not a card. Use text such as 'As', or a number from 0 to 51."
    )


def _cards_in_text(text: str, what: str) -> list[int]:
    # Most text is in the form that oddslib writes, which needs no searching.
    if len(text) <= 10:
        cards = [_AS_WRITTEN.get(text[at : at + 2], -1) for at in range(0, len(text), 2)]
        if -1 not in cards:
            return cards
    cards = []
    for word in _SEPARATORS.split(plain_letters(text)):
        at = 0
        while at < len(word):
            match = _CARD.match(word, at)
            if not match:
                raise InputError(
                    f"{quoted(word[at : at + 2])} in {what} {quoted(text)} is not a card. Write a "
                    "rank (2 to 9, T or 10, J, Q, K, A) and then a suit (c, d, h, s), as in 'Th'."
                )
            cards.append(_NUMBERS[match[0].lower().replace("10", "t")])
            at = match.end()
    return cards


def cards_in(hand: object) -> Cards:
    """Its cards, or none if it is anything else, such as a range."""
    try:
        return parse_cards(hand)
    except InputError:
        return ()


def two_cards(hand: object) -> Cards:
    return cards if len(cards := cards_in(hand)) == 2 else ()


def is_single_card(item: object) -> bool:
    return len(cards_in([item])) == 1


def card_text(cards: Iterable[int]) -> str:
    return "".join([CARD_NAMES[card] for card in cards])


def check_disjoint(groups: Mapping[str, Cards]) -> None:
    """Check that no card is in two of the named groups."""
    if len(set().union(*groups.values())) == sum(map(len, groups.values())):
        return
    owners: dict[int, str] = {}
    for name, cards in groups.items():
        for card in cards:
            if owners.setdefault(card, name) != name:
                first = owners[card]
                raise InputError(
                    f"{CARD_NAMES[card]} is in both {first} {card_text(groups[first])!r} and "
                    f"{name} {card_text(cards)!r}. Use each card once."
                )


def parse_board(board: object) -> Cards:
    cards = parse_cards(board, "the board")
    if len(cards) not in BOARD_SIZES:
        raise InputError(
            f"The board {quoted(board)} has {counted(len(cards), 'card')}. Give none, or 3, 4 or 5."
        )
    return cards
