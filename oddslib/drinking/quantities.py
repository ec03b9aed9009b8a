"""What the analyses of the drinking games measure. It rests on guesses, so it is shown roughly."""

from dataclasses import replace

from oddslib.analysis.results import Quantity


def amount(heading: str, noun: str, unit: str, verb: str = "") -> Quantity:
    return Quantity(heading, noun=noun, unit=unit, verb=verb, from_zero=True, most_decimals=1)


def chance(heading: str, noun: str = "") -> Quantity:
    return Quantity(heading, noun=noun, share=True, from_zero=True, most_decimals=0)


WIN = chance("Chance to win", "chance of winning")
SHOTS = amount("Shots in a game", "drinking", "shots", "drinks")
STANDARD_DRINKS = amount("US standard drinks", "drinking", "standard drinks", "drinks")
OVER_THRESHOLD = chance("Chance of passing the threshold")
GAIN = replace(chance("Gain in the chance to win", "gain"), unit="points", signed=True)
HANDS = amount("Hands", "length", "hands")
HOURS = amount("Hours", "length", "hours")
CANS_LEFT = amount("Cans left over", "beer left over", "cans")
CAUSES = {
    "round_shots": amount("Round shots", "round shots", "shots"),
    "winner_shots": amount("Winner's shots", "winner's shots", "shots"),
    "assigned_shots": amount("Assigned shots", "assigned shots", "shots"),
}
# In the order of the compiled game's EXITS.
WAYS_OUT = {
    "dry": chance("Chance of running dry"),
    "forced_out": chance("Chance of being forced out"),
    "withdrew": chance("Chance of withdrawing"),
}
UK_UNITS = amount("UK units", "drinking", "UK units")
