"""Built from ext/cards/."""
