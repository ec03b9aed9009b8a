"""What a finding is about, and the sentence round it."""

import re
from collections.abc import Iterable, Sequence

from oddslib.errors import counted, listed
from oddslib.plots.words import LIMITS, cell_text, shortened, with_suits
from oddslib.report.phrases import Measure, Row

# By the columns that name a row. `noun` is the measure's.
_SUBJECTS = {
    (): "the {noun}",
    ("card",): "the equity after {card}",
    ("discard",): "the value of throwing {discard}",
    ("discards",): "the cost of {discards} discards",
    ("hand",): "the {noun} of {hand}",
    ("combo",): "the {noun} of {combo}",
    ("kind",): "the {noun} of “{kind}”",
    ("hand_class",): "the share of pots won with {hand_class}",
    ("measure",): "the {noun}",
    ("player", "hand"): "{player}'s {noun} at hand {hand}",
    ("player", "shots"): "{player}'s chance of exactly {shots} shots",
    ("stage",): "the {stage} gain",
    ("strategy", "opponent"): "{strategy}'s {noun} against {opponent}",
}
_WHEN = {"made": "now", "draw": "now", "river": "by the river"}
_GAMES = {"holdem": "hold'em", "shrinkage": "Shrinkage"}


class Named(str):
    """A clause that starts with a name, whose case must be kept."""

    __slots__ = ()


def sentence(clause: str, *leads: str) -> str:
    """Clauses and their leads start in lower case, so that any of them can come first.

    >>> sentence("the game spirals", "in “a”", "with 4 players"), sentence(Named("tight wins"))
    ('In “a” with 4 players, the game spirals.', 'tight wins.')
    """
    lead = " ".join(filter(None, leads))
    text = f"{lead}, {clause}." if lead else f"{clause}."
    if not lead and isinstance(clause, Named) and not re.match(r"players? \d", clause):
        return text
    return text[0].upper() + text[1:]


def label(value: object) -> str:
    return shortened(with_suits(cell_text(value)), 60)


def measure_of(row: Row, labels: Sequence[str], column: str) -> Measure:
    return Measure(row["measure"] if "measure" in labels else column)


def subject_of(row: Row, labels: Sequence[str], column: str) -> str:
    """One row's estimate, such as "tight's win rate against loose"."""
    noun = measure_of(row, labels, column).noun
    names = {name: label(row[name]) for name in labels}
    if "setup" in labels:
        return f"the effect of “{names['setup']}” on {owner(names['player'])} {noun}"
    if "group" in labels:
        return f"the chance of {names['hand_class']} {_WHEN.get(names['group'], '')}".rstrip()
    if form := _SUBJECTS.get(tuple(labels)):
        form = form.replace("against", "over") if column == "difference" else form
        if "player" in names:
            names["player"] = owner(names["player"]).removesuffix("'s")
        return form.format(noun=noun, **names)
    return f"{owner(', '.join(names.values()))} {noun}"


def owner(name: str) -> str:
    return {"table": "the game's", "heaviest drinker": "the heaviest drinker's"}.get(
        name, f"{name}'s"
    )


def setting_of(row: Row, swept: Iterable[str]) -> str:
    """A point of a sweep, such as "under pot limit with 4 players"."""
    phrases, withs = [], []
    for column in swept:
        name, text = column.removeprefix("given_"), label(row[column])
        if name == "limit" and text in LIMITS:
            phrases.append(f"under {LIMITS[text]}")
        elif name == "game" and text in _GAMES:
            phrases.append(f"in {_GAMES[text]}")
        elif name == "board" and text != cell_text(row[column]):
            phrases.append(f"on {text}")
        elif name == "board" and not text:
            phrases.append("before the flop")
        elif name in ("players", "opponents", "games", "trials") and text.isdecimal():
            withs.append(counted(int(text), name[:-1]))
        else:
            withs.append(f"{name} = {text or 'none'}")
    return " ".join([*phrases, f"with {listed(withs, 'and')}"] if withs else phrases)


def some_of(names: Iterable[str], most: int = 6, count: int = 0) -> str:
    """`count` is how many there are in all, if only the first few are given."""
    shown = list(names)
    count = max(count, len(shown))
    if count > most:
        shown[most - 1 :] = [f"{count - most + 1:,} others"]
    elif count > 1 and all(re.fullmatch(r"player \d+", name) for name in shown):
        return f"players {listed(sorted((name[7:] for name in shown), key=int), 'and')}"
    return listed(shown, "and")
