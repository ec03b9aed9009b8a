"""What this package's analyses declare about their results."""

from dataclasses import replace

from oddslib.analysis.declaration import OTHER_RESULTS
from oddslib.analysis.results import FREQUENCY, Plot, Quantity, Shape, views
from oddslib.odds.results import EQUITY, SHARES, SHARES_SHOWN
from oddslib.plots.kinds import DISTRIBUTION, INTERVALS
from oddslib.shrinkage import findings, plots
from oddslib.shrinkage.quantities import FINAL_HANDS, LOSS, VALUE

TO_SHOWDOWN = "Every hand goes to showdown: nobody bets or folds."

SHRINKAGE_EQUITY = replace(
    EQUITY,
    name="shrinkage_equity",
    estimates=SHARES,
    display=SHARES_SHOWN,
    notes=findings.random_discards,
    caveat=TO_SHOWDOWN,
)

_CHART_ESTIMATES = {
    "value": VALUE,
    "percentile": Quantity("Percentile", share=True),
    "frequency": FREQUENCY,
}
_CHART_VALUES = {"value": ".1%", "stderr": ".2%", "percentile": ".1%"}

_CHART = Shape("", notes=findings.opponents, caveat=TO_SHOWDOWN)
SHRINKAGE_CHART = views(
    replace(
        _CHART,
        name="shrinkage_chart/hand",
        rows=("hand",),
        estimates=_CHART_ESTIMATES,
        display={"kind": "", "discard": "", **_CHART_VALUES},
        condensed=lambda result: result.frame.iloc[findings.spaced_hands(result)],
        notes=findings.chart_notes,
        plots=[DISTRIBUTION],
        title="Shrinkage starting hands",
    ),
    replace(
        _CHART,
        name="shrinkage_chart/kind",
        rows=("kind",),
        estimates={**_CHART_ESTIMATES, "how_often": Quantity("How often", share=True)},
        display={"frequency": ".2%", "discard": "", "how_often": ".0%", **_CHART_VALUES},
        plots=[INTERVALS, DISTRIBUTION],
        title="Shrinkage hands by kind",
    ),
)
DISCARD_VALUES = Shape(
    "discard_values",
    rows=("discard",),
    estimates={"value": VALUE, "loss": LOSS, **FINAL_HANDS},
    display={
        "keep": "",
        "value": ".2%",
        "loss": ".2%",
        "stderr": ".2%",
        "could_be_best": "",
        "best_against": "",
        "holds": "",
        "draws": "",
    },
    first_row="best discard",
    plots=[
        Plot("discards", plots.discards, ("discard", "value", "loss")),
        INTERVALS,
        Plot("outcomes", plots.outcomes, ("discard", *FINAL_HANDS)),
    ],
    findings=findings.discards,
    notes=findings.opponents,
    caveat=TO_SHOWDOWN,
)

_LOSSES = {f"loss_{n}": replace(LOSS, heading=f"Cost of throwing card {n}") for n in range(1, 6)}
DISCARD_VALUES_MANY = Shape(
    "discard_values_many",
    estimates={"value": VALUE, **_LOSSES},
    display={"discard": "", "opponents": "d", "value": ".2%", **dict.fromkeys(_LOSSES, ".2%")},
    caveat=TO_SHOWDOWN,
)
OTHER_RESULTS["discard_values_many"] = [DISCARD_VALUES_MANY]

EXPLOITABILITY = Shape(
    "exploitability",
    rows=("stage",),
    estimates={
        "gain": Quantity(
            "Share of the pot gained by the best response",
            noun="gain",
            unit="points",
            share=True,
            from_zero=True,
        )
    },
    display={"gain": ".4%", "stderr": ".4%"},
    title="How far the discards can be exploited",
    findings=findings.gains,
    terms={"best response": "A best response is the play that wins the most against another."},
)
