"""Hold'em equity."""
