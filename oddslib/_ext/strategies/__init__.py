"""Built from ext/strategies/."""
