"""Hand histories in the PHH format. See docs/hand-histories.md."""
