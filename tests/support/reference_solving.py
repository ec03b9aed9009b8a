"""A plain, slow best response to a solution. It keeps its own count of the chips, uses a matrix
of every deal, and knows the solution only through `strategy`."""

from functools import cache

import numpy as np
import reference

import oddslib as ol


class SlowWalk:
    def __init__(self, solution, ranges, board, pot, stack):
        self.solution, self.pot, self.stack = solution, pot, stack
        self.board = tuple(reference.cards(board))
        frames = [ol.Range(each).without(board).to_frame() for each in ranges]
        self.names = [frame["combo"].tolist() for frame in frames]
        self.hands = [[frozenset(reference.cards(name)) for name in own] for own in self.names]
        weights = [frame["weight"].to_numpy() for frame in frames]
        self.deals = np.outer(*weights) * self._matrix(frozenset.isdisjoint)
        self.deals /= self.deals.sum()
        self.play, self.shares = cache(self._play), cache(self._shares)

    def _matrix(self, function):
        return np.array([[function(a, b) for b in self.hands[1]] for a in self.hands[0]], float)

    def _shares(self, board):
        ranks = {
            h: reference.rank([*h, *board])
            for own in self.hands
            for h in own
            if h.isdisjoint(board)
        }
        return self._matrix(
            lambda a, b: (
                a in ranks and b in ranks and (ranks[a] > ranks[b]) + (ranks[a] == ranks[b]) / 2
            )
        )

    def _play(self, line, player):
        frame, chances = self.solution.strategy(list(line)), {}
        for row in zip(
            *(frame[c].tolist() for c in ("action", "amount", "combo", "probability")), strict=True
        ):
            chances.setdefault(row[:2], {})[row[2]] = row[3]
        return {
            action: np.array([own.get(name, 0) for name in self.names[player]])
            for action, own in chances.items()
        }

    def value(self, player, responds=False, locked=()):
        """A player's expected chips. Lines in `locked` are played as the solution plays them."""
        self.player, self.responds, self.locked = player, responds, locked
        return self._decide((), self.board, self.deals, (0, 0), 0, 0).sum()

    def exploitability(self, locked=()):
        return (self.value(0, True, locked) + self.value(1, True, locked) - self.pot) / 2

    def _paid_out(self, deals, first_share, paid):
        share = 1 - first_share if self.player else first_share
        return (deals * (share * (self.pot + sum(paid)) - paid[self.player])).sum(1 - self.player)

    def _deal(self, line, board, deals, paid):
        if len(board) == 5:
            return self._paid_out(deals, self.shares(board), paid)
        total = 0
        for card in set(range(52)) - set(board):
            clear = [np.array([card not in hand for hand in own]) for own in self.hands]
            left = deals * np.outer(*clear) / (52 - 4 - len(board))
            after = ((*line, reference.text([card])), (*board, card), left, paid)
            if left.any():
                all_in = paid[0] == self.stack
                total += self._deal(*after) if all_in else self._decide(*after, 0, paid[0])
        return total

    def _decide(self, line, board, deals, paid, actor, before):
        values = []
        play = self.play(line, actor)
        for (kind, amount), chances in play.items():
            reach = deals if actor == self.player else deals * np.expand_dims(chances, 1 - actor)
            put_in = before + amount if kind in ("bet", "raise") else max(paid)
            now = (put_in, paid[1]) if actor == 0 else (paid[0], put_in)
            if kind == "fold":
                values.append(self._paid_out(reach, actor, paid))
            elif kind == "call" or (kind == "check" and actor):
                values.append(self._deal((*line, kind), board, reach, now))
            else:
                word = kind if kind == "check" else f"{kind} {amount}"
                values.append(self._decide((*line, word), board, reach, now, 1 - actor, before))
        if actor != self.player:
            return sum(values)
        if self.responds and ", ".join(line) not in self.locked:
            return np.max(values, axis=0)
        return sum(each * chances for each, chances in zip(values, play.values(), strict=True))
