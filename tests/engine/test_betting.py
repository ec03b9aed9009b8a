"""The rules of betting, one at a time. Seat 0 is left of the button."""

import pytest
from expected import cases

import oddslib as ol

LIMITS = ["fixed", "pot", "no"]
DEEP = 1000
BOARD = "Kd9c7h4s2d"
# From best to worst on BOARD.
ACES, QUEENS, JACKS, TENS = "AsAh", "QsQh", "JsJh", "TsTh"


def played(stacks, actions="", limit="no", *, cards=None, board=BOARD, blinds=(5, 10), **rules):
    """A hand after actions such as "c f 30": a check or call, a fold, and a raise to 30."""
    rules = ol.Rules(limit=limit, blinds=blinds, **rules)
    hand = ol.Hand(stacks, rules, cards=cards, board=board, seed=1)
    for action in actions.split():
        if action.isdigit():
            hand.raise_to(int(action))
        else:
            {"c": hand.call, "f": hand.fold}[action]()
    return hand


def choices(hand):
    return hand.to_act, hand.to_call, hand.min_raise_to, hand.max_raise_to


@pytest.mark.parametrize("case", cases("betting"), ids=lambda case: ",".join(case["actions"]))
def test_choices_match_the_reference_figures(case):
    short = [action.partition(" ")[2] or action[0] for action in case["actions"]]
    hand = played(case["stacks"], " ".join(short), case["limit"], blinds=case["blinds"])
    keys = ["to_act", "to_call", "min_raise_to", "max_raise_to"]
    assert choices(hand) == tuple(case[key] for key in keys)


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize(
    ("seats", "before_flop", "after"),
    [(2, [1, 0], [0, 1]), (3, [2, 0, 1], [0, 1, 2]), (10, [*range(2, 10), 0, 1], [*range(10)])],
)
def test_the_order_of_play_and_the_streets(limit, seats, before_flop, after):
    hand = played([DEEP] * seats, limit=limit)
    assert hand.view(0).bets[:2] == ((10, 5) if seats == 2 else (5, 10))
    for street, shown in [("preflop", 0), ("flop", 3), ("turn", 4), ("river", 5)]:
        for seat in after if shown else before_flop:
            assert (hand.street, "".join(hand.board)) == (street, BOARD[: 2 * shown])
            assert hand.to_act == seat
            hand.call()
    assert hand.is_over


# The stacks, the actions so far, and (seat to act, to call, least raise, largest raise).
NO_LIMIT = {
    "the big blind has an option": ([DEEP] * 3, "c c", (1, 0, 20, DEEP)),
    "the least bet is the big blind": ([DEEP] * 3, "80 c c", (0, 0, 10, 920)),
    "the least raise is the last one": ([DEEP] * 3, "30 100", (1, 90, 170, DEEP)),
    "raises are not capped": ([DEEP] * 2, "20 30 40 50 60 70", (1, 10, 80, DEEP)),
    "a check may raise": ([DEEP] * 2, "c c c 10", (0, 10, 20, 990)),
    "folded seats are passed": ([DEEP] * 4, "c c f f", (2, 0, 10, 990)),
    "a short stack may raise all-in": ([45, DEEP, DEEP], "30", (0, 25, 45, 45)),
    "a short stack may only call": ([20, DEEP, DEEP], "30", (0, 15, None, None)),
    "no raise against all-ins": ([DEEP, DEEP, 50], "50 f", (1, 40, None, None)),
    "a short raise keeps the size": ([45, DEEP, DEEP], "30 45", (1, 35, 65, DEEP)),
    "a short raise does not reopen": ([49, DEEP, DEEP], "30 49 c", (2, 19, None, None)),
    "a full all-in reopens": ([50, DEEP, DEEP], "30 50 c", (2, 20, 70, DEEP)),
    "short raises add up": ([40, 50, DEEP, DEEP], "30 c 40 50", (2, 20, 70, DEEP)),
    "or fall short together": ([40, 49, DEEP, DEEP], "30 c 40 49", (2, 19, None, None)),
    "and count from a seat's own call": ([DEEP, 50, DEEP, 40], "30 40 c 50 c", (0, 10, None, None)),
    "a short bet may be raised": ([DEEP, 14, DEEP], "c c c c 4", (2, 4, 14, 990)),
    "but not by a seat that checked": ([DEEP, 14, DEEP], "c c c c 4 c", (0, 4, None, None)),
    "a short big blind keeps the price": ([DEEP, 3, DEEP], "", (2, 10, 20, DEEP)),
}
POT_LIMIT = {
    "the first raise": ([DEEP] * 3, "", (2, 10, 20, 35)),
    "from the small blind": ([DEEP] * 3, "35", (0, 30, 60, 115)),
    "after a limper": ([DEEP] * 4, "c", (3, 10, 20, 45)),
    "heads-up": ([DEEP] * 2, "", (1, 5, 20, 30)),
    "a bet": ([DEEP] * 3, "c c c", (0, 0, 10, 30)),
    "bets on the table count": ([DEEP] * 3, "c c c 30 c", (2, 30, 60, 150)),
    "the stack is a limit too": ([DEEP, DEEP, 27], "", (2, 10, 20, 27)),
    "a short raise does not reopen": ([49, DEEP, DEEP], "30 49 c", (2, 19, None, None)),
}
FIXED_LIMIT = {
    "one bet before the flop": ([DEEP] * 2, "", (1, 5, 20, 20)),
    "one on the flop": ([DEEP] * 2, "c c", (0, 0, 10, 10)),
    "two on the turn": ([DEEP] * 2, "c c c c", (0, 0, 20, 20)),
    "two on the river": ([DEEP] * 2, "c c c c c c 20", (1, 20, 40, 40)),
    "the big blind is the bet": ([DEEP] * 2, "20 30 40", (0, 10, None, None)),
    "each round has three raises": ([DEEP] * 2, "20 30 40 c 10 20 30", (1, 10, 40, 40)),
    "and no fourth": ([DEEP] * 2, "c c 10 20 30 40", (0, 10, None, None)),
    "half a bet is raised by a whole": ([15, DEEP, DEEP], "c c c 5", (1, 5, 15, 15)),
    "less is completed": ([14, DEEP, DEEP], "c c c 4", (1, 4, 10, 10)),
    "half a raise is raised by a whole": ([25, DEEP, DEEP], "20 25", (1, 15, 35, 35)),
    "less of a raise is completed": ([24, DEEP, DEEP], "20 24", (1, 14, 30, 30)),
    "half a raise reopens": ([25, DEEP, DEEP], "20 25 c", (2, 5, 35, 35)),
    "less does not": ([24, DEEP, DEEP], "20 24 c", (2, 4, None, None)),
    "half a raise counts to the cap": ([25, DEEP, DEEP], "20 25 35", (2, 15, None, None)),
    "less does not count": ([24, DEEP, DEEP], "20 24 30", (2, 10, 40, 40)),
    "half of the turn's bet is more": ([19, DEEP, DEEP], "c c c c c c 9", (1, 9, 20, 20)),
    "a short big blind keeps the price": ([DEEP, 3, DEEP], "", (2, 10, 20, 20)),
}
SPOTS = {
    f"{limit}: {rule}": (limit, *spot)
    for limit, spots in [("no", NO_LIMIT), ("pot", POT_LIMIT), ("fixed", FIXED_LIMIT)]
    for rule, spot in spots.items()
}


@pytest.mark.parametrize(("limit", "stacks", "actions", "legal"), SPOTS.values(), ids=list(SPOTS))
def test_what_a_seat_may_do(limit, stacks, actions, legal):
    assert choices(played(stacks, actions, limit)) == legal


@pytest.mark.parametrize(
    ("actions", "legal"),
    [
        ("20 30 c 10", (1, 10, 20, 20)),
        ("20 30 c 10 20", (0, 10, None, None)),
        ("20 30 40 c", (0, 0, 10, 10)),
        ("20 30 40 c 10", (1, 10, None, None)),
    ],
)
def test_the_cap_for_a_hand_counts_raises_and_not_bets(actions, legal):
    assert choices(played([DEEP] * 2, actions, "fixed", raise_cap="hand")) == legal


@pytest.mark.parametrize(
    ("stacks", "actions", "finish"),
    [
        ([100] * 3, "f f", (95, 105, 100)),
        ([100] * 3, "60 f f", (95, 90, 115)),
        ([40, 100, 100], "100 c f", (90, 90, 60)),
        ([20, 50, 100, 100], "100 c c c", (80, 90, 100, 0)),
        ([100, 50, 20], "20 100 c", (170, 0, 0)),
        ([20, 100, 100], "50 c c 50 f", (60, 110, 50)),
        ([3, 100], "", (6, 97)),
        ([7, 100], "c", (14, 93)),
    ],
    ids=[
        "a walk",
        "the last one in takes the pot",
        "an uncalled bet goes back",
        "side pots",
        "the best hand covers",
        "a fold gives up a side pot",
        "a big blind below the small one",
        "a short big blind is called",
    ],
)
def test_who_is_paid(stacks, actions, finish):
    hand = played(stacks, actions, cards=[ACES, QUEENS, JACKS, TENS][: len(stacks)])
    assert (hand.is_over, hand.stacks, hand.pot) == (True, finish, 0)


def test_odd_chips_go_one_each_from_the_buttons_left():
    hand = played([100] * 4, "c c f c" + " c" * 9, board="AsKsQsJsTs")
    assert hand.stacks == (95, 102, 102, 101)


def test_suits_never_break_a_tie():
    assert played([50, 50], "50 c", cards=["AsQs", "AcQh"]).stacks == (50, 50)


def test_antes_are_in_the_pot_but_are_not_bets():
    hand = played([100] * 3, limit="pot", ante=2)
    assert (hand.stacks, hand.pot, choices(hand)) == ((93, 88, 98), 21, (2, 10, 20, 41))


def test_a_stack_short_of_the_ante_wins_only_its_like_from_each():
    hand = played([100, 100, 1], "f", cards=[JACKS, QUEENS, ACES], ante=4)
    assert hand.stacks == (91, 107, 3)


@pytest.mark.parametrize(("seats", "stacks"), [(2, (80, 95)), (3, (95, 80, 100))])
def test_the_big_blind_pays_the_tables_ante(seats, stacks):
    assert played([100] * seats, big_blind_ante=10).stacks == stacks


def test_the_big_blinds_ante_goes_to_the_main_pot_whole():
    hand = played([100, 100, 4], "c f", cards=[JACKS, QUEENS, ACES], big_blind_ante=10)
    assert hand.stacks == (95, 87, 22)


def test_a_straddler_sets_the_price_and_acts_last():
    hand = played([DEEP] * 4, straddle=20)
    assert (hand.to_act, hand.to_call, hand.pot) == (3, 20, 35)
    hand = played([DEEP] * 4, "c c c", straddle=20)
    assert (hand.street, hand.to_act, hand.to_call, hand.max_raise_to) == ("preflop", 2, 0, DEEP)
    assert choices(played([DEEP] * 4, "c c c c", straddle=20)) == (0, 0, 10, 980)
    assert played([DEEP] * 3, straddle=20).to_act == 0


def test_nobody_straddles_heads_up():
    assert choices(played([DEEP] * 2, straddle=20)) == choices(played([DEEP] * 2))


TO_RIVER = "c " * 9


@pytest.mark.parametrize(
    ("stacks", "cards", "actions", "order"),
    [
        ([100] * 3, [JACKS, ACES, QUEENS], TO_RIVER + "c c c", "0+ 1+ 2-"),
        ([100] * 3, [JACKS, ACES, QUEENS], TO_RIVER + "c c 10 c c", "2+ 0- 1+"),
        ([100] * 3, [JACKS, ACES, QUEENS], TO_RIVER + "10 20 c c", "1+ 2- 0-"),
        ([100] * 3, [JACKS, ACES, QUEENS], "c " * 8 + "10 c c c c c", "0+ 1+ 2-"),
        ([100] * 3, [JACKS, ACES, QUEENS], "c f " + "c " * 7, "1+ 2-"),
        ([100] * 3, [QUEENS, "QcQd", JACKS], TO_RIVER + "c c c", "0+ 1+ 2-"),
        ([20, 100, 100], [ACES, QUEENS, JACKS], "50 c c" + " c" * 6, "0+ 1+ 2-"),
        ([100] * 3, [JACKS, ACES, QUEENS], "f f", ""),
    ],
    ids=[
        "from the button's left",
        "the bettor first",
        "the last raiser first",
        "an earlier round does not count",
        "folded hands do not show",
        "a tie is shown",
        "a hand that wins a side pot is shown",
        "no showdown",
    ],
)
def test_the_order_of_showing_and_who_mucks(stacks, cards, actions, order):
    hand = played(stacks, actions, cards=cards)
    assert hand.is_over
    assert " ".join(f"{seat}{'-+'[shows]}" for seat, shows in hand.showdown) == order
