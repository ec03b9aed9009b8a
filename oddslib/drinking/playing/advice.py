"""A way of playing Bar Limit, in words that a person could follow at the table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from oddslib.describing.names import capitalised
from oddslib.drinking.habits import has_habits
from oddslib.drinking.people import TARGET_WORDS, Drinker, share_in_words
from oddslib.drinking.tactics import ALWAYS, Tactics
from oddslib.errors import counted, listed
from oddslib.strategies.bots import Bot
from oddslib.strategies.registry import label, read_strategy
from oddslib.strategies.seating import Entry
from oddslib.strategies.styles import PRESETS, STYLES

_STYLES = {
    "caller": "check or call every time",
    "random": "bet at random",
    "typical": "play as most people do",
    "expert": "play sound poker, as “expert” does with ordinary chips",
}
# Each has the greatest looseness, aggression or bluffing that it describes.
_HANDS = {
    0.12: "only the very best starting hands",
    0.4: "only good starting hands",
    0.7: "any fair starting hand",
    1: "most starting hands",
}
_RAISES = {0.35: "only strong hands", 0.75: "good hands", 1: "any hand that is probably ahead"}
_BLUFFS = {
    0.01: "never bluff",
    0.12: "bluff rarely",
    0.3: "bluff now and then",
    0.7: "bluff often",
    1: "bluff constantly",
}
_TARGETS = TARGET_WORDS | {"self": "to yourself"}
_ONE_AT_A_TIME = ("spread", "soberest", "strongest")
_QUITTING = "check or fold the first hand, decline any shots, and leave"


def advice(drinker: Drinker, names: Sequence[str], sizes_bets: bool) -> list[str]:
    """A short paragraph for each of betting, assigning and leaving, and one for the terms used."""
    tactics = Tactics.read(drinker.tactics)
    if tactics.skip == 1:
        return [f"{capitalised(_QUITTING)}."]
    parts: dict[str, Iterable[str]] = {"Betting": _betting(drinker, tactics, sizes_bets)}
    if has_habits(drinker):
        parts["Assigning and leaving"] = ["Keep to your own habits."]
    else:
        parts["Assigning"] = _assigning(drinker, tactics, names)
        parts["Leaving"], parts["Terms"] = _leaving(drinker, tactics), _terms(drinker, tactics)
    return [f"{topic}: {text}" for topic, part in parts.items() if (text := " ".join(part))]


def in_short(drinker: Drinker, names: Sequence[str]) -> str:
    """The main points of the advice, in one sentence."""
    tactics, entry = Tactics.read(drinker.tactics), read_strategy(drinker.strategy)
    if tactics.skip == 1:
        return f"{capitalised(_QUITTING)}."
    points = ["play sound poker" if label(entry) == "expert" else _usual_play(entry)]
    if tactics.sit_out == ALWAYS:
        points = ["sit out " + ("most hands" if tactics.play_for else "every hand")]
    elif tactics.sit_out is not None:
        points.append(f"sit out when {_at_least(tactics.sit_out)}")
    elif tactics.gamble is not None:
        points.append(f"bet wildly when {_at_most(tactics.gamble)}")
    if drinker.assign:
        points.append("assign by your own habit")
    elif drinker.assign_share:
        whom = _whom(drinker, tactics, names) if tactics.pick_on is None else "to one player first"
        when = " late in the game" * (tactics.wait is not None)
        points.append(
            f"assign {share_in_words(drinker.assign_share)} of your winnings {whom}{when}"
        )
    else:
        assigns = tactics.knockout or tactics.finish or tactics.heads_up_share
        points.append("keep your winnings" + " until you can put someone out" * bool(assigns))
    if tactics.leaves_early:
        points.append("leave some games early")
    return f"{capitalised(listed(points, 'and'))}."


def _described(value: float, words: Mapping[float, str]) -> str:
    return next(text for most, text in words.items() if value <= most)


def _parameters(entry: Entry) -> dict[str, float]:
    """Those of a preset, with any changes. Other strategies have none."""
    if not isinstance(entry, Bot) or entry.style not in PRESETS:
        return {}
    return {
        name: usual if getattr(entry, name) is None else getattr(entry, name)
        for name, usual in STYLES[entry.style].defaults.items()
    }


def _usual_play(entry: Entry) -> str:
    if parameters := _parameters(entry):
        return f"play {_described(parameters['looseness'], _HANDS)}"
    return _STYLES.get(label(entry), f"bet as “{label(entry)}” does")


def _whom(drinker: Drinker, tactics: Tactics, names: Sequence[str]) -> str:
    if len(names) == 2 and drinker.target != "self":
        return "to your opponent"
    whom = _TARGETS[drinker.target]
    if tactics.pick_on is not None:
        return f"to {names[tactics.pick_on]} while they are in, and after that {whom}"
    return whom


def _shots(count: int) -> str:
    return counted(count, "shot")


def _terms(drinker: Drinker, tactics: Tactics) -> Iterator[str]:
    """What "ahead", "behind" and "can last" mean, if the advice uses them."""
    goes_by_lead = {tactics.sit_out, tactics.gamble, tactics.give_up} - {None, ALWAYS}
    if not goes_by_lead and not (drinker.target == "strongest" and drinker.assign_share):
        return
    if goes_by_lead:
        yield "Ahead and behind refer to how many shots you and your hardiest opponent can last."
    own = "you reach your limit" * _has_limit(drinker, tactics)
    theirs = f"they have drunk {_shots(tactics.guess)}" if tactics.guess else ""
    yield f"You last until your stack is gone{' or ' * bool(own)}{own}."
    yield f"Reckon that an opponent lasts until theirs is gone{' or ' * bool(theirs)}{theirs}."


def _has_limit(drinker: Drinker, tactics: Tactics) -> bool:
    return drinker.tolerance is not None or tactics.stop_at is not None


def _at_least(lead: int) -> str:
    if lead in (0, 1):
        return "ahead" if lead else "level or ahead"
    return f"{_shots(lead)} or more ahead" if lead > 0 else f"no more than {_shots(-lead)} behind"


def _at_most(lead: int) -> str:
    if lead in (0, -1):
        return "behind" if lead else "level or behind"
    return f"{_shots(-lead)} or more behind" if lead < 0 else f"no more than {_shots(lead)} ahead"


def _betting(drinker: Drinker, tactics: Tactics, sizes_bets: bool) -> Iterator[str]:
    entry = read_strategy(drinker.strategy)
    if tactics.sit_out != ALWAYS or tactics.play_for:
        yield f"{capitalised(_usual_play(entry))}."
        if parameters := _parameters(entry):
            raises = _described(parameters["aggression"], _RAISES)
            yield f"Bet and raise {raises}, and {_described(parameters['bluffing'], _BLUFFS)}."
            if sizes_bets:
                yield f"Bet {parameters['bet_size']:g} times the pot, or as much as you may."
        yield from _by_the_pot(tactics)
    if tactics.sit_out is not None:
        when = "" if tactics.sit_out == ALWAYS else f" while you are {_at_least(tactics.sit_out)}"
        carried = tactics.play_for and f", unless {_shots(tactics.play_for)} or more carried over"
        yield f"Check or fold every hand{when}{carried or ''}."
    if tactics.gamble is not None:
        otherwise = "Otherwise, while" if tactics.sit_out is not None else "While"
        yield (
            f"{otherwise} you are {_at_most(tactics.gamble)}, bet wildly: enter most pots, "
            "and raise and bluff freely."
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


def _assigning(drinker: Drinker, tactics: Tactics, names: Sequence[str]) -> Iterator[str]:
    share, last_share, heads_up = drinker.assign_share, tactics.heads_up_share, len(names) == 2
    if heads_up and last_share is not None:
        share, last_share = last_share, None
    blows = [
        f"{when} everything that you may to {whom} if they will then have drunk {total} or more."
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
    whom = _whom(drinker, tactics, names)
    if drinker.target in _ONE_AT_A_TIME and not heads_up:
        whom += ", one shot at a time"
    if share:
        verb = "Otherwise assign" if blows else "Assign"
        yield f"{verb} {share_in_words(share)} of your winnings {whom}."
    if last_share is not None:
        only = "" if share else "Keep your winnings until one opponent is left. "
        yield f"{only}With one opponent left, assign {share_in_words(last_share)} of them."
    if tactics.wait is not None:
        yield f"Start to assign only once an opponent has drunk {_shots(tactics.wait)}."
    if (odd := tactics.odd) is not None:
        when = ""
        if odd != ALWAYS and _has_limit(drinker, tactics):
            margin = f" {'plus' if odd > 0 else 'less'} {abs(odd)}" * (odd != 0)
            when = f", as long as you can still drink your stack{margin}"
        yield f"Assign one shot fewer whenever that leaves you an odd number{when}."
    if (keep := tactics.keep) is not None:
        margin = f", {'plus' if keep > 0 else 'less'} {_shots(abs(keep))}" * (keep != 0)
        need = "the largest opposing stack"
        if _has_limit(drinker, tactics):
            need = f"what you can still drink, or {need} if that is smaller"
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
            f"If you start a game with room for fewer than {_shots(tactics.need)}, check or fold "
            "one hand and leave."
        )
    if tactics.skip:
        yield f"In {tactics.skip:.0%} of games, drawn by lot, check or fold one hand and leave."
    if tactics.give_up is None and tactics.stop_at is None:
        limited = drinker.tolerance is not None
        yield "Decline only shots that would pass your limit." if limited else "Never decline."
