"""Tournaments: playing them out, the value of chips, and pushing or folding."""
