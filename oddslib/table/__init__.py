"""Play at a table: one hand step by step, and comparisons over many hands."""
