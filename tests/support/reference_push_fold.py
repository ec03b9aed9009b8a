"""Push or fold and ICM, written plainly and with nothing of the solver's."""

from itertools import permutations

import numpy as np

import oddslib as ol
from oddslib.cards.combos import CLASS_OF_COMBO, COMBO_INDEX


def icm(stacks, prizes):
    """Go through every order of finishing."""
    values = np.zeros(len(stacks))
    for order in permutations(range(len(stacks))):
        chance = np.prod(
            [stacks[s] / sum(stacks[o] for o in order[i:]) for i, s in enumerate(order)]
        )
        for seat, prize in zip(order, prizes, strict=False):
            values[seat] += chance * prize
    return values


def payoffs(stacks, all_in, strengths, ante=0, prizes=None):
    """For three or more seats that can all cover their blinds and antes."""
    seats = range(len(stacks))
    live = [seat for seat in seats if all_in[seat]]
    blinds = [0.5, 1] + [0] * len(stacks)
    paid = [stacks[seat] if seat in live else blinds[seat] + ante for seat in seats]
    if set(live) <= {1}:
        live, paid[1] = [1], 1 + ante
    final, floor = np.array(stacks, float) - paid, 0
    for level in sorted(set(paid)):
        eligible = [seat for seat in live if paid[seat] >= level]
        winners = [s for s in eligible if strengths[s] == max(strengths[e] for e in eligible)]
        final[winners] += (level - floor) * sum(own >= level for own in paid) / len(winners)
        floor = level
    if prizes is None:
        return final - stacks
    left, out = [s for s in seats if final[s] > 1e-9], [s for s in seats if final[s] <= 1e-9]
    values, later = np.zeros(len(stacks)), ([*prizes] + [0] * len(stacks))[len(left) :]
    values[left] = icm(final[left], prizes)
    ranked = sorted((stacks[seat] for seat in out), reverse=True)
    for seat in out:
        values[seat] = np.mean([later[i] for i, own in enumerate(ranked) if own == stacks[seat]])
    return values


def deals(seats, count, seed):
    """Each seat's starting hand, and how many of the others it beats at showdown."""
    cards = np.random.default_rng(seed).permuted(
        np.tile(np.arange(52, dtype="u1"), (count, 1)), axis=1
    )
    holes = [cards[:, 5 + 2 * seat : 7 + 2 * seat] for seat in range(seats)]
    hands = np.array([CLASS_OF_COMBO[COMBO_INDEX[*hole.T]] for hole in holes]).T
    strengths = np.array([ol.evaluate_many(np.hstack([hole, cards[:, :5]])) for hole in holes]).T
    return hands, (strengths[:, :, None] > strengths[:, None, :]).sum(axis=2)
