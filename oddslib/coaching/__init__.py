"""Practice: a person plays against strategies, and is told what each decision cost."""
