"""The built-in strategies, as a report explains them to a reader who has not met them."""

STRATEGY_TERMS = {
    "expert": "“expert” is a strategy that learned by playing against itself.",
    "solver": "“solver” is “expert”, but solves the turn and river of a pot of two as it plays.",
    "typical": "“typical” is a model of how people play, fitted to real hands.",
    "tight": "“tight” is a rule-of-thumb player who plays few hands.",
    "loose": "“loose” is a rule-of-thumb player who plays many hands.",
    "maniac": "“maniac” is a rule-of-thumb player who bets and raises with almost anything.",
    "caller": "“caller” always checks or calls.",
    "random": "“random” picks any legal action, whatever its cards.",
}
THESE_OPPONENTS = (
    "A result holds against these opponents only. None of the built-in strategies adapts to "
    "the others."
)
