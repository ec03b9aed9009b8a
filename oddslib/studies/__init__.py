"""Studies: sets of questions that run in a batch, resume, and are stored as tables."""
