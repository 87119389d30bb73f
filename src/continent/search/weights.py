"""The weights of the edges' probabilities. `python benchmarks/probabilities.py` fits them, and writes this file."""

PRESENCE = {"constant": 1.09, "strength": 0.65, "rank": -1.06, "tidiness": 4.4}
DIRECTION = {"lead": 0.71}
ABSENCE = {"constant": 0.18, "tie": 0.5, "variables": -1.36}
