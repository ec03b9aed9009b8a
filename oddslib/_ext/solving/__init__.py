"""Built from ext/solving/."""
