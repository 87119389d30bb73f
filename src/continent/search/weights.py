"""The weights of the edges' probabilities. `python benchmarks/probabilities.py` fits them, and writes this file."""

PRESENCE = {"constant": 1.04, "strength": 0.61, "rank": -1.11, "tidiness": 4.46}
DIRECTION = {"lead": 0.76}
ABSENCE = {"constant": 0.18, "tie": 0.48, "variables": -1.4}
