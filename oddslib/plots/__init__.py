"""Results as pictures. A plot is chosen and drawn from what its result's shape declares."""
