"""Built from ext/shrinkage/."""
