"""Searches over graphs. They know a local score, and nothing of the regression behind it."""
