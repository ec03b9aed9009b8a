"""Discards in Shrinkage."""
