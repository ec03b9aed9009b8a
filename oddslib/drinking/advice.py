"""A way of playing Bar Limit, in words that a person could follow at the table."""

from bisect import bisect
from collections.abc import Iterator, Sequence

from oddslib.drinking.drinkers import Drinker
from oddslib.drinking.habits import HABITS
from oddslib.drinking.tactics import ALWAYS, Tactics
from oddslib.errors import counted
from oddslib.strategies.bots import Bot
from oddslib.strategies.registry import label, read_strategy
from oddslib.strategies.styles import PRESETS

_STYLES = {
    "caller": "Check or call every time.",
    "random": "Bet at random.",
    "expert": "Play sound poker for chips, as the expert strategy does.",
}
_HANDS = (
    "Play only the very best starting hands, and believe a bet",
    "Play only good starting hands",
    "Play any fair starting hand",
    "Play most starting hands, and doubt a bet",
)
_RAISES = ("only strong hands", "good hands", "any hand that is probably ahead")
_BLUFFS = ("never bluff", "bluff rarely", "bluff now and then", "bluff often", "bluff constantly")
_TARGETS = {
    "spread": "one each to the others in turn, from your left",
    "leader": "to whoever has the largest stack",
    "drunkest": "to whoever has drunk most",
    "soberest": "one at a time to whoever has drunk least",
    "strongest": "one at a time to whoever has the most stamina",
    "self": "to yourself",
}


def advice(drinker: Drinker, names: Sequence[str], sizes_bets: bool) -> list[str]:
    tactics = Tactics.read(drinker.tactics)
    if tactics.skip == 1:
        return ["Check or fold the first hand, decline any shots, and leave."]
    if any(getattr(drinker, habit) for habit in HABITS):
        return [*_betting(drinker, tactics, sizes_bets), "Keep to your own habits."]
    return [
        *_lead(drinker, tactics),
        *_betting(drinker, tactics, sizes_bets),
        *_assigning(drinker, tactics, names),
        *_leaving(drinker, tactics),
    ]


def _shots(count: int) -> str:
    return counted(count, "shot")


def _lead(drinker: Drinker, tactics: Tactics) -> Iterator[str]:
    leads = {tactics.sit_out, tactics.gamble, tactics.give_up} - {None, ALWAYS}
    if not leads and not (drinker.target == "strongest" and drinker.assign_share):
        return
    if drinker.tolerance is None and tactics.guess is None and tactics.stop_at is None:
        if leads:
            yield "You are ahead or behind by your stack less the largest opposing stack."
            leads.clear()
        if drinker.target == "strongest":
            yield "A player's stamina is their stack."
    else:
        own = "your stack"
        if drinker.tolerance is not None or tactics.stop_at is not None:
            own += " or the shots that you can still drink, whichever is less"
        theirs = "their stack"
        if tactics.guess is not None:
            theirs += f" or the shots that would bring them to {tactics.guess}, whichever is less"
        yield f"Your stamina is {own}. An opponent's is {theirs}."
    if leads:
        yield "You are ahead or behind by your stamina less that of the strongest opponent."


def _at_least(lead: int) -> str:
    if lead == 0:
        return "level or ahead"
    return f"{_shots(lead)} or more ahead" if lead > 0 else f"no more than {_shots(-lead)} behind"


def _at_most(lead: int) -> str:
    if lead == 0:
        return "level or behind"
    return f"{_shots(-lead)} or more behind" if lead < 0 else f"no more than {_shots(lead)} ahead"


def _betting(drinker: Drinker, tactics: Tactics, sizes_bets: bool) -> Iterator[str]:
    entry = read_strategy(drinker.strategy)
    if tactics.sit_out != ALWAYS or tactics.play_for:
        if isinstance(entry, Bot) and entry.style in PRESETS:
            own = entry.looseness, entry.aggression, entry.bluffing, entry.bet_size
            looseness, aggression, bluffing, size = (
                usual if value is None else value
                for value, usual in zip(own, PRESETS[entry.style], strict=True)
            )
            yield f"{_HANDS[bisect((0.12, 0.4, 0.7), looseness)]}."
            raises = _RAISES[bisect((0.35, 0.75), aggression)]
            bluffs = _BLUFFS[bisect((0.01, 0.12, 0.3, 0.7), bluffing)]
            yield f"Bet and raise {raises}, and {bluffs}."
            if sizes_bets:
                yield f"Bet {size:g} times the pot, or as much as you may."
        else:
            yield _STYLES.get(label(entry), f"Bet as {label(entry)} does.")
        yield from _by_the_pot(tactics)
    if tactics.sit_out is not None:
        when = "" if tactics.sit_out == ALWAYS else f" while you are {_at_least(tactics.sit_out)}"
        carried = tactics.play_for and f", unless {_shots(tactics.play_for)} or more carried over"
        yield f"Check or fold every hand{when}{carried or ''}."
    if tactics.gamble is not None:
        otherwise = "Otherwise, while" if tactics.sit_out is not None else "While"
        yield (
            f"{otherwise} you are {_at_most(tactics.gamble)}, play like a maniac: enter most "
            "pots, and bet, raise and bluff freely."
        )


def _by_the_pot(tactics: Tactics) -> Iterator[str]:
    if tactics.trap is not None:
        until = ("before the flop", "until the turn", "until the river", "at all")[tactics.trap - 1]
        yield f"To keep the others in, do not bet or raise {until}."
    if tactics.commit is not None:
        yield f"Never fold once the pot has {_shots(tactics.commit)}."
    if tactics.press is not None:
        yield (
            f"{'After that, once' if tactics.trap else 'Once'} the pot has "
            f"{_shots(tactics.press)}, bet or raise whenever you would check or call."
        )


def _share(share: float) -> str:
    return {0: "none", 0.5: "half", 1: "all"}.get(share, f"{share:.0%}")


def _assigning(drinker: Drinker, tactics: Tactics, names: Sequence[str]) -> Iterator[str]:
    share, last_share, heads_up = drinker.assign_share, tactics.heads_up_share, len(names) == 2
    if heads_up and last_share is not None:
        share, last_share = last_share, None
    blows = [
        f"{when} everything that you may to {whom} if that brings them to {_shots(total)}."
        for total, when, whom in [
            (None if heads_up else tactics.knockout, "Assign", "whoever has drunk most"),
            (tactics.finish, "With one opponent left, assign", "them"),
        ]
        if total is not None
    ]
    yield from blows
    if not share and not last_share:
        yield "Otherwise keep your winnings." if blows else "Never assign: keep your winnings."
        return
    whom = _TARGETS[drinker.target]
    if heads_up and drinker.target != "self":
        whom = "to your opponent"
    elif tactics.pick_on is not None:
        whom = f"to {names[tactics.pick_on]} while they are in, and after that {whom}"
    if share:
        verb = "Otherwise assign" if blows else "Assign"
        yield f"{verb} {_share(share)} of your winnings, {whom}."
    if last_share is not None:
        only = "" if share else "Keep your winnings until one opponent is left. "
        yield f"{only}With one opponent left, assign {_share(last_share)} of them."
    if tactics.wait is not None:
        yield f"Start to assign only once an opponent has drunk {_shots(tactics.wait)}."
    if (odd := tactics.odd) is not None:
        when = ""
        if odd != ALWAYS and (drinker.tolerance is not None or tactics.stop_at is not None):
            margin = f" {'plus' if odd > 0 else 'less'} {abs(odd)}" * (odd != 0)
            when = f", as long as you can still drink your stack{margin}"
        yield f"Assign one shot fewer whenever that leaves you an odd number{when}."
    if (keep := tactics.keep) is not None:
        margin = f", {'plus' if keep > 0 else 'less'} {_shots(abs(keep))}" * (keep != 0)
        need = "the largest opposing stack"
        if drinker.tolerance is not None or tactics.stop_at is not None:
            need = f"the lesser of {need} and what you can still drink"
        yield f"When you assign, keep at least {need}{margin}."


def _leaving(drinker: Drinker, tactics: Tactics) -> Iterator[str]:
    if tactics.give_up is not None:
        yield (
            f"Withdraw once you are {_at_most(tactics.give_up)}, and decline shots that would put "
            "you there."
        )
    if tactics.stop_at is not None:
        yield f"Stop at {_shots(tactics.stop_at)}: decline any that would pass it, and withdraw."
    if tactics.need is not None:
        yield (
            f"Unless you can drink {_shots(tactics.need)} or more, check or fold one hand and "
            "leave."
        )
    if tactics.skip:
        yield f"In {tactics.skip:.0%} of games, drawn by lot, check or fold one hand and leave."
    if tactics.give_up is None and tactics.stop_at is None:
        limited = drinker.tolerance is not None
        yield "Decline only shots that would pass your limit." if limited else "Never decline."
