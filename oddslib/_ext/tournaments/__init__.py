"""Built from ext/tournaments/."""
