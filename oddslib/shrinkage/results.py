"""What this package's analyses declare about their results."""

from oddslib.analysis.results import Shape

SHRINKAGE_EQUITY = [Shape(display={"hand": "", "equity": ".2%", "win": ".2%", "tie": ".2%"})]

SHRINKAGE_CHART = [
    Shape(
        display={
            "hand": "",
            "kind": "",
            "frequency": ".2%",
            "discard": "",
            "how_often": ".0%",
            "value": ".1%",
            "stderr": ".2%",
            "percentile": ".1%",
        }
    )
]

DISCARD_VALUES = [
    Shape(
        display={
            "discard": "",
            "keep": "",
            "value": ".2%",
            "loss": ".2%",
            "stderr": ".2%",
            "could_be_best": "",
            "holds": "",
            "draws": "",
        }
    )
]

EXPLOITABILITY = [Shape(display={"stage": "", "gain": ".4%", "stderr": ".4%"})]
