"""Whole hands of both games: discards, illegal actions, what a seat sees, and random play."""

import random

import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from native import native_players

import oddslib as ol
from oddslib._ext.table.stepper import Stepper
from oddslib.engine.games import GAMES
from oddslib.engine.rules import setup_for
from oddslib.strategies.styles import DISCARDS, STYLES

FAST_STYLES = [style for style in STYLES if style != "solver"]
SEEDS = st.integers(0, 2**32)
VIEW_FIELDS = [name for name in dir(ol.SeatView) if not name.startswith("_") and name != "random"]
SHRINKAGE = ol.Rules("shrinkage")


@st.composite
def tables(draw, least_stack=1):
    """Stacks and rules, of every kind."""
    game, limit = (
        draw(st.sampled_from([*GAMES])),
        draw(st.sampled_from(["fixed", "pot", "no"])),
    )
    rules = ol.Rules(
        game,
        limit,
        draw(st.sampled_from([(1, 2), (2, 5), (4, 4), (0, 3)])),
        straddle=draw(st.sampled_from([0, 10])),
        raise_cap=draw(st.sampled_from(["round", "hand"] if limit == "fixed" else ["round"])),
        **draw(st.sampled_from([{}, {"ante": 2}, {"big_blind_ante": 3}])),
    )
    stack = st.integers(least_stack, least_stack + 80)
    return draw(st.lists(stack, min_size=2, max_size=GAMES[game].most_seats)), rules


def seen(view):
    asked = {"random": view.random(), "equity": view.equity(trials=3)}
    return {name: getattr(view, name) for name in VIEW_FIELDS} | asked


def everything(hand):
    return repr(hand), [seen(hand.view(seat)) for seat in range(len(hand.stacks))]


def random_step(hand, rng):
    if hand.to_discard is not None:
        hand.discard(rng.choice(hand.cards[hand.to_discard]))
    elif hand.min_raise_to and rng.random() < 0.3:
        least, most = hand.min_raise_to, hand.max_raise_to
        hand.raise_to(rng.choice([least, most, rng.randint(least, most)]))
    elif rng.random() < 0.2:
        hand.fold()
    else:
        hand.call()


@settings(max_examples=200)
@given(tables(), SEEDS)
def test_random_play_conserves_chips_ends_and_pays_the_best_hands(table, seed):
    (stacks, rules), rng = table, random.Random(seed)
    hand, seats = ol.Hand(stacks, rules, seed=seed), range(len(stacks))
    # Every raise costs a chip, and is answered once by each seat at most.
    for _ in range(len(stacks) * (sum(stacks) + 7)):
        assert sum(hand.stacks) + hand.pot == sum(stacks)
        assert min(hand.stacks) >= 0
        if hand.is_over:
            break
        assert (hand.to_act is None) != (hand.to_discard is None)
        if (seat := hand.to_act) is not None:
            view = hand.view(seat)
            assert not view.folded[seat]
            assert 0 <= hand.to_call <= view.stacks[seat] != 0
            if hand.min_raise_to is not None:
                all_in = view.bets[seat] + view.stacks[seat]
                assert max(view.bets) < hand.min_raise_to <= hand.max_raise_to <= all_in
                assert sum(bool(view.stacks[s]) and not view.folded[s] for s in seats) > 1
        random_step(hand, rng)
    assert (hand.is_over, hand.to_act, hand.to_discard) == (True, None, None)

    dealt = [card for s in seats for card in hand.cards[s] + hand.view(s).discarded]
    assert len({*dealt, *hand.board}) == len(dealt) + len(hand.board)
    live = [seat for seat in seats if not hand.view(0).folded[seat]]
    for seat, (start, end) in enumerate(zip(stacks, hand.stacks, strict=True)):
        assert seat in live or end <= start
        assert end <= rules.big_blind_ante + sum(min(start, other) for other in stacks)
    if len(live) > 1:
        assert all(len(hand.cards[seat]) == 2 for seat in live)
        ranks = {
            s: reference.rank(reference.cards("".join(hand.cards[s] + hand.board))) for s in live
        }
        assert sorted(dict(hand.showdown)) == live
        for seat in reference.best_seats(ranks):
            assert dict(hand.showdown)[seat]
            assert hand.stacks[seat] >= stacks[seat] - rules.big_blind_ante


@settings(max_examples=150)
@given(tables(), SEEDS, st.data())
def test_built_in_strategies_finish_any_hand_with_legal_actions(table, seed, data):
    stacks, rules = table
    bots = [ol.Bot(data.draw(st.sampled_from(FAST_STYLES)), discards="greedy") for _ in stacks]
    hand = ol.Hand(stacks, rules, seed=seed).play(bots)
    assert sum(hand.stacks) == sum(stacks)
    # The engine trusts compiled strategies, so their actions go through its checks again here.
    again = ol.Hand(stacks, rules, seed=seed)
    actions = iter(hand.actions)
    while not again.is_over:
        if (seat := again.to_discard) is not None:
            again.discard(next(card for card in again.cards[seat] if card not in hand.cards[seat]))
            continue
        _, _, kind, amount = next(actions)
        if kind in ("bet", "raise"):
            again.raise_to(amount)
        else:
            (again.fold if kind == "fold" else again.call)()
    assert (again.actions, again.stacks) == (hand.actions, hand.stacks)


@settings(max_examples=30)
@given(tables(), SEEDS)
def test_an_illegal_action_leaves_the_hand_as_it_was(table, seed):
    hand, rng = ol.Hand(*table, seed=seed), random.Random(seed)
    while True:
        least, most = hand.min_raise_to, hand.max_raise_to
        amounts = [0, -1, True, None, "call", float("nan"), 2**70]
        amounts += [least - 1, least + 0.5, most + 1] if least else [4, 20]
        wrong = [(hand.raise_to, amount) for amount in amounts]
        held = () if hand.to_discard is None else hand.cards[hand.to_discard]
        wrong += [(hand.discard, card) for card in ("As", "Zz", "AsKs", None) if card not in held]
        if hand.to_act is None:
            wrong += [(hand.fold,), (hand.call,)]
        before = everything(hand)
        for act, *arguments in wrong:
            with pytest.raises(ol.InputError):
                act(*arguments)
        assert everything(hand) == before
        if hand.is_over:
            break
        random_step(hand, rng)


@pytest.mark.parametrize(
    ("limit", "legal"), [("no", "4 up to 50"), ("pot", "4 up to 6"), ("fixed", "4")]
)
def test_an_illegal_action_names_the_legal_ones(limit, legal):
    with pytest.raises(
        ol.InputError, match=rf"raise to 3\. It may fold, call 1 or raise to {legal}\."
    ):
        ol.Hand([50, 50], ol.Rules(limit=limit), seed=1).raise_to(3)


@settings(max_examples=150)
@given(tables(least_stack=30), SEEDS, st.sampled_from(FAST_STYLES), st.sampled_from(DISCARDS))
def test_cards_that_a_seat_cannot_see_change_neither_its_view_nor_its_decision(
    table, seed, style, discards
):
    (stacks, rules), rng = table, random.Random(seed)
    setup, seats = setup_for(rules, len(stacks)), len(stacks)
    size, deck = GAMES[setup.game].hole_size, rng.sample(range(52), 52)

    def replayed(cards, steps):
        holes = [cards[5 + size * seat :][:size] for seat in range(seats)]
        stepper, script = Stepper(setup, stacks, holes, cards[:5], seed), random.Random(seed)
        while steps and not stepper.over:
            if stepper.to_act is None:
                stepper.discard(script.randrange(3))
            else:
                stepper.act(
                    script.choice([0, 0, 0, stepper.view(stepper.to_act).min_raise_to or 0])
                )
            steps -= 1
        return stepper

    steps = rng.randrange(5 * seats)
    while (first := replayed(deck, steps)).over:
        steps //= 2
    seat = first.to_discard if first.to_act is None else first.to_act
    known = {*deck[: len(first.view(seat).board)], *deck[5 + size * seat :][:size]}
    others = rng.sample([card for card in deck if card not in known], 52 - len(known))
    second = replayed([card if card in known else others.pop() for card in deck], steps)
    assert seen(first.view(seat)) == seen(second.view(seat))

    for stepper in (first, second):
        stepper.step(native_players([ol.Bot(style, discards=discards)] * seats, rules.game))
    assert first.view(seat).actions == second.view(seat).actions
    assert first.view(seat).cards == second.view(seat).cards


def test_only_the_seat_to_act_is_offered_choices_and_a_view_does_not_move_on():
    hand = ol.Hand([50, 50, 50], seed=1)
    view = hand.view(2)
    assert (view.to_call, view.opponents, hand.view(0).to_call) == (2, 2, None)
    before = view.pot, view.stacks, view.actions
    hand.raise_to(6)
    assert (view.pot, view.stacks, view.actions) == before


@pytest.mark.parametrize("limit", ["fixed", "pot", "no"])
@pytest.mark.parametrize("seats", [2, 8])
def test_shrinkage_discards_before_each_round_but_the_last(limit, seats):
    hand = ol.Hand([50] * seats, ol.Rules("shrinkage", limit), seed=1)
    for shown, kept in [(0, 4), (3, 3), (4, 2), (5, 2)]:
        for seat in range(seats if shown < 5 else 0):
            assert (hand.to_discard, hand.to_act, len(hand.board)) == (seat, None, shown)
            hand.discard(hand.cards[seat][0])
        assert (len(hand.board), {len(cards) for cards in hand.cards}) == (shown, {kept})
        for _ in range(seats):
            hand.call()
    assert hand.is_over


def test_all_in_players_discard_street_by_street_and_folded_ones_do_not():
    hand, asked = ol.Hand([50, 50, 50], SHRINKAGE, seed=1), []
    while not hand.is_over:
        if hand.to_act is None:
            asked.append((hand.to_discard, len(hand.view(hand.to_discard).board)))
            hand.discard(hand.cards[hand.to_discard][0])
        else:
            hand.raise_to(50)
            hand.fold()
            hand.call()
    assert asked == [(0, 0), (1, 0), (2, 0), (1, 3), (2, 3), (1, 4), (2, 4)]


@pytest.mark.parametrize(
    ("kept", "board", "finish"),
    [
        ("3c2d", "KdQc9h7s4d", (0, 4)),
        ("Kc2d", "KdQc9h7s4d", (4, 0)),
        ("JcTd", "KdQc9h7s4d", (4, 0)),
        ("3c2d", "KdQcJhTs9d", (2, 2)),
    ],
    ids=["discards are dead", "one card plays", "both play", "neither plays"],
)
def test_a_shrinkage_hand_is_made_from_the_two_kept_cards(kept, board, finish):
    hand = ol.Hand([2, 2], SHRINKAGE, cards=["AsAhAd" + kept, "5c5h6c8s8h"], board=board)
    while not hand.is_over:
        if hand.to_act is None:
            hand.discard(hand.cards[hand.to_discard][0])
        else:
            hand.call()
    assert hand.stacks == finish
    assert (hand.view(0).discarded, hand.view(1).face_up) == (("As", "Ah", "Ad"), ())


def test_the_display_follows_the_hand():
    hand = ol.Hand([100, 40, 100], cards=["AsAh", "QsQh", "8c3d"], board="Kd9c7h4s2d")
    hand.fold()
    hand.raise_to(40)
    assert repr(hand).splitlines() == [
        "No-limit hold'em 1/2, preflop, pot 42",
        "seat 0  As Ah   60  bet 40",
        "seat 1  Qs Qh   38  bet 2",
        "seat 2  8c 3d  100  button, folded",
        "preflop: seat 2 folds, seat 0 raises to 40",
        "Seat 1 may fold or call 38.",
    ]
    hand.call()
    for words in ("river Kd 9c 7h 4s 2d", "wins 80", "mucks", "The hand is over."):
        assert words in repr(hand)


def test_a_seed_fixes_the_cards_that_are_not_given():
    first, again, other = (ol.Hand([9, 9], cards=["AsKs", None], seed=seed) for seed in (1, 1, 2))
    assert first.cards == again.cards != other.cards
    assert other.cards[0] == ("As", "Ks")


@pytest.mark.parametrize(
    ("stacks", "options", "message"),
    [
        (100, {}, "list.*not 100"),
        ([100], {}, "2 to 10, not 1"),
        ([100] * 11, {}, "2 to 10, not 11"),
        ([100] * 9, {"rules": SHRINKAGE}, "2 to 8, not 9"),
        ([100, 0], {}, "not 0"),
        ([100, 1.505], {}, "not 1.505"),
        ([9, 9], {"cards": ["AsKs"]}, "2 seats"),
        ([9, 9], {"cards": ["AsKs", "AsQd"]}, "As is in both"),
        ([9, 9], {"cards": ["AsKs", None], "board": "As2c3c"}, "As is in both"),
        ([9, 9], {"cards": ["AsKs", None], "rules": SHRINKAGE}, "Give 5"),
        ([9, 9], {"rules": "fixed"}, "'fixed'"),
    ],
)
def test_a_bad_hand_is_refused(stacks, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.Hand(stacks, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "omaha"}, "'omaha'"),
        ({"limit": "spread"}, "'spread'"),
        ({"blinds": 0.05}, "Half of 0.05"),
        ({"blinds": (2, 1)}, "small blind of 2 is above"),
        ({"blinds": (0.005, 1)}, "two decimals"),
        ({"blinds": (1, 2, 4)}, "small, big"),
        ({"ante": -1}, "not -1"),
        ({"ante": 1, "big_blind_ante": 2}, "not both"),
        ({"straddle": 3}, "not 3"),
        ({"raise_cap": "hand"}, "Only fixed limit"),
    ],
)
def test_bad_rules_are_refused(options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.Rules(**options)


@pytest.mark.parametrize(
    ("blinds", "total", "ending"),
    [
        ((1, 2), 4.5, "up to 100, in whole chips."),
        ((0.5, 1), 2.255, "up to 100, with at most two decimals."),
        ((1, 2), 100.5, "up to 100."),
    ],
)
def test_a_raise_that_is_too_fine_for_the_table_is_told_so(blinds, total, ending):
    with pytest.raises(ol.InputError) as refusal:
        ol.Hand([100, 100], ol.Rules(blinds=blinds)).raise_to(total)
    assert str(refusal.value).endswith(ending)
