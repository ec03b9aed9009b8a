"""The games, the rules of a table, and actions as people write them."""
