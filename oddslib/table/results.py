"""What this package's analyses declare about their results."""

from oddslib.analysis.results import FREQUENCY, WIN_RATE, ExtraTable, Quantity, Shape
from oddslib.odds.results import CLASSES_PLOT
from oddslib.shrinkage.results import LOSS, TO_SHOWDOWN, VALUE
from oddslib.strategies.terms import STRATEGY_TERMS, THESE_OPPONENTS

_WAYS = {
    "greedy": "“greedy” keeps the two cards that make the best hand now.",
    "random": "“random” throws any card.",
    "skilled": "“skilled” follows the solved discards.",
}

DISCARD_LOSS = [
    Shape(
        rows=("discards",),
        estimates={"loss": LOSS, "value": VALUE},
        display={"discards": "", "value": ".2%", "loss": ".2%", "stderr": ".2%"},
        title="What each way of discarding costs",
        phrase="the {noun} of {discards} discards",
        findings="oddslib.table.findings:losses",
        caveat=TO_SHOWDOWN,
        terms=_WAYS,
    ),
    Shape(
        rows=("discards", "stage"),
        estimates={
            "loss": LOSS,
            "agrees": Quantity("How often it throws the solved card", noun="agreement", share=True),
        },
        display={"discards": "", "stage": "", "agrees": ".0%", "loss": ".2%", "stderr": ".2%"},
        featured=("loss", "agrees"),
        title="What each discard costs",
        summary="What a way of discarding gives up at each stage of a hand of Shrinkage.",
        phrase="the {noun} of {discards} discards ({stage})",
        findings="oddslib.table.findings:losses_by_stage",
        caveat=TO_SHOWDOWN,
        terms=_WAYS,
    ),
]

WINNING_HANDS = [
    Shape(
        rows=("hand_class",),
        estimates={
            "probability": Quantity("Share of the pots won", share=True),
            "held": Quantity("How often it is held", noun="frequency", share=True),
            "holds_up": Quantity("Chance that it wins when held", share=True),
        },
        display={
            "hand_class": "",
            "probability": ".2%",
            "stderr": ".2%",
            "held": ".2%",
            "holds_up": ".1%",
        },
        plots=[CLASSES_PLOT],
        title="Which hand wins the pot",
        phrase="the {noun} with {hand_class}",
        findings="oddslib.table.findings:winning_hands",
        caveat=TO_SHOWDOWN,
    )
]

_PAIRS = {"strategy": "", "opponent": "", "difference": "+.1f", "stderr": ".1f", "decided": ""}

COMPARE = [
    Shape(
        rows=("strategy",),
        estimates={
            "bb_per_100": WIN_RATE,
            "enters": Quantity("Hands entered", share=True),
            "raises": Quantity("Hands raised before the flop", share=True),
            "shows_down": Quantity("Hands shown down", share=True),
        },
        display={
            "strategy": "",
            "bb_per_100": "+.1f",
            "stderr": ".1f",
            "enters": ".0%",
            "raises": ".0%",
            "shows_down": ".0%",
        },
        title="Which strategy wins",
        findings="oddslib.table.findings:win_rates",
        telling="oddslib.table.findings:telling_rates",
        caveat=THESE_OPPONENTS,
        terms=STRATEGY_TERMS,
        extra_tables=[
            ExtraTable("differences", "Differences, with simultaneous 95% intervals", _PAIRS)
        ],
    ),
    Shape(
        rows=("strategy", "opponent"),
        estimates={
            "difference": Quantity(
                "Lead in big blinds per 100 hands", noun="lead", unit="bb/100", signed=True
            )
        },
        display=_PAIRS,
        opposed=True,
        plots=["matrix"],
        title="How far apart the strategies are",
        phrase="{strategy}'s {noun} over {opponent}",
        findings="oddslib.table.findings:leads",
        caveat=THESE_OPPONENTS,
        terms=STRATEGY_TERMS,
    ),
    *(
        Shape(
            rows=("strategy", part),
            estimates={"bb_per_100": WIN_RATE, "frequency": FREQUENCY},
            display={"strategy": "", part: "", "bb_per_100": "+.1f", "stderr": ".1f", **shown},
            title=f"Where each strategy wins, by {part}",
            summary=f"What each strategy wins at one table, by {part}.",
            phrase=f"the {{noun}} of “{{strategy}}” ({{{part}}})",
            findings="oddslib.table.findings:parts",
            caveat=THESE_OPPONENTS,
            terms=STRATEGY_TERMS,
        )
        for part, shown in [("position", {}), ("street", {"frequency": ".1%"})]
    ),
]

ROUND_ROBIN = [
    Shape(
        rows=("strategy", "opponent"),
        estimates={"bb_per_100": WIN_RATE},
        display={
            "strategy": "",
            "opponent": "",
            "bb_per_100": "+.1f",
            "stderr": ".1f",
            "decided": "",
        },
        opposed=True,
        plots=["matrix"],
        title="Each strategy against the others",
        phrase="{strategy}'s {noun} against {opponent}",
        findings="oddslib.table.findings:matches",
        caveat=THESE_OPPONENTS,
        terms=STRATEGY_TERMS,
    )
]
