"""Built from ext/table/."""
