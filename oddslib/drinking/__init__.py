"""The drinking games."""
