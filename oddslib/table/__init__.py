"""Rules, strategies and play at the table."""
