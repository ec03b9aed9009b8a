"""What training and responding declare about their results."""

from dataclasses import replace

from oddslib.analysis.results import WIN_RATE, Plot, Quantity, Shape, views
from oddslib.describing.findings import table_in_attrs
from oddslib.learning import findings, plots
from oddslib.learning.leaks import BREAKDOWNS
from oddslib.strategies.terms import STRATEGY_TERMS, THESE_OPPONENTS

_EXPLOITED = Quantity(
    "Big blinds per 100 hands that a counter-strategy wins",
    noun="exploitability",
    unit="bb/100",
    verb="gives away",
    signed=True,
    from_zero=True,
)
_LEAK = Quantity(
    "Big blinds per 100 hands given away", noun="leak", unit="bb/100", signed=True, from_zero=True
)
_TERMS = {
    **STRATEGY_TERMS,
    "counter-strategy": "A counter-strategy is a way of playing that is made to beat one opponent.",
    "local best response": (
        "A local best response works out which hands the opponent may hold, and looks one bet "
        "ahead, or on the river to the end."
    ),
    "exploitability": "Exploitability is the most that an opponent who knows a strategy can win.",
    "leak": "A leak is what some decisions give away, beyond what the choices of “expert” would.",
}
_MISSES_LEAKS = "A counter-strategy can miss leaks, so the true figure may be higher."
_ERRORS = {"bb_per_100": "+.1f", "stderr": ".1f"}

TRAIN = Shape(
    "train",
    rows=("opponent",),
    estimates={"bb_per_100": WIN_RATE},
    display={**_ERRORS},
    title="What the new strategy wins against each opponent",
    findings=findings.trained,
    caveat=THESE_OPPONENTS,
    terms=STRATEGY_TERMS,
)

BEST_RESPONSE = views(
    Shape(
        "best_response/strategy",
        rows=("strategy",),
        estimates={"bb_per_100": _EXPLOITED},
        display={"bound": "", "response": "", **_ERRORS},
        title="What a counter-strategy wins",
        findings=findings.lower_bound,
        remarks=[table_in_attrs("tried", "In a trial on other hands", {"response": "", **_ERRORS})],
        caveat=_MISSES_LEAKS,
        terms=_TERMS,
    ),
    Shape(
        "best_response/exact",
        rows=("strategy",),
        estimates={
            "bb_per_100": _EXPLOITED,
            "held_out": Quantity("Won on other flops", unit="bb/100", signed=True),
        },
        display={"bound": "", **_ERRORS, "held_out": "+.1f", "flops": ",.0f"},
        title="What the best response wins",
        findings=findings.upper_bound,
        terms=_TERMS,
    ),
    *(
        Shape(
            f"best_response/{by}",
            rows=rows,
            estimates={
                "bb_per_100": replace(_EXPLOITED, noun="part of the response's winnings"),
                "leak": _LEAK,
                # Not a share, as a player may call twice on one street.
                **dict.fromkeys(shown, Quantity("Times per hand")),
            },
            display={
                **dict.fromkeys(rows, ""),
                **_ERRORS,
                "leak": "+.1f",
                "leak_stderr": ".1f",
                **dict.fromkeys(shown, ".1%"),
            },
            featured=("leak",),
            plots=[Plot("leaks", plots.leaks, ("leak",))],
            findings=findings.leaks,
            notes=findings.leak_columns,
            caveat=_MISSES_LEAKS,
            terms=_TERMS,
        )
        for by, rows in BREAKDOWNS.items()
        for shown in [("frequency", "expert_frequency") if by == "action" else ()]
    ),
)
