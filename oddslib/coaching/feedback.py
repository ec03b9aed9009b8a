"""What a decision cost and what was best, in sentences."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from oddslib.decisions.choices import choice_of
from oddslib.decisions.findings import FOLD_ANYWAY, LOSS
from oddslib.decisions.losses import VERDICTS, Weighing
from oddslib.decisions.spots import Spot
from oddslib.describing.names import capitalised
from oddslib.describing.numbers import Interval, about
from oddslib.engine.amounts import amount_text
from oddslib.errors import counted, listed
from oddslib.montecarlo.intervals import Z_95

UNKNOWN = "unknown"


class Verdict(NamedTuple):
    """Amounts are as they are typed."""

    played: str
    best: str
    loss: float
    stderr: float
    verdict: str
    # Free of the luck in picking the best, and so the one to add up.
    fair_loss: float
    comment: str

    @classmethod
    def unknown(cls, spot: Spot, code: int, reason: object) -> Self:
        played = str(choice_of(spot, code))
        comment = f"{capitalised(played)} could not be valued. {reason}"
        return cls(played, "", math.nan, math.nan, UNKNOWN, math.nan, comment)


class Advice:
    """The values at one decision. A hint, the best action and the verdict all come from them."""

    def __init__(self, weighing: Weighing) -> None:
        self.weighing, self.columns = weighing, weighing.columns()
        self.names: list[str] = self.columns["choice"]
        self._by_share = any(FOLD_ANYWAY in note for note in self.columns["note"])
        self.best = (
            self.names[0] if self._by_share else str(choice_of(weighing.spot, weighing.best))
        )

    def hint(self) -> dict[str, Any]:
        """A table of texts, best first, and the notes that qualify it."""
        columns = self.columns
        shown = {
            "choice": self.names,
            "value": [f"{round(value, 2) + 0.0:+,.2f}" for value in columns["value"]],
            "loss": [f"{loss:,.2f}" for loss in columns["loss"]],
            "stderr": [f"{error:,.2f}" for error in columns["stderr"]],
            "could be best": ["yes" if flag else "no" for flag in columns["could_be_best"]],
        }
        if "share" in columns:
            shown["share at showdown"] = [f"{share:.1%}" for share in columns["share"]]
        losses, top = columns["loss"], self.names.index(self.best)
        order = sorted(range(len(losses)), key=lambda at: (at != top, losses[at]))
        notes = [
            f"{capitalised(self.names[at])}: {note}" if losses[at] else note
            for at in order
            if (note := columns["note"][at])
        ]
        if ahead := [self.names[at] for at, loss in enumerate(losses) if loss < losses[top]]:
            notes.append(
                f"{capitalised(self.best)} comes first, as people do that more often with these "
                f"cards, and it is not far behind {_gathered(ahead)}."
            )
        rows = [[cells[at] for cells in shown.values()] for at in order]
        return {"headings": list(shown), "rows": rows, "notes": notes}

    def verdict(self, code: int) -> Verdict:
        spot, found = self.weighing.spot, self.weighing.loss(code)
        played, best = (str(choice_of(spot, int(each))) for each in (code, found.best_code))
        if self._by_share:
            verdict = "best" if played == self.best else "close"
            return Verdict(played, self.best, 0.0, 0.0, verdict, 0.0, self._shares(played))
        loss, stderr, fair = (
            float(spot.typed(chips)) for chips in (found.loss, found.stderr, found.fair_loss)
        )
        verdict, cost = VERDICTS[int(found.verdict)], chips_text(loss, stderr)
        rivals = [
            name
            for name, flag in zip(self.names, self.columns["could_be_best"], strict=True)
            if flag and name != played
        ]
        beside = f" beside {best}" * (best != self.best)
        comment = {
            "best": f"looks best, but {_gathered(rivals)} may be as good" if rivals else "was best",
            "close": f"is not clearly worse than {best}"
            + f", which leads by {cost}" * (loss > stderr),
            "depends": f"cost {cost}{beside}, but would do against a tighter or a wilder player. "
            f"Best was {self.best}",
            "mistake": f"was a mistake that cost {cost}{beside}. Best was {self.best}",
        }[verdict]
        comment = " ".join([f"{capitalised(played)} {comment}.", *self.weighing.notes])
        return Verdict(played, best, loss, stderr, verdict, fair, comment)

    def _shares(self, played: str) -> str:
        shares = dict(zip(self.names, self.columns["share"], strict=True))
        lead = f"{capitalised(played)} cost nothing, as the hand is a fold whatever is thrown."
        if self.columns["could_be_best"][self.names.index(played)]:
            return f"{lead} No card keeps a clearly better share at showdown."
        return (
            f"{lead} It keeps {shares[played]:.1%} at showdown, and {self.best} would keep "
            f"{shares[self.best]:.1%}."
        )


def _gathered(names: Sequence[str]) -> str:
    """
    >>> _gathered(["call", "raise 8", "raise 12", "raise 20"])
    'call or raise 8, 12 or 20'
    """
    kinds: dict[str, list[str]] = {}
    for kind, _, detail in (name.partition(" ") for name in names):
        kinds.setdefault(kind, []).append(detail)
    return listed(f"{kind} {listed(details)}".rstrip() for kind, details in kinds.items())


def chips_text(loss: float, stderr: float) -> str:
    return about(LOSS, Interval.around(loss, Z_95 * stderr))


def outcome(net: float) -> str:
    chips = f"{amount_text(abs(net), grouped=True)} chip{'s' * (abs(net) != 1)}"
    return f"{'won' if net > 0 else 'lost'} {chips}" if net else "broke even"


def summary(hands: int, net: float, verdicts: Sequence[Verdict]) -> str:
    text = f"In {counted(hands, 'hand')} you {outcome(net)}." if hands else "No hand was finished."
    if judged := [each for each in verdicts if each.verdict != UNKNOWN]:
        mistakes = sum(each.verdict == "mistake" for each in judged)
        text += f" You made {counted(mistakes, 'clear mistake')} in "
        text += counted(len(judged), "decision")
        loss, stderr = sum(e.fair_loss for e in judged), math.hypot(*(e.stderr for e in judged))
        text += f", and gave up {chips_text(loss, stderr)} in all." if loss > 0 else "."
    return text
