"""Random hands against PokerKit, action by action.

Stacks are deep, because PokerKit treats short ones differently. test_betting.py has those rules.
Set ODDSLIB_POKERKIT_HANDS for a longer run.
"""

import os
import random

import pokerkit as pk
import pytest

import oddslib as ol

HANDS = int(os.environ.get("ODDSLIB_POKERKIT_HANDS", "300"))
STRUCTURES = {
    "fixed": pk.BettingStructure.FIXED_LIMIT,
    "pot": pk.BettingStructure.POT_LIMIT,
    "no": pk.BettingStructure.NO_LIMIT,
}
DEALING = (pk.Automation.HOLE_DEALING, pk.Automation.BOARD_DEALING, pk.Automation.CARD_BURNING)


def pokerkit_state(rules, stacks):
    fixed, big = rules.limit == "fixed", rules.blinds[1]
    streets = tuple(
        pk.Street(
            bool(at),
            () if at else (False, False),
            cards,
            False,
            pk.Opening.POSITION,
            2 * big if fixed and at >= 2 else big,
            (4 if at else 3) if fixed else None,
        )
        for at, cards in enumerate([0, 3, 1, 1])
    )
    return pk.State(
        tuple(step for step in pk.Automation if step not in DEALING),
        pk.Deck.STANDARD,
        (pk.StandardHighHand,),
        streets,
        STRUCTURES[rules.limit],
        not rules.big_blind_ante,
        (0, rules.big_blind_ante) if rules.big_blind_ante else rules.ante,
        (*rules.blinds, rules.straddle)[: len(stacks)],
        0,
        stacks,
        len(stacks),
    )


def random_hand(game, limit, rng):
    """A finished hand, with the choices and chips at each of its decisions."""
    antes = rng.choice([{}, {"ante": 1}, {"big_blind_ante": 10}])
    rules = ol.Rules(game, limit, (5, 10), straddle=rng.choice([0, 0, 20]), **antes)
    stacks = [rng.randint(10**11, 10**12) for _ in range(rng.randint(2, 8))]
    hand, decisions = ol.Hand(stacks, rules, seed=rng.getrandbits(32)), []
    while not hand.is_over:
        if hand.to_act is None:
            hand.discard(rng.choice(hand.cards[hand.to_discard]))
            continue
        least, most, chance = hand.min_raise_to, hand.max_raise_to, rng.random()
        decisions.append((hand.to_act, hand.to_call, least, most, hand.pot, hand.stacks))
        if least and chance < 0.3 and hand.pot < 10**7:
            hand.raise_to(
                min(most, rng.choice([least, rng.randint(least, 3 * least), 4 * hand.pot]))
            )
        elif hand.to_call and chance > 0.65:
            hand.fold()
        else:
            hand.call()
    return hand, decisions


@pytest.mark.parametrize("limit", STRUCTURES)
@pytest.mark.parametrize(("game", "hands"), [("holdem", HANDS), ("shrinkage", HANDS // 5)])
def test_random_hands_agree(game, hands, limit):
    rng, showdowns = random.Random(f"{game} {limit}"), 0
    for _ in range(hands):
        hand, decisions = random_hand(game, limit, rng)
        state = pokerkit_state(hand.rules, hand.starting_stacks)
        # A Shrinkage hand is a hold'em hand with the last two cards.
        for cards in hand.cards:
            state.deal_hole("".join(cards[:2]))
        shown = 0
        for decision, (_, _, kind, amount) in zip(decisions, hand.actions, strict=True):
            if state.can_burn_card("??"):
                state.burn_card("??")
                state.deal_board("".join(hand.board[shown : (shown := max(3, shown + 1))]))
            assert decision == (
                state.actor_index,
                state.checking_or_calling_amount,
                state.min_completion_betting_or_raising_to_amount,
                state.max_completion_betting_or_raising_to_amount,
                state.total_pot_amount,
                tuple(state.stacks),
            ), hand
            if kind in ("bet", "raise"):
                state.complete_bet_or_raise_to(amount)
            else:
                (state.fold if kind == "fold" else state.check_or_call)()
        assert not state.status
        # PokerKit gives all of a split pot's odd chips to one winner.
        winners = sum(payoff > 0 for payoff in state.payoffs)
        odd_chips = len(hand.showdown) - 2 if hand.showdown and winners != 1 else 0
        assert max(abs(a - b) for a, b in zip(hand.stacks, state.stacks, strict=True)) <= odd_chips
        shows = [op for op in state.operations if isinstance(op, pk.HoleCardsShowingOrMucking)]
        assert hand.showdown == tuple((op.player_index, bool(op.hole_cards)) for op in shows), hand
        showdowns += bool(shows)
    assert showdowns > hands / 10
