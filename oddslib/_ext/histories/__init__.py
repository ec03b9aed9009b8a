"""Built from ext/histories/."""
