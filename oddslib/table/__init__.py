"""Play at a table: one hand, comparisons and tournaments."""
