"""Equilibrium play in one spot after the flop."""
