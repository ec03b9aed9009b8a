"""Cards, ranges and hand values."""
