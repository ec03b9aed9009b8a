"""Simulated hands written as a PokerNow log."""

import csv
from datetime import UTC, datetime

from oddslib.engine.rules import setup_for

SUITS = str.maketrans({"s": "♠", "h": "♥", "d": "♦", "c": "♣", "T": "10"})
START = int(datetime(2024, 3, 1, 20, tzinfo=UTC).timestamp())
NAMES = ["Ada", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo"]
# These are logged in the same instant as the line before them.
AT_ONCE = ("Player stacks", "Your hand", '" posts ', '" collected ', "-- ending")


def cards(names):
    return ", ".join(names).translate(SUITS)


def hand_lines(hand, number, names=NAMES, cents=False):
    """Oldest first. The first name is that of seat 0, whose log it is."""
    seats, starts = len(hand.stacks), hand.starting_stacks
    who = [f'"{name} @ id-{seat}_"' for seat, name in enumerate(names[:seats])]
    setup, behind, bets = setup_for(hand.rules, seats), list(starts), [0] * seats

    def money(chips):
        return f"{chips / 100:.2f}" if cents else str(chips)

    def pay(seat, words, chips, is_live=True):
        chips = min(chips, behind[seat])
        behind[seat] -= chips
        bets[seat] += chips * is_live
        if chips:
            all_in = " and go all in" * (not behind[seat])
            lines.append(f"{who[seat]} {words} {money(bets[seat] if is_live else chips)}{all_in}")

    listed = sorted(((seat + number) % 10 + 1, seat) for seat in range(seats))
    game = f"{hand.rules.limit.title()} Limit Texas Hold'em"
    lines = [
        f"-- starting hand #{number} (id: h{number})  {game} (dealer: {who[-1]}) --",
        "Player stacks: " + " | ".join(f"#{n} {who[s]} ({money(starts[s])})" for n, s in listed),
        f"Your hand is {cards(hand.cards[0])}",
    ]
    for seat in range(seats):
        pay(seat, "posts an ante of", setup.antes[seat], is_live=False)
    kinds = ["small blind", "big blind", "straddle"]
    for seat, kind in zip([1, 0] if seats == 2 else [0, 1, 2], kinds, strict=False):
        pay(seat, f"posts a {kind} of", setup.blinds[seat])
    for street, old, size in (("preflop", 0, 0), ("flop", 0, 3), ("turn", 3, 4), ("river", 4, 5)):
        if 0 < size <= len(hand.board):
            lines.append(
                f"{street.title()}: {cards(hand.board[:old])} [{cards(hand.board[old:size])}]"
            )
        for _, seat, kind, amount in (action for action in hand.actions if action[0] == street):
            if kind in ("fold", "check"):
                lines.append(f"{who[seat]} {kind}s")
            elif kind == "call":
                pay(seat, "calls", amount)
            else:
                pay(seat, "bets" if kind == "bet" else "raises to", amount - bets[seat])
        second, top = sorted(bets)[-2:]
        if top > second:
            behind[seat := bets.index(top)] += top - second
            lines.append(f"Uncalled bet of {money(top - second)} returned to {who[seat]}")
        bets[:] = [0] * seats
    lines += [f"{who[seat]} shows a {cards(hand.cards[seat])}." for seat, _ in hand.showdown]
    for seat, (end, left) in enumerate(zip(hand.stacks, behind, strict=True)):
        lines += [f"{who[seat]} collected {money(end - left)} from pot"] * (end > left)
    return [*lines, f"-- ending hand #{number} --"]


def log_rows(lines, start=START):
    """Newest first, as the site gives them."""
    rows, second, count = [], start, 0
    for line in lines:
        second, count = (second, count + 1) if any(w in line for w in AT_ONCE) else (second + 1, 0)
        at = f"{datetime.fromtimestamp(second, UTC):%Y-%m-%dT%H:%M:%S}.250Z"
        rows.append([line, at, f"{second}250{count:02}"])
    return rows[::-1]


def write_log(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows([["entry", "at", "order"], *rows])
    return path
