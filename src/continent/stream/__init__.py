"""The loop over episodes: Algorithms 1, 3 and 4, and the one object that owns their state."""
