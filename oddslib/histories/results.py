"""What this package's analyses declare about their results."""

from dataclasses import replace

from oddslib._ext.engine.games import STREETS
from oddslib.analysis.results import CHIPS, WIN_RATE, Plot, Quantity, Shape
from oddslib.describing.findings import table_in_attrs
from oddslib.histories import findings, plots, review_findings, review_plots
from oddslib.plots.kinds import COURSE, GRID

STREET_EQUITIES = {
    f"equity_{street}": Quantity(f"Equity, {street}", share=True) for street in STREETS
}
_WINNINGS = Plot("winnings", plots.winnings, ("hand_id", "player", "net"))
_STREETS = Plot(
    "streets",
    plots.streets,
    ("hand_id", "player", *STREET_EQUITIES),
    suits=lambda result: result.frame["hand_id"].nunique() == 1,
)

SIMULATE = Shape(
    "simulate",
    rows=("hand_id", "seat"),
    estimates={"net": CHIPS},
    display={
        "seat": "d",
        "player": "",
        "cards": "",
        "starting_stack": ",.12g",
        "finishing_stack": ",.12g",
        "net": "+,.12g",
    },
    plots=[_WINNINGS],
    findings=findings.totals,
)

REPLAY = replace(
    SIMULATE,
    name="replay",
    estimates={**SIMULATE.estimates, **STREET_EQUITIES},
    display={
        **SIMULATE.display,
        "recorded_net": "+,.12g",
        "rake": ",.2f",
        "all_in_net": "+,.2f",
        **dict.fromkeys(STREET_EQUITIES, ".1%"),
        "status": "",
        "note": "",
    },
    plots=[_STREETS, _WINNINGS],
    condensed=findings.telling_columns,
    notes=findings.replay_notes,
    faults=findings.unread,
)

# The short names that trackers use.
BEFORE_THE_FLOP = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "steal": "Steal",
    "three_bet": "3-bet",
    "fold_to_three_bet": "F3B",
    "four_bet": "4-bet",
}
AFTER_THE_FLOP = {
    "c_bet": "C-bet",
    "fold_to_c_bet": "FCB",
    "second_barrel": "Barrel",
    "check_raise": "X/R",
    "aggression_factor": "AF",
    "went_to_showdown": "WTSD",
    "won_at_showdown": "W$SD",
}
_STYLE_TABLES = {
    "Before the flop, in percent, with 95% intervals. F3B is folding to a 3-bet": BEFORE_THE_FLOP,
    "After the flop. FCB is folding to a c-bet, X/R a check-raise, and AF a ratio": AFTER_THE_FLOP,
}
_REVIEWED = {
    "bb_per_100": WIN_RATE,
    "all_in_bb_per_100": replace(
        WIN_RATE, heading="All-in-adjusted bb/100", noun="all-in-adjusted win rate"
    ),
    "luck_bb_per_100": replace(
        WIN_RATE, heading="All-in luck in bb/100", noun="all-in luck", verb=""
    ),
    "vpip": Quantity("VPIP", share=True, from_zero=True),
    "pfr": Quantity("PFR", share=True, from_zero=True),
    "three_bet": Quantity("Three-bets", noun="three-bet rate", share=True, from_zero=True),
    "fold_to_three_bet": Quantity(
        "Folds to a three-bet", noun="fold-to-three-bet rate", share=True
    ),
    "four_bet": Quantity("Four-bets", noun="four-bet rate", share=True, from_zero=True),
    "steal": Quantity("Steals", noun="steal rate", share=True, from_zero=True),
    "c_bet": Quantity("Continuation bets", noun="continuation bet rate", share=True),
    "fold_to_c_bet": Quantity(
        "Folds to a continuation bet", noun="fold-to-continuation-bet rate", share=True
    ),
    "second_barrel": Quantity("Second barrels", noun="second barrel rate", share=True),
    "check_raise": Quantity("Check-raises", noun="check-raise rate", share=True, from_zero=True),
    "aggression_frequency": Quantity("Aggression frequency", share=True),
    "aggression_factor": Quantity("Aggression factor", from_zero=True),
    "went_to_showdown": Quantity("Went to showdown", noun="showdown rate", share=True),
    "won_at_showdown": Quantity("Won at showdown", noun="share of showdowns won", share=True),
    "won_when_saw_flop": Quantity(
        "Won after seeing the flop", noun="share of flops won", share=True
    ),
}


def _review(by: str) -> Shape:
    labels = tuple(dict.fromkeys(("player", by, "currency")))
    graph = Plot(
        "graph",
        review_plots.graph,
        ("player", "currency"),
        lacks=lambda result: (
            "" if review_plots.graphed(result) else "the attrs of a review of this player"
        ),
    )
    rates = Plot("rates", review_plots.rates, ("player",), axes="y")
    kinds = {"player": [graph, rates], "hand": [GRID, rates, graph]}
    return Shape(
        f"review/{by}",
        rows=labels,
        estimates=_REVIEWED,
        display={
            **dict.fromkeys(labels, ""),
            "hands": ",d",
            "net": "+,.2f",
            "bb_per_100": "+.1f",
            "stderr": ".1f",
            "verdict": "",
            "all_in_bb_per_100": "+.1f",
            "all_in_verdict": "",
        },
        featured=("bb_per_100", "all_in_bb_per_100"),
        plots=kinds.get(by, [rates, graph]),
        title="Win rate"
        + {"player": "", "hand": " by starting hand", "pot_type": " by kind of pot"}.get(
            by, f" by {by}"
        ),
        findings=review_findings.review,
        notes=review_findings.review_notes,
        faults=findings.unread,
        condensed=review_findings.busiest if by == "player" else None,
        remarks=[
            table_in_attrs("style", caption, dict.fromkeys([*labels, *names.values()], ""))
            for caption, names in _STYLE_TABLES.items()
        ],
        caveat=(
            "The all-in adjustment removes only the luck of the cards that come after an all-in. "
            "Each interval stands alone, so one row in twenty can get a verdict by chance."
        ),
        terms={
            "VPIP": "VPIP is how often a player chooses to put money in before the flop.",
            "PFR": "PFR is how often a player raises before the flop.",
            "all-in-adjusted": (
                "An all-in-adjusted result counts each all-in before the river at what it wins on "
                "average, whatever cards came."
            ),
            "aggression factor": "The aggression factor is bets and raises per call postflop.",
        },
    )


REVIEW = {by: _review(by) for by in ("player", "position", "stakes", "day", "hand", "pot_type")}

_BIG_BLINDS = Quantity("Big blinds", unit="big blinds", of_table=True, from_zero=True)
BANKROLL = Shape(
    "bankroll",
    rows=("bankroll",),
    estimates={
        "risk_of_ruin": Quantity("Risk of ruin", share=True, from_zero=True),
        "downswing": Quantity("Chance of such a downswing", share=True, from_zero=True),
        "risk_if_rate_known": Quantity("Risk of ruin at a known win rate", share=True),
        "lifetime_risk": Quantity("Lifetime risk of ruin", share=True),
        "median_downswing": replace(_BIG_BLINDS, heading="Median downswing"),
        "bad_downswing": replace(_BIG_BLINDS, heading="Downswing of one future in twenty"),
        "chance_of_losing": Quantity("Chance of losing overall", share=True, of_table=True),
    },
    display={
        "bankroll": ",.12g",
        "risk_of_ruin": ".2%",
        "stderr": ".2%",
        "risk_if_rate_known": ".2%",
        "lifetime_risk": ".2%",
        "downswing": ".2%",
    },
    along="bankroll",
    plots=[
        Plot("ruin", review_plots.ruin, ("bankroll", "risk_of_ruin")),
        COURSE,
    ],
    findings=review_findings.bankroll,
    notes=review_findings.bankroll_notes,
    faults=findings.unread,
    caveat=(
        "The results of many hands are taken as normal, at one stake and one level of skill, "
        "with nothing withdrawn. That understates the risk for a bankroll of a few buy-ins."
    ),
    terms={"downswing": "A downswing is a fall in winnings from their highest point so far."},
)
