"""What to do in a hand: the value of each action, and what the opponents hold."""
