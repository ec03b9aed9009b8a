"""Built from ext/engine/."""
