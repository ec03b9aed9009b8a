"""Bar Limit between players who only check or call, step by step as the rules give it."""

import math
from fractions import Fraction

import reference


class CallersGame:
    def __init__(self, drinkers, button, round_shot, winner_shot):
        self.round_shot, self.winner_shot = round_shot, winner_shot
        self.drinkers, self.button, self.carried = drinkers, button, 0
        self.stacks = [drinker.stack for drinker in drinkers]
        self.drunk = [{"round_shots": 0, "winner_shots": 0, "assigned_shots": 0} for _ in drinkers]
        self.live = set(range(len(drinkers)))

    @property
    def over(self):
        return len(self.live) == 1

    def from_left_of(self, seat):
        return sorted(self.live, key=lambda other: (other - seat - 1) % len(self.drinkers))

    def total(self, seat):
        return sum(self.drunk[seat].values())

    def room(self, seat):
        return (self.drinkers[seat].tolerance or math.inf) - self.total(seat)

    def drink(self, seat, kind):
        self.stacks[seat] -= 1
        self.drunk[seat][kind] += 1

    def play_hand(self, holes, board):
        order = self.from_left_of(self.button)
        won = self.play_for_pot(order, holes, board)
        for seat in won:
            if self.winner_shot and self.stacks[seat] > 1 and self.room(seat) >= 1:
                self.drink(seat, "winner_shots")
                won[seat] -= 1
        self.live = {seat for seat in self.live if self.stacks[seat]}
        for seat in won:
            if seat in self.live and not self.over:
                self.assign(seat, won[seat])
        for seat in order:
            if seat in self.live and not self.over and self.room(seat) == 0:
                self.live.remove(seat)
                self.carried += self.stacks[seat]
                self.stacks[seat] = 0
        self.button = self.from_left_of(self.button)[0]
        if self.over:
            self.stacks[self.button] += self.carried
            self.carried = 0

    def play_for_pot(self, order, holes, board):
        for seat in order[:2]:
            self.stacks[seat] -= 1
        for seat in order:
            if self.round_shot and self.stacks[seat]:
                self.drink(seat, "round_shots")
        callers = [seat for seat in order[2:] if self.stacks[seat]]
        for seat in callers:
            self.stacks[seat] -= 1
        ranks = {seat: reference.rank([*holes[seat], *board]) for seat in order[:2] + callers}
        winners = reference.best_seats(ranks)
        won = dict.fromkeys(winners, 0)
        for shot in range(len(ranks) + self.carried):
            won[winners[shot % len(winners)]] += 1
        self.carried = 0
        for seat in winners:
            self.stacks[seat] += won[seat]
        return won

    def assign(self, winner, winnings):
        drinker = self.drinkers[winner]
        share = Fraction(str(drinker.assign_share))
        count = min(math.floor(share * winnings), self.stacks[winner] - 1)
        opponents = self.from_left_of(winner)[:-1]
        levelled = []
        for _ in range(count):
            levelled.append(min(opponents, key=lambda s: self.total(s) + levelled.count(s)))
        recipients = {
            "soberest": levelled,
            # With no guess at the others' limits, their stamina is their stack.
            "strongest": [max(opponents, key=self.stacks.__getitem__)] * count,
            "leader": [max(opponents, key=self.stacks.__getitem__)] * count,
            "drunkest": [max(opponents, key=self.total)] * count,
            "spread": [opponents[shot % len(opponents)] for shot in range(count)],
            "self": [winner] * min(count, self.room(winner)),
        }[drinker.target]
        for seat in [*opponents, winner]:
            shots = recipients.count(seat)
            self.stacks[winner] -= shots
            if shots <= self.room(seat):
                self.drunk[seat]["assigned_shots"] += shots
                continue
            self.live.remove(seat)
            self.carried += shots
            self.stacks[winner] += self.stacks[seat]
            self.stacks[seat] = 0
