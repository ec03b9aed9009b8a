"""Heads-up Bar Limit between players who always call, solved by dynamic programming.

Seat 0 chooses how much to assign, knowing its own tolerance and only the distribution of the
other's. An opponent who is still in has a tolerance above what they have drunk, and that is all
that the past tells, so the stacks, the drink so far and the button are the whole state.
"""

from functools import cache

# Two random hands tie this often at showdown.
TIE = 0.040672


def best_chance(stacks, own_tolerances, their_tolerances, their_share):
    """Seat 0's chance of winning with perfect assigning. Tolerances are equally likely values."""
    before_hand = solved(their_tolerances, their_share)[0]
    chances = [before_hand(first, *stacks, own, 0) for own in own_tolerances for first in (0, 1)]
    return sum(chances) / len(chances)


def solved(their_tolerances, their_share, own_share=None):
    """Seat 0's chance before a hand and after assigning. With no share, it assigns perfectly."""

    def at_least(shots):
        return sum(each >= shots for each in their_tolerances)

    @cache
    def before_hand(first, mine, theirs, room, drunk):
        """`first` is whether seat 0 is left of the button, and so assigns and withdraws first."""
        # Both post a blind, and drink the round's shot if they have another.
        my_round, their_round = mine > 1, theirs > 1
        mine, theirs = mine - 1 - my_round, theirs - 1 - their_round
        room, known, drunk = room - my_round, drunk + 1, drunk + their_round
        outcomes = [((1 - TIE) / 2, 2, 0), ((1 - TIE) / 2, 0, 2), (TIE, 1, 1)]
        if not mine and not theirs:
            # Both are all-in for the blind, so a tie only brings the same hand again.
            outcomes = [(0.5, 2, 0), (0.5, 0, 2)]
        total = 0
        for chance, my_win, their_win in outcomes:
            my_shot = bool(my_win and mine + my_win > 1 and room > 0)
            me = (first, mine + my_win - my_shot, room - my_shot, my_win - my_shot)
            stack = theirs + their_win
            if their_win and stack > 1:
                # They skip the winner's shot if they have reached their tolerance.
                drinks = at_least(max(known, drunk + 1)) / at_least(known)
                cases = [(drinks, stack - 1, drunk + 1, their_win - 1, drunk + 1)]
                cases.append((1 - drinks, stack, drunk, their_win, None))
            else:
                cases = [(1, stack, drunk, their_win, known)]
            total += chance * sum(p * after_showdown(*me, *them) for p, *them in cases if p)
        return total

    def after_showdown(first, mine, room, my_winnings, theirs, drunk, their_winnings, known):
        """Their tolerance is at least `known`, or with None is exactly what they have drunk."""
        if not mine or not theirs:
            return float(mine > 0)
        if first and known is None and min(my_winnings, mine - 1):
            return 1
        offer = min(int(their_share * their_winnings), theirs - 1)
        if offer > room:
            return 0
        theirs, room = theirs - offer, room - offer

        most = min(my_winnings, mine - 1)
        choices = (
            range(most + 1) if own_share is None else [min(int(own_share * my_winnings), most)]
        )
        return max(assigning(shots, first, mine, theirs, room, drunk, known) for shots in choices)

    def assigning(shots, first, mine, theirs, room, drunk, known):
        def above(amount):
            return 0 if known is None else at_least(max(known, amount)) / at_least(known)

        takes = above(drunk + shots) if shots else 1
        stays = above(drunk + shots + 1)
        value = 1 - takes + (takes - stays) * (room > 0 or not first)
        if stays and room > 0:
            value += stays * before_hand(not first, mine - shots, theirs, room, drunk + shots)
        return value

    return before_hand, assigning
