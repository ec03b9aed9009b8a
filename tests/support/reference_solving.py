"""A plain, slow best response to a solution. It keeps its own count of the chips, uses a matrix
of every deal, and knows the solution only by its probabilities."""

from functools import cache

import numpy as np
import reference

import oddslib as ol


class SlowWalk:
    """`hands` has each player's cards, of which the first two play and any third is dead."""

    def __init__(self, hands, weights, play, board, pot, stack, rake=0, rake_cap=None):
        self.hands, self.pot, self.stack = hands, pot, stack
        self.rake, self.rake_cap = rake, np.inf if rake_cap is None else rake_cap
        self.board = tuple(reference.cards(board))
        self.deals = np.outer(*weights) * self._matrix(lambda a, b: not {*a} & {*b})
        self.deals /= self.deals.sum()
        self.play, self.shares = cache(play), cache(self._shares)

    @classmethod
    def of(cls, solution, ranges, board, pot, stack, rake=0, rake_cap=None, **_):
        frames = [ol.Range(each).without(board).to_frame() for each in ranges]
        names = [frame["combo"].tolist() for frame in frames]

        def play(line, player):
            frame, chances = solution.strategy(list(line)), {}
            columns = (frame[c].tolist() for c in ("action", "amount", "combo", "probability"))
            for row in zip(*columns, strict=True):
                chances.setdefault(row[:2], {})[row[2]] = row[3]
            return {
                action: np.array([own.get(name, 0) for name in names[player]])
                for action, own in chances.items()
            }

        hands = [[tuple(reference.cards(name)) for name in own] for own in names]
        weights = [frame["weight"].to_numpy() for frame in frames]
        return cls(hands, weights, play, board, pot, stack, rake, rake_cap)

    def _matrix(self, function):
        return np.array([[function(a, b) for b in self.hands[1]] for a in self.hands[0]], float)

    def _shares(self, board):
        clear = [hand for own in self.hands for hand in own if not {*hand} & {*board}]
        ranks = {hand: reference.rank([*hand[:2], *board]) for hand in clear}
        return self._matrix(
            lambda a, b: (
                a in ranks and b in ranks and (ranks[a] > ranks[b]) + (ranks[a] == ranks[b]) / 2
            )
        )

    def by_hand(self, player, responds=False, locked=(), prices=None):
        """Each hand's part of a player's expected chips.

        For some lines, `locked` says which hands play as in the solution, and `prices` what each
        action costs each time that it is taken.
        """
        self.player, self.responds, self.locked = player, responds, dict(locked)
        self.prices = prices or {}
        return self._decide((), self.board, self.deals, (0, 0), 0, 0)

    def value(self, *arguments):
        return self.by_hand(*arguments).sum()

    def exploitability(self, locked=()):
        return sum(self.value(player, True, locked) - self.value(player) for player in (0, 1)) / 2

    def _paid_out(self, deals, first_share, paid):
        share = 1 - first_share if self.player else first_share
        rake = min(self.rake * (self.pot + 2 * min(paid)), self.rake_cap)
        won = share * (self.pot + sum(paid) - rake) - paid[self.player]
        return (deals * won).sum(1 - self.player)

    def _deal(self, line, board, deals, paid):
        if len(board) == 5:
            return self._paid_out(deals, self.shares(board), paid)
        total, unseen = 0, 52 - 2 * len(self.hands[0][0]) - len(board)
        for card in set(range(52)) - set(board):
            clear = [np.array([card not in hand for hand in own]) for own in self.hands]
            left = deals * np.outer(*clear) / unseen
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
        if (text := ", ".join(line)) in self.prices:
            values = values - np.outer(self.prices[text], deals.sum(1 - actor))
        played = sum(each * chances for each, chances in zip(values, play.values(), strict=True))
        if not self.responds:
            return played
        return np.where(self.locked.get(text, False), played, np.max(values, axis=0))
