"""Simulated hands written as PokerStars or GGPoker text, with what each player should net."""

from datetime import datetime, timedelta

import numpy as np

import oddslib as ol
from oddslib.engine.rules import setup_for

LIMITS = {"no": "No Limit", "pot": "Pot Limit", "fixed": "Limit"}
NAMES = ["Ada", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo"]
START = datetime(2024, 3, 1, 20)


def played_hands(count, rules=None, strategies=None, seed=0, stacks=None):
    """Without `strategies`, tables and stacks are random and there are many all-ins."""
    rng = np.random.default_rng(seed)
    for number in range(count):
        table = strategies or rng.choice(["random", "caller", "loose"], rng.integers(2, 8)).tolist()
        chips = stacks or rng.integers(1, 400, len(table)).tolist()
        yield ol.Hand(chips, rules, seed=seed * count + number).play(table)


def site_text(hand, number, site="PokerStars", cash=True, names=NAMES, rake=0.0):
    """The text, and each player's net in its money. A chip is a cent in a cash game."""
    seats, rules, stars = len(hand.stacks), hand.rules, site == "PokerStars"
    setup, names, starts = setup_for(rules, seats), names[:seats], hand.starting_stacks

    def money(chips):
        if cash:
            return f"${chips / 100:.2f}".removesuffix(".00") if stars else f"${chips / 100:g}"
        return str(chips) if stars else f"{chips:,}"

    small, big = rules.blinds
    low, high = (big, 2 * big) if rules.limit == "fixed" else (small, big)
    game, stakes = f"Hold'em {LIMITS[rules.limit]}", f"{money(low)}/{money(high)}"
    if cash:
        title = f"{game} ({stakes}{' USD' * stars})"
    else:
        title = f"Tournament #7, $1+$0.10 USD {game} - Level{' I ' if stars else '1'}({stakes})"
    time = f"{START + timedelta(minutes=number):%Y/%m/%d %H:%M:%S}"
    heading = f"PokerStars Hand #{number}:  " if stars else f"Poker Hand #HD{number}: "
    # The site's seat numbers start anywhere round the table.
    numbers = [(seat + number) % 10 + 1 for seat in range(seats)]
    listed = sorted(range(seats), key=numbers.__getitem__)
    lines = [
        f"{heading}{title} - {time}{' ET' * stars}",
        f"Table 'Made up' 10-max Seat #{numbers[-1]} is the button",
        *(f"Seat {numbers[s]}: {names[s]} ({money(starts[s])} in chips)" for s in listed),
    ]
    behind, bets = list(starts), [0] * seats

    def pay(seat, words, chips, shown=None):
        chips = min(chips, behind[seat])
        behind[seat] -= chips
        if chips:
            all_in = " and is all-in" * (not behind[seat])
            lines.append(f"{names[seat]}: {words} {money(shown or chips)}{all_in}")
        return chips

    def end_round():
        second, top = sorted(bets)[-2:]
        if top > second:
            behind[seat := bets.index(top)] += top - second
            lines.append(f"Uncalled bet ({money(top - second)}) returned to {names[seat]}")
        bets[:] = [0] * seats

    for seat in range(seats):
        pay(seat, "posts the ante", setup.antes[seat])
    kinds = ["posts small blind", "posts big blind", "posts straddle" if stars else "straddle"]
    for seat, kind in zip([1, 0] if seats == 2 else [0, 1, 2], kinds, strict=False):
        bets[seat] = pay(seat, kind, setup.blinds[seat])
    lines.append("*** HOLE CARDS ***")
    lines.append(f"Dealt to {names[0]} [{' '.join(hand.cards[0])}]")
    lines += [] if stars else [f"Dealt to {name} " for name in names[1:]]
    for street, before, size in (
        ("preflop", 0, 0),
        ("flop", 0, 3),
        ("turn", 3, 4),
        ("river", 4, 5),
    ):
        if 0 < size <= len(hand.board):
            groups = filter(None, (hand.board[:before], hand.board[before:size]))
            lines.append(
                f"*** {street.upper()} *** " + " ".join(f"[{' '.join(g)}]" for g in groups)
            )
        for _, seat, kind, amount in (action for action in hand.actions if action[0] == street):
            if kind in ("fold", "check"):
                lines.append(f"{names[seat]}: {kind}s")
            elif kind == "call":
                bets[seat] += pay(seat, "calls", amount)
            else:
                words = "bets" if kind == "bet" else f"raises {money(amount - max(bets))} to"
                bets[seat] += pay(seat, words, amount - bets[seat], amount)
        end_round()
    lines += ["*** SHOW DOWN ***" if stars else "*** SHOWDOWN ***"] * bool(hand.showdown)
    for seat, _ in hand.showdown:
        lines.append(f"{names[seat]}: shows [{' '.join(hand.cards[seat])}] (a hand)")
    won = [end - left for end, left in zip(hand.stacks, behind, strict=True)]
    fees = [int(chips * rake) for chips in won]
    for seat in np.flatnonzero(won):
        lines.append(f"{names[seat]} collected {money(won[seat] - fees[seat])} from pot")
    lines += ["*** SUMMARY ***", f"Total pot {money(sum(won))} | Rake {money(sum(fees))}"]
    lines += [f"Seat {numbers[seat]}: {names[seat]} played" for seat in listed]
    nets = [end - start - fee for end, start, fee in zip(hand.stacks, starts, fees, strict=True)]
    return "\n".join(lines) + "\n\n\n\n", [net / 100 if cash else net for net in nets]
