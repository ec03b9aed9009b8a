"""What `best_play` and `shot_choices` declare about their results."""

from dataclasses import replace

from oddslib.analysis.results import Plot
from oddslib.drinking.playing import findings, plots
from oddslib.drinking.quantities import GAIN, OVER_THRESHOLD, SHOTS, STANDARD_DRINKS, WIN
from oddslib.drinking.results import TERMS, bar_limit_shape

BEST_PLAY = bar_limit_shape(
    "best_play",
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
        "win": ".0%",
        "stderr": ".1%",
        "gain": "+.0%",
        "gain_stderr": ".1%",
        "could_gain": "+.0%",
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
    findings=findings.best_play,
    remarks=[findings.how_to_play],
    terms={
        "given": "“given” is the assumed play, and “best” is the best that a search found.",
        **TERMS,
    },
)

SHOT_CHOICES = bar_limit_shape(
    "shot_choices",
    rows=("choice",),
    estimates={
        "win": WIN,
        "gain": GAIN,
        "shots": replace(SHOTS, heading="Shots in the rest of the game"),
        "standard_drinks": replace(STANDARD_DRINKS, heading="Standard drinks from now on"),
        "over_threshold": OVER_THRESHOLD,
    },
    display={"win": ".0%", "stderr": ".1%", "shots": ".0f", "could_be_best": ""},
    plots=[Plot("choices", plots.choices, ("choice", "win", "shots", "could_be_best"))],
    title="The chance of winning after each choice",
    findings=findings.choices,
    lead=findings.choices,
)
