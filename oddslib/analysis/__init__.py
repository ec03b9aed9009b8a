"""How an analysis declares its arguments, its work and its results."""
