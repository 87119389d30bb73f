"""The one score: the bits of a variable, given its parents. docs/method.md has the formula, and score.py its code."""
