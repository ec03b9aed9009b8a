"""Built from ext/odds/."""
