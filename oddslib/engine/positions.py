"""What players call the seats."""

_BEFORE_THE_BUTTON = ("UTG", "UTG+1", "UTG+2", "UTG+3", "LJ", "HJ", "CO")


def position_names(seats: int) -> list[str]:
    """By seat, from the button's left.

    >>> position_names(2), position_names(6)
    (['BB', 'BTN'], ['SB', 'BB', 'UTG', 'HJ', 'CO', 'BTN'])
    """
    if seats == 2:
        return ["BB", "BTN"]
    others = seats - 3
    late = min(max(others - 1, min(others, 1)), 3)
    early = _BEFORE_THE_BUTTON[: others - late]
    return ["SB", "BB", *early, *_BEFORE_THE_BUTTON[len(_BEFORE_THE_BUTTON) - late :], "BTN"]
