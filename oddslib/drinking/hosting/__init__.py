"""Planning a night of Bar Limit."""
