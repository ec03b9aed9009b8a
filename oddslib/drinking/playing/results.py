"""What `best_play` declares about its results."""

from dataclasses import replace

from oddslib.analysis.results import WIN, Plot, Quantity
from oddslib.drinking.results import (
    BAR_LIMIT,
    OVER_THRESHOLD,
    SHOTS,
    STANDARD_DRINKS,
    TERMS,
)

_FINDINGS = "oddslib.drinking.playing.findings:"
_PLOTS = "oddslib.drinking.playing.plots:"
GAIN = Quantity("Gain in the chance to win", noun="gain", unit="points", share=True, signed=True)
BEST_PLAY = [
    replace(
        BAR_LIMIT,
        rows=("play", "player"),
        estimates={
            "win": WIN,
            "gain": GAIN,
            "could_gain": replace(GAIN, heading="Gain from changing alone"),
            "shots": SHOTS,
            "standard_drinks": STANDARD_DRINKS,
            "over_threshold": OVER_THRESHOLD,
        },
        display={
            "play": "",
            "player": "",
            "win": ".1%",
            "stderr": ".1%",
            "gain": "+.1%",
            "gain_stderr": ".1%",
            "could_gain": "+.1%",
            "shots": ".1f",
            "standard_drinks": ".1f",
        },
        also_reads=(
            "max_shots",
            "in_short",
            "advice",
            "strategy",
            "assign_share",
            "target",
            "tactics",
        ),
        featured=("win",),
        plots=[
            Plot(
                "trade_off",
                f"{_PLOTS}trade_off",
                ("play", "win", "shots", "max_shots"),
                lacks=lambda result: "one row for each play" * result.repeats("play"),
            ),
            Plot("good_play", f"{_PLOTS}good_play", ("play", "player", "shots", "could_gain")),
        ],
        title="The given play and the best found",
        summary="The assumed way of playing Bar Limit, and the best that a search found.",
        phrase="{player}'s {noun} with the {play} play",
        findings=f"{_FINDINGS}best_play",
        remarks=f"{_FINDINGS}how_to_play",
        terms={
            "given": "“given” is the assumed play, and “best” is the best that a search found.",
            **TERMS,
        },
    )
]
