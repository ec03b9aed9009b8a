"""Built from ext/learning/."""
