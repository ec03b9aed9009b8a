"""What `best_play` declares about its results."""

from dataclasses import replace

from oddslib.analysis.results import WIN, Plot
from oddslib.drinking.playing import findings, plots
from oddslib.drinking.quantities import GAIN, OVER_THRESHOLD, SHOTS, STANDARD_DRINKS
from oddslib.drinking.results import BAR_LIMIT, TERMS

BEST_PLAY = replace(
    BAR_LIMIT,
    name="best_play",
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
    featured=("win",),
    plots=[
        Plot(
            "trade_off",
            plots.trade_off,
            ("play", "win", "shots", "max_shots"),
            lacks=lambda result: "one row for each play" * result.repeats("play"),
        ),
        Plot("good_play", plots.good_play, ("play", "player", "shots", "could_gain")),
    ],
    title="The given play and the best found",
    phrase="{player}'s {noun} with the {play} play",
    findings=findings.best_play,
    remarks=[findings.how_to_play],
    terms={
        "given": "“given” is the assumed play, and “best” is the best that a search found.",
        **TERMS,
    },
)
