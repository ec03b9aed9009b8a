"""The family of plays that `best_play` searches, and where to look within it."""

import dataclasses
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from oddslib.drinking.people import Drinker
from oddslib.drinking.setups import BarSetup
from oddslib.drinking.tactics import ALWAYS, Tactics
from oddslib.strategies.pace import SOLVER
from oddslib.strategies.registry import StrategyLike
from oddslib.strategies.styles import PARAMETERS, PRESETS, STYLES

# A "style", which is a strategy, any of _BETTING if that is a preset, "assign_share", "target"
# and the rules of Tactics. A setting that is None counts as absent.
Play: TypeAlias = Mapping[str, Any]
# The only strategies that a play may bet with, or None for every built-in one.
Styles: TypeAlias = tuple[StrategyLike, ...] | None

_BETTING = tuple(PARAMETERS)
_RULES = tuple(field.name for field in dataclasses.fields(Tactics))
_BY_LEAD = ("sit_out", "gamble", "give_up")
_TARGETS = ("spread", "leader", "drunkest", "soberest", "strongest")
_SHARES = (0, 0.25, 0.5, 0.75, 1)
# Checks or folds the first hand and leaves, which is the least that anyone can drink.
QUITTER: Play = {"style": "caller", "assign_share": 0, "target": "spread", "skip": 1}


class Dial(NamedTuple):
    """A numeric setting. Its values are multiples of `step`, so that people can follow them."""

    least: float
    most: float
    step: float
    # How far a search first strays from its current value.
    spread: float

    def nearest(self, value: float) -> float:
        return round(round(min(max(value, self.least), self.most) / self.step) * self.step, 2)


def rules_of(play: Play) -> dict[str, Any]:
    """The tactics in use, without those that only qualify a rule that is not."""
    rules = {name: play[name] for name in _RULES if play.get(name) is not None}
    goes_by_lead = any(rules.get(name, ALWAYS) != ALWAYS for name in _BY_LEAD)
    if not goes_by_lead and play["target"] != "strongest":
        rules.pop("guess", None)
    if "sit_out" not in rules:
        rules.pop("play_for", None)
    return rules


def _strategy(play: Play) -> Any:
    """As text where the style is a preset, starting from the nearest preset."""
    style = play["style"]
    if not _is_preset(style):
        return style
    own = _betting(play)
    if play.get("bet_size") is None:
        del own["bet_size"]

    def distance(preset: str) -> float:
        return sum(abs(a - b) for a, b in zip(own.values(), PRESETS[preset][:3], strict=False))

    base = min(PRESETS, key=distance)
    usual = STYLES[base].defaults
    return ",".join([base, *(f"{k}={v:g}" for k, v in own.items() if v != usual[k])])


def _is_preset(style: object) -> bool:
    return isinstance(style, str) and style in PRESETS


def _betting(play: Play) -> dict[str, float]:
    usual = STYLES[play["style"]].defaults.items()
    return {name: value if play.get(name) is None else play[name] for name, value in usual}


def playing(drinker: Drinker, play: Play) -> Drinker:
    """The same person, with the same beer and tolerance, playing this way."""
    return dataclasses.replace(
        drinker,
        strategy=_strategy(play),
        assign_share=play["assign_share"],
        target=play["target"],
        tactics=str(Tactics(**rules_of(play))),
        assign=None,
        decline=None,
        withdraw=None,
    )


class Family:
    """The plays open to one seat, with the sizes that matter at its table.

    The table's assumed tolerances suggest where to look. No play sees the ones that are drawn.
    """

    def __init__(self, setup: BarSetup, seat: int, styles: Styles) -> None:
        self.styles = styles or tuple(style for style in STYLES if style != SOLVER)
        # Whether the presets' parameters may be changed, and whether bets have a choice of size.
        self.tunes_betting, self.sizes_bets = styles is None, setup.limit != "fixed"
        self.bet = setup.bet
        self.opponents = [other for other in range(len(setup.drinkers)) if other != seat]
        medians = [chances.median for chances in setup.tolerances]
        room = [max(1, at - each.drunk) for at, each in zip(medians, setup.drinkers, strict=True)]
        stamina = list(map(min, room, setup.stacks))
        hardiest = max(self.opponents, key=stamina.__getitem__)
        # About how many shots the seat can last, and its lead at the start.
        self.stamina, self.first_lead = stamina[seat], stamina[seat] - stamina[hardiest]
        # About where the hardiest opponent who has a limit stops, if any has one.
        limits = [
            medians[other] if medians[other] <= setup.most_shots else least
            for other in self.opponents
            if (least := setup.tolerances[other].tolerances[0]) <= setup.most_shots
        ]
        self.limit = max(limits, default=None)
        self.guess = self.limit if medians[hardiest] <= setup.most_shots else None

    def starts(self) -> list[Play]:
        """A grid over the plain options, and always folding."""
        assigning = [(0, "spread"), *product((0.5, 1), _TARGETS[:3]), *product([1], _TARGETS[3:])]
        grid: list[Play] = [
            {"style": style, "assign_share": share, "target": target, "guess": self.guess}
            for style, (share, target) in product(self.styles, assigning)
        ]
        if self.limit:
            # In a close race to the limit, several of these rules pay only together.
            waits = sorted({round(share * self.limit) for share in (0, 0.4, 0.6, 0.8)})
            grid += [
                {**grid[0], "assign_share": 1, "odd": ALWAYS, "wait": n or None} for n in waits
            ]
        return [*grid, *([{**grid[0], "sit_out": ALWAYS}] if self.tunes_betting else [])]

    def changes(self, play: Play, may_leave: bool) -> Iterator[tuple[str, Play]]:
        """The name of a setting and a change to it, for a range of values of every setting."""
        for style in self.styles:
            yield "style", {"style": style, **dict.fromkeys(_BETTING)}
        for name, values in self._values(play, may_leave).items():
            for value in dict.fromkeys(values):
                if value != play.get(name):
                    yield name, {name: value}

    def _values(self, play: Play, may_leave: bool) -> dict[str, list[Any]]:
        def leads(*shares: float) -> list[Any]:
            origins = {0, self.first_lead} if abs(self.first_lead) > self.stamina / 5 else {0}
            near = (round(at + share * self.stamina) for at in sorted(origins) for share in shares)
            return [None, *near]

        def parts(whole: int, *shares: float) -> list[Any]:
            return [None, *(max(1, round(share * whole)) for share in shares)]

        values: dict[str, list[Any]] = {"assign_share": [*_SHARES]}
        if len(self.opponents) > 1:
            values |= {"target": [*_TARGETS], "heads_up_share": [None, 0, 0.5, 1]}
        if self.tunes_betting:
            values["sit_out"] = [*leads(0, 0.05, 0.12, 0.25, 0.5), ALWAYS]
            values["gamble"] = leads(0, -0.07, -0.15, -0.3, -0.5)
            values["trap"] = [None, 1, 2, 3]
            values["commit"] = parts(self.bet, 2, 5, 9, 15)
            values["press"] = parts(self.bet, 2, 4, 7, 12)
        if play.get("sit_out") is not None:
            values["play_for"] = parts(self.stamina, 0.05, 0.2)
        if self.tunes_betting and _is_preset(play["style"]):
            values |= {"looseness": [0, 0.2, 0.5, 0.8, 1], "aggression": [0.1, 0.4, 0.7, 1]}
            values["bluffing"] = [0, 0.1, 0.3, 0.6, 1]
            values["bet_size"] = [0.3, 0.7, 1.2, 3, 10] * self.sizes_bets
        if self.limit:
            values["guess"] = parts(self.limit, 0.7, 1, 1.3) if "guess" in rules_of(play) else []
            values["finish"] = parts(self.limit, 0.6, 0.8, 1, 1.2)
            values["wait"] = parts(self.limit, 0.3, 0.6, 0.8)
            values["odd"] = [None, ALWAYS, -3, 0, 3]
            values["keep"] = [None, *(round(s * self.stamina) for s in (-0.5, -0.2, 0, 0.2))]
            if len(self.opponents) > 1:
                values["knockout"] = values["finish"]
                values["pick_on"] = [None, *self.opponents]
        if may_leave:
            values["give_up"] = leads(0.1, 0.03, -0.03, -0.08, -0.15, -0.25, -0.5)
            values["stop_at"] = parts(self.stamina, 0.5, 0.75, 1)
            values["need"] = parts(self.stamina, 0.7, 0.85, 1, 1.1, 1.25)
        return values

    def dials(self, play: Play) -> dict[str, tuple[Dial, float]]:
        """The numeric settings that a play uses, each with its value."""
        share, step = Dial(0, 1, 0.05, 0.15), max(1.0, 0.07 * self.stamina)
        amount, lead = Dial(1, 100_000, 1, step), Dial(-100_000, 100_000, 1, step)
        kinds = {
            **dict.fromkeys(("assign_share", "heads_up_share"), share),
            **dict.fromkeys(("guess", "play_for", "knockout", "finish", "wait"), amount),
            **dict.fromkeys(("stop_at", "need"), amount),
            **dict.fromkeys(("sit_out", "gamble", "keep", "odd", "give_up"), lead),
            **dict.fromkeys(("commit", "press"), Dial(1, 100_000, 1, 1.5 * self.bet)),
        }
        play = {**play, **dict.fromkeys(_RULES), **rules_of(play)}
        if self.tunes_betting and _is_preset(play["style"]) and play.get("sit_out") != ALWAYS:
            play = {**play, **_betting(play)}
            kinds |= {"looseness": share, "aggression": share, "bluffing": Dial(0, 1, 0.02, 0.1)}
            if self.sizes_bets:
                kinds["bet_size"] = Dial(0.1, 20, 0.1, 0.3 * play["bet_size"])
        return {
            name: (dial, play[name])
            for name, dial in kinds.items()
            if play.get(name) not in (None, ALWAYS)
        }
