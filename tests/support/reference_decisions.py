"""The value of an action, found plainly: by listing every hand, or dealing until the play fits.

Hands are the engine's steppers, which are quicker to make and to copy than `Hand`s.
"""

import copy
import itertools
import random

import numpy as np

from oddslib._ext.strategies.python_strategy import ask_mix
from oddslib._ext.table.stepper import Stepper
from oddslib.cards.notation import card_text, parse_cards
from oddslib.strategies.seating import read_entries, seat_players

FOLD = -1


def players_of(strategies, rules):
    return seat_players(read_entries(strategies), rules.game)[0]


def chances(hand, players):
    mix = ask_mix(players[hand.to_act][0], hand.view(hand.to_act))
    return {action: chance for action, _, chance in mix}


def stack_of(hand, seat):
    return hand.view(seat).stacks[seat]


def expected_stack(hand, seat, players):
    if hand.over:
        return stack_of(hand, seat)
    return sum(
        chance * expected_stack(after(hand, action), seat, players)
        for action, chance in chances(hand, players).items()
    )


def after(hand, action):
    hand = copy.copy(hand)
    hand.act(action)
    return hand


def codes_of(values):
    passive = {"fold": FOLD, "check": 0, "call": 0}
    return [passive.get(row.action, row.amount) for row in values.itertuples()]


def river_values(real, strategies, actions):
    """For two seats: each action's value, and the chance of each of the opponent's hands."""
    seat, players = real.to_act, players_of(strategies, real.rules)
    own, board, line = real._stepper.held(seat), parse_cards(real.board), real._stepper.action_codes
    totals, likelihoods = np.zeros(len(actions)), {}
    for other in itertools.combinations(sorted({*range(52)} - {*own, *board}, reverse=True), 2):
        holes = [other, own] if seat else [own, other]
        hand, likelihood = Stepper(real._stepper.setup, real.starting_stacks, holes, board), 1
        for action in line:
            if likelihood and hand.to_act != seat:
                likelihood *= chances(hand, players).get(action, 0)
            hand.act(action)
        likelihoods[card_text(other)] = likelihood
        for place, action in enumerate(actions if likelihood else ()):
            end = expected_stack(after(hand, action), seat, players)
            totals[place] += likelihood * (end - stack_of(hand, seat))
    whole = sum(likelihoods.values())
    return totals / whole, {combo: chance / whole for combo, chance in likelihoods.items()}


def fitting_hands(real, seat, strategies, seed):
    """Endless hands in which the opponents, left to their strategies, played as they did."""
    rng, players = random.Random(seed), players_of(strategies, real.rules)
    thrown, shown = real._stepper.discards(seat), parse_cards(real.board)
    own, line = real._stepper.held(seat) + thrown, real._stepper.action_codes
    deck = sorted({*range(52)} - {*own, *shown})
    while True:
        cards = iter(rng.sample(deck, len(own) * len(players) + 5))
        holes = [own if s == seat else [next(cards) for _ in own] for s in range(len(players))]
        board = [*shown, *cards][:5]
        hand = Stepper(real._stepper.setup, real.starting_stacks, holes, board, rng.getrandbits(64))
        actions, discards = list(line), list(thrown)
        while actions or discards or hand.to_discard != real.to_discard:
            if hand.to_discard == seat:
                hand.discard(hand.held(seat).index(discards.pop(0)))
            elif hand.to_act == seat:
                hand.act(actions.pop(0))
            else:
                is_bet = hand.to_act is not None
                hand.step(players)
                if is_bet and hand.action_codes[-1] != actions.pop(0):
                    break
        else:
            yield hand, players


def dealt_values(real, strategies, values, deals, seed=0):
    """The mean and the standard error of each row's action."""
    seat = real.to_discard if real.to_act is None else real.to_act
    results, rows = [], list(zip(map(parse_cards, values["card"]), codes_of(values), strict=True))
    for hand, players in itertools.islice(fitting_hands(real, seat, strategies, seed), deals):
        for card, code in rows:
            played = copy.copy(hand)
            played.discard(hand.held(seat).index(*card)) if card else played.act(code)
            while not played.over:
                played.step(players)
            results.append(stack_of(played, seat) - stack_of(hand, seat))
    results = np.reshape(results, (deals, -1))
    return results.mean(axis=0), results.std(axis=0, ddof=1) / np.sqrt(deals)
