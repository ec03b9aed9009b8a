"""Built from ext/drinking/."""
