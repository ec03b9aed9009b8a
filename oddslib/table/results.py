"""What this package's analyses declare about their results."""

from oddslib.analysis.results import FREQUENCY, WIN_RATE, Quantity, Shape, views
from oddslib.describing.findings import table_in_attrs, table_played
from oddslib.odds.results import CLASSES_PLOT
from oddslib.plots.kinds import MATRIX
from oddslib.shrinkage.quantities import LOSS, VALUE
from oddslib.shrinkage.results import TO_SHOWDOWN
from oddslib.strategies.terms import STRATEGY_TERMS, THESE_OPPONENTS
from oddslib.table import findings

_WAYS = {
    "greedy": "“greedy” keeps the two cards that make the best hand now.",
    "random": "“random” throws any card.",
    "skilled": "“skilled” follows the solved discards.",
}

DISCARD_LOSS = views(
    Shape(
        "discard_loss/discards",
        rows=("discards",),
        estimates={"loss": LOSS, "value": VALUE},
        display={"value": ".2%", "loss": ".2%", "stderr": ".2%"},
        title="What each way of discarding costs",
        caveat=TO_SHOWDOWN,
        notes=table_played,
        terms=_WAYS,
    ),
    Shape(
        "discard_loss/stage",
        rows=("discards", "stage"),
        estimates={
            "loss": LOSS,
            "agrees": Quantity("How often it throws the solved card", noun="agreement", share=True),
        },
        display={"agrees": ".0%", "loss": ".2%", "stderr": ".2%"},
        featured=("loss", "agrees"),
        title="What each discard costs",
        caveat=TO_SHOWDOWN,
        notes=table_played,
        terms=_WAYS,
    ),
)

WINNING_HANDS = Shape(
    "winning_hands",
    rows=("hand_class",),
    estimates={
        "probability": Quantity("Share of the pots won", share=True),
        "held": Quantity("How often it is held", noun="frequency", share=True),
        "holds_up": Quantity("Chance that it wins when held", share=True),
    },
    display={"probability": ".2%", "stderr": ".2%", "held": ".2%", "holds_up": ".1%"},
    plots=[CLASSES_PLOT],
    title="Which hand wins the pot",
    caveat=TO_SHOWDOWN,
    notes=table_played,
)

_PAIRS = {"strategy": "", "opponent": "", "difference": "+.1f", "stderr": ".1f", "decided": ""}

COMPARE = views(
    Shape(
        "compare/strategy",
        rows=("strategy",),
        estimates={
            "bb_per_100": WIN_RATE,
            "enters": Quantity("Hands entered", share=True),
            "raises": Quantity("Hands raised before the flop", share=True),
            "shows_down": Quantity("Hands shown down", share=True),
        },
        display={
            "bb_per_100": "+.1f",
            "stderr": ".1f",
            "enters": ".0%",
            "raises": ".0%",
            "shows_down": ".0%",
        },
        title="Which strategy wins",
        findings=findings.win_rates,
        notes=table_played,
        caveat=THESE_OPPONENTS,
        terms=STRATEGY_TERMS,
        remarks=[
            table_in_attrs("differences", "Differences, with simultaneous 95% intervals", _PAIRS)
        ],
    ),
    Shape(
        "compare/pair",
        rows=("strategy", "opponent"),
        estimates={
            "difference": Quantity(
                "Lead in big blinds per 100 hands", noun="lead", unit="bb/100", signed=True
            )
        },
        display=_PAIRS,
        plots=[MATRIX],
        title="How far apart the strategies are",
        findings=findings.leads,
        caveat=THESE_OPPONENTS,
        notes=table_played,
        terms=STRATEGY_TERMS,
    ),
    *(
        Shape(
            f"compare/{part}",
            rows=("strategy", part),
            estimates={"bb_per_100": WIN_RATE, "frequency": FREQUENCY},
            display={"bb_per_100": "+.1f", "stderr": ".1f", **shown},
            title=f"Where each strategy wins, by {by}",
            findings=findings.parts,
            caveat=THESE_OPPONENTS,
            notes=notes,
            terms=STRATEGY_TERMS,
        )
        for part, by, shown, notes in [
            ("position", "position", {}, table_played),
            ("street", "its last street", {"frequency": ".1%"}, findings.street_notes),
        ]
    ),
)

ROUND_ROBIN = Shape(
    "round_robin",
    rows=("strategy", "opponent"),
    estimates={"bb_per_100": WIN_RATE},
    display={"bb_per_100": "+.1f", "stderr": ".1f", "decided": ""},
    plots=[MATRIX],
    title="Each strategy against the others",
    findings=findings.matches,
    caveat=THESE_OPPONENTS,
    notes=table_played,
    terms=STRATEGY_TERMS,
)
