"""Learning to bet, measuring a strategy by a response to it, and valuing actions."""
