"""Ways of playing: the built-in ones, learned ones and a user's own."""
