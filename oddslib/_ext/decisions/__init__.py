"""Built from ext/decisions/."""
