"""The search for the best way to play Bar Limit."""
